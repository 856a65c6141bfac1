"""The project's code at one moment."""

import os
import posixpath
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

from annotask_jupyter.codebase.facts.lines import with_line_feeds
from annotask_jupyter.core.models import now_ms

T = TypeVar("T")
Facts = dict[str, Any]


class Code:
    """It never changes: an edit makes a new one. Paths are relative to the project, with forward slashes.

    Where the project is one package of a workspace, the other packages' paths start with `../`.
    """

    def __init__(
        self,
        root: Path,
        base: Path,
        paths: frozenset[str],
        facts: Mapping[str, Facts],
        earlier: "Code | None" = None,
    ) -> None:
        self.root = root
        self.base = base
        """The workspace's folder: the project's, or one above it."""
        self.paths = paths
        """Every file that is not ignored, whether or not it has facts."""
        self.facts = facts
        """In the order of their paths. Do not change them: the next `Code` shares them."""
        self.scanned_at = now_ms()
        self._tables: dict[object, Any] = {}
        self._guard = threading.RLock()
        self._layout: Code | None = None
        kept = earlier._layout if earlier else None
        if kept and (kept.base, kept.of("manifest")) == (base, self.of("manifest")) and kept.paths is paths:
            self._layout = kept

    def of(self, kind: str) -> dict[str, Any]:
        """The facts of one kind, by path, for the files that have any."""
        if kind not in self._tables:
            self._tables[kind] = {path: facts[kind] for path, facts in self.facts.items() if kind in facts}
        return cast(dict[str, Any], self._tables[kind])

    def table(self, build: Callable[["Code"], T]) -> T:
        """`build(self)`, made once. It is for what crosses files, such as who uses what."""
        if build not in self._tables:
            with self._guard:
                if build not in self._tables:
                    self._tables[build] = build(self)
        return cast(T, self._tables[build])

    @property
    def layout(self) -> "Code":
        """Its paths and manifests alone. That outlives most edits, and so do the tables made from it."""
        if self._layout is None:
            manifests = {path: {"manifest": facts} for path, facts in self.of("manifest").items()}
            self._layout = Code(self.root, self.base, self.paths, manifests)
            self._layout._layout = self._layout
        return self._layout

    def join(self, folder: str, relative: str) -> str:
        """The index's path for `relative`, as seen from one of its folders."""
        path = posixpath.normpath(posixpath.join(folder, relative))
        return (
            os.path.relpath(self.root / path, self.root).replace(os.sep, "/")
            if path.startswith("..")
            else path
        )

    def read(self, path: str) -> bytes:
        """Empty for a path that is not in the index, so a request cannot lead anywhere else."""
        try:
            return with_line_feeds((self.root / path).read_bytes()) if path in self.paths else b""
        except OSError:
            return b""
