"""Worktrees and their branches, in-process, on real repositories."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from annotask_jupyter.core import unattended
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import branches, recovery, worktrees
from tests.support.github import identify
from tests.support.projects import numbered, refused


@pytest.fixture
def repo(desk):
    desk.write("a.txt", numbered(20))
    desk.write(".gitignore", "out/\nnode_modules/\n*.log\n")
    desk.commit_all()
    identify(desk)
    return desk


@pytest.fixture
def tree(repo):
    return worktrees.create(repo.project, "one")


@pytest.fixture
def remote(repo, tmp_path):
    """Somebody else's clone of a bare `origin`."""
    repo.git("clone", "--bare", repo.root, tmp_path / "origin.git")
    repo.git("remote", "add", "origin", tmp_path / "origin.git")
    repo.git("clone", tmp_path / "origin.git", tmp_path / "theirs")
    return tmp_path / "theirs"


def commit(tree, name="a.txt", text=None, **lines):
    (tree.path / name).write_text(text or numbered(20, **lines))
    branches.commit(tree, f"Change {name}")


def they_push(repo, clone, name, text):
    (clone / name).write_text(text)
    repo.commit_all("Theirs", cwd=clone)
    repo.git("push", cwd=clone)


def test_a_clean_worktree_comes_and_goes_without_a_trace(repo):
    repo.write("a.txt", "mine, uncommitted\n")
    assert worktrees.listed(repo.project) == []
    assert not repo.project.private.exists()
    tree = worktrees.create(repo.project, "été 1;$x")
    assert (tree.path.parent, tree.branch) == (repo.project.private / "worktrees", "octogent/été-1--x")
    assert (tree.path / "a.txt").read_text() == numbered(20)
    assert worktrees.listed(repo.project) == [tree]
    with refused("validation_failed", "exists"):
        worktrees.create(repo.project, tree.id)
    assert worktrees.remove(repo.project, tree.id) is None
    assert not tree.path.exists()
    assert repo.git("for-each-ref", "--format=%(refname)") == "refs/heads/main\n"
    assert len(repo.git("worktree", "list").splitlines()) == 1
    assert repo.read("a.txt") == "mine, uncommitted\n"


def test_no_repository_and_no_commit_say_what_to_do(desk):
    with refused("validation_failed", "git init"):
        worktrees.create(desk.project, "one")
    desk.git("init")
    with refused("validation_failed", "Commit your files first"):
        worktrees.create(desk.project, "one")
    for name in ("../x", "-rf", "a\nb"):
        with refused("validation_failed", "worktreeId"):
            worktrees.create(desk.project, name)
    assert not desk.project.private.exists()


def test_an_existing_branch_is_never_taken_over(repo):
    repo.git("branch", "octogent/one")
    repo.git("update-ref", "refs/remotes/origin/octogent/one-2", "HEAD")
    assert worktrees.create(repo.project, "one").branch == "octogent/one-3"


def test_several_are_made_at_once_in_a_subfolder_of_a_repository(repo):
    repo.write("apps/shop/app.py", "x = 1\n")
    repo.commit_all()
    project = Project(repo.root / "apps/shop")
    with ThreadPoolExecutor() as pool:
        made = list(pool.map(lambda name: worktrees.create(project, name), "abcde"))
    assert [(tree.folder / "app.py").read_text() for tree in made] == ["x = 1\n"] * 5


def test_status_names_each_file_whole(repo, tree):
    (tree.path / "a.txt").write_text(numbered(21, n1="new"))
    (tree.path / "new dir").mkdir()
    (tree.path / "new dir/ é\n1.txt").write_text("x\n")
    status = branches.status(tree)
    assert status.changedFiles == ["a.txt", "new dir/ é\n1.txt"]
    assert (status.insertedLineCount, status.deletedLineCount, status.defaultBaseBranchName) == (2, 1, "main")
    branches.commit(tree, "# 12: -rf $(x)")
    assert repo.git("log", "-1", "--format=%s", tree.branch) == "# 12: -rf $(x)\n"
    with refused("conflict", "nothing to commit"):
        branches.commit(tree, "Again")


def test_a_commit_says_why_it_was_refused(repo, tree):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\necho 'a.txt is too long' >&2; exit 1\n")
    (hook := repo.root / ".git/hooks/pre-commit").chmod(0o755)
    with refused("conflict", "is too long"):
        commit(tree, n1="x")
    hook.unlink()
    repo.git("config", "--unset", "user.email")
    repo.git("config", "user.useConfigOnly", "true")
    with refused("conflict", "does not know who you are"):
        commit(tree, n1="x")


def test_without_a_remote_only_a_named_local_base_can_be_synced_with(repo, tree):
    commit(tree, n1="ours")
    for act in (branches.push, lambda tree: branches.sync(tree, None)):
        with refused("conflict", "git remote add origin"):
            act(tree)
    repo.write("b.txt", "b\n")
    repo.commit_all()
    branches.sync(tree, "main")
    assert (tree.path / "b.txt").exists()
    with refused("conflict", "no branch nowhere"):
        branches.sync(tree, "nowhere")


def test_a_push_follows_a_sync_but_never_overwrites_another_persons_commit(repo, remote, tree):
    commit(tree, n1="ours")
    branches.push(tree)
    they_push(repo, remote, "b.txt", "b\n")
    branches.sync(tree, None)
    status = branches.status(tree)
    assert (status.upstreamBranchName, status.aheadCount, status.behindCount) == ("origin/octogent/one", 2, 1)
    branches.push(tree)
    repo.git("fetch", cwd=remote)
    repo.git("switch", tree.branch, cwd=remote)
    they_push(repo, remote, "c.txt", "c\n")
    commit(tree, n1="ours again")
    branches.sync(tree, None)  # its fetch would satisfy a plain lease
    with refused("conflict", "git pull --rebase"):
        branches.push(tree)
    assert repo.git("show", f"{tree.branch}:c.txt", cwd=remote.with_name("origin.git")) == "c\n"


def test_a_failed_rebase_is_aborted_and_explained(repo, remote, tree):
    commit(tree, n1="ours")
    they_push(repo, remote, "a.txt", numbered(20, n1="theirs"))
    before = branches.status(tree), tree.git.commit_of("HEAD")
    with refused("conflict", r"same lines of a\.txt.*aborted.*git rebase origin/main"):
        branches.sync(tree, None)
    assert (branches.status(tree), tree.git.commit_of("HEAD")) == before

    tree.git.run("rebase", "origin/main")
    for act in (lambda: branches.sync(tree, None), lambda: branches.commit(tree, "Markers and all")):
        with refused("conflict", r"conflicts in a\.txt"):
            act()
    assert (branches.status(tree).unfinished, branches.status(tree).hasConflicts) == ("rebase", True)
    kept = worktrees.remove(repo.project, "one", force=True)
    assert "<<<<<<<" in repo.git("show", f"{kept.ref}:a.txt")
    assert before[1] in repo.git("rev-list", kept.ref)


def test_force_keeps_commits_staged_files_new_files_and_inner_repositories(repo, tree):
    commit(tree, n1="committed")
    (tree.path / "a.txt").write_text("staged\n")
    tree.git.output("add", "a.txt")
    (tree.path / "a.txt").write_text("saved\n")
    (tree.path / "new.txt").write_text("new\n")
    repo.git("init", tree.path / "inner")
    (tree.path / "inner/notes.txt").write_text("inner\n")
    with refused("conflict", r"a\.txt, inner/, new\.txt\) and 1 unmerged commit"):
        worktrees.remove(repo.project, "one")
    kept = worktrees.remove(repo.project, "one", force=True)
    repo.git("gc", "--prune=now")
    shown = [repo.git("show", kept.ref + path) for path in (":a.txt", ":new.txt", "^2:a.txt", "^:a.txt")]
    assert shown == ["saved\n", "new\n", "staged\n", numbered(20, n1="committed")]
    assert Path(kept.folder, "inner/notes.txt").read_text() == "inner\n"
    assert recovery.listed(repo.project) == [kept]
    recovery.discard(repo.project, kept.name)
    assert recovery.listed(repo.project) == []


def test_ignored_results_are_moved_aside_and_caches_and_copies_are_not(repo, tree):
    repo.write("out/input.csv", "1\n")
    shutil.copytree(repo.root / "out", tree.path / "out")
    (tree.path / "out/model.pkl").write_text("trained")
    (tree.path / "node_modules/x").mkdir(parents=True)
    (tree.path / "node_modules/x/index.js").touch()
    (tree.path / "linked.log").symlink_to(repo.root / "out")
    kept = worktrees.remove(repo.project, "one")
    assert (kept.ref, [path.name for path in Path(kept.folder).rglob("*.*")]) == (None, ["model.pkl"])
    assert repo.read("out/input.csv") == "1\n"


@pytest.mark.parametrize("way", ["merge", "squash", "cherry-pick"])
def test_merged_work_counts_as_merged_whatever_happened_to_it_since(repo, tree, way):
    commit(tree, n5="ours")
    commit(tree, "b.txt", "b\n")
    repo.write("a.txt", numbered(20, n7="before"))
    repo.commit_all()
    assert recovery.unsaved(repo.project, tree).unmergedCommitCount == 2
    if way == "cherry-pick":
        repo.git("cherry-pick", f"main..{tree.branch}")
    else:
        repo.git("merge", "--no-commit", *["--squash"] * (way == "squash"), tree.branch)
        repo.commit_all()
    repo.write("a.txt", numbered(20, n5="changed again", n7="before"))
    repo.commit_all()
    assert not recovery.unsaved(repo.project, tree).exists
    commit(tree, n5="  ours")  # only its indentation is new
    with refused("conflict", "unmerged"):
        worktrees.remove(repo.project, "one")


def test_pushed_work_is_unmerged_until_the_remote_has_merged_it(repo, remote, tree):
    commit(tree, n1="ours")
    branches.push(tree)
    with refused("conflict", "1 unmerged commit"):
        worktrees.remove(repo.project, "one")
    they_push(repo, remote, "a.txt", numbered(20, n1="ours"))
    assert worktrees.remove(repo.project, "one") is None


@pytest.mark.parametrize("damage", ["detached", "no folder", "no .git file"])
def test_commits_outlive_a_worktree_in_a_bad_way(repo, tree, damage):
    if damage == "detached":
        tree.git.output("switch", "--detach")
    (tree.path / "a.txt").write_text("work\n")
    tree.git.output("commit", "-am", "Work")
    if damage == "no folder":
        shutil.rmtree(tree.path)
    elif damage == "no .git file":
        (tree.path / ".git").unlink()
    with refused("conflict", "1 unmerged commit"):
        worktrees.remove(repo.project, "one")
    assert repo.git("show", f"{worktrees.remove(repo.project, 'one', force=True).ref}:a.txt") == "work\n"


def test_files_outlive_the_repository(repo, tree):
    (tree.path / "new.txt").write_text("new\n")
    shutil.rmtree(repo.root / ".git")
    assert Path(worktrees.remove(repo.project, "one").folder, "new.txt").read_text() == "new\n"


def test_a_program_that_waits_is_stopped_and_shows_no_login(root, monkeypatch):
    monkeypatch.setenv("JUPYTER_TOKEN", "secret")
    script = 'echo "[$JUPYTER_TOKEN] https://me:secret@example.invalid/x" >&2'
    done = unattended.run(["sh", "-c", script], root, stdin=b"", env={}, seconds=60)
    assert done.complaint == "[] https://example.invalid/x"
    with refused("conflict", "was stopped after"):
        unattended.run(
            [sys.executable, "-c", "import signal; signal.pause()"], root, stdin=b"", env={}, seconds=0.05
        )


def test_what_a_killed_checkout_left_goes_when_the_next_is_made(repo, tree, monkeypatch):
    (tree.path / "work.txt").write_text("mine")
    with monkeypatch.context() as patch:
        patch.setattr(worktrees, "now_ms", sys.exit)
        with pytest.raises(SystemExit):
            worktrees.create(repo.project, "killed")
    assert (left := tree.path.with_name("killed")).is_dir()
    worktrees.create(repo.project, "two")
    assert not left.exists()
    assert len(repo.git("worktree", "list").splitlines()) == 3
    assert worktrees.create(repo.project, "killed").branch == "octogent/killed"
    assert (tree.path / "work.txt").read_text() == "mine"


@pytest.mark.parametrize("kept_by", ["commit", "removal"])
def test_work_outside_a_sparse_checkout_is_kept_and_absent_files_are_not_deleted(repo, kept_by):
    for name in ("in/a", "away/edited", "away/absent"):
        repo.write(name, "old")
    repo.commit_all()
    repo.git("sparse-checkout", "set", "in")
    tree = worktrees.create(repo.project, "one")
    (tree.path / "away").mkdir(exist_ok=True)
    for name in ("edited", "new"):
        (tree.path / "away" / name).write_text("work")
    if kept_by == "commit":
        branches.commit(tree, "Work")
    ref = tree.branch if kept_by == "commit" else worktrees.remove(repo.project, "one", force=True).ref
    assert repo.git("diff", "--name-status", "HEAD", ref).split() == ["M", "away/edited", "A", "away/new"]
