"""What goes in and out of the app operations."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project

AppState = Literal["starting", "running", "failed", "exited"]
Port = Annotated[int, Field(ge=1, le=65535, strict=True)]


class Home(NamedTuple):
    """The folder whose code an app runs: the project's, or a task's worktree."""

    place: Project
    task_id: str | None = None


class App(Model):
    id: str
    command: list[str] | None
    """Null for an app that was already running, and that we only attached to."""
    cwd: str
    """The command's folder, relative to the project."""
    port: int | None
    """The app's own port, once it is known."""
    proxyPort: int
    mfe: str | None = None
    taskId: str | None = None
    """Set for a copy that runs in this task's worktree."""
    state: AppState
    error: str | None = None
    notices: list[str] = Field(default_factory=list)
    """What could not be stamped, and why. Lines from there are approximate."""
    exitCode: int | None = None
    """Set once the command has ended. Negative for a signal."""
    startedAt: int


class AppList(Model):
    apps: list[App]


class ListApps(Model):
    taskId: str | None = None
    """List the apps in this task's worktree, in place of those in your folder."""


class StartApp(Model):
    command: list[str] | None = Field(default=None, min_length=1)
    """The program and its arguments. No shell reads them."""
    port: Port | None = None
    """Alone: attach to the app on this loopback port. With a command: the port to wait for."""
    cwd: str = "."
    """The command's folder, inside the project."""
    env: dict[str, str] | None = None
    """The command's whole environment, in place of the server's."""
    # With the length in the pattern, compiling it holds up every thread for 25 ms.
    mfe: str | None = Field(default=None, max_length=100, pattern=r"^[\w@][\w@./-]*$")
    """The app's id as a micro-frontend. Its elements, and so their tasks, carry it."""
    waitSeconds: float = Field(default=30, gt=0, le=3600)
    """How long the command may take to open a port before that is reported."""

    @model_validator(mode="after")
    def _names_an_app(self) -> Self:
        if self.command is None and self.port is None:
            raise ValueError("give a command to start, or the port of a running app")
        return self


class AppId(Model):
    app_id: str


class ReadLog(AppId):
    after: int = Field(default=0, ge=0)
    """The `next` of an earlier reply, to get only what is new."""


class AppLog(Model):
    app: App
    text: str
    """Standard output and standard error, without colour codes."""
    next: int
    truncated: bool
    """Whether output before `text` was dropped."""
