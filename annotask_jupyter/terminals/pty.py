"""One program on a PTY, read and written by the event loop without ever waiting."""

import asyncio
import codecs
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from annotask_jupyter.core.errors import AnnotaskError

if TYPE_CHECKING:
    import pexpect

COLUMNS, ROWS = 120, 35
MAX_UNWRITTEN_BYTES = 16 * 1024 * 1024
_CHUNK_BYTES = 65536
# How long one terminal may keep the loop from the others, and from the kernels.
_TURN_SECONDS = 0.0002
# A flood is passed on in batches, since each costs a frame to every client. An echo never waits.
_FLOOD_BYTES, _BATCH_BYTES, _BATCH_SECONDS = 2048, 128 * 1024, 0.004
# What a PTY can still hold when its program exits. A child that lives on may write for ever.
_LAST_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Exit:
    code: int | None
    signal: int | None


def _restore_signals() -> None:
    """An ignored signal stays ignored in the new program, and Python and `nohup` each ignore some."""
    for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)


def spawn(command: list[str], folder: Path, environment: Mapping[str, str]) -> "pexpect.spawn[bytes]":
    """It blocks."""
    import pexpect

    try:
        child: pexpect.spawn[bytes] = pexpect.spawn(
            command[0],
            command[1:],
            cwd=str(folder),
            env=dict(environment),
            dimensions=(ROWS, COLUMNS),
            preexec_fn=_restore_signals,
        )
    except (pexpect.ExceptionPexpect, OSError, ValueError) as error:
        raise AnnotaskError("agent_not_ready", f"{command[0]} could not start in {folder}: {error}") from None
    child.ptyproc.delayafterclose = 0  # type: ignore[attr-defined]
    os.set_blocking(child.child_fd, False)
    os.set_inheritable(child.child_fd, False)
    return child


class Pty:
    """`exited` is settled after the last output. The program has been reaped by then."""

    def __init__(self, child: "pexpect.spawn[bytes]", on_output: Callable[[str], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self.exited: asyncio.Future[Exit] = self._loop.create_future()
        self.pid = int(child.pid or 0)
        self._child, self._fd = child, child.child_fd
        self._on_output = on_output
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._batch = bytearray()
        self._batch_timer: asyncio.TimerHandle | None = None
        self._unwritten: deque[memoryview] = deque()
        self._unwritten_bytes = 0
        self._has_hung_up = False
        self._loop.add_reader(self._fd, self._read)
        threading.Thread(target=self._wait, name="annotask-terminal", daemon=True).start()

    def write(self, data: bytes) -> None:
        if self._has_hung_up:
            raise AnnotaskError("conflict", "The terminal has ended. Resume it first.")
        if self._unwritten_bytes + len(data) > MAX_UNWRITTEN_BYTES:
            limit = MAX_UNWRITTEN_BYTES >> 20
            raise AnnotaskError(
                "body_too_large", f"data: at most {limit} MiB can wait for the program to read"
            )
        self._unwritten.append(memoryview(data))
        self._unwritten_bytes += len(data)
        if len(self._unwritten) == 1:
            self._write()
            if self._unwritten:
                self._loop.add_writer(self._fd, self._write_rest)

    def drop_input(self) -> None:
        self._unwritten.clear()
        self._unwritten_bytes = 0
        if not self._has_hung_up:
            self._loop.remove_writer(self._fd)

    def resize(self, columns: int, rows: int) -> None:
        if not self._has_hung_up:
            self._child.setwinsize(rows, columns)

    def set_reading(self, is_reading: bool) -> None:
        """While we do not read, the program waits in its next write."""
        if is_reading and not self._has_hung_up:
            self._loop.add_reader(self._fd, self._read)
        elif not self._has_hung_up:
            self._loop.remove_reader(self._fd)

    def _write(self) -> None:
        data = self._unwritten[0]
        try:
            written = os.write(self._fd, data[:_CHUNK_BYTES])
        except BlockingIOError:
            return
        except OSError:
            self.drop_input()
            return
        self._unwritten_bytes -= written
        self._unwritten[0] = data[written:]
        if written == len(data):
            self._unwritten.popleft()

    def _write_rest(self) -> None:
        self._write()
        if not self._unwritten:
            self.drop_input()

    def _take(self) -> int:
        """The number of bytes that one read has added to the batch."""
        try:
            chunk = os.read(self._fd, _CHUNK_BYTES)
        except BlockingIOError:
            return 0
        except OSError:  # Linux's way of saying that the other end has closed
            chunk = b""
        if not chunk:
            self._hang_up()
        self._batch += chunk
        return len(chunk)

    def _read(self) -> None:
        until = time.monotonic() + _TURN_SECONDS
        while self._take() and len(self._batch) >= _FLOOD_BYTES and time.monotonic() < until:
            pass
        if not _FLOOD_BYTES <= len(self._batch) < _BATCH_BYTES:
            self._pass_on()
        elif not self._batch_timer:
            self._batch_timer = self._loop.call_later(_BATCH_SECONDS, self._pass_on)

    def _pass_on(self, *, is_last: bool = False) -> None:
        if self._batch_timer:
            self._batch_timer.cancel()
        batch, self._batch, self._batch_timer = self._batch, bytearray(), None
        if text := self._decoder.decode(batch, is_last):
            self._on_output(text)

    def _hang_up(self) -> None:
        self.set_reading(False)
        self.drop_input()
        self._has_hung_up = True

    def _wait(self) -> None:
        self._child.wait()
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._finish)

    def _finish(self) -> None:
        while not self._has_hung_up and len(self._batch) < _LAST_BYTES and self._take():
            pass
        self._hang_up()
        self._pass_on(is_last=True)
        self._child.close()
        self.exited.set_result(Exit(self._child.exitstatus, self._child.signalstatus))
