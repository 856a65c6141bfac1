"""A project's terminals on this server: starting them, ending them, and keeping their records true."""

import asyncio
import logging
import os
import secrets
import signal
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args
from weakref import WeakValueDictionary

from annotask_jupyter.core.callers import Caller, Mode
from annotask_jupyter.core.credentials import without_credentials
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.processes import Family
from annotask_jupyter.core.project import Project
from annotask_jupyter.terminals import pty, records
from annotask_jupyter.terminals.live import MARK_VARIABLE, LiveTerminal
from annotask_jupyter.terminals.model import Reason, Record, timestamp
from annotask_jupyter.terminals.scrollback import Scrollback

if TYPE_CHECKING:
    import pexpect

LIMIT_VARIABLE, DEFAULT_LIMIT = "OCTOGENT_MAX_TERMINAL_SESSIONS", 32


@dataclass(frozen=True)
class Program:
    command: list[str]
    environment: Mapping[str, str]
    """On top of the server's own, which has lost Jupyter's credentials."""
    follow: Callable[[LiveTerminal], None] = lambda terminal: None
    """Called on the event loop, before the first output."""


Launcher = Callable[[Record, ExitStack], Program]
"""It may block, and may set the record's `agentSession`. The stack is closed when the program ends."""


def live_limit() -> int:
    named = os.environ.get(LIMIT_VARIABLE, "")
    return int(named) if named.isdecimal() else DEFAULT_LIMIT


rank = get_args(Mode).index


class Terminals:
    """Use it only on the event loop. Each event is named as on Octogent's events socket."""

    def __init__(self, project: Project) -> None:
        self.launcher: Launcher
        """The server sets it."""
        self.live: dict[str, LiveTerminal] = {}
        """The last start of each terminal, running or not."""
        self._project = project
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._closing_out: dict[str, asyncio.Task[None]] = {}
        self._starting = 0
        self._loop: asyncio.AbstractEventLoop | None = None

    def running(self, terminal_id: str) -> LiveTerminal | None:
        terminal = self.live.get(terminal_id)
        return terminal if terminal and terminal.is_running else None

    def shown(self, record: Record) -> Json:
        terminal = self.running(record.terminalId)
        return record.shown(terminal.state, terminal.tool) if terminal else record.shown()

    @property
    def room(self) -> int:
        return live_limit() - len(self._closing_out) - self._starting

    def check_room(self) -> None:
        if os.name != "posix":
            advice = "Use one of Jupyter's own, or start Jupyter in WSL."
            raise AnnotaskError("agent_not_ready", f"On Windows Annotask has no terminals. {advice}")
        if self.room <= 0:
            advice = f"Stop one, or raise {LIMIT_VARIABLE} and restart Jupyter."
            raise AnnotaskError("too_many_terminals", f"{live_limit()} terminals are running. {advice}")

    def mode_of(self, caller: Caller) -> Mode:
        """An agent from outside counts as in the default mode."""
        if caller.role == "user":
            return "bypass"
        if caller.terminal in self.live:
            return self.live[caller.terminal].mode
        return "plan" if caller.run and caller.run.is_read_only else "default"

    def check_reach(self, caller: Caller, mode: Mode, terminal_id: str) -> None:
        """An agent may not steer one that has more rights."""
        if target := self.running(terminal_id):
            mode = max(mode, target.chosen_mode, key=rank)
        if rank(mode) > rank(own := self.mode_of(caller)):
            message = f"{terminal_id} is in {mode} mode, so an agent in {own} mode may not steer it."
            raise AnnotaskError("forbidden", message)

    async def get(self, terminal_id: str) -> Record:
        return await self._project.in_thread(records.get, self._project, terminal_id)

    async def update(self, terminal_id: str, changes: dict[str, Any]) -> Record:
        record = await self._project.in_thread(records.update, self._project, terminal_id, changes)
        self._project.events.emit("terminal-updated", {"snapshot": self.shown(record)})
        if "tentacleName" in changes and (terminal := self.running(terminal_id)):
            terminal.audience.tell({"type": "rename", "tentacleName": record.tentacleName})
        return record

    async def start(self, terminal_id: str, *, resume: bool = False) -> Record:
        """Start a terminal that has never run, or with `resume` one that has ended. Leave any other."""
        async with self._turns.setdefault(terminal_id, asyncio.Lock()):
            if not self.running(terminal_id) and (closing_out := self._closing_out.get(terminal_id)):
                await asyncio.shield(closing_out)
            record = await self.get(terminal_id)
            if record.lifecycleState != "registered" and not (resume and record.has_ended):
                return record
            self.check_room()
            self._starting += 1
            try:
                program, child, stack = await self._project.in_thread(self._launch, record)
            finally:
                self._starting -= 1
            self._loop = asyncio.get_running_loop()
            terminal = self.live[terminal_id] = LiveTerminal(record, child, self._project.events)
            self._closing_out[terminal_id] = asyncio.create_task(self._close_out(terminal, stack))
            program.follow(terminal)
            self._project.events.emit("terminal-updated", {"snapshot": self.shown(record)})
            return record

    async def end(self, terminal_id: str, reason: Reason) -> Record:
        """End every process that the terminal has started, and wait until they are gone."""
        first = signal.SIGKILL if reason == "operator_kill" else signal.SIGHUP
        # A kill must not wait for a stop that is giving the processes their grace.
        if first == signal.SIGKILL and (terminal := self.running(terminal_id)) and terminal.ending:
            terminal.ending = reason
            await asyncio.to_thread(terminal.family.end, first)
        async with self._turns.setdefault(terminal_id, asyncio.Lock()):
            if closing_out := self._closing_out.get(terminal_id):
                terminal = self.live[terminal_id]
                terminal.ending = reason
                terminal.pty.set_reading(True)
                await asyncio.to_thread(terminal.family.end, first)
                await asyncio.shield(closing_out)
                return await self.get(terminal_id)
            record = await self.get(terminal_id)
            await self._project.in_thread(_end_leftovers, record, first)
            if record.lifecycleState in ("stopped", "exited"):
                return record
            return await self.update(
                terminal_id, records.entering("stopped", reason) | {"endedAt": timestamp()}
            )

    async def forget(self, terminal_ids: Iterable[str]) -> list[str]:
        """Remove the records of those that have ended."""

        def remove() -> list[str]:
            with records.editing(self._project) as known:
                ended = [one for one in terminal_ids if one in known and known[one].has_ended]
                for terminal_id in ended:
                    del known[terminal_id]
                for record in known.values():
                    if record.parentTerminalId in ended:
                        record.parentTerminalId = None  # its id may be given to another
            return ended

        for terminal_id in (removed := await self._project.in_thread(remove)):
            if terminal := self.live.pop(terminal_id, None):
                terminal.scrollback = Scrollback()  # the terminal itself waits for a full collection
            self._project.events.emit("terminal-deleted", {"terminalId": terminal_id})
        return removed

    def close(self) -> None:
        """From another thread than the loop's."""

        async def end_all() -> None:
            endings = [self.end(terminal_id, "session_close") for terminal_id in self._closing_out]
            await asyncio.gather(*endings, return_exceptions=True)

        if self._loop and self._closing_out:
            asyncio.run_coroutine_threadsafe(end_all(), self._loop).result()

    def _launch(self, record: Record) -> tuple[Program, "pexpect.spawn[bytes]", ExitStack]:
        _end_leftovers(record, signal.SIGHUP)
        with ExitStack() as stack:
            program = self.launcher(record, stack)
            record.mark = secrets.token_hex(12)
            ours = {
                "TERM": "xterm-256color",
                "COLORTERM": "truecolor",
                "PWD": record.folder,
                "OCTOGENT_SESSION_ID": record.terminalId,
                MARK_VARIABLE: record.mark,
            }
            inherited = without_credentials(os.environ)
            for size in ("COLUMNS", "LINES"):
                inherited.pop(size, None)
            child = pty.spawn(
                program.command, Path(record.folder), inherited | dict(program.environment) | ours
            )
            stack.callback(child.close)
            changes = records.entering("running") | {
                "processId": child.pid,
                "leader": records.identify(child.pid),
                "server": records.identify(),
                "startedAt": timestamp(),
                **dict.fromkeys(("endedAt", "exitCode", "exitSignal")),
                **({"prompt": "", "promptedAt": timestamp()} if record.prompt else {}),
                **record.model_dump(include={"mark", "agentSession"}),
            }
            for field, value in records.update(self._project, record.terminalId, changes):
                setattr(record, field, value)
            return program, child, stack.pop_all()

    async def _close_out(self, terminal: LiveTerminal, stack: ExitStack) -> None:
        ended = await terminal.pty.exited
        last_changes = terminal.on_end()
        how = f"on signal {ended.signal}" if ended.signal else f"with code {ended.code}"
        terminal.show(f"\r\n[{'Stopped' if terminal.ending else f'Exited {how}'}]\r\n")
        changes = records.entering("stopped" if terminal.ending else "exited", terminal.ending or "pty_exit")
        changes |= {"endedAt": timestamp(), "exitCode": ended.code, "exitSignal": ended.signal}
        try:
            await self._project.in_thread(stack.close)
            await self.update(terminal.id, changes | last_changes | {"processId": None})
        except (AnnotaskError, OSError) as error:
            logging.getLogger(__name__).warning("The end of %s was not recorded: %s", terminal.id, error)
        finally:
            del self._closing_out[terminal.id]
            terminal.audience.dismiss()


def _end_leftovers(record: Record, first: signal.Signals) -> None:
    """End what an earlier start left. Its pid counts only while it is still the same process."""
    if record.lifecycleState == "running" and record.server != records.identify():
        raise AnnotaskError("conflict", f"{record.terminalId} runs on another Jupyter server. Stop it there.")
    if record.mark:
        session = record.leader.pid if record.leader and records.is_alive(record.leader) else None
        Family(session, (MARK_VARIABLE, record.mark)).end(first)
