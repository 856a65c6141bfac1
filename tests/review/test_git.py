"""Rounds in a project that is a git repository, with the real git."""

import os
import shutil

import pytest

from tests.support.projects import Desk, changed_lines, codes, numbered, paths, refused, tree


@pytest.fixture
def remote(desk, tmp_path):
    """A colleague's clone that has one commit more than the project."""
    desk.write("mine.txt", "mine\n")
    desk.write("theirs.txt", "theirs\n")
    desk.commit_all()
    clone = tmp_path / "remote"
    desk.git("clone", ".", str(clone))
    (clone / "theirs.txt").write_text("pulled\n")
    (clone / "arrived.txt").write_text("pulled\n")
    desk.commit_all("Upstream work", cwd=clone)
    return str(clone)


@pytest.mark.parametrize("how", ["--ff-only", "--rebase", "--no-rebase"])
def test_a_pull_during_a_round_is_unattributed_and_a_plain_undo_leaves_it(desk, remote, how):
    task = desk.create()
    with desk.round(task):
        desk.write("mine.txt", "the agent's\n")
        if how != "--ff-only":
            desk.git("commit", "-am", "Agent's commit")
        desk.git("pull", how, "--no-edit", remote, "main")
    review = desk.review(task)
    assert (paths(review), paths(review, "unattributed")) == (["mine.txt"], ["arrived.txt", "theirs.txt"])
    assert desk.undo(task)["reverted"] == ["mine.txt"]
    assert [desk.read(name) for name in ("mine.txt", "theirs.txt", "arrived.txt")] == [
        "mine\n",
        "pulled\n",
        "pulled\n",
    ]


def test_a_checkout_during_a_round_is_unattributed_but_one_before_it_is_forgotten(desk, remote):
    desk.git("fetch", remote, "main:other")
    first, second = desk.create(), desk.create()
    with desk.round(first):
        desk.git("checkout", "other")
    assert (paths(desk.review(first)), len(desk.review(first)["unattributed"])) == ([], 2)
    desk.git("checkout", "main")
    with desk.round(second):
        desk.write("theirs.txt", "the agent's\n")
    assert paths(desk.review(second)) == ["theirs.txt"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("own_line", "parted"), [("n2", True), ("n35", False)])
def test_a_pull_into_the_agents_file_is_parted_from_its_edit(desk, tmp_path, line_end, own_line, parted):
    def text(**lines):
        return numbered(40, **lines).replace("\n", line_end)

    desk.write(".gitattributes", "*.txt eol=crlf\n" if line_end == "\r\n" else "")
    desk.write("a.txt", text())
    desk.commit_all()
    desk.git("clone", ".", str(tmp_path / "remote"))
    (tmp_path / "remote/a.txt").write_bytes(text(n35="pulled").encode())
    desk.commit_all(cwd=tmp_path / "remote")
    task = desk.create()
    with desk.round(task):
        desk.write("a.txt", text(**{own_line: "agent"}))
        desk.git("commit", "-am", "Agent's commit")
        desk.git("pull", "--rebase", "--strategy-option=ours", str(tmp_path / "remote"), "main")
        desk.write("a.txt", text(**{"n35": "pulled", own_line: "agent, again"}))
    review, outcome = desk.review(task), desk.undo(task)
    assert (codes(review), outcome["unattributed"]) == ([], ["a.txt"])
    if parted:
        assert changed_lines(review["files"][0]) == [
            f"-line 2{line_end[:-1]}",
            f"+agent, again{line_end[:-1]}",
        ]
        assert desk.read("a.txt") == text(n35="pulled")
    else:
        assert (review["files"], desk.read("a.txt")) == ([], text(n35="agent, again"))


def test_the_users_stash_popped_during_a_round_is_not_undone_but_the_agents_own_is(desk):
    for name in ("mine.txt", "agents.txt"):
        desk.write(name, "committed\n")
    desk.commit_all()
    desk.write("mine.txt", "stashed\n")
    desk.write("untracked.txt", "stashed\n")
    desk.git("stash", "--include-untracked")
    task = desk.create()
    with desk.round(task):
        desk.write("agents.txt", "edited\n")
        for command in ("push", "pop", "pop"):
            desk.git("stash", command)
    assert desk.undo(task)["reverted"] == ["agents.txt"]
    assert desk.read("mine.txt") == desk.read("untracked.txt") == "stashed\n"


def test_what_the_agent_commits_is_its_change_and_undo_leaves_every_commit(desk):
    desk.write("a.txt", "before\n")
    desk.commit_all()
    task = desk.create()
    with desk.round(task):
        desk.git("checkout", "-b", "fix")
        desk.write("a.txt", "after\n")
        desk.commit_all("Agent's commit")
    log = desk.git("log", "--all", "--format=%H")
    assert desk.undo(task)["reverted"] == ["a.txt"]
    assert (desk.read("a.txt"), desk.git("log", "--all", "--format=%H")) == ("before\n", log)


def test_a_file_that_stops_being_ignored_is_not_deleted_by_undo(desk):
    desk.write(".gitignore", "data/\nold.csv\n")
    desk.write("old.csv", "precious")
    desk.write("data/deep/more.csv", "precious")
    before, task = tree(desk.root), desk.create()
    with desk.round(task):
        desk.write(".gitignore", "")
    assert paths(desk.review(task)) == [".gitignore"]
    desk.undo(task)
    assert tree(desk.root) == before


def test_an_edit_cannot_be_hidden_by_ignoring_its_file(desk):
    desk.write("src/a.txt", "before\n")
    before, task = tree(desk.root), desk.create()
    with desk.round(task):
        desk.write("src/a.txt", "after\n")
        desk.write(".gitignore", "src/\n")
    assert paths(desk.review(task)) == [".gitignore", "src/a.txt"]
    desk.undo(task)
    assert tree(desk.root) == before


def test_snapshots_leave_the_users_repository_alone_and_ignore_its_filters(desk, monkeypatch):
    desk.write(".gitattributes", "* text=auto eol=lf ident\n")
    desk.write("a.txt", "$Id: kept $\r\nmixed\n")
    desk.write("vendor/lib/b.txt", "nested\r\n")
    desk.commit_all(cwd=desk.root / "vendor/lib")
    desk.commit_all()
    before, task = tree(desk.root), desk.create()
    monkeypatch.setenv("GIT_DIR", str(desk.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(desk.root / ".git/index"))
    with desk.round(task):
        desk.write("a.txt", "changed")
        desk.write("vendor/lib/b.txt", "changed")
    assert desk.undo(task)["reverted"] == ["a.txt", "vendor/lib/b.txt"]
    assert tree(desk.root) == before
    assert ".annotask" not in desk.git("status", "--porcelain")


@pytest.mark.parametrize(("rules", "seen"), [("dist/\n", ["a.txt"]), ("*\n", ["a.txt", "dist/b.txt"])])
def test_a_package_obeys_its_repositorys_ignores_unless_they_hide_all_of_it(desk, rules, seen):
    desk.write(".gitignore", rules)
    desk.write("package/a.txt", numbered(1))
    desk.git("init")
    package = Desk(desk.root / "package")
    task = package.create()
    with package.round(task):
        package.write("a.txt", "new\n")
        package.write("dist/b.txt", "built\n")
    review = package.review(task)
    package.close()
    assert (paths(review), changed_lines(review["files"][0])) == (seen, ["-line 1", "+new"])


def wrap_git(monkeypatch, folder, line):
    """Every git from here on runs after that line of shell."""
    (folder / "git").write_text(f'#!/bin/sh\n{line}\nexec {shutil.which("git")} "$@"\n')
    (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


def test_a_pull_is_seen_in_a_repository_that_only_the_environment_calls_safe(
    desk, remote, tmp_path, monkeypatch
):
    (tmp_path / "config").write_text("[safe]\ndirectory = *\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    wrap_git(monkeypatch, tmp_path, "export GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
    with desk.round(task := desk.create()):
        desk.git("pull", remote, "main")
    assert desk.undo(task)["unattributed"] == ["arrived.txt", "theirs.txt"]


def test_a_pull_is_seen_in_a_sha256_repository(desk, request):
    desk.git("init", "--object-format=sha256")
    remote = request.getfixturevalue("remote")
    with desk.round(task := desk.create()):
        desk.write("mine.txt", "the agent's\n")
        desk.git("pull", remote, "main")
    outcome = desk.undo(task)
    assert (outcome["reverted"], outcome["unattributed"]) == (["mine.txt"], ["arrived.txt", "theirs.txt"])


@pytest.mark.parametrize("source", ["git before 2.32", "attributes", "repository around TMPDIR"])
def test_the_users_settings_do_not_reach_a_diff(desk, tmp_path, monkeypatch, source):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    if source == "attributes":
        (home / ".config/git").mkdir(parents=True)
        (home / ".config/git/attributes").write_text("* text\n")
    elif source == "git before 2.32":
        desk.git("config", "--global", "diff.noprefix", "true")
        wrap_git(monkeypatch, home, "unset GIT_CONFIG_GLOBAL")
    else:
        desk.git("init", cwd=home)
        desk.git("config", "diff.noprefix", "true", cwd=home)
        monkeypatch.setattr("tempfile.tempdir", str(home))
    desk.write("a.txt", "one\n")
    with desk.round(task := desk.create()):
        desk.write("a.txt", "one\r\n")
    assert changed_lines(desk.review(task)["files"][0]) == ["-one", "+one\r"]


def test_hooks_and_settings_that_came_with_a_cloned_store_are_not_used(desk, tmp_path):
    task = desk.create()
    desk.git("init", "--bare", store := desk.root / ".annotask/snapshots")
    (store / "hooks").mkdir(exist_ok=True)
    (store / "hooks/reference-transaction").write_text(f"#!/bin/sh\ntouch '{tmp_path}/ran'\n")
    (store / "hooks/reference-transaction").chmod(0o755)
    desk.git("config", "core.compression", "not a number", cwd=store)
    with desk.round(task):
        desk.write("a.txt", "new")
    assert (paths(desk.review(task)), (tmp_path / "ran").exists()) == (["a.txt"], False)


def test_a_store_that_links_to_the_users_repository_is_refused(desk):
    desk.write("a.txt", "mine")
    desk.commit_all()
    before, task = tree(desk.root), desk.create()
    (desk.root / ".annotask/snapshots").symlink_to("../.git")
    with refused("damaged_file", "it is a link"):
        desk.claim(task)
    assert tree(desk.root) == before


def test_odd_names_are_plain_files_to_a_pull_and_an_undo(desk, remote):
    pulled, own = ["-rf", ":(glob)*"], ["--help", 'é "q".txt']
    for name in pulled:
        desk.write(f"{remote}/{name}", "pulled\n")
    desk.commit_all(cwd=remote)
    with desk.round(task := desk.create()):
        for name in own:
            desk.write(name, "the agent's\n")
        desk.git("pull", remote, "main")
    outcome = desk.undo(task)
    assert (outcome["reverted"], outcome["unattributed"][:2]) == (own, pulled)


@pytest.mark.parametrize("name", [".streamlit/secrets.toml", ".npmrc", "deploy/.ssh/id_ed25519"])
def test_files_of_logins_are_neither_served_nor_shown_in_a_diff(desk, name):
    with desk.round(task := desk.create()):
        desk.write(name, "hunter2\n")
    assert "hunter2" not in str(desk.review(task))
    with refused("forbidden", "secrets"):
        desk.agent("code.excerpt", file=name, line=1)


def test_a_file_that_git_tracks_is_undone_though_a_rule_ignores_it(desk):
    names = ["site.json", "src/lib/api.js"]
    for name in (*names, "src/lib/built.js"):
        desk.write(name, "mine")
    desk.write(".gitignore", "lib/\n*.json\n")
    desk.commit_all()
    desk.git("add", "--force", *names)
    with desk.round(task := desk.create()):
        for name in (*names, "src/lib/built.js"):
            desk.write(name, "the agent's")
    assert desk.undo(task)["reverted"] == names
    assert [*map(desk.read, names)] == ["mine", "mine"]


@pytest.mark.parametrize("by_git", [False, True])
def test_deleting_a_tracked_file_in_an_ignored_folder_is_seen_and_undone(desk, by_git):
    for name in ("data/kept.csv", "data/back.csv", "data/ignored.csv"):
        desk.write(name, "mine")
    desk.commit_all()
    desk.git("rm", "--cached", "data/ignored.csv")
    desk.write(".gitignore", "data/\n")
    before = tree(desk.root / "data")
    with desk.round(task := desk.create()):
        for name in ("data/kept.csv", "data/back.csv"):
            desk.git("rm", name) if by_git else (desk.root / name).unlink()
        assert paths(desk.review(task)) == ["data/back.csv", "data/kept.csv"]
        desk.write("data/back.csv", "mine")
    assert paths(desk.review(task)) == ["data/kept.csv"]
    desk.undo(task)
    assert tree(desk.root / "data") == before


def test_a_pull_through_a_filter_such_as_lfs_is_not_undone(desk, remote):
    desk.write(".git/info/attributes", "*.txt filter=big\n")
    for step in ("clean", "smudge"):
        desk.git("config", f"filter.big.{step}", "tr a-z A-Z" if step == "smudge" else "tr A-Z a-z")
    with desk.round(task := desk.create()):
        desk.git("pull", remote, "main")
    assert (desk.undo(task)["reverted"], desk.read("theirs.txt")) == ([], "PULLED\n")
