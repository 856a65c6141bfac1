"""The routes of FastAPI and Flask: apps, routers and blueprints, nested in each other."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from annotask_jupyter.codebase.python.names import Names, Symbol
from annotask_jupyter.codebase.python.routes import (
    UNKNOWN,
    Framework,
    Path,
    Route,
    class_routes,
    given,
    methods_in,
    template_path,
    written,
)

_LIBRARIES: dict[str, Framework] = {
    "fastapi": "fastapi",
    "starlette": "fastapi",
    "flask": "flask",
    "quart": "flask",
}
_MOUNTING = {"register_blueprint": "url_prefix", "include_router": "prefix", "mount": "path"}
_ADDING = ("add_url_rule", "add_api_route", "add_route", "add_resource")
_MAX_DEPTH = 8


class _Mount(NamedTuple):
    router: Symbol
    prefix: str | None


@dataclass
class _Router:
    framework: Framework
    prefix: str = ""
    is_part: bool = False
    """A blueprint or an APIRouter, which serves nothing until an app includes it."""
    entries: list[Route | _Mount] = field(default_factory=list)


class Routers:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._routers: dict[Symbol, _Router] = {}
        self._mounted: set[Symbol] = set()
        for file, facts in names.facts.items():
            if facts["registrations"]:
                calls = (one for one in facts["registrations"] if one[0] and one[0][0] == "call")
                in_order = calls if file.endswith(".ipynb") else sorted(calls, key=lambda one: one[0][4])
                for call, scope, decorated in in_order:
                    self._register(file, call, scope, decorated)

    def routes(self) -> Iterator[Route]:
        for key, router in self._routers.items():
            if key not in self._mounted:
                found = list(self._walk(router, UNKNOWN * router.is_part + router.prefix, _MAX_DEPTH))
                # Flask takes the most exact rule, and FastAPI the first.
                yield from sorted(found, key=_vagueness) if router.framework == "flask" else found

    def _walk(self, router: _Router, prefix: str, depth: int) -> Iterator[Route]:
        for entry in router.entries if depth else ():
            if isinstance(entry, Route):
                rule = _joined(router, prefix, entry.path.shown)
                yield entry._replace(path=template_path(rule, router.framework))
            elif (inner := self._routers.get(entry.router)) and inner is not router:
                replaces = inner.framework == "flask" and entry.prefix is not None
                more = (entry.prefix or "") + ("" if replaces else inner.prefix)
                yield from self._walk(inner, _joined(router, prefix, more), depth - 1)

    def _router(self, file: str, name: str, scope: str) -> _Router | None:
        names = self._names
        key = names.find(file, name, scope)
        if not key and name.partition(".")[0] in names.facts[file]["imports"]:
            return None
        key = key or Symbol(file, f"{scope}.{name}")
        if key not in self._routers:
            call = names.call(key)
            maker = names.full_name(key.file, call[1]) if call else ""
            if maker.startswith("flask_rest") and call[2] and call[2][0] and call[2][0][0] == "name":
                wrapped = call[2][0][1]
                return self._router(key.file, wrapped, scope) if wrapped != name else None
            used = (maker, *names.facts[key.file]["imports"].values(), *names.facts[file]["imports"].values())
            libraries = (_LIBRARIES.get(one.partition(".")[0].partition("_")[0]) for one in used)
            prefix = call and (call[3].get("prefix") or call[3].get("url_prefix"))
            self._routers[key] = _Router(
                next(filter(None, libraries), "flask"),
                written(names, key.file, prefix) if prefix else "",
                maker.endswith(("Blueprint", "Router")),
            )
        return self._routers[key]

    def _register(self, file: str, call: Any, scope: str, decorated: str) -> None:
        owner, _, verb = call[1].rpartition(".")
        is_route = decorated or verb in _ADDING
        if (
            not owner
            or not (is_route or verb in _MOUNTING)
            or not (router := self._router(file, owner, scope))
        ):
            return
        if is_route:
            router.entries += self._routes(router.framework, file, call, scope, decorated)
        elif inner := self._symbol(file, given(call, verb == "mount", "router", "blueprint", "app"), scope):
            keyword = _MOUNTING[verb]
            prefix = given(call, 0 if verb == "mount" else len(call[2]), keyword)
            has_prefix = verb == "mount" or keyword in call[3]
            router.entries.append(_Mount(inner, written(self._names, file, prefix) if has_prefix else None))
            self._mounted.add(inner)

    def _symbol(self, file: str, value: Any, scope: str) -> Symbol | None:
        if not isinstance(value, tuple) or value[0] not in ("name", "call"):
            return None
        found = self._names.find(file, value[1].removesuffix(".as_view"), scope)
        made = found and self._names.call(found)
        return (
            self._names.find(found.file, made[1][:-8])
            if found and made and made[1].endswith(".as_view")
            else found
        )

    def _routes(self, framework: Framework, file: str, call: Any, scope: str, decorated: str) -> list[Route]:
        names, verb = self._names, call[1].rpartition(".")[2]
        if verb == "add_resource":
            view, rules = given(call, 0), call[2][1:]
        else:
            view = given(call, 2 if verb == "add_url_rule" else 1, "view_func")
            view = view or (verb != "add_url_rule" and call[3].get("endpoint"))
            rules = [given(call, 0, "rule", "path")]
        handler = Symbol(file, decorated) if decorated else self._symbol(file, view, scope)
        if not handler or not (defined := names.facts[handler.file]["defined"].get(handler.name)):
            return []
        is_class = defined[3] is not None
        is_general = verb in ("route", "api_route", *_ADDING)
        methods = methods_in(call[3].get("methods")) if is_general else (verb.upper(),)
        if not methods and not is_class and "methods" not in call[3]:
            methods = ("GET",)
        paths = [written(names, file, rule) for rule in rules]
        found = [
            Route(framework, Path(path), methods, handler) for path in paths if path[:1] in f"/{UNKNOWN}"
        ]
        return [one for route in found for one in class_routes(names, route)] if is_class else found


def _joined(router: _Router, prefix: str, rule: str) -> str:
    return (
        f"{prefix.rstrip('/')}/{rule.lstrip('/')}" if rule and router.framework == "flask" else prefix + rule
    )


def _vagueness(route: Route) -> list[int]:
    parts = route.path.shown.split("/")
    return [3 if "<path:" in part else ("<" in part) * (1 if ":" in part else 2) for part in parts]
