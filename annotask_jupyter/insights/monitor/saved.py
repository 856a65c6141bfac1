"""The monitor's two files. Both are private: a cloned repository must not choose searches that cost money."""

from datetime import datetime

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.models import Model, OpenModel
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.monitor.model import MonitorPolicy, MonitorPost, MonitorUsage, WindowDays

SETTINGS_FILE = "monitor-config.json"
CACHE_FILE = "monitor-cache.json"


class Question(Model):
    """All that decides what X answers."""

    terms: list[str]
    days: WindowDays
    pages: int


class Settings(OpenModel):
    queryTerms: list[str] = Field(default_factory=list)
    refreshPolicy: MonitorPolicy = Field(default_factory=MonitorPolicy)
    bearerToken: str = Field(default="", repr=False)
    tokenSavedAt: datetime | None = None

    @property
    def is_on(self) -> bool:
        return bool(self.bearerToken and self.queryTerms)

    @property
    def question(self) -> Question:
        policy = self.refreshPolicy
        return Question(
            terms=sorted(self.queryTerms), days=policy.searchWindowDays, pages=policy.maxPagesPerTerm
        )

    def asks_as(self, other: "Settings") -> bool:
        return (self.question, self.bearerToken) == (other.question, other.bearerToken)


class Setback(Model):
    question: Question
    message: str
    count: int
    """Failures in a row."""
    retryAt: datetime


class Cache(Model):
    question: Question | None = None
    fetchedAt: datetime | None = None
    posts: list[MonitorPost] = Field(default_factory=list)
    usage: MonitorUsage | None = None
    setback: Setback | None = None
    limitedUntil: datetime | None = None
    """The end of a rate limit's window in which no request is left."""


def settings(project: Project) -> Settings:
    return documents.read_model(project.private / SETTINGS_FILE, Settings)


def cache(project: Project) -> Cache:
    return documents.read_model(project.private / CACHE_FILE, Cache)
