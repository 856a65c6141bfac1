"""What a task's worktree starts from, what happens in it, and what is kept when it goes."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from annotask_jupyter.deck import worktrees
from annotask_jupyter.review import isolated, snapshots
from annotask_jupyter.workflows import renames
from annotask_jupyter.workflows.isolation import ending, setup
from tests.cli.program import Cli
from tests.support import notebooks
from tests.support.projects import Desk, changed_lines, codes, numbered, paths, refused
from tests.support.worktrees import done_in_worktree, files, folder_of, isolated_task, tidied, worktree_round


def recovered(desk):
    return desk.git("for-each-ref", "--format=%(refname)", "refs/annotask").split()


def test_it_starts_from_the_files_as_they_are_and_leaves_the_users_git_alone(desk):
    desk.write("a.txt", "staged\n")
    desk.git("add", "a.txt")
    desk.write("a.txt", b"\xef\xbb\xbfunstaged\r\n")
    (desk.root / "b.txt").unlink()
    desk.write("b.txt/é run.sh", "true\n")
    (desk.root / "b.txt/é run.sh").chmod(0o700)
    (desk.root / "link").symlink_to("a.txt")
    (desk.root / "empty").mkdir()
    expected, status = files(desk.root), desk.git("status", "--porcelain")
    desk.write("out/ignored.csv", "1\n")
    task = isolated_task(desk, "../-rf Café\nnow")
    assert files(folder_of(desk, task)) == expected
    assert desk.task(task)["worktree"]["branch"].startswith("octogent/task-rf-cafe-now-")
    assert desk.git("status", "--porcelain") == status


def test_rounds_in_worktrees_and_in_the_folder_never_overlap(desk):
    one, two, here = isolated_task(desk), isolated_task(desk), desk.create()
    with refused("conflict", "Only an agent started there"):
        desk.claim(one)
    with worktree_round(desk, one) as first, worktree_round(desk, two) as second, desk.round(here):
        for who, text in ((first, "one"), (second, "two"), (desk, "here")):
            who.write("a.txt", numbered(20, n1=text))
    for task, text in ((one, "one"), (two, "two"), (here, "here")):
        review = desk.review(task)
        assert changed_lines(review["files"][0]) == ["-line 1", f"+{text}"]
        assert "overlapping_rounds" not in codes(review)
    desk.undo(one)
    assert (folder_of(desk, one) / "a.txt").read_text() == numbered(20)
    assert desk.read("a.txt") == numbered(20, n1="here")


def test_a_task_with_changes_in_the_folder_moves_only_once_they_are_undone(desk):
    with desk.round(task := desk.create()):
        desk.write("a.txt", "first try\n")
    desk.deny(task)
    with refused("conflict", "Undo them first"):
        desk.user("isolation.create", task_id=task)
    desk.undo(task)
    desk.user("isolation.create", task_id=task)
    with worktree_round(desk, task) as there:
        there.write("b.txt", "second try\n")
    desk.accept(task)
    assert (desk.read("a.txt"), desk.read("b.txt")) == (numbered(20), "second try\n")


def test_changes_outside_the_rounds_land_only_if_included_and_are_otherwise_kept(desk):
    task = done_in_worktree(desk, {"a.txt": numbered(20, n1="agent"), "out/result.csv": "42\n"})
    folder = folder_of(desk, task)
    (folder / "a.txt").write_text(numbered(20, n1="agent", n9="by hand"))
    (folder / "app.db").write_text("from trying the app")
    review = desk.review(task)
    assert (review["worktree"]["strays"], codes(review)) == (["a.txt", "app.db"], ["outside_rounds"])
    assert desk.user("isolation.include", task_id=task, paths=["a.txt"]) == {"paths": ["a.txt"]}
    desk.accept(task)
    tidied(desk)
    assert desk.read("a.txt") == numbered(20, n1="agent", n9="by hand")
    assert not (desk.root / "app.db").exists()
    [ref], [result] = recovered(desk), desk.project.private.glob("recovered/*/out/result.csv")
    assert (desk.git("show", f"{ref}:app.db"), result.read_text()) == ("from trying the app", "42\n")
    assert ref in desk.user("messages.list", task_id=task)["messages"][-1]["content"]


def test_deleting_a_task_keeps_its_work_under_a_ref(desk):
    idle, task = isolated_task(desk), done_in_worktree(desk, {"new.txt": "work\n"})
    folders = [folder_of(desk, one) for one in (idle, task)]
    for one in (idle, task):
        desk.user("tasks.delete", task_id=one)
    tidied(desk)
    [ref] = recovered(desk)
    assert desk.git("show", f"{ref}:new.txt") == "work\n"
    assert not any(map(os.path.exists, folders))
    assert list((desk.project.store / "places").iterdir()) == []


def test_a_worktree_that_was_removed_comes_back_with_its_changes_after_a_prune(desk):
    task = done_in_worktree(desk, {"a.txt": numbered(20, n1="agent"), "new.txt": "new\n"})
    wanted = files(folder_of(desk, task))
    shutil.rmtree(folder_of(desk, task))
    desk.user("store.prune", days=0, remove=True)
    assert desk.review(task)["worktree"]["isMissing"]
    with refused("conflict", "has been removed"):
        desk.undo(task)
    desk.user("isolation.create", task_id=task)
    assert (files(folder_of(desk, task)), codes(desk.review(task))) == (wanted, [])
    shutil.rmtree(folder_of(desk, task))
    desk.accept(task)
    assert files(desk.root) == wanted


@pytest.mark.parametrize(("start", "message"), [((), "git init"), (("init",), "Commit your files")])
def test_it_needs_a_repository_with_a_commit(desk, start, message):
    shutil.rmtree(desk.root / ".git")
    if start:
        desk.git(*start)
    task = desk.create()
    with refused("validation_failed", message):
        desk.user("isolation.create", task_id=task)
    assert "worktree" not in desk.task(task)


@pytest.mark.full
def test_what_the_agent_commits_lands_as_files_and_its_commits_are_kept(desk):
    task = isolated_task(desk)
    with worktree_round(desk, task) as there:
        there.write("a.txt", "committed\n")
        there.git("commit", "-am", "The agent's commit")
    desk.accept(task)
    tidied(desk)
    assert (desk.read("a.txt"), desk.git("status", "--porcelain")) == ("committed\n", " M a.txt\n")
    assert "The agent's commit" in desk.git("log", *recovered(desk))


@pytest.mark.full
def test_a_project_in_a_subfolder_of_its_repository(desk):
    desk.write("packages/shop/app.py", "old\n")
    with closing(Desk(desk.root / "packages/shop")) as shop:
        task = done_in_worktree(shop, {"app.py": "new\n", "../../a.txt": "outside\n"})
        assert paths(shop.review(task)) == ["app.py"]
        shop.accept(task)
    assert (desk.read("packages/shop/app.py"), desk.read("a.txt")) == ("new\n", numbered(20))
    assert desk.git("show", f"{recovered(desk)[0]}:a.txt") == "outside\n"


@pytest.mark.full
def test_files_too_large_for_a_snapshot_come_as_the_user_has_them_and_are_not_lost(desk, monkeypatch):
    monkeypatch.setattr(snapshots, "MAX_FILE_BYTES", 1000)
    desk.write("big.csv", "1" * 2000)
    desk.commit_all()
    desk.write("big.csv", "2" * 2000)
    task = done_in_worktree(desk, {"model.bin": "3" * 2000})
    assert (folder_of(desk, task) / "big.csv").read_text() == "2" * 2000
    assert codes(desk.review(task)) == ["left_out_changed"]
    desk.accept(task)
    tidied(desk)
    assert desk.git("show", f"{recovered(desk)[0]}:model.bin") == "3" * 2000


@pytest.mark.full
def test_an_update_sets_aside_what_it_replaces(desk):
    task = done_in_worktree(desk, {"a.txt": "agent\n"})
    (folder_of(desk, task) / "b.txt").write_text("by hand\n")
    desk.write("b.txt", "user\n")
    assert desk.user("isolation.update", task_id=task) == {"clashes": {}, "sentBack": False}
    assert (folder_of(desk, task) / "b.txt").read_text() == "user\n"
    assert [file.read_text() for file in desk.project.private.glob("recovered/*/b.txt")] == ["by hand\n"]
    assert paths(desk.review(task)) == ["a.txt"]


@pytest.mark.full
def test_a_store_that_is_cleaned_away_during_a_worktrees_round_comes_back(desk):
    task = isolated_task(desk)
    with worktree_round(desk, task) as there:
        there.write("a.txt", "agent\n")
        desk.git("clean", "-fdx")
    desk.accept(task)
    assert desk.read("a.txt") == "agent\n"


@pytest.mark.full
def test_a_reopened_task_is_reviewed_in_the_folder_and_not_applied_twice(desk):
    notebooks.save(desk, "a = 1")
    task = isolated_task(desk)
    with worktree_round(desk, task) as there:
        there.agent("notebooks.insert", path=notebooks.NB, source="b = 2")
    desk.accept(task)
    desk.user("tasks.reopen", task_id=task)
    assert desk.review(task)["worktree"] is None
    desk.accept(task)
    assert notebooks.sources(desk) == ["a = 1", "b = 2"]


@pytest.mark.full
def test_it_follows_a_file_that_the_user_renames_in_jupyter(desk):
    task = done_in_worktree(desk, {"a.txt": numbered(20, n1="agent")})
    (desk.root / "a.txt").rename(desk.root / "moved.txt")
    renames.follow(desk.project, "a.txt", "moved.txt")
    review = desk.review(task)
    assert (paths(review), codes(review)) == (["moved.txt"], [])
    desk.accept(task)
    tidied(desk)
    assert (desk.read("moved.txt"), recovered(desk)) == (numbered(20, n1="agent"), [])


def test_set_up_runs_once_and_what_it_does_never_lands(desk):
    setup.confirm(desk.project, setup.Setup(command="echo ran >> b.txt; echo made > made.txt"))
    task = done_in_worktree(desk, {"a.txt": numbered(20, n1="agent")})
    desk.user("isolation.create", task_id=task)
    assert (folder_of(desk, task) / "b.txt").read_text() == numbered(20) + "ran\n"
    assert (paths(desk.review(task)), codes(desk.review(task))) == (["a.txt"], [])
    desk.accept(task)
    tidied(desk)
    assert (desk.git("status", "--porcelain"), recovered(desk)) == (" M a.txt\n", [])


def test_ignored_files_that_accept_will_not_bring_are_named_beforehand(desk):
    desk.write("out/same.csv", "1")
    desk.write("out/changed.csv", "1")
    written = {"out/same.csv": "1", "out/changed.csv": "22", "out/é.csv": "3", "out/__pycache__/a.pyc": ""}
    task = done_in_worktree(desk, {"a.txt": "new", **written})
    named = desk.user("isolation.ignored", task_id=task)
    assert named == {"paths": ["out/changed.csv", "out/é.csv"], "total": 2}
    assert "2 in all: out/changed.csv, out/é.csv" in Cli(desk.root)("review", task).stdout
    assert desk.user("isolation.ignored", task_id=desk.create()) == {"paths": [], "total": 0}
    desk.accept(task)
    tidied(desk)
    assert sorted(kept_files(desk)) == named["paths"]


def kept_files(desk):
    folder = desk.project.private / "recovered"
    return {"/".join(one.relative_to(folder).parts[1:]): one.read_text() for one in folder.rglob("*.csv")}


@pytest.mark.full
def test_files_that_are_tracked_and_ignored_come_as_the_user_has_them_and_are_not_lost(desk):
    for name in "abc":
        desk.write(f"data/{name}.csv", "committed")
    desk.commit_all()
    desk.write(".gitignore", "data/\n")
    desk.write("data/a.csv", "the user's")
    task = done_in_worktree(desk, {"data/b.csv": "the agent's"})
    assert (folder_of(desk, task) / "data/a.csv").read_text() == "the user's"
    assert desk.review(task)["worktree"]["strays"] == []
    desk.accept(task)
    tidied(desk)
    assert (desk.read("data/b.csv"), kept_files(desk)) == ("the agent's", {})


@pytest.mark.full
def test_work_in_a_submodule_lands_or_is_kept(desk, tmp_path):
    (library := tmp_path / "library").mkdir()
    (library / "rates.csv").write_text("1")
    desk.commit_all(cwd=library)
    desk.git("-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
    desk.commit_all()
    desk.accept(done_in_worktree(desk, {"lib/rates.csv": "2"}))
    tidied(desk)
    assert (desk.read("lib/rates.csv"), kept_files(desk)) == ("2", {})
    desk.user("tasks.delete", task_id=done_in_worktree(desk, {"lib/rates.csv": "3"}))
    tidied(desk)
    assert kept_files(desk) == {"lib/rates.csv": "3"}


@pytest.mark.full
def test_callers_that_ask_at_once_get_the_same_worktree(desk):
    task = desk.create()
    with ThreadPoolExecutor(3) as threads:
        made = list(threads.map(lambda _: desk.user("isolation.create", task_id=task), range(3)))
    assert made == [desk.task(task)["worktree"]] * 3
    assert len(desk.git("worktree", "list").splitlines()) == 2


@pytest.mark.full
def test_a_checkout_that_a_killed_server_left_goes_with_the_next_run(desk):
    left = worktrees.create(desk.project, "task-left", task_id=(task := desk.create()))
    desk.user("isolation.create", task_id=task)
    assert (left.path.exists(), recovered(desk)) == (False, [])


def test_a_record_in_the_store_cannot_claim_another_worktree(desk):
    terminals = worktrees.create(desk.project, "terminal-1")
    task = desk.create()
    for owner in (task, "task-gone"):
        with desk.project.lock():
            isolated.save(desk.project, isolated.Isolation(task_id=owner, id=terminals.id, origin="0" * 40))
    ending.sweep(desk.project)
    assert terminals.is_whole
    assert desk.project.place_of(task) is desk.project
