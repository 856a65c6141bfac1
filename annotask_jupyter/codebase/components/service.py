"""Keeps a project's catalog until its code or its installed packages change."""

import threading

from annotask_jupyter.codebase.components.catalog import Catalog
from annotask_jupyter.codebase.components.uses import uses_by_file
from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.libraries import service as libraries
from annotask_jupyter.core.project import Project


class _Latest:
    is_per_folder = True

    def __init__(self, project: Project) -> None:
        self.guard = threading.Lock()
        self.bare: Catalog | None = None
        self.whole: Catalog | None = None


def used_catalog(project: Project, code: Code | None = None) -> Catalog:
    """Without what is installed, which takes a while to read and which usage does not need."""
    code, latest = code or code_of(project), project.service(_Latest)
    with latest.guard:
        if not (old := latest.bare) or old.code is not code:
            old = latest.bare = Catalog(
                project, code, [], uses_by_file(code, (old.code, old.uses_by_file) if old else None)
            )
        return old


def whole_catalog(project: Project) -> Catalog:
    bare, latest = used_catalog(project), project.service(_Latest)
    if not (installed := libraries.of(project, bare.code)):
        return bare
    with latest.guard:
        if not (old := latest.whole) or old.code is not bare.code or old.installed is not installed:
            old = latest.whole = Catalog(project, bare.code, installed, bare.uses_by_file)
        return old
