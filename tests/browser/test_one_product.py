"""The status strip, the interface's settings, and the panels as tabs of a cell."""

import re
from contextlib import closing

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible
from tests.browser.studio import Studio
from tests.browser.terminals import column
from tests.browser.test_agents_waiting import COUNT_TONES
from tests.browser.test_shell import command, go, sticking_out
from tests.support import x
from tests.support.notebooks import NB
from tests.support.server import JupyterServer, wait_for
from tests.terminals.stand_in import commit_notebook


def strip_of(page):
    return page.get_by_role("region", name="Status strip")


def move(studio, task, *statuses):
    for status in statuses:
        studio.user.patch(f"tasks/{task['id']}", json={"status": status}).raise_for_status()


def test_the_strip_leads_to_what_needs_you_and_settings_shape_it(studio, stand_in, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.add_init_script(COUNT_TONES)
    tasks = [studio.create(f"Task {name}") for name in ("one", "two", "three")]
    studio.open_shell(page="prompts")
    strip = strip_of(page)
    expect(strip).to_contain_text("Nothing needs you")

    commit_notebook(studio.root)
    with studio.server.client(studio.server.agent_key(studio.name), project=studio.name) as agent:
        assert agent.post("notebooks/run", json={"path": NB}).status_code == 403
    strip.get_by_role("button", name="1 agent waiting").click()
    studio.button("Allow").click()
    expect(strip).to_contain_text("Nothing needs you")

    move(studio, tasks[0], "in_progress", "review")
    move(studio, tasks[1], "in_progress", "review")
    move(studio, tasks[2], "in_progress")
    expect(strip).to_contain_text("1 task under way")
    for task in (tasks[1], tasks[0]):
        strip.get_by_role("button", name="2 in review").click()
        expect(page).to_have_url(re.compile(f"task={task['id']}"))

    hook = stand_in.hook
    hook("user-prompt-submit", prompt="Write them")
    expect(strip).to_contain_text("1 agent running")
    hook("stop")
    wait_for(lambda: page.evaluate("window.tones"), "the completion sound, with Agents never opened")
    hook("notification", notification_type="permission_prompt")
    strip.get_by_role("button", name="1 agent waiting").click()
    expect(column(page, "Tidy")).to_be_visible()
    assert [url for url in asked if re.search("heatmap|/usage|github|monitor/feed", url)] == []

    strip.get_by_role("button", name="Customise").click()
    shows_strip = page.get_by_role("switch", name="Status strip")
    expect(shows_strip).to_be_in_viewport()
    page.get_by_role("switch", name="Commits").check()
    expect(strip.get_by_role("button", name="1 commit")).to_be_visible()
    page.get_by_label("Completion sound").select_option("Bell")
    shows_strip.uncheck()
    expect(strip).to_be_hidden()
    saved = {"isRuntimeStatusStripVisible": False, "terminalCompletionSound": "bell"}
    wait_for(lambda: studio.get("ui-state").items() >= saved.items(), "the choices to be saved")
    studio.user.patch("ui-state", json={"isRuntimeStatusStripVisible": True}).raise_for_status()
    expect(strip).to_be_visible()
    expect(shows_strip).to_be_checked()


@pytest.mark.full
def test_from_the_first_run_to_a_full_strip(root, page, monkeypatch):
    with x.stand_in() as feed:
        feed.posts += [x.post(number, "A long post about <b>jupyter</b> " * 8) for number in (1, 2)]
        monkeypatch.setenv("OCTOGENT_X_API_BASE_URL", feed.url)
        with JupyterServer(root) as server, closing(Studio(server, page, "new trails")) as studio:
            page.set_viewport_size({"width": 1024, "height": 700})
            commit_notebook(studio.root)
            studio.open_shell()
            card = page.get_by_role("region", name="Getting started")
            expect(card).to_be_in_viewport(ratio=0.9)
            assert_accessible(page)
            move(studio, studio.create("Fix it"), "in_progress", "review")
            expect(card).to_be_hidden()
            go(page, "Set up")
            expect(card).to_be_visible()
            assert_accessible(page)

            strip = strip_of(page)
            strip.get_by_role("button", name="Customise").click()
            page.get_by_role("switch", name="Commits").check()
            config = {"queryTerms": ["jupyter"], "credentials": {"bearerToken": x.TOKEN}}
            studio.user.patch("monitor/config", json=config).raise_for_status()
            expect(strip).to_contain_text(re.compile("1 in review.*<b>jupyter</b>.*1 commit"))
            assert_accessible(page)
            page.emulate_media(color_scheme="dark")
            page.set_viewport_size({"width": 380, "height": 700})
            expect(page.locator(".at-workbench")).to_have_attribute("data-narrow", "true")
            assert_accessible(page)
            assert sticking_out(page) == []

            page.get_by_role("switch", name="Ticker").uncheck()
            expect(strip.locator(".at-ticker")).to_have_count(0)
            entry = page.get_by_role("navigation").get_by_role("button", name="Monitor")
            expect(entry).to_be_visible()
            page.get_by_role("switch", name="Monitor page").uncheck()
            expect(entry).to_be_hidden()


@pytest.mark.full
def test_a_damaged_file_of_choices_is_named_and_kept(studio, page):
    (damaged := studio.root / ".annotask/ui-state.json").write_text("{")
    studio.open_shell()
    strip_of(page).get_by_role("button", name="Customise").click()
    expect(page.get_by_role("alert").filter(has_text="cannot be read")).to_contain_text("ui-state.json")
    page.get_by_role("switch", name="Status strip").click()
    expect(page.get_by_text("The setting could not be saved")).to_be_visible()
    expect(page.get_by_role("switch", name="Status strip")).to_be_checked()
    assert damaged.read_text() == "{"
    assert_accessible(page)


@pytest.mark.full
def test_activitys_tabs_have_commands_and_addresses(studio, page):
    studio.open_shell()
    expect(page.locator(".at-start")).to_be_visible()
    command(page, "activity runs")
    expect(page).to_have_url(re.compile("page=activity&tab=Runs"))
    go(page, "Annotate")
    studio.open_shell(page="activity", tab="Runs")
    expect(page.get_by_role("tab", name="Runs")).to_have_attribute("aria-selected", "true")


@pytest.mark.full
def test_a_workbench_in_a_cell_has_five_panels_that_start_when_opened(studio, page):
    studio.create("Fix the heading")
    cell = nbformat.v4.new_code_cell("from annotask_jupyter import Workbench\nWorkbench()")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel}), studio.root / "a.ipynb"
    )
    studio.open_lab("/a.ipynb")
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    output = page.locator(".jp-OutputArea")
    tabs = output.locator(".lm-TabBar-tabLabel")
    expect(tabs).to_have_text(["Tasks", "Wireframe", "Endpoints", "Terminal", "Usage"])
    for number, words in enumerate(("Fix the heading", "app", "request", "terminal", "Runs")):
        tabs.nth(number).click()
        expect(output.locator(".at-root:visible")).to_contain_text(words, ignore_case=True)
        expect(output.locator(".at-root")).to_have_count(number + 1)
    for session in studio.user.get(f"{studio.server.url}api/sessions").json():
        studio.user.delete(f"{studio.server.url}api/sessions/{session['id']}")
