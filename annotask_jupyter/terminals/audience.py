"""The clients of one terminal. The quickest sets the pace; one that falls behind skips to the present."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json

# The program waits while every client has this much to catch up on, but no longer than the patience.
BUSY_BYTES, PATIENCE_SECONDS = 256 * 1024, 2.0
BEHIND_BYTES = 4 * 1024 * 1024


@dataclass(eq=False)
class Viewer:
    send: Callable[[bytes], None]
    close: Callable[[], None]
    in_flight: deque[int] = field(default_factory=deque)
    """The size of each frame that it has not yet taken."""
    backlog: int = 0
    is_behind: bool = False


class Audience:
    def __init__(self, present: Callable[[], list[Json]], set_reading: Callable[[bool], None]) -> None:
        self._present = present
        self._set_reading = set_reading
        self._viewers: list[Viewer] = []
        self._patience: asyncio.TimerHandle | None = None

    def join(self, viewer: Viewer) -> None:
        self._viewers.append(viewer)
        self._catch_up(viewer)
        self._pace()

    def leave(self, viewer: Viewer) -> None:
        if viewer in self._viewers:
            self._viewers.remove(viewer)
            self._pace()

    def tell(self, message: Json) -> None:
        if viewers := [viewer for viewer in self._viewers if not viewer.is_behind]:
            frame = jsonio.encode(message)
            for viewer in viewers:
                self._send(viewer, frame)
                viewer.is_behind = viewer.backlog > BEHIND_BYTES
            self._pace()

    def taken(self, viewer: Viewer) -> None:
        """The viewer is done with its oldest frame."""
        if viewer.in_flight:
            viewer.backlog -= viewer.in_flight.popleft()
        if viewer.is_behind and not viewer.in_flight and viewer in self._viewers:
            self._catch_up(viewer)
        self._pace()

    def dismiss(self) -> None:
        viewers, self._viewers = self._viewers, []
        for viewer in viewers:
            if viewer.is_behind:
                self._catch_up(viewer)
            viewer.close()
        self._pace()

    def _catch_up(self, viewer: Viewer) -> None:
        viewer.is_behind = False
        for message in self._present():
            self._send(viewer, jsonio.encode(message))

    @staticmethod
    def _send(viewer: Viewer, frame: bytes) -> None:
        viewer.in_flight.append(len(frame))
        viewer.backlog += len(frame)
        viewer.send(frame)

    def _pace(self) -> None:
        backlogs = [viewer.backlog for viewer in self._viewers if not viewer.is_behind]
        must_wait = min(backlogs, default=0) > BUSY_BYTES
        if must_wait and not self._patience:
            self._patience = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self._go_on_alone)
            self._set_reading(False)
        elif self._patience and not must_wait:
            self._patience.cancel()
            self._patience = None
            self._set_reading(True)

    def _go_on_alone(self) -> None:
        for viewer in self._viewers:
            viewer.is_behind = True
        self._pace()
