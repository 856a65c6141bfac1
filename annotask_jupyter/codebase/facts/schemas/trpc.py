"""A module's tRPC routers and procedures, by the names that it gives them."""

import re
from typing import Any

from tree_sitter import Node

from annotask_jupyter.codebase.facts.source import Source, text

_METHODS = ("query", "mutation", "subscription")
_WRAPPERS = ("satisfies_expression", "as_expression", "parenthesized_expression")
_ROUTER = re.compile(r"(?:\w+\.)?(?:router|createTRPCRouter|createRouter|mergeRouters)")
_IMPORT = re.compile(r"""\bimport\(\s*["'`]([^"'`]+)""")

Value = tuple[Any, ...]
"""`("procedure", method, line, inputs, output)` with the validators' source text, `("name", name)`,
`("lazy", module, words)`, or `("router", [(key, value)])`, where the key of a router that is merged
in is empty."""


def arguments(call: Node) -> list[Node]:
    listing = call.child_by_field_name("arguments")
    return [node for node in listing.named_children if node.type != "comment"] if listing else []


def members(node: Node) -> list[tuple[str, Node]]:
    """An object literal's keys and values. The key of a spread is empty."""
    found = []
    for member in node.named_children:
        if member.type == "pair" and (value := member.child_by_field_name("value")):
            found.append((text(member.child_by_field_name("key")).strip("'\""), value))
        elif member.type == "shorthand_property_identifier":
            found.append((text(member), member))
        elif member.type == "spread_element":
            found.append(("", member.named_children[0]))
    return found


def chain(node: Node) -> tuple[Node, list[tuple[str, Node]]]:
    """`a.b(1).c(2)` as `a`, and the calls `b` and `c` by name."""
    calls = []
    while node.type == "call_expression" and (callee := node.child_by_field_name("function")):
        if not (owner := callee.child_by_field_name("object")):
            break
        calls.append((text(callee.child_by_field_name("property")), node))
        node = owner
    return node, calls[::-1]


def variables(root: Node) -> dict[str, Node]:
    """The values of a module's own variables, and of its default export."""
    found = {}
    for statement in root.named_children:
        if statement.type == "export_statement" and (value := statement.child_by_field_name("value")):
            found["default"] = value
        declaration = statement.child_by_field_name("declaration") or statement
        for one in declaration.named_children if declaration.type == "lexical_declaration" else ():
            if value := one.child_by_field_name("value"):
                found[text(one.child_by_field_name("name"))] = value
    return found


def _value(node: Node) -> Value | None:
    while node.type in _WRAPPERS:
        node = node.named_children[0]
    if node.type in ("identifier", "shorthand_property_identifier"):
        return "name", text(node)
    if node.type == "object":
        inner = [(key, found) for key, value in members(node) if (found := _value(value))]
        return ("router", inner) if inner else None
    if node.type != "call_expression":
        return None
    if _ROUTER.fullmatch(text(node.child_by_field_name("function"))):
        return "router", [("", found) for one in arguments(node) if (found := _value(one))]
    if text(node.child_by_field_name("function")) == "lazy" and (imported := _IMPORT.search(text(node))):
        return "lazy", imported[1], re.findall(r"[\w$]+", text(node).replace(imported[0], ""))
    start, calls = chain(node)
    if not calls or calls[-1][0] not in _METHODS or not _starts_procedure(start, calls):
        return None
    given = [(name, text(one)) for name, call in calls[:-1] for one in arguments(call)[:1]]
    inputs, outputs = ([code for name, code in given if name == wanted] for wanted in ("input", "output"))
    return "procedure", calls[-1][0], node.start_point.row + 1, inputs, outputs[-1:]


def _starts_procedure(start: Node, calls: list[tuple[str, Node]]) -> bool:
    """A database's `db.query(...)` looks much the same."""
    return "proc" in text(start).lower() or any(name in ("input", "output") for name, _ in calls)


def read(source: Source) -> dict[str, Any] | None:
    values = {
        name: value
        for script in source.scripts
        for name, node in variables(script.root).items()
        if (value := _value(node))
    }
    return {"kind": "trpc", "values": values} if values else None
