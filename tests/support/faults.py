"""Runs work in a forked child that is killed, or finds the disk full, at its nth write point.

The points are found from outside the product: by an audit hook, and around `os.fsync` and `open`.
"""

import builtins
import errno
import itertools
import os
import signal
import sys
import traceback

from annotask_jupyter.core.errors import AnnotaskError

DONE, STRUCK_BUT_DONE, REFUSED, KILLED = 0, 10, 11, -signal.SIGKILL
_TAKE_ROOM = {"write", "create", "os.mkdir", "os.link", "os.symlink"}
_EVENTS = {"os.rename", "os.remove", "os.rmdir", "subprocess.Popen", *_TAKE_ROOM}


def _changes_nothing(event, path):
    if event == "os.remove":
        return os.path.isabs(path) and not os.path.lexists(path)
    return event == "os.mkdir" and os.path.isdir(path)


class _Written:
    """A write that is struck gets half way."""

    def __init__(self, file, point):
        self._file, self._point = file, point

    def write(self, data):
        self._point("write", lambda: (self._file.write(data[: len(data) // 2]), self._file.flush()))
        return self._file.write(data)

    def writelines(self, lines):
        self.write(b"".join(lines))

    def __getattr__(self, name):
        return getattr(self._file, name)

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self._file.close()


class _Fault:
    def __init__(self, kind, number):
        self.has_struck = False
        self._kind, self._number, self._count = kind, number, itertools.count()
        plain_open = open

        def opened(path, mode="r", *args, **options):
            file = plain_open(path, mode, *args, **options)
            return _Written(file, self._point) if set(mode) & set("wxa+") else file

        sys.addaudithook(self._audit)
        os.fsync = lambda descriptor: self._point("fsync")
        builtins.open = opened

    def _audit(self, event, args):
        if event == "open" and args[2] & os.O_CREAT and not os.path.exists(args[0]):
            self._point("create")
        elif event in _EVENTS and not _changes_nothing(event, args[0]):
            self._point("write" if event == "subprocess.Popen" and "fast-import" in args[1] else event)

    def _point(self, name, in_part=lambda: None):
        if (self._kind == "kill" or name in _TAKE_ROOM) and next(self._count) >= self._number:
            self.has_struck = True
            in_part()
            if self._kind == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def in_child(work):
    """What `work` returns is the exit code."""
    if not (child := os.fork()):
        code = 1
        try:
            code = work() or 0
        except BaseException:
            traceback.print_exc()
        finally:
            sys.stderr.flush()
            os._exit(code)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def struck(work, kind, number):
    """`kind` is "kill" or "full". A disk that has filled stays full. DONE means no such point."""

    def run():
        fault = _Fault(kind, number)
        try:
            work()
        except AnnotaskError as error:
            if "disk is full" not in error.message:
                raise
            return REFUSED
        return STRUCK_BUT_DONE if fault.has_struck else DONE

    outcome = in_child(run)
    assert outcome in (DONE, STRUCK_BUT_DONE, REFUSED, KILLED), f"it broke at point {number}"
    return outcome
