"""Token usage by day, provider and task."""

import threading
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta, tzinfo
from functools import cache
from typing import Any, NamedTuple

from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights import lines
from annotask_jupyter.insights.ledger import Ledger, total
from annotask_jupyter.insights.lines import Place
from annotask_jupyter.insights.model import NOTHING, Scope, Tally, Totals, as_fields
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.log import Entry
from annotask_jupyter.tasks.store import TaskStore

# Midnight falls on a quarter of an hour in every time zone.
_SLOT_MS = 15 * 60_000
_DESCRIPTION_CHARACTERS = 200
_PERIODS_KEPT = 6

_Work = tuple[Scope, str | None]
_Row = tuple[int, str, _Work, Tally]
"""The start of its quarter of an hour, and the provider."""


class DayUsage(Totals):
    day: str
    """As 2026-01-31."""


class ProviderUsage(Totals):
    providerId: str


class TaskUsage(Totals):
    scope: Scope
    taskId: str | None
    """Null for work that belongs to no task."""
    description: str | None
    """Its start. Null if there is no such task any more."""


class UsageBreakdown(Model):
    startsAt: int
    """The period's first moment."""
    today: str
    totals: Totals
    byDay: list[DayUsage]
    """Oldest first, without the days that have no usage."""
    byProvider: list[ProviderUsage]
    """The most input and output tokens first, as in `byTask`."""
    byTask: list[TaskUsage]
    tasksLeftOut: int
    lastAt: int | None
    """The newest entry, in the period or before it."""
    skipped: int


class _Period(NamedTuple):
    rows: int
    """How many of the ledger's it has been given."""
    by_day: dict[date, Tally]
    by_provider: dict[str, Tally]
    by_work: dict[_Work, Tally]


def _added(sums: dict[Any, Tally], more: Iterable[tuple[Any, Tally]]) -> dict[Any, Tally]:
    groups = defaultdict(list)
    for key, tally in more:
        groups[key].append(tally)
    return sums | {key: total([sums.get(key, NOTHING), *own]) for key, own in groups.items()}


class Periods:
    """The ledger is read once, and then followed. So are the sums of the periods last asked for."""

    def __init__(self, project: Project) -> None:
        self._ledger = project.service(Ledger)
        self._guard = threading.Lock()
        self._place = Place()
        self._rows: list[_Row] = []
        self._periods: dict[tuple[int, tzinfo | None], _Period] = {}

    def since(self, start_ms: int, zone: tzinfo | None, now_at: Place) -> _Period:
        with self._guard:
            if self._place != now_at:
                self._follow(now_at)
            known = self._periods.pop((start_ms, zone), _Period(0, {}, {}, {}))
            new = [row for row in self._rows[known.rows :] if row[0] >= start_ms]
            day = cache(lambda at: _day(at, zone))
            period = self._periods[start_ms, zone] = _Period(
                len(self._rows),
                _added(known.by_day, ((day(row[0]), row[3]) for row in new)),
                _added(known.by_provider, ((row[1], row[3]) for row in new)),
                _added(known.by_work, ((row[2], row[3]) for row in new)),
            )
            if len(self._periods) > _PERIODS_KEPT:
                del self._periods[next(iter(self._periods))]
            return period

    def _follow(self, now_at: Place) -> None:
        with self._ledger.open() as file:
            # The second test is for a write that has come between the totals and us.
            if not any(lines.begins_with(file, self._place, end) for end in (now_at, None)):
                self._place, self._rows, self._periods = Place(), [], {}
            for entry in filter(None, lines.onward(file, self._place)):
                work = "task" if entry.taskId else entry.scope, entry.taskId
                self._rows.append((entry.ts - entry.ts % _SLOT_MS, entry.provider, work, entry.tally))


def _day(at_ms: int, zone: tzinfo | None) -> date:
    return datetime.fromtimestamp(at_ms / 1000, zone).date()


def _description(project: Project, entries: dict[str, Entry], task_id: str | None) -> str | None:
    if task_id is None:
        return None
    entry = entries.get(task_id) or project.service(Archive).get(task_id)
    return str(entry.task().get("description", ""))[:_DESCRIPTION_CHARACTERS] if entry else None


def _largest_first(item: tuple[object, Tally]) -> int:
    return -item[1][0] - item[1][1]


def breakdown(project: Project, days: int | None, zone: tzinfo | None, tasks: int | None) -> UsageBreakdown:
    """`zone` None is this machine's."""
    sums, today = project.service(Ledger).sums(), _day(now_ms(), zone)
    start = datetime.combine(today - timedelta(days - 1), datetime.min.time(), zone) if days else None
    start_ms = int(start.timestamp() * 1000) if start else 0
    _, by_day, by_provider, by_work = project.service(Periods).since(start_ms, zone, sums.place)
    providers, works = (
        sorted(by_provider.items(), key=_largest_first),
        sorted(by_work.items(), key=_largest_first),
    )
    entries = project.service(TaskStore).read().entries if works else {}
    return UsageBreakdown(
        startsAt=start_ms,
        today=today.isoformat(),
        totals=Totals(**as_fields(total(tally for _, tally in providers))),
        byDay=[DayUsage(day=day.isoformat(), **as_fields(by_day[day])) for day in sorted(by_day)],
        byProvider=[ProviderUsage(providerId=name, **as_fields(tally)) for name, tally in providers],
        byTask=[
            TaskUsage(
                scope=scope, taskId=key, description=_description(project, entries, key), **as_fields(tally)
            )
            for (scope, key), tally in works[:tasks]
        ],
        tasksLeftOut=len(works) - len(works[:tasks]),
        lastAt=sums.last,
        skipped=sums.skipped,
    )
