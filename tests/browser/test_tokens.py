"""Design > Tokens, from an edit to its task's verdict."""

from playwright.sync_api import expect

from tests.browser.designing import (
    open_review,
    open_tab,
    source_bytes,
    undo_exactly,
)
from tests.browser.studio import STYLE

SHOWN, NOT_SHOWN = "The page shows the change", "The page does not show all of it"


def token(panel, role):
    return panel.get_by_role("listitem", name=role, exact=True)


def value(panel, role):
    return panel.get_by_label(f"Value of {role}", exact=True)


def commit(studio):
    studio.button("Commit").click()
    expect(studio.page.get_by_role("form", name="Commit token edits")).to_be_hidden()
    return studio.get("tasks")["tasks"][-1]


def verdict(studio):
    return studio.page.get_by_role("region", name="Verdict")


def test_edits_in_two_themes_are_previewed_committed_checked_and_undone(studio, page):
    studio.open_app()
    panel, body = open_tab(studio, "Design", "Tokens"), studio.app.locator("body")
    expect(token(panel, "text")).to_contain_text("13.8 AAA")
    value(panel, "text").fill("#aaaaaa")
    expect(token(panel, "text")).to_contain_text("2.1 Low")
    expect(body).to_have_css("color", "rgb(170, 170, 170)")
    value(panel, "text").fill("#330066")

    studio.button("Dark").click()
    expect(body).to_have_css("color", "rgb(233, 241, 238)")
    value(panel, "page").fill("navy")
    expect(body).to_have_css("background-color", "rgb(0, 0, 128)")
    task = commit(studio)
    edits = [(e["cssVar"], e["theme_variant"], e["after"], e["sourceLine"]) for e in task["context"]["edits"]]
    assert edits == [("--text", "light", "#330066", 5), ("--page", "dark", "navy", 14)]
    expect(token(panel, "page")).to_contain_text("PreviewThe source has #0d1719")
    expect(studio.app.get_by_text("Preview: 2 token edits not in the source")).to_be_visible()

    original = source_bytes(studio)
    studio.do(task, (STYLE, "--text: #16292c", "--text: #306"), (STYLE, "--page: #0d1719", "--page: #000080"))
    expect(value(panel, "page")).to_have_value("#000080")
    expect(panel).not_to_contain_text("Preview")
    expect(studio.app.get_by_text("Preview:")).to_be_hidden()

    open_review(studio, task)
    expect(verdict(studio)).to_contain_text(SHOWN)
    undo_exactly(studio, original)
