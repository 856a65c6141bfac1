"""Agents that wait, in Lab, and the real Claude Code on the Agents page."""

import threading
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.agents.model import Reply
from tests.browser.analyst import EXPOSE_APP
from tests.browser.terminals import choose, column, node, rows
from tests.support.server import wait_for
from tests.terminals.agents import agent_server
from tests.terminals.stand_in import commit_notebook

COUNT_TONES = """{
  const { start } = OscillatorNode.prototype;
  window.tones = 0;
  OscillatorNode.prototype.start = function (at) { window.tones += 1; start.call(this, at); };
}"""


def test_lab_tells_of_a_question_and_the_terminal_follows_labs_theme(studio, stand_in, page):
    studio.open_lab()
    stand_in.hook("permission-request", tool_name="Bash")
    notice = page.locator(".Toastify__toast", has_text="Tidy needs permission for Bash")
    notice.get_by_role("button", name="Open").click()
    agent = column(page, "Tidy")
    expect(agent.get_by_role("status")).to_have_text("Needs permission")
    expect(notice).to_be_hidden()

    light = rows(agent).evaluate("rows => getComputedStyle(rows).color")
    change = "theme => jupyterapp.commands.execute('apputils:change-theme', {theme})"
    try:
        page.evaluate(change, "JupyterLab Dark")
        # Until the new style sheet has come, Lab ignores a request for the old theme.
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", "JupyterLab Dark")
        expect(rows(agent)).not_to_have_css("color", light)
    finally:  # It is saved for the server, which other tests share.
        page.evaluate(change, "JupyterLab Light")
    expect(rows(agent)).to_have_css("color", light)


@pytest.mark.full
def test_the_dialog_starts_an_agent_on_a_tentacle_in_a_worktree(page):
    with agent_server() as served, served.project() as crew:
        commit_notebook(crew.root)
        crew.user.post("deck/tentacles", json={"name": "Check out"}).raise_for_status()
        crew.model.script("I have read the notes.")
        page.goto(
            f"{crew.server.url}__annotask/?project={quote(crew.name)}&page=agents&token={crew.server.token}"
        )
        choose(page, "Actions for the project", "Plan tentacles…")
        dialog = page.get_by_role("dialog", name="New terminal")
        start, template = dialog.get_by_role("button", name="Start"), dialog.get_by_label("First prompt")
        dialog.get_by_role("radio", name="A new worktree").check()
        dialog.get_by_role("radio", name="Codex").check()
        template.select_option("Write my own")
        start.click()
        expect(dialog.get_by_role("alert")).to_contain_text("Codex is not on the PATH")
        assert crew.user.get("terminal-snapshots").json() == []

        dialog.get_by_role("radio", name="Claude Code").check()
        template.select_option("tentacle-context-init")
        expect(dialog).to_contain_text("This prompt is about a tentacle")
        expect(start).to_be_disabled()
        dialog.get_by_role("combobox", name="Tentacle").select_option("Check out")
        start.click()
        agent = column(page, "Plan tentacles")
        expect(rows(agent)).to_contain_text("I have read the notes.")
        expect(rows(agent)).to_contain_text("Get to know the Check out tentacle")
        assert crew.snapshot("terminal-1")["worktreeId"] == "terminal-1"


@pytest.mark.full
def test_lab_says_when_an_agent_waits_and_one_click_leads_to_its_question(page):
    with agent_server(*EXPOSE_APP, app="lab") as served, served.project() as crew:
        thinking = threading.Event()
        asking = crew.asks.command("node -e 'console.log(6*7)'")
        crew.model.script(asking, Reply(["It is 42.", thinking]), "I have read it.", "So I will.")
        page.add_init_script(COUNT_TONES)
        page.goto(f"{crew.server.url}lab/tree/{quote(crew.name)}?token={crew.server.token}")
        terminal = crew.start(initialPrompt="Work out the answer")
        notice = page.locator(".jp-toast-message", has_text="Work out the answer needs permission for Bash")
        expect(notice).to_be_visible()
        page.locator(".Toastify__toast", has=notice).get_by_role("button", name="Open").click()

        agent = column(page, "Work out the answer")
        expect(agent.get_by_role("status")).to_have_text("Needs permission")
        expect(rows(agent)).to_contain_text("Do you want to proceed?")
        expect(agent.get_by_role("textbox")).to_be_focused()
        expect(page.get_by_title("1 waiting for you")).to_be_visible()
        expect(notice).to_be_hidden()
        crew.answer(terminal)
        expect(node(page, "Work out the answer")).to_contain_text("Working")
        expect(page.get_by_title("1 waiting for you")).to_be_hidden()

        agent.get_by_role("button", name="Messages").click()
        page.keyboard.type("The tests are red.\n")
        expect(agent.get_by_role("listitem")).to_contain_text("Waiting")
        thinking.set()
        expect(agent.get_by_role("listitem")).to_contain_text("Delivered")
        expect(rows(agent)).to_contain_text("I have read it.")
        expect(agent.get_by_role("status")).to_have_text("Idle")
        wait_for(lambda: page.evaluate("window.tones"), "the completion sound")

        agent.locator(".xterm-helper-textarea").press_sequentially("Note this: ")
        expect(rows(agent)).to_contain_text("Note this:")
        crew.send(terminal, "Fix them.")
        expect(agent.get_by_role("listitem").last).to_contain_text("Waiting")
        agent.get_by_role("button", name="Deliver").press("Enter")
        expect(rows(agent)).to_contain_text("So I will.")
