"""Which file of which installed package an import means."""

import json
import os
from collections.abc import Iterator
from glob import escape, iglob
from itertools import islice
from typing import Any

MAX_JSON_BYTES = 32 * 1024 * 1024
MAX_SUBPATHS = 1500
SINGLE_FILE = (".vue", ".svelte")

_CONDITIONS = ("types", "typings", "svelte", "import", "module", "browser", "default", "require")
_FIELDS = ("types", "typings", "svelte", "module", "main")
_TYPED = (".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx", "/index.d.ts", "/index.d.mts", "/index.ts")
_UNTYPED = (".mjs", ".js", ".jsx", "/index.mjs", "/index.js")
_ENDINGS = (".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx")
_BUILDS = {"es", "esm", "cjs", "lib", "dist", "src", "umd", "types", "index", "node_modules", "internal"}


def read_json(file: str) -> dict[str, Any]:
    """Empty for one that is missing, too large or no JSON object."""
    try:
        if os.path.isfile(file) and os.path.getsize(file) <= MAX_JSON_BYTES:
            with open(file, "rb") as opened:
                return found if isinstance(found := json.load(opened), dict) else {}
    except (OSError, ValueError, RecursionError):
        pass
    return {}


def module_folders(folder: str) -> Iterator[str]:
    """Where Node looks for a package, the nearest first."""
    while True:
        if os.path.basename(folder) != "node_modules":
            yield os.path.join(folder, "node_modules")
        if folder == (folder := os.path.dirname(folder)):
            return


def _targets(export: object) -> list[str]:
    if isinstance(export, dict):
        export = [export.get(condition) for condition in _CONDITIONS]
    if isinstance(export, list):
        return [target for one in export for target in _targets(one)]
    return [export] if isinstance(export, str) else []


def _without_ending(path: str) -> str:
    return next((path.removesuffix(ending) for ending in _ENDINGS if path.endswith(ending)), path)


def code_file(*paths: str) -> str | None:
    """The declarations for one of these paths, else its source."""
    stems = [_without_ending(os.path.normpath(path)) for path in paths]
    typed = (stem + ending for stem in stems for ending in _TYPED)
    untyped = (stem + end for stem in stems for end in (("",) if stem.endswith(SINGLE_FILE) else _UNTYPED))
    return next(filter(os.path.isfile, typed), None) or next(filter(os.path.isfile, untyped), None)


class Installed:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.manifest = read_json(os.path.join(folder, "package.json"))
        exports = self.manifest.get("exports")
        by_subpath = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
        self._exports: dict[str, object] = self.manifest["exports"] if by_subpath else {".": exports}
        self._patterns = sorted((key for key in self._exports if "*" in key), key=len, reverse=True)

    def entry(self, subpath: str = ".") -> str | None:
        targets = _targets(self._exports.get(subpath))
        for pattern in self._patterns if subpath not in self._exports else ():
            head, _, tail = pattern.partition("*")
            if subpath.startswith(head) and subpath.endswith(tail):
                part = subpath.removeprefix(head).removesuffix(tail)
                targets += [target.replace("*", part) for target in _targets(self._exports[pattern])]
        own = self.manifest if subpath == "." else read_json(f"{self.folder}/{subpath}/package.json")
        targets += [f"{subpath}/{target}" for target in _targets([own.get(key) for key in _FIELDS])]
        inside = [target for target in (*targets, f"{subpath}/index", subpath) if target != "."]
        return code_file(*(f"{self.folder}/{target}" for target in inside))

    def subpaths(self, unlisted: bool) -> list[str]:
        """Those that it names. With `unlisted`, also those that a pattern or the lack of a list allows."""
        found = [key for key in self._exports if key != "." and "*" not in key]
        patterns = {key: _targets(self._exports[key])[:1] for key in self._patterns}
        if not self.manifest.get("exports"):
            patterns = {"./*": ["./*.d.ts", "./*/index.d.ts", "./*/package.json"]}
            patterns |= {f"./*{ending}": [f"./*{ending}"] for ending in SINGLE_FILE}
            patterns |= {f"./src/*{ending}": [f"./src/*{ending}"] for ending in SINGLE_FILE}
        for pattern, targets in patterns.items() if unlisted else ():
            for target in targets:
                head, _, tail = target.removeprefix("./").partition("*")
                matches = iglob(f"{escape(head)}*{escape(tail)}", root_dir=self.folder)
                parts = (
                    match.removeprefix(head).removesuffix(tail) for match in islice(matches, MAX_SUBPATHS)
                )
                found += sorted(pattern.replace("*", part) for part in parts)
        wanted = (key for key in found if key[2:] not in _BUILDS and not key.endswith((".css", ".json")))
        return list(dict.fromkeys(wanted))[:MAX_SUBPATHS]


def _nearest(folder: str, name: str) -> Installed | None:
    places = (os.path.join(modules, name) for modules in module_folders(folder))
    return next((Installed(os.path.realpath(one)) for one in places if os.path.isdir(one)), None)


def with_types(package: Installed, name: str) -> Installed:
    """Its `@types` package, if it has no declarations of its own."""
    if (package.entry() or "").endswith(("ts", "tsx")):
        return package
    return _nearest(package.folder, "@types/" + name.lstrip("@").replace("/", "__")) or package


def find_package(folder: str, name: str) -> Installed | None:
    return with_types(package, name) if (package := _nearest(folder, name)) else None
