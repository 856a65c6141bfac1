"""Setting a task's worktree up, and trying its result."""

from pydantic import Field

from annotask_jupyter.apps.models import App, StartApp
from annotask_jupyter.apps.operations import apps_of
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Empty, Model
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.review.history import Check
from annotask_jupyter.tasks.model import TaskRef
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.isolation import omissions, setup
from annotask_jupyter.workflows.isolation.omissions import Omission
from annotask_jupyter.workflows.isolation.setup import Setup


class SetupOffer(Model):
    isConfirmed: bool
    unavailable: str | None = None
    """Why this project can have no worktrees, and what to do about it."""
    omitted: list[Omission]
    """With the confirmed choice for each, or until then with a suggestion."""
    command: str


class ConfirmSetup(Setup):
    suggested: bool = False
    """Take the suggestions, wherever `paths` and `command` say nothing."""


class Readiness(Model):
    isUnderWay: bool
    isCurrent: bool
    """Whether the worktree had the set-up that is confirmed now, or else needs none."""
    problems: list[str]
    command: Check | None


class TryIt(TaskRef):
    command: list[str] | None = Field(default=None, min_length=1)
    """Without it, the one that was last tried here, or else that of your own app."""
    like: str | None = None
    """The id of your own app, if you run several."""


class Tried(Model):
    app: App | None
    """Null if no command is known."""


def _offer(project: Project) -> SetupOffer:
    from annotask_jupyter.deck import worktrees

    chosen = setup.confirmed(project)
    offer = SetupOffer(isConfirmed=chosen is not None, omitted=[], command=chosen.command if chosen else "")
    try:
        worktrees.check_repository(project)
        offer.omitted = omissions.survey(project, chosen.paths if chosen else None)
    except AnnotaskError as error:
        offer.unavailable = str(error)
    if not chosen:
        offer.command = omissions.suggested_command(project.root, offer.omitted)
    return offer


def _worktree(call: Call, task_id: str) -> Project:
    call.project.service(TaskStore).get(task_id)
    if (place := call.project.place_of(task_id)) is place.main:
        raise AnnotaskError("conflict", "task_id: this task has no worktree")
    if not place.root.is_dir():
        raise AnnotaskError(
            "conflict", "task_id: this task's worktree has been removed. Update it to get it back."
        )
    return place


def _readiness(place: Project) -> Readiness:
    done, chosen = setup.prepared(place), setup.confirmed(place)
    return Readiness(
        isUnderWay=setup.is_under_way(place),
        isCurrent=done.setup == chosen if chosen else not omissions.any_needed(place.main),
        problems=done.problems,
        command=done.command,
    )


@operation(
    "isolation.setup", access="user", route=Route("GET", "worktree-setup"), command=Command("worktree-setup")
)
def get_setup(call: Call, args: Empty) -> SetupOffer:
    """What a snapshot omits from this project, and how a task's worktree gets it."""
    return _offer(call.project)


@operation(
    "isolation.confirm_setup",
    access="user",
    grants=True,
    route=Route("PUT", "worktree-setup"),
    command=Command("confirm-setup"),
)
def confirm_setup(call: Call, args: ConfirmSetup) -> SetupOffer:
    """Say what each new worktree gets copied or linked, and which command is run in it, as you."""
    project, chosen = call.project, Setup(paths=args.paths, command=args.command.strip())
    if "\0" in chosen.command:
        raise AnnotaskError("validation_failed", "command: must not hold a null character")
    found = omissions.omitted(project)
    if unknown := chosen.paths.keys() - {*found, *map(omissions.pattern_of, found)}:
        raise AnnotaskError("validation_failed", f"paths: {min(unknown)} is not among what a snapshot omits")
    if args.suggested:
        suggested = omissions.survey(project, None)
        chosen.paths = {one.path: one.how for one in suggested} | chosen.paths
        chosen.command = chosen.command or omissions.suggested_command(project.root, suggested)
    setup.confirm(project, chosen)
    return _offer(project)


@operation(
    "isolation.readiness",
    access="user",
    prefers_server=True,
    route=Route("GET", "tasks/{task_id}/worktree/setup"),
)
def get_readiness(call: Call, args: TaskRef) -> Readiness:
    """How the set-up of a task's worktree went."""
    return _readiness(_worktree(call, args.task_id))


@operation(
    "isolation.set_up",
    access="user",
    runs_code=True,
    route=Route("POST", "tasks/{task_id}/worktree/setup"),
    command=Command("set-up-worktree", positional=("task_id",)),
)
def set_up(call: Call, args: TaskRef) -> Readiness:
    """Run the set-up in a task's worktree again. Nothing that is there is replaced by a copy or a link."""
    from annotask_jupyter.workflows.isolation import filling, updating

    place = _worktree(call, args.task_id)
    if setup.confirmed(place) is None:
        raise AnnotaskError(
            "conflict", "This project's set-up is not confirmed. See `annotask worktree-setup`."
        )
    with place.lock():
        updating.between_rounds(place, args.task_id)
    filling.set_up(place, args.task_id)
    return _readiness(place)


@operation(
    "isolation.try",
    access="user",
    live=True,
    route=Route("POST", "tasks/{task_id}/worktree/app"),
    command=Command("try", positional=("task_id",), fields=("task_id", "like")),
)
def try_it(call: Call, args: TryIt) -> Tried:
    """Run your app from a task's worktree, beside your own. `apps:updated` tells when it is up."""
    from annotask_jupyter.workflows.isolation.trial import Trial

    place, apps = _worktree(call, args.task_id), apps_of(call)
    own = [app.id for app in apps.describe_all() if app.command and not app.taskId]
    if args.like and args.like not in own:
        raise AnnotaskError(
            "validation_failed", f"like: {args.like} is not an app that was started by a command"
        )
    like = args.like or (own[0] if len(own) == 1 else None)
    wanted = StartApp(command=args.command) if args.command else None
    return Tried(
        app=place.service(Trial).start(args.task_id, wanted, apps.get(like).request if like else None)
    )
