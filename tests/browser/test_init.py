"""The Set up page, from the first scan to replacing what is saved."""

import json

import pytest
from playwright.sync_api import expect

from tests.agents.connecting import connect
from tests.agents.model import Hang, ScriptedModel
from tests.support.server import wait_for


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_only_what_was_reviewed_is_saved_and_a_second_scan_shows_what_it_replaces(studio, page):
    studio.open_shell()
    expect(page.get_by_text("No tasks yet")).to_be_visible()
    press(page, "Set up")
    press(page, "Scan the project")
    dark = page.get_by_label("accent in dark")
    expect(dark).to_have_value("#8fd6c8")
    dark.fill("#ff0000")
    expect(dark.locator("..").locator(".at-swatch > span")).to_have_css("background-color", "rgb(255, 0, 0)")
    page.get_by_label("Role of accent").fill("primary")
    press(page, "Drop line")
    page.get_by_role("textbox", name="Style guide").fill("Calm colours.")
    assert not studio.get("design-spec")["initialized"]
    page.reload()
    press(page, "Save")
    expect(page.get_by_text("What agents are told now")).to_be_visible()
    colors = {token["role"]: token["values"] for token in studio.get("design-spec")["colors"]}
    assert list(colors) == ["page", "card", "text", "muted", "primary"]
    assert colors["primary"] == {"light": "#17565a", "dark": "#ff0000"}

    press(page, "Scan again")
    press(page, "Save")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("del")).to_contain_text("#ff0000")
    expect(dialog).to_contain_text("Keeps .annotask/STYLE_GUIDE.md")
    press(dialog, "Replace")
    expect(page.get_by_text("What agents are told now")).to_be_visible()
    assert len(studio.get("design-spec")["colors"]) == 6
    assert studio.get("style-guide")["content"] == "Calm colours."


@pytest.mark.full
def test_an_agent_can_be_cancelled_and_its_suggestions_overruled(studio, page):
    answer = {"drop": ["--line"], "directions": {"designer": "Stay calm.", "general": "Be brief."}}
    with ScriptedModel(Hang(), json.dumps(answer)) as model:
        connect(studio.user, model)
        studio.open_shell(page="init")
        page.get_by_label("Let an agent refine").check()
        press(page, "Scan the project")
        wait_for(lambda: model.requests)
        press(page, "Cancel")
        expect(page.get_by_text("You cancelled the rest.")).to_be_visible()
        press(page, "Start over")
        page.get_by_label("Let an agent refine").check()
        press(page, "Scan again")
        expect(page.get_by_text("Dropped by the agent")).to_be_visible()
    press(page, "Keep line")
    page.get_by_label("Save for General").uncheck()
    press(page, "Save")
    expect(page.get_by_text("What agents are told now")).to_be_visible()
    assert "line" in [token["role"] for token in studio.get("design-spec")["colors"]]
    assert studio.get("agent-configs")["agents"] == {"designer": {"projectDirections": "Stay calm."}}
