"""The heatmap's shapes. `days`, `projects` and `models` are Octogent's."""

from typing import Literal

from pydantic import Field

from annotask_jupyter.core.models import Model

HeatmapScope = Literal["all", "project"]


class GetHeatmap(Model):
    scope: HeatmapScope = "all"
    """`project` is this project with its worktrees."""
    days: int | None = Field(default=None, ge=1, le=3660)
    """Only this many days, ending today."""
    timeZone: str | None = Field(default=None, max_length=100)
    """Where days begin, such as Europe/Paris. Default: UTC."""
    rows: bool = False
    """Also give a row for each day, project, provider and model."""


class LoggedTokens(Model):
    totalTokens: int
    inputTokens: int
    """Without cache reads and writes."""
    outputTokens: int
    cacheReadTokens: int
    cacheCreationTokens: int
    messages: int


class HeatmapSlice(Model):
    key: str
    tokens: int


class HeatmapDay(LoggedTokens):
    date: str
    """As 2026-01-31."""
    sessions: int
    projects: list[HeatmapSlice]
    models: list[HeatmapSlice]


class HeatmapShare(LoggedTokens):
    key: str


class HeatmapRow(LoggedTokens):
    date: str
    project: str
    providerId: str
    model: str


class SkippedLogRows(Model):
    """In all the logs, whatever the scope and period."""

    unfinished: int
    """Last lines that are half written. Each is read when it is whole."""
    unknown: int
    """Rows of a type that is not known."""
    oversized: int
    """Rows of more than 8 MiB."""
    damaged: int
    unreadable: int
    """Files and folders that could not be opened."""


class Heatmap(Model):
    days: list[HeatmapDay]
    """Oldest first, without the days that have no usage. Other lists have the most tokens first."""
    projects: list[str]
    """Each is a folder, with ~ for the home folder."""
    models: list[str]
    today: str
    totals: LoggedTokens
    sessions: int
    byProject: list[HeatmapShare]
    byModel: list[HeatmapShare]
    byProvider: list[HeatmapShare]
    peakDate: str | None
    streak: int
    """Days in a row with usage, up to today or yesterday, whatever the period."""
    longestStreak: int
    rows: list[HeatmapRow] | None
    logs: int
    """How many files were found."""
    folders: list[str]
    """Where they were looked for."""
    skipped: SkippedLogRows
