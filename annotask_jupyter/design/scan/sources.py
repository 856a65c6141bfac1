"""The files that a scan may read. One that cannot be read costs only itself, and leaves a note."""

import re
import threading
from collections.abc import Callable, Iterator
from typing import TypeVar

from annotask_jupyter.core import paths, walk
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project

MAX_FILES = 100_000
MAX_FILE_BYTES = 1024 * 1024

_NOT_OURS = re.compile(
    r"(^|/)(dist|_?build|vendors?|third[_-]party|bower_components|htmlcov|coverage|_site|staticfiles"
    r"|storybook-static|\.next|\.nuxt|\.svelte-kit|\.output|(static|assets|public)/libs?)/|[.-]min\.css$",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"(^|/)(docs?|tests?|__tests__|e2e|fixtures|examples?|samples?|stories|\.(?!streamlit/)[^/]+)/",
    re.IGNORECASE,
)

T = TypeVar("T")


class Cancelled(Exception):
    pass


def is_aside(path: str) -> bool:
    """Whether it belongs to the docs, tests or examples, which count only where the product has nothing."""
    return bool(_ASIDE.search(path))


def nearness(path: str) -> tuple[bool, int]:
    return is_aside(path), path.count("/")


class Sources:
    def __init__(self, project: Project, cancelled: threading.Event | None = None) -> None:
        self._project = project
        self._cancelled = cancelled or threading.Event()
        self.notes: list[str] = []
        try:
            listing = walk.walk(project.root, MAX_FILES)
        except walk.TooManyFiles:
            raise AnnotaskError(
                "validation_failed",
                f"{project.root} has over {MAX_FILES:,} files. Open the app's own folder as the project,"
                " or list its data folders in .gitignore.",
            ) from None
        # People ignore all of .streamlit/ for the sake of the secrets file in it.
        ignored = (
            path.removesuffix("/config.toml") + "/config.toml"
            for path in listing.left_out
            if re.search(r"(^|/)\.streamlit(/config\.toml)?$", path)
        )
        found = [*listing.files, *(path for path in ignored if (project.root / path).is_file())]
        self.paths = sorted((p for p in found if not _NOT_OURS.search(p)), key=lambda p: (nearness(p), p))
        """The nearest first."""

    def named(self, pattern: str) -> list[str]:
        """The files whose whole name matches, in any letter case."""
        matches = re.compile(pattern, re.IGNORECASE).fullmatch
        return [path for path in self.paths if matches(path.rpartition("/")[2])]

    def text(self, path: str) -> str:
        if paths.readable(self._project, path, "file").stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is over {MAX_FILE_BYTES >> 20} MiB")
        return paths.read_text(self._project, path, "file")

    def read(self, files: list[str], reader: Callable[[str, str], T]) -> Iterator[tuple[str, T]]:
        """Each file with `reader(path, text)`."""
        for path in files:
            if self._cancelled.is_set():
                raise Cancelled
            try:
                if "\0" in (text := self.text(path)):
                    raise ValueError("it is not UTF-8 text")
                yield path, reader(path, text)
            except RecursionError:
                self.notes.append(f"{path} was left out: it is nested too deeply.")
            except (AnnotaskError, OSError, ValueError) as problem:
                self.notes.append(f"{path} was left out: {str(problem).removeprefix('file: ')}.")
