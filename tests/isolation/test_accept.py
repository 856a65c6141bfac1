"""A worktree's changes reach the user's folder with Accept: all of them, or none."""

import errno
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotask_jupyter import Workbench
from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from tests.support import notebooks
from tests.support.projects import changed_lines, codes, numbered, paths, refused
from tests.support.worktrees import done_in_worktree, files, folder_of, isolated_task, tidied, worktree_round


def test_accept_merges_with_later_edits_cleans_up_and_can_be_undone_exactly(desk):
    desk.write("a.txt", numbered(20, n1="uncommitted"))
    untouched = files(desk.root)
    task = done_in_worktree(
        desk, {"a.txt": numbered(20, n1="uncommitted", n10="agent"), "b.txt": None, "new/é c.txt": "c\n"}
    )
    folder, review = folder_of(desk, task), desk.review(task)
    assert files(desk.root) == untouched
    assert (paths(review), codes(review)) == (["a.txt", "b.txt", "new/é c.txt"], ["mass_deletion"])
    assert changed_lines(review["files"][0]) == ["-line 10", "+agent"]

    desk.write("a.txt", numbered(20, n1="uncommitted", n20="later"))
    before, status = files(desk.root), desk.git("diff", "--cached")
    assert "worktree" not in desk.accept(task)
    assert desk.read("a.txt") == numbered(20, n1="uncommitted", n10="agent", n20="later")
    assert (desk.read("new/é c.txt"), (desk.root / "b.txt").exists()) == ("c\n", False)
    tidied(desk)
    assert not folder.exists()
    assert desk.git("for-each-ref", "--format=%(refname)") == "refs/heads/main\n"
    assert desk.git("diff", "--cached") == status
    assert changed_lines(desk.review(task)["files"][0]) == ["-line 10", "+agent"]
    assert desk.undo(task)["conflicts"] == []
    assert files(desk.root) == before


def test_two_tasks_that_edit_the_same_line_conflict_and_lose_nothing(desk):
    first = done_in_worktree(desk, {"a.txt": numbered(20, n5="first")})
    second = done_in_worktree(desk, {"a.txt": numbered(20, n5="second", n15="also"), "b.txt": "second\n"})
    desk.accept(first)
    after_first, in_worktree = files(desk.root), files(folder_of(desk, second))
    with refused("conflict", r"Nothing was applied.*a\.txt \(the same lines"):
        desk.accept(second)
    review = desk.review(second)
    assert (desk.task(second)["status"], codes(review)) == ("review", ["accept_conflict"])
    assert list(review["worktree"]["conflicts"]) == ["a.txt"]
    assert (files(desk.root), files(folder_of(desk, second))) == (after_first, in_worktree)

    assert Workbench(desk.root).tasks.update_worktree(second).sentBack
    assert files(desk.root) == after_first
    assert "a.txt" in desk.task(second)["feedback"]
    assert "+second" in changed_lines(desk.review(second, round=1)["files"][0])
    with worktree_round(desk, second) as there:
        assert there.read("a.txt") == numbered(20, n5="first", n15="also")
        there.write("a.txt", numbered(20, n5="first and second", n15="also"))
    assert changed_lines(desk.review(second)["files"][0]) == [
        "-first",
        "+first and second",
        "-line 15",
        "+also",
    ]
    desk.accept(second)
    assert desk.read("a.txt") == numbered(20, n5="first and second", n15="also")
    assert desk.read("b.txt") == "second\n"


@pytest.mark.parametrize(
    ("users", "agents"),
    [
        (numbered(20, n5="user"), numbered(20, n5="agent")),
        (None, "agent\n"),
        pytest.param("user\n", None, marks=pytest.mark.full),
        pytest.param(b"\0user", b"\0agent", marks=pytest.mark.full),
    ],
    ids=["same line", "user deleted", "agent deleted", "binary"],
)
def test_the_reviewer_can_let_the_task_win_and_undo_that(desk, users, agents):
    task = done_in_worktree(desk, {"a.txt": agents})
    (desk.root / "a.txt").unlink() if users is None else desk.write("a.txt", users)
    before, wanted = files(desk.root), files(folder_of(desk, task))
    with refused("conflict"):
        desk.accept(task)
    updated = desk.user("isolation.update", task_id=task, prefer="task")
    assert (list(updated["clashes"]), updated["sentBack"], codes(desk.review(task))) == (["a.txt"], False, [])
    desk.accept(task)
    assert files(desk.root) == wanted
    desk.undo(task)
    assert files(desk.root) == before


def test_notebooks_merge_by_cell_and_only_kept_cells_land(desk):
    notebooks.save(desk, "a = 1", "b = 1", "c = 1", minor=4)
    ids = [cell["id"] for cell in notebooks.read(desk)]
    task = isolated_task(desk, file=notebooks.NB, cell={"id": ids[0]})
    with worktree_round(desk, task) as there:
        notebooks.edit(there, ids[0], "a = 2")
        notebooks.edit(there, ids[1], "b = 2")
        assert desk.agent("code.context", task_id=task)["excerpt"].strip() == "a = 2"
    assert notebooks.sources(desk) == ["a = 1", "b = 1", "c = 1"]
    desk.undo(task, notebooks.NB, cells=[ids[1]])
    notebooks.save(desk, "import os", "a = 3", "b = 1", "c = 3", minor=4)
    with refused("conflict", "cell 2"):
        desk.accept(task)
    desk.user("isolation.update", task_id=task, prefer="task")
    notebooks.save(desk, "import os", "a = 3", "b = 1", "c = 4", minor=4)
    desk.accept(task)
    assert notebooks.sources(desk) == ["import os", "a = 2", "b = 1", "c = 4"]


@pytest.mark.parametrize("place", ["file", "archive"])
def test_a_write_that_fails_half_way_is_taken_back(desk, monkeypatch, place):
    task = done_in_worktree(desk, {"a.txt": "a\n", "b.txt": None, "deep/er/c.txt": "c\n", "z.txt": "z\n"})
    before, publish = files(desk.root), documents.publish

    def failing(temp, path):
        if path.name == "z.txt" if place == "file" else path.parent.name == "archive":
            raise OSError(errno.ENOSPC, "No space left on device")
        publish(temp, path)

    with monkeypatch.context() as patch:
        patch.setattr(documents, "publish", failing)
        with pytest.raises(AnnotaskError, match="disk is full"):
            desk.accept(task)
    assert (files(desk.root), desk.task(task)["status"]) == (before, "review")
    desk.accept(task)
    assert desk.read("z.txt") == "z\n"


_DIES = """
import os, sys
from annotask_jupyter import Workbench
from annotask_jupyter.core import documents
root, task, last = sys.argv[1:]
publish = documents.publish
documents.publish = lambda temp, path: os._exit(9) if last in str(path) else publish(temp, path)
Workbench(root).tasks.accept(task)
"""


@pytest.mark.full
@pytest.mark.parametrize(("dies_at", "status"), [("b.txt", "review"), ("reviews/task-", "accepted")])
def test_an_accept_that_is_killed_is_taken_back_or_finished(desk, dies_at, status):
    task = done_in_worktree(desk, {"a.txt": "a\n", "b.txt": "b\n"})
    before, wanted = files(desk.root), files(folder_of(desk, task))
    assert subprocess.run([sys.executable, "-c", _DIES, desk.root, task, dies_at]).returncode == 9
    assert desk.read("a.txt") == "a\n"
    desk.review(task)
    found = {path: one for path, one in files(desk.root).items() if documents.TEMP_PREFIX not in path}
    assert (desk.task(task)["status"], found) == (status, before if status == "review" else wanted)


@pytest.mark.full
@pytest.mark.parametrize("obstacle", ["folder", "file", "link"])
def test_something_in_the_way_is_a_conflict(desk, tmp_path, obstacle):
    task = done_in_worktree(desk, {"a.txt": "a\n", "new/c.txt": "c\n"})
    (outside := tmp_path / "outside").mkdir()
    if obstacle == "link":
        (desk.root / "new").symlink_to(outside)
    else:
        desk.write("new/c.txt/mine" if obstacle == "folder" else "new", "mine")
    before = files(desk.root)
    with refused("conflict", "new/c.txt"):
        Workbench(desk.root).tasks.accept(task)
    assert desk.user("isolation.update", task_id=task)["sentBack"]
    assert (files(desk.root), list(outside.iterdir())) == (before, [])
    assert files(folder_of(desk, task)) == before | {"a.txt": (before["a.txt"][0], b"a\n")}


def test_accept_during_another_tasks_round_is_not_that_tasks_work(desk):
    task, other = done_in_worktree(desk, {"a.txt": "a\n"}), desk.create()
    with desk.round(other):
        desk.write("b.txt", "b\n")
        desk.accept(task)
    review = desk.review(other)
    assert (paths(review), review["unattributed"], codes(review)) == (["b.txt"], [], [])


_PATHS = st.sampled_from(["a.txt", "b.txt", "d", "d/e.txt", "d/f/g.txt"])
_CONTENTS = st.sampled_from([None, "x\n", numbered(20, n2="two"), numbered(20, n18="18"), b"\0\r\n"])
_EDITS = st.lists(st.tuples(_PATHS, _CONTENTS), max_size=3)


def _edit(desk, edits):
    for path, content in edits:
        for above in ("d", "d/f"):
            if path.startswith(f"{above}/") and (desk.root / above).is_file():
                (desk.root / above).unlink()
        subprocess.run(["rm", "-rf", "--", desk.root / path], check=True)
        if content is not None:
            desk.write(path, content)


@pytest.mark.full
@settings(max_examples=40)
@given(first=_EDITS, agents=_EDITS, users=_EDITS)
def test_a_refused_accept_writes_nothing_and_undo_reverses_any_other(desk, first, agents, users):
    _edit(desk, first)
    task = isolated_task(desk)
    assert files(folder_of(desk, task)) == files(desk.root)
    with worktree_round(desk, task) as there:
        _edit(there, agents)
    _edit(desk, users)
    before, conflicts = files(desk.root), desk.review(task)["worktree"]["conflicts"]
    if conflicts:
        with refused("conflict"):
            desk.accept(task)
        desk.user("isolation.update", task_id=task)
        assert codes(desk.review(task)) == []
    else:
        desk.accept(task)
        assert desk.undo(task)["conflicts"] == []
    assert files(desk.root) == before


def test_an_edited_cell_lands_with_its_own_outputs_though_the_notebook_has_been_run_since(desk):
    def ran(by, *sources):
        cells = (
            notebooks.code(source, notebooks.printed(f"{source} by {by}"), count=1) for source in sources
        )
        return {notebooks.NB: notebooks.as_lab(notebooks.notebook(*cells))}

    def outputs():
        return [cell["outputs"][0]["text"][0] for cell in notebooks.load(desk)["cells"]]

    desk.write(notebooks.NB, ran("me", "a", "b", "c")[notebooks.NB])
    first = done_in_worktree(desk, ran("first", "a1", "b", "c"))
    second = done_in_worktree(desk, ran("second", "a", "b2", "c"))
    desk.accept(first)
    desk.accept(second)
    assert outputs() == ["a1 by first", "b2 by second", "c by first"]
    desk.undo(second)
    assert outputs() == ["a1 by first", "b by first", "c by first"]
