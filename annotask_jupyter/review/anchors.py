"""Finds a pinned line again after the code around it has moved."""

import heapq
from collections import defaultdict
from difflib import SequenceMatcher, get_close_matches
from typing import Literal, NamedTuple

from pydantic import ValidationError

from annotask_jupyter.core import paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import REDACTED, redact_lines
from annotask_jupyter.notebooks.cells import Cell
from annotask_jupyter.notebooks.store import Notebooks
from annotask_jupyter.tasks.model import Fingerprint

AnchorState = Literal["exact", "moved", "approximate", "lost"]

_NEIGHBOURS = 3
_KEPT_CHARACTERS = 160
# The line itself outweighs the neighbours on one side, but not those on both.
_OWN_WEIGHT = 1.9
# Among lines with the same text, being the nth of as many settles what the neighbours cannot.
_RANK_WEIGHT = 0.3
_ENOUGH = 1.5


class Place(NamedTuple):
    line: int
    state: AnchorState


def cell_id_of(task: Json) -> str | None:
    cell = task.get("cell")
    return str(cell.get("id")) if isinstance(cell, dict) else None


def source_lines(project: Project, task: Json) -> list[str]:
    """The lines of the task's file or cell.

    Split at line ends only: `str.splitlines` also splits at form feeds, which editors do not.
    """
    file = str(task.get("file", ""))
    if cell_id := cell_id_of(task):
        return cell_lines(project.service(Notebooks).open(file).cell(cell_id))
    return paths.read_text(project, file, "file").removesuffix("\n").split("\n")


def cell_lines(cell: Cell) -> list[str]:
    return cell.source.replace("\r\n", "\n").split("\n")


def essence(lines: list[str]) -> list[str]:
    """Lines as they are compared: indentation and spacing do not count."""
    return [_shortened(" ".join(line.split())) for line in lines]


def _shortened(line: str) -> str:
    """Not inside a word: half of a secret would no longer be known for one."""
    if len(line) <= _KEPT_CHARACTERS:
        return line
    return line[: max(line.rfind(mark, 0, _KEPT_CHARACTERS) for mark in " \"'>") + 1]


def _without_secrets(lines: list[str]) -> list[str]:
    """A task is stored and shown, so its mark holds no secret, and is compared with lines that hold none."""
    return redact_lines("\n".join(lines), 1, len(lines))


def line_of(task: Json) -> int:
    """0 when unknown. In a tasks.json that was typed by hand, the number may be "7" or 7.0."""
    try:
        return int(task.get("line") or 0)
    except (TypeError, ValueError):
        return 0


def fingerprint(project: Project, task: Json) -> Json | None:
    file, line = task.get("file"), line_of(task)
    if not isinstance(file, str) or not line:
        return None
    try:
        lines = essence(source_lines(project, task))
    except (AnnotaskError, OSError):
        return None
    if not 1 <= line <= len(lines):
        return None
    if REDACTED in "".join(redact_lines("\n".join(lines), line - _NEIGHBOURS, line + _NEIGHBOURS)):
        lines = _without_secrets(lines)
    text = lines[line - 1]
    above, below = lines[max(0, line - 1 - _NEIGHBOURS) : line - 1], lines[line : line + _NEIGHBOURS]
    rank, count = lines[: line - 1].count(text), lines.count(text)
    return Fingerprint(line=line, text=text, rank=rank, count=count, above=above, below=below).model_dump()


def locate(task: Json, lines: list[str]) -> Place:
    """Where the task's line is among `lines`, which are in essence form."""
    line = line_of(task)
    if lines and not line and cell_id_of(task):
        return Place(0, "exact")  # the whole cell
    try:
        mark = Fingerprint.model_validate(task.get("anchor"))
    except ValidationError:
        # With nothing to check the line against, we cannot call it exact.
        return Place(line, "approximate" if lines and line <= len(lines) else "lost")
    if any(REDACTED in text for text in (mark.text, *mark.above, *mark.below)):
        lines = _without_secrets(lines)
    if mark.count == lines.count(mark.text) == 1:
        index, certain = lines.index(mark.text), True
    elif found := _by_neighbours(mark, lines) or _by_likeness(mark, lines):
        index, certain = found
    else:
        return Place(line, "lost")
    return Place(index + 1, "approximate" if not certain else "exact" if index + 1 == mark.line else "moved")


def locate_in(project: Project, task: Json) -> Place | None:
    """None when the task's file cannot be read."""
    try:
        return locate(task, essence(source_lines(project, task)))
    except (AnnotaskError, OSError):
        return None


def _by_neighbours(mark: Fingerprint, lines: list[str]) -> tuple[int, bool] | None:
    """The index that fits best, and whether it is certain."""
    places: dict[str, list[int]] = {text: [] for text in (mark.text, *mark.above, *mark.below)}
    for index, text in enumerate(lines):
        if text in places:
            places[text].append(index)
    # A neighbour counts for more the nearer it is, and the rarer in the file.
    support: defaultdict[int, float] = defaultdict(float)
    for offset, text in (*enumerate(mark.above, -len(mark.above)), *enumerate(mark.below, 1)):
        for index in places[text]:
            support[index - offset] += 1 / abs(offset) / len(places[text])
    twins = places[mark.text]
    same_rank = twins[mark.rank] if len(twins) == mark.count > mark.rank else None

    def score(index: int) -> float:
        own = _OWN_WEIGHT if lines[index] == mark.text else 0
        return support[index] + own + (_RANK_WEIGHT if index == same_rank else 0)

    def refined(index: int) -> float:
        edited = lines[index] != mark.text
        return score(index) + (
            _OWN_WEIGHT * SequenceMatcher(None, mark.text, lines[index]).ratio() if edited else 0
        )

    candidates = [index for index in {*twins, *support} if 0 <= index < len(lines)]
    likely = heapq.nlargest(20, candidates, key=lambda index: (score(index), -abs(index + 1 - mark.line)))
    likely.sort(key=refined, reverse=True)
    if not likely or refined(best := likely[0]) < _ENOUGH:
        return None
    clear = len(likely) == 1 or refined(best) - refined(likely[1]) >= _RANK_WEIGHT / 2
    return best, lines[best] == mark.text and clear and (best == same_rank or support[best] >= _ENOUGH)


def _by_likeness(mark: Fingerprint, lines: list[str]) -> tuple[int, bool] | None:
    nearby = lines[max(0, mark.line - 500) : mark.line + 500]
    alike = get_close_matches(mark.text, nearby, n=1, cutoff=0.75)
    return (lines.index(alike[0]), False) if alike else None
