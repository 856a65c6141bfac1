"""The parts of a classification, as every language gives them."""

from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from annotask_jupyter.codebase.bindings.directives import Loop
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.redaction import REDACTED, redact_source

_LONGEST_SOURCE = 1000
_CONSTANTS = frozenset(
    (
        *("number", "integer", "float", "true", "false", "null", "none", "undefined", "comment"),
        *("string_fragment", "string_start", "string_content", "string_end", "escape_sequence"),
        "property_identifier",
    )
)
_GROUPS = frozenset(
    (
        *(
            "string",
            "template_string",
            "concatenated_string",
            "array",
            "list",
            "tuple",
            "object",
            "dictionary",
        ),
        *("pair", "unary_expression", "unary_operator", "parenthesized_expression", "expression_statement"),
    )
)


class Verdict(NamedTuple):
    tag: str
    props: list[Json]
    text: Json
    loop: Loop | None


class Words(NamedTuple):
    """A part of an element's text."""

    source: str
    is_literal: bool


class NoElement(Exception):
    def __init__(self, line: int, tag: str | None, others: Iterable[str] = ()) -> None:
        listed = ", ".join(dict.fromkeys(others))[:200]
        super().__init__(f"line {line} has no {tag or 'element'}" + (f", only {listed}" if listed else ""))


def shown(source: str, name: str = "", quote: str = '"') -> str:
    """A password is known by the name and the quotes around it, so they are put back for the search."""
    head = f"{name}={quote}"
    safe = redact_source(f"{head}{source.strip()}{quote}")
    return safe.removeprefix(head).removesuffix(quote)[:_LONGEST_SOURCE]


def without_password(props: list[Json]) -> list[Json]:
    """The value that a password field is given."""
    if not any((one["name"], one["source"]) == ("type", "password") for one in props):
        return props
    return [
        one | {"source": REDACTED}
        if one["kind"] == "literal" and one["source"] and one["name"] in ("value", "defaultValue")
        else one
        for one in props
    ]


def is_constant(node: Node) -> bool:
    """For JavaScript and Python."""
    pending = [node]
    for one in pending:
        if one.type in _GROUPS:
            pending += one.named_children
        elif one.type not in _CONSTANTS:
            return False
    return True


def literal(name: str, value: str) -> Json:
    return {"name": name, "kind": "literal", "source": shown(value, name)}


def coded(name: str, source: str, is_literal: bool) -> Json:
    """A prop that is written as code."""
    prop: Json = {"name": name, "kind": "bound", "source": shown(source, name, quote="")}
    return prop | {"kind": "literal", "expression_literal": True} if is_literal else prop


def unknown(name: str, source: str, reason: str) -> Json:
    return coded(name, source, False) | {"kind": "unknown", "reason": reason}


def spread(source: str) -> Json:
    return unknown("...", source, "A spread may set any prop.")


def text_of(parts: list[Words]) -> Json:
    kinds = {part.is_literal for part in parts if part.source.strip()}
    if not kinds:
        return {"kind": "none"}
    kind = "mixed" if len(kinds) > 1 else "literal" if True in kinds else "bound"
    return {"kind": kind, "source": shown(" ".join("".join(part.source for part in parts).split()))}
