"""The text files that Jupytext pairs with a notebook. Jupyter loads the cells' text from those."""

import hashlib
import stat
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from annotask_jupyter.core import documents, paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks.document import Notebook


@cache
def is_possible() -> bool:
    return find_spec("jupytext") is not None


@dataclass
class Twin:
    path: str
    file: Path
    format: Any
    config: Any

    def digest(self) -> str:
        return hashlib.sha256(self.file.read_bytes()).hexdigest()

    def matches(self, notebook: Notebook) -> bool:
        try:
            return self._cells(self.file.read_text(encoding="utf-8-sig")) == self._cells(self._text(notebook))
        except Exception:  # Jupytext passes on the errors of every parser that it uses.
            return False

    def update(self, notebook: Notebook) -> None:
        if self.matches(notebook):
            self.file.touch()  # Jupytext distrusts a text that is older than its notebook.
        else:
            text = self._text(notebook).encode()
            if b"\r\n" in self.file.read_bytes():
                text = text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
            documents.write_bytes(self.file, text, stat.S_IMODE(self.file.stat().st_mode))

    def _text(self, notebook: Notebook) -> str:
        import jupytext
        from nbformat import from_dict

        cells = [
            {"cell_type": one.type, "source": one.source, "metadata": one.metadata} for one in notebook.cells
        ]
        node = from_dict({"cells": cells, "metadata": notebook.metadata, "nbformat": 4, "nbformat_minor": 4})
        return str(jupytext.writes(node, dict(self.format), config=self.config))

    def _cells(self, text: str) -> list[tuple[str, str, Any]]:
        import jupytext

        cells = jupytext.reads(text, dict(self.format), config=self.config).cells
        return [(cell.cell_type, cell.source, cell.metadata.get("tags")) for cell in cells]


def twins_of(project: Project, file: Path, notebook: Notebook) -> list[Twin]:
    """Those that exist in the project. Without Jupytext, nothing here would read them."""
    if not is_possible():
        return []
    from jupytext import config as settings
    from jupytext.paired_paths import paired_paths

    try:
        found = settings.find_jupytext_configuration_file(file)
        # Settings in Python would be run as they are read.
        config = settings.load_jupytext_configuration_file(found) if found and found[-3:] != ".py" else None
        formats = settings.notebook_formats({"metadata": notebook.metadata}, config, str(file))
        pairs = paired_paths(str(file), "ipynb", formats)
    except Exception:  # Jupytext itself cannot pair it, and says why when it is opened.
        return []
    twins = []
    for path, text_format in pairs:
        try:
            text = paths.readable(project, path, "path")
        except AnnotaskError:
            continue
        if text != file:
            twins.append(Twin(text.relative_to(project.root).as_posix(), text, text_format, config))
    return twins
