"""Reads the literal values of a Tailwind 3 configuration from its syntax tree."""

from collections.abc import Iterator

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from annotask_jupyter.core.errors import some
from annotask_jupyter.design.scan import selectors
from annotask_jupyter.design.scan.model import Definition, Findings, Kind

FILES = r"tailwind\.config\.[cm]?[jt]s"
MAX_STEPS = 200_000
_SECTIONS: dict[str, Kind] = {
    "colors": "colors",
    "fontFamily": "typography.families",
    "fontSize": "typography.scale",
    "fontWeight": "weights",
    "spacing": "spacing",
    "borderRadius": "borders.radius",
    "screens": "breakpoints",
}
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")


def _source(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _items(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


class _Config:
    def __init__(self, program: Node) -> None:
        self._constants: dict[str, Node | None] = {}
        self._steps = 0
        self.exported: Node | None = None
        for statement in _items(program):
            if statement.type == "export_statement":
                self.exported = statement.child_by_field_name("value") or self.exported
                statement = statement.child_by_field_name("declaration") or statement
            for part in _items(statement):
                field = part.child_by_field_name
                if part.type == "variable_declarator":
                    self._constants[_source(field("name"))] = field("value")
                elif part.type == "assignment_expression" and _source(field("left")) == "module.exports":
                    self.exported = field("right")

    def follow(self, node: Node | None) -> Node | None:
        """What a constant, a cast or a member of a constant stands for."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise ValueError("its constants refer to each other too often")
        if node is None:
            return None
        if node.type in _WRAPPERS:
            return self.follow(_items(node)[0])
        if node.type in ("identifier", "shorthand_property_identifier"):
            return self.follow(self._constants.get(_source(node)))
        if node.type == "member_expression":
            members = self.entries(node.child_by_field_name("object"))
            return self.follow(members.get(_source(node.child_by_field_name("property"))))
        return node

    def entries(self, node: Node | None) -> dict[str, Node]:
        node, found = self.follow(node), dict[str, Node]()
        for item in _items(node) if node and node.type == "object" else []:
            if item.type == "spread_element":
                found |= self.entries(_items(item)[0])
            elif item.type == "shorthand_property_identifier":
                found[_source(item)] = item
            elif (key := item.child_by_field_name("key")) and key.type != "computed_property_name":
                found[_source(key).strip("\"'")] = item.child_by_field_name("value") or item
        return found

    def strings(self, node: Node | None) -> list[str]:
        """A literal, or the literals in an array."""
        if not (node := self.follow(node)):
            return []
        if node.type == "array":
            return [text for item in _items(node) for text in self.strings(item)]
        if node.type in ("string", "template_string") and "${" not in _source(node):
            return [_source(node)[1:-1]]
        return [_source(node)] if node.type == "number" else []

    def leaves(self, node: Node, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Node]]:
        if not (entries := self.entries(node)) and _source(node) != "{}":
            yield keys, node
        for key, child in entries.items():
            yield from self.leaves(child, (*keys, key))


def read(path: str, text: str, notes: list[str]) -> Findings:
    program = Parser(Language(tree_sitter_typescript.language_typescript())).parse(text.encode()).root_node
    if program.has_error:
        raise ValueError("it has a syntax error")
    config, found, computed = _Config(program), Findings(styling={"tailwind"}), []
    exported = config.follow(config.exported)
    while exported and exported.type == "call_expression":  # such as withPlugin({...})
        arguments = exported.child_by_field_name("arguments")
        exported = config.follow(next(iter(_items(arguments)), None) if arguments else None)
    if not (top := config.entries(exported)):
        raise ValueError("what it exports is known only by running it")
    mode, *rule = config.strings(top.get("darkMode")) or [""]
    if mode in ("class", "selector", "variant", "media"):
        found.themes.append(selectors.dark_variant("" if mode == "media" else "".join(rule) or ".dark"))
    theme = config.entries(top.get("theme"))
    for sections in (theme, config.entries(theme.get("extend"))):
        for section in filter(sections.__contains__, _SECTIONS):
            for keys, node in config.leaves(sections[section], ()):
                name, values = ".".join((section, *keys)), config.strings(node)
                if not values:
                    computed.append(name)
                    continue
                value = ", ".join(values) if section == "fontFamily" else values[0]
                role = "-".join(key for key in keys if key != "DEFAULT") or "default"
                line = (config.follow(node) or node).start_point.row + 1
                kind = _SECTIONS[section]
                found.definitions.append(
                    Definition(f"tailwind:{name}", value, path, line, kind=kind, role=role)
                )
    if computed:
        names = some(computed)
        notes.append(f"{path}: only running it would give {names}.")
    return found
