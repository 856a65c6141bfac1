"""The shapes of tasks. Names and casing are upstream Annotask's."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from annotask_jupyter.core.callers import Mode
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model, OpenModel

STATUSES = ("pending", "in_progress", "applied", "review", "accepted", "denied", "needs_info", "blocked")
TASK_ID_PATTERN = r"^task-[A-Za-z0-9_-]{1,120}$"


def _known_status(value: object) -> object:
    if value not in STATUSES:
        raise ValueError(f"Invalid status. Must be one of: {', '.join(STATUSES)}")
    return value


def _plain_path(path: str) -> str:
    if ":" in path or "\0" in path or "//" in path or path.startswith("\\\\"):
        raise ValueError("must be a path in the project, not a URL, a drive or a network share")
    return path


Status = Annotated[
    Literal["pending", "in_progress", "applied", "review", "accepted", "denied", "needs_info", "blocked"],
    BeforeValidator(_known_status),
]
TaskType = Literal[
    "annotation",
    "section_request",
    "style_update",
    "theme_update",
    "a11y_fix",
    "error_fix",
    "perf_fix",
    "wireframe_apply",
]
Action = Literal["accepted", "denied", "answered", "undone", "redone", "reopened"]
SourcePath = Annotated[str, Field(max_length=1024), AfterValidator(_plain_path)]
ScreenshotName = Annotated[str, Field(pattern=r"^[a-zA-Z0-9_-]{1,200}\.png$")]


class Question(OpenModel):
    id: str
    text: str
    type: Literal["text", "choice"] = "text"
    options: list[str] | None = None

    @model_validator(mode="after")
    def _choice_has_options(self) -> Self:
        if self.type == "choice" and not self.options:
            raise ValueError("a choice question needs options")
        return self


class Answer(OpenModel):
    id: str
    value: str


class AgentFeedback(OpenModel):
    """One set of questions from the agent, with the reviewer's answers once there are any."""

    asked_at: int
    message: str | None = None
    questions: list[Question] = Field(min_length=1)
    answered_at: int | None = None
    answers: list[Answer] | None = None


class TokenUsage(OpenModel):
    inputTokens: int = 0
    outputTokens: int = 0
    cacheReadTokens: int | None = None
    cacheCreationTokens: int | None = None


class Author(Model):
    """The server sets it."""

    role: Literal["user", "agent"]
    name: str | None = None
    """The person's login name. A local server, whose one token has no owner, records none."""


class Decision(Model):
    action: Action
    by: Author
    at: int


class Fingerprint(Model):
    """A source line and its neighbours, by which the line is found again after the file changes."""

    line: int
    text: str
    rank: int = Field(ge=0)
    count: int
    """It was number `rank`, from 0, of `count` lines with that text."""
    above: list[str]
    below: list[str]


class CellTarget(OpenModel):
    """What was pinned in the notebook that is the task's `file`. Its `line` counts within the cell."""

    id: str
    kind: Literal["cell", "lines", "markdown", "region", "table", "point", "widget", "error"] = "cell"
    index: int | None = None
    """Where the cell was at the time, from 0."""
    end_line: int | None = None
    output: int | None = None
    """Which of the cell's outputs, from 0."""
    text: str | None = None
    """The selected or rendered text."""
    region: Json | None = None
    """`x`, `y`, `width` and `height`, as fractions of the picture."""
    table: Json | None = None
    """`row` (its label), `column` and `value`. A pin on a whole row or column has only that."""
    point: Json | None = None
    """`trace`, `trace_name`, `index`, `x` and `y`."""
    widget: Json | None = None
    """`class_name` and `description`. The server then points `id` and `line` at the code that made it."""
    shown_in: str | None = None
    """The cell that displays a widget, if another one made it."""


class _Editable(Model):
    """Set when a task is made, and changeable later."""

    mfe: str | None = None
    """The micro-frontend that the task belongs to."""
    screenshot: ScreenshotName | None = None
    intent: str | None = None
    action: str | None = None
    context: Json | None = None
    """Facts about the target, such as `element_tag` and `element_text`."""
    viewport: Json | None = None
    color_scheme: Json | str | None = None
    interaction_history: Json | None = None
    data_context: Json | None = None
    screenshot_meta: Json | None = None
    permissionMode: Mode | None = None


class _Target(Model):
    file: SourcePath | None = None
    """The source file, relative to the project."""
    line: int | None = Field(default=None, ge=0, le=2**31)
    """Counted from 1; 0 means unknown."""
    precision: Literal["exact", "approximate"] | None = None
    """Whether `line` is known to be where the pinned element was written."""
    precision_note: str | None = None
    """Why it is approximate."""
    cell: CellTarget | None = None
    component: str | None = None
    route: str | None = None
    placement: Any = None
    visual: Json | None = None


class _Outcome(Model):
    notes: str | None = None
    feedback: str | None = None
    """Why the reviewer denied the work."""
    blocked_reason: str | None = None
    """Why the task cannot be done. Unless `status` is given, this sets it to blocked."""
    resolution: str | None = None
    """What was changed, in a sentence or two, for the reviewer."""
    agent_feedback: list[AgentFeedback] | None = None


class TaskWorktree(Model):
    id: str
    branch: str
    folder: str
    """The project's folder in the worktree."""


class Task(_Target, _Editable, _Outcome, OpenModel):
    id: str
    type: str
    description: str
    status: str
    createdAt: int
    updatedAt: int
    archivedAt: int | None = None
    createdBy: Author | None = None
    decisions: list[Decision] | None = None
    """Oldest first."""
    anchor: Fingerprint | None = None
    tokenUsage: TokenUsage | None = None
    worktree: TaskWorktree | None = None
    """Its changes are made there, and reach the user's folder only with Accept."""


class TaskRef(Model):
    task_id: str


class GetTask(TaskRef):
    archived: bool = False
    """Look in the archive too."""


class CreateTask(_Target, _Editable):
    type: TaskType
    description: str
    """What should change, in Markdown."""


class UpdateTask(TaskRef, _Editable, _Outcome):
    status: Status | None = None
    description: str | None = None
    questions: list[Question] | None = Field(default=None, min_length=1)
    """Questions for the reviewer. Unless `status` is given, this sets it to needs_info."""
    question_context: str | None = None
    """Markdown shown above the questions."""


class ListTasks(Model):
    status: Status | None = None
    mfe: str | None = None
    """Tasks of this micro-frontend, and those that belong to none."""
    archived: bool = False
    """List the archive instead of the open tasks."""
    detail: bool = False
    """Over MCP and the CLI, give whole tasks instead of summaries."""
    limit: int | None = Field(default=None, ge=1, le=500)
    offset: int = Field(default=0, ge=0)


class TaskList(Model):
    version: str
    logSeq: int
    """The place in the log that this list is at least as new as."""
    total: int
    """How many tasks match, before `limit` and `offset`."""
    tasks: list[Task]


class TasksChanged(Model):
    """The data of the `tasks:changed` event."""

    logSeq: int
    tasks: list[Task]
    removed: list[str]


class Deleted(Model):
    deleted: str
