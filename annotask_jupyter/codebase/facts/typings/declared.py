"""Expands the types that declaration files use, the frameworks' own helpers among them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from tree_sitter import Node

from annotask_jupyter.codebase.facts.source import text
from annotask_jupyter.codebase.facts.type_members import Definition, Member, Members, Resolver, Scope, Shape
from annotask_jupyter.codebase.facts.types import DECLARATIONS, definition_of, parameters_of, shape_of, tidy
from annotask_jupyter.codebase.facts.typings.symbols import Foreign, Symbol, Symbols

Bound = tuple[Shape, Scope]
Leaf = tuple[tuple[Any, ...], Scope]

_CLASSES = ("class_declaration", "abstract_class_declaration")
_SEE_THROUGH = {"NonNullable", "Awaited", "Promise", "Readonly", "MemoExoticComponent", "LazyExoticComponent"}
_SEE_THROUGH |= {"SlotsType", "EmitFn", "Raw"}
_RUNTIME_PROPS = ("ExtractPropTypes", "ExtractPublicPropTypes")
_CONSTRUCTOR = re.compile(r"\b(String|Number|Boolean|Array|Object|Function|Date|Symbol)Constructor\b")
_PROP_TYPE = re.compile(r"(?:[\w$]+\.)?PropType<(.*?)>?")
_OPTIONS = re.compile(r"\{ (?:readonly )?(?:type|default|required|validator)\b|(?:[\w$]+\.)?EpProp")


def _class(node: Node) -> Definition:
    heritage = next((one for one in node.children if one.type == "class_heritage"), None)
    shapes = [shape_of(node.child_by_field_name("body"), True)]
    if heritage and (parent := heritage.children[0]).type == "extends_clause":
        given = parent.child_by_field_name("type_arguments")
        arguments = [shape_of(one, True) for one in (given.named_children if given else ())]
        shapes.append(("ref", text(parent.child_by_field_name("value")), arguments))
    return parameters_of(node, True), ("all", shapes)


class Declared(Resolver):
    def __init__(self) -> None:
        super().__init__(cache(self._look_up))
        self.symbols = Symbols()
        self.definition = cache(self._define)
        self.extra: dict[tuple[str, str], Definition] = {}
        """By file and name: what only a source file can define, such as an object of runtime props."""

    def _look_up(self, key: str, name: str) -> tuple[str, Definition] | None:
        if " " in name and (key, name) in self.extra:
            return key, self.extra[key, name]
        bare = name.removeprefix("typeof ")
        symbol = self.symbols.meaning(key, bare)
        if isinstance(symbol, Symbol) and (definition := self.definition(symbol, bare != name)):
            return symbol.table.key, definition
        owner, _, last = name.rpartition(".")
        if symbol is None and owner and bare != name:
            return key, ([], ("index", ("ref", owner, []), ("literal", last)))
        return None

    def _define(self, symbol: Symbol, as_value: bool) -> Definition | None:
        """An interface may be declared in parts, and a function in overloads."""
        found: list[Definition] = []
        for node in symbol.nodes:
            if node.type in _CLASSES and as_value:
                statics = shape_of(node.child_by_field_name("body"), True)
                found.append(([], ("all", [("new", [], ("ref", symbol.name, []), []), statics])))
            elif node.type in _CLASSES:
                found.append(_class(node))
            elif node.type in DECLARATIONS and not as_value:
                found.append(definition_of(node, True))
            elif as_value and node.type.startswith(("variable", "function")):
                found.append(([], shape_of(node.child_by_field_name("type") or node, True)))
        if len(found) > 1:
            return found[0][0], ("all", [shape for _, shape in found])
        return found[0] if found else None

    def foreign(self, name: str, scope: Scope) -> Foreign | None:
        found = (
            None if name in scope.given else self.symbols.meaning(scope.file, name.removeprefix("typeof "))
        )
        return found if isinstance(found, Foreign) else None

    def plain_name(self, name: str, scope: Scope) -> str:
        """Without its namespace, or the new name that a bundler gave to an import."""
        return found.name if (found := self.foreign(name, scope)) else name.rpartition(".")[2]

    def follow(self, shape: tuple[Any, ...], scope: Scope, depth: int = 0) -> Bound:
        if shape[0] == "ref" and shape[2]:
            if (name := self.plain_name(shape[1], scope)) in _SEE_THROUGH:
                return shape[2][0], scope
            if name in ("ReturnType", "InstanceType"):
                calls = (
                    one for one in self.leaves(shape[2][0], scope, depth) if one[0][0] in ("call", "new")
                )
                return next(((call[2], inner) for call, inner in calls), (None, scope))
        found = super().follow(shape, scope, depth)
        if found[0] is None and shape[0] == "index":  # any key of a mapped type has the same type
            mapped = (leaf for leaf in self.leaves(shape[1], scope, depth) if leaf[0][0] == "mapped")
            return next(((one[2]["inner"](), inner) for one, inner in mapped if "inner" in one[2]), found)
        return found

    def leaves(self, shape: Shape, scope: Scope, depth: int = 0) -> Iterator[Leaf]:
        """What a type is made of: bodies, signatures, and the names that lead nowhere."""
        if shape is None or self.is_spent(depth):
            return
        if shape[0] in ("all", "any"):
            for part in shape[1]:
                yield from self.leaves(part, scope, depth + 1)
        elif shape[0] in ("ref", "index") and (inner := self.follow(shape, scope, depth + 1))[0]:
            yield from self.leaves(*inner, depth + 1)
        elif shape[0] in ("call", "new") and shape[3]:
            given = dict(scope.given)
            own = scope._replace(given=given)
            given.update((name, (default, own)) for name, default in shape[3])
            yield shape, own
        else:
            yield shape, scope

    def utility(self, shape: tuple[Any, ...], scope: Scope, depth: int) -> Members | None:
        name = self.plain_name(shape[1], scope)
        if name in _RUNTIME_PROPS:
            options = self.expand(shape[2][0], scope, depth).items()
            return self.runtime_props({key: {**one, "required": False} for key, one in options})
        if name == "VariantProps":
            return self._variants(shape[2][0], scope, depth)
        return super().utility(("ref", name, shape[2]), scope, depth)

    def inside(self, member: Member | None, depth: int = 0) -> Members:
        """The members of a member's own type."""
        return self.expand(member["inner"](), member["scope"], depth) if member and "inner" in member else {}

    def _variants(self, recipe: Shape, scope: Scope, depth: int) -> Members:
        """A recipe of `tv` lists its variants, and one of `cva` is a function that takes them."""
        found: Members = {}
        for name, variant in self.inside(self.expand(recipe, scope, depth).get("variants"), depth).items():
            choices = self.inside(variant, depth).keys()
            written = "boolean" if choices <= {"true", "false"} else " | ".join(f"'{one}'" for one in choices)
            found[name] = {**variant, "type": tidy(written), "required": False}
        calls = (leaf for leaf in self.leaves(recipe, scope, depth) if leaf[0][0] == "call" and leaf[0][1])
        return found or next((self.expand(call[1][0], inner, depth) for call, inner in calls), {})

    def runtime_props(self, members: Members) -> Members:
        """Vue's `{ type: PropType<Size>; required: true }` as the prop that it declares."""
        found = dict(members)
        for name, member in members.items():
            written, required = member["type"] or "", False
            if _OPTIONS.match(written):
                options = self.inside(member)
                required = "required" in options and options["required"]["type"] == "true"
                written = "" if written[0] != "{" or "type" not in options else options["type"]["type"] or ""
            elif "PropType<" not in written and not _CONSTRUCTOR.search(written):
                continue
            if inside := _PROP_TYPE.fullmatch(written):
                written = inside[1]
            elif constructors := _CONSTRUCTOR.findall(written):
                simple = ("String", "Number", "Boolean", "Symbol")
                written = " | ".join(one.lower() if one in simple else one for one in constructors)
            found[name] = {**member, "type": written or None, "required": required}
        return found
