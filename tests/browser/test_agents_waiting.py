"""The real Claude Code on the Agents page, in Lab."""

import threading
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.agents.model import Reply
from tests.browser.analyst import EXPOSE_APP
from tests.browser.terminals import column, node, rows
from tests.support.server import wait_for
from tests.terminals.agents import agent_server

COUNT_TONES = """{
  const { start } = OscillatorNode.prototype;
  window.tones = 0;
  OscillatorNode.prototype.start = function (at) { window.tones += 1; start.call(this, at); };
}"""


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
