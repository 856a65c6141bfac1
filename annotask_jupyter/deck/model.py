"""The shapes of the deck. Names and casing are Octogent's."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from annotask_jupyter.core.models import Model, OpenModel, not_blank
from annotask_jupyter.core.names import Name

DEFAULT_COLOR = "#d4a017"
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")


def one_line(text: str) -> str:
    if _CONTROL.search(text := text.strip()):
        raise ValueError("must be one line, with no control characters")
    return text.replace("\xa0", " ")  # as it will be read


def _markdown_name(name: str) -> str:
    if not name.lower().endswith(".md"):
        raise ValueError("must end in .md")
    return name


def _skill_name(name: str) -> str:
    if "`" in name:
        raise ValueError("may not hold a backtick")
    return name


Line = Annotated[str, Field(max_length=4000), AfterValidator(one_line)]
TodoText = Annotated[Line, AfterValidator(not_blank)]
FileName = Annotated[Name, AfterValidator(_markdown_name)]
SkillNames = Annotated[list[Annotated[Line, AfterValidator(_skill_name)]], Field(max_length=200)]
Color = Annotated[str, Field(pattern=r"^(#[0-9a-fA-F]{3,8}|[a-zA-Z]{3,30})$")]
TentacleStatus = Literal["idle", "active", "blocked", "needs-review"]


class Octopus(OpenModel):
    animation: Line | None = None
    expression: Line | None = None
    accessory: Line | None = None
    hairColor: Line | None = None


class TentacleScope(OpenModel):
    paths: list[str] = Field(default_factory=list)
    tags: list[str] = Field(default_factory=list)


class TodoItem(Model):
    text: str
    done: bool


class Todos(Model):
    total: int
    done: int
    items: list[TodoItem]


class Tentacle(Model):
    tentacleId: str
    displayName: str
    description: str
    status: TentacleStatus
    """It follows the tasks of its todos."""
    color: str | None
    octopus: Octopus
    scope: TentacleScope
    vaultFiles: list[str]
    todoTotal: int
    todoDone: int
    todoItems: list[TodoItem]
    suggestedSkills: list[str]
    path: str
    """Its folder, relative to the project. One under `.octogent/` is copied before its first change."""
    problem: str | None
    """Why one of its files cannot be read."""


class PlacedTodo(TodoItem):
    key: str
    """Send it as `expectedKey`. It tells equal texts apart."""
    depth: int
    section: str
    """The heading above it."""
    taskId: str | None
    """Its open task."""


class TentacleDetail(Tentacle):
    todos: list[PlacedTodo]


class TentacleRef(Model):
    tentacle_id: Name


class TodoRef(TentacleRef):
    itemIndex: int = Field(strict=True)
    """From 0, in the file's order, done items included."""
    expectedText: str | None = None
    """The text that you saw at that index. Without it, the list that you were last sent is compared."""
    expectedKey: str | None = None
