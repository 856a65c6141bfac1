"""Follows a conversation as it is written, by this process and by others."""

from collections.abc import AsyncGenerator
from itertools import islice, takewhile
from typing import Any

from annotask_jupyter.core import documents
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.thread_file import Line
from annotask_jupyter.tasks.threads import UPDATED, Threads

_WINDOW_LINES = 64


class _Window:
    """The end of a thread as it was last read. Another process's write is found by reading only that."""

    def __init__(self, threads: Threads, task_id: str) -> None:
        self._file = threads.file(task_id)
        self._lines, self._signature = self._file.steadily(
            lambda: ([*islice(self._file.backwards(), _WINDOW_LINES)], self._sign())
        )

    def changes(self) -> list[Json]:
        """Oldest first. If the change lies before the window, that is the whole thread."""
        lines, self._signature = self._file.steadily(self._read)
        known = {line.data for line in self._lines}
        self._lines = lines[:_WINDOW_LINES]
        return [found for line in reversed(lines) if line.data not in known and (found := line.message())]

    def _read(self) -> tuple[list[Line], object]:
        signature, first = self._sign(), self._lines[-1] if self._lines else Line(0, b"")
        lines = [*takewhile(lambda line: line.at >= first.at, self._file.backwards())]
        moved = not lines or lines[-1].at != first.at
        if first.at and (moved or (lines == self._lines and signature != self._signature)):
            return [*self._file.backwards()], signature
        return lines, signature

    def _sign(self) -> object:
        return documents.content_signature(self._file.path)


async def follow(project: Project, task_id: str, after: str | None) -> AsyncGenerator[list[Json], None]:
    """Yield the messages after `after`, then each batch of new or changed ones as it lands."""
    import asyncio

    loop, changed = asyncio.get_running_loop(), asyncio.Event()
    # A slow reader gets only the newest form of each message. The key None stands for an outside write.
    waiting: dict[str | None, Json] = {}

    def note(messages: list[Json] | None) -> None:
        waiting.update({None: {}} if messages is None else {message["id"]: message for message in messages})
        changed.set()

    def on_event(name: str, data: Any) -> None:
        if name == UPDATED and data["taskId"] == task_id:
            loop.call_soon_threadsafe(note, data.get("messages"))

    threads = project.service(Threads)
    unsubscribe = project.events.subscribe(on_event)
    project.watch()
    try:
        window = await project.in_thread(_Window, threads, task_id)
        batch = (await project.in_thread(lambda: threads.read(task_id, after=after))).messages
        sent = {message["id"]: message for message in batch[-_WINDOW_LINES:]}
        while True:
            yield batch
            await changed.wait()
            changed.clear()
            news = waiting.copy()
            waiting.clear()
            if news.pop(None, None) is not None:
                stored = {message["id"]: message for message in await project.in_thread(window.changes)}
                if (shown := threads.shown(task_id)) and shown["id"] in stored:
                    stored[shown["id"]] = shown
                news = {key: message for key, message in news.items() if key not in stored}
                news.update(stored.items())
            batch = [message for message in news.values() if sent.get(message["id"]) != message]
            sent |= {message["id"]: message for message in batch}
    finally:
        unsubscribe()
