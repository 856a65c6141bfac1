"""The worktree dialogs, with real git and gh."""

from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible
from tests.support.github import identify, server_with_github
from tests.terminals.client import new_shell, snapshot


@pytest.fixture(scope="module")
def shared_server():
    with server_with_github() as server:
        yield server


@pytest.fixture
def folder(site):
    """Of the worktree `fix`, which a terminal of that name works in."""
    site.desk.write("prices.py", "TAX = 0.2\n")
    site.desk.commit_all()
    identify(site.desk)
    return Path(snapshot(site, new_shell(site, terminalId="fix", workspaceMode="worktree"))["folder"])


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def choose(page, menu, item):
    page.get_by_role("button", name=menu).first.click()
    page.get_by_role("menuitem", name=item).click()


def open_agents(site, page):
    query = urlencode({"project": site.name, "token": site.server.token, "page": "agents"})
    page.goto(f"{site.server.url}__annotask/?{query}")


def test_a_worktree_from_commit_to_merge_and_removal(site, folder, page):
    (github := site.server.github).host(site.desk)
    (folder / "prices.py").write_text("TAX = 0.25\n")
    (folder / "<b>é.py").write_text("x = 1\n")
    open_agents(site, page)
    choose(page, "Actions for fix", "Worktree…")
    dialog = page.get_by_role("dialog", name="Worktree fix")
    expect(dialog.get_by_role("listitem")).to_have_text(["<b>é.py", "prices.py"])
    press(dialog, "New pull request…")
    assert_accessible(page)
    dialog.get_by_label("Commit message").fill("Raise the tax")
    dialog.get_by_label("Commit message").press("Enter")
    expect(dialog).to_contain_text("1 unmerged commit")
    dialog.get_by_label("Title").fill("Raise the tax")
    dialog.get_by_label("Description").press_sequentially("a\nb")
    press(dialog, "Push and create")
    expect(dialog.get_by_role("link", name="#1 Raise the tax")).to_be_visible()
    expect(dialog).to_contain_text("The same as origin/octogent/fix")
    press(dialog, "Merge…")
    page.emulate_media(color_scheme="dark")
    assert_accessible(page)
    press(dialog, "Squash and merge into main")
    expect(dialog.get_by_text("Merged", exact=True)).to_be_visible()
    assert github.pulls[0]["body"] == "a\nb"
    assert github.git("show", "main:prices.py") == "TAX = 0.25"
    expect(dialog).not_to_contain_text("unmerged")
    press(dialog, "Remove…")
    press(dialog, "Remove worktree")
    expect(page.get_by_text("Removed fix.", exact=True)).to_be_visible()
    assert not folder.exists()


@pytest.mark.full
def test_a_conflict_is_explained_and_a_forced_removal_can_be_found_again(site, folder, page):
    (folder / "prices.py").write_text("TAX = 0.25\n")
    site.desk.git("commit", "-am", "Ours", cwd=folder)
    site.desk.write("prices.py", "TAX = 0.1\n")
    site.desk.commit_all("Theirs")
    site.user.post("terminals/fix/stop")
    site.user.post("terminals/prune")
    page.set_viewport_size({"width": 420, "height": 800})
    open_agents(site, page)
    choose(page, "More actions", "Worktrees…")
    listing = page.get_by_role("dialog", name="Worktrees", exact=True)
    expect(listing).to_contain_text("no terminal")
    press(listing, "Open a shell")
    expect(page.locator(".xterm")).to_be_visible()
    assert snapshot(site, "terminal-1")["folder"] == str(folder)
    choose(page, "More actions", "Worktrees…")
    expect(listing).to_contain_text("Terminal 1")
    assert_accessible(page)
    press(listing, "fix")
    dialog = page.get_by_role("dialog", name="Worktree fix")
    press(dialog, "Sync")
    expect(dialog.get_by_role("alert")).to_contain_text("both changed the same lines of prices.py")
    press(dialog, "Remove…")
    expect(dialog.get_by_role("button", name="Remove worktree")).to_be_disabled()
    expect(dialog.get_by_label("Type fix to confirm")).to_be_focused()
    assert_accessible(page)
    page.keyboard.type("fix\n")
    command = listing.locator("code").inner_text().split()
    assert_accessible(page)
    site.desk.git(*command[1:])
    assert site.desk.git("show", "recovered:prices.py") == "TAX = 0.25\n"
    press(listing, "Delete…")
    press(listing, "Delete for good")
    expect(listing).not_to_contain_text("Recovered work")


@pytest.mark.full
def test_an_open_pull_request_names_the_branch_to_sync_with(site, folder, page):
    (github := site.server.github).host(site.desk)
    github.git("branch", "develop", "main")
    (folder / "prices.py").write_text("TAX = 0.25\n")
    site.user.post("tentacles/fix/git/commit", json={"message": "Raise"}).raise_for_status()
    site.user.post("tentacles/fix/git/pr", json={"title": "Raise", "baseRef": "develop"}).raise_for_status()
    open_agents(site, page)
    choose(page, "Actions for fix", "Worktree…")
    expect(page.get_by_label("Base branch")).to_have_value("develop")
