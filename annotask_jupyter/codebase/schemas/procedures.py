"""tRPC procedures under their full names, such as `post.byId`, through the routers that hold them."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from annotask_jupyter.codebase.facts.schemas.refs import Refs
from annotask_jupyter.codebase.facts.schemas.trpc import Value
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.modules import Modules
from annotask_jupyter.codebase.schemas.api import Api, Entry
from annotask_jupyter.codebase.schemas.expansion import Expansion
from annotask_jupyter.codebase.schemas.zod import Zod
from annotask_jupyter.core.jsonio import Json

_MOST_STEPS, _MAX_DEPTH = 20_000, 40
Variable = tuple[str, str]
"""A file, and a name in it."""


def _bodies(code: Code, file: str, inputs: list[str], outputs: list[str], budget: int) -> Json:
    zod, expansion = code.table(Zod), Expansion(Refs(file, {}), budget)
    return {
        "request_schema": expansion.of(file, zod.schema(file, inputs)),
        "response_schema": expansion.of(file, zod.schema(file, outputs)),
        "schema_refs": [name for name in outputs if name.isidentifier()] or None,
        "truncated": expansion.is_truncated or None,
    }


class _Routers:
    def __init__(self, code: Code, routers: dict[str, Json]) -> None:
        self._code = code
        self.values: dict[Variable, Value] = {
            (file, name): value for file, facts in routers.items() for name, value in facts["values"].items()
        }
        self._facts = routers

    def variable(self, file: str, value: Value) -> Variable | None:
        """What a name, or a lazy import, stands for."""
        modules = self._code.table(Modules)
        if value[0] == "lazy":
            module = modules.resolve(file, value[1]) or ""
            names = list(self._facts.get(module, {}).get("values", ()))
            return (module, next((one for one in names if one in value[2]), names[-1])) if names else None
        if (file, value[1]) in self.values:
            return file, value[1]
        origin = modules.origin(file, value[1])
        return (origin.file, origin.name) if origin and origin.file and origin[:2] in self.values else None

    def named_in(self, file: str, value: Value) -> Iterator[Variable | None]:
        if value[0] in ("name", "lazy"):
            yield self.variable(file, value)
        for _, inner in value[1] if value[0] == "router" else ():
            yield from self.named_in(file, inner)

    def walk(
        self, file: str, value: Value, keys: tuple[str, ...], trail: tuple[Variable, ...] = ()
    ) -> Iterator[Entry | None]:
        """It gives None for each other step, so that the caller can stop routers that multiply."""
        yield None
        if value[0] == "procedure":
            path, (_, method, line, inputs, outputs) = ".".join(filter(None, keys)), value
            yield Entry(method, path, partial(_bodies, self._code, file, inputs, outputs), path, file, line)
        elif value[0] == "router":
            for key, inner in value[1]:
                yield from self.walk(file, inner, (*keys, key), trail)
        elif len(trail) < _MAX_DEPTH and (found := self.variable(file, value)) and found not in trail:
            yield from self.walk(found[0], self.values[found], keys, (*trail, found))


def apis_of(code: Code, facts: dict[str, Json]) -> list[Api]:
    """One for each file with a router that no other holds."""
    routers = _Routers(code, facts)
    held = {one for (file, _), value in routers.values.items() for one in routers.named_in(file, value)}
    roots: dict[str, list[tuple[str, Value]]] = {}
    for (file, name), value in routers.values.items():
        if (file, name) not in held and value[0] != "procedure":
            roots.setdefault(file, []).append(("", value))
    apis = []
    for file, values in roots.items():
        steps = list(islice(routers.walk(file, ("router", values), ()), _MOST_STEPS))
        api = Api("trpc", file, list(filter(None, steps)), "tRPC router")
        if len(steps) == _MOST_STEPS:
            api.problem = lambda: "its routers multiply to too many procedures, so only the first are shown"
        apis += [api] if api.entries else []
    return apis
