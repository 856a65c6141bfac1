"""How to go about each type of task, and about notebooks and Python apps."""

from importlib.resources import files
from typing import Literal

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.models import Model, Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.tasks.model import TaskType

Topic = Literal[TaskType, "notebook", "python_app"]
_FILES = {
    "annotation": "ANNOTATION.md",
    "section_request": "SECTION_REQUEST.md",
    "style_update": "STYLE_UPDATE.md",
    "theme_update": "THEME_UPDATE.md",
    "a11y_fix": "A11Y_RULES.md",
    "error_fix": "ERROR_FIX.md",
    "perf_fix": "PERF_FIX.md",
    "wireframe_apply": "WIREFRAME_APPLY.md",
    "notebook": "NOTEBOOK.md",
    "python_app": "PYTHON_APP.md",
}


class GetPlaybook(Model):
    task_type: Topic
    """A type of task, or notebook, or python_app."""


class Playbook(Model):
    task_type: str
    file: str
    content: str


class GetPrompt(Model):
    task_type: Topic | None = None
    """Adds this playbook."""


class SystemPrompt(Model):
    prompt: str
    taskType: str | None


def page(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8").strip()


def playbook(topic: object) -> str:
    """Empty for a type that we do not know, which an old store may hold."""
    return page(_FILES[topic]) if isinstance(topic, str) and topic in _FILES else ""


@operation(
    "agents.playbook",
    access="agent",
    route=Route("GET", "playbook"),
    tool=Tool("annotask_get_playbook", in_runs=False),
    command=Command("playbook", positional=("task_type",)),
)
def get_playbook(call: Call, args: GetPlaybook) -> Playbook:
    """How to go about a type of task, a notebook or a Python app. Read it before your first such task."""
    return Playbook(task_type=args.task_type, file=_FILES[args.task_type], content=playbook(args.task_type))


@operation("agents.system_prompt", access="agent", route=Route("GET", "system-prompt"))
def get_system_prompt(call: Call, args: GetPrompt) -> Stored[SystemPrompt]:
    """What an embedded agent is told before its task. A run adds its persona and the project's directions."""
    prompt = "\n\n".join(filter(None, (page("RUN.md"), playbook(args.task_type))))
    return Stored(jsonio.encode({"prompt": prompt, "taskType": args.task_type}))
