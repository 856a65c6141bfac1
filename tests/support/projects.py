"""Driving a project in-process, as the reviewer and as an agent."""

import os
import stat
import struct
import subprocess
import zlib
from base64 import b64encode
from contextlib import contextmanager

import pytest

from annotask_jupyter.core.callers import AGENT
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.workflows.session import Session


class Desk:
    """The reviewer and an agent, each with a session of their own, as two processes would have."""

    def __init__(self, root):
        self.root = root
        self._sessions = Session(root), Session(root, AGENT)
        self.user, self.agent = (session.call for session in self._sessions)
        self.project = self._sessions[0].project

    def close(self):
        for session in self._sessions:
            session.close()

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def create(self, description="Fix it", **fields):
        return self.user("tasks.create", type="annotation", description=description, **fields)["id"]

    def task(self, task_id):
        return self.user("tasks.get", task_id=task_id, archived=True)

    def tasks(self, **filters):
        return {task["id"]: task for task in self.user("tasks.list", **filters)["tasks"]}

    def claim(self, task_id):
        return self.agent("tasks.update", task_id=task_id, status="in_progress")

    def submit(self, task_id, resolution="Done"):
        return self.agent("tasks.update", task_id=task_id, status="review", resolution=resolution)

    @contextmanager
    def round(self, task_id, resolution="Done"):
        self.claim(task_id)
        yield
        self.submit(task_id, resolution)

    def deny(self, task_id, feedback="No"):
        return self.user("tasks.update", task_id=task_id, status="denied", feedback=feedback)

    def accept(self, task_id):
        return self.user("tasks.update", task_id=task_id, status="accepted")

    def review(self, task_id, **options):
        return self.user("review.get", task_id=task_id, **options)

    def undo(self, task_id, *paths, **options):
        return self.user("review.revert", task_id=task_id, paths=list(paths) or None, **options)

    def git(self, *args, cwd=None):
        identity = (
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "init.defaultBranch=main",
        )
        done = subprocess.run(["git", *identity, *args], cwd=cwd or self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit_all(self, message="Start", cwd=None):
        self.git("init", cwd=cwd)
        self.git("add", "-A", cwd=cwd)
        self.git("commit", "-m", message, cwd=cwd)


def paths(review, section="files"):
    return [file["path"] for file in review[section]]


def codes(review):
    return [warning["code"] for warning in review["warnings"]]


def changed_lines(file):
    return [
        line for line in file["diff"].split("\n") if line[:1] in ("+", "-") and line[:3] not in ("+++", "---")
    ]


def numbered(count, **replaced):
    """Lines "line 1" and so on; `n3="x"` replaces the third."""
    return "".join(replaced.get(f"n{number}", f"line {number}") + "\n" for number in range(1, count + 1))


def tree(root, skipped=(".annotask",)):
    """Every path's mode and bytes, but for the store."""
    found = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name not in skipped]
        for name in folders + files:
            path = os.path.join(folder, name)
            mode = os.lstat(path).st_mode
            content = os.readlink(path) if stat.S_ISLNK(mode) else None
            if stat.S_ISREG(mode):
                with open(path, "rb") as file:
                    content = file.read()
            found[os.path.relpath(path, root)] = stat.filemode(mode), content
    return found


@contextmanager
def refused(code, match=None):
    with pytest.raises(AnnotaskError, match=match) as caught:
        yield
    assert caught.value.code == code


def png(red=0):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header, pixel = struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0), zlib.compress(bytes([0, red, 0, 0]))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixel) + chunk(b"IEND", b"")


def png_url(red=0):
    return "data:image/png;base64," + b64encode(png(red)).decode()
