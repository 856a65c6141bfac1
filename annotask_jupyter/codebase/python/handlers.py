"""From a request to the FastAPI, Flask or Django function that serves it."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python.names import Names, Symbol
from annotask_jupyter.codebase.python.routers import Routers
from annotask_jupyter.codebase.python.routes import UNKNOWN, Route
from annotask_jupyter.codebase.python.urlconf import UrlConf

_SAMPLES = {"{uuid}": "00000000-0000-0000-0000-000000000000"}
_PLACEHOLDER = re.compile(r"\{\w*\}")
_LITERAL_WORD = re.compile(r"(?:^|/)([\w-]+)(?=/|$)")


@lru_cache(maxsize=8192)
def _compiled(pattern: str) -> re.Pattern[str] | None:
    try:
        return re.compile(pattern.replace(UNKNOWN, ".*?"))
    except (re.error, RecursionError, OverflowError):
        return None


class Handlers:
    """Get it with `code.table(Handlers)`."""

    def __init__(self, code: Code) -> None:
        self._names = names = code.table(Names)
        self.routes = [*Routers(names).routes(), *UrlConf(names).routes()]
        self.by_handler: dict[Symbol, list[Route]] = {}
        self._known: list[tuple[str, Route]] = []
        self._guessed: list[tuple[str, Route]] = []
        for route in self.routes:
            self.by_handler.setdefault(route.handler, []).append(route)
            # A word that the path must have spares most routes their regex.
            words = [] if "|" in route.path.shown else _LITERAL_WORD.findall(route.path.shown)
            if UNKNOWN not in route.path.pattern:
                self._known.append(("" if "(" in route.path.shown else "".join(words[-1:]), route))
            elif words:
                self._guessed.append((words[-1], route))
        self._guessed.sort(key=lambda one: -len(_LITERAL_WORD.findall(one[1].path.shown)))

    def match(self, method: str, path: str) -> Route | None:
        # All three frameworks redirect to the path with the other ending.
        other = path[:-1] if path.endswith("/") else f"{path}/"
        for routes in (self._known, self._guessed):
            for wanted in (path, other):
                for word, route in routes:
                    if word in wanted and (not route.methods or method in route.methods):
                        pattern = _compiled(route.path.pattern)
                        if pattern and pattern.fullmatch(wanted):
                            return route
        return None

    def described(self, route: Route) -> dict[str, Any]:
        file, name = route.handler
        cell, line, *_ = self._names.facts[file]["defined"].get(name, (-1, route.line))
        return {
            "name": name,
            "file": file,
            "line": line,
            **({"cell": cell} if cell >= 0 else {}),
            "framework": route.framework,
            "route": route.path.shown.replace(UNKNOWN, "…"),
            "methods": list(route.methods),
            "confidence": "low" if UNKNOWN in route.path.pattern else "high",
        }


def resolve(code: Code, method: str, path: str) -> dict[str, Any] | None:
    """`path` may have placeholders such as `{id}`. A `cell` is the cell's index: see `places`."""
    handlers, method = code.table(Handlers), method.upper()
    path = _PLACEHOLDER.sub(lambda found: _SAMPLES.get(found[0], "1"), unquote(path.partition("?")[0]))
    route = handlers.match(method, path) or (handlers.match("GET", path) if method == "HEAD" else None)
    return handlers.described(route) if route else None
