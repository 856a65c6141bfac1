"""Which dependencies are installed, and which of those may have components."""

import os
import re
from typing import Any, NamedTuple

from annotask_jupyter.codebase.facts.typings.files import module_folders, read_json
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.workspace import Workspace

_FRAMEWORKS = {"react", "preact", "solid-js", "vue", "vue-demi", "svelte", "lit", "lit-element"}
_NEVER = _FRAMEWORKS | {"react-dom", "react-native", "nuxt", "astro", "pinia", "@sveltejs/kit"}
_TOOL = re.compile(
    r"^@types/|(?<![a-z])(?:vite|vitest|vitejs|eslint|prettier|babel|webpack|rollup|storybook|jest|unplugin"
    r"|testing-library|test-utils|test-renderer|tsc|svelte-check|svelte-preprocess)(?![a-z])"
)
_PACKAGE_NAME = re.compile(r"(?:@[\w-][\w.-]*/)?[\w-][\w.-]*")
# The files that npm, pnpm and Yarn write when an install is complete.
_MARKERS = (".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml")

Wanted = tuple[tuple[str, tuple[str, ...]], ...]
"""The folder of each package of the workspace, and the names that it depends on."""


class Candidate(NamedTuple):
    name: str
    version: str
    folder: str
    """With its links resolved."""


class Found(NamedTuple):
    candidates: list[Candidate]
    watched: list[str]
    """One of these paths changes when a package is installed, replaced or removed."""
    markers: list[str]


def wanted(code: Code) -> Wanted:
    """The project's own package comes first, so its version wins where the workspace has several."""
    packages = code.layout.table(Workspace).packages.values()
    return tuple(
        (os.path.normpath(code.root / package.folder), tuple(package.dependencies))
        for package in sorted(packages, key=lambda package: (package.folder != ".", not package.is_member))
        if package.dependencies
    )


def _may_have_components(folder: str, manifest: dict[str, Any]) -> bool:
    groups = (manifest.get(key) for key in ("peerDependencies", "dependencies"))
    return (
        any(key in manifest for key in ("customElements", "web-types", "svelte"))
        or any(not _FRAMEWORKS.isdisjoint(group) for group in groups if isinstance(group, dict))
        or str(manifest.get("main")).endswith(".vue")
        or os.path.isfile(os.path.join(folder, "custom-elements.json"))
    )


def find(packages: Wanted, base: str) -> Found:
    """It reads one `package.json` for each dependency, and nothing else."""
    candidates, done = [], set(_NEVER)
    exists: dict[str, bool] = {}
    inside = os.path.join(os.path.realpath(base), "")
    for folder, names in packages:
        places = [one for one in module_folders(folder) if exists.setdefault(one, os.path.isdir(one))]
        for name in names:
            if name in done or _TOOL.search(name) or not _PACKAGE_NAME.fullmatch(name):
                continue
            for place in (os.path.join(modules, name) for modules in places):
                exists.setdefault(os.path.dirname(place), True)  # a scope has a folder of its own
                if manifest := read_json(os.path.join(place, "package.json")):
                    done.add(name)
                    real = os.path.realpath(place)
                    is_own = real.startswith(inside) and "node_modules" not in real.removeprefix(inside)
                    if not is_own and _may_have_components(real, manifest):
                        candidates.append(Candidate(name, str(manifest.get("version") or ""), real))
                    break
    markers = [os.path.join(modules, name) for modules in exists for name in _MARKERS]
    markers = [marker for marker in markers if os.path.exists(marker)]
    manifests = [os.path.join(one.folder, "package.json") for one in candidates]
    return Found(sorted(candidates), [*exists, *markers, *manifests], markers)
