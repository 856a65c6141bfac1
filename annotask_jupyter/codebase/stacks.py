"""Finds the calls of a stack in the project's files."""

import os
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Literal

from pydantic import Field

from annotask_jupyter.codebase import fingerprint
from annotask_jupyter.core import paths
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project

_LIBRARIES = frozenset({"node_modules", "site-packages", "dist-packages"})
_NEAR_OFFSETS = (-3, -2, -1, 1, 2, 3)
# A shorter line, such as `run();`, could be anywhere.
_DISTINCTIVE_CHARACTERS = 10


class StackCall(Model):
    source: str = Field(max_length=4000)
    """A path on the app's machine, or the path of an address."""
    line: int = Field(ge=0)
    function: str | None = Field(default=None, max_length=500)
    code: str | None = Field(default=None, max_length=2000)
    """The text of the line as it ran, or the start of that."""
    near: list[str] = Field(default_factory=list, max_length=len(_NEAR_OFFSETS))
    """The three lines above it and the three below, which tell equal lines apart."""
    inline: bool = False
    """`source` is a page, so the script is in whichever template has this code."""


class PlacedCall(Model):
    source: str
    function: str | None = None
    code: str | None = None
    file: str | None = None
    """Absent for a library's or the browser's code."""
    line: int | None = None
    precision: Literal["exact", "approximate"] | None = None


def _shared_ending(file: str, parts: tuple[str, ...]) -> int:
    return sum(takewhile(bool, map(str.__eq__, reversed(file.split("/")), reversed(parts))))


class Placer:
    """It reads each file once, so make a new one for each question."""

    def __init__(self, project: Project, folder: str = ".") -> None:
        self._project, self._root, self._folder = project, project.root, PurePosixPath(folder)
        self._lines = cache(self._read)
        self._place = cache(self._find)

    def place(self, call: StackCall) -> PlacedCall:
        placed = PlacedCall(
            source=call.source, function=call.function, code=call.code, line=call.line or None
        )
        code = (call.code or "").strip()
        if found := self._place(call.source, call.line, code, tuple(call.near), call.inline):
            placed.file, placed.line, is_exact = found
            placed.precision = "exact" if is_exact else "approximate"
        return placed

    @cached_property
    def _files(self) -> list[str]:
        return fingerprint.source_files(self._project) or []

    def _read(self, file: str) -> list[str]:
        return [line.strip() for line in fingerprint.read_source(self._root, file).split("\n")]

    def _named(self, source: str) -> tuple[list[str], str | None]:
        """The files that `source` may be, the likeliest first, and the one that it names outright."""
        path = PurePosixPath(source.replace("\\", "/"))
        if _LIBRARIES.intersection(path.parts) or source.startswith(("<", "http:", "https:")):
            return [], None
        if os.path.isfile(on_disk := self._root / self._folder / path):
            real = Path(os.path.realpath(on_disk))
            own = real.relative_to(self._root).as_posix() if real.is_relative_to(self._root) else None
            return ([own], own) if own and not paths.is_secret(own) else ([], None)
        parts = tuple(part for part in path.parts if part not in ("/", ".."))
        files = [file for file in self._files if file.rpartition("/")[2] == path.name]
        files.sort(key=lambda file: (-_shared_ending(file, parts), not self._is_the_apps(file), len(file)))
        whole = [file for file in files if _shared_ending(file, parts) == len(parts)]
        whole = [file for file in whole if self._is_the_apps(file)] or whole
        return files, whole[0] if len(whole) == 1 else None

    def _is_the_apps(self, file: str) -> bool:
        return PurePosixPath(file).is_relative_to(self._folder)

    def _find(
        self, source: str, line: int, code: str, near: tuple[str, ...], inline: bool
    ) -> tuple[str, int | None, bool] | None:
        files, named = (self._files, None) if inline else self._named(source)
        for file in files if code and not inline else ():
            if any(text.startswith(code) for text in self._lines(file)[line - 1 : line]):
                return file, line, True
        if code and (found := self._search([named] if named else files, code, near, line)):
            return found
        # A template's line that holds an expression is not what the page had. One of its neighbours may be.
        for offset, text in sorted(zip(_NEAR_OFFSETS, near, strict=False), key=lambda one: abs(one[0])):
            if inline and (found := self._search(files, text, (), line)) and found[2]:
                return found[0], max(found[1] - offset, 1), False
        return (named, line if 0 < line <= len(self._lines(named)) else None, False) if named else None

    def _search(
        self, files: list[str], code: str, near: tuple[str, ...], line: int
    ) -> tuple[str, int, bool] | None:
        """The line that has this code among the most of its neighbours, and whether no other is as good."""
        around, reach = {text.strip() for text in near} - {""}, max(_NEAR_OFFSETS)
        least = 0 if len(code) >= _DISTINCTIVE_CHARACTERS else 1
        matches = []
        for file in files if len(around) >= least else ():
            lines = self._lines(file)
            for index in (index for index, text in enumerate(lines) if code in text):
                score = len(around.intersection(lines[max(index - reach, 0) : index + reach + 1]))
                matches += [(score, -abs(index + 1 - line), file, index + 1)] if score >= least else []
        if not matches:
            return None
        best, _, file, number = max(matches)
        return file, number, sum(match[0] == best for match in matches) == 1
