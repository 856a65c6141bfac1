"""`deck.json`: what the Markdown files do not say."""

from contextlib import AbstractContextManager

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.models import OpenModel
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck.model import Octopus, TentacleScope, TentacleStatus

FILE = "deck.json"
UPDATED = "deck:updated"


class Link(OpenModel):
    """How a task's todo is found again."""

    text: str
    key: str
    isUnique: bool


class Record(OpenModel):
    color: str | None = None
    status: TentacleStatus = "idle"
    octopus: Octopus = Field(default_factory=Octopus)
    scope: TentacleScope = Field(default_factory=TentacleScope)
    tasks: dict[str, Link] = Field(default_factory=dict)


class Records(OpenModel):
    tentacles: dict[str, Record] = Field(default_factory=dict)
    imported: list[str] = Field(default_factory=list)
    """So that a tentacle which was imported and then deleted stays deleted."""

    def of(self, tentacle_id: str) -> Record:
        return self.tentacles.setdefault(tentacle_id, Record())


def read(project: Project) -> Records:
    return documents.read_model(project.store / FILE, Records)


def editing(project: Project) -> AbstractContextManager[Records]:
    return project.editing(project.store / FILE, Records, UPDATED)
