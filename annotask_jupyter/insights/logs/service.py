"""Answers for the heatmap, from a thread of its own, so that a long read holds up no other request."""

from concurrent.futures import Future, ThreadPoolExecutor
from datetime import tzinfo
from pathlib import Path

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.logs.days import Calendar
from annotask_jupyter.insights.logs.folders import log_folders
from annotask_jupyter.insights.logs.index import LogIndex
from annotask_jupyter.insights.logs.model import GetHeatmap, HeatmapScope
from annotask_jupyter.insights.logs.places import Places, shown

_CALENDARS_KEPT = 8


class AgentLogs:
    """The logs are the user's, so a server's projects share one index."""

    def __init__(self, host: Project) -> None:
        self._thread = ThreadPoolExecutor(1, "annotask-logs")
        self._index: LogIndex | None = None
        self._calendars: dict[tuple[Places, HeatmapScope, tzinfo], Calendar] = {}

    def heatmap(self, project: Project, args: GetHeatmap, zone: tzinfo) -> Future[bytes]:
        answer = self._thread.submit(self._answer, project.service(Places), args, zone)
        self._thread.submit(self._save)
        return answer

    def _save(self) -> None:
        if self._index:
            self._index.save_if_due()

    def _answer(self, places: Places, args: GetHeatmap, zone: tzinfo) -> bytes:
        wanted = log_folders()
        if not self._index or self._index.folders != wanted:
            self._index, self._calendars = LogIndex(wanted), {}
        index, calendars, key = self._index, self._calendars, (places, args.scope, zone)
        changed = index.refresh()
        for calendar in calendars.values():
            calendar.stale |= changed
        calendars[key] = calendars.pop(key) if key in calendars else Calendar(index.slots, *key)
        if len(calendars) > _CALENDARS_KEPT:
            del calendars[next(iter(calendars))]
        folders = [shown(Path(folder)) for _, folder in index.folders]
        found = {"logs": len(index.logs), "folders": folders, "skipped": index.skipped}
        return jsonio.encode(calendars[key].answer(args.days, args.rows) | found)
