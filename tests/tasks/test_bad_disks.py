"""A disk that is really full, and a folder that is really read-only. Each test runs in a forked child."""

import ctypes
import errno
import json
import os
import shutil
import subprocess
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from annotask_jupyter.core import deferred
from annotask_jupyter.core.errors import AnnotaskError
from tests.deck import decks
from tests.support.faults import in_child
from tests.support.projects import Desk, codes, numbered, paths, refused
from tests.support.server import wait_for

NOBODY = 65534
CLONE_NEWNS, CLONE_NEWUSER = 0x20000, 0x10000000
PAGE = 4096


def furnish(root):
    with closing(Desk(root)) as desk:
        decks.make_shop(desk, "- [ ] a\n")
        desk.write("a.txt", numbered(2000))
        with desk.round(done := desk.create("done")):
            desk.write("a.txt", "short\n")
            desk.write("b.txt", "b\n")
        desk.user("messages.post", task_id=done, role="user", content="earlier")
        desk.claim(busy := desk.create("busy"))
        desk.write("c.txt", "c\n")
        return done, busy, desk.create("waiting")


def writes(done, busy, waiting):
    long = "x" * 2 * PAGE
    return [
        lambda desk: desk.create(long),
        lambda desk: desk.user("tasks.update", task_id=waiting, notes=long),
        lambda desk: desk.user("messages.post", task_id=done, role="user", content=long),
        lambda desk: desk.undo(done),
        lambda desk: desk.submit(busy),
        lambda desk: desk.claim(waiting),
        lambda desk: desk.accept(done),
        lambda desk: decks.change(desk, "toggleTodo", 0, done=True),
    ]


def assert_it_reads(root, done, busy):
    with closing(Desk(root)) as desk:
        assert [task["status"] for task in desk.tasks().values()] == ["review", "in_progress", "pending"]
        assert paths(desk.review(done)) == ["a.txt", "b.txt"]
        assert paths(review := desk.review(busy)) == ["c.txt"] or "not_snapshotted" in codes(review)
        assert [one["content"] for one in desk.user("messages.list", task_id=done)["messages"]] == ["earlier"]
        assert decks.todos(desk) == [("a", False)]
        assert desk.user("status")["persistence"]["state"] == "ok"


def assert_all_landed(desk, done, busy):
    statuses = [task["status"] for task in desk.tasks().values()]
    assert (statuses, desk.task(done)["status"]) == (["review", "in_progress", "pending"], "accepted")
    assert (desk.read("a.txt"), (desk.root / "b.txt").exists()) == (numbered(2000), False)
    assert paths(desk.review(busy)) == ["c.txt"]
    assert len(desk.user("messages.list", task_id=done)["messages"]) == 2
    assert desk.user("store.check")["problems"] == []


def test_a_read_only_folder_is_read_and_each_write_says_why_it_failed(monkeypatch):
    def read_only():
        if os.getuid() == 0:
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        assert_it_reads(root, *tasks[:2])
        with closing(Desk(root)) as desk:
            for write in writes(*tasks):
                with refused("storage_failed", f"Permission denied.*{root}"):
                    write(desk)

    with TemporaryDirectory(dir="/tmp") as folder:
        monkeypatch.setenv("JUPYTER_DATA_DIR", f"{folder}/data")
        monkeypatch.setenv("PATH", f"{Path(shutil.which('git')).resolve().parent}:{os.defpath}")
        (root := Path(folder, "project")).mkdir()
        tasks = furnish(root)
        assert_it_reads(root, *tasks[:2])  # and all is imported, which the other user may be unable to do
        (root / "d.log").touch()
        if os.getuid() == 0:
            subprocess.run(["chown", "-R", str(NOBODY), folder], check=True)
        subprocess.run(["chmod", "-R", "a-w", root], check=True)
        outcome = in_child(read_only)
        subprocess.run(["chmod", "-R", "u+w", root], check=True)
        assert outcome == 0
        (root / "d.log").unlink()
        with closing(Desk(root)) as desk:
            for write in writes(*tasks):
                write(desk)
            assert_all_landed(desk, *tasks[:2])


def _mount_small_disk(folder):
    """In a namespace of this process's own, which ends with it."""
    user, group, libc = os.getuid(), os.getgid(), ctypes.CDLL(None, use_errno=True)
    assert libc.unshare(CLONE_NEWNS | (CLONE_NEWUSER if user else 0)) == 0, "this needs a mount namespace"
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"0 {user} 1")
        Path("/proc/self/gid_map").write_text(f"0 {group} 1")
    subprocess.run(["mount", "--make-rprivate", "/"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "small", folder], check=True)


def _fill(file, leaving=0):
    with open(file, "ab", buffering=0) as filler:
        with suppress(OSError):
            while filler.write(bytes(PAGE)):
                pass
        filler.truncate(filler.tell() - leaving * PAGE)


@pytest.mark.full
def test_on_a_full_disk_each_write_says_so_until_there_is_room_for_all_of_it(tmp_path, monkeypatch):
    def full():
        _mount_small_disk(tmp_path)
        (root := tmp_path / "project").mkdir()
        tasks, filler = furnish(root), tmp_path / "filler"
        _fill(filler)
        assert_it_reads(root, *tasks[:2])
        with closing(Desk(root)) as desk:
            for write in writes(*tasks):
                refusals = []
                for pages in range(100):
                    _fill(filler, pages)
                    try:
                        write(desk)
                        break
                    except AnnotaskError as error:
                        refusals.append(error)
                    assert len(desk.tasks()) >= 3
                assert refusals
                assert [error.message for error in refusals if "disk is full" not in error.message] == []
            filler.unlink()
            assert_all_landed(desk, *tasks[:2])
            assert not [*root.rglob("fast_import_crash_*"), *root.rglob("tmp_*")]
            checkpoint = root / ".annotask/tasks.json"
            wait_for(lambda: json.loads(checkpoint.read_text())["tasks"] == list(desk.tasks().values()))

    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr(deferred, "RETRY_SECONDS", 0.2)
    assert in_child(full) == 0


def test_a_diff_is_read_from_a_read_only_mount(desk, monkeypatch):
    def unlink(path, **options):
        """Linux says this even of a file that is not there."""
        raise OSError(errno.EROFS, "Read-only file system", path)

    with desk.round(task := desk.create()):
        desk.write("a.txt", "new")
    monkeypatch.setattr(Path, "unlink", unlink)
    assert "+new" in desk.review(task)["files"][0]["diff"]
