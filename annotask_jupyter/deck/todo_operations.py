"""Operations on single todos."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import Field

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Tool, octogent_route, operation
from annotask_jupyter.deck import folders, links, records, todos
from annotask_jupyter.deck.model import TentacleRef, TodoItem, TodoRef, Todos, TodoText
from annotask_jupyter.deck.operations import ONE
from annotask_jupyter.deck.seen import SeenTodos
from annotask_jupyter.deck.todos import Todo, TodoFile


class AddTodo(TentacleRef):
    text: TodoText


class ToggleTodo(TodoRef):
    done: bool = Field(strict=True)


class EditTodo(TodoRef):
    text: TodoText


class RemovedTodo(Model):
    line: int
    """From 0."""
    source: str
    """The line as it was written."""


class RemainingTodos(Todos):
    removed: RemovedTodo


def sent(call: Call, args: TentacleRef, items: list[Todo]) -> Todos:
    if not getattr(args, "expectedKey", None):  # who sends keys does not need the list remembered
        call.project.service(SeenTodos).note(call.caller, args.tentacle_id, items)
    shown = [TodoItem(text=todo.text, done=todo.done) for todo in items]
    return Todos(total=len(items), done=sum(todo.done for todo in items), items=shown)


def check_ticks(call: Call, args: TentacleRef, before: list[Todo], after: list[Todo]) -> None:
    """An agent leaves a todo that has an open task for Accept to tick."""
    if call.caller.role == "agent":
        record = records.read(call.project).of(args.tentacle_id)
        were = links.places(record, before)
        for index, task_id in links.open_tasks(call.project, record, after).items():
            if after[index].done and not (task_id in were and before[were[task_id]].done):
                message = f"“{after[index].text[:80]}” is ticked when the reviewer accepts {task_id}"
                raise AnnotaskError("forbidden", f"done: {message}")


def _numbered(result: Json, args: object) -> Json:
    return {"todos": [{"itemIndex": index, **item} for index, item in enumerate(result["items"])]}


@contextmanager
def _rewriting(call: Call, args: TodoRef) -> Iterator[TodoFile]:
    """Tasks stay with their todos."""
    folders.writable(call.project, args.tentacle_id)
    with records.editing(call.project) as known, todos.editing(call.project, args.tentacle_id) as file:
        call.project.service(SeenTodos).check(call.caller, args, file)
        before = file.items
        yield file
        if record := known.tentacles.get(args.tentacle_id):
            links.carry_over(record, before, file.items, args.itemIndex)


@operation(
    "deck.addTodo",
    access="agent",
    route=octogent_route("POST", f"{ONE}/todo", 201),
    tool=Tool("annotask_add_todo", present=lambda result, args: {"itemIndex": result["total"] - 1}),
)
def add_todo(call: Call, args: AddTodo) -> Todos:
    """Add a todo at the end of a tentacle's todo.md."""
    with todos.editing(call.project, args.tentacle_id) as file:
        file.add(call.cleaned(args.text))
    return sent(call, args, file.items)


@operation(
    "deck.toggleTodo",
    access="agent",
    route=octogent_route("PATCH", f"{ONE}/todo/toggle"),
    tool=Tool(
        "annotask_tick_todo", fields=("tentacle_id", "itemIndex", "expectedText", "done"), present=_numbered
    ),
)
def toggle_todo(call: Call, args: ToggleTodo) -> Todos:
    """Mark a todo as done or open. One that has a task is ticked when the reviewer accepts that."""
    project = call.project
    with todos.editing(project, args.tentacle_id) as file:
        project.service(SeenTodos).check(call.caller, args, file)
        before = file.items.copy()
        file.tick(args.itemIndex, args.done)
        check_ticks(call, args, before, file.items)
    return sent(call, args, file.items)


@operation("deck.editTodo", access="user", route=octogent_route("PATCH", f"{ONE}/todo/edit"))
def edit_todo(call: Call, args: EditTodo) -> Todos:
    """Change a todo's text. Its bullet, indent and tick stay."""
    with _rewriting(call, args) as file:
        file.reword(args.itemIndex, args.text)
    return sent(call, args, file.items)


@operation("deck.deleteTodo", access="user", route=octogent_route("POST", f"{ONE}/todo/delete"))
def delete_todo(call: Call, args: TodoRef) -> RemainingTodos:
    """Remove a todo's line. What is indented under it stays."""
    with _rewriting(call, args) as file:
        line = file.at(args.itemIndex).line
        removed = RemovedTodo(line=line, source=file.document.lines[line].rstrip("\r\n"))
        file.delete(args.itemIndex)
    return RemainingTodos(**dict(sent(call, args, file.items)), removed=removed)
