"""Follows an agent's program from its start to its end, under the watchdogs, and says how it went."""

import logging
import signal
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from subprocess import TimeoutExpired
from typing import Protocol

from annotask_jupyter.agents.events import Event, Notice, Problem
from annotask_jupyter.agents.process import MAX_LINE_BYTES, AgentProcess, Line
from annotask_jupyter.agents.provider import Reader
from annotask_jupyter.agents.settings import AgentSettings
from annotask_jupyter.core import jsonio

_BUSY_SECONDS = 1
_BUSY_TICK_SECONDS = 0.01
_QUIET_TICK_SECONDS = 0.2
_LAST_WORDS_SECONDS = 1
_STDERR_BYTES = 16_000
_QUOTED_CHARACTERS = 2000


class Observer(Protocol):
    """Its calls come from the thread that runs the agent."""

    @property
    def is_stopped(self) -> bool: ...

    @property
    def is_waited_on(self) -> bool:
        """Whether the agent is silent because we are working for it."""

    def on_line(self, line: Line) -> None: ...

    def on_event(self, event: Event) -> None:
        """Every event but a Problem, which is in the ending."""

    def on_tick(self) -> None:
        """Comes after each batch of lines, and often for a while after the last."""


@dataclass(frozen=True)
class Ending:
    exit_code: int | None = None
    """Negative for a signal, and None if the program never started."""
    problem: Problem | None = None


def signal_name(exit_code: int) -> str:
    with suppress(ValueError):
        return signal.Signals(-exit_code).name
    return f"signal {-exit_code}"


class Runner:
    """With no reader, lines are only passed on."""

    def __init__(self, label: str, process: AgentProcess, reader: Reader | None, observer: Observer) -> None:
        self._label = label
        self._process = process
        self._reader = reader
        self._observer = observer
        self._problem: Problem | None = None
        self._stderr = b""
        self._skipped: dict[str, str] = {}
        self._has_spoken = False

    def run(self, limits: AgentSettings) -> Ending:
        try:
            self._watch(limits)
            exit_code = self._process.stop()
            deadline = time.monotonic() + _LAST_WORDS_SECONDS
            while time.monotonic() < deadline and (lines := self._process.read(0)) is not None:
                self._take(lines)
        finally:
            self._process.close()
        stderr = self._stderr.decode(errors="replace")
        if self._skipped and not self._has_spoken and exit_code == 0:
            self._fail(Problem("bad_output", f"{self._label} gave no reply. {self._advice_on_output()}"))
        if self._reader:
            self._pass_on(self._reader.finish(exit_code, stderr))
        if exit_code:
            self._fail(Problem("crashed", self._describe_crash(exit_code, stderr)))
        return Ending(exit_code, self._problem)

    def _watch(self, limits: AgentSettings) -> None:
        process, observer = self._process, self._observer
        started = heard = time.monotonic()
        # Its children may keep the pipes open after it has gone, so their end is not waited for.
        while process.leader.poll() is None and not self._problem and not observer.is_stopped:
            if not process.has_open_pipes:
                with suppress(TimeoutExpired):
                    process.leader.wait(_QUIET_TICK_SECONDS)
                lines = None
            else:
                is_busy = time.monotonic() - heard < _BUSY_SECONDS
                lines = process.read(_BUSY_TICK_SECONDS if is_busy else _QUIET_TICK_SECONDS)
            self._take(lines or ())
            now = time.monotonic()
            if lines is not None or observer.is_waited_on:
                heard = now
            if now - started > limits.totalSeconds:
                late = f"was still going after {limits.totalSeconds} s, so it was stopped"
                self._fail(Problem("timeout", f"{self._label} {late}. {_advice_on('time')}"))
            elif now - heard > limits.idleSeconds:
                silent = f"printed nothing for {limits.idleSeconds} s, so it was stopped"
                self._fail(Problem("idle", f"{self._label} {silent}. {_advice_on('idle')}"))

    def _take(self, lines: Iterable[Line]) -> None:
        for line in lines:
            self._observer.on_line(line)
            if line.stream == "stderr":
                self._stderr = (self._stderr + line.data[-_STDERR_BYTES:] + b"\n")[-_STDERR_BYTES:]
            elif self._reader and not line.data.isspace():
                self._pass_on(self._events_in(self._reader, line))
        self._observer.on_tick()

    def _events_in(self, reader: Reader, line: Line) -> list[Event]:
        if line.is_cut:
            return self._skip(f"a line of more than {MAX_LINE_BYTES >> 20} MiB", line)
        try:
            value = jsonio.decode(line.data)
            if isinstance(value, dict):
                return list(reader.feed(value))
        except (ValueError, LookupError, TypeError, AttributeError):
            logging.getLogger(__name__).debug("Cannot read a line of %s", self._label, exc_info=True)
        return self._skip("a line that is not one of its events", line)

    def _skip(self, what: str, line: Line) -> list[Event]:
        """One line is rarely worth a run's work, so the run goes on."""
        if what not in self._skipped:
            self._skipped[what] = line.data[:_QUOTED_CHARACTERS].decode(errors="replace")
            advice = "If something is missing below, update it and retry."
            self._observer.on_event(Notice(f"{self._label} printed {what}, which was skipped. {advice}"))
        return []

    def _pass_on(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Problem):
                self._fail(event)
            else:
                self._has_spoken |= event.kind == "text"
                self._observer.on_event(event)

    def _fail(self, problem: Problem) -> None:
        self._problem = self._problem or problem

    def _advice_on_output(self) -> str:
        what, start = next(iter(self._skipped.items()))
        return f"It printed {what}. Update it, see that it works in a terminal, and retry.\n\n{start}"

    def _describe_crash(self, exit_code: int, stderr: str) -> str:
        how = f"exited with code {exit_code}" if exit_code > 0 else f"was ended by {signal_name(exit_code)}"
        if said := stderr.strip()[-_QUOTED_CHARACTERS:]:
            return f"{self._label} {how}. Put right what it reports, and retry.\n\n{said}"
        return f"{self._label} {how} and gave no reason. See that it works in a terminal, and retry."


def _advice_on(limit: str) -> str:
    return f"Retry, or raise the {limit} limit in Settings."
