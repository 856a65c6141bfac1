"""The index by day, for one project's scope and one time zone. Only days that changed are summed again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, tzinfo
from typing import NamedTuple

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.insights.logs.index import SLOT_SECONDS, Slot
from annotask_jupyter.insights.logs.model import HeatmapScope
from annotask_jupyter.insights.logs.places import Places
from annotask_jupyter.insights.model import COUNTS

_Tally = Sequence[int]
_Group = tuple[str, str, str]
_PROJECT, _PROVIDER, _MODEL = range(3)
_FIELDS = (*COUNTS, "messages")


class _Day(NamedTuple):
    groups: dict[_Group, _Tally]
    sessions: set[str]
    shown: Json


def _sum(tallies: Iterable[_Tally]) -> _Tally:
    return [sum(column) for column in zip(*tallies, strict=False)] or [0] * len(_FIELDS)


def _fields(tally: _Tally) -> Json:
    return {"totalTokens": sum(tally[:4]), **dict(zip(_FIELDS, tally, strict=True))}


def _summed(rows: Iterable[tuple[_Group, _Tally]]) -> dict[_Group, _Tally]:
    gathered = defaultdict(list)
    for group, tally in rows:
        gathered[group].append(tally)
    return {group: _sum(tallies) for group, tallies in gathered.items()}


def _shares(groups: Mapping[_Group, _Tally], by: int) -> list[Json]:
    gathered = defaultdict(list)
    for group, tally in groups.items():
        gathered[group[by]].append(tally)
    shares = [{"key": key, **_fields(_sum(tallies))} for key, tallies in gathered.items()]
    return sorted(shares, key=lambda share: (-share["totalTokens"], share["key"]))


def _slices(groups: Mapping[_Group, _Tally], by: int) -> list[Json]:
    return [{"key": share["key"], "tokens": share["totalTokens"]} for share in _shares(groups, by)]


def _streaks(numbers: list[int], today: int) -> Json:
    """Today is not over, so a streak that reached yesterday still stands."""
    lengths: dict[int, int] = {}
    for number in numbers:
        lengths[number] = lengths.get(number - 1, 0) + 1
    current = lengths.get(today) or lengths.get(today - 1, 0)
    return {"streak": current, "longestStreak": max(lengths.values(), default=0)}


class Calendar:
    def __init__(self, slots: Mapping[int, Slot], places: Places, scope: HeatmapScope, zone: tzinfo) -> None:
        self.stale = set(slots)
        """The slots that changed since the last answer."""
        self._slots, self._places, self._scope, self._zone = slots, places, scope, zone
        self._slots_by_day: defaultdict[int, set[int]] = defaultdict(set)
        self._days: dict[int, _Day] = {}

    def answer(self, length: int | None, with_rows: bool) -> Json:
        self._catch_up()
        today = datetime.now(self._zone).date()
        numbers, last = sorted(self._days), today.toordinal()
        days = [self._days[number] for number in numbers if not length or last - length < number <= last]
        groups = _summed(row for day in days for row in day.groups.items())
        projects, models = _shares(groups, _PROJECT), _shares(groups, _MODEL)
        peak = max(days, key=lambda day: day.shown["totalTokens"], default=None)
        rows = (
            {"date": day.shown["date"], "project": project, "providerId": provider, "model": model}
            | _fields(tally)
            for day in days
            for (project, provider, model), tally in sorted(day.groups.items())
        )
        return {
            "days": [day.shown for day in days],
            "projects": [share["key"] for share in projects],
            "models": [share["key"] for share in models],
            "today": today.isoformat(),
            "totals": _fields(_sum(groups.values())),
            "sessions": len(set[str]().union(*(day.sessions for day in days))),
            "byProject": projects,
            "byModel": models,
            "byProvider": _shares(groups, _PROVIDER),
            "peakDate": peak.shown["date"] if peak else None,
            **_streaks(numbers, last),
            "rows": list(rows) if with_rows else None,
        }

    def _catch_up(self) -> None:
        touched = set()
        for slot in self.stale:
            touched.add(number := datetime.fromtimestamp(slot * SLOT_SECONDS, self._zone).toordinal())
            self._slots_by_day[number].add(slot)
        for number in touched:
            self._sum_day(number)
        self.stale.clear()

    def _sum_day(self, number: int) -> None:
        rows, sessions = [], set()
        for slot in self._slots_by_day[number]:
            for (provider, model, cwd, session), tally in self._slots.get(slot, {}).items():
                project, is_ours = self._places.of(cwd)
                if is_ours or self._scope == "all":
                    rows.append(((project, provider, model), tally))
                    sessions.add(session)
        if not rows:
            self._days.pop(number, None)
            return
        groups = _summed(rows)
        shown = {
            "date": date.fromordinal(number).isoformat(),
            **_fields(_sum(groups.values())),
            "sessions": len(sessions),
            "projects": _slices(groups, _PROJECT),
            "models": _slices(groups, _MODEL),
        }
        self._days[number] = _Day(groups, sessions, shown)
