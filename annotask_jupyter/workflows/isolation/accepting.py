"""Accept, for a task in a worktree: all of its changes reach the user's folder, or none does.

What will be written is recorded first. Whether the task then reached the archive decides, even after a
crash, if that is finished or taken back.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.review import isolated, landing
from annotask_jupyter.review.history import Histories
from annotask_jupyter.review.isolated import Isolation, Landing
from annotask_jupyter.review.snapshots import Snapshots
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.isolation import filling, places


@contextmanager
def applied(main: Project, isolation: Isolation) -> Iterator[None]:
    """Around the write that accepts the task. The caller holds the project's lock."""
    place, history = places.place_of(main, isolation.task_id), main.service(Histories).load(isolation.task_id)
    if place.root.is_dir() and any(round_.gap for round_ in history.rounds):
        filling.snapshot_of(place)  # while it refuses, the review lacks some of the work
    plan = landing.plan(main, landing.changes_of(place, history))
    if plan.conflicts:
        raise landing.refusal(plan.conflicts)
    steps, held_by = landing.steps_of(main.service(Snapshots).objects, plan.edits)
    folders = landing.folder_steps(main, history, steps)
    isolation.landing = Landing(steps=steps, folders=folders, held_by=held_by)
    with _under_way(main, isolation):
        isolated.save(main, isolation)
        if failures := landing.write(main, isolation.landing, backwards=False):
            message = f"Nothing was applied, and the task stays in review: {landing.listed(failures)}."
            raise AnnotaskError("conflict", message)
        yield


def after_crash(main: Project, task_id: str) -> Isolation | None:
    """The task's record, once an Accept that nobody is seeing to has been settled."""
    with main.service(TaskStore).transaction():
        isolation = isolated.load(main, task_id)
        if isolation and not main.service(places.Places).is_accepting:
            with _under_way(main, isolation):
                pass
        return isolation


@contextmanager
def _under_way(main: Project, isolation: Isolation) -> Iterator[None]:
    opened = main.service(places.Places)
    opened.is_accepting = True
    try:
        yield
    finally:
        try:
            _conclude(main, isolation)
        finally:
            opened.is_accepting = False


def _conclude(main: Project, isolation: Isolation) -> None:
    if not (begun := isolation.landing):
        return
    task_id, histories = isolation.task_id, main.service(Histories)
    if task_id not in main.service(TaskStore).read().entries:
        history = histories.load(task_id)
        if history.rounds and begun.held_by not in history.rounds[-1].between:
            held = isolated.expected(main, isolation, isolated.own_steps(history))
            isolation.known |= {step.path: held.get(step.path) for step in isolated.own_steps(history)}
            # From here on, Undo is of what happened in the user's folder.
            landing.restate(history, begun.steps, begun.held_by)
            for round_ in history.rounds:
                round_.folders = begun.folders if round_ is history.rounds[-1] else []
            histories.save(task_id, history, "accept")
        isolation.state, left = "closing", {}
    else:
        left = landing.take_back(main, begun)
    isolation.landing = None
    isolated.save(main, isolation)
    if left:
        message = f"The task stays in review, but part of it could not be taken back: {landing.listed(left)}."
        raise AnnotaskError("storage_failed", f"{message} Put that right, and accept it again.")
