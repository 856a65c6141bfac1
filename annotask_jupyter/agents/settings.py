"""How agents run in a project. It is in the private folder, where no repository and no agent can set it."""

from pathlib import Path

from pydantic import Field, ValidationError

from annotask_jupyter.agents.provider import Effort, Mode, ProviderId
from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import invalid_input
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Model
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.project import Project

DAY_SECONDS = 86_400


class AgentSettings(Model):
    providerId: ProviderId | None = None
    """Null until the user has chosen one."""
    models: dict[ProviderId, str] = Field(default_factory=dict)
    """The model for each provider. One that is not listed uses its own default."""
    effort: Effort = "auto"
    mode: Mode = "default"
    autoRun: bool = False
    """Run a task when the reviewer makes it, denies it or answers its question."""
    sideBySide: int = Field(default=1, ge=1, le=4)
    """How many runs may share the folder. Above 1, their changes can no longer be told apart."""
    idleSeconds: int = Field(default=300, ge=1, le=DAY_SECONDS)
    totalSeconds: int = Field(default=1800, ge=1, le=DAY_SECONDS)
    checkCommand: str = Field(default="", max_length=4000)
    """A shell command, such as `pytest -q`, that runs after each round."""
    checkSeconds: int = Field(default=600, ge=1, le=DAY_SECONDS)
    checkRetries: int = Field(default=0, ge=0, le=5)
    """How many times in a row a failed check goes back to the agent."""


class ChangeSettings(Model):
    changes: Json
    """The fields to set."""


def _file(project: Project) -> Path:
    return project.private / "agent-settings.json"


def read(project: Project) -> AgentSettings:
    return documents.read_model(_file(project), AgentSettings)


@operation("agents.settings", access="user", route=Route("GET", "agent/settings"))
def get_settings(call: Call, args: Empty) -> AgentSettings:
    """How agents run in this project."""
    return read(call.project)


@operation("agents.set_settings", access="user", grants=True, route=Route("PATCH", "agent/settings"))
def set_settings(call: Call, args: ChangeSettings) -> AgentSettings:
    """Change how agents run in this project."""
    project = call.project
    with project.lock():
        try:
            settings = AgentSettings.model_validate(read(project).model_dump() | args.changes, extra="forbid")
        except ValidationError as problem:
            raise invalid_input(problem) from None
        project.write_private(_file(project).name, settings)
    project.events.emit("settings:updated")
    return settings
