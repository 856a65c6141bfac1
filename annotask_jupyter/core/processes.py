"""A command and everything that it starts, as one thing that can be watched and stopped."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

GRACE_SECONDS = 3
# Its input closes only when the server dies, even by SIGKILL. It then ends the group on its first line.
_WATCHDOG = (
    "read -r id || exit; read -r _; "
    f'kill -s TERM -- "-$id" && sleep {GRACE_SECONDS} && kill -s KILL -- "-$id"'
)


class Family:
    """The processes of a session, and those that have `mark`, a variable and its value, after leaving it."""

    def __init__(self, session: int | None, mark: tuple[str, str] | None) -> None:
        self._session = session
        self._mark = mark
        self._known: set[psutil.Process] = set()

    def members(self) -> list[psutil.Process]:
        """The live processes of the command's session, and their descendants that have left it."""
        children: dict[int, list[psutil.Process]] = {}
        found = []
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.status() == psutil.STATUS_ZOMBIE:
                    continue
                if process in self._known or os.getsid(pid) == self._session or _has(process, self._mark):
                    found.append(process)
                else:
                    children.setdefault(process.ppid(), []).append(process)
        for process in found:
            found.extend(children.pop(process.pid, ()))
        self._known = set(found)
        return found

    def any_known_alive(self) -> bool:
        return any(map(_is_alive, self._known))

    def end(self, first: signal.Signals) -> None:
        """Signal them all, and kill those that are left after a grace. psutil checks for a reused pid."""
        for number in (first, signal.SIGKILL, signal.SIGKILL):
            if not (members := self.members()):
                break
            for process in members:
                with suppress(psutil.Error):
                    # One that was frozen must not wake to do more.
                    is_frozen = process.status() == psutil.STATUS_STOPPED
                    process.send_signal(signal.SIGKILL if is_frozen else number)
            deadline = time.monotonic() + GRACE_SECONDS
            while any(map(_is_alive, members)) and time.monotonic() < deadline:
                time.sleep(0.02)


class ProcessTree(Family):
    """`mark` names a variable of `environment` by which descendants are known after they have detached."""

    def __init__(
        self,
        command: list[str],
        folder: Path,
        environment: Mapping[str, str],
        *,
        stdin: int = subprocess.PIPE,
        stdout: int = subprocess.PIPE,
        stderr: int = subprocess.STDOUT,
        mark: str = "",
    ) -> None:
        # It comes first, so that a server which dies a moment later leaves nothing unwatched.
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG],
            env={"PATH": os.defpath},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        try:
            self.leader = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                bufsize=0,
                start_new_session=True,
            )
        except BaseException:
            self._watchdog.communicate()
            raise
        assert self._watchdog.stdin
        self._watchdog.stdin.write(b"%d\n" % self.leader.pid)
        super().__init__(self.leader.pid, (mark, environment[mark]) if mark else None)
        self._stopping = threading.Lock()

    def stop(self) -> int:
        """End every process, and give the command's exit code. Any thread may call it, and more than once."""
        with self._stopping:
            if self._watchdog.returncode is None:
                self.end(signal.SIGTERM)
                self._watchdog.kill()
                self._watchdog.communicate()
        return self.leader.wait()


def signal_marked(variable: str, value: str, number: int) -> None:
    """Signal a command that was given this variable, and all that it has started."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if _has(process, (variable, value)):
                process.send_signal(number)


def _has(process: psutil.Process, mark: tuple[str, str] | None) -> bool:
    try:
        return mark is not None and process.environ().get(mark[0]) == mark[1]
    except (psutil.Error, OSError):
        return False


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
