"""What Vue's directives and Svelte's blocks say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from annotask_jupyter.codebase.bindings.tags import Attribute, Element, Piece, Template

_VUE_FOR = re.compile(r"\s*(\S.*?)\s(?:in|of)\s+(\S.*)", re.DOTALL)
_VUE_PROP = re.compile(r"(?:v-bind(?![^:.]):?|:|\.)([^.]*)|v-model(?![^:.]):?([^.]*)")
_SVELTE_BLOCK = re.compile(r"\{\s*([#:/@])(\w+)(.*)\}", re.DOTALL)
_SVELTE_EACH = re.compile(r"(.*)\sas\s+(?!const\b)(\{.*\}|\[.*\]|[\w$]+)\s*(?:,\s*([\w$]+))?", re.DOTALL)
_KEY_OF_EACH = re.compile(r"\s\([^\n]*\)\Z")


class Loop(NamedTuple):
    iterable: str
    alias: str = ""
    """A name or a pattern."""
    counter: str = ""


class Block(NamedTuple):
    """One of Svelte's tags, such as `{#each …}`."""

    start: int
    sign: str
    word: str
    rest: str


def camel(name: str) -> str:
    return re.sub(r"-(\w)", lambda found: found[1].upper(), name)


def vue_loop(element: Element) -> Loop | None:
    if not (found := _VUE_FOR.match(element.value("v-for") or "")):
        return None
    names = found[1].strip().removeprefix("(").removesuffix(")").strip()
    end = max(names.rfind("}"), names.rfind("]")) + 1
    alias, _, index = names[end:].partition(",")
    return Loop(found[2].strip(), (names[:end] + alias).strip(), index.strip())


def vue_prop(attribute: Attribute) -> tuple[str, str] | None:
    """The name and the expression of a bound prop. The name is empty for a spread."""
    if not (found := _VUE_PROP.match(attribute.name)):
        return None
    name = found[1] if found[2] is None else found[2] or "modelValue"
    return name, attribute.value.strip() or camel(name)


def vue_expression(piece: Piece) -> str:
    return piece.text[2:-2].strip()


def svelte_block(piece: Piece) -> Block | None:
    found = _SVELTE_BLOCK.fullmatch(piece.text)
    return Block(piece.start, found[1], found[2], found[3].strip()) if found else None


def svelte_blocks(template: Template) -> Iterator[Block]:
    pieces = (Piece(start, template.code[start:end], True) for start, end in template.spans)
    return filter(None, map(svelte_block, pieces))


def svelte_loop(block: Block) -> Loop:
    # The key, in brackets at the end, may have braces and an `as` of its own.
    found = _SVELTE_EACH.match(_KEY_OF_EACH.sub("", block.rest)) or _SVELTE_EACH.match(block.rest)
    return Loop(found[1].strip(), found[2], found[3] or "") if found else Loop(block.rest)


def svelte_expression(piece: Piece) -> str | None:
    """None for a block, which shows nothing itself."""
    if block := svelte_block(piece):
        return block.rest if block.word in ("html", "render") else None
    return piece.text[1:-1].strip()


def svelte_prop(attribute: Attribute) -> tuple[str, list[str]] | None:
    """The name and the expressions of a prop. The name is empty for a spread."""
    expressions = [piece.text[1:-1].strip() for piece in attribute.pieces if piece.is_code]
    if not attribute.name:
        if expressions[0].startswith("..."):
            return "", [expressions[0][3:]]
        return None if expressions[0].startswith(("@", "/")) else (expressions[0], expressions)
    directive, colon, name = attribute.name.partition(":")
    if colon and directive in ("bind", "class", "style"):
        return (name if directive == "bind" else attribute.name), expressions if attribute.pieces else [name]
    is_behaviour = colon and directive in ("on", "use", "let", "in", "out", "transition", "animate")
    return None if is_behaviour else (attribute.name, expressions)
