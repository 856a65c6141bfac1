"""The elements of a Vue, Svelte, Jinja or Django template."""

import re
from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from annotask_jupyter.core import markup
from annotask_jupyter.core.markup import ATTRIBUTES, COMMENT, Span

_FILLER = "\1"
# A tag that is never closed takes the rest, so that no text is searched twice.
_TAG = re.compile(
    rf"{COMMENT}|<(?P<close>/?)(?P<name>[A-Za-z][\w:.-]*+)(?P<rest>{ATTRIBUTES})(?:(?P<end>>)|.*)", re.DOTALL
)
_ATTRIBUTE = re.compile(r"""([^\s="'\x01]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?|\x01+""")
_VOID = frozenset(
    ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr")
)
_RAW_TEXT_END = {name: re.compile(f"</{name}", re.IGNORECASE) for name in ("script", "style")}
_CLOSED_BY_THE_NEXT = frozenset(("li", "p", "td", "th", "tr", "dt", "dd", "option"))


class Piece(NamedTuple):
    start: int
    text: str
    is_code: bool
    """If so, `text` has its braces."""


class Attribute(NamedTuple):
    name: str
    """Empty for code that stands by itself in the tag."""
    pieces: list[Piece]

    @property
    def value(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass(eq=False)
class Element:
    tag: str
    start: int
    inside: int
    """Where its opening tag ends."""
    end: int
    """Where its content ends."""
    attributes: list[Attribute]
    parent: "Element | None"
    gaps: list[Span] = field(default_factory=list)
    """Its content between its children."""

    def value(self, name: str) -> str | None:
        return next((one.value for one in self.attributes if one.name == name), None)

    def and_outer(self) -> Iterator["Element"]:
        element: Element | None = self
        while element:
            yield element
            element = element.parent


class Template:
    def __init__(self, code: str, spans: list[Span], region: Span | None = None) -> None:
        """`spans` are the template's own syntax."""
        self.code, self.spans = code, spans
        self._masked = markup.mask(code, spans, _FILLER)
        self._newlines = [found.start() for found in re.finditer("\n", code)]
        start, end = region or (0, len(code))
        self.root = Element("", start, start, end, [], None)
        self.elements = list(self._read(start, end))

    def line_at(self, offset: int) -> int:
        return bisect_left(self._newlines, offset) + 1

    def content(self, element: Element) -> list[Piece]:
        """Its own text and code."""
        return [piece for gap in element.gaps for piece in self._pieces(*gap)]

    def _pieces(self, start: int, end: int) -> list[Piece]:
        pieces = []
        for first, last in self.spans[bisect(self.spans, (start, 0)) : bisect(self.spans, (end, 0))]:
            pieces += [Piece(start, self.code[start:first], False), Piece(first, self.code[first:last], True)]
            start = last
        return [piece for piece in (*pieces, Piece(start, self.code[start:end], False)) if piece.text]

    def _attributes(self, start: int, end: int) -> Iterator[Attribute]:
        for found in _ATTRIBUTE.finditer(self._masked, start, end):
            if not found[1]:
                yield from (Attribute("", [piece]) for piece in self._pieces(*found.span()))
            else:
                value = found.lastindex or 1
                yield Attribute(found[1], self._pieces(*found.span(value)) if value > 1 else [])

    def _read(self, position: int, end: int) -> Iterator[Element]:
        current, opened = self.root, Counter[str]()
        while (token := _TAG.search(self._masked, position, end)) and (token["end"] or not token["name"]):
            current.gaps.append((position, token.start()))
            position, name = token.end(), (token["name"] or "").lower()
            if token["close"] or (token["name"] == current.tag and current.tag in _CLOSED_BY_THE_NEXT):
                while opened[name] and current.parent:
                    current.end, closed, current = token.start(), current.tag.lower(), current.parent
                    opened[closed] -= 1
                    if closed == name:
                        break
            if not name or token["close"]:
                continue
            is_closed = token["rest"].endswith("/")
            attributes = list(self._attributes(token.start("rest"), token.end("rest") - is_closed))
            element = Element(token["name"], token.start(), position, position, attributes, current)
            yield element
            if not is_closed and element.tag not in _VOID:
                element.end, current = end, element
                opened[name] += 1
                if element.tag in _RAW_TEXT_END:
                    closing = _RAW_TEXT_END[name].search(self._masked, position, end)
                    position = closing.start() if closing else end
        current.gaps.append((position, end))


def of_vue(code: str) -> Template:
    region = markup.vue_template(code)
    return Template(code, markup.vue_expressions(code, *region), region)


def of_svelte(code: str) -> Template:
    """It has no elements if a brace is never closed."""
    spans = markup.svelte_expressions(code)
    return Template(code, spans or [], (0, 0) if spans is None else None)
