"""Three-way merges of one path's content and mode."""

import stat
from contextlib import suppress
from typing import NamedTuple

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.textmerge import merge_text, settle_text
from annotask_jupyter.notebooks import merge as cell_merge
from annotask_jupyter.notebooks.document import Notebook, is_notebook


class Content(NamedTuple):
    data: bytes
    mode: int

    @property
    def is_text(self) -> bool:
        return stat.S_ISREG(self.mode) and b"\0" not in self.data


class Conflict(Exception):
    """The message says why, for the reviewer."""


def apply(
    path: str,
    current: Content | None,
    source: Content | None,
    target: Content | None,
    *,
    brings_runs: bool = False,
) -> Content | None:
    """Make the change from `source` to `target` in `current`, keeping what else differs in it."""
    if current == source:
        return target
    if target in (current, source):
        return current
    if current is None:
        raise Conflict("it has been deleted since")
    if source is None:
        raise Conflict("another file has been made there since")
    if target is None:
        raise Conflict("it has been edited since, and removing it would lose that edit")
    if len({stat.S_IFMT(side.mode) for side in (current, source, target)}) > 1:
        raise Conflict("it has become another kind of file since")
    mode = target.mode if current.mode == source.mode else current.mode
    if current.data == source.data:
        return Content(target.data, mode)
    if target.data in (current.data, source.data):
        return Content(current.data, mode)
    if not (current.is_text and source.is_text and target.is_text):
        raise Conflict("it has changed since, and is not text")
    return Content(_merged(path, [side.data for side in (current, source, target)], brings_runs), mode)


def settle(
    path: str, winner: Content | None, source: Content | None, loser: Content | None
) -> Content | None:
    """For two changes that conflict: all of the winner's, and what fits of the loser's."""
    if not (winner and source and loser and winner.is_text and source.is_text and loser.is_text):
        return winner
    sides = [side.data for side in (winner, source, loser)]
    if not is_notebook(path):
        return Content(settle_text(*sides), winner.mode)
    with suppress(AnnotaskError):
        return Content(cell_merge.apply(*(Notebook(path, data) for data in sides), settle=True), winner.mode)
    return winner


def _merged(path: str, sides: list[bytes], brings_runs: bool) -> bytes:
    if is_notebook(path):
        try:
            return cell_merge.apply(*(Notebook(path, data) for data in sides), brings_runs=brings_runs)
        except cell_merge.CellConflict as clash:
            raise Conflict(str(clash)) from None
        except AnnotaskError:
            pass  # one side is not a notebook any more, but it is still text
    if (merged := merge_text(*sides)) is None:
        raise Conflict("the same lines have been edited since")
    return merged
