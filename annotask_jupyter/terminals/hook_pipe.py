"""A named pipe for hooks that cannot use HTTP. Writing to it takes a shell and `cat`, and no key."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.terminals.pty import Exit

_MAX_BYTES = 1024 * 1024
_END = b"\x1e"


class HookPipe:
    """Each hook is its name, a space, its JSON and a record separator."""

    def __init__(self, path: Path) -> None:
        os.mkfifo(path, 0o600)
        self._fd = os.open(path, os.O_RDWR | os.O_NONBLOCK)  # as a writer too, so that it never ends
        self._start = b""

    def listen(self, report: Callable[[str, Json], object], until: asyncio.Future[Exit]) -> None:
        loop = asyncio.get_running_loop()
        loop.add_reader(self._fd, self._read, report)
        until.add_done_callback(lambda _: loop.remove_reader(self._fd))

    def close(self) -> None:
        os.close(self._fd)

    def _read(self, report: Callable[[str, Json], object]) -> None:
        with suppress(BlockingIOError):
            *whole, rest = (self._start + os.read(self._fd, 65536)).split(_END)
            self._start = rest[:_MAX_BYTES]
            for hook in whole:
                name, _, data = hook.partition(b" ")
                payload = {}
                with suppress(ValueError):  # it was too long, and its name still tells the state
                    payload = jsonio.as_object(jsonio.decode(data))
                report(name.decode(errors="replace"), payload)
