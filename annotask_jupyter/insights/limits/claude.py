"""Claude Code logs no limits, so we keep what it tells a terminal's status line, and what a run prints."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import Field, ValidationError

from annotask_jupyter.core import documents
from annotask_jupyter.core.agent_homes import claude_home
from annotask_jupyter.core.deferred import Deferred
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project, private_folders
from annotask_jupyter.insights.limits.model import ClaudeLimits, LimitSource, Observation, answer, failed

_WINDOWS = {
    "five_hour": {"name": "primary", "minutes": 300},
    "seven_day": {"name": "secondary", "minutes": 10_080},
    "seven_day_sonnet": {"name": "sonnet", "minutes": 10_080},
    "seven_day_opus": {"name": "opus", "minutes": 10_080},
}
_NONE_YET = (
    "Claude Code has reported no limits yet. It does so with each reply in a run or a terminal started here, "
    "if it is logged in with a subscription. An API key has no plan limits."
)


class _Kept(Model):
    windows: list[Observation] = Field(default_factory=list)


def _file() -> Path:
    """Limits belong to a login, not to a project, and each of Claude Code's config folders has its own."""
    return (
        private_folders() / f"claude-limits-{hashlib.sha256(os.fsencode(claude_home())).hexdigest()[:8]}.json"
    )


def read() -> ClaudeLimits:
    try:
        fields = answer(documents.read_model(_file(), _Kept).windows, "Claude Code", _NONE_YET)
    except (AnnotaskError, OSError) as error:
        fields = failed("error", str(error))
    return ClaudeLimits(**fields)


def _observed(key: str, percent: object, reset: object, source: LimitSource) -> Iterator[Observation]:
    if key in _WINDOWS:
        seen = {"usedPercent": percent, "resetAt": reset, "observedAt": datetime.now(UTC), "source": source}
        with suppress(ValidationError):
            yield Observation.model_validate(_WINDOWS[key] | seen)


class Keeper:
    """It never blocks: the file is written a moment later."""

    def __init__(self, project: Project) -> None:
        self._events = project.events
        self._latest: dict[str, Observation] = {}
        self._saving = Deferred(self._save, delay=0.2)

    def note(self, observed: Iterable[Observation]) -> None:
        for seen in observed:
            self._latest[seen.name] = seen
            self._saving.request()

    def hear_run(self, info: Json) -> None:
        """The `rate_limit_info` of a `rate_limit_event`. Older versions tell of one window only."""
        windows = as_object(info.get("unifiedWindows")) or {str(info.get("rateLimitType")): info}
        for key, window in windows.items():
            if isinstance(share := as_object(window).get("utilization"), int | float):
                self.note(_observed(key, share * 100, window.get("resetsAt"), "run-output"))

    def close(self) -> None:
        self._saving.close()

    def _save(self) -> None:
        known = [*documents.read_model(_file(), _Kept).windows, *self._latest.copy().values()]
        newest = {seen.name: seen for seen in sorted(known, key=lambda seen: seen.observedAt)}
        windows = [newest[name] for name in ("primary", "secondary", "sonnet", "opus") if name in newest]
        documents.write_json(_file(), _Kept(windows=windows), mode=0o600)
        self._events.emit("limits:updated")


class StatusLine:
    """One terminal's. Each redraw repeats the figures of the last reply, however old that is."""

    def __init__(self, project: Project) -> None:
        self._keeper = project.service(Keeper)
        self._windows: Json = {}
        self._session: object = None
        self._waited: object = None

    def hear(self, name: str, status: Json) -> None:
        session, waited = status.get("session_id"), as_object(status.get("cost")).get("total_api_duration_ms")
        has_new_reply = bool(waited) and session == self._session and waited != self._waited
        self._session, self._waited = session, waited
        for key, window in as_object(status.get("rate_limits")).items():
            if key in _WINDOWS and (has_new_reply or window != self._windows.get(key)):
                figures = self._windows[key] = as_object(window)
                percent, reset = figures.get("used_percentage"), figures.get("resets_at")
                self._keeper.note(_observed(key, percent, reset, "status-line"))
