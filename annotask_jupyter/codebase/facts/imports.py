"""What a JavaScript module imports and exports."""

import re
from typing import TypedDict

from tree_sitter import Node

from annotask_jupyter.codebase.facts.source import VARIABLES, Source, text

_BOUND = re.compile(r"[\w$]++(?!\s*:)")

Imported = tuple[str, str]
"""A module, and a name in it, which may be `default` or `*`."""


class Imports(TypedDict):
    names: dict[str, Imported]
    """By local name."""
    passed_on: dict[str, Imported]
    """By exported name."""
    all_of: list[str]
    """The modules of `export * from`."""
    own: list[str]
    """The names that it defines and exports."""


def specifiers(listing: Node) -> list[tuple[str, str]]:
    """Each as its new name and its old one."""
    pairs = (
        (one.child_by_field_name("alias"), one.child_by_field_name("name")) for one in listing.named_children
    )
    return [(text(alias or name), text(name)) for alias, name in pairs if name]


def read_import(clause: Node, module: str, names: dict[str, Imported]) -> None:
    for part in clause.named_children:
        if part.type == "identifier":
            names[text(part)] = module, "default"
        elif part.type == "namespace_import":
            names[text(part.named_children[0])] = module, "*"
        elif part.type == "named_imports":
            names.update((local, (module, name)) for local, name in specifiers(part))


def _read_export(statement: Node, module: str, found: Imports) -> None:
    for part in statement.children:
        if part.type == "*":
            found["all_of"].append(module)
        elif part.type == "namespace_export":
            found["passed_on"][text(part.named_children[0])] = module, "*"
        elif part.type == "export_clause":
            for exported, name in specifiers(part):
                if origin := (module, name) if module else found["names"].get(name):
                    found["passed_on"][exported] = origin
                else:
                    found["own"].append(exported)
        elif part.type.endswith("declaration") and statement.children[1].type != "default":
            named = part.named_children if part.type in VARIABLES else [part]
            for target in filter(None, (one.child_by_field_name("name") for one in named)):
                found["own"] += _BOUND.findall(text(target))  # it may be a pattern, such as `{ a, b: c }`
        elif part.type == "identifier" and (origin := found["names"].get(text(part))):
            found["passed_on"]["default"] = origin


def extract(source: Source) -> Imports | None:
    if b"import" not in source.data and b"export" not in source.data:
        return None
    found: Imports = {"names": {}, "passed_on": {}, "all_of": [], "own": []}
    for script in source.scripts:
        for statement in script.root.children:
            if (kind := statement.type) in ("import_statement", "export_statement"):
                module = text(statement.child_by_field_name("source"))[1:-1]
                if kind == "export_statement":
                    _read_export(statement, module, found)
                elif clause := next((one for one in statement.children if one.type == "import_clause"), None):
                    read_import(clause, module, found["names"])
    return found if any(found.values()) else None
