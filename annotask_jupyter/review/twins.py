"""Carries our writes to a notebook over to the text files that Jupytext pairs with it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks import pairing
from annotask_jupyter.notebooks.document import is_notebook
from annotask_jupyter.notebooks.pairing import Twin
from annotask_jupyter.notebooks.store import Notebooks, View
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.review.snapshots import Snapshot


def among(project: Project, paths: Iterable[str]) -> list[tuple[View, Twin]]:
    found = []
    for path in filter(is_notebook, paths if pairing.is_possible() else ()):
        with suppress(AnnotaskError):
            view = project.service(Notebooks).open(path, is_use=False)
            found += [(view, twin) for twin in pairing.twins_of(project, view.file, view.notebook)]
    return found


@contextmanager
def following(project: Project, paths: Collection[str]) -> Iterator[None]:
    """Around a write to `paths`. A text with edits of its own is never overwritten, nor made to look old."""
    in_step = set()
    for view, twin in among(project, paths):
        if twin.matches(view.notebook):
            in_step.add((view.path, twin.path))
        elif twin.file.stat().st_mtime >= view.file.stat().st_mtime and twin.path not in paths:
            raise AnnotaskError(
                "conflict",
                f"path: {twin.path} has edits that its pair {view.path} lacks."
                " Open and save the notebook in Jupyter, or run `jupytext --sync` on it.",
            )
    yield
    # Found again: an undo can remove either file, or end their pairing.
    for view, twin in among(project, {path for path, _ in in_step}):
        if (view.path, twin.path) in in_step:
            _update(project, view, twin)


def _update(project: Project, view: View, twin: Twin) -> None:
    # The review need not show a change twice, but Accept needs a worktree's, and a notebook may be ignored.
    rounds = project.service(Rounds)
    seen = rounds.catch_up() if rounds.any_open() and not project.worktree_id else None
    is_repeat = isinstance(seen, Snapshot) and view.path in seen.files
    token = rounds.begin_edit(None, [twin.path]) if is_repeat else None
    try:
        twin.update(view.notebook)
    finally:
        rounds.end_edit(token)
    project.events.emit("notebook:changed", {"path": view.path})
