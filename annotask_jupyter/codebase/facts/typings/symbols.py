"""What a name means in a package's declaration files. A file is parsed when a name leads into it."""

import os
import re
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from annotask_jupyter.codebase.facts.imports import Imported, read_import, specifiers
from annotask_jupyter.codebase.facts.source import VARIABLES, Source, text
from annotask_jupyter.codebase.facts.typings.files import SINGLE_FILE, code_file, find_package

MAX_PARSED_BYTES = 20 * 1024 * 1024
# Their types are known by name. Reading them would give every component the attributes of an HTML element.
FRAMEWORKS = {"react": "react", "react-dom": "react", "preact": "react", "solid-js": "solid"}
FRAMEWORKS |= {"vue": "vue", "vue-demi": "vue", "@vue": "vue", "svelte": "svelte"}
FRAMEWORKS |= dict.fromkeys(("lit", "lit-element", "csstype"), "")

_INLINE_IMPORT = re.compile(rb"""import\(["']([^"'\n]*)["']\)""")
_MOST_HOPS = 20


class Table:
    """The names of a file, or of a namespace in one."""

    def __init__(self, file: str, key: str, outer: "Table | None" = None) -> None:
        self.file, self.key, self.outer = file, key, outer
        self.declared: dict[str, list[Node]] = {}
        self.imported: dict[str, Imported] = {}
        self.exported: dict[str, Imported] = {}
        """The module is empty for a name of this table."""
        self.all_of: list[str] = []

    def read(self, block: Node) -> None:
        for statement in block.named_children:
            if statement.type == "import_statement":
                module = text(statement.child_by_field_name("source"))[1:-1]
                read_import(statement.named_children[0], module, self.imported)
            elif statement.type == "export_statement":
                self._export(statement)
            elif statement.type != "comment":
                names = self._declare(statement)
                if self.outer:
                    self.exported.update((name, ("", name)) for name in names)

    def _declare(self, node: Node) -> list[str]:
        if node.type in ("ambient_declaration", "expression_statement") and node.named_child_count:
            node = node.named_children[0]
        names = []
        for one in node.named_children if node.type in VARIABLES else [node]:
            name = text(one.child_by_field_name("name")) or "default"
            self.declared.setdefault(name, []).append(one)
            names.append(name)
        return names

    def _export(self, statement: Node) -> None:
        module, parts = text(statement.child_by_field_name("source"))[1:-1], statement.children
        if declaration := statement.child_by_field_name("declaration"):
            for name in self._declare(declaration):
                # A namespace only adds to what is passed on under the same name.
                self.exported.setdefault("default" if parts[1].type == "default" else name, ("", name))
            return
        for part in parts:
            if part.type == "*":
                self.all_of.append(module)
            elif part.type == "namespace_export":
                self.exported[text(part.named_children[0])] = module, "*"
            elif part.type == "export_clause":
                self.exported.update((new, (module, old)) for new, old in specifiers(part))
            elif part.type == "identifier" and parts[1].type != "as":
                self.exported["default"] = "", text(part)


class Symbol(NamedTuple):
    table: Table
    name: str
    """`*` for the table itself."""

    @property
    def nodes(self) -> list[Node]:
        return self.table.declared.get(self.name, [])


class Foreign(NamedTuple):
    """A name of a framework."""

    framework: str
    name: str


Meaning = Symbol | Foreign | None


class Symbols:
    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}
        """By key."""
        self._bytes_left = MAX_PARSED_BYTES
        self._package = cache(find_package)
        self._file = cache(self._find_file)
        self.exports = cache(self._find_exports)
        self.meaning = cache(self._find_meaning)

    def table(self, file: str) -> Table:
        if file not in self.tables:
            table = self.tables[file] = Table(file, file)
            if (size := os.path.getsize(file)) <= self._bytes_left:
                self._bytes_left -= size
                self._parse(table)
            if file.endswith(SINGLE_FILE):
                table.exported["default"], table.declared["default"] = ("", "default"), []
        return self.tables[file]

    def _parse(self, table: Table) -> None:
        aliases: dict[bytes, bytes] = {}
        with open(table.file, "rb") as opened:
            # The grammar rejects many uses of `import("x")`, so each becomes the name of an `import *`.
            data = _INLINE_IMPORT.sub(
                lambda one: aliases.setdefault(one[1], b"import$%d" % len(aliases)), opened.read()
            )
        table.imported = {new.decode(): (old.decode(errors="replace"), "*") for old, new in aliases.items()}
        for script in Source(table.file, data).scripts:
            table.read(script.root)
        if not table.exported and not table.all_of:  # it may be one `declare module "name" { ... }`
            blocks = (node for nodes in table.declared.values() for node in nodes if node.type == "module")
            if (block := next(blocks, None)) and (body := block.child_by_field_name("body")):
                table.read(body)

    def _find_file(self, folder: str, module: str) -> str | None:
        if module.startswith("."):
            return code_file(os.path.join(folder, module))
        name = "/".join(module.split("/")[: 2 if module.startswith("@") else 1])
        package = self._package(folder, name) if name and not module.startswith("/") else None
        return package.entry("." + module.removeprefix(name)) if package else None

    def _import(self, table: Table, module: str, name: str, hops: int) -> Meaning:
        if (framework := FRAMEWORKS.get(module.partition("/")[0])) is not None:
            return Foreign(framework, name)
        if not (file := self._file(os.path.dirname(table.file), module)):
            return None
        return self.export(self.table(file), name, hops + 1)

    def _find_exports(self, table: Table) -> dict[str, Table]:
        """Every name that it exports, with the table that lists the name."""
        found: dict[str, Table] = {}
        seen, pending = {table}, [table]
        for current in pending:
            for name in current.exported:
                if name != "default" or current is table:
                    found.setdefault(name, current)
            for module in current.all_of:
                if (
                    isinstance(inner := self._import(current, module, "*", 0), Symbol)
                    and inner.table not in seen
                ):
                    seen.add(inner.table)
                    pending.append(inner.table)
        return found

    def export(self, table: Table, name: str, hops: int = 0) -> Meaning:
        if name == "*":
            return Symbol(table, name)
        owner = table if name in table.exported else self.exports(table).get(name)
        if owner is None or hops > _MOST_HOPS:
            return None
        module, old = owner.exported[name]
        return self._import(owner, module, old, hops) if module else self._local(owner, old, hops)

    def _local(self, table: Table, name: str, hops: int) -> Meaning:
        if name in table.declared:
            return Symbol(table, name)
        if name in table.imported:
            return self._import(table, *table.imported[name], hops)
        if table.outer:
            return self._local(table.outer, name, hops)
        return Foreign("react", name) if name in ("React", "JSX") else None

    def inside(self, symbol: Symbol) -> Table:
        """The names that a dot after it leads to."""
        if symbol.name == "*":
            return symbol.table
        if (key := f"{symbol.table.key}#{symbol.name}") not in self.tables:
            self.tables[key] = Table(symbol.table.file, key, symbol.table)
            for node in symbol.nodes:
                if node.type == "internal_module" and (body := node.child_by_field_name("body")):
                    self.tables[key].read(body)
        return self.tables[key]

    def _find_meaning(self, key: str, dotted: str) -> Meaning:
        first, *rest = dotted.split(".")
        found = self._local(self.tables[key], first, 0)
        for name in rest:
            if isinstance(found, Symbol):
                found = self.export(self.inside(found), name)
            elif found:
                found = Foreign(found.framework, name)
        return found
