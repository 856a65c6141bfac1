"""The demo's first step, as its guide words it."""

import re

from playwright.sync_api import expect

from tests.browser.analyst import middle
from tests.cli.program import Cli
from tests.demo.test_demo import demo_command


def test_a_question_on_the_chart_is_answered_and_accepted(tmp_path, page):
    with Cli(tmp_path).running(*demo_command()) as demo:
        page.goto(re.search(r"Open (\S+)", demo.await_text("Ctrl-C"))[1])
        chart = page.locator(".jp-Notebook .jp-OutputArea img").first
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.locator(".jp-NotebookPanel-toolbar [data-command='annotask:pin']").click()
        expect(page.locator(".at-pin-hint")).to_be_visible()
        chart.evaluate("element => element.scrollIntoView({block: 'center'})")
        chart.hover(force=True)
        page.mouse.click(*middle(chart.bounding_box()))
        expect(page.get_by_role("textbox", name="Note")).to_be_focused()
        page.keyboard.type("Why is March doubled?")
        page.keyboard.press("Enter")
        page.locator(".at-nb-layer").get_by_role("button", name="Allow", exact=True).click()
        mark = page.get_by_role("button", name="To review: Why is March doubled?")
        mark.click()
        panel = page.locator("#annotask-tasks")
        expect(panel).to_contain_text("Both exports held March")
        panel.get_by_role("button", name="Accept", exact=True).click()
        expect(mark).to_be_hidden()
        assert "Traceback" not in demo.output
