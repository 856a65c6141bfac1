"""The Python API's face on terminals."""

import re
import time
from pathlib import Path
from typing import Any

from annotask_jupyter.api.expecting import Expected, Unread, readable
from annotask_jupyter.api.listings import Listing, Text
from annotask_jupyter.api.results import ByKey
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.terminals.model import AgentProvider, AgentState, Terminal
from annotask_jupyter.terminals.scrollback import plain
from annotask_jupyter.workflows.session import Session

_POLL_SECONDS = 0.1
# An agent takes an Enter that follows other input at once for a part of a paste.
_ENTER_SECONDS = 0.25
# How long an agent may take to report that it has been given something. Some input starts no turn at all.
_REACTION_SECONDS = 5
_RESTING: tuple[AgentState, ...] = ("idle", "waiting_for_permission", "waiting_for_user")


class TerminalResult(Terminal, ByKey):
    """A terminal as it was when it was read. Shown in a cell, it is the live terminal."""

    _terminals: "Terminals"
    _root: Path

    @property
    def id(self) -> str:
        return self.terminalId

    @property
    def status(self) -> str:
        """Its agent's state while that is known, else its lifecycle state."""
        return self.agentRuntimeState or self.lifecycleState

    def send(self, text: str, *, enter: bool = True) -> None:
        self._terminals.send(self, text, enter=enter)

    def expect(self, pattern: str | re.Pattern[str], timeout: float | None = 30) -> Expected:
        return self._terminals.expect(self, pattern, timeout)

    def read(self, *, raw: bool = False) -> Text:
        return self._terminals.read(self, raw=raw)

    def __repr__(self) -> str:
        return f"<Terminal {self.id} [{self.status}] {self.agentProvider} {self.tentacleName!r}>"

    __str__ = __repr__

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        from annotask_jupyter.widgets import TerminalPanel

        return TerminalPanel(self._root, terminal=self.id)._repr_mimebundle_(**kwargs)


class TerminalResults(Listing[TerminalResult]):
    noun = "terminals"
    columns = {  # noqa: RUF012
        "id": "id",
        "state": "status",
        "agent": "agentProvider",
        "name": "tentacleName",
        "worktree": "worktreeId",
    }


def id_of(terminal: Terminal | str) -> str:
    return terminal if isinstance(terminal, str) else terminal.terminalId


class Terminals:
    """Terminals belong to the Jupyter server, so they outlive this kernel."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._unread: dict[str, Unread] = {}
        self._entered: dict[str, tuple[str, float]] = {}
        """An agent's status when we last pressed Enter, and the time."""

    def create(self, agentProvider: AgentProvider = "claude-code", **fields: Any) -> TerminalResult:
        """Start an agent, or a `"shell"`. `fields` are those of `POST api/terminals`."""
        fields = {"agentProvider": agentProvider, "start": True} | fields
        return self._result(self._session.call("terminals.create", **fields))

    def list(self) -> TerminalResults:
        """Oldest first."""
        return TerminalResults(map(self._result, self._session.call("terminals.list")))

    def get(self, terminal: Terminal | str) -> TerminalResult:
        for one in self.list():
            if one.id == id_of(terminal):
                return one
        raise AnnotaskError("not_found", f"terminal: there is no terminal {id_of(terminal)}")

    def send(self, terminal: Terminal | str, text: str, *, enter: bool = True) -> None:
        """Type `text` now, whatever is on the screen, and press Enter. `channels.send` waits its turn."""
        if not enter:
            self._call("send", terminal, data=text)
            return
        text = text.replace("\r\n", "\n").removesuffix("\n").removesuffix("\r")
        if (self.get(terminal) if isinstance(terminal, str) else terminal).agentProvider == "shell":
            self._call("send", terminal, data=f"{text}\r")
            return
        if text:
            self._call("send", terminal, data=f"\x1b[200~{plain(text)}\x1b[201~" if "\n" in text else text)
            time.sleep(_ENTER_SECONDS)
        self._entered[id_of(terminal)] = self.get(terminal).status, time.monotonic()
        self._call("send", terminal, data="\r")

    def interrupt(self, terminal: Terminal | str) -> None:
        """Press Ctrl-C."""
        self.send(terminal, "\x03", enter=False)

    def expect(
        self, terminal: Terminal | str, pattern: str | re.Pattern[str], timeout: float | None = 30
    ) -> Expected:
        """Wait for a text or a compiled pattern in what follows the last match. A typed line's echo counts.

        Past `timeout` seconds, TimeoutError. If the program ends first, EOFError.
        """
        name = id_of(terminal)
        return self._unread.setdefault(name, Unread(self._session.call, name)).expect(pattern, timeout)

    def read(self, terminal: Terminal | str, *, raw: bool = False) -> Text:
        """Its output, as far as the scrollback reaches. `raw` keeps the escape sequences."""
        data = self._call("read", terminal)["data"]
        return Text(data if raw else readable(data))

    def wait(
        self, terminal: Terminal | str, *states: AgentState, timeout: float | None = None
    ) -> TerminalResult:
        """Wait until it ends, or its agent is in one of `states`: by default, is idle or asks something."""
        began = time.monotonic()
        while (now := self.get(terminal)).state == "live":
            if not self._is_about_to_react(now, began) and now.status in (states or _RESTING):
                break
            if timeout is not None and time.monotonic() - began >= timeout:
                raise TimeoutError(f"After {timeout} s, {now.id} is still {now.status}.")
            time.sleep(_POLL_SECONDS)
        return now

    def resize(self, terminal: Terminal | str, cols: int, rows: int) -> None:
        self._call("resize", terminal, cols=cols, rows=rows)

    def rename(self, terminal: Terminal | str, name: str) -> TerminalResult:
        return self._result(self._call("rename", terminal, name=name))

    def stop(self, terminal: Terminal | str) -> TerminalResult:
        return self._result(self._call("stop", terminal))

    def kill(self, terminal: Terminal | str) -> TerminalResult:
        return self._result(self._call("kill", terminal))

    def resume(self, terminal: Terminal | str) -> TerminalResult:
        """Start an ended terminal again, in its agent's earlier session."""
        return self._result(self._call("resume", terminal))

    def delete(self, terminal: Terminal | str, *, force: bool = False) -> None:
        """With its descendants. Without `force`, it is refused while a worktree holds unmerged work."""
        self._call("delete", terminal, force=force)
        self._unread.pop(id_of(terminal), None)

    def prune(self) -> tuple[str, ...]:
        """Forget the terminals that have ended, and return their ids. Their worktrees stay."""
        return tuple(self._session.call("terminals.prune")["prunedTerminalIds"])

    def __repr__(self) -> str:
        return "<Terminals: create, list, get, send, expect, read, wait, stop, resume, delete, …>"

    def _repr_html_(self) -> str | None:
        try:
            return self.list()._repr_html_()
        except AnnotaskError:
            return None

    def _is_about_to_react(self, now: TerminalResult, began: float) -> bool:
        """Just after input or a message, the state is still that of the turn before."""
        status, entered = self._entered.get(now.id, ("", 0))
        if status == now.status and time.monotonic() - entered < _REACTION_SECONDS:
            return True
        self._entered.pop(now.id, None)
        if now.status != "idle" or time.monotonic() - began >= _REACTION_SECONDS:
            return False
        messages = self._session.call("channels.list", terminal_id=now.id)["messages"]
        return not all(one["delivered"] for one in messages) or self.get(now).status != "idle"

    def _call(self, action: str, terminal: Terminal | str, **arguments: Any) -> Any:
        return self._session.call(f"terminals.{action}", terminal_id=id_of(terminal), **arguments)

    def _result(self, fields: object) -> TerminalResult:
        terminal = TerminalResult.model_validate(fields)
        terminal._terminals, terminal._root = self, self._session.project.root
        return terminal
