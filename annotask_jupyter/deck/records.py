"""`deck.json`: what the Markdown files do not say."""

from collections.abc import Iterator
from contextlib import contextmanager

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


@contextmanager
def editing(project: Project) -> Iterator[Records]:
    with project.lock():
        records = read(project)
        before = records.model_dump()
        yield records
        if records.model_dump() != before:
            with project.changing(project.store / FILE):
                documents.write_json(project.store / FILE, records)
            project.events.emit(UPDATED)
