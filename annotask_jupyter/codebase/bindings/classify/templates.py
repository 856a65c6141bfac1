"""Classifies an element of a Vue, Svelte, Jinja or Django template."""

import re
from collections.abc import Callable, Iterator

from annotask_jupyter.codebase.bindings import directives, tags
from annotask_jupyter.codebase.bindings.classify import verdicts
from annotask_jupyter.codebase.bindings.classify.verdicts import NoElement, Verdict, Words
from annotask_jupyter.codebase.bindings.directives import Loop
from annotask_jupyter.codebase.bindings.tags import Attribute, Element, Piece, Template
from annotask_jupyter.codebase.facts.source import Source, parse
from annotask_jupyter.core.jsonio import Json

_JINJA = re.compile(
    r"""
      \{%[-+]?\s*comment\b.*?(?:endcomment\s*[-+]?%\}|\Z) | \{\#.*?(?:\#\}|\Z)
    | \{%[-+]?\s*(?:raw|verbatim)\b(?P<verbatim>.*?)(?:end(?:raw|verbatim)\s*[-+]?%\}|\Z)
    | \{%.*?(?:%\}|\Z) | \{\{.*?(?:\}\}|\Z)
    """,
    re.DOTALL | re.VERBOSE,
)
_STATEMENT = re.compile(r"\{%[-+]?\s*(\w+)(.*?)[-+]?%\}", re.DOTALL)
_SHOWS_NOTHING = re.compile(
    r"if|elif|else|for|empty|with|set|block|macro|comment|load|import|from|include|csrf_token|spaceless|end\w+"
)
_PLAIN_CONSTANT = re.compile(r"""\s*(?:"[^"]*"|'[^']*'|-?[\d.]+)\s*""")


def _element(template: Template, line: int, name: str | None) -> Element:
    at = template.line_at
    around = [one for one in template.elements if at(one.start) <= line <= at(one.end)]
    options = [one for one in around if at(one.start) == line] or around[-1:]
    spelled = (name or "").replace("-", "").lower()
    if found := next((one for one in options if spelled in ("", one.tag.replace("-", "").lower())), None):
        return found
    raise NoElement(line, name, (one.tag for one in options))


def _is_constant(expression: str) -> bool:
    root = parse("typescript", f"({expression}\n)".encode())
    return not root.has_error and all(map(verdicts.is_constant, root.named_children))


def _written(attribute: Attribute) -> Json:
    """It has no code, or code among its text."""
    if any(piece.is_code for piece in attribute.pieces):
        return verdicts.coded(attribute.name, attribute.value, False)
    return verdicts.literal(attribute.name, attribute.value)


def _text(
    pieces: list[Piece], read: Callable[[Piece], str | None], is_constant: Callable[[str], object]
) -> Json:
    words = []
    for piece in pieces:
        if not piece.is_code:
            words.append(Words(piece.text, True))
        elif expression := read(piece):
            is_literal = bool(is_constant(expression))
            words.append(Words(expression.strip("'\"`") if is_literal else piece.text, is_literal))
    return verdicts.text_of(words)


def _vue_props(element: Element) -> Iterator[Json]:
    for attribute in element.attributes:
        if bound := directives.vue_prop(attribute):
            name, expression = bound
            yield (
                verdicts.coded(name, expression, _is_constant(expression))
                if name
                else verdicts.spread(expression)
            )
        elif not attribute.name.startswith(("v-", "@", "#")):
            yield _written(attribute)


def vue(source: Source, line: int, name: str | None) -> Verdict:
    template = tags.of_vue(source.data.decode())
    element = _element(template, line, name)
    pieces = template.content(element)
    if expression := element.value("v-text") or element.value("v-html"):
        pieces = [Piece(element.start, f"{{{{ {expression} }}}}", True)]
    elif any(one.value("v-pre") is not None for one in element.and_outer()):
        pieces = [piece._replace(is_code=False) for piece in pieces]
    loop = next(filter(None, map(directives.vue_loop, element.and_outer())), None)
    text = _text(pieces, directives.vue_expression, _is_constant)
    return Verdict(element.tag, [*_vue_props(element)], text, loop)


def _svelte_props(element: Element) -> Iterator[Json]:
    for attribute in element.attributes:
        if prop := directives.svelte_prop(attribute):
            name, expressions = prop
            if not name:
                yield verdicts.spread(expressions[0])
            elif len(expressions) == 1 and len(attribute.pieces) <= 1:
                yield verdicts.coded(name, expressions[0], _is_constant(expressions[0]))
            else:
                yield _written(attribute)


def svelte(source: Source, line: int, name: str | None) -> Verdict:
    template = tags.of_svelte(source.data.decode())
    element = _element(template, line, name)
    opened: list[Loop | None] = []
    for block in directives.svelte_blocks(template):
        if block.start > element.start:
            break
        if block.sign in ":/":
            del opened[-1:]
        if block.sign in "#:":
            opened.append(directives.svelte_loop(block) if block.word == "each" else None)
    text = _text(template.content(element), directives.svelte_expression, _is_constant)
    return Verdict(element.tag, [*_svelte_props(element)], text, next(filter(None, reversed(opened)), None))


def _jinja_expression(piece: Piece) -> str | None:
    if piece.text.startswith("{{"):
        return piece.text[2:-2].strip("-+").strip()
    statement = _STATEMENT.match(piece.text)
    return piece.text if statement and not _SHOWS_NOTHING.fullmatch(statement[1]) else None


def _jinja_props(element: Element) -> Iterator[Json]:
    depth = 0
    for attribute in element.attributes:
        if attribute.name:
            prop, reason = _written(attribute), "A condition or a loop decides whether it is there."
            yield verdicts.unknown(attribute.name, attribute.value, reason) if depth else prop
        elif _jinja_expression(attribute.pieces[0]):
            yield verdicts.spread(attribute.value)
        elif statement := _STATEMENT.match(attribute.value):
            depth += (statement[1] in ("if", "for")) - (statement[1] in ("endif", "endfor"))


def _jinja_loop(template: Template, offset: int) -> Loop | None:
    opened: list[Loop | None] = []
    for start, end in template.spans:
        if start < offset and (statement := _STATEMENT.match(template.code, start, end)):
            if statement[1] in ("for", "if"):
                alias, _, iterable = " ".join(statement[2].split()).partition(" in ")
                opened.append(Loop(iterable, alias) if statement[1] == "for" else None)
            elif statement[1] in ("endfor", "endif"):
                del opened[-1:]
            elif statement[1] in ("else", "empty"):
                opened[-1:] = [None]
    return next(filter(None, reversed(opened)), None)


def jinja(source: Source, line: int, name: str | None) -> Verdict:
    """It reads Django's templates too, and plain HTML."""
    code = source.data.decode()
    template = Template(code, [found.span() for found in _JINJA.finditer(code) if found["verbatim"] is None])
    element = _element(template, line, name)
    text = _text(template.content(element), _jinja_expression, _PLAIN_CONSTANT.fullmatch)
    return Verdict(element.tag, [*_jinja_props(element)], text, _jinja_loop(template, element.start))
