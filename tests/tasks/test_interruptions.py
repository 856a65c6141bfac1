"""A writer is killed, or the disk fills, at each write point. The next process finds all of it or none."""

import itertools
import json
import mmap
import shutil
from contextlib import closing

import pytest

from annotask_jupyter.core.project import Project
from annotask_jupyter.review.snapshots import Snapshots
from annotask_jupyter.tasks import log
from annotask_jupyter.workflows import removal
from annotask_jupyter.workflows.isolation.lifecycle import Lifecycle
from tests.deck import decks
from tests.support import faults, notebooks
from tests.support.projects import Desk, numbered, paths
from tests.support.worktrees import done_in_worktree, files, tidied

EDITS = {"a.txt": numbered(20, n2="two"), "gone.txt": None, "new/c.txt": "c\n"}


@pytest.fixture(autouse=True)
def unsynced(monkeypatch):
    """Only a power cut could tell, and waiting for the disk is most of these tests' time."""
    monkeypatch.setattr("os.fsync", lambda descriptor: None)


def start(desk):
    desk.write("a.txt", numbered(20))
    desk.write("gone.txt", "gone\n")


def claimed(desk, task=None):
    start(desk)
    desk.claim(task := task or desk.create())
    for path, content in EDITS.items():
        (desk.root / path).unlink() if content is None else desk.write(path, content)
    return task


def in_review(desk, task=None):
    desk.submit(task := claimed(desk, task))
    desk.write("a.txt", numbered(20, n2="two", n18="the user's"))
    return task


# Each of these prepares a project, and returns the work that is to be interrupted.


def first_task(desk):
    return lambda desk: desk.create()


def update(desk):
    task = desk.create()
    return lambda desk: desk.user("tasks.update", task_id=task, notes="new")


def compaction(desk):
    task = desk.create()
    desk.create("quiet")
    desk.close()

    def work(desk):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(log, "HISTORY_BYTES", 100)
            desk.user("tasks.update", task_id=task, notes="new")
            desk.close()

    return work


def message(desk):
    desk.user("messages.post", task_id=(task := desk.create()), role="user", content="earlier")
    return lambda desk: desk.user("messages.post", task_id=task, role="user", content="new")


def message_patch(desk):
    task = desk.create()
    first, _ = (desk.user("messages.post", task_id=task, role="user", content=text) for text in "ab")
    return lambda desk: desk.user("messages.patch", task_id=task, message_id=first["id"], content="new")


def claim(desk):
    start(desk)
    task = desk.create()
    return lambda desk: desk.claim(task)


def submit(desk):
    task = claimed(desk)
    return lambda desk: desk.submit(task)


def undo(desk):
    task = in_review(desk)
    return lambda desk: desk.undo(task)


def undo_of_a_cell(desk):
    notebooks.save(desk, "x = 1", "y = 1")
    with desk.round(task := desk.create()):
        notebooks.save(desk, "x = 2", "y = 2")
    return lambda desk: desk.undo(task, notebooks.NB, cells=["a"])


def redo(desk):
    desk.undo(task := in_review(desk))
    return lambda desk: desk.user("review.redo", task_id=task)


def accept_with_a_todo(desk):
    decks.make_shop(desk, "- [ ] a\n")
    task = in_review(desk, decks.change(desk, "todoToTask", 0)["id"])
    return lambda desk: desk.accept(task)


def accept_from_a_worktree(desk):
    start(desk)
    desk.git("init", "--template=")
    desk.commit_all()
    task = done_in_worktree(desk, EDITS)
    desk.write("a.txt", numbered(20, n18="the user's"))
    return lambda desk: desk.accept(task)


def tick(desk):
    decks.make_shop(desk, "- [ ] a\n- [ ] b\n")
    desk.create()
    return lambda desk: decks.change(desk, "toggleTodo", 1, done=True)


def _told(desk, task):
    review = desk.review(task["id"])
    thread = desk.user("messages.list", task_id=task["id"])
    return {
        **{name: task.get(name) for name in ("description", "status", "notes")},
        "decisions": [decision["action"] for decision in task.get("decisions", [])],
        "thread": ([message["content"] for message in thread["messages"]], thread.get("damage")),
        "rounds": [round_["outcome"] for round_ in review["rounds"]],
        "changes": [file["diff"] for file in review["files"]],
        "others": (paths(review, "undone"), paths(review, "unattributed")),
    }


def found_in(root):
    """All that a user can tell, after nothing but a look at the list of tasks."""
    with closing(Desk(root)) as desk:
        tasks = desk.tasks()
        found = {"files": files(root), "todo": (root / decks.TODO).exists() and desk.read(decks.TODO)}
        found["tasks"] = [_told(desk, task) for task in (tasks | desk.tasks(archived=True)).values()]
        assert (desk.user("store.check")["problems"], desk.user("mirror.list")["stores"]) == ([], [])
        if (root / ".git").exists():
            desk.project.service(Lifecycle).tidy()  # as a server does when it starts
            tidied(desk)
            found["worktrees"] = len(desk.user("worktrees.list")["worktrees"])
    if tasks:
        assert json.loads(desk.read(".annotask/tasks.json"))["tasks"] == list(tasks.values())
    return found


def interrupt(root, prepare, kind, points):
    with closing(Desk(root)) as desk:
        work = prepare(desk)
    folders = {
        folder: root.with_name(f"saved-{index}") for index, folder in enumerate((root, Project(root).private))
    }
    for folder, saved in folders.items():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copytree(folder, saved)

    def go_back():
        for folder, saved in folders.items():
            shutil.rmtree(folder)
            shutil.copytree(saved, folder)
        acknowledged[0] = False

    def do_it():
        with closing(Desk(root)) as desk:
            work(desk)
            acknowledged[0] = True

    acknowledged = mmap.mmap(-1, 1)
    before = found_in(root)
    do_it()
    assert (after := found_in(root)) != before
    for count, point in enumerate(points):
        go_back()
        outcome = faults.struck(do_it, kind, point)
        if (found := found_in(root)) == before and not acknowledged[0]:
            do_it()
            found = found_in(root)
        assert found == after, f"at point {point}"
        if outcome == faults.DONE:
            return count
    raise AssertionError("the work never got to its end")


def test_prune_removes_a_killed_writers_draft_once_it_is_old(desk, monkeypatch):
    desk.create()
    desk.close()
    desk.write(draft := ".annotask/archive/.annotask-tmp-0123456789ab", "half")
    for age, stays in ((removal.DRAFT_AGE_MS, True), (-1000, False)):
        monkeypatch.setattr(removal, "DRAFT_AGE_MS", age)
        desk.user("store.prune", remove=True)
        assert (desk.root / draft).exists() == stays


def test_a_git_that_was_killed_leaves_nothing_in_the_way(desk):
    task, objects = in_review(desk), desk.project.service(Snapshots).objects
    last = desk.review(task)["rounds"][0]["after"]
    desk.user("tasks.delete", task_id=task)
    (objects.folder / "refs/snapshots" / last).rename(objects.folder / f"refs/snapshots/{last}.lock")
    desk.write("a.txt", EDITS["a.txt"])
    with desk.round(task := desk.create()):
        desk.write("b.txt", "b")
    assert (desk.review(task)["rounds"][0]["before"], paths(desk.review(task))) == (last, ["b.txt"])
    (objects.folder / "packed-refs.lock").touch()
    assert desk.user("store.prune", remove=True)["snapshots"]


@pytest.mark.parametrize(
    ("prepare", "kind"), [(undo, "kill"), (submit, "full"), (accept_with_a_todo, "kill")]
)
def test_some_write_points(root, prepare, kind):
    assert interrupt(root, prepare, kind, itertools.count(4, 8)) > 1


def test_half_a_message_is_written_over(root):
    assert interrupt(root, message, "kill", itertools.count()) > 1


@pytest.mark.full
@pytest.mark.parametrize("kind", ["kill", "full"])
@pytest.mark.parametrize(
    "prepare",
    [
        *(first_task, update, compaction, message, message_patch, claim, submit, undo, undo_of_a_cell, redo),
        *(accept_with_a_todo, accept_from_a_worktree, tick),
    ],
)
def test_every_write_point(root, prepare, kind):
    print(points := interrupt(root, prepare, kind, itertools.count()), "points")
    assert points > 1
