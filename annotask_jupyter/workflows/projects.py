"""Opens a project with its features joined up."""

from functools import partial
from pathlib import Path
from typing import Any

from annotask_jupyter.agents import personas
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import prompts, tentacles
from annotask_jupyter.design.revised import BATCHES_EVENT, BATCHES_FILE, SessionFile, WireframeFile
from annotask_jupyter.design.spec import SPEC_FILE
from annotask_jupyter.insights import ledger
from annotask_jupyter.insights.code_intel import log as edit_log
from annotask_jupyter.notebooks import grant
from annotask_jupyter.notebooks.store import Notebooks
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.tasks.threads import Threads
from annotask_jupyter.tasks.unfinished import Note
from annotask_jupyter.workflows import claims, spending, todos
from annotask_jupyter.workflows.isolation import places
from annotask_jupyter.workflows.isolation.lifecycle import Lifecycle
from annotask_jupyter.workflows.mirror.keeping import Mirror
from annotask_jupyter.workflows.redacting import known_secrets

_EDITED_BY_HAND = {
    SPEC_FILE: "designspec:updated",
    personas.FILE: "personas:updated",
    BATCHES_FILE: BATCHES_EVENT,
    ledger.FILE: "usage:updated",
    edit_log.FILE: edit_log.UPDATED,
}


def _follow(project: Project, task: Json, event: str) -> None:
    todos.follow(project, task, event)
    if task.get("type") == "wireframe_apply" or project.service(SessionFile).mentions(task["id"]):
        from annotask_jupyter.workflows.design_session import effects  # most tasks need none of it

        effects.follow(project, task, event)


def _settle(project: Project, note: Note) -> None:
    """The log says whether the change was made. Bring the task's other files into line with it."""
    if note.undo:
        from annotask_jupyter.review import replay

        replay.settle(project, note)
        return
    # Finding its place settles an Accept from a worktree.
    project.place_of(note.taskId).service(Rounds).follow_task(note.taskId)
    is_open = project.service(TaskStore).read().entries.get(note.taskId)
    entry = is_open or project.service(Archive).get(note.taskId)
    if entry and note.event in (entry.status, "reopened" if is_open else "removed"):
        _follow(project, entry.task(), note.event)
    if not is_open:
        project.service(Lifecycle).tidy()


def _keep_limits(project: Project, name: str, data: Any) -> None:
    if name == "claude-limits":
        from annotask_jupyter.insights.limits.claude import Keeper  # only a run needs it

        project.service(Keeper).hear_run(data)


def _follow_move(project: Project, path: str) -> str | None:
    from annotask_jupyter.workflows import renames  # only a lost notebook needs it

    return renames.follow_move(project, path)


def open_project(root: Path) -> Project:
    """It writes nothing. A folder in a task's worktree gives that task's place; close its `main`."""
    if owner := places.owner_of(root.resolve()):
        main = _open(owner[0])
        if place := places.with_id(main, owner[1]):
            return place
        main.close()
    return _open(root)


def _open(root: Path) -> Project:
    project = Project(root)
    project.service(Mirror)  # first, so that it closes last
    store = project.service(TaskStore)
    store.before_write = partial(claims.before_write, project)
    store.after_write = partial(_follow, project)
    store.unfinished.on_settle = partial(_settle, project)
    project.place_of = partial(places.place_of, project)
    project.on_agent_touch = project.service(Rounds).agent_touched
    project.service(places.Places)  # before the lifecycle, whose last sweep needs it
    store.accepting = project.service(Lifecycle).accepting
    project.service(Threads).on_usage = partial(spending.record_message, project)
    project.service(Notebooks).follow_move = partial(_follow_move, project)
    project.known_secrets = partial(known_secrets, project)
    for announces_edits in (WireframeFile, SessionFile):
        project.service(announces_edits)
    grant.announce_requests(project)
    tentacles.announce_edits(project)
    prompts.announce_edits(project)

    def announce_edit(name: str, data: Any) -> None:
        if name == "file:changed" and data in _EDITED_BY_HAND:
            project.events.emit(_EDITED_BY_HAND[data])

    project.events.subscribe(announce_edit)
    project.events.subscribe(partial(_keep_limits, project))
    return project
