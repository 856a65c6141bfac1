import asyncio
import os
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.core.callers import USER
from annotask_jupyter.core.operations import Call, plain_result
from annotask_jupyter.core.workers import MAX_THREADS
from annotask_jupyter.insights.github import counts
from annotask_jupyter.insights.github.operations import GetGitHubSummary, summarize
from tests.support.github import HOST, GitHub
from tests.support.projects import Desk, refused
from tests.support.server import wait_for

COUNTS = ("repo", "stargazerCount", "openIssueCount", "openPullRequestCount")


@pytest.fixture
def github(monkeypatch):
    with closing(GitHub()) as stand_in:
        monkeypatch.setenv("PATH", str(stand_in.sandbox.bin), prepend=os.pathsep)
        # The project is lent to gh's user while it runs.
        for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}.items():
            monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
        stand_in.counts = {"stars": 1200, "issues": 7, "pulls": 2}
        yield stand_in


@pytest.fixture
def hosted(github):
    """A project where gh's user can read it."""
    (root := github.sandbox.base / "shop").mkdir()
    with closing(Desk(root)) as desk:
        desk.write("app.py", "one\n")
        desk.commit_all()
        desk.git("remote", "add", "origin", f"git@{HOST}:acme/shop.git")
        yield desk


def commit(desk, message, when, *args):
    desk.git("add", "-A")
    desk.git(
        "commit", "--allow-empty", "--allow-empty-message", f"--date={when.isoformat()}", "-m", message, *args
    )


def test_without_gh_the_commits_still_show_whatever_git_is_set_to_print(desk):
    noon = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0)
    desk.git("init")
    desk.write("a é.py", "1\n2\n3\n")
    commit(desk, "Long ago", noon - timedelta(30))
    desk.git("switch", "-c", "side")
    desk.write("a é.py", "1\nnew\n")
    desk.write("HEAD", b"\0binary")
    subject, body = "<b>Café</b> \x1e%x00", " 9 files changed, 9 insertions(+)\n\nMore"
    commit(desk, f"{subject}\n\nWhy:\n{body}", noon - timedelta(29), "--author=Zoë <z@example.invalid>")
    desk.git("switch", "main")
    commit(desk, "", noon - timedelta(29))
    desk.git("merge", "side", "-m", "Merge")
    for name, value in {
        "color.ui": "always",
        "log.showRoot": "false",
        "i18n.logOutputEncoding": "latin1",
    }.items():
        desk.git("config", name, value)

    found = desk.user("github.summary", timeZone="UTC")
    assert (found["status"], found["source"], found["repo"], found["branch"]) == (
        "unavailable",
        "none",
        None,
        "main",
    )
    assert "not on the server's PATH" in found["message"]
    assert [day["count"] for day in found["commitsPerDay"]] == [2, *[0] * 28, 1]
    assert found["commitsPerDay"][-1]["date"] == f"{noon:%F}"
    commits = {one["subject"]: one for one in found["recentCommits"]}
    changes = {
        name: (one["filesChanged"], one["insertions"], one["deletions"]) for name, one in commits.items()
    }
    assert changes == {"Merge": (0, 0, 0), "": (0, 0, 0), subject: (2, 1, 2), "Long ago": (1, 3, 0)}
    assert (found["recentCommits"][0]["isMerge"], commits[""]["isMerge"]) == (True, False)
    assert (commits[subject]["authorName"], commits[subject]["body"]) == ("Zoë", f"Why:\n{body}")
    assert commits[subject]["hash"] == desk.git("rev-parse", "side").strip()
    assert not desk.project.store.exists()

    shown = Workbench(desk.root).github.commits(time_zone="UTC")
    assert "&lt;b&gt;Café" in shown._repr_html_()
    assert (repr(shown), shown.to_frame()["insertions"].sum()) == ("<Repository: commits in 30 days: 3>", 4)


def test_days_begin_in_the_asked_zone_and_the_list_follows_new_commits(desk):
    assert "not a git repository" in desk.user("github.summary")["message"]
    desk.git("init")
    empty = desk.user("github.commits")
    assert (empty["gitMessage"], empty["recentCommits"], len(empty["commitsPerDay"])) == (None, [], 30)
    late = datetime.now(UTC).replace(hour=23, minute=30) - timedelta(5)
    for number in range(52):
        desk.git("commit", "--allow-empty", f"--date={late:%FT%T}Z", "-m", f"Step {number}")
        if number == 40:
            assert len(desk.user("github.commits")["recentCommits"]) == 41
    for zone, day in {"UTC": late, "Asia/Tokyo": late + timedelta(1)}.items():
        found = desk.user("github.commits", timeZone=zone)
        assert [one for one in found["commitsPerDay"] if one["count"]] == [{"date": f"{day:%F}", "count": 52}]
    assert [one["subject"] for one in found["recentCommits"]] == [f"Step {n}" for n in range(51, 1, -1)]
    with refused("validation_failed", "timeZone"):
        desk.user("github.commits", timeZone="Mars/Olympus")


def test_counts_come_through_gh_and_an_outage_keeps_them_with_their_own_time(github, hosted):
    first = hosted.user("github.summary")
    assert [first[name] for name in ("status", "source", *COUNTS)] == [
        "ok",
        "gh-cli",
        "acme/shop",
        1200,
        7,
        2,
    ]
    assert "".join(github.queries[-1].split()).count("(states:OPEN){totalCount}") == 2
    github.counts["stars"], asked = 1201, len(github.queries)
    assert hosted.user("github.summary") == first
    assert len(github.queries) == asked

    github.outage = lambda: 502
    failed = hosted.user("github.summary", refresh=True)
    assert "502" in failed["message"]
    assert failed == first | {"status": "error", "message": failed["message"]}
    github.outage = None
    assert hosted.user("github.summary", refresh=True)["stargazerCount"] == 1201
    assert "acme/shop, stars: 1,201, open issues: 7" in repr(Workbench(hosted.root).github.summary())


def test_without_a_login_or_a_remote_it_says_what_to_do(github, hosted):
    github.log_in("expired")
    found = hosted.user("github.summary")
    assert (found["status"], len(found["recentCommits"])) == ("unavailable", 1)
    assert "gh auth login" in found["message"]
    github.log_in()
    hosted.git("remote", "remove", "origin")
    assert "has no remote" in hosted.user("github.summary")["message"]


def test_a_slow_github_is_asked_once_and_holds_no_worker(github, hosted, monkeypatch):
    over = threading.Event()
    github.outage = lambda: over.wait(60) and 503
    call = Call(hosted.project, USER)

    async def crowd():
        asks = [summarize.serve(call, GetGitHubSummary, plain_result) for _ in range(MAX_THREADS * 2)]
        waiting = asyncio.gather(*asks)
        await call.project.in_thread(wait_for, lambda: github.queries)
        assert await call.project.in_thread(hosted.tasks) == {}
        assert (waiting.done(), len(github.queries)) == (False, 1)
        waiting.cancel()
        await asyncio.gather(waiting, return_exceptions=True)

    try:
        monkeypatch.setattr(counts, "WAIT_SECONDS", 60)
        asyncio.run(crowd())
        monkeypatch.setattr(counts, "WAIT_SECONDS", 0.01)
        late = hosted.user("github.summary")
        assert (late["status"], len(late["recentCommits"]), len(github.queries)) == ("error", 1, 1)
        assert "has not answered" in late["message"]
    finally:
        over.set()
