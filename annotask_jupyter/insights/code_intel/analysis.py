"""Adds edits up: by file, by pair of files and by task."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import chain
from operator import attrgetter

from annotask_jupyter.insights.code_intel.model import (
    Acceptance,
    Coupling,
    Edit,
    FileEdits,
    FileTask,
    Round,
    Work,
)

MAX_COUPLED_FILES = 30
"""A session that changes more is a rename or a reformat, and says nothing of what belongs together."""
_MIN_TOGETHER = 2
_Ranked = tuple[int, int, str, str]
"""A pair, in the order of strength: minus the sessions of both, the sessions of either, and the paths."""


def _as_couplings(pairs: list[_Ranked], limit: int) -> list[Coupling]:
    return [
        Coupling(path=one, other=other, together=-negated, either=either)
        for negated, either, one, other in heapq.nsmallest(limit, pairs)
    ]


def _outside_rounds(edits: list[Edit], spans: list[tuple[Round, str]]) -> Iterable[Edit]:
    waiting = sorted(spans, reverse=True)
    under_way: list[tuple[int, str]] = []
    for edit in sorted(edits, key=attrgetter("at")):
        while waiting and waiting[-1][0].started_at <= edit.at:
            round_, task_id = waiting.pop()
            heapq.heappush(under_way, (round_.ended_at, task_id))
        while under_way and under_way[0][0] < edit.at:
            heapq.heappop(under_way)
        if edit.task_id:
            is_covered = any(task_id == edit.task_id for _, task_id in under_way)
        else:
            is_covered = bool(under_way) and not edit.in_worktree
        if not is_covered:
            yield edit


class Analysis:
    """A round counts once for each file, and stands for the hooks that told of the same change."""

    def __init__(self, works: list[Work], since: int) -> None:
        self.is_empty = not any(work.outcome for work in works)
        self.outside = 0
        self.edits: dict[str, list[Edit]] = {}
        self._since = since
        self._works = {work.id: work for work in works}
        self._judged = [work for work in works if work.outcome and work.outcome.at >= since]
        self._changed: defaultdict[str, set[str]] = defaultdict(set)
        """Each session's files."""
        self._focused: defaultdict[str, set[str]] = defaultdict(set)
        """Each file's sessions, but for those that changed too many."""
        self._spans: defaultdict[str | None, list[tuple[Round, str]]] = defaultdict(list)
        for work in works:
            for round_ in work.rounds:
                for path in round_.paths:
                    self.is_empty = False
                    self._spans[path].append((round_, work.id))
                    if round_.ended_at >= since:
                        self._count(path, [Edit(round_.ended_at, path, work.id, work.id)])

    def add(self, hooked: list[Edit]) -> None:
        by_path: defaultdict[str | None, list[Edit]] = defaultdict(list)
        for edit in hooked:
            if edit.at >= self._since:
                by_path[edit.path].append(edit)
        self.is_empty &= not hooked
        self.outside += len(by_path.pop(None, ()))
        for path, edits in by_path.items():
            counted = [*_outside_rounds(edits, self._spans[path])] if path in self._spans else edits
            if path and counted:
                self._count(path, counted)

    def _count(self, path: str, edits: list[Edit]) -> None:
        self.edits.setdefault(path, []).extend(edits)
        for edit in edits:
            if edit.session and path not in (changed := self._changed[edit.session]):
                changed.add(path)
                if len(changed) <= MAX_COUPLED_FILES:
                    self._focused[path].add(edit.session)
                elif len(changed) == MAX_COUPLED_FILES + 1:
                    for one in changed:
                        self._focused[one].discard(edit.session)

    def matching(self, text: str) -> set[str]:
        wanted = text.casefold()
        return {path for path in self.edits if wanted in path.casefold()}

    def count_sessions(self, paths: set[str]) -> int:
        return sum(not paths.isdisjoint(changed) for changed in self._changed.values())

    def most_edited(self, paths: set[str], limit: int) -> list[FileEdits]:
        return [
            FileEdits(
                path=path,
                edits=len(edits := self.edits[path]),
                sessions=len({edit.session for edit in edits} - {None}),
                tasks=len({edit.task_id for edit in edits if edit.task_id in self._works}),
                lastAt=max(edit.at for edit in edits),
            )
            for path in heapq.nsmallest(limit, paths, key=lambda path: (-len(self.edits[path]), path))
        ]

    def coupling(self, paths: set[str], limit: int) -> list[Coupling]:
        """The pairs that have one of `paths`.

        No pair is more frequent than either file, so the search ends at the first file that is too rare.
        """
        best: list[_Ranked] = []
        done: set[str] = set()
        least = _MIN_TOGETHER
        for path in sorted(paths & self._focused.keys(), key=lambda path: -len(self._focused[path])):
            if not limit or len(self._focused[path]) < least:
                break
            for negated, either, _, other in self._ranked(path, least):
                if other not in done:
                    best.append((negated, either, min(path, other), max(path, other)))
            done.add(path)
            if len(best) >= limit:
                best = heapq.nsmallest(limit, best)
                least = -best[-1][0]
        return _as_couplings(best, limit)

    def partners(self, path: str, limit: int) -> list[Coupling]:
        return _as_couplings(self._ranked(path, 1), limit)

    def tasks_of(self, path: str) -> list[FileTask]:
        times: defaultdict[str, list[int]] = defaultdict(list)
        for edit in self.edits.get(path, ()):
            if edit.task_id and edit.task_id in self._works:
                times[edit.task_id].append(edit.at)
        tasks = [
            FileTask(
                id=task_id,
                title=(work := self._works[task_id]).title,
                type=work.type,
                status=work.status,
                archived=work.is_archived,
                edits=len(moments),
                lastAt=max(moments),
            )
            for task_id, moments in times.items()
        ]
        return sorted(tasks, key=lambda task: -task.lastAt)

    def acceptance(self, name_of: Callable[[Work], str]) -> list[Acceptance]:
        judged = Counter(map(name_of, self._judged))
        at_once = Counter(
            name_of(work) for work in self._judged if work.outcome and work.outcome.was_accepted
        )
        rows = [
            Acceptance(name=name, judged=count, firstAttempt=at_once[name]) for name, count in judged.items()
        ]
        return sorted(rows, key=lambda row: (-row.judged, row.name))

    def _ranked(self, path: str, least: int) -> list[_Ranked]:
        own = [self._changed[session] for session in self._focused.get(path, ())]
        return [
            (-count, len(own) + len(self._focused[other]) - count, path, other)
            for other, count in Counter(chain.from_iterable(own)).items()
            if count >= least and other != path
        ]
