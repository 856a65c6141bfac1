"""What the readers of all frameworks share: a definition, and the props that plain code declares."""

import re
from collections.abc import Iterator
from typing import TypedDict

from tree_sitter import Node

from annotask_jupyter.codebase.facts.jsdoc import doc_before
from annotask_jupyter.codebase.facts.source import Source, text
from annotask_jupyter.codebase.facts.type_members import Member, Shape
from annotask_jupyter.codebase.facts.types import tidy

FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_CASTS = ("as_expression", "satisfies_expression", "parenthesized_expression", "non_null_expression")
_CONSTRUCTORS = re.compile(r"\b(?:String|Number|Boolean)\b")
_MAX_DEFAULT_CHARACTERS = 120


class Defined(TypedDict, total=False):
    name: str
    line: int
    endLine: int
    framework: str
    description: str | None
    deprecated: bool
    props: list[Shape]
    events: list[Shape]
    slots: list[Shape]
    """A slot's member has a type if the slot is scoped."""
    defaults: dict[str, str | None]
    """The props that its code takes apart, whether or not a type declares them."""
    tag: str
    """Of a custom element."""
    wraps: str
    """The component of the same file whose props it has."""
    unsure: bool
    """It is a component only if something renders it."""


def member(name: str, written: str | None = None, at: Node | None = None, required: bool = False) -> Member:
    """`at` is the node that its comment stands before."""
    doc = doc_before(at) if at else None
    return {
        "name": name,
        "type": tidy(written) or None if written else None,
        "required": required,
        "description": doc.description if doc else None,
        "default": doc.default if doc else None,
        "deprecated": bool(doc and doc.deprecated),
    }


def bare(node: Node | None) -> Node | None:
    while node is not None and node.type in _CASTS:
        node = node.named_children[0]
    return node


def inside(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def first(node: Node, field: str) -> Node | None:
    """The first of its arguments, type arguments or parameters."""
    return next(iter(inside(node.child_by_field_name(field))), None)


def value_text(node: Node | None) -> str | None:
    written = " ".join(text(node)[: 10 * _MAX_DEFAULT_CHARACTERS].split())
    return written[:_MAX_DEFAULT_CHARACTERS] + "…" * (len(written) > _MAX_DEFAULT_CHARACTERS) or None


def entries(node: Node | None) -> dict[str, Node]:
    """An object literal's values by key. A method and a shorthand stand for themselves."""
    found = {}
    for entry in inside(node) if (node := bare(node)) and node.type == "object" else ():
        key = entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
        if entry.type != "spread_element" and key.type != "computed_property_name":
            found[text(key).strip("'\"")] = entry.child_by_field_name("value") or entry
    return found


def destructured(pattern: Node | None) -> dict[str, str | None]:
    """The names that `{ a, b = 1, c: d = 2 }` takes, with their defaults."""
    found = {}
    for part in pattern.named_children if pattern and pattern.type == "object_pattern" else ():
        if part.type not in ("rest_pattern", "comment"):
            field = part.child_by_field_name
            default = (field("value") or part).child_by_field_name("right")
            found[text(field("key") or field("left") or part).strip("'\"")] = value_text(default)
    return found


def calls(source: Source, pattern: re.Pattern[bytes]) -> Iterator[tuple[str, Node]]:
    """The calls of the functions whose names the pattern finds, outside of comments and strings."""
    for script in source.scripts:
        root = script.root
        for found in pattern.finditer(source.data, root.start_byte, root.end_byte):
            node = root.descendant_for_byte_range(*found.span())
            if node and node.byte_range == found.span() and (call := node.parent):
                call = call.parent or call if call.type == "member_expression" else call
                if call.type == "call_expression":
                    yield found[0].decode(), call


def _runtime_type(node: Node | None) -> str | None:
    written = text(node)
    if cast := re.search(r"\bas\s+(?:PropType<(.*)>|\(\)\s*=>(.*))\s*\Z", written, re.DOTALL):
        return cast[1] or cast[2]
    written = _CONSTRUCTORS.sub(lambda name: name[0].lower(), written)
    return " | ".join(re.findall(r"[\w.]+", written)) if written.startswith("[") else written or None


def runtime_props(node: Node | None) -> Shape:
    """From `['a']` or `{ a: String, b: { type: Number, default: 1 } }`, as Vue, Lit and React write them."""
    if (node := bare(node)) is None:
        return None
    if node.type == "identifier":
        return "ref", f"value {text(node)}", []
    if node.type == "array":
        return "members", [member(text(one)[1:-1], None, one) for one in inside(node) if one.type == "string"]
    members = [runtime_prop(name, value, value.parent) for name, value in entries(node).items()]
    spread = [runtime_props(one.named_children[0]) for one in inside(node) if one.type == "spread_element"]
    return "all", [("members", [one for one in members if one]), *spread]


def runtime_prop(name: str, value: Node | None, at: Node | None) -> Member | None:
    if (written := text(value)).startswith("PropTypes."):
        kind = written.removeprefix("PropTypes.").removesuffix(".isRequired")
        if kind.startswith("oneOf(["):
            kind = " | ".join(filter(None, map(str.strip, kind[7:-2].split(","))))
        kind = {"bool": "boolean", "func": "function"}.get(kind, kind.replace("PropTypes.", ""))
        return member(name, kind, at, written.endswith(".isRequired"))
    options = entries(value)
    if text(options.get("state")) == "true":
        return None
    declared = options.get("type") if written.startswith("{") else value
    is_type = declared is not None and declared.type not in (*FUNCTIONS, "null")
    found = member(
        name, _runtime_type(declared) if is_type else None, at, text(options.get("required")) == "true"
    )
    found["default"] = value_text(options.get("default")) or found["default"]
    return found
