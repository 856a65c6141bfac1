"""Token usage by day, provider and task."""

import threading
from collections import defaultdict
from datetime import date, datetime, timedelta, tzinfo

from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights import lines
from annotask_jupyter.insights.ledger import Ledger, plus, total
from annotask_jupyter.insights.lines import Place
from annotask_jupyter.insights.model import NOTHING, Scope, Tally, Totals, as_fields
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.store import TaskStore

# Midnight falls on a quarter of an hour in every time zone.
_SLOT_MS = 15 * 60_000
_DESCRIPTION_CHARACTERS = 200

_Work = tuple[Scope, str | None]
_Slot = dict[tuple[str, _Work], Tally]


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


class Slots:
    """The ledger, added up by quarter of an hour. It is read once, and then followed."""

    def __init__(self, project: Project) -> None:
        self._ledger = project.service(Ledger)
        self._guard = threading.Lock()
        self._place = Place()
        self._slots: defaultdict[int, _Slot] = defaultdict(dict)

    def since(self, start_ms: int, now_at: Place) -> dict[int, _Slot]:
        with self._guard:
            if self._place != now_at:
                with self._ledger.open() as file:
                    # The second test is for a write that has come between the totals and us.
                    if not any(lines.begins_with(file, self._place, end) for end in (now_at, None)):
                        self._place, self._slots = Place(), defaultdict(dict)
                    for entry in filter(None, lines.onward(file, self._place)):
                        slot = self._slots[entry.ts - entry.ts % _SLOT_MS]
                        key = entry.provider, ("task" if entry.taskId else entry.scope, entry.taskId)
                        slot[key] = plus(slot.get(key, NOTHING), entry.tally)
            return {at: slot.copy() for at, slot in self._slots.items() if at >= start_ms}


def _day(at_ms: int, zone: tzinfo | None) -> date:
    return datetime.fromtimestamp(at_ms / 1000, zone).date()


def _description(project: Project, task_id: str | None) -> str | None:
    if task_id is None:
        return None
    entry = project.service(TaskStore).read().entries.get(task_id) or project.service(Archive).get(task_id)
    return str(entry.task().get("description", ""))[:_DESCRIPTION_CHARACTERS] if entry else None


def _largest_first(item: tuple[object, Tally]) -> int:
    return -item[1][0] - item[1][1]


def breakdown(project: Project, days: int | None, zone: tzinfo | None, tasks: int | None) -> UsageBreakdown:
    """`zone` None is this machine's."""
    sums, today = project.service(Ledger).sums(), _day(now_ms(), zone)
    start = datetime.combine(today - timedelta(days - 1), datetime.min.time(), zone) if days else None
    by_day: defaultdict[date, list[Tally]] = defaultdict(list)
    by_provider: defaultdict[str, list[Tally]] = defaultdict(list)
    by_work: defaultdict[_Work, list[Tally]] = defaultdict(list)
    start_ms = int(start.timestamp() * 1000) if start else 0
    for at, slot in project.service(Slots).since(start_ms, sums.place).items():
        by_day[_day(at, zone)] += slot.values()
        for (provider, work), tally in slot.items():
            by_provider[provider].append(tally)
            by_work[work].append(tally)
    providers = sorted(((key, total(own)) for key, own in by_provider.items()), key=_largest_first)
    works = sorted(((key, total(own)) for key, own in by_work.items()), key=_largest_first)
    return UsageBreakdown(
        startsAt=start_ms,
        today=today.isoformat(),
        totals=Totals(**as_fields(total(tally for _, tally in providers))),
        byDay=[DayUsage(day=day.isoformat(), **as_fields(total(by_day[day]))) for day in sorted(by_day)],
        byProvider=[ProviderUsage(providerId=name, **as_fields(tally)) for name, tally in providers],
        byTask=[
            TaskUsage(scope=scope, taskId=key, description=_description(project, key), **as_fields(tally))
            for (scope, key), tally in works[:tasks]
        ],
        tasksLeftOut=len(works) - len(works[:tasks]),
        lastAt=sums.last,
        skipped=sums.skipped,
    )
