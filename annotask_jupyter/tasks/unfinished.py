"""`unfinished.json`: notes of the changes that take several files, while those are under way.

A note that outlives its writer is settled by the next process to look: finished, or taken back.
"""

import logging
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError, is_storage_failure
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project

FILE = "unfinished.json"


class Note(Model):
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    taskId: str
    event: str
    """As `TaskStore.after_write` has it."""
    undo: Json | None = None
    has_landed: bool = Field(default=False, exclude=True)
    """Set it after the write that decides. A full disk then only delays the rest."""


class _Notes(Model):
    notes: list[Note] = Field(default_factory=list)


class Unfinished:
    """But for `is_abandoned`, callers are in the store's transaction."""

    def __init__(self, project: Project) -> None:
        self.on_settle: Callable[[Note], None] = lambda note: None
        """It may be cut short too, so doing it twice must do no harm."""
        self._project = project
        self._path = project.store / FILE
        self._in_hand: set[str] = set()

    def is_abandoned(self) -> bool:
        """It never waits for a writer."""
        return os.path.exists(self._path) and self._project.lock().is_free()

    @contextmanager
    def noting(self, note: Note) -> Iterator[Note]:
        self._in_hand.add(note.id)
        try:
            self._save([*self._load(), note])
            yield note
            self._forget(note)
        except Exception as error:
            with suppress(AnnotaskError, OSError):
                self._settle(note)
            if not (note.has_landed and is_storage_failure(error)):
                raise
        finally:
            self._in_hand.discard(note.id)

    def settle(self, task_id: str | None = None) -> None:
        """Newest first. It fails if the disk does, and the note stays."""
        for note in reversed(self._load()):
            if note.id not in self._in_hand and task_id in (None, note.taskId):
                self._in_hand.add(note.id)
                try:
                    if note in self._load():  # settling one may settle another
                        self._settle(note)
                finally:
                    self._in_hand.discard(note.id)

    def _settle(self, note: Note) -> None:
        try:
            self.on_settle(note)
        except (AnnotaskError, ValueError) as error:
            if is_storage_failure(error):
                raise
            logging.getLogger(__name__).warning("A change to %s stays half done: %s", note.taskId, error)
        self._forget(note)

    def _load(self) -> list[Note]:
        return documents.read_model(self._path, _Notes).notes if os.path.exists(self._path) else []

    def _forget(self, note: Note) -> None:
        self._save([other for other in self._load() if other.id != note.id])

    def _save(self, notes: list[Note]) -> None:
        if notes:
            documents.write_json(self._path, _Notes(notes=notes))
        else:
            self._path.unlink(missing_ok=True)
