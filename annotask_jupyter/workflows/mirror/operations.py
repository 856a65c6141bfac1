"""The user's choice about a store that vanished outside a round: restore it, or discard it."""

import hashlib
import os
from contextlib import suppress
from itertools import islice
from pathlib import Path

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Empty, Model
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.core.project import Project, private_folders
from annotask_jupyter.tasks.log import Entry, TaskLog
from annotask_jupyter.tasks.store import LOG_FILE, TaskStore
from annotask_jupyter.workflows.mirror import copying, keeping, merging
from annotask_jupyter.workflows.mirror.keeping import FILES, Mirror

_EXAMPLES = 3
_MISSED = ("design-spec.json", "STYLE_GUIDE.md", "agents.json", "usage.jsonl")


class LostStore(Model):
    id: str
    tasks: int
    """How many were open."""
    archived: int
    examples: list[str]
    """How the newest open tasks begin, to tell whose they are."""
    changedAt: int


class LostStores(Model):
    stores: list[LostStore]
    """Newest first."""


class ChooseStore(Model):
    store_id: str


def _name(folder: Path) -> str:
    return hashlib.sha256(keeping.id_of(folder) or b"").hexdigest()[:8]


def _describe(folder: Path) -> LostStore | None:
    """None if it holds nothing that anyone would miss."""
    files, has_log = folder / FILES, (folder / FILES / LOG_FILE).exists()
    entries: list[Entry] | None = None
    with suppress(AnnotaskError):
        entries = [*TaskLog(files / LOG_FILE).state_at(None).entries.values()] if has_log else []
    archived = sum(1 for _ in copying.names(files, "archive/"))
    if entries == [] and not archived and not any((files / name).exists() for name in _MISSED):
        return None
    newest = islice(reversed(entries or []), _EXAMPLES)
    return LostStore(
        id=_name(folder),
        tasks=len(entries or []),
        archived=archived,
        examples=[" ".join(str(entry.task().get("description", "")).split())[:80] for entry in newest],
        changedAt=max(path.stat().st_mtime_ns for path in files.iterdir()) // 10**6,
    )


def lost_stores(project: Project) -> LostStores:
    found = filter(None, map(_describe, project.service(Mirror).others()))
    return LostStores(stores=sorted(found, key=lambda store: -store.changedAt))


def of_vanished_projects(before_ms: int) -> dict[str, Path]:
    """The mirrors last written by then, whose projects have been moved or deleted, by where those were."""
    found: dict[str, Path] = {}
    for file in private_folders().glob(f"*/mirror/{keeping.ROOT_FILE}"):
        with suppress(AnnotaskError, OSError, ValueError):
            if not os.path.lexists(root := str(documents.read_json(file))):
                written = max(path.stat().st_mtime_ns for path in file.parent.glob(f"*/{FILES}/*"))
                found |= {root: file.parent} if written // 10**6 <= before_ms else {}
    return found


def prune(project: Project) -> None:
    """Leave in the mirrors only what the store has, and what the user has yet to choose about."""
    mirror = project.service(Mirror)
    mirror.trim()
    for folder in mirror.others():
        if not _describe(folder):
            keeping.discard(folder)


def _folder(project: Project, store_id: str) -> Path:
    for folder in project.service(Mirror).others():
        if _name(folder) == store_id:
            return folder
    raise AnnotaskError("not_found", f"store_id: there is no lost store {store_id[:200]}")


@operation("mirror.list", access="user", route=Route("GET", "lost-stores"))
def list_lost(call: Call, args: Empty) -> LostStores:
    """The stores that were removed from this folder, and that the mirror still has."""
    return lost_stores(call.project)


@operation(
    "mirror.restore",
    access="user",
    route=Route("POST", "lost-stores/{store_id}/restore"),
    command=Command("restore-store", positional=("store_id",)),
)
def restore(call: Call, args: ChooseStore) -> LostStores:
    """Bring a lost store back. Whatever has been made since is kept too."""
    project, mirror, tasks = call.project, call.project.service(Mirror), call.project.service(TaskStore)
    _folder(project, args.store_id)  # a miss must not make a store
    with project.lock():
        tasks.read()
        mirror.update()  # the lost store's mirror moves aside for the new one's
        folder = _folder(project, args.store_id)
        merging.merge(folder / FILES, project.store)
        tasks.read()
        if mirror.update():
            keeping.discard(folder)
    project.events.emit("tasks:reset")
    return lost_stores(project)


@operation(
    "mirror.discard",
    access="user",
    route=Route("DELETE", "lost-stores/{store_id}"),
    command=Command("discard-store", positional=("store_id",)),
)
def discard(call: Call, args: ChooseStore) -> LostStores:
    """Destroy the mirror's copy of a lost store."""
    keeping.discard(_folder(call.project, args.store_id))
    call.project.events.emit("tasks:reset")
    return lost_stores(call.project)
