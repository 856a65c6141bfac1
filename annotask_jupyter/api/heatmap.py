"""The usage heatmap, as a notebook shows it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from annotask_jupyter.api.results import html_table, more_html
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.insights.logs.model import Heatmap, LoggedTokens
from annotask_jupyter.insights.model import COUNTS

if TYPE_CHECKING:
    from pandas import DataFrame

HeatmapGrouping = Literal["day", "project", "provider", "model"]
_COLUMNS = {"day": "date", "project": "project", "provider": "providerId", "model": "model"}
_ROWS_SHOWN = 10


def tokens_table(label: str, rows: Sequence[tuple[str, object]], shown: int = 31) -> str:
    figures = ((name, *(f"{getattr(row, count):,}" for count in COUNTS)) for name, row in rows[:shown])
    header = (label, "input", "output", "cache read", "cache write")
    return html_table(figures, header, figures=4) + more_html(len(rows), shown)


class HeatmapResult(Heatmap):
    def to_frame(self, by: HeatmapGrouping | None = None) -> "DataFrame":
        """One row for each day, project, provider and model, or summed `by` one of them. It needs pandas."""
        import pandas as pd

        if by is not None and by not in _COLUMNS:
            raise AnnotaskError("validation_failed", f"by: must be one of {', '.join(_COLUMNS)}")
        figures = list(LoggedTokens.model_fields)
        frame = pd.DataFrame([dict(row) for row in self.rows or []], columns=[*_COLUMNS.values(), *figures])
        frame = frame.astype(dict.fromkeys(figures, "int64")).assign(date=pd.to_datetime(frame["date"]))
        return frame.groupby(_COLUMNS[by])[figures].sum().reset_index() if by else frame

    def _summary(self) -> str:
        return f"{self.totals.totalTokens:,} tokens, days: {len(self.days):,}, sessions: {self.sessions:,}"

    def __repr__(self) -> str:
        return f"<Heatmap: {self._summary()}>"

    def _repr_html_(self) -> str:
        if not self.days:
            return "<p>Claude Code and Codex have logged no tokens.</p>"
        parts = [f"<p>{self._summary()}, peak: {self.peakDate}, streak: {self.streak}</p>"]
        for label, shares in (("project", self.byProject), ("model", self.byModel)):
            parts.append(tokens_table(label, [(row.key, row) for row in shares], _ROWS_SHOWN))
        return "".join(parts)
