"""The project's own JavaScript components: which one an export is, and its props across files."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from annotask_jupyter.codebase.components.model import Component, ComponentEvent, ComponentSlot
from annotask_jupyter.codebase.facts.type_members import Definition, Member, Resolver
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.modules import Modules

if TYPE_CHECKING:
    from annotask_jupyter.codebase.facts.components.declared import Declared

Defined = dict[str, Any]

_WORD = re.compile(r"[A-Z]*[^\W_A-Z]+|[A-Z]+")


def _event(name: str, payload: str | None, description: str | None) -> ComponentEvent:
    if payload and payload.startswith("[") and payload.endswith("]"):
        payload = payload[1:-1]
    return {"name": name, "payloadType": payload or None, "description": description}


def _written(shapes: Any) -> Iterator[tuple[str, str]]:
    """Each generic type that is given a tag or a component, and how: `ComponentProps<'div'>`."""
    if isinstance(shapes, tuple | list) and shapes and shapes[0] != "members":
        if shapes[0] == "ref" and shapes[2] and (given := shapes[2][0]) and given[0] in ("ref", "literal"):
            yield shapes[1], f"{shapes[1]}<{given[1] if given[0] == 'ref' else repr(given[1])}>"
        for part in shapes:
            yield from _written(part)


class Definitions:
    """Get it with `code.table(Definitions)`."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._facts = code.of("components")
        self._modules = code.table(Modules)
        self._declared = cache(self._parse)
        self._lookup = cache(self._find_type)

    def local(self, file: str, name: str) -> Defined | None:
        facts = self._facts.get(file)
        return facts and (facts["defined"].get(name) or facts["defined"].get(facts["exports"].get(name)))

    def exported(self, file: str, name: str, part: str = "") -> Defined | None:
        """`part` is the `Header` of `Card.Header`."""
        name = self._facts[file]["exports"].get(name, name) if file in self._facts else name
        return self.local(file, f"{name}.{part}" if part else name)

    @cached_property
    def registered(self) -> dict[str, list[tuple[str, Defined]]]:
        """What a template can use with no import, by folded name: elements, and Vue components."""
        found: dict[str, list[tuple[str, Defined]]] = {}
        for file, facts in self._facts.items():
            for defined in facts["defined"].values():
                if "tag" in defined:
                    found.setdefault(defined["tag"], []).append((file, defined))
                elif defined["framework"] == "vue" and "components/" in file.lower():
                    for name in {folded(defined["name"]), _nuxt_name(file)}:
                        found.setdefault(name, []).append((file, defined))
        return found

    def _parse(self, file: str) -> "Declared":
        from annotask_jupyter.codebase.facts.components.declared import Declared
        from annotask_jupyter.codebase.facts.source import Source

        return Declared(Source(file, self._code.read(file) if file in self._code.of("imports") else b""))

    def _find_type(self, file: str, name: str) -> tuple[str, Definition] | None:
        if file in self._facts and (known := self._facts[file]["types"].get(name)):
            return file, known
        kind, space, local = name.rpartition(" ")
        head, _, tail = local.partition(".")
        if origin := self._modules.origin(file, head):
            if origin.file and origin.name == "*":
                origin = self._modules.follow(origin.file, tail, origin.module)
            if not origin.file:
                return None
            file, name = origin.file, kind + space + origin.name
        elif file in self._facts and file not in self._code.of("imports"):
            return None
        definition = self._declared(file).get(name)
        return (file, definition) if definition else None

    def fill(self, component: Component, file: str, defined: Defined) -> None:
        """Give it its props, slots and events."""
        resolver = Resolver(self._lookup)
        inner = self.local(file, defined.get("wraps", "")) or {}
        shapes = [*defined["props"], *inner.get("props", ())]
        props = {one["name"]: one for one in resolver.members(file, ("all", shapes))}
        if inherits := [name for name in dict.fromkeys(resolver.unresolved) if len(name) > 1]:
            written = dict(_written([shapes, *self._facts[file]["types"].values()]))
            component["inherits"] = [written.get(name, name.removeprefix("value ")) for name in inherits]
        for name, default in (inner.get("defaults", {}) | defined["defaults"]).items():
            blank = Member(
                name=name, type=None, required=False, description=None, default=None, deprecated=False
            )
            props[name] = prop = props.get(name, blank).copy()
            if default:
                prop["default"], prop["required"] = default, False
        component["props"] = [
            {
                "name": prop["name"],
                "type": prop["type"],
                "required": prop["required"],
                "description": prop["description"],
                "default": prop["default"],
            }
            for prop in props.values()
        ]
        slots: dict[str, ComponentSlot] = {}
        for one in resolver.members(file, ("all", defined.get("slots", []))):
            is_scoped = bool(one["type"]) and not str(one["type"]).startswith("()")
            slot = slots.setdefault(one["name"], {"name": one["name"], "description": None, "scoped": False})
            slot["description"] = slot["description"] or one["description"]
            slot["scoped"] = slot["scoped"] or is_scoped
        events: dict[str, Member] = {}
        for shape in defined.get("events", ()):
            for one in resolver.members(file, shape):
                known = events.setdefault(one["name"], one.copy())
                known["description"] = known["description"] or one["description"]
        component["slots"] = list(slots.values())
        component["events"] = [
            _event(one["name"], one["type"], one["description"]) for one in events.values()
        ]


@lru_cache(maxsize=1 << 16)
def folded(name: str) -> str:
    """`my-button` and `MyButton` are one name."""
    return name.lower().replace("-", "").replace("_", "").replace(".", "")


def _nuxt_name(file: str) -> str:
    """Its folders under `components/`, then its own name, unless that starts with them."""
    *folders, name = re.split("(?i)components/", file, maxsplit=1)[1].split("/")
    stem = name.partition(".")[0]
    before, own = (_WORD.findall(part) for part in (" ".join(folders), "" if stem == "index" else stem))
    before, own = [*map(str.lower, before)], [*map(str.lower, own)]
    kept = next(at for at in range(len(before) + 1) if before[at:] == own[: len(before) - at])
    return "".join(before[:kept] + own)
