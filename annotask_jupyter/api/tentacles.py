"""The Python API's face on the deck."""

from collections.abc import Sequence
from contextlib import suppress
from html import escape
from typing import Any

from annotask_jupyter.api.listings import Listing, Text
from annotask_jupyter.api.results import ByKey, TaskResult
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.deck.model import PlacedTodo, Tentacle
from annotask_jupyter.workflows.session import Session


class TodoResult(PlacedTodo):
    index: int

    def __repr__(self) -> str:
        return f"<Todo {self.index} [{'x' if self.done else ' '}] {self.text!r}>"


class TodoResults(Listing[TodoResult]):
    noun = "todos"
    columns = {"index": "index", "done": "done", "text": "text", "task": "taskId"}  # noqa: RUF012


class TentacleResult(Tentacle, ByKey):
    @property
    def id(self) -> str:
        return self.tentacleId

    @property
    def progress(self) -> str:
        return f"{self.todoDone}/{self.todoTotal}"

    def __repr__(self) -> str:
        return f"<Tentacle {self.id!r} [{self.status}] {self.progress} done>"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        todos = "\n".join(f"{'☑' if todo.done else '☐'} {todo.text}" for todo in self.todoItems)
        problem = f"<p>⚠ {escape(self.problem)}</p>" if self.problem else ""
        return TentacleResults([self])._repr_html_() + problem + Text(todos)._repr_html_()


class TentacleResults(Listing[TentacleResult]):
    noun = "tentacles"
    columns = {"id": "id", "status": "status", "done": "progress", "description": "description"}  # noqa: RUF012


WhichTodo = TodoResult | str | int
"""One from `todos()`, its text, or its index in the list that `todos()` last gave."""


def id_of(tentacle: Tentacle | str) -> str:
    return tentacle if isinstance(tentacle, str) else tentacle.tentacleId


class Tentacles:
    """The project's areas of work, with their notes and todos."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._todos: dict[str, TodoResults] = {}
        self._revisions: dict[tuple[str, str], str] = {}

    def list(self) -> TentacleResults:
        return TentacleResults(map(TentacleResult.model_validate, self._session.call("deck.list")))

    def get(self, tentacle: Tentacle | str) -> TentacleResult:
        return TentacleResult.model_validate(self._call("get", tentacle))

    def create(self, name: str, description: str = "", **fields: Any) -> TentacleResult:
        """`fields` are those of `POST api/deck/tentacles`."""
        made = self._session.call("deck.create", name=name, description=description, **fields)
        self._todos.pop(made["tentacleId"], None)
        return TentacleResult.model_validate(made)

    def delete(self, tentacle: Tentacle | str) -> None:
        """Its files are destroyed. Its terminals and tasks stay."""
        self._call("delete", tentacle)

    def set_skills(self, tentacle: Tentacle | str, names: Sequence[str]) -> TentacleResult:
        return TentacleResult.model_validate(self._call("setSkills", tentacle, suggestedSkills=names))

    def read(self, tentacle: Tentacle | str, filename: str = "CONTEXT.md") -> Text:
        file = self._call("readFile", tentacle, filename=filename)
        self._revisions[id_of(tentacle), filename] = file["revision"]
        return Text(file["content"])

    def write(self, tentacle: Tentacle | str, filename: str, content: str) -> None:
        """It is refused if the file has changed since you last read or wrote it here."""
        place = id_of(tentacle), filename
        if place not in self._revisions:
            with suppress(AnnotaskError):
                self.read(tentacle, filename)
        fields = {"filename": filename, "content": content, "revision": self._revisions.get(place)}
        self._revisions[place] = self._call("writeFile", tentacle, **fields)["revision"]

    def todos(self, tentacle: Tentacle | str) -> TodoResults:
        found = enumerate(self._call("get", tentacle)["todos"])
        self._todos[id_of(tentacle)] = TodoResults(TodoResult(index=index, **todo) for index, todo in found)
        return TodoResults(self._todos[id_of(tentacle)])

    def add_todo(self, tentacle: Tentacle | str, text: str) -> TodoResults:
        self._call("addTodo", tentacle, text=text)
        return self.todos(tentacle)

    def tick(self, tentacle: Tentacle | str, todo: WhichTodo, done: bool = True) -> TodoResults:
        self._call("toggleTodo", tentacle, done=done, **self.reference(tentacle, todo))
        return self.todos(tentacle)

    def edit_todo(self, tentacle: Tentacle | str, todo: WhichTodo, text: str) -> TodoResults:
        self._call("editTodo", tentacle, text=text, **self.reference(tentacle, todo))
        return self.todos(tentacle)

    def delete_todo(self, tentacle: Tentacle | str, todo: WhichTodo) -> TodoResults:
        self._call("deleteTodo", tentacle, **self.reference(tentacle, todo))
        return self.todos(tentacle)

    def task_from_todo(self, tentacle: Tentacle | str, todo: WhichTodo) -> TaskResult:
        """The todo's open task, which is made if it has none. Accepting it ticks the todo."""
        return TaskResult.of(self._call("todoToTask", tentacle, **self.reference(tentacle, todo)))

    def todo_from_task(self, tentacle: Tentacle | str, task_id: str) -> TodoResults:
        self._call("taskToTodo", tentacle, task_id=task_id)
        return self.todos(tentacle)

    def __repr__(self) -> str:
        return "<Tentacles: list, get, create, read, write, todos, add_todo, tick, task_from_todo, …>"

    def _repr_html_(self) -> str:
        return self.list()._repr_html_()

    def _call(self, action: str, tentacle: Tentacle | str, **arguments: Any) -> Any:
        return self._session.call(f"deck.{action}", tentacle_id=id_of(tentacle), **arguments)

    def reference(self, tentacle: Tentacle | str, todo: WhichTodo) -> Json:
        """With its key, so that the change is refused if an agent has put another todo in its place."""
        if isinstance(todo, str):
            same = [one for one in self.todos(tentacle) if one.text == todo.strip()]
            if len(same) > 1:
                raise AnnotaskError("conflict", f"todo: {len(same)} todos read {todo!r}. Give an index.")
        elif isinstance(todo, int):
            seen = self._todos.get(id_of(tentacle)) or self.todos(tentacle)
            same = [one for one in seen if one.index == todo]
        else:
            same = [todo]
        if not same:
            raise AnnotaskError("not_found", f"todo: {id_of(tentacle)} has no todo {todo!r}")
        return {"itemIndex": same[0].index, "expectedKey": same[0].key}
