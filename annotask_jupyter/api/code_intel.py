"""The Python API's face on code intel."""

from html import escape
from typing import TYPE_CHECKING, Literal

from annotask_jupyter.api.results import ROWS_SHOWN, html_table
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.insights.code_intel.model import (
    Acceptance,
    CodeIntel,
    Coupling,
    EditEvent,
    FileEdits,
    FileIntel,
)
from annotask_jupyter.workflows.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

Grouping = Literal["file", "pair", "provider", "type"]
_ALL = 1_000_000
_GROUPS = {
    "file": ("files", tuple(FileEdits.model_fields)),
    "pair": ("coupling", tuple(Coupling.model_fields)),
    "provider": ("byProvider", tuple(Acceptance.model_fields)),
    "type": ("byType", tuple(Acceptance.model_fields)),
}


def _pairs_html(pairs: list[Coupling]) -> str:
    rows = ((one.path, one.other, f"{one.together:,} of {one.either:,}") for one in pairs[:ROWS_SHOWN])
    return html_table(rows, ("file", "changes with", "sessions"), figures=1) if pairs else ""


def _acceptance_html(label: str, groups: list[Acceptance]) -> str:
    rows = (
        (one.name, f"{one.firstAttempt:,} of {one.judged:,}", f"{one.firstAttempt / one.judged:.0%}")
        for one in groups[:ROWS_SHOWN]
    )
    return html_table(rows, (label, "accepted at the first attempt", "share"), figures=2) if groups else ""


class IntelResult(CodeIntel):
    def __repr__(self) -> str:
        accepted = f"{self.acceptance.firstAttempt:,} of {self.acceptance.judged:,}"
        return f"<Code intel: {self.edits:,} edits of {self.totalFiles:,} files, {accepted} accepted at once>"

    def _repr_html_(self) -> str:
        files = ((one.path, f"{one.edits:,}", f"{one.tasks:,}") for one in self.files[:ROWS_SHOWN])
        return (
            (html_table(files, ("file", "edits", "tasks"), figures=2) if self.files else "<p>No edits.</p>")
            + _pairs_html(self.coupling)
            + _acceptance_html("provider", self.byProvider)
            + _acceptance_html("task type", self.byType)
        )


class FileResult(FileIntel):
    def __repr__(self) -> str:
        return f"<{self.path}: {self.edits:,} edits, {self.totalTasks:,} tasks>"

    def _repr_html_(self) -> str:
        tasks = ((task.status, task.title, task.id) for task in self.tasks[:ROWS_SHOWN])
        return (
            f"<p><code>{escape(self.path)}</code>: {self.edits:,} edits</p>"
            + (html_table(tasks, ("status", "task", "id")) if self.tasks else "")
            + _pairs_html(self.coupling)
        )


class Intel:
    """Which files agents change, which change together, and how often their work is accepted at once."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def summary(
        self, *, days: int | None = None, match: str = "", files: int = 10, pairs: int = 10
    ) -> IntelResult:
        """`match` keeps the files whose path holds that text."""
        found = self._session.call("intel.summary", days=days, match=match, files=files, pairs=pairs)
        return IntelResult.model_validate(found)

    def file(self, path: str, *, days: int | None = None) -> FileResult:
        """The tasks that changed it, and the files that changed with it."""
        return FileResult.model_validate(self._session.call("intel.file", path=path, days=days, tasks=_ALL))

    def events(self, limit: int | None = None) -> list[EditEvent]:
        """Oldest first."""
        return [
            EditEvent.model_validate(one) for one in self._session.call("intel.events", limit=limit)["events"]
        ]

    def to_frame(self, by: Grouping = "file", *, days: int | None = None) -> "DataFrame":
        """One row for each file, pair of files, provider or task type. It needs pandas."""
        import pandas as pd

        if by not in _GROUPS:
            raise AnnotaskError("validation_failed", f"by: must be one of {', '.join(_GROUPS)}")
        name, columns = _GROUPS[by]
        found = self._session.call(
            "intel.summary", days=days, files=_ALL if by == "file" else 0, pairs=_ALL if by == "pair" else 0
        )
        frame = pd.DataFrame(found[name], columns=list(columns))
        if by == "file":
            return frame.assign(lastAt=pd.to_datetime(frame["lastAt"], unit="ms", utc=True))
        return frame if by == "pair" else frame.assign(share=frame["firstAttempt"] / frame["judged"])

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()
