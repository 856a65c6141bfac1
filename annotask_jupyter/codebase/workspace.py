"""The packages of a monorepo: pnpm, npm, yarn, Lerna and uv workspaces, and their MFE ids."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from annotask_jupyter.codebase.facts.kinds import BUNDLER_FILES, WORKSPACE_FILES
from annotask_jupyter.codebase.index.view import Code

_GLOB = re.compile(r"/\*\*(?=/|$)|\*+|\?|\{[^{}]*\}|[^*?{/]+|.")


@dataclass
class Package:
    """A folder with a `package.json`, a `pyproject.toml` or a `requirements.txt`, or the project itself."""

    folder: str
    """As a path of the index. The project's own is `.`."""
    name: str = ""
    version: str = ""
    mfe: str | None = None
    is_member: bool = False
    dependencies: dict[str, str] = field(default_factory=dict)
    """Its JavaScript ones, with the versions that it asks for."""
    python_dependencies: dict[str, str] = field(default_factory=dict)
    entries: dict[str, list[str]] = field(default_factory=dict)
    """The files that it may export, by subpath."""


@lru_cache(maxsize=1000)
def _pattern(glob: str) -> re.Pattern[str]:
    def translate(part: re.Match[str]) -> str:
        if part[0].startswith("{") and len(part[0]) > 1:
            return f"(?:{'|'.join(map(re.escape, part[0][1:-1].split(',')))})"
        return {"/**": "(?:/[^/]+)*", "?": "[^/]"}.get(part[0]) or (
            "[^/]*" if "*" in part[0] else re.escape(part[0])
        )

    return re.compile(_GLOB.sub(translate, f"/{posixpath.normpath(glob)}"))


def _is_member(folder: str, globs: Iterable[str]) -> bool:
    """`folder` is relative to the workspace."""
    matching = [glob for glob in globs if _pattern(glob.removeprefix("!")).fullmatch(f"/{folder}")]
    return bool(matching) and not any(glob.startswith("!") for glob in matching)


def enclosing_workspace(root: Path) -> Path:
    """The folder of the workspace that has `root` as a member, else `root`. It never leaves a repository."""
    for inner, folder in zip((root, *root.parents), root.parents, strict=False):
        if (inner / ".git").exists() or folder == Path.home():
            break
        for file in (folder / name for name in WORKSPACE_FILES):
            if file.is_file():
                from annotask_jupyter.codebase.facts.reading import read_facts

                members = read_facts(str(file), file.name).get("manifest", {}).get("members", ())
                if _is_member(root.relative_to(folder).as_posix(), members):
                    return folder
    return root


class Workspace:
    """Get it with `code.layout.table(Workspace)`."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self.packages: dict[str, Package] = {".": Package(".", code.root.name)}
        """By folder."""
        top, manifests = code.join(".", posixpath.relpath(code.base, code.root)), code.of("manifest")
        for path, facts in manifests.items():
            if "dependencies" in facts:
                self._add(path, facts)
        for path, facts in manifests.items():
            if facts.get("mfe") and posixpath.basename(path).lower() in ("package.json", *BUNDLER_FILES):
                self.package_of(path).mfe = facts["mfe"]
        lists = [manifests.get(code.join(top, name), {}).get("members", []) for name in WORKSPACE_FILES]
        self.is_workspace = any(lists)
        for package in self.packages.values():
            package.is_member = any(_is_member(self.from_base(package.folder), globs) for globs in lists)
        # Where two have one name, a member wins over an example or a fixture.
        ranked = sorted(self.packages.values(), key=lambda package: package.is_member)
        self.by_name = {package.name: package for package in ranked if package.entries}

    def _add(self, path: str, facts: dict[str, Any]) -> None:
        folder = posixpath.dirname(path) or "."
        package = self.packages.setdefault(folder, Package(folder, posixpath.basename(folder)))
        if "entries" in facts or not package.entries:
            package.name, package.version = facts.get("name") or package.name, facts.get("version", "")
        if "entries" in facts:
            package.dependencies, package.entries = facts["dependencies"], facts["entries"]
        else:
            package.python_dependencies |= facts["dependencies"]

    def from_base(self, path: str) -> str:
        code = self._code
        return path if code.base == code.root else posixpath.relpath(code.root / path, code.base)

    def package_of(self, path: str) -> Package:
        """The nearest one that holds the file."""
        while (path := path.rpartition("/")[0]) and path not in self.packages:
            pass
        return self.packages[path or "."]

    def mfe_of(self, path: str) -> str | None:
        return self.package_of(path).mfe

    def is_in(self, path: str, mfe: str | None) -> bool:
        """Whether a file passes an MFE filter, which may also name a package."""
        return not mfe or mfe in ((package := self.package_of(path)).mfe, package.name)
