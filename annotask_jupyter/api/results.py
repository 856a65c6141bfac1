"""What the Python API returns: models that show well in a notebook."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, Self, cast

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.review.diffs import FileChange
from annotask_jupyter.review.operations import Review
from annotask_jupyter.tasks.model import Task

if TYPE_CHECKING:
    from pandas import DataFrame

ROWS_SHOWN = 50
_COLUMNS = ("id", "status", "type", "description", "file", "line", "route", "resolution", "feedback")
_TIMES = ("createdAt", "updatedAt")
_LINE_TINTS = {"+": "rgba(46,160,67,.2)", "-": "rgba(248,81,73,.2)"}


def html_table(rows: Iterable[Iterable[object]], header: Iterable[str] = (), *, figures: int = 0) -> str:
    """The last `figures` columns are set to the right."""

    def line(tag: str, cells: Iterable[object]) -> str:
        texts = [escape(str(cell)) for cell in cells]
        sides = ["left"] * (len(texts) - figures) + ["right"] * figures
        inner = "".join(
            f'<{tag} style="text-align:{side}">{text}</{tag}>'
            for text, side in zip(texts, sides, strict=False)
        )
        return f"<tr>{inner}</tr>" if inner else ""

    # The classes keep MathJax from typesetting a description with dollar signs in it.
    body = line("th", header) + "".join(line("td", row) for row in rows)
    return f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>'


def more_html(count: int, shown: int = ROWS_SHOWN) -> str:
    return f"<p>and {count - shown:,} more</p>" if count > shown else ""


def listing_html(noun: str, items: Sequence[Any], columns: Mapping[str, str], *, figures: int = 0) -> str:
    """A table of the first items. `columns` has each heading, and the attribute under it."""
    if not items:
        return f"<p>No {noun}.</p>"
    values = ((getattr(item, name) for name in columns.values()) for item in items[:ROWS_SHOWN])
    rows = (["" if value is None else value for value in row] for row in values)
    return html_table(rows, columns, figures=figures) + more_html(len(items))


class ByKey(Model):
    def __getitem__(self, field: str) -> Any:
        return dict(self)[field]


class TaskResult(Task, ByKey):
    """Fields read as attributes or by key. A field that the task lacks is None."""

    @classmethod
    def of(cls, task: Json) -> Self:
        # Not validated: a store from upstream may hold anything, and must still open.
        return cast(Self, _BLANK.model_copy(update=task))

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}" if self.file and self.line else self.file or ""

    def __repr__(self) -> str:
        return (
            f"<Task {self.id} [{self.status}] {str(self.description)[:60]!r} {self.location}".rstrip() + ">"
        )

    __str__ = __repr__

    def _repr_html_(self) -> str:
        names = ("id", "status", "description", "location", "resolution", "feedback", "blocked_reason")
        return html_table((name, value) for name in names if (value := getattr(self, name)))


# Copying it is several times quicker than filling in each task's defaults.
_BLANK = TaskResult.model_construct(id="", type="", description="", status="", createdAt=0, updatedAt=0)


class TaskResults(list[TaskResult]):
    def to_frame(self) -> "DataFrame":
        import pandas as pd

        columns = [*_COLUMNS, *_TIMES]
        frame = pd.DataFrame([[getattr(task, name) for name in columns] for task in self], columns=columns)
        for name in _TIMES:
            frame[name] = pd.to_datetime(pd.to_numeric(frame[name], errors="coerce"), unit="ms", utc=True)
        frame["line"] = pd.to_numeric(frame["line"], errors="coerce").round().astype("Int64")
        return frame

    def _repr_html_(self) -> str:
        if not self:
            return "<p>No tasks.</p>"
        rows = (
            (task.status, str(task.description)[:200], task.location, task.id) for task in self[:ROWS_SHOWN]
        )
        return html_table(rows, ("status", "description", "location", "id")) + more_html(len(self))


def _diff_html(file: FileChange) -> str:
    lines = "".join(
        f'<span style="display:block;background:{_LINE_TINTS.get(line[:1], "none")}">{escape(line)}</span>'
        for line in file.diff.splitlines()[0 if file.notebook else 2 :]
    )
    return f"<p><b>{escape(file.path)}</b> {file.status}. {escape(file.note or '')}</p><pre>{lines}</pre>"


class ReviewResult(Review, ByKey):
    def _repr_html_(self) -> str:
        parts = [f"<p>⚠ {escape(warning.message)}</p>" for warning in self.warnings]
        if check := self.rounds[-1].check if self.rounds else None:
            output = f"<pre>{escape(check.output)}</pre>"
            parts.append(f"<details><summary>{escape(check.summary)}</summary>{output}</details>")
        if recheck := self.rounds[-1].recheck if self.rounds else None:
            parts.append(f"<p>{'<br>'.join(map(escape, recheck.lines))}</p>")
        parts += [_diff_html(file) for file in self.files] or ["<p>No changes.</p>"]
        if self.unattributed:
            parts += ["<h4>Unattributed</h4>", *map(_diff_html, self.unattributed)]
        rounds = (
            (one.number, one.outcome or "open", one.resolution or "", one.feedback or "")
            for one in self.rounds
        )
        return "".join(parts) + html_table(rounds, ("round", "outcome", "resolution", "feedback"))
