"""One app from start to end: where it listens, and why it does not."""

import re
import signal
import threading
import time
from pathlib import Path
from typing import Any

from annotask_jupyter.apps import ports
from annotask_jupyter.apps.environment import why_unstamped
from annotask_jupyter.apps.gateway import Gateway, Mount
from annotask_jupyter.apps.log import Log
from annotask_jupyter.apps.models import App, Home, StartApp
from annotask_jupyter.apps.ports import Address
from annotask_jupyter.apps.process import ProcessGroup
from annotask_jupyter.core.models import new_id, now_ms
from annotask_jupyter.core.project import Project

# An app with several ports usually prints the right one just after it opens it.
ANNOUNCEMENT_WAIT_SECONDS = 1.0
_PORT_TAKEN = re.compile(r"address already in use|EADDRINUSE|port \d+ is (already )?in use", re.IGNORECASE)
_NOT_STAMPED = re.compile(r"annotask: (.{1,100} is not stamped: .*)")
MAX_NOTICES = 5


class SupervisedApp:
    """Only its own thread changes an app's state."""

    def __init__(
        self,
        project: Project,
        gateway: Gateway,
        request: StartApp,
        home: Home,
        folder: Path,
        environment: dict[str, str],
    ) -> None:
        self.request = request
        self.home = home
        self.log = Log()
        self.address: Address | None = None
        """Where requests go. None while the app is not known to listen."""
        self._events = project.events
        self._gateway = gateway
        self._named_port = request.port
        self._wait_seconds = request.waitSeconds
        self._stopping = False
        self._doubted = False
        self._noticed_to = 0
        self._first_port_at: float | None = None
        self._wake = threading.Event()
        self.mount: Mount = gateway.mount(self)
        self._state = App(
            id=new_id("app", 5),
            command=request.command,
            cwd=folder.relative_to(home.place.root).as_posix(),
            port=request.port,
            proxyPort=self.mount.port,
            mfe=request.mfe,
            taskId=home.task_id,
            state="starting",
            startedAt=now_ms(),
        )
        try:
            self._group = request.command and ProcessGroup(request.command, folder, environment, self.log)
        except BaseException:
            self.mount.close()
            raise
        self._thread = threading.Thread(target=self._supervise, name="annotask-app", daemon=True)

    def begin(self, address: Address | None) -> None:
        """Start watching. `address` is given for an app that is known to listen already."""
        if address:
            self._found(address)
        self._thread.start()

    def describe(self) -> App:
        return self._state

    def report_unreachable(self) -> None:
        """A connection failed, so look for the app again: it may be restarting, on another port too."""
        self._doubted = True
        self._wake.set()

    def ask_to_stop(self) -> None:
        self._stopping = True
        self._wake.set()

    def stop(self) -> None:
        self.ask_to_stop()
        self._thread.join()
        self.mount.close()

    def _supervise(self) -> None:
        waiting_since = time.monotonic()
        try:
            while not self._stopping and not (self._group and self._group.exit_code() is not None):
                self._note_unstamped()
                if self.address is None or self._doubted:
                    self._doubted = False
                    if address := self._locate():
                        self._found(address)
                    elif self.address:
                        self.address, waiting_since = None, time.monotonic()
                        self._change(state="starting")
                    elif time.monotonic() - waiting_since > self._wait_seconds:
                        self._change(state="failed", error=self._silence())
                self._wake.wait(0.1 if self._state.state == "starting" else 0.5)
                self._wake.clear()
        finally:
            self._end()

    def _note_unstamped(self) -> None:
        text, end, _ = self.log.since(self._noticed_to)
        lines, _, unfinished = text.rpartition("\n")
        self._noticed_to = end - len(unfinished)
        self._add_notices([notice.strip()[:300] for notice in _NOT_STAMPED.findall(lines)])

    def _add_notices(self, found: list[str]) -> None:
        if found:
            self._change(notices=list(dict.fromkeys([*self._state.notices, *found]))[:MAX_NOTICES])

    def _locate(self) -> Address | None:
        if self._named_port:
            is_free = self._named_port not in self._gateway.reserved_ports()
            return ports.answering(self._named_port) if is_free else None
        assert self._group
        addresses = ports.listening(self._group.members())
        if not addresses:
            self._first_port_at = None
            return None
        if address := ports.announced(addresses, self.log.since(0)[0]):
            return address
        self._first_port_at = self._first_port_at or time.monotonic()
        return addresses[0] if time.monotonic() - self._first_port_at > ANNOUNCEMENT_WAIT_SECONDS else None

    def _found(self, address: Address) -> None:
        self.address = address
        members = self._group.members() if self._group else []
        servers = [member for member in members if address in ports.listening([member])]
        self._add_notices([notice for server in servers if (notice := why_unstamped(server))])
        self._change(state="running", port=address.port, error=None)

    def _silence(self) -> str:
        place = f"port {self._named_port}" if self._named_port else "a port that localhost can reach"
        return (
            f"The app has not listened on {place} for {self._wait_seconds:g} s. "
            "It will be shown as soon as it does."
        )

    def _end(self) -> None:
        has_listened = self.address is not None
        self.address = None
        code = self._group.stop() if self._group else None
        if self._stopping or code is None or (code == 0 and has_listened):
            self._change(state="exited", exitCode=code, error=None)
            return
        error = (
            f"exited with code {code}" if code >= 0 else f"was ended by a signal ({signal.strsignal(-code)})"
        )
        if not has_listened:
            is_taken = _PORT_TAKEN.search(self.log.since(0)[0])
            error += " because its port is in use" if is_taken else " before it listened on a port"
        self._change(state="failed", exitCode=code, error=f"The app {error}.")

    def _change(self, **fields: Any) -> None:
        changed = self._state.model_copy(update=fields)
        if changed != self._state:
            self._state = changed
            self._events.emit("apps:updated", {"appId": changed.id})
