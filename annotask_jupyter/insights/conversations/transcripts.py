"""A project's transcripts. They lie in the private folder, out of reach of agents' tools and `git clean`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.locking import WriteLock
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.conversations.model import UPDATED, ConversationSummary
from annotask_jupyter.insights.conversations.transcript import STATE, State, Transcript
from annotask_jupyter.insights.conversations.writing import Writer


class Transcripts:
    def __init__(self, project: Project) -> None:
        self.folder = project.private / "transcripts"
        self._events = project.events
        self._known: dict[str, tuple[documents.Signature, Transcript]] = {}
        # Not the store's lock: reading a long log must hold up no task.
        self._lock = WriteLock(self.folder / ".lock", partial(self._make_folder, project))

    def ids(self) -> list[str]:
        with suppress(FileNotFoundError):
            return [name for name in os.listdir(self.folder) if not name.startswith(".")]
        return []

    def get(self, session_id: str) -> Transcript:
        """One that does not exist is empty."""
        signature = documents.signature(f"{self.folder}/{session_id}/{STATE}")
        if (known := self._known.get(session_id)) and known[0] == signature:
            return known[1]
        if not signature:
            return self._empty(session_id)
        folder = self.folder / session_id
        self._known[session_id] = known = (
            signature,
            Transcript(folder, documents.read_model(folder / STATE, State)),
        )
        return known[1]

    def all(self) -> Iterator[Transcript]:
        """One that is damaged is empty, and its summary has the problem."""
        for session_id in self.ids():
            try:
                yield self.get(session_id)
            except AnnotaskError as error:
                yield self._empty(session_id, error.message)

    @contextmanager
    def writing(self, session_id: str) -> Iterator[Writer]:
        with self._lock:
            before = self.get(session_id)
            yield (writer := Writer(before))
            writer.commit()
        was, now = before.summary, writer.summary
        shown = {"title", "endedAt", "problem", "skippedRows"}
        has_news = before.state.newest != writer.state.newest
        if has_news or was.model_dump(include=shown) != now.model_dump(include=shown):
            self._events.emit(UPDATED, {"sessionId": session_id})

    def delete(self, session_id: str) -> None:
        """How far the logs were read is kept, so that a terminal that goes on does not bring it all back."""
        if not (folder := self.folder / session_id).is_dir():
            return
        with self._lock:
            try:
                state = self.get(session_id).state
            except AnnotaskError:
                state = self._empty(session_id).state
            kept = state.summary.model_dump(include={"sessionId", "agentProvider", "tentacleId", "endedAt"})
            blank = {"summary": ConversationSummary(**kept), "newest": None}
            sizes = {"heard.bin": state.sizes.get("heard.bin", 0)}
            documents.write_json(folder / STATE, state.model_copy(update=blank | {"sizes": sizes}), 0o600)
            self._known.pop(session_id, None)
            for path in folder.iterdir():
                if path.name not in (STATE, "heard.bin"):
                    path.unlink()
        self._events.emit(UPDATED, {"sessionId": session_id})

    def _empty(self, session_id: str, problem: str | None = None) -> Transcript:
        summary = ConversationSummary(sessionId=session_id, problem=problem)
        return Transcript(self.folder / session_id, State(summary=summary))

    def _make_folder(self, project: Project) -> None:
        for folder in (project.private, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
