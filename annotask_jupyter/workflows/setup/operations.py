"""The first-run steps: reading them, doing one, and putting the card away."""

from annotask_jupyter.agents import settings
from annotask_jupyter.agents.provider import Detection
from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Empty, Model, OpenModel
from annotask_jupyter.core.operations import Call, octogent_route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import folders, records
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.setup import checks
from annotask_jupyter.workflows.setup.checks import SetupStep, Subject

UPDATED = "setup:updated"
_FILE = "setup.json"


class SetupStatus(Model):
    isFirstRun: bool
    """The project has had no task and no tentacle."""
    shouldShowSetupCard: bool
    hasAnyTentacles: bool
    tentacleCount: int
    nextStepId: str | None
    steps: list[SetupStep]


class RunSetupStep(Model):
    step_id: str


class _Choices(OpenModel):
    isDismissed: bool = False


def _answers(project: Project) -> dict[str, Detection]:
    """What each CLI last said. A login can end, so this is not kept across restarts."""
    return {}


def _has_had_tasks(project: Project) -> bool:
    return bool(project.service(TaskStore).read().entries) or any(project.store.glob("archive/*.json"))


def _own_steps(has_had_tasks: bool, tentacles: int) -> list[SetupStep]:
    curl = Subject(id="check-curl", title="curl", description="Octogent's hooks call it.")
    task = Subject(id="create-task", title="First task", description="Say what should change, and where.")
    deck = Subject(id="create-tentacles", title="Tentacles", description="Split larger work into areas.")
    pin = "Open your app or a notebook, press Pin, and click what should change."
    return [
        curl.found("done", "Not needed: the hooks here do not use it."),
        task.found("done", "You have made one.")
        if has_had_tasks
        else task.found("todo", "None yet.", None, pin),
        deck.found("done", f"The deck has {tentacles}.")
        if tentacles
        else deck.found(
            "todo", "None yet.", None, "Make one on the Deck page.", "annotask tentacle create NAME"
        ),
    ]


def _next(project: Project, steps: list[SetupStep]) -> SetupStep | None:
    wanted = [step for step in steps if step.required]
    agents = [step for step in steps if step.providerId]
    if not (any(step.complete for step in agents) or settings.read(project).providerId):
        wanted.append(min(agents, key=lambda step: step.state == "absent"))
    wanted += [step for step in steps if step.id == "create-task"]
    return next((step for step in wanted if not step.complete), None)


def _status(project: Project) -> SetupStatus:
    from annotask_jupyter.agents.clis import PROVIDERS

    answers, tentacles = project.service(_answers), len(folders.everywhere(project))
    has_had_tasks = _has_had_tasks(project)
    steps = [
        checks.workspace(project),
        checks.gitignore(project),
        checks.git_program(project),
        *(checks.agent(cli, answers.get(cli.id)) for cli in PROVIDERS),
        *_own_steps(has_had_tasks, tentacles),
    ]
    # deck.json appears with the first tentacle, and outlives it.
    is_first_run = not (has_had_tasks or tentacles or (project.store / records.FILE).exists())
    is_wanted = is_first_run or any(step.required and not step.complete for step in steps)
    is_dismissed = documents.read_model(project.private / _FILE, _Choices).isDismissed
    following = _next(project, steps)
    return SetupStatus(
        isFirstRun=is_first_run,
        shouldShowSetupCard=is_wanted and not is_dismissed,
        hasAnyTentacles=bool(tentacles),
        tentacleCount=tentacles,
        nextStepId=following.id if following else None,
        steps=steps,
    )


def _ignore_store(project: Project) -> None:
    with project.lock():
        if not checks.gitignore(project).complete:
            # First, so that the user's own exceptions below it still hold.
            documents.write_bytes(project.store / ".gitignore", b"*\n" + checks.ignore_rules(project))


@operation("setup.status", access="user", prefers_server=True, route=octogent_route("GET", "setup"))
def status(call: Call, args: Empty) -> SetupStatus:
    """What is in place for a first task, and the next step. It starts no agent CLI and writes nothing."""
    return _status(call.project.main)


@operation("setup.run", access="user", runs_code=True, route=octogent_route("POST", "setup/steps/{step_id}"))
def run_step(call: Call, args: RunSetupStep) -> SetupStatus:
    """Do one step: make the store, have git ignore it, or ask an agent CLI for its version and login."""
    from annotask_jupyter.agents.clis import PROVIDERS

    project = call.project.main
    if args.step_id == "initialize-workspace":
        if checks.workspace(project).state != "problem":
            project.ensure_store()
    elif args.step_id == "ensure-gitignore":
        _ignore_store(project)
    elif cli := next((cli for cli in PROVIDERS if args.step_id == f"check-{cli.program}"), None):
        project.service(_answers)[cli.id] = cli.detect(project)
    found = _status(project)
    if args.step_id not in (known := [step.id for step in found.steps]):
        raise AnnotaskError("not_found", f"step_id: must be one of {', '.join(known)}")
    project.events.emit(UPDATED)
    return found


@operation("setup.dismiss", access="user", prefers_server=True, route=octogent_route("POST", "setup/dismiss"))
def dismiss(call: Call, args: Empty) -> SetupStatus:
    """Stop showing the first-run card in this project."""
    project = call.project.main
    choices = documents.read_model(project.private / _FILE, _Choices)
    choices.isDismissed = True
    project.write_private(_FILE, choices)
    project.events.emit(UPDATED)
    return _status(project)
