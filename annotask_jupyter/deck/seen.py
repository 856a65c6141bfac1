"""Refuses an index that has gone stale, also for Octogent's clients, which send nothing but the index."""

from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck.model import TodoRef
from annotask_jupyter.deck.todos import Todo, TodoFile

_REMEMBERED_LISTS = 2000


class SeenTodos:
    """The list that each caller was last sent."""

    def __init__(self, project: Project) -> None:
        self._lists: dict[tuple[Caller, str], list[Todo]] = {}

    def note(self, caller: Caller, tentacle_id: str, items: list[Todo]) -> None:
        self._lists.pop((caller, tentacle_id), None)
        self._lists[caller, tentacle_id] = items
        if len(self._lists) > _REMEMBERED_LISTS:
            self._lists.pop(next(iter(self._lists.copy())), None)

    def check(self, caller: Caller, ref: TodoRef, todos: TodoFile) -> None:
        index, seen = ref.itemIndex, self._lists.get((caller, ref.tentacle_id), [])
        was = seen[index] if 0 <= index < len(seen) else None
        is_named = ref.expectedKey is not None or ref.expectedText is not None
        if is_named and index >= len(todos.items):
            raise _stale(index, "is gone")
        now = todos.at(index)
        if ref.expectedKey is not None:
            is_same = now.key == ref.expectedKey
        elif ref.expectedText is not None and now.text != ref.expectedText.strip():
            is_same = False
        elif sum(todo.text == now.text for todo in todos.items) == 1:
            is_same = is_named or was is None or was.text == now.text
        else:
            is_same = was is None or was.key == now.key
        if not is_same:
            raise _stale(index, f"is now “{now.text[:80]}”")


def _stale(index: int, state: str) -> AnnotaskError:
    message = f"itemIndex: todo.md has changed, and todo {index} {state}. Nothing was done; read it again."
    return AnnotaskError("conflict", message)
