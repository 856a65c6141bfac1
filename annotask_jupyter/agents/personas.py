"""Who takes which type of task, and what the project adds for each in `agents.json`."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from annotask_jupyter.agents.provider import Effort, ProviderId
from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Model, OpenModel, Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.project import Project

FILE = "agents.json"
_ID = re.compile(r"[a-z0-9-]{1,64}")


@dataclass(frozen=True)
class _BuiltIn:
    name: str
    takes: str
    role: str
    types: tuple[str, ...] = ()
    effort: Effort | None = None


_BUILT_IN = {
    "general": _BuiltIn(
        "General",
        "Every task that no other persona takes",
        "You are a developer on this project. Reuse its components and conventions before you"
        " add any of your own.",
    ),
    "python": _BuiltIn(
        "Python developer",
        "Notes on Python files and their templates. What is left empty comes from General",
        "You are a Python developer on this project. Work out which view, callback or template produces"
        " what the reviewer saw, and change it there.",
    ),
    "analyst": _BuiltIn(
        "Analyst",
        "Notes on notebooks. What is left empty comes from General",
        "You are a careful data analyst. A number must be right before it looks right, and the notebook"
        " must still run from top to bottom when you are done.",
    ),
    "designer": _BuiltIn(
        "Designer",
        "Style and theme changes",
        "You look after this project's visual design. Put each value where the design system keeps it,"
        " and keep every theme readable.",
        ("style_update", "theme_update"),
        "medium",
    ),
    "a11y": _BuiltIn(
        "Accessibility",
        "Accessibility findings",
        "You are an accessibility specialist. A fix counts when it helps someone who uses a keyboard or a"
        " screen reader, not when a checker falls silent.",
        ("a11y_fix",),
        "high",
    ),
    "bug-hunter": _BuiltIn(
        "Bug hunter",
        "Errors and slow pages",
        "You track down faults. Find the cause from the evidence before you edit, and mend that cause.",
        ("error_fix", "perf_fix"),
        "high",
    ),
}
_BY_SETTING = {"notebook": "analyst", "python_app": "python", None: "general"}
_PYTHON_APP_FILES = (".py", ".jinja", ".jinja2", ".j2")


def _none_if_unknown(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    """The file may come from a version that knows other providers. That must not stop every run."""
    with suppress(ValidationError):
        return check(value)
    return None


class AgentConfig(OpenModel):
    projectDirections: str = ""
    providerId: Annotated[ProviderId | None, WrapValidator(_none_if_unknown)] = None
    model: str | None = None
    effort: Annotated[Effort | None, WrapValidator(_none_if_unknown)] = None


class AgentConfigs(OpenModel):
    version: int = 1
    agents: dict[str, AgentConfig] = Field(default_factory=dict)


class Persona(Model):
    id: str
    name: str
    takes: str
    role: str
    """What it is told about itself, before the project's directions."""
    projectDirections: str
    providerId: ProviderId | None
    """Null where the project pins none, as for `model` and `effort`."""
    model: str | None
    effort: Effort | None
    usualEffort: Effort | None
    """For when neither it nor the settings name an effort."""


class Personas(Model):
    personas: list[Persona]


class GetConfigs(Model):
    persona_id: str | None = None
    """Over MCP and the CLI, only this persona's entry."""


class SetConfig(Model):
    persona_id: str
    projectDirections: str | None = Field(default=None, max_length=100_000)
    providerId: ProviderId | Literal[""] | None = None
    """An empty text removes the pin, as for `model` and `effort`."""
    model: str | None = Field(default=None, max_length=200)
    effort: Effort | Literal[""] | None = None


def _read(project: Project) -> AgentConfigs:
    return documents.read_model(project.store / FILE, AgentConfigs)


def _stored(project: Project) -> Json:
    """The file as it was written, once it is known to have the right shape."""
    _read(project)
    return {"version": 1, "agents": {}} | (documents.read_json(project.store / FILE) or {})


def _persona(configs: AgentConfigs, persona_id: str) -> Persona:
    built_in, config = _BUILT_IN[persona_id], configs.agents.get(persona_id, AgentConfig())
    return Persona(
        id=persona_id,
        name=built_in.name,
        takes=built_in.takes,
        role=built_in.role,
        projectDirections=config.projectDirections,
        providerId=config.providerId,
        model=config.model or None,
        effort=config.effort,
        usualEffort=built_in.effort,
    )


def setting_of(task: Json) -> Literal["notebook", "python_app"] | None:
    file = str(task.get("file") or "").lower()
    if file.endswith(".ipynb"):
        return "notebook"
    is_template = file.endswith((".html", ".htm")) and "templates" in file.split("/")
    return "python_app" if is_template or file.endswith(_PYTHON_APP_FILES) else None


def for_task(project: Project, task: Json) -> Persona:
    configs = _read(project)
    for persona_id, built_in in _BUILT_IN.items():
        if task.get("type") in built_in.types:
            return _persona(configs, persona_id)
    general = _persona(configs, "general")
    own = _persona(configs, _BY_SETTING[setting_of(task)])
    own.projectDirections = own.projectDirections or general.projectDirections
    own.effort = own.effort or general.effort
    if not own.providerId:  # a model's name means something to one provider only
        own.providerId, own.model = general.providerId, own.model or general.model
    return own


def _present(configs: Json, args: GetConfigs) -> Json:
    if args.persona_id is None:
        return configs
    missing = {"projectDirections": "", "not_configured": True}
    return {"persona_id": args.persona_id, **configs["agents"].get(args.persona_id, missing)}


@operation(
    "agents.configs",
    access="agent",
    route=Route("GET", "agent-configs"),
    tool=Tool("annotask_get_agent_directions", present=_present, in_runs=False),
    command=Command("agent-directions", positional=("persona_id",)),
)
def get_configs(call: Call, args: GetConfigs) -> Stored[AgentConfigs]:
    """The project's own directions for each persona: general, python, analyst, designer, a11y, bug-hunter."""
    return Stored(jsonio.encode(_stored(call.project)))


@operation("agents.set_config", access="user", route=Route("PATCH", "agent-configs/{persona_id}"))
def set_config(call: Call, args: SetConfig) -> Stored[AgentConfigs]:
    """Change one persona's directions, provider, model or effort."""
    if not _ID.fullmatch(args.persona_id):
        raise AnnotaskError("invalid_id", "persona_id: use up to 64 lower-case letters, digits and hyphens")
    if not (changes := args.model_dump(exclude_unset=True, exclude={"persona_id"})):
        raise AnnotaskError("invalid_body", "body: give projectDirections, providerId, model or effort")
    with call.project.lock():
        configs = _stored(call.project)
        entry = configs["agents"].get(args.persona_id, {}) | changes
        pins = {name: value for name, value in entry.items() if value or name not in changes}
        configs["agents"][args.persona_id] = {"projectDirections": ""} | pins
        documents.write_json(call.project.store / FILE, configs)
    call.project.events.emit("personas:updated")
    return Stored(jsonio.encode(configs))


@operation("agents.personas", access="user", route=Route("GET", "agent/personas"))
def list_personas(call: Call, args: Empty) -> Personas:
    """The personas, with what this project has set for each."""
    configs = _read(call.project)
    return Personas(personas=[_persona(configs, persona_id) for persona_id in _BUILT_IN])
