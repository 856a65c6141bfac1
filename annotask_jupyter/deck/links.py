"""Which task belongs to which todo. A todo is known by its words, since lines move."""

from collections import Counter

from annotask_jupyter.core.project import Project
from annotask_jupyter.deck.records import Link, Record
from annotask_jupyter.deck.todos import Todo
from annotask_jupyter.tasks.store import TaskStore


def to(items: list[Todo], index: int) -> Link:
    todo = items[index]
    return Link(text=todo.text, key=todo.key, isUnique=sum(one.text == todo.text for one in items) == 1)


def places(record: Record, items: list[Todo]) -> dict[str, int]:
    """By task, the index of its todo. One that has moved is followed only if no other has its words."""
    if not record.tasks:
        return {}
    by_key = {todo.key: index for index, todo in enumerate(items)}
    counts = Counter(todo.text for todo in items)
    by_text = {todo.text: index for index, todo in enumerate(items) if counts[todo.text] == 1}
    found = {
        task_id: by_key.get(link.key, by_text.get(link.text) if link.isUnique else None)
        for task_id, link in record.tasks.items()
    }
    return {task_id: index for task_id, index in found.items() if index is not None}


def open_tasks(project: Project, record: Record, items: list[Todo]) -> dict[int, str]:
    """By a todo's index."""
    entries = project.service(TaskStore).read().entries if record.tasks else {}
    return {index: task_id for task_id, index in places(record, items).items() if task_id in entries}


def carry_over(record: Record, before: list[Todo], after: list[Todo], index: int) -> None:
    """After the todo at `index` was reworded or deleted by us."""
    is_deleted = len(after) < len(before)
    for task_id, place in places(record, before).items():
        if not is_deleted or place != index:
            record.tasks[task_id] = to(after, place - (is_deleted and place > index))
        elif (link := to(before, index)).isUnique:
            record.tasks[task_id] = link  # for when it is added back
        else:
            del record.tasks[task_id]
