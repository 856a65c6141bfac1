"""The Python API's face on token usage."""

from html import escape
from typing import TYPE_CHECKING, Literal

from annotask_jupyter.api.heatmap import HeatmapResult, tokens_table
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.insights.breakdown import UsageBreakdown
from annotask_jupyter.insights.ledger import Ledger
from annotask_jupyter.insights.logs.model import HeatmapScope
from annotask_jupyter.insights.model import COUNTS, Totals, UsageEntry, UsageSummary
from annotask_jupyter.workflows.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

Grouping = Literal["day", "provider", "task"]
_NOTHING = "<p>No tokens have been used.</p>"
_ENTRY_LABELS = ("ts", "scope", "taskId", "runId", "providerId", "model")
_GROUPS = {
    "day": ("byDay", ("day",)),
    "provider": ("byProvider", ("providerId",)),
    "task": ("byTask", ("taskId", "scope", "description")),
}


def _counts(totals: Totals) -> str:
    return (
        f"{totals.inputTokens:,} input, {totals.outputTokens:,} output,"
        f" {totals.cacheReadTokens:,} cache read, {totals.cacheCreationTokens:,} cache write"
    )


class SummaryResult(UsageSummary):
    def __repr__(self) -> str:
        return f"<Usage: {_counts(self.totals)}>"

    def _repr_html_(self) -> str:
        rows = [*self.byProvider.items(), ("all", self.totals)]
        return tokens_table("provider", rows) if self.totals.turns else _NOTHING


class BreakdownResult(UsageBreakdown):
    def __repr__(self) -> str:
        return f"<Usage on {len(self.byDay):,} days: {_counts(self.totals)}>"

    def _repr_html_(self) -> str:
        if not self.totals.turns:
            return _NOTHING
        tasks: list[tuple[str, Totals]] = [
            (row.description or row.taskId or row.scope, row) for row in self.byTask
        ]
        return (
            f"<p>{escape(_counts(self.totals))}</p>"
            + tokens_table("day", [(row.day, row) for row in reversed(self.byDay)])
            + tokens_table("provider", [(row.providerId, row) for row in self.byProvider])
            + tokens_table("task", tasks)
        )


class Usage:
    """The tokens that agents have used. Input tokens never include cache reads and writes."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def summary(self) -> SummaryResult:
        return SummaryResult.model_validate(self._session.call("usage.summary"))

    def recent(self, limit: int = 50) -> list[UsageEntry]:
        """Newest first, 500 at most."""
        entries = self._session.call("usage.recent", limit=limit)["entries"]
        return [UsageEntry.model_validate(entry) for entry in entries]

    def breakdown(self, *, days: int | None = None, time_zone: str | None = None) -> BreakdownResult:
        """By day, provider and task, for the last `days` or for all time."""
        found = self._session.call("usage.breakdown", days=days, timeZone=time_zone)
        return BreakdownResult.model_validate(found)

    def heatmap(
        self, scope: HeatmapScope = "all", *, days: int | None = None, time_zone: str | None = None
    ) -> HeatmapResult:
        """From Claude Code's and Codex's own logs: of all projects, or of this one with its worktrees."""
        found = self._session.call("usage.heatmap", scope=scope, days=days, timeZone=time_zone, rows=True)
        return HeatmapResult.model_validate(found)

    def to_frame(
        self, by: Grouping | None = None, *, days: int | None = None, time_zone: str | None = None
    ) -> "DataFrame":
        """One row for each entry of the ledger, or for each day, provider or task. It needs pandas."""
        import pandas as pd

        if by is None:
            return self._entries(days, time_zone)
        if by not in _GROUPS:
            raise AnnotaskError("validation_failed", f"by: must be one of {', '.join(_GROUPS)}")
        name, labels = _GROUPS[by]
        rows = self._session.call("usage.breakdown", days=days, timeZone=time_zone)[name]
        frame = pd.DataFrame(rows, columns=[*labels, *Totals.model_fields])
        frame = frame.astype(dict.fromkeys(Totals.model_fields, "int64"))
        return frame.assign(day=pd.to_datetime(frame["day"])) if by == "day" else frame

    def _entries(self, days: int | None, time_zone: str | None) -> "DataFrame":
        import pandas as pd

        start = (
            self._session.call("usage.breakdown", days=days, timeZone=time_zone)["startsAt"]
            if days or time_zone
            else 0
        )
        rows = [
            (*(getattr(entry, name) for name in _ENTRY_LABELS), *entry.tally[:4], bool(entry.estimated))
            for entry in self._session.project.service(Ledger).entries()
            if entry.ts >= start
        ]
        frame = pd.DataFrame(rows, columns=[*_ENTRY_LABELS, *COUNTS, "estimated"])
        frame = frame.astype(dict.fromkeys(("ts", *COUNTS), "int64") | {"estimated": "bool"})
        times = frame["ts"].astype("datetime64[ms]").dt.tz_localize("UTC")
        return frame.assign(ts=times.dt.tz_convert(time_zone or "UTC"))

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()
