"""The routes of Django, and of Django REST framework's routers."""

from collections.abc import Iterator
from typing import Any

from annotask_jupyter.codebase.python.names import Names, Symbol
from annotask_jupyter.codebase.python.routes import (
    UNKNOWN,
    Path,
    Route,
    class_routes,
    given,
    methods_in,
    regex_path,
    template_path,
    written,
)

_MAX_DEPTH, _MAX_STEPS = 80, 100_000
_LIST = {"GET": "list", "POST": "create"}
_DETAIL = {"GET": "retrieve", "PUT": "update", "PATCH": "partial_update", "DELETE": "destroy"}
_SLASH, _KEY = Path("/", "/"), Path("<pk>/", "[^/.]+/")


class UrlConf:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._included: set[str] = set()
        self._steps = _MAX_STEPS
        self._viewsets: dict[Symbol, list[tuple[str, Any]]] = {}
        for file, facts in names.facts.items():
            for call, scope, _ in facts["registrations"]:
                if call and call[0] == "call" and call[1].endswith(".register"):
                    router = names.find(file, call[1].removesuffix(".register"), scope)
                    if router and (made := names.call(router)) and made[1].endswith("Router"):
                        self._viewsets.setdefault(router, []).append((file, call))

    def routes(self) -> Iterator[Route]:
        names = self._names
        named = ((path, names.facts[path]["values"].get("ROOT_URLCONF")) for path in names.settings)
        roots = {names.module(path, name) for path, name in named if isinstance(name, str)} - {None}
        files = [path for path, facts in names.facts.items() if "urlpatterns" in facts["values"]]
        found = {
            # Where the settings name a root, any other file is under some prefix that we could not follow.
            file: list(
                self._walk(file, ("name", "urlpatterns"), _top(not roots or file in roots), _MAX_DEPTH)
            )
            for file in files
        }
        return (route for file, routes in found.items() if file not in self._included for route in routes)

    def _walk(self, file: str, value: Any, prefix: Path, depth: int) -> Iterator[Route]:
        self._steps -= 1
        if not isinstance(value, tuple) or not depth or self._steps < 0:
            return
        if value[0] in ("list", "join"):
            for item in value[1]:
                yield from self._walk(file, item, prefix, depth - 1)
        elif value[0] == "name":
            yield from self._named(file, value[1], prefix, depth - 1)
        elif (last := self._names.full_name(file, value[1]).rpartition(".")[2]) in ("path", "re_path", "url"):
            yield from self._pattern(file, value, last != "path", prefix, depth - 1)
        elif last == "include":
            target = given(value, 0, "arg")
            if isinstance(target, tuple) and target[0] == "list" and isinstance((target[1] or [0])[-1], str):
                target = target[1][0]
            if isinstance(target, str) and (module := self._names.module(file, target)):
                self._included.add(module)
                file, target = module, ("name", "urlpatterns")
            yield from self._walk(file, target, prefix, depth - 1)
        elif last in ("i18n_patterns", "format_suffix_patterns"):
            language = Path("", "(?:[a-z]{2}(?:-[a-z]+)?/)?" if last == "i18n_patterns" else "")
            yield from self._walk(file, ("list", value[2]), prefix.then(language), depth - 1)

    def _named(self, file: str, name: str, prefix: Path, depth: int) -> Iterator[Route]:
        router = name.endswith(".urls") and self._names.find(file, name.removesuffix(".urls"))
        if router and router in self._viewsets:
            for where, call in self._viewsets[router]:
                yield from self._viewset(where, call, prefix)
        elif found := self._names.find(file, name):
            if found.file != file and found.name in ("", "urlpatterns"):
                self._included.add(found.file)
            value = self._names.value(found) if found.name else ("name", "urlpatterns")
            yield from self._walk(found.file, value, prefix, depth)

    def _pattern(self, file: str, call: Any, is_regex: bool, prefix: Path, depth: int) -> Iterator[Route]:
        rule, view = written(self._names, file, given(call, 0, "route", "regex")), given(call, 1, "view")
        if not isinstance(view, tuple):
            return
        is_end = view[0] in ("name", "call") and not view[1].endswith(("include", ".urls"))
        path = prefix.then(regex_path(rule, is_end=is_end) if is_regex else template_path(rule, "django"))
        if not is_end:
            yield from self._walk(file, view, path, depth)
        elif handler := self._view(file, view):
            yield from class_routes(self._names, Route("django", path, (), handler))
        else:
            yield Route("django", path, (), Symbol(file, view[1].removesuffix(".as_view")), call[4])

    def _view(self, file: str, view: Any) -> Symbol | None:
        """Through `as_view()`, and decorators that are applied by hand."""
        names = self._names
        for _ in range(6):
            if not isinstance(view, tuple) or view[0] not in ("name", "call"):
                break
            if view[0] == "call" and view[2] and isinstance(view[2][0], tuple):
                view = view[2][0]
            elif found := names.find(file, view[1].removesuffix(".as_view")):
                if found.name in names.facts[found.file]["defined"]:
                    return found
                file, view = found.file, names.value(found)
            else:
                break
        return None

    def _viewset(self, file: str, call: Any, prefix: Path) -> Iterator[Route]:
        names = self._names
        if not (viewset := self._view(file, given(call, 1, "viewset"))):
            return
        rule = written(names, file, given(call, 0, "prefix"))
        base = prefix.then(regex_path(rule, is_end=False)).then(_SLASH) if rule else prefix
        for action, scope, function in names.facts[viewset.file]["registrations"]:
            if scope == viewset.name and action and action[1].endswith("action"):
                step = action[3].get("url_path") or function.rpartition(".")[2]
                path = base.then(_KEY) if action[3].get("detail") == ("name", "True") else base
                path = path.then(regex_path(written(names, viewset.file, step), is_end=False)).then(_SLASH)
                methods = methods_in(action[3].get("methods")) or ("GET",)
                yield Route("django", path, methods, Symbol(viewset.file, function))
        bases = names.ancestors(viewset)
        for path, actions in ((base, _LIST), (base.then(_KEY), _DETAIL)):
            for method, name in actions.items():
                givers = {"ModelViewSet", f"{name.removeprefix('partial_').title()}ModelMixin"}
                givers |= {"ReadOnlyModelViewSet"} if method == "GET" else set()
                if handler := names.member(viewset, name) or (viewset if bases & givers else None):
                    yield Route("django", path, (method,), handler)


def _top(is_root: bool) -> Path:
    return _SLASH if is_root else Path(f"{UNKNOWN}/", f"{UNKNOWN}/")
