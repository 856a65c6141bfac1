"""The Settings page."""

import re

import pytest
from playwright.sync_api import expect

from tests.agents.model import ScriptedModel
from tests.support.server import wait_for

KEY = "made-up-key-3c1e77b0"


def saved(studio, **wanted):
    wait_for(lambda: wanted.items() <= studio.get("agent/settings").items(), f"the settings {wanted}")


def test_each_setting_is_saved_and_bypass_takes_a_second_step(studio, page):
    studio.open_shell()
    studio.button("Agent settings").click()
    providers = page.get_by_role("region", name="Provider")
    expect(providers.get_by_role("radio")).to_have_count(9)
    codex = providers.get_by_role("group", name="Codex")
    expect(codex).to_contain_text("Not installed")
    studio.button("Set up Codex").click()
    expect(codex).to_contain_text("npm install")

    page.get_by_role("radio", name=re.compile("^Bypass")).check()
    page.get_by_label("Effort").select_option("high")
    saved(studio, effort="high", mode="default")
    studio.button("Allow for every run").click()
    page.get_by_label("Runs side by side").select_option("2")
    page.get_by_label("Send a failure back").select_option("3")
    page.get_by_label("Check command").fill("pytest -q -k 'a or b'")
    page.get_by_label("Seconds of silence").fill("soon")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("whole number of seconds")
    page.get_by_label("Seconds of silence").fill("45")
    page.keyboard.press("Enter")
    saved(studio, mode="bypass", sideBySide=2, checkRetries=3, idleSeconds=45)
    saved(studio, checkCommand="pytest -q -k 'a or b'")

    analyst = page.get_by_role("group", name="Analyst")
    analyst.locator("summary").click()
    analyst.get_by_label("Project directions").press_sequentially("Use polars.\nNo pies.")
    analyst.get_by_label("Effort").focus()
    analyst.get_by_label("Effort").select_option("low")
    expect(analyst.locator("summary")).to_contain_text("Directions · Low")
    stored = studio.get("agent-configs")["agents"]["analyst"]
    assert stored == {"projectDirections": "Use polars.\nNo pies.", "effort": "low"}


@pytest.mark.full
def test_a_refused_key_is_not_called_ready(studio, page):
    studio.open_shell(page="settings")
    studio.button("Set up OpenAI-compatible server").click()
    row = page.get_by_role("group", name="OpenAI-compatible server")
    with ScriptedModel(key=KEY) as model:
        row.get_by_label("Base URL").fill(f"{model.url}/v1")
        row.get_by_label("API key").fill("not-the-key")
        page.keyboard.press("Enter")
        expect(row.get_by_role("alert")).to_contain_text("refused the key")
        expect(row.locator(".at-badge")).to_have_text("Check the connection")
        row.get_by_label("API key").fill(KEY)
        page.keyboard.press("Enter")
        expect(row.get_by_label("Model")).to_contain_text("m2")
        expect(row.locator(".at-badge")).to_have_text("Ready")


def test_a_key_never_comes_back(studio, page):
    studio.open_shell(page="settings")
    # Paperclip has no list of models, so nothing is asked of this address.
    studio.button("Set up Paperclip").click()
    page.get_by_label("Base URL").fill(studio.server.url)
    page.get_by_label("API key").fill(KEY)
    with page.expect_response(lambda response: response.request.method == "PUT") as answer:
        page.get_by_role("group", name="Paperclip").get_by_role("button", name="Save").click()
    assert KEY not in answer.value.text()
    expect(page.get_by_label("API key")).to_have_value("")
    expect(page.get_by_label("API key")).to_have_attribute("placeholder", re.compile("^Saved"))
    studio.button("Remove the key").click()
    expect(studio.button("Remove the key")).to_be_hidden()
    assert not any(connection["hasKey"] for connection in studio.get("agent/connections")["connections"])
