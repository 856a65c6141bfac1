"""Stamps Jinja2 templates as they are compiled, and makes edits to them show at once."""

from __future__ import annotations

import re
import sys
from contextlib import suppress
from contextvars import ContextVar
from functools import wraps
from types import FrameType
from typing import Any

from . import Hook, markup, templates

_LINE_END = re.compile(r"\r\n?")
# Statements whose body must stay as written: a `trans` body is the key of its translation.
_VERBATIM = {"trans": True, "endtrans": False}
_found_current: ContextVar[set[Any]] = ContextVar("found_current")
_stamped: dict[str, templates.Saved] = {}


def patch(jinja2: Any, hook: Hook) -> None:
    _stamp_on_compile(jinja2, hook)
    _tidy_on_render(jinja2.Template, hook)
    _check_once_per_render(jinja2.Template)
    # Flask and others switch this off outside debug mode, and the agent's edit would never show.
    jinja2.Environment.auto_reload = property(lambda self: True, lambda self, value: None)
    # Cached code has no stamps, and stamped code must not outlive this run.
    jinja2.BytecodeCache.get_bucket = lambda self, environment, *_: jinja2.bccache.Bucket(environment, "", "")
    jinja2.BytecodeCache.set_bucket = lambda self, bucket: None


def patch_wtforms(wtforms: Any, hook: Hook) -> None:
    """WTForms draws fields and labels in Python. They get the line of the template that asks for them."""

    def stamping(original: Any) -> Any:
        @wraps(original)
        def draw(self: Any, /, *args: Any, **kwargs: Any) -> Any:
            html = original(self, *args, **kwargs)
            with hook:
                # A widget's plain string is escaped, and so is no markup.
                if hasattr(html, "__html__") and (place := _asking_line()):
                    return type(html)(templates.stamp_output(hook, str(html), *place))
            return html

        return draw

    for drawn in (wtforms.Field, wtforms.Label):
        drawn.__call__ = stamping(drawn.__call__)


def _asking_line() -> tuple[templates.Saved, int] | None:
    """The innermost of the project's templates that is running, past a library's macros."""
    frame: FrameType | None = sys._getframe()
    while frame:
        template = frame.f_globals.get("__jinja_template__")
        if template and (saved := _stamped.get(template.filename)):
            return saved, template.get_corresponding_lineno(frame.f_lineno)
        frame = frame.f_back
    return None


def _stamp(hook: Hook, environment: Any, source: str, saved: templates.Saved) -> str:
    """The environment's own lexer says what is template syntax, whatever its delimiters."""
    source = _LINE_END.sub("\n", source)
    masked = []
    frozen = bytearray(len(source))
    position = 0
    filler, verbatim, starts_statement = markup.STATEMENT, False, False
    for _, kind, text in environment.lex(source):
        # The lexer skips only white space that the template asks it to trim.
        start = source.index(text, position)
        masked.append(source[position:start])
        position = start + len(text)
        if kind == "data":
            masked.append(text)
            frozen[start:position] = bytes([verbatim]) * len(text)
            continue
        if kind.endswith("_begin"):
            filler = markup.EXPRESSION if kind == "variable_begin" else markup.STATEMENT
            starts_statement = kind in ("block_begin", "linestatement_begin")
        if kind in ("raw_begin", "raw_end"):
            verbatim = kind == "raw_begin"
        elif kind == "name" and starts_statement:
            verbatim, starts_statement = _VERBATIM.get(text, verbatim), False
        masked.append(filler * len(text))
    return templates.stamp(hook, source, "".join(masked), frozen, saved)


def _stamp_on_compile(jinja2: Any, hook: Hook) -> None:
    original = jinja2.Environment.preprocess

    @wraps(original)
    def preprocess(self: Any, source: str, name: str | None = None, filename: str | None = None) -> Any:
        # Jinja reports a broken template itself, from the source as the user wrote it.
        with hook, suppress(jinja2.TemplateSyntaxError, ValueError):
            if filename and (saved := templates.stampable_file(hook, str(filename), source)):
                source = _stamp(hook, self, source, saved)
                _stamped[filename] = saved
        return original(self, source, name, filename)

    jinja2.Environment.preprocess = preprocess


def _tidy_on_render(template_class: Any, hook: Hook) -> None:
    original, original_async = template_class.render, template_class.render_async

    def tidy(page: Any, template: Any) -> Any:
        with hook:
            return templates.tidy(page, template.name)
        return page

    @wraps(original)
    def render(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        outer = _found_current.set({self})
        try:
            _forget_edited_macros(self.environment)
            return tidy(original(self, *args, **kwargs), self)
        finally:
            _found_current.reset(outer)

    @wraps(original_async)
    async def render_async(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        _forget_edited_macros(self.environment)
        return tidy(await original_async(self, *args, **kwargs), self)

    template_class.render, template_class.render_async = render, render_async


def _check_once_per_render(template_class: Any) -> None:
    """Otherwise an include in a loop looks at its file on each turn."""
    original = template_class.is_up_to_date.fget

    def is_up_to_date(self: Any) -> bool:
        current = _found_current.get(None)
        if current and self in current:
            return True
        if (answer := bool(original(self))) and current:
            current.add(self)
        return answer

    template_class.is_up_to_date = property(is_up_to_date)


def _forget_edited_macros(environment: Any) -> None:
    """Jinja runs an imported file once, so it misses an edit to a file which that one imports."""
    # Another thread may drop a template from the cache while we list it.
    with suppress(KeyError):
        cached = list(environment.cache.values()) if environment.cache else []
        if any(getattr(each, "_module", None) and not each.is_up_to_date for each in cached):
            environment.cache.clear()
