"""Follows a JavaScript import to the file that defines it, through aliases, packages and re-exports."""

import posixpath
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from annotask_jupyter.codebase.facts.kinds import ALIAS_FILES, JAVASCRIPT
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.workspace import Workspace

_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", ".vue", ".svelte", ".mjs", ".mts", ".d.ts")
_INDEXES = ("/index.ts", "/index.tsx", "/index.js", "/index.jsx", "/index.vue", "/index.mjs")
# Frameworks set these in files that they generate, which are seldom in the repository.
_USUAL_ALIASES = (
    *((f"{sign}/*", f"{folder}/*") for sign in "@~" for folder in ("src", "app", ".")),
    ("~~/*", "./*"),
    ("#shared/*", "shared/*"),
    ("$lib/*", "src/lib/*"),
    ("$lib", "src/lib"),
)
_MOST_HOPS = 12

Aliases = list[tuple[str, str]]


class Origin(NamedTuple):
    file: str | None
    """None for a module that is not in the project."""
    name: str
    """As that file or module exports it. It may be `default` or `*`."""
    module: str
    """As the last import on the way wrote it."""


def package_name(module: str) -> str:
    return "/".join(module.split("/")[: 2 if module.startswith("@") else 1])


def _expand(pattern: str, target: str, module: str) -> str | None:
    head, star, tail = pattern.partition("*")
    if not star:
        return target if pattern == module else None
    fits = module.startswith(head) and module.endswith(tail)
    return target.replace("*", module[len(head) : len(module) - len(tail)]) if fits else None


class Modules:
    """Get it with `code.table(Modules)`. It works out only what is asked."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._imports = code.of("imports")
        self._workspace = code.table(Workspace)
        self._configured = {posixpath.dirname(path) or "." for path in code.of("manifest")}
        self._configured |= {".", code.join(".", posixpath.relpath(code.base, code.root))}
        self._aliases = cache(self._find_aliases)
        self._resolved = cache(self._resolve)
        self._starred = cache(self._find_starred)
        self.follow = cache(self._follow)

    def resolve(self, importer: str, module: str) -> str | None:
        """The project's file for an import."""
        return self._resolved(posixpath.dirname(importer) or ".", module)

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

    def _resolve(self, folder: str, module: str) -> str | None:
        module = module.partition("?")[0]
        for stem in self._candidates(folder, module):
            # TypeScript has its users write the ending of the compiled file.
            for base in dict.fromkeys((stem, stem.removesuffix(".js").removesuffix(".jsx"))):
                for ending in (*_ENDINGS, *_INDEXES):
                    path = base + ending if base != "." else ending[1:]
                    if path in self._code.paths and (ending or path.lower().endswith((*JAVASCRIPT, ".json"))):
                        return path
        return None

    def _candidates(self, folder: str, module: str) -> Iterator[str]:
        join = self._code.join
        if module.startswith("."):
            yield join(folder, module)
            return
        for pattern, target in self._aliases(folder):
            if pattern[:1] in (module[:1], "*") and (expanded := _expand(pattern, target, module)):
                yield join(".", expanded)
        if package := self._workspace.by_name.get(name := package_name(module)):
            subpath = f".{module.removeprefix(name)}"
            for pattern, targets in package.entries.items():
                expansions = (_expand(pattern, target, subpath) for target in targets)
                yield from (join(package.folder, one) for one in expansions if one and "dist/" not in one)
            yield from (join(package.folder, f"{inner}/{subpath}") for inner in ("src", "."))

    def _find_aliases(self, folder: str) -> Aliases:
        """The nearest first. Their targets are paths of the index."""
        join = self._code.join
        if folder not in self._configured:
            return self._aliases(join(folder, ".."))
        found = [
            alias for name in (*ALIAS_FILES, "package.json") for alias in self._declared(join(folder, name))
        ]
        if folder in self._workspace.packages:
            found += [(pattern, f"{folder}/{target}") for pattern, target in _USUAL_ALIASES]
        return (
            found if self._workspace.from_base(folder) == "." else found + self._aliases(join(folder, ".."))
        )

    def _declared(self, path: str, depth: int = 0) -> Aliases:
        facts, folder = self._code.of("manifest").get(path, {}), posixpath.dirname(path) or "."
        base = self._code.join(folder, str(facts.get("baseUrl") or "."))
        aliases = sorted(facts.get("aliases", {}).items(), key=lambda alias: -len(alias[0]))
        found = [(pattern, f"{base}/{target}") for pattern, targets in aliases for target in targets]
        found += [("*", f"{base}/*")] if facts.get("baseUrl") else []
        for parent in facts.get("extends", ()) if depth < _MOST_HOPS else ():
            found += self._declared(
                self._code.join(folder, parent.removesuffix(".json") + ".json"), depth + 1
            )
        return found
