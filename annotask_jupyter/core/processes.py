"""A command and everything that it starts, as one thing that can be watched and stopped."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

GRACE_SECONDS = 3
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows, that is as final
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
        if sys.platform == "win32":  # it has no sessions, so they are the leader and its descendants
            if self._session and not self._known:
                with suppress(psutil.Error):
                    self._known = {psutil.Process(self._session)}
            for process in self._known.copy():
                with suppress(psutil.Error):
                    self._known.update(process.children(recursive=True))
            return [process for process in self._known if _is_alive(process)]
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
        for number in (first, _KILL, _KILL):
            if not (members := self.members()):
                break
            for process in members:
                with suppress(psutil.Error):
                    # One that was frozen must not wake to do more.
                    is_frozen = process.status() == psutil.STATUS_STOPPED
                    process.send_signal(_KILL if is_frozen else number)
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
        self._watchdog = None if sys.platform == "win32" else _start_watchdog()
        try:
            self.leader = subprocess.Popen(
                _for_windows(command, folder, environment) if sys.platform == "win32" else command,
                cwd=folder,
                env=environment,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                bufsize=0,
                start_new_session=True,
            )
        except BaseException:
            if self._watchdog:
                self._watchdog.communicate()
            raise
        if self._watchdog and self._watchdog.stdin:
            self._watchdog.stdin.write(b"%d\n" % self.leader.pid)
        super().__init__(self.leader.pid, (mark, environment[mark]) if mark else None)
        self._stopping = threading.Lock()
        self._is_stopped = False

    def stop(self) -> int:
        """End every process, and give the command's exit code. Any thread may call it, and more than once."""
        with self._stopping:
            if not self._is_stopped:
                self.end(signal.SIGTERM)
                self._is_stopped = True
                if self._watchdog:
                    self._watchdog.kill()
                    self._watchdog.communicate()
        return self.leader.wait()


def _start_watchdog() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG],
        env={"PATH": os.defpath},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    )


def _for_windows(command: list[str], folder: Path, environment: Mapping[str, str]) -> list[str] | str:
    """Windows has no `sh`. It looks for a program from our folder and PATH, and would not find `npm.cmd`."""
    program, *arguments = command
    if program == "sh" and len(arguments) == 2 and arguments[0] == "-c":
        return f'"{os.environ["COMSPEC"]}" /s /c "{arguments[1]}"'
    program = str(folder / program) if os.path.dirname(program) else program
    return [shutil.which(program, path=environment.get("PATH")) or program, *arguments]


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
