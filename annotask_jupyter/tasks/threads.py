"""A task's conversation: one message a line in `conversations/<task id>.jsonl`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, islice, takewhile

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import new_id, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.files import ChangeFeed, task_file
from annotask_jupyter.tasks.model import TokenUsage
from annotask_jupyter.tasks.thread_file import Line, ThreadFile

UPDATED = "messages:updated"
# A message that is streaming is among the newest, if it has been stored at all.
_STREAMING_DEPTH = 100


@dataclass
class Thread:
    messages: list[Json] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)
    earlier: bool = False
    """Whether `last` left out some."""


def new_message(fields: Json) -> Json:
    return {"id": new_id("msg", 8), "ts": now_ms(), **fields}


def _missing(argument: str, message_id: str) -> AnnotaskError:
    return AnnotaskError("not_found", f"{argument}: there is no message {message_id[:200]}")


class Threads:
    def __init__(self, project: Project) -> None:
        self.on_usage: Callable[[str, Json, TokenUsage], None] = lambda task_id, message, increase: None
        """Called when a client's post or patch reports tokens that were not counted yet."""
        self._project = project
        self._feed = ChangeFeed(project, "conversations", self._announce_outside_write)
        self._shown: dict[str, Json] = {}

    def file(self, task_id: str) -> ThreadFile:
        return ThreadFile(self._project, task_file(self._project, "conversations", task_id))

    def read(
        self, task_id: str, *, after: str | None = None, before: str | None = None, last: int | None = None
    ) -> Thread:
        """The `last` messages between two others. An `after` that is not in the thread sets no limit."""
        file = self.file(task_id)

        def page() -> Thread | None:
            thread = Thread()
            newest = self._newest_first(task_id, file, thread.damage)
            if before is not None:
                newest = dropwhile(lambda message: message["id"] != before, newest)
                if not next(newest, None):
                    return None
                thread.damage.clear()
            newest = takewhile(lambda message: message["id"] != after, newest)
            thread.messages = [*islice(newest, last)][::-1]
            thread.earlier = last is not None and len(thread.messages) == last and any(newest)
            thread.damage.reverse()
            return thread

        if (thread := file.steadily(page)) is None:
            raise _missing("before", before or "")
        return thread

    def append(self, task_id: str, fields: Json) -> Json:
        """It gets an `id` and a `ts`, unless it has them."""

        def write(file: ThreadFile) -> Json:
            file.append(message := new_message(fields))
            return message

        return self._store(task_id, write)

    def patch(self, task_id: str, message_id: str, changes: Json | Callable[[Json], Json]) -> Json:
        """`changes` may be a function of the message as it stands."""

        def write(file: ThreadFile) -> Json:
            line, before = _find(file, message_id)
            message = before | (changes(before) if callable(changes) else changes)
            if message != before:
                file.replace(line, message)
            return message

        return self._store(task_id, write)

    def show(self, task_id: str, message: Json) -> None:
        """Send a whole message, with its id, to this process's readers. It never waits, and stores nothing.

        It stands in the thread until the same id is appended or patched, or another is shown.
        """
        self._shown[task_id] = message
        self._project.events.emit(UPDATED, {"taskId": task_id, "messages": [message]})

    def shown(self, task_id: str) -> Json | None:
        return self._shown.get(task_id)

    def _newest_first(self, task_id: str, file: ThreadFile, damage: list[str]) -> Iterator[Json]:
        shown = self.shown(task_id)
        if shown:
            recent = filter(None, map(Line.message, islice(file.backwards(), _STREAMING_DEPTH)))
            if all(message["id"] != shown["id"] for message in recent):
                yield shown
        for line in file.backwards():
            if message := line.message():
                yield shown if shown and shown["id"] == message["id"] else message
            # A last line with no end was never acknowledged.
            elif line.data.strip() and line.data.endswith(b"\n"):
                damage.append(f"{file.path} line {file.number_of(line)} is not a message, and is not shown")

    def _store(self, task_id: str, write: Callable[[ThreadFile], Json]) -> Json:
        file = self.file(task_id)

        def attempt() -> Json:
            with self._project.lock(), self._feed.writing(task_id):
                file.mend()
                message = write(file)
                if self._shown.get(task_id, {}).get("id") == message["id"]:
                    del self._shown[task_id]
                self._project.events.emit(UPDATED, {"taskId": task_id, "messages": [message]})
            return message

        try:
            return attempt()
        except (FileNotFoundError, AnnotaskError) as error:
            if isinstance(error, AnnotaskError) and error.code != "not_found":
                raise
        # A run notes that its agent calls `git clean` just as that takes the thread away.
        self._project.recover_file(file.path)
        return attempt()

    def _announce_outside_write(self, task_id: str) -> None:
        self._project.events.emit(UPDATED, {"taskId": task_id})


def _find(file: ThreadFile, message_id: str) -> tuple[Line, Json]:
    for line in file.backwards():
        if (message := line.message()) and message["id"] == message_id:
            return line, message
    raise _missing("message_id", message_id)
