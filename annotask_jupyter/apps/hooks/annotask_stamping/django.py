"""Stamps Django's templates as they are compiled, and makes edits to them show at once."""

from __future__ import annotations

import os
import sys
from functools import wraps
from importlib import import_module
from types import FrameType
from typing import Any

from . import Hook, markup, templates
from .project import project_file
from .unstamping import unstamp

# Statements whose body must stay as written: a translation's key, or a template for the browser.
_VERBATIM = ("blocktrans", "blocktranslate", "verbatim")


def patch(template: Any, hook: Hook) -> None:
    _stamp_on_compile(template.base, hook)
    _show_errors_unstamped(template.base.Template)
    _tidy_on_render(import_module("django.template.backends.django").Template, hook)
    _reload_edited(import_module("django.template.loaders.cached").Loader)


def patch_forms(renderers: Any, hook: Hook) -> None:
    """Django's own templates draw a form's fields, which get the line that asks for them."""
    original = renderers.BaseRenderer.render

    @wraps(original)
    def render(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        html = original(self, *args, **kwargs)
        with hook:
            frame: FrameType | None = sys._getframe()
            while frame and frame.f_code.co_name != "render_annotated":
                frame = frame.f_back
            node: Any = frame and frame.f_locals["self"]
            if saved := getattr(getattr(node, "origin", None), "_annotask_file", None):
                return type(html)(templates.stamp_output(hook, html, saved, node.token.lineno))
        return html

    renderers.BaseRenderer.render = render


def _stamp(hook: Hook, base: Any, source: str, saved: templates.Saved) -> str:
    masked = []
    frozen = bytearray(len(source))
    closer = ""
    for token in base.DebugLexer(source).tokenize():
        start, end = token.position
        kind = token.token_type.name
        statement = "".join(token.contents.split()[:1]) if kind == "BLOCK" else None
        if statement == closer:
            closer = ""
        elif not closer and statement in (*_VERBATIM, "comment"):
            closer = f"end{statement}"
        if kind == "TEXT" and closer != "endcomment":
            masked.append(source[start:end])
            frozen[start:end] = bytes([bool(closer)]) * (end - start)
        else:
            masked.append((markup.EXPRESSION if kind == "VAR" else markup.STATEMENT) * (end - start))
    return templates.stamp(hook, source, "".join(masked), frozen, saved)


def _stamp_on_compile(base: Any, hook: Hook) -> None:
    original = base.Template.compile_nodelist

    @wraps(original)
    def compile_nodelist(self: Any) -> Any:
        with hook:
            filename = str(self.origin.name)
            if project_file(hook.root, filename):
                self._annotask_saved = _saved(filename)
            if saved := templates.stampable_file(hook, filename, self.source):
                self.source = _stamp(hook, base, self.source, saved)
                self.origin._annotask_file = saved
        return original(self)

    base.Template.compile_nodelist = compile_nodelist


def _show_errors_unstamped(template_class: Any) -> None:
    original = template_class.get_exception_info

    @wraps(original)
    def get_exception_info(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        info = original(self, *args, **kwargs)
        info["source_lines"] = [(number, unstamp(line)) for number, line in info["source_lines"]]
        return {**info, "before": unstamp(info["before"]), "after": unstamp(info["after"])}

    template_class.get_exception_info = get_exception_info


def _tidy_on_render(template_class: Any, hook: Hook) -> None:
    original = template_class.render

    @wraps(original)
    def render(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        page = original(self, *args, **kwargs)
        with hook:
            tidied = templates.tidy(page, self.template.name)
            return page if tidied is page else type(page)(tidied)
        return page

    template_class.render = render


def _reload_edited(loader_class: Any) -> None:
    """Django's own reloader looks once a second, and not at all with `--noreload` or another server."""
    original = loader_class.get_template

    @wraps(original)
    def get_template(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        template = original(self, *args, **kwargs)
        saved = getattr(template, "_annotask_saved", None)
        if saved and saved != _saved(template.origin.name):
            self.reset()
            return original(self, *args, **kwargs)
        return template

    loader_class.get_template = get_template


def _saved(filename: str) -> int | None:
    try:
        return os.stat(filename).st_mtime_ns
    except OSError:
        return None
