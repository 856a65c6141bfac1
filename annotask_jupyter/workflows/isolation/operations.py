"""What the reviewer can do about a task's worktree."""

import os
from typing import Literal

from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.deck import recovery, worktrees
from annotask_jupyter.review import isolated
from annotask_jupyter.review.history import Histories
from annotask_jupyter.review.landing import listed
from annotask_jupyter.tasks.model import TaskRef, TaskWorktree
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.isolation import places

_IGNORED_NAMED = 20


class UpdateWorktree(TaskRef):
    prefer: Literal["folder", "task"] = "folder"
    """Whose lines stay where the two clash. With `folder`, a task in review goes back to its agent."""


class Updated(Model):
    clashes: dict[str, str]
    """The files in which the two clashed, each with the reason."""
    sentBack: bool


class Include(TaskRef):
    paths: list[str] | None = None
    """Without it, all of them."""


class Included(Model):
    paths: list[str]


class IgnoredWork(Model):
    paths: list[str]
    """The first 20."""
    total: int


@operation(
    "isolation.create",
    access="user",
    runs_code=True,
    route=Route("POST", "tasks/{task_id}/worktree"),
    command=Command("isolate", positional=("task_id",)),
)
def create(call: Call, args: TaskRef) -> TaskWorktree:
    """Give a task a worktree with your files as they are now. An agent started there works on that copy."""
    places.isolate(call.project, args.task_id)
    return TaskWorktree(**call.project.service(TaskStore).get(args.task_id).task()["worktree"])


@operation(
    "isolation.update",
    access="user",
    runs_code=True,
    route=Route("POST", "tasks/{task_id}/worktree/update"),
    command=Command("update-worktree", positional=("task_id",)),
)
def update(call: Call, args: UpdateWorktree) -> Updated:
    """Put a task's changes on top of your files as they are now. Your folder is not touched."""
    from annotask_jupyter.workflows.isolation import updating

    store, place = call.project.service(TaskStore), call.about(args.task_id).project
    if not place.root.is_dir():
        place = places.isolate(place, args.task_id)
    with store.holding(args.task_id) as task:
        clashes = updating.update(place, args.task_id, args.prefer)
        goes_back = bool(clashes) and args.prefer == "folder" and task.get("status") == "review"
        if goes_back:
            number = len(place.service(Histories).load(args.task_id).rounds)
            feedback = (
                f"The project changed while you worked, and clashed with your change: {listed(clashes)}."
                " Your files now have the project's version of those places, and the rest of your change."
                " Read them again, and redo what is missing without undoing the newer work."
                f" Rounds up to {number} in annotask_get_review show what you had."
            )
            store.update(args.task_id, {"status": "denied", "feedback": feedback}, call.caller)
    return Updated(clashes=clashes, sentBack=goes_back)


@operation(
    "isolation.include",
    access="user",
    route=Route("POST", "tasks/{task_id}/worktree/include"),
    command=Command("include", positional=("task_id",)),
)
def include(call: Call, args: Include) -> Included:
    """Add to a task's diff what changed in its worktree outside the rounds, such as your own edits."""
    from annotask_jupyter.workflows.isolation import updating

    return Included(paths=updating.include(call.about(args.task_id).project, args.task_id, args.paths))


@operation("isolation.ignored", access="user", route=Route("GET", "tasks/{task_id}/worktree/ignored"))
def ignored(call: Call, args: TaskRef) -> IgnoredWork:
    """Ignored files in a task's worktree that differ from yours. Accept keeps them as recovered work."""
    place = call.about(args.task_id).project
    isolation = places.isolation_of(place, args.task_id)
    worktree = worktrees.find(place.main, isolation.id) if isolation else None
    if not worktree or not worktree.is_whole:
        return IgnoredWork(paths=[], total=0)
    found = recovery.ignored_work(place.main, worktree, has_ref=False)
    brought = {step.path for step in isolated.own_steps(place.service(Histories).load(args.task_id))}
    relative = (os.path.relpath(worktree.path / path, worktree.folder) for path in found)
    paths = sorted({path.replace(os.sep, "/") for path in relative} - brought)
    return IgnoredWork(paths=paths[:_IGNORED_NAMED], total=len(paths))
