"""An agent's program: it is handed its input, and its output is read as lines of bounded length."""

import os
import selectors
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from annotask_jupyter.agents.provider import Launch
from annotask_jupyter.core.processes import ProcessTree

RUN_VARIABLE = "ANNOTASK_RUN_ID"
MAX_LINE_BYTES = 8 * 1024 * 1024
_CHUNK_BYTES = 65536

Stream = Literal["stdout", "stderr"]


@dataclass(frozen=True, slots=True)
class Line:
    stream: Stream
    data: bytes
    is_cut: bool = False
    """It was over the limit, and `data` is only its start."""


class _Splitter:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._start = bytearray()
        self._is_skipping = False

    def feed(self, chunk: bytes) -> Iterator[Line]:
        """An empty chunk is the end of the stream."""
        *ended, rest = chunk.split(b"\n") if chunk else (b"", b"")
        for piece in ended:
            yield from self._add(piece)
            if self._start:
                yield Line(self._stream, bytes(self._start).removesuffix(b"\r"))
                self._start.clear()
            self._is_skipping = False
        yield from self._add(rest)

    def _add(self, piece: bytes) -> Iterator[Line]:
        if not self._is_skipping:
            self._start += piece
            if len(self._start) > MAX_LINE_BYTES:
                yield Line(self._stream, bytes(self._start[:_CHUNK_BYTES]), is_cut=True)
                self._start.clear()
                self._is_skipping = True


class AgentProcess(ProcessTree):
    def __init__(self, launch: Launch, folder: Path, environment: Mapping[str, str]) -> None:
        self._input = memoryview(launch.stdin.encode())
        super().__init__(launch.command, folder, environment, stderr=subprocess.PIPE, mark=RUN_VARIABLE)
        assert self.leader.stdin
        assert self.leader.stdout
        assert self.leader.stderr
        self._pipes = self.leader.stdin, self.leader.stdout, self.leader.stderr
        self._selector = selectors.DefaultSelector()
        # A program that never reads its input must not hold up the watchdogs.
        os.set_blocking(self.leader.stdin.fileno(), False)
        self._selector.register(self.leader.stdin, selectors.EVENT_WRITE)
        self._selector.register(self.leader.stdout, selectors.EVENT_READ, _Splitter("stdout"))
        self._selector.register(self.leader.stderr, selectors.EVENT_READ, _Splitter("stderr"))

    @property
    def has_open_pipes(self) -> bool:
        return bool(self._selector.get_map())

    def read(self, timeout: float) -> list[Line] | None:
        """The lines that have become whole. None if nothing at all happened within `timeout`."""
        if not (ready := self._selector.select(timeout)):
            return None
        lines: list[Line] = []
        for key, _ in ready:
            if key.data is None:
                self._write(key.fd)
                continue
            if not (chunk := os.read(key.fd, _CHUNK_BYTES)):
                self._selector.unregister(key.fd)
            lines += key.data.feed(chunk)
        return lines

    def close(self) -> None:
        self.stop()
        self._selector.close()
        for pipe in self._pipes:
            pipe.close()

    def _write(self, descriptor: int) -> None:
        try:
            self._input = self._input[os.write(descriptor, self._input[:_CHUNK_BYTES]) :]
        except BrokenPipeError:
            self._input = self._input[:0]
        if not self._input:
            self._selector.unregister(descriptor)
            self._pipes[0].close()
