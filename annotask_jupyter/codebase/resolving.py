"""Finds the file that a JavaScript import names, through aliases and the workspace's packages."""

import posixpath
from collections.abc import Iterator
from functools import cache

from annotask_jupyter.codebase.facts.kinds import ALIAS_FILES, BUNDLER_FILES, JAVASCRIPT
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
_MOST_PARENTS = 12

Aliases = list[tuple[str, str]]


def package_name(module: str) -> str:
    return "/".join(module.split("/")[: 2 if module.startswith("@") else 1])


def _expand(pattern: str, target: str, module: str) -> str | None:
    head, star, tail = pattern.partition("*")
    if not star:
        return target if pattern == module else None
    fits = module.startswith(head) and module.endswith(tail)
    return target.replace("*", module[len(head) : len(module) - len(tail)]) if fits else None


class Resolver:
    """Get it with `code.layout.table(Resolver)`. It works out only what is asked."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._workspace = code.table(Workspace)
        self._configured: dict[str, list[str]] = {
            ".": [],
            code.join(".", posixpath.relpath(code.base, code.root)): [],
        }
        """The manifests of each folder that has any."""
        for path in code.of("manifest"):
            self._configured.setdefault(posixpath.dirname(path) or ".", []).append(path)
        self._aliases = cache(self._find_aliases)
        self._resolved = cache(self._resolve)

    def resolve(self, importer: str, module: str) -> str | None:
        """The project's file for an import."""
        folder = importer.rpartition("/")[0] or "."
        # All but a relative import mean the same throughout the folders of one configuration.
        while module[:1] != "." and folder not in self._configured and not folder.endswith(".."):
            folder = folder.rpartition("/")[0] or "."
        return self._resolved(folder, module)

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
        named = {posixpath.basename(path): path for path in self._configured[folder]}
        files = filter(None, map(named.get, (*ALIAS_FILES, "package.json", *BUNDLER_FILES)))
        found = [alias for file in files for alias in self._declared(file)]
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
        for parent in facts.get("extends", ()) if depth < _MOST_PARENTS else ():
            found += self._declared(
                self._code.join(folder, parent.removesuffix(".json") + ".json"), depth + 1
            )
        return found
