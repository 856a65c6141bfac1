"""The types and values that a file declares, as far as props can come from them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from tree_sitter import Node

from annotask_jupyter.codebase.facts.components.parts import (
    bare,
    entries,
    inside,
    member,
    runtime_props,
    value_text,
)
from annotask_jupyter.codebase.facts.source import VARIABLES, Source, text
from annotask_jupyter.codebase.facts.type_members import Definition, Shape
from annotask_jupyter.codebase.facts.types import declarations, definition_of


def references(shape: Any) -> Iterator[str]:
    if isinstance(shape, tuple | list) and shape and shape[0] != "members":
        if shape[0] == "ref":
            yield shape[1]
        for part in shape:
            yield from references(part)


def _variants(value: Node) -> Shape:
    """The props that a call of `cva` or `tv` gives."""
    arguments = inside(value.child_by_field_name("arguments"))
    options = entries(arguments[-1]) if arguments else {}
    defaults, members = entries(options.get("defaultVariants")), []
    for name, choices in entries(options.get("variants")).items():
        keys = entries(choices).keys()
        written = "boolean" if keys <= {"true", "false"} else " | ".join(f"'{key}'" for key in keys)
        members.append(member(name, written, choices.parent))
        members[-1]["default"] = value_text(defaults.get(name))
    return ("members", members) if members else None


class Declared:
    def __init__(self, source: Source) -> None:
        self._roots = [script.root for script in source.scripts]
        self._types = {name: node for root in self._roots for name, node in declarations(root)}

    @cached_property
    def _values(self) -> dict[str, Node | None]:
        statements = (
            one.child_by_field_name("declaration") or one for root in self._roots for one in root.children
        )
        return {
            text(one.child_by_field_name("name")): bare(one.child_by_field_name("value"))
            for statement in statements
            if statement.type in VARIABLES
            for one in statement.named_children
        }

    def get(self, name: str) -> Definition | None:
        """`name` is a type's, or `typeof a` for variants, or `value a` for an object of runtime props."""
        kind, _, variable = name.rpartition(" ")
        if not kind:
            return definition_of(self._types[name]) if name in self._types else None
        if not (value := self._values.get(variable)):
            return None
        shape = runtime_props(value) if kind == "value" else _variants(value)
        return ([], shape) if shape else None

    def needed_by(self, names: list[str]) -> dict[str, Definition]:
        found: dict[str, Definition] = {}
        for name in names:
            if name not in found and (definition := self.get(name)):
                found[name] = definition
                names += references(definition)
        return found
