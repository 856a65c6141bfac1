"""What the page showed when a task's own check was run again."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from annotask_jupyter.core.models import Model
from annotask_jupyter.core.redaction import redact_text

LIST_LIMIT = 2000
VerdictState = Literal["gone", "still_there", "unchecked"]
FindingKey = Annotated[str, Field(min_length=1, max_length=2000)]
# The page has a say in these, and its verbosity must not cost the verdict.
Words = Annotated[str, AfterValidator(lambda text: redact_text(text)[:500])]

_FINDING_TITLES = {"gone": "The finding is gone", "still_there": "The finding is still there"}
_CHANGE_TITLES = {"gone": "The page shows the change", "still_there": "The page does not show all of it"}


class VerdictPart(Model):
    """One element or value, where a task has several."""

    label: Words
    state: VerdictState
    detail: Words | None = None


class Sighting(Model):
    key: FindingKey
    """The same for the same fault, wherever its line moves."""
    title: Words
    file: Words | None = None
    line: int | None = None


class Observation(Model):
    state: VerdictState
    """For a style, token or wireframe task, `gone` means that the page shows what was asked for."""
    message: Words
    """What was seen, or why nothing could be."""
    parts: list[VerdictPart] = Field(default_factory=list, max_length=LIST_LIMIT)


class Recheck(Observation):
    title: str
    new: list[Sighting] = Field(default_factory=list)
    """Findings that the page did not have when the task was made."""
    at: int
    snapshot: str | None = None
    """The snapshot of the source that the page was showing."""
    files: str | None = None
    """A digest of the project's files at that time."""
    laterEdits: bool = False
    """Whether the source had changed since the round ended."""
    changedSince: bool = False
    """Whether the files have changed since. Worked out for an open task's last round only."""

    @property
    def lines(self) -> list[str]:
        since = " The files have changed since." if self.changedSince else ""
        open_parts = [part for part in self.parts if part.state != "gone"]
        return [
            f"{self.title}. {self.message}{since}",
            *(f"- {': '.join(filter(None, (part.label, part.detail)))}" for part in open_parts[:20]),
            *(f"New: {found.title}{_place(found)}" for found in self.new[:20]),
        ]


def _place(found: Sighting) -> str:
    return f" ({':'.join(str(part) for part in (found.file, found.line) if part)})" if found.file else ""


def title_of(state: VerdictState, *, is_finding: bool) -> str:
    return (_FINDING_TITLES if is_finding else _CHANGE_TITLES).get(state, "It could not be checked")
