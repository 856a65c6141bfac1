"""Stamps JSX and TSX."""

import re

from tree_sitter import Node

from annotask_jupyter.apps.hooks.annotask_stamping.markup import attributes, splice
from annotask_jupyter.apps.stamper.elements import VISIBLE
from annotask_jupyter.apps.stamper.grammar import parse
from annotask_jupyter.apps.stamper.libraries import forwards_attributes

# Renderers of other things than pages reuse these names, and may fail on a prop that they do not know.
_SHARED_NAMES = frozenset(("audio", "source", "line", "path", "text", "image", "circle", "rect", "ellipse"))
_OTHER_RENDERER = re.compile(
    r"""["'](?:three|@react-three/|@pixi/|solid-three|react-babylonjs)|<(?:mesh|group|\w+(?:Geometry|Material))\b"""
)
_TAG_START = re.compile(rb"<[^/=<>]")
_FACTORY_TAG = re.compile(r"(?:motion|m|animated|styled|chakra|ark)\.(\w+)")
_STYLED_TAG = re.compile(r"""styled(?:\.|\(["'])(\w+)""")


def stamp(code: str, file: str, mfe: str) -> str:
    source = code.encode()
    if not (program := parse(source)):
        return code
    names = _Names(program, code)
    stamps = []
    # Quicker than a query, which visits every node.
    for candidate in _TAG_START.finditer(source):
        bracket = program.descendant_for_byte_range(candidate.start(), candidate.start() + 1)
        tag = bracket.parent if bracket and bracket.type == "<" else None
        if not tag or tag.type not in ("jsx_opening_element", "jsx_self_closing_element"):
            continue
        name = _text(tag.child_by_field_name("name"))
        if name and names.is_element(name, tag):
            # Last, so that the stamp of a caller, which `{...props}` may hold, does not replace it.
            last = next(child for child in reversed(tag.named_children) if child.type != "comment")
            stamps.append((last.end_byte, attributes(file, tag.start_point[0] + 1, name, mfe)))
    return splice(source, ((place, place, text.encode()) for place, text in sorted(stamps))).decode()


class _Names:
    """Tells the tags that put their attributes on an element from those that could be harmed by them."""

    def __init__(self, program: Node, code: str) -> None:
        self._tags = VISIBLE - _SHARED_NAMES if _OTHER_RENDERER.search(code) else VISIBLE
        self._program = program
        self._scopes: dict[int, dict[str, Node]] = {}
        self._imports = {
            _text(name): (_text(statement.child_by_field_name("source"))[1:-1], exported)
            for statement in program.children
            if statement.type == "import_statement"
            for name, exported in _imported(statement)
        }

    def is_element(self, name: str, place: Node) -> bool:
        if made := _FACTORY_TAG.fullmatch(name):
            return made[1] in self._tags
        if name[0].islower() and "." not in name:
            return name in self._tags or "-" in name
        return self._is_component_element(name, place)

    def _is_component_element(self, name: str, place: Node) -> bool:
        head, dot, member = name.partition(".")
        if head in self._imports:
            package, exported = self._imports[head]
            return forwards_attributes(package, exported + dot + member)
        value = None if member else self._declared(name, place)
        return value is not None and self._is_element_value(value)

    def _is_element_value(self, value: Node) -> bool:
        """Such as `asChild ? Slot : "button"`, or ``styled.h1`…` ``."""
        if value.type == "string":
            return _text(value)[1:-1] in self._tags
        if value.type in ("identifier", "member_expression"):
            name = _text(value)
            return name.partition(".")[0] in self._imports and self._is_component_element(name, value)
        if value.type == "ternary_expression":
            branches = (value.child_by_field_name(field) for field in ("consequence", "alternative"))
            return all(branch and self._is_element_value(branch) for branch in branches)
        styled = _STYLED_TAG.match(_text(value))
        return bool(styled and styled[1] in self._tags)

    def _declared(self, name: str, place: Node) -> Node | None:
        # Downward, since tree-sitter finds each parent by starting again from the top.
        scope: Node | None = self._program
        value = None
        while scope and scope != place:
            if scope.type in ("statement_block", "program"):
                if scope.id not in self._scopes:
                    self._scopes[scope.id] = _constants(scope)
                value = self._scopes[scope.id].get(name, value)
            scope = scope.child_with_descendant(place)
        return value


def _imported(statement: Node) -> list[tuple[Node, str]]:
    """Each local name, with the name that the package gives it where it has one."""
    found = []
    for clause in statement.named_children:
        for part in clause.named_children if clause.type == "import_clause" else ():
            if part.type == "named_imports":
                specifiers = [one for one in part.named_children if one.type == "import_specifier"]
                found += [(one.named_children[-1], _text(one.named_children[0])) for one in specifiers]
            else:
                name = part.named_children[-1] if part.named_children else part
                found.append((name, _text(name)))
    return found


def _constants(scope: Node) -> dict[str, Node]:
    statements = (child.child_by_field_name("declaration") or child for child in scope.named_children)
    return {
        _text(declarator.child_by_field_name("name")): value
        for statement in statements
        if statement.type == "lexical_declaration" and statement.children[0].type == "const"
        for declarator in statement.named_children
        if (value := declarator.child_by_field_name("value"))
    }


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""
