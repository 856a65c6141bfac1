"""A tentacle: a folder of Markdown about one area of work, which agents read before they start."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from annotask_jupyter.core.errors import AnnotaskError, explained
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import context, files, folders, records
from annotask_jupyter.deck.model import Tentacle, TentacleStatus, TodoItem
from annotask_jupyter.deck.todos import Todo, TodoFile
from annotask_jupyter.tasks.store import TaskStore

_REMEMBERED_FILES = 128
# What needs the reviewer most comes first.
_STATUS_BY_TASK: dict[str, TentacleStatus] = {
    "blocked": "blocked",
    "needs_info": "blocked",
    "review": "needs-review",
    "applied": "active",
    "in_progress": "active",
}


class Reading(NamedTuple):
    tentacle: Tentacle
    """Without its `todoItems`."""
    todos: list[Todo]
    record: records.Record

    def whole(self) -> Tentacle:
        items = [TodoItem(text=todo.text, done=todo.done) for todo in self.todos]
        return self.tentacle.model_copy(update={"todoItems": items})


class _Parsers:
    """Every change makes the views list the deck again, and nearly all of its text is then as it was."""

    def __init__(self, project: Project) -> None:
        self.context = lru_cache(_REMEMBERED_FILES)(context.parse)
        self.todos = lru_cache(_REMEMBERED_FILES)(lambda text: TodoFile(text).items)


def _status(project: Project, record: records.Record) -> TentacleStatus:
    entries = project.service(TaskStore).read().entries if record.tasks else {}
    states = {entries[task_id].status for task_id in record.tasks if task_id in entries}
    return next((status for state, status in _STATUS_BY_TASK.items() if state in states), record.status)


def _read(project: Project, tentacle_id: str, folder: Path, known: records.Records) -> Reading | None:
    """A file that cannot be read is reported by its tentacle, and hides no other."""
    about, todos, problem = context.Context(tentacle_id, "", []), [], None
    parse = project.service(_Parsers)
    try:
        about = parse.context(files.read(project, files.named(folder, files.CONTEXT)) or "")
        todos = parse.todos(files.read(project, files.named(folder, files.TODO)) or "")
    except (AnnotaskError, OSError) as error:
        problem = explained(error).message
    if about.title is None:
        return None
    record = (known if folders.is_imported(project, folder) else folders.octogents_records(project)).of(
        tentacle_id
    )
    vault = [name for name in files.markdown_in(folder) if name.lower() != files.CONTEXT.lower()]
    tentacle = Tentacle(
        tentacleId=tentacle_id,
        displayName=about.title,
        description=about.description,
        status=_status(project, record),
        color=record.color,
        octopus=record.octopus,
        scope=record.scope,
        vaultFiles=sorted(vault, key=lambda name: (name.lower() != files.TODO, name.casefold())),
        todoTotal=len(todos),
        todoDone=sum(todo.done for todo in todos),
        todoItems=[],
        suggestedSkills=about.skills,
        path=files.shown(project, folder),
        problem=problem,
    )
    return Reading(tentacle, todos, record)


def read_one(project: Project, tentacle_id: str) -> Reading:
    if found := _read(project, tentacle_id, folders.locate(project, tentacle_id), records.read(project)):
        return found
    raise AnnotaskError("not_found", f"tentacle_id: {tentacle_id}'s CONTEXT.md needs a “# Title” line")


def read_all(project: Project) -> list[Reading]:
    known, places = records.read(project), folders.everywhere(project)
    found = (_read(project, name, places[name], known) for name in sorted(places, key=str.casefold))
    return [reading for reading in found if reading]


def get(project: Project, tentacle_id: str) -> Tentacle:
    return read_one(project, tentacle_id).whole()


def folder(project: Project, tentacle_id: str) -> Path:
    """For an agent to work in, so one of Octogent's is imported first."""
    return folders.writable(project, tentacle_id)


def announce_edits(project: Project) -> None:
    """The views follow the disk, whoever writes to it."""

    def on_event(name: str, path: str) -> None:
        if name == "file:changed":
            is_ours = path == records.FILE or path.partition("/")[0] == folders.FOLDER
            if is_ours or (not path and (project.store / folders.FOLDER).is_dir()):
                project.events.emit(records.UPDATED)

    project.events.subscribe(on_event)
