"""The components among what a package exports."""

import re
from collections import deque
from functools import cache

from annotask_jupyter.codebase.facts.jsdoc import Doc, doc_before
from annotask_jupyter.codebase.facts.source import text
from annotask_jupyter.codebase.facts.type_members import MAX_MEMBERS, Member, Scope, Shape
from annotask_jupyter.codebase.facts.typings.files import SINGLE_FILE, Installed
from annotask_jupyter.codebase.facts.typings.manifests import Entry, pascal_case
from annotask_jupyter.codebase.facts.typings.recognition import Recogniser, Signature
from annotask_jupyter.codebase.facts.typings.symbols import Symbol

MAX_COMPONENTS = 60_000

_NAME = re.compile(r"[A-Z](?:[A-Za-z0-9]*|[a-z]\w*)")
_NOT_COMPONENT = re.compile(r"[A-Z0-9]{3,}|\w+(?:Context|Error|Service|Plugin|Directive|Keys?|Props)")
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_NATIVE = re.compile(r"(?<!Ref)(?<!Class)Attributes$|(?:Component|HTML|SVG)Props|^HTML\w*Element$")
_BUNDLED = re.compile(r"(?<![\w$])(?:_\$\w+|react|vue)\.|(?<=\w)\$\d+\b| \| undefined$")
_NOT_PROPS = ("key", "ref")


def _type(member: Member) -> str | None:
    return _BUNDLED.sub("", member["type"] or "") or None


def is_public(name: str) -> bool:
    return not name.startswith(("_", "$")) and name not in _NOT_PROPS


def described(signature: Signature) -> Entry:
    props = {
        name: prop for name, prop in signature.props.items() if is_public(name) and prop["type"] != "never"
    }
    return {
        "framework": signature.framework,
        "props": [
            {
                "name": name,
                "type": _type(prop),
                "required": prop["required"],
                "description": f"Deprecated. {prop['description'] or ''}".strip()
                if prop["deprecated"]
                else prop["description"],
                "default": prop["default"],
            }
            for name, prop in list(props.items())[:MAX_MEMBERS]
        ],
        "slots": [
            {"name": name, "description": slot["description"], "scoped": _is_scoped(slot)}
            for name, slot in signature.slots.items()
        ],
        "events": [
            {"name": name, "payloadType": _type(event), "description": event["description"]}
            for name, event in signature.events.items()
        ],
    }


def _is_scoped(slot: Member) -> bool:
    return not re.match(r"$|\{\}|\(*(?:\w+\??: \{\})?\)", slot["type"] or "")


def _default_name(declared: str, module: str) -> str:
    if _NAME.fullmatch(declared) and declared.lower() in module.lower().replace("-", ""):
        return declared
    return pascal_case(module.rpartition("/")[2].partition(".")[0])


class Exported:
    def __init__(self, package: Installed, name: str) -> None:
        self.found: dict[str, Entry] = {}
        self._package, self._name = package, name
        self._types = Recogniser()
        self._symbols = self._types.symbols
        self._seen: dict[Symbol, Entry | None] = {}
        self._by_type: dict[object, tuple[Entry | None, dict[str, Member]]] = {}
        self._parts: deque[tuple[str, str, Member]] = deque()
        self._is_name = cache(lambda name: bool(_NAME.fullmatch(name)))

    def read(self) -> list[Entry]:
        self._entry(".")
        for subpath in self._package.subpaths(unlisted=not self.found):
            self._entry(subpath)
        # These come last, so that `Button.Group` is only another name of `ButtonGroup` where both exist.
        for name, module, member in self._parts:
            self._part(name, module, member)
        return list(self.found.values())

    def _entry(self, subpath: str) -> None:
        if file := self._package.entry(subpath):
            self._names(Symbol(self._symbols.table(file), "*"), self._name + subpath[1:], "")

    def _names(self, namespace: Symbol, module: str, prefix: str) -> None:
        table = self._symbols.inside(namespace)
        names = (name for name in self._symbols.exports(table) if self._is_name(name) or name == "default")
        # The shortest name of a component is its main one.
        for name in sorted(names, key=lambda name: (name == "default", len(name))):
            symbol = self._symbols.export(table, name)
            if not isinstance(symbol, Symbol) or (prefix and (name == "default" or symbol.name == "*")):
                continue
            if symbol.name == "*":
                self._names(symbol, module, f"{name}.")
            else:
                self._add(
                    prefix + name if name != "default" else _default_name(symbol.name, module), module, symbol
                )

    def _add(self, name: str, module: str, symbol: Symbol) -> None:
        if name in self.found or len(self.found) >= MAX_COMPONENTS:
            return
        if symbol in self._seen:
            if (same := self._seen[symbol]) and name not in same["tags"]:
                same["tags"].append(name)
            return
        known, parts = self._describe(name, symbol)
        self._seen[symbol] = None
        if known is not None:
            doc = next((one for one in map(doc_before, symbol.nodes) if one != Doc()), Doc())
            own = {"name": name, "module": module, "tags": [], "deprecated": doc.deprecated}
            self._seen[symbol] = self.found[name] = own | {"description": doc.description} | known
        if "." not in name:
            self._parts += ((f"{name}.{key}", module, part) for key, part in parts.items())

    def _describe(self, name: str, symbol: Symbol) -> tuple[Entry | None, dict[str, Member]]:
        """What is known of it if it is a component, and the members that may be its parts."""
        nodes, file = symbol.nodes, symbol.table.file
        # Thousands of icons have one type.
        written = text(nodes[0].child_by_field_name("type")) if len(nodes) == 1 else ""
        key = (symbol.table.key, written) if written else symbol
        if key not in self._by_type:
            shape, scope = ("ref", f"typeof {symbol.name}", []), Scope(symbol.table.key, {})
            known = self._typed(shape, scope)
            self._types.steps = 0
            members = self._types.expand(shape, scope)
            self._by_type[key] = known, {key: one for key, one in members.items() if self._is_name(key)}
        known, parts = self._by_type[key]
        if known is None and not file.endswith(_DECLARATIONS):
            is_value = file.endswith(SINGLE_FILE) or any(
                "type" not in node.type[:4] and node.type != "interface_declaration" for node in nodes
            )
            if is_value and not _NOT_COMPONENT.fullmatch(name):
                known = {"extraction": "name-only"}
        return known, parts if not name.endswith("Context") else {}

    def _typed(self, shape: Shape, scope: Scope) -> Entry | None:
        types = self._types
        types.steps, types.unresolved = 0, []
        if not (signature := types.signature(shape, scope)):
            return None
        native = dict.fromkeys(_BUNDLED.sub("", name).rpartition(".")[2] for name in types.unresolved)
        inherits = [name for name in native if _NATIVE.search(name)]
        return described(signature) | {"extraction": "dts"} | ({"inherits": inherits} if inherits else {})

    def _part(self, name: str, module: str, member: Member) -> None:
        if "inner" not in member or name in self.found or len(self.found) >= MAX_COMPONENTS:
            return
        shape, scope = member["inner"](), member["scope"]
        is_value = shape and shape[0] == "ref" and shape[1].startswith("typeof ")
        symbol = (
            self._symbols.meaning(scope.file, shape[1].removeprefix("typeof "))
            if shape and is_value
            else None
        )
        if isinstance(symbol, Symbol):
            self._add(name, module, symbol)
        elif known := self._typed(shape, scope):
            own = {"name": name, "module": module, "tags": [], "description": member["description"]}
            self.found[name] = own | {"deprecated": member["deprecated"]} | known
