"""Tasks and their rounds follow a file or folder that the user renames in Jupyter, and any moved notebook."""

from annotask_jupyter.core import walk
from annotask_jupyter.core.callers import USER
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks.store import Notebooks
from annotask_jupyter.review.history import Histories
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.review.snapshots import MAX_FILES
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.isolation import updating


def follow(project: Project, old: str, new: str) -> None:
    def moved(path: str) -> str:
        return new + path[len(old) :] if f"{path}/".startswith(f"{old}/") else path

    store, histories = project.service(TaskStore), project.service(Histories)
    with store.transaction():
        project.service(Notebooks).follow_rename(moved)
        # Archived tasks too, since they can still be undone.
        for file in (project.store / "reviews").glob("task-*.json"):
            history = histories.load(file.stem)
            is_touched = any(moved(step.path) != step.path for step in history.steps)
            if is_touched and updating.follow_rename(project, file.stem, old, new):
                for round_ in history.rounds:
                    for step in (*round_.steps, *round_.folders):
                        step.path = moved(step.path)
                    round_.runs = {moved(path): runs for path, runs in round_.runs.items()}
                history.kept = {moved(path): cells for path, cells in history.kept.items()}
                histories.save(file.stem, history, "round")
        for task_id, entry in list(store.read().entries.items()):
            task = entry.task()
            if isinstance(path := task.get("file"), str) and moved(path) != path:
                store.update(task_id, {"file": moved(path), "anchor": task.get("anchor")}, USER)


def follow_move(project: Project, path: str) -> str | None:
    """For a notebook that is missing. If an agent moved it, that is a change to review and not followed."""
    try:
        new = project.service(Notebooks).find_moved(path, walk.walk(project.root, MAX_FILES).files)
    except walk.TooManyFiles:
        return None
    if not new:
        return None
    project.service(Rounds).catch_up()
    for file in (project.store / "reviews").glob("task-*.json"):
        steps = project.service(Histories).load(file.stem).standing()
        if any(step.path == path and step.after is None for step in steps):
            return None
    follow(project, path, new)
    return new
