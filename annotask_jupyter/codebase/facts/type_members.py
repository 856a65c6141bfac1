"""The members of a TypeScript type, through its parents, intersections, generics and utility types."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, NotRequired, TypedDict

MAX_STEPS, MAX_DEPTH, MAX_MEMBERS = 4000, 60, 500

Shape = tuple[Any, ...] | None
"""None for a type with no members or keys. Otherwise one of:

`("members", [Member])`, `("all", [Shape])` for `&` and `extends`, `("any", [Shape])` for `|`,
`("ref", name, [Shape])` where the name may be `A.B` or `typeof a`, `("literal", text)`, `("keys", Shape)`,
`("index", Shape, Shape)`, `("mapped", keys, Member)`, `("null",)`,
`("call" or "new", [Shape], result, type parameters)`.
"""
Definition = tuple[list[tuple[str, Shape]], Shape]
"""Type parameters with their defaults, and the type."""
Lookup = Callable[[str, str], tuple[str, Definition] | None]
"""From a file and a name used in it, to the file that defines it and the definition."""


class Member(TypedDict):
    name: str
    type: str | None
    required: bool
    description: str | None
    default: str | None
    deprecated: bool
    inner: NotRequired[Callable[[], Shape]]
    scope: NotRequired["Scope"]
    static: NotRequired[bool]


class Scope(NamedTuple):
    file: str
    given: Mapping[str, tuple[Shape, "Scope"]]
    """The type arguments."""
    inside: frozenset[tuple[str, str]] = frozenset()
    """The definitions that led here, by file and name."""


Members = dict[str, Member]

_SAME = {"Readonly", "NonNullable", "Exclude", "Extract", "VariantProps", "DeepReadonly", "NoInfer"}
_SAME |= {"PropsWithChildren", "PropsWithoutRef", "Simplify", "Prettify", "Expand"}
_FILTERS = {"Omit": False, "DistributiveOmit": False, "Pick": True}


def _in_scope(member: Member, scope: Scope) -> Member:
    return {**member, "scope": scope} if "inner" in member else member


def _merged(old: Member, new: Member) -> Member:
    filled = old.copy()
    filled["description"] = old["description"] or new["description"]
    filled["default"] = old["default"] or new["default"]
    return filled


def _union(old: str, new: str) -> str:
    old, new = old.removesuffix(" | undefined"), new.removesuffix(" | undefined")
    # Two functions would need brackets, and the first says enough.
    return old if new in old.split(" | ") or new == old or "=>" in old else f"{old} | {new}".lstrip(" |")


def _either(branches: list[Members]) -> Members:
    found: Members = {}
    for name, member in (item for branch in branches for item in branch.items()):
        if name not in found or found[name]["type"] in ("never", "undefined"):
            found[name] = member.copy()
        elif member["type"] not in (None, "never", "undefined"):
            found[name]["type"] = _union(found[name]["type"] or "", member["type"] or "")
    for name, member in found.items():
        member["required"] = all(name in branch and branch[name]["required"] for branch in branches)
    return found


class Resolver:
    """A cycle ends where it closes, and a type too large to expand gives the members found until then."""

    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.unresolved: list[str] = []
        """The names that the last `members` could not find, such as `React.ComponentProps`."""
        self.steps = 0

    def members(self, file: str, shape: Shape) -> list[Member]:
        """A type's own come first. Do not change them: they may be the facts themselves."""
        self.steps, self.unresolved = 0, []
        return list(self.expand(shape, Scope(file, {})).values())[:MAX_MEMBERS]

    def is_spent(self, depth: int) -> bool:
        self.steps += 1
        return self.steps > MAX_STEPS or depth > MAX_DEPTH

    def follow(self, shape: tuple[Any, ...], scope: Scope, depth: int = 0) -> tuple[Shape, Scope]:
        """What a `ref` or an `index` stands for."""
        if shape[0] == "index":
            members = self.expand(shape[1], scope, depth + 1)
            member = next(
                (members[key] for key in self.keys(shape[2], scope, depth + 1) if key in members), None
            )
            return (member["inner"](), member["scope"]) if member and "inner" in member else (None, scope)
        _, name, arguments = shape
        if name in scope.given:
            return scope.given[name]
        if not (found := self.lookup(scope.file, name)):
            self.unresolved.append(name)
            return None, scope
        file, (parameters, body) = found
        given: dict[str, tuple[Shape, Scope]] = {}
        inner = Scope(file, given, scope.inside | {(scope.file, name)})
        for place, (parameter, default) in enumerate(parameters):
            given[parameter] = (arguments[place], scope) if place < len(arguments) else (default, inner)
        return (None if (scope.file, name) in scope.inside else body), inner

    def expand(self, shape: Shape, scope: Scope, depth: int = 0) -> Members:
        if shape is None or self.is_spent(depth):
            return {}
        kind, depth = shape[0], depth + 1
        if kind == "members":
            return {one["name"]: _in_scope(one, scope) for one in shape[1]}
        if kind == "all":
            found: Members = {}
            for part in sorted(filter(None, shape[1]), key=lambda part: part[0] != "members"):
                for name, member in self.expand(part, scope, depth).items():
                    found[name] = _merged(found[name], member) if name in found else member
            return found
        if kind == "any":
            branches = [members for part in shape[1] if (members := self.expand(part, scope, depth))]
            return branches[0] if len(branches) == 1 else _either(branches)
        if kind == "mapped":
            if shape[1] and shape[1][0] == "keys":
                found = self.expand(shape[1][1], scope, depth)
                return found if shape[2]["required"] else _with_required(found, False)
            model = _in_scope(shape[2], scope)
            return {key: {**model, "name": key} for key in self.keys(shape[1], scope, depth)}
        if kind == "ref" and shape[2] and (utility := self.utility(shape, scope, depth)) is not None:
            return utility
        return self.expand(*self.follow(shape, scope, depth), depth) if kind in ("ref", "index") else {}

    def utility(self, shape: tuple[Any, ...], scope: Scope, depth: int) -> Members | None:
        """The members of a well-known generic type, which need not be looked up."""
        name, (first, *rest) = shape[1].rpartition(".")[2], shape[2]
        if name in _SAME:
            return self.expand(first, scope, depth)
        if name in ("Partial", "Required"):
            return _with_required(self.expand(first, scope, depth), name == "Required")
        if name in _FILTERS and rest:
            keys, members = set(self.keys(rest[0], scope, depth)), self.expand(first, scope, depth)
            return {key: member for key, member in members.items() if (key in keys) == _FILTERS[name]}
        return None

    def keys(self, shape: Shape, scope: Scope, depth: int = 0) -> list[str]:
        """The strings that a type allows."""
        if shape is None or self.is_spent(depth):
            return []
        kind, depth = shape[0], depth + 1
        if kind == "literal":
            return [shape[1]]
        if kind == "keys":
            return list(self.expand(shape[1], scope, depth))
        if kind in ("any", "all"):
            return [key for part in shape[1] for key in self.keys(part, scope, depth)]
        if kind == "ref" and shape[1] in ("Exclude", "Extract") and len(shape[2]) == 2:
            keys, others = (self.keys(part, scope, depth) for part in shape[2])
            return [key for key in keys if (key in others) == (shape[1] == "Extract")]
        return self.keys(*self.follow(shape, scope, depth), depth) if kind in ("ref", "index") else []


def _with_required(members: Members, required: bool) -> Members:
    return {name: {**member, "required": required} for name, member in members.items()}
