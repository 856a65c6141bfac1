"""Worktree terminals and the git routes, on a server whose real gh reaches a stand-in for GitHub."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from annotask_jupyter.deck import worktrees
from annotask_jupyter.terminals import records
from tests.support.github import identify, server_with_github
from tests.support.server import failure
from tests.terminals.client import Screen, new_shell, snapshot


@pytest.fixture(scope="module")
def shared_server():
    with server_with_github() as server:
        yield server


@pytest.fixture
def repo(site):
    site.desk.write("a.txt", "a\n")
    site.desk.commit_all()
    identify(site.desk)
    return site


def in_worktree(site, **fields):
    terminal = new_shell(site, workspaceMode="worktree", **fields)
    return terminal, Path(snapshot(site, terminal)["folder"])


def git(site, terminal, action, **body):
    return site.user.post(f"tentacles/{terminal}/git/{action}", json=body)


def assert_refused(reply, status, words):
    assert (failure(reply)[0], words in failure(reply)[2]) == (status, True), reply.text


def delete(site, path, **query):
    return site.user.delete(path, params={"project": site.name} | query)


def ids(site):
    return [one["terminalId"] for one in site.user.get("terminal-snapshots").json()]


def test_deleting_a_terminal_with_unsaved_work_is_refused_unless_forced_and_then_kept(repo):
    parent, clean = in_worktree(repo)
    child, folder = in_worktree(repo, parentTerminalId=parent)
    with Screen(repo, child) as screen:
        screen.run("echo work > new.txt")
    assert_refused(delete(repo, f"terminals/{parent}"), 409, "uncommitted changes (new.txt)")
    assert git(repo, child, "commit", message="Work").json()["isDirty"] is False
    assert_refused(delete(repo, f"terminals/{parent}"), 409, "1 unmerged commit")
    assert (snapshot(repo, child)["lifecycleState"], clean.exists()) == ("running", True)

    assert delete(repo, f"terminals/{parent}", force=1).status_code == 204
    assert (ids(repo), clean.exists(), folder.exists()) == ([], False, False)
    (kept,) = repo.user.get("worktrees").json()["recovered"]
    assert repo.desk.git("show", f"{kept['ref']}:new.txt") == "work\n"
    assert delete(repo, f"recovered-work/{kept['name']}").status_code == 204
    assert repo.user.get("worktrees").json() == {"worktrees": [], "recovered": []}


def test_a_pull_request_from_commit_to_squash_and_clean_up(repo):
    (github := repo.server.github).host(repo.desk)
    terminal, folder = in_worktree(repo)
    none = repo.user.get(f"tentacles/{terminal}/git/pr").json()
    assert (none["status"], none["number"], none["workspaceMode"]) == ("none", None, "worktree")
    (folder / "a.txt").write_text("better\n")
    git(repo, terminal, "commit", message="Better").raise_for_status()
    made = git(repo, terminal, "pr", title="--web «é»", body="@file\n$(x)", baseRef="main")
    assert made.is_success, made.text
    wanted = {
        "status": "open",
        "number": 1,
        "title": "--web «é»",
        "baseRef": "main",
        "mergeable": "MERGEABLE",
    }
    assert made.json().items() >= (wanted | {"headRef": "octogent/terminal-1"}).items()
    assert github.pulls[0]["body"] == "@file\n$(x)"
    assert_refused(delete(repo, f"terminals/{terminal}"), 409, "unmerged")

    merged = git(repo, terminal, "pr/merge")
    assert merged.json().get("status") == "merged", merged.text
    assert github.git("show", "main:a.txt") == "better"
    assert delete(repo, f"terminals/{terminal}").status_code == 204
    assert repo.user.get("worktrees").json() == {"worktrees": [], "recovered": []}


@pytest.mark.full
def test_pull_requests_that_cannot_be_made_or_merged(repo):
    (github := repo.server.github).host(repo.desk)
    terminal, folder = in_worktree(repo)
    assert_refused(git(repo, terminal, "pr/merge"), 409, "no open pull request")
    assert_refused(git(repo, terminal, "pr", title="Empty"), 409, "Commit first")
    (folder / "a.txt").write_text("better\n")
    git(repo, terminal, "commit", message="Better").raise_for_status()
    assert git(repo, terminal, "pr", title="First").json()["baseRef"] == "main"
    assert_refused(git(repo, terminal, "pr", title="Second"), 409, "#1 is already open")
    github.pulls[0]["mergeable"] = "CONFLICTING"
    assert_refused(git(repo, terminal, "pr/merge"), 409, "conflicts with main")
    github.pulls[0]["isDraft"] = True
    assert_refused(git(repo, terminal, "pr/merge"), 409, "draft")
    github.pulls[0] |= {"state": "MERGED", "closedAt": "2020-01-01T00:00:00Z"}
    assert repo.user.get(f"tentacles/{terminal}/git/pr").json()["status"] == "none"


def test_no_remote_no_login_and_no_gh_each_say_what_to_do(repo):
    github, path = repo.server.github, f"tentacles/{in_worktree(repo)[0]}/git/pr"
    try:
        assert_refused(repo.user.get(path), 409, "git remote add origin")
        github.host(repo.desk)
        for token in ("expired", None):
            github.log_in(token)
            assert_refused(repo.user.get(path), 409, "not logged in")
        (github.sandbox.bin / "gh").unlink()
        assert_refused(repo.user.get(path), 409, "Install it")
    finally:
        github.log_in()


def test_which_worktree_an_id_means(repo):
    def status(name):
        return repo.user.get(f"tentacles/{name}/git/status")

    first, _ = in_worktree(repo, tentacleId="docs", worktreeId="w1")
    assert [status(name).json()["branchName"] for name in (first, "w1", "docs")] == ["octogent/w1"] * 3
    in_worktree(repo, tentacleId="docs", worktreeId="w2")
    assert_refused(status("docs"), 409, "w1, w2")
    assert_refused(status(new_shell(repo)), 409, "no worktree")
    assert_refused(status("nobody"), 404, "nobody")
    for base in ("--exec=x", "../x", "a\nb", "main^"):
        assert_refused(git(repo, first, "sync", baseRef=base), 400, "baseRef")
    for message in (" ", "a\0b"):
        assert_refused(git(repo, first, "commit", message=message), 400, "message")


def test_a_worktree_outlives_a_prune_and_goes_with_its_last_terminal(repo):
    first, folder = in_worktree(repo)
    repo.user.post(f"terminals/{first}/stop")
    repo.user.post("terminals/prune")
    with ThreadPoolExecutor() as pool:
        joined = sorted(pool.map(lambda _: new_shell(repo, joinWorktree=first), range(2)))
    assert joined == ["terminal-2", "terminal-3"]
    for terminal, stays in zip(joined, (True, False), strict=True):
        assert snapshot(repo, terminal)["folder"] == str(folder)
        delete(repo, f"terminals/{terminal}").raise_for_status()
        assert folder.exists() == stays


def test_a_tasks_worktree_is_left_to_its_review(repo):
    worktrees.create(repo.desk.project, "mine", task_id="task-1")
    assert repo.user.get("tentacles/mine/git/status").is_success
    for reply in (git(repo, "mine", "push"), delete(repo, "worktrees/mine", force=1)):
        assert_refused(reply, 409, "belongs to task task-1")


def test_a_terminal_that_cannot_be_made_leaves_nothing(site):
    def create(**fields):
        return site.user.post("terminals", json={"workspaceMode": "worktree"} | fields)

    assert_refused(create(), 400, "git init")
    site.desk.write("a.txt", "a\n")
    site.desk.commit_all()
    assert_refused(create(promptTemplate="no-such-prompt"), 404, "no-such-prompt")
    assert_refused(
        create(promptTemplate="tentacle-planner", agentProvider="shell"), 400, "a shell would run it"
    )
    assert create(initialPrompt="There is no claude on the PATH").is_error
    assert (records.read(site.desk.project), worktrees.listed(site.desk.project)) == ({}, [])
    assert site.desk.git("branch") == "* main\n"
