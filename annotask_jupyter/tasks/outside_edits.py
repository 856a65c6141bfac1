"""Merges an edited `tasks.json` into the log, field by field, against the place it was copied from."""

from typing import TYPE_CHECKING

from pydantic import ValidationError

from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.errors import AnnotaskError, invalid_input
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.tasks import authors, importing
from annotask_jupyter.tasks.checkpoint import TasksFile
from annotask_jupyter.tasks.log import State

if TYPE_CHECKING:
    from annotask_jupyter.tasks.store import TaskStore

# Any program can write the file, an agent's file tool too, so an edit has an agent's rights.
EDITOR = Caller("agent", "tasks.json")
_SERVER_FIELDS = ("id", "createdAt", "updatedAt", *authors.FIELDS)
_GUARDED_FIELDS = ("status", "permissionMode")


def place_of(edited: TasksFile, current: State) -> int:
    """The write that the edited copy was taken after."""
    if edited.log_seq is not None:
        return min(edited.log_seq, current.seq)
    imported: int | None = current.header["imported"]
    if imported is not None:
        return imported  # upstream's own file has no logSeq
    return int(current.known_files[-1]["at"]) if current.known_files else 0


def merge(store: "TaskStore", edited: TasksFile, base: State, current: State) -> list[str]:
    """Apply the edits that are allowed. Returns the reason for each one that was not."""
    refusals = []
    for task_id, task in edited.tasks.items():
        original = base.entries[task_id].task() if task_id in base.entries else None
        if original and edited.log_seq is None:
            # The file that was imported has been saved again: what we changed then is no edit now.
            fit = importing.fitted(task)
            task = fit if fit.get(importing.ORIGINALS) == original.get(importing.ORIGINALS) else task
        if task == original:
            continue
        try:
            if task_id in current.entries:
                problems = _edit(store, task, original, current.entries[task_id].task())
            elif task_id not in current.removed:
                problems = _add(store, task)
            else:
                problems = ["it was accepted or deleted after this copy was made"] if original else []
        except ValidationError as error:
            problems = [str(invalid_input(error))]
        except AnnotaskError as error:
            if error.code not in ("validation_failed", "not_found", "forbidden", "forbidden_origin"):
                raise
            problems = [str(error)]
        name = task_id if task_id in current.entries else f"New task {str(task.get('description'))[:60]!r}"
        refusals += [f"{name}: {problem}" for problem in problems]
    for task_id in base.entries.keys() - edited.tasks.keys():
        if task_id in current.entries:
            store.archive(task_id, EDITOR)
    return refusals


def _add(store: "TaskStore", task: Json) -> list[str]:
    fields = {"type": "annotation", "description": ""} | {
        name: value for name, value in task.items() if name not in (*_GUARDED_FIELDS, *authors.FIELDS)
    }
    created = store.create(importing.typed(fields), EDITOR).task()
    guarded = {name: task[name] for name in _GUARDED_FIELDS if name in task}
    return _edit(store, created | guarded, created, created)


def _edit(store: "TaskStore", task: Json, original: Json | None, current: Json) -> list[str]:
    changes = {
        name: task.get(name)
        for name in task.keys() | (original or current).keys()
        if name not in _SERVER_FIELDS
        and task.get(name) != current.get(name)
        and (original is None or task.get(name) != original.get(name))
    }
    if not changes:
        return []
    if original is None and task.get("updatedAt") != current.get("updatedAt"):
        return ["it has changed since this copy, which is too old to tell an edit from a stale value"]
    changes, problems = importing.typed(changes), []
    for name in changes.keys() & _GUARDED_FIELDS:
        try:
            store.check(current, {name: changes[name]}, EDITOR)
        except AnnotaskError as error:
            problems.append(str(error))
            del changes[name]
    if changes:
        store.update(current["id"], changes, EDITOR)
    return problems
