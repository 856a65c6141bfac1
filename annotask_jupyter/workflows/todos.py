"""A todo becomes a task, a task becomes a todo, and accepting the task ticks the todo."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from textwrap import shorten

from annotask_jupyter.agents.quoting import evidence
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.errors import AnnotaskError, is_disk_full
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model, Stored, new_id
from annotask_jupyter.core.operations import Call, octogent_route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import files, folders, links, records, todos
from annotask_jupyter.deck.model import TentacleRef, TodoRef, Todos
from annotask_jupyter.deck.operations import ONE
from annotask_jupyter.deck.seen import SeenTodos
from annotask_jupyter.deck.todo_operations import sent
from annotask_jupyter.tasks.model import Task, TaskRef
from annotask_jupyter.tasks.store import TaskStore

_TODO_CHARACTERS = 300
_CONTEXT_CHARACTERS = 12_000


class TaskToTodo(TentacleRef, TaskRef):
    pass


class TodoOfTask(Model):
    hasTentacles: bool = True
    tentacleId: str | None
    """Null if the task has no todo."""
    text: str | None = None
    """Null if the todo was removed or reworded in the file, so that accepting will tick nothing."""


def tasks_for(
    project: Project, tentacle_id: str, file: todos.TodoFile, indices: list[int], caller: Caller
) -> list[Json]:
    """Each todo's open task, which is made if it has none. The caller is in the store's transaction."""
    store, new = project.service(TaskStore), {}
    with records.editing(project) as known:
        record = known.of(tentacle_id)
        existing = links.open_tasks(project, record, file.items)
        for index in indices:
            todo = file.at(index)
            if index not in existing and todo.done:
                raise AnnotaskError("validation_failed", f"itemIndex: “{todo.text[:80]}” is done already")
            if index not in existing:
                new[index] = new_id("task", 5)
        keys = {file.items[index].key for index in new}
        record.tasks = {task_id: link for task_id, link in record.tasks.items() if link.key not in keys}
        record.tasks |= {task_id: links.to(file.items, index) for index, task_id in new.items()}
    # The links come first: without its task one counts for nothing, and the reverse would be a duplicate.
    shared = {"type": "annotation", "context": {"tentacleId": tentacle_id}}
    wanted = [{"id": key, **shared, "description": _description(file, index)} for index, key in new.items()]
    existing |= {
        index: one.task()["id"] for index, one in zip(new, store.create_all(wanted, caller), strict=True)
    }
    return [store.get(existing[index]).task() for index in indices]


def _description(file: todos.TodoFile, index: int) -> str:
    todo, within = file.at(index), " > ".join(parent.text for parent in file.parents(index))
    return "\n\n".join(filter(None, (todo.text, file.notes(todo), within and f"Part of: {within}")))


def tentacle_of(project: Project, task_id: str) -> str | None:
    return next((name for name, one in records.read(project).tentacles.items() if task_id in one.tasks), None)


def _place(project: Project, tentacle_id: str, task_id: str, items: list[todos.Todo]) -> int | None:
    return links.places(records.read(project).of(tentacle_id), items).get(task_id)


def follow(project: Project, task: Json, event: str) -> None:
    """After a write to a task, which has landed. On a full disk the store comes back to it."""
    try:
        if event in ("accepted", "reopened") and (tentacle_id := tentacle_of(project, task["id"])):
            with todos.editing(project, tentacle_id) as file:
                if (index := _place(project, tentacle_id, task["id"], file.items)) is not None:
                    file.tick(index, event == "accepted")
    except (AnnotaskError, OSError) as error:
        if is_disk_full(error):
            raise
        logging.getLogger(__name__).warning("Cannot tick the todo of %s: %s", task["id"], error)


def briefing(project: Project, task: Json) -> Iterator[str]:
    """What the task's tentacle knows, for an embedded agent's first prompt."""
    with suppress(AnnotaskError, OSError):
        if tentacle_id := tentacle_of(project, task["id"]):
            text = files.read(project, files.named(folders.locate(project, tentacle_id), files.CONTEXT))
            name = jsonio.encode(tentacle_id).decode()
            yield evidence(f"CONTEXT.md of its tentacle, {name}", text or "", _CONTEXT_CHARACTERS)


@operation("deck.todoToTask", access="user", route=octogent_route("POST", f"{ONE}/todo/task", 201))
def todo_to_task(call: Call, args: TodoRef) -> Stored[Task]:
    """Make a task of a todo, or give the one that it has. Accepting the task ticks the todo."""
    project = call.project
    folders.writable(project, args.tentacle_id)
    with project.service(TaskStore).transaction():
        file = todos.load(project, args.tentacle_id)
        project.service(SeenTodos).check(call.caller, args, file)
        [task] = tasks_for(project, args.tentacle_id, file, [args.itemIndex], call.caller)
    return Stored(jsonio.encode(task))


def _summary(description: str) -> str:
    first = next(filter(str.strip, description.splitlines()), "")
    printable = "".join(char if char.isprintable() else " " for char in first[: 2 * _TODO_CHARACTERS])
    short = shorten(printable, _TODO_CHARACTERS, placeholder="…")
    return printable[:_TODO_CHARACTERS] if short == "…" else short


@operation("deck.taskToTodo", access="user", route=octogent_route("POST", "tasks/{task_id}/todo", 201))
def task_to_todo(call: Call, args: TaskToTodo) -> Todos:
    """Add a task's first line to a tentacle's todos. The task stays, and accepting it ticks the todo."""
    project = call.project
    with project.service(TaskStore).holding(args.task_id) as task:
        folders.writable(project, args.tentacle_id)
        if (has := _todo_of(project, args.task_id)).text is not None:
            raise AnnotaskError("conflict", f"task_id: it is a todo of {has.tentacleId} already")
        with records.editing(project) as known, todos.editing(project, args.tentacle_id) as file:
            file.add(_summary(str(task.get("description") or "")) or args.task_id)
            for record in known.tentacles.values():
                record.tasks.pop(args.task_id, None)
            known.of(args.tentacle_id).tasks[args.task_id] = links.to(file.items, len(file.items) - 1)
    return sent(call, args, file.items)


def _todo_of(project: Project, task_id: str) -> TodoOfTask:
    if tentacle_id := tentacle_of(project, task_id):
        with suppress(AnnotaskError):
            items = todos.read(project, tentacle_id)
            if (index := _place(project, tentacle_id, task_id, items)) is not None:
                return TodoOfTask(tentacleId=tentacle_id, text=items[index].text)
    return TodoOfTask(tentacleId=tentacle_id, hasTentacles=bool(folders.everywhere(project)))


@operation("deck.todoOfTask", access="user", route=octogent_route("GET", "tasks/{task_id}/todo"))
def todo_of_task(call: Call, args: TaskRef) -> TodoOfTask:
    """The todo that accepting this task will tick."""
    return _todo_of(call.project, args.task_id)
