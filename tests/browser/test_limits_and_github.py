from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from annotask_jupyter.core.project import private_folders
from tests.browser.designing import assert_accessible
from tests.browser.studio import Studio
from tests.support.github import HOST, server_with_github
from tests.support.limits import claude_run, codex_log, codex_row, soon
from tests.support.projects import Desk


@pytest.fixture
def report_limits(scratch_home):
    """Limits hold for all projects, so they are taken back afterwards."""
    logs = []

    def report(root):
        with closing(Desk(root)) as desk:
            claude_run(desk.project, five_hour=(0.42, soon(-5)), seven_day=(0.93, soon(2 * 86_400 + 1800)))
        row = codex_row(soon(-600), 12.5, plan_type="plus", credits={"balance": "8"})
        logs.append(codex_log(scratch_home / ".codex", "limits", row))

    yield report
    for file in (*logs, *private_folders().glob("claude-limits-*.json")):
        file.unlink()


def make_history(root):
    with closing(Desk(root)) as desk:
        desk.commit_all()
        desk.write("notes.txt", "one\ntwo\n")
        desk.git("add", "-A")
        when = datetime.now(UTC) - timedelta(3)
        desk.git("commit", f"--date={when:%FT%T}Z", "-m", "Add <b>notes</b>\n\n<img src=x> stays text")
        desk.git("remote", "add", "origin", f"git@{HOST}:acme/shop.git")


def test_limits_show_when_they_were_observed_and_commits_show_without_gh(studio, page, report_limits):
    studio.open_shell(page="activity", tab="Limits")
    claude, codex = (page.get_by_role("region", name=name, exact=True) for name in ("Claude Code", "Codex"))
    expect(claude).to_contain_text("reported no limits yet")
    report_limits(studio.root)
    studio.button("Refresh").click()
    expect(claude.get_by_role("meter")).to_have_attribute("aria-valuenow", "93")
    expect(claude.get_by_role("listitem")).to_contain_text(["Has reset", "Resets in 2 d"])
    expect(codex.get_by_role("listitem").first).to_contain_text("12% usedObserved 10 min ago")
    expect(codex).to_contain_text("Credits: 8")

    page.get_by_role("tab", name="GitHub").click()
    expect(page.get_by_text("not a git repository")).to_be_visible()
    expect(page.locator(".at-empty code")).to_have_text("git init")
    make_history(studio.root)
    studio.button("Check again").click()
    expect(page.get_by_text("gh program is not on the server's PATH")).to_be_visible()
    graph = page.get_by_role("slider", name="Commits by day")
    expect(page.locator(".at-commit-graph")).to_contain_text(": 1 commit")
    graph.press("Home")
    expect(page.locator(".at-commit-graph")).to_contain_text(": 0 commits")
    commit = page.get_by_role("region", name="Recent commits").locator("details").first
    expect(commit.locator("summary")).to_contain_text("Add <b>notes</b>test+2")
    commit.locator("summary").press("Enter")
    expect(commit.get_by_text("<img src=x> stays text")).to_be_visible()

    shown = dict.fromkeys(("isClaudeUsageVisible", "isCodexUsageVisible", "isCommitsVisible"), True)
    studio.user.patch("ui-state", json=shown).raise_for_status()
    page.reload()
    expect(studio.button("Codex 40%")).to_be_visible()
    studio.button("Claude 93%").click()
    expect(claude).to_be_visible()
    studio.button("2 commits").click()
    expect(graph).to_be_visible()


@pytest.mark.full
def test_counts_outlast_an_outage_and_both_tabs_are_accessible(page, monkeypatch):
    for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    with server_with_github() as server, closing(Studio(server, page, "shop")) as studio:
        shown = dict.fromkeys(("isClaudeUsageVisible", "isCommitsVisible"), True)
        studio.user.patch("ui-state", json=shown).raise_for_status()
        make_history(studio.root)
        server.github.counts = {"stars": 1200, "issues": 7, "pulls": 2}
        studio.open_shell(page="activity", tab="GitHub")
        issues = page.get_by_role("link", name="Open issues 7")
        expect(issues).to_have_attribute("href", f"http://{HOST}/acme/shop/issues")
        server.github.outage = lambda: 502
        studio.button("Refresh").click()
        expect(page.get_by_text("The counts could not be renewed")).to_be_visible()
        expect(issues).to_be_visible()
        page.locator(".at-commit-list summary").first.click()

        with closing(Desk(studio.root)) as desk:
            claude_run(desk.project, five_hour=(0.42, soon()), seven_day=(0.93, soon(90_000)))
        for tab, last in {"GitHub": issues, "Limits": page.get_by_text("93% used")}.items():
            page.get_by_role("tab", name=tab).click()
            for scheme, width in (("light", 1024), ("dark", 360)):
                page.emulate_media(color_scheme=scheme)
                page.set_viewport_size({"width": width, "height": 700})
                expect(last).to_be_visible()
                assert page.locator(".at-repo:visible, .at-limits:visible").evaluate(
                    "e => e.scrollWidth <= e.clientWidth"
                )
                assert_accessible(page)
