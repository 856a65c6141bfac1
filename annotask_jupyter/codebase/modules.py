"""Follows an imported name to the file that defines it, through re-exports."""

from functools import cache
from typing import NamedTuple

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.resolving import Resolver

_MOST_HOPS = 12


class Origin(NamedTuple):
    file: str | None
    """None for a module that is not in the project."""
    name: str
    """As that file or module exports it. It may be `default` or `*`."""
    module: str
    """As the last import on the way wrote it."""


class Modules:
    """Get it with `code.table(Modules)`. It works out only what is asked."""

    def __init__(self, code: Code) -> None:
        self._imports = code.of("imports")
        self.resolve = code.layout.table(Resolver).resolve
        self._starred = cache(self._find_starred)
        self.follow = cache(self._follow)

    def origin(self, file: str, local: str) -> Origin | None:
        """Where a name that `file` imports is defined. None if it does not import it."""
        if not (imported := self._imports.get(file, {}).get("names", {}).get(local)):
            return None
        module, name = imported
        return self.follow(self.resolve(file, module), name, module)

    def _follow(self, file: str | None, name: str, module: str) -> Origin:
        for _ in range(_MOST_HOPS):
            if file is None or name == "*" or file not in self._imports:
                break
            if passed := self._imports[file]["passed_on"].get(name):
                file, (module, name) = self.resolve(file, passed[0]), passed
            elif name not in self._imports[file]["own"] and (inner := self._starred(file).get(name)):
                file = inner
            else:
                break
        return Origin(file, name, module)

    def _find_starred(self, file: str) -> dict[str, str]:
        """For each name that `export *` brings into `file`, the file that has it."""
        found: dict[str, str] = {}
        seen, pending = {file}, [file]
        for current in pending:
            for module in self._imports[current]["all_of"]:
                inner = self.resolve(current, module)
                if inner and inner in self._imports and inner not in seen:
                    seen.add(inner)
                    pending.append(inner)
                    facts = self._imports[inner]
                    for name in (*facts["own"], *facts["passed_on"]):
                        found.setdefault(name, inner)
        found.pop("default", None)
        return found
