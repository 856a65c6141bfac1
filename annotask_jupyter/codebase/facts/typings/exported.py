"""The components among what a package exports."""

import re
from functools import lru_cache

from annotask_jupyter.codebase.facts.jsdoc import Doc, doc_before
from annotask_jupyter.codebase.facts.source import text
from annotask_jupyter.codebase.facts.tags import pascal_case
from annotask_jupyter.codebase.facts.type_members import Member, Members, Scope, Shape
from annotask_jupyter.codebase.facts.types import DECLARATIONS
from annotask_jupyter.codebase.facts.typings import shipped
from annotask_jupyter.codebase.facts.typings.elements import element
from annotask_jupyter.codebase.facts.typings.entries import Entry, entry_of
from annotask_jupyter.codebase.facts.typings.files import SINGLE_FILE, Installed
from annotask_jupyter.codebase.facts.typings.recognition import Recogniser
from annotask_jupyter.codebase.facts.typings.symbols import Symbol

MAX_COMPONENTS = 60_000

_NAME = re.compile(r"[A-Z](?:[A-Za-z0-9]*|[a-z]\w*)")
_NOT_COMPONENT = re.compile(r"[A-Z0-9]{3,}|\w+(?:Context|Error|Service|Plugin|Directive|Keys?|Props)")
_TYPED = (".d.ts", ".d.mts", ".d.cts")


def _default_name(declared: str, module: str) -> str:
    if _NAME.fullmatch(declared) and declared.lower() in module.lower().replace("-", ""):
        return declared
    return pascal_case(module.rpartition("/")[2].partition(".")[0])


class Exported:
    def __init__(self, package: Installed, name: str) -> None:
        self._package, self._name = package, name
        self._found: dict[str, Entry] = {}
        self._types = Recogniser()
        self._symbols = self._types.symbols
        self._seen: dict[Symbol, Entry | None] = {}
        self._by_type: dict[object, tuple[Entry | None, Members]] = {}
        self._parts: list[tuple[str, str, Member]] = []
        self._source = lru_cache(1)(shipped.source_facts)

    def read(self) -> list[Entry]:
        self._entry(".")
        # A package that describes its components does not mean its other exports to be some.
        names, self._found = self._found, {entry["name"]: entry for entry in self._described()}
        for subpath in self._package.subpaths(unlisted=not self._found):
            self._entry(subpath)
        # These come last, so that `Button.Group` is only another name of `ButtonGroup` where both exist.
        for name, module, member in self._parts:
            self._part(name, module, member)
        return self._described() or list((self._found | names).values())

    def _described(self) -> list[Entry]:
        return [entry for entry in self._found.values() if entry["extraction"] != "name-only"]

    def _entry(self, subpath: str) -> None:
        if file := self._package.entry(subpath):
            self._names(Symbol(self._symbols.table(file), "*"), self._name + subpath[1:], "")

    def _names(self, namespace: Symbol, module: str, prefix: str) -> None:
        table = self._symbols.inside(namespace)
        names = (name for name in self._symbols.exports(table) if _NAME.fullmatch(name) or name == "default")
        meanings = ((name, self._symbols.export(table, name)) for name in names)
        found = [(name, symbol) for name, symbol in meanings if isinstance(symbol, Symbol)]
        # A component's main name is the one that it was declared with, else its shortest.
        found.sort(key=lambda one: (prefix + one[0] != one[1].name, len(one[0])))
        found.sort(key=lambda one: (one[0] == "default", one[1].name == "*"))
        for name, symbol in found:
            is_namespace = symbol.name == "*" or {node.type for node in symbol.nodes} == {"internal_module"}
            if name == "default":
                if not prefix and not is_namespace:
                    self._add(_default_name(symbol.name, module), module, symbol)
            elif not is_namespace:
                self._add(prefix + name, module, symbol)
            elif not prefix:
                self._names(symbol, module, f"{name}.")

    def _add(self, name: str, module: str, symbol: Symbol) -> None:
        if symbol in self._seen:
            if (same := self._seen[symbol]) and name not in self._found and name not in same["tags"]:
                same["tags"].append(name)
        elif name not in self._found:
            known, parts = self._describe(name, symbol)
            docs = (doc for doc in map(doc_before, symbol.nodes) if doc != Doc())
            self._seen[symbol] = known and self._keep(name, module, next(docs, Doc()), known)
            if "." not in name and not name.endswith("Context"):
                self._parts += ((f"{name}.{key}", module, part) for key, part in parts.items())

    def _keep(self, name: str, module: str, doc: Doc, known: Entry) -> Entry | None:
        if len(self._found) >= MAX_COMPONENTS:
            return None
        entry: Entry = {"name": name, "module": module, "tags": [], "description": doc.description}
        return self._found.setdefault(name, entry | {"deprecated": doc.deprecated} | known)

    def _describe(self, name: str, symbol: Symbol) -> tuple[Entry | None, Members]:
        """What is known of it if it is a component, and the members that may be its parts."""
        nodes, file = symbol.nodes, symbol.table.file
        known, parts = self._declared(symbol)
        if file.endswith(_TYPED):
            beside = file.removesuffix(".d.ts")
            if (
                known
                and beside.endswith(SINGLE_FILE)
                and (facts := shipped.source_facts(beside, shipped.DEFAULTS))
            ):
                known = shipped.with_defaults(known, facts["defined"]["default"])
            return known or element(self._types, symbol), parts
        if file.endswith(shipped.SOURCES):
            known = shipped.from_source(self._types, file, self._source(file), symbol.name) or known
        if not known and any(node.type not in DECLARATIONS for node in nodes):
            known = None if _NOT_COMPONENT.fullmatch(name) else {"extraction": "name-only"}
        return known, parts

    def _declared(self, symbol: Symbol) -> tuple[Entry | None, Members]:
        written = text(symbol.nodes[0].child_by_field_name("type")) if len(symbol.nodes) == 1 else ""
        # Thousands of icons have one type.
        key = (symbol.table.key, written) if written else symbol
        if key not in self._by_type:
            shape: Shape = "ref", f"typeof {symbol.name}", []
            scope = Scope(symbol.table.key, {})
            known = self._typed(shape, scope)
            self._types.steps = 0
            members = self._types.expand(shape, scope).items()
            self._by_type[key] = known, {name: one for name, one in members if _NAME.fullmatch(name)}
        return self._by_type[key]

    def _typed(self, shape: Shape, scope: Scope) -> Entry | None:
        types = self._types
        types.steps, types.unresolved = 0, []
        return entry_of(found, types.unresolved) if (found := types.signature(shape, scope)) else None

    def _part(self, name: str, module: str, member: Member) -> None:
        if "inner" not in member or name in self._found or not (shape := member["inner"]()):
            return
        if shape[0] == "ref" and shape[1].startswith("typeof "):
            symbol = self._symbols.meaning(member["scope"].file, shape[1].removeprefix("typeof "))
            if isinstance(symbol, Symbol):
                self._add(name, module, symbol)
                return
        if known := self._typed(shape, member["scope"]):
            same = self._found.get(name.replace(".", ""))
            if same and same.get("props") == known["props"]:
                same["tags"].append(name)
            else:
                self._keep(name, module, Doc(member["description"], None, member["deprecated"]), known)
