"""Whether the store is sound."""

import os
import time
from contextlib import suppress
from typing import Literal

from annotask_jupyter import __version__
from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Empty, Model, Ok, now_ms
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.review.snapshots import Snapshots, Unavailable
from annotask_jupyter.tasks.store import SET_ASIDE, TaskStore
from annotask_jupyter.tasks.threads import Threads
from annotask_jupyter.workflows.mirror import operations as mirror

_SESSION_RESET = ".session-reset"


class Persistence(Model):
    state: Literal["ok", "degraded"]
    lastError: str | None = None


class Status(Model):
    status: Literal["ok"] = "ok"
    tool: Literal["annotask"] = "annotask"
    version: str
    sessionReset: bool
    persistence: Persistence
    refusedEdits: list[str]
    """Edits to tasks.json that were refused in the last hour."""


class Findings(Model):
    tasks: int
    problems: list[str]
    """What needs the user's hand: damaged files, and a folder that cannot be snapshotted."""
    notes: list[str]
    """Edits to tasks.json that were refused, with the file that keeps each, and mirrors that can go."""


def _refusals(project: Project, since: float) -> list[str]:
    found = []
    for path in sorted((project.store / SET_ASIDE).glob("tasks-*.json")):
        with suppress(AnnotaskError, OSError, KeyError, TypeError):
            if path.stat().st_mtime >= since:
                found += [
                    f"{reason} (the edited copy is {path})" for reason in documents.read_json(path)["refused"]
                ]
    return found


def _mirror_problems(project: Project) -> list[str]:
    nearest = next(path for path in (project.private / "mirror" / "current").parents if os.path.exists(path))
    if os.access(nearest, os.W_OK) and nearest.is_dir():
        return []
    return [f"The store has no mirror, so `git clean -x` would destroy it: {nearest} cannot be written to."]


@operation("status", access="agent", route=Route("GET", "status"))
def status(call: Call, args: Empty) -> Status:
    """A health check."""
    persistence = Persistence(state="ok")
    try:
        call.project.service(TaskStore).read()
    except AnnotaskError as error:
        persistence = Persistence(state="degraded", lastError=error.message)
    reset = (call.project.store / _SESSION_RESET).exists()
    return Status(
        version=__version__,
        sessionReset=reset,
        persistence=persistence,
        refusedEdits=_refusals(call.project, since=time.time() - 3600),
    )


@operation("session_reset.clear", access="user", route=Route("DELETE", "session-reset"))
def clear_session_reset(call: Call, args: Empty) -> Ok:
    """Remove the marker that asks pages to forget their local state."""
    (call.project.store / _SESSION_RESET).unlink(missing_ok=True)
    return Ok()


@operation("store.check", access="user", route=Route("GET", "store-check"))
def check(call: Call, args: Empty) -> Findings:
    """Read everything in the store, and report what is damaged."""
    project, found = call.project, Findings(tasks=0, problems=[], notes=[])
    try:
        found.tasks = len(project.service(TaskStore).read().entries)
    except AnnotaskError as error:
        found.problems.append(error.message)
    for path in sorted(
        {*project.store.glob("*.json"), *project.store.glob("*/*.json")} - {project.store / "tasks.json"}
    ):
        try:
            documents.read_json(path)
        except AnnotaskError as error:
            found.problems.append(error.message)
    for path in project.store.glob("conversations/*.jsonl"):
        found.problems += project.service(Threads).read(path.stem).damage
    try:
        project.service(Snapshots).survey()
    except Unavailable as reason:
        found.problems.append(str(reason))
    found.problems += _mirror_problems(project)
    found.notes = _refusals(project, since=0)
    if vanished := mirror.of_vanished_projects(now_ms()):
        advice = "`annotask prune` removes them after 30 days."
        found.notes.append(f"Moved or deleted projects that still have a mirror: {len(vanished)}. {advice}")
    found.problems = list(dict.fromkeys(found.problems))
    return found
