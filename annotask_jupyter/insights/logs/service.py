"""Answers for the heatmap, from a thread of its own, so that a long read holds up no other request."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import tzinfo
from pathlib import Path
from weakref import WeakValueDictionary

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.logs.days import Calendar
from annotask_jupyter.insights.logs.folders import Folders, log_folders
from annotask_jupyter.insights.logs.index import LogIndex
from annotask_jupyter.insights.logs.model import GetHeatmap, HeatmapScope
from annotask_jupyter.insights.logs.places import Places, shown

_CALENDARS_KEPT = 8


class _Shared:
    def __init__(self, folders: Folders) -> None:
        self.thread = ThreadPoolExecutor(1, "annotask-logs")
        self._index = LogIndex(folders)
        self._calendars: dict[tuple[Places, HeatmapScope, tzinfo], Calendar] = {}

    def answer(self, places: Places, args: GetHeatmap, zone: tzinfo) -> bytes:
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


# The logs are the user's, not a project's. Open projects share one index, which goes with the last.
_shared: WeakValueDictionary[Folders, _Shared] = WeakValueDictionary()
_guard = threading.Lock()


class AgentLogs:
    def __init__(self, project: Project) -> None:
        self._places = Places(project)
        self._held: _Shared | None = None

    def heatmap(self, args: GetHeatmap, zone: tzinfo) -> Future[bytes]:
        folders = log_folders()
        with _guard:
            held = self._held = _shared[folders] = _shared.get(folders) or _Shared(folders)
        return held.thread.submit(held.answer, self._places, args, zone)

    def close(self) -> None:
        self._held = None
