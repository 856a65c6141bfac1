"""What a module or a notebook imports, defines and assigns."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from annotask_jupyter.codebase.facts.source import Script, field, text

_COMPOUND = ("if", "try", "with", "for", "while", "match")
_CLAUSES = ("elif", "else", "except", "finally", "case")
NESTING = {"block", *(f"{word}_statement" for word in _COMPOUND), *(f"{word}_clause" for word in _CLAUSES)}
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "as_pattern_target", "tuple", "list")


class Place(NamedTuple):
    """Places sort in the order of their file."""

    cell: int
    """-1 in a module."""
    byte: int
    scope: str
    """The dotted name of the function or class around it."""


class Binding(NamedTuple):
    place: Place
    value: Node
    how: str
    """`=`, `+=`, `append`, `item` for one of the value's items, or `:` for an annotated parameter."""


class Defined(NamedTuple):
    name: str
    node: Node
    decorators: list[Node]
    place: Place
    outer: int
    """The index of the definition around it, or -1."""


def dotted(node: Node | None) -> str:
    """`a.b.c`, or nothing if the node is more than names."""
    if node and node.type == "attribute":
        owner = dotted(field(node, "object"))
        return owner and f"{owner}.{text(field(node, 'attribute'))}"
    return text(node) if node and node.type == "identifier" else ""


def targets(node: Node | None) -> Iterator[str]:
    if node and node.type in _PATTERNS:
        for part in node.named_children:
            yield from targets(part)
    elif name := dotted(node):
        yield name


def imported(statement: Node) -> Iterator[tuple[str, str]]:
    """Each local name, or `*`, with the dotted name that it stands for."""
    module = text(field(statement, "module_name"))
    prefix = module if module.endswith(".") or not module else f"{module}."
    for one in statement.children_by_field_name("name"):
        if one.type == "aliased_import":
            yield text(field(one, "alias")), prefix + text(field(one, "name"))
        else:
            name = text(one).partition(".")[0]
            yield name, prefix + name
    if statement.children[-1].type == "wildcard_import":
        yield "*", module


class Outline:
    def __init__(self, scripts: list[Script], *, enters_functions: bool) -> None:
        self.imports: dict[str, str] = {}
        self.stars: list[str] = []
        self.defined: list[Defined] = []
        self.bindings: dict[tuple[str, str], list[Binding]] = {}
        """By scope and name. An attribute of `self` is in its class's scope."""
        self._latest: dict[str, int] = {}
        self._enters_functions = enters_functions
        for script in scripts:
            self._read(script.root, -1 if script.cell is None else script.cell, "")
        self._starts = [one.place[:2] for one in self.defined]

    def place(self, script: Script, node: Node) -> Place:
        cell = -1 if script.cell is None else script.cell
        around = self.around(cell, node.start_byte)
        return Place(cell, node.start_byte, around.name if around else "")

    def around(self, cell: int, byte: int) -> Defined | None:
        index = bisect_left(self._starts, (cell, byte)) - 1
        while index >= 0 and (one := self.defined[index]).place.cell == cell:
            if byte < one.node.end_byte:
                return one
            index = one.outer
        return None

    def binding(self, name: str, at: Place) -> Binding | None:
        """What gave a name the value that it has at a place."""
        scope = at.scope
        while not (found := self.bindings.get((scope, name))) and scope:
            scope = scope.rpartition(".")[0]
        if not found:
            return None
        before = bisect_left(found, at[:2], key=lambda one: one.place[:2])
        # A function runs after the code that follows it.
        return found[before - 1] if before or scope != at.scope else None

    def full_name(self, name: str) -> str:
        head, dot, rest = name.partition(".")
        return self.imports.get(head, head) + dot + rest

    def _bind(self, name: str, value: Node | None, how: str, cell: int, scope: str) -> None:
        if value:
            home = scope.rpartition(".")[0] if name.startswith("self.") else scope
            binding = Binding(Place(cell, value.end_byte, scope), value, how)
            self.bindings.setdefault((home, name), []).append(binding)

    def _read(self, block: Node, cell: int, scope: str) -> None:
        for node in block.named_children:
            kind = node.type
            if kind == "expression_statement":
                self._read_expression(node.children[0], cell, scope)
            elif kind in ("import_statement", "import_from_statement"):
                for local, name in imported(node):
                    if local == "*":
                        self.stars.append(name)
                    else:
                        self.imports[local] = name
            elif kind.endswith("_definition"):
                self._define(node, cell, scope)
            elif kind == "with_clause":
                for item in node.named_children:
                    if alias := field(value := field(item, "value"), "alias"):
                        self._bind("".join(targets(alias)), value and value.children[0], "=", cell, scope)
            elif kind in NESTING:
                for name in targets(field(node, "left")):
                    self._bind(name, field(node, "right"), "item", cell, scope)
                self._read(node, cell, scope)

    def _read_expression(self, node: Node, cell: int, scope: str) -> None:
        if node.type in ("assignment", "augmented_assignment") and (left := field(node, "left")):
            how = "item" if left.type in _PATTERNS else "=" if node.type == "assignment" else "+="
            for name in targets(left):
                self._bind(name, field(node, "right"), how, cell, scope)
        elif node.type == "call" and not scope:
            name, _, method = dotted(field(node, "function")).rpartition(".")
            if method in ("append", "extend") and (given := node.children[1].named_children):
                self._bind(name, given[0], "append" if method == "append" else "+=", cell, scope)

    def _define(self, node: Node, cell: int, scope: str) -> None:
        decorators = [one.children[1] for one in node.children if one.type == "decorator"]
        node = field(node, "definition") or node
        name = f"{scope}.{text(field(node, 'name'))}".lstrip(".")
        place, outer = Place(cell, node.start_byte, scope), self._latest.get(scope, -1)
        self._latest[name] = len(self.defined)
        self.defined.append(Defined(name, node, decorators, place, outer))
        if (body := field(node, "body")) and (self._enters_functions or node.type == "class_definition"):
            for one in parameters.named_children if (parameters := field(node, "parameters")) else ():
                local = text(one.children[0] if one.child_count else one)
                if local != "self":
                    self._bind(local, field(one, "type") or one, ":", cell, name)
            self._read(body, cell, name)
