"""The wireframe and the design session: documents that are replaced whole, each write naming a revision."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.errors import AnnotaskError, invalid_input
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import new_id, now_ms
from annotask_jupyter.core.project import Project

BATCHES_FILE, BATCHES_EVENT = "design-batches.json", "batches:updated"


class RevisedFile:
    name: str
    event: str

    def __init__(self, project: Project) -> None:
        self._project = project
        self._path = project.store / self.name
        self._valid: bytes | None = None
        self._announced: bytes | None = None
        project.events.subscribe(self._on_event)

    def empty(self) -> Json:
        raise NotImplementedError

    def check(self, document: Any) -> None:
        """It imports its model only now: every CLI call opens a project, and few read these files."""
        raise NotImplementedError

    def read(self) -> Json:
        """A copy of the caller's own."""
        if (data := documents.read_bytes(self._path)) is None:
            return self.empty()
        document = documents.parse(self._path, data)
        if data != self._valid:
            try:
                self.check(document)
            except ValidationError as problem:
                raise documents.damaged(self._path, invalid_input(problem)) from None
            self._valid = data
        return {"version": "1.0", **document}

    def mentions(self, text: str) -> bool:
        with suppress(OSError):
            return text.encode() in self._path.read_bytes()
        return False

    def replace(self, document: Json) -> Json:
        with self._project.lock():
            stored = self.read().get("rev")
            if stored is not None and document.get("rev") != stored:
                raise AnnotaskError(
                    "conflict",
                    f"rev: {self.name} is at revision {stored}. Read it again and redo the change.",
                )
            return self._write(document, stored)

    @contextmanager
    def editing(self) -> Iterator[Json]:
        """The document to change in place. It is written if it has changed."""
        with self._project.lock():
            document = self.read()
            before = jsonio.encode(document)
            yield document
            if jsonio.encode(document) != before:
                self._write(document | {"updatedAt": now_ms()}, document.get("rev"))

    def _write(self, document: Json, revision: int | None) -> Json:
        saved = document | {"rev": (revision or 0) + 1}
        self._valid = self._announced = data = jsonio.encode(saved, indent=2) + b"\n"
        with self._project.changing(self._path):
            documents.write_bytes(self._path, data)
        self._project.events.emit(self.event, saved)
        return saved

    def _on_event(self, name: str, changed: Any) -> None:
        if name == "file:changed" and changed in ("", self.name):
            with suppress(OSError):
                if (data := documents.read_bytes(self._path)) != self._announced:
                    self._announced = data
                    self._project.events.emit(self.event)


class WireframeFile(RevisedFile):
    name, event = "wireframe.json", "wireframe:updated"

    def empty(self) -> Json:
        return {"version": "1.0", "updatedAt": 0, "routes": []}

    def check(self, document: Any) -> None:
        from annotask_jupyter.design.wireframe_model import Wireframe

        Wireframe.model_validate(document)


class SessionFile(RevisedFile):
    name, event = "design-session.json", "session:updated"

    @cached_property
    def _unsaved(self) -> Json:
        return new_session()

    def empty(self) -> Json:
        return self._unsaved | {"entries": []}

    def check(self, document: Any) -> None:
        from annotask_jupyter.design.session_model import DesignSession

        DesignSession.model_validate(document)


def new_session() -> Json:
    now = now_ms()
    return {"version": "1.0", "sessionId": new_id("ds", 5), "startedAt": now, "updatedAt": now, "entries": []}
