"""Running tasks from the UI, with a real agent loop and a scripted model."""

import re
from threading import Event

import pytest
from playwright.sync_api import expect

from tests.agents.connecting import KEY, connect
from tests.agents.model import Fail, Hang, Reply, ScriptedModel, call
from tests.browser.running import expect_badge, fix_typo, messages, write_thread
from tests.browser.studio import FIXED, HOME, TYPO
from tests.browser.test_lab import show_panel


@pytest.fixture
def model(studio):
    with ScriptedModel(key=KEY) as scripted:
        yield scripted


def choose_provider(page, model, verb):
    dialog = page.get_by_role("dialog", name="Choose the agent")
    dialog.get_by_role("radio", name="OpenAI-compatible").check()
    dialog.get_by_label("Base URL").fill(f"{model.url}/v1")
    dialog.get_by_label("API key").fill(KEY)
    expect(dialog.get_by_role("button", name=verb, exact=True)).to_be_disabled()
    page.keyboard.press("Enter")
    dialog.get_by_label("Model").select_option("m2")
    dialog.get_by_role("button", name=verb, exact=True).click()


def test_from_the_first_run_to_a_denial_a_stop_and_a_follow_up(studio, page, model):
    go_on = Event()
    model.script(fix_typo(["I see ", "the typo", go_on, ", and fix it."]), "It says **trail** now.")
    task = studio.create("Fix the typo", file=HOME, line=7)
    studio.open_shell(task=task["id"])
    expect(studio.button("Run")).to_be_visible()
    page.keyboard.press("g")
    choose_provider(page, model, "Run")

    expect(messages(page)).to_contain_text("I see the")
    page.reload()
    expect(messages(page)).to_contain_text("I see the")
    expect_badge(page, "Running")
    go_on.set()
    expect(page.get_by_role("group", name=HOME)).to_contain_text(FIXED)
    expect_badge(page, "To review")
    assert model.requests[0].body["model"] == "m2"
    spent = model.spent()
    expect(page.locator(".at-tokens")).to_have_attribute("title", re.compile(f" {spent['output']:,} out"))

    page.keyboard.press("c")
    expect(messages(page)).to_contain_text("I see the typo, and fix it.")
    expect(studio.button("Accept")).to_be_hidden()
    page.locator(".at-tool summary", has_text=HOME).click()
    expect(page.locator(".at-tool dd", has_text=TYPO).first).to_be_visible()

    model.script(Reply(["Thinking it over. ", Event()]), Fail(401))
    page.keyboard.press("d")
    page.keyboard.type("Make it bold")
    studio.button("Deny and run again").click()
    expect(messages(page)).to_contain_text("Thinking it")
    expect(page.locator(".at-message", has_text="Sent back")).to_contain_text("Make it bold")
    assert "Make it bold" in model.requests[-1].text
    studio.button("Stop").click()
    expect(messages(page).get_by_role("status")).to_have_text("Stopped")

    page.keyboard.press("r")
    page.keyboard.type("Leave it as it is\n")
    expect(messages(page).get_by_role("alert")).to_contain_text("could not log in")
    assert "Leave it as it is" in model.requests[-1].text
    expect_badge(page, "Run failed")
    expect(studio.button("Retry")).to_be_visible()
    assert KEY not in page.content()


def test_a_long_thread_is_paged_and_a_delta_touches_nothing_older(studio, page):
    task = studio.create("Talk at length")
    write_thread(studio, task, 10_000)
    studio.open_shell(task=task["id"])
    expect(page.get_by_text("Earlier words 9999.")).to_be_in_viewport()
    expect(page.locator(".at-message")).to_have_count(30)
    expect(page.locator(".at-message .at-plain")).to_have_count(0)
    older = page.get_by_text("Earlier words 9990.").element_handle()
    reads = []
    page.on("request", lambda request: "/messages" in request.url and reads.append(request.url))

    path = f"tasks/{task['id']}/messages"
    posted = studio.user.post(path, json={"role": "assistant", "content": "One"}).json()
    studio.user.patch(f"{path}/{posted['id']}", json={"content": "Line\n\n" * 40 + "The end"})
    expect(page.get_by_text("The end")).to_be_in_viewport()
    assert older.evaluate("node => node.isConnected")
    assert reads == []

    messages(page).evaluate("box => box.scrollTo(0, 0)")
    expect(studio.button("Latest")).to_be_visible()
    studio.user.post(path, json={"role": "assistant", "content": "An afterthought"})
    expect(page.get_by_text("An afterthought")).to_be_attached()
    studio.button("Show earlier messages").click()
    expect(page.locator(".at-message")).to_have_count(62)
    expect(page.get_by_text("Earlier words 9970.")).to_be_in_viewport()
    studio.button("Latest").click()
    expect(page.get_by_text("An afterthought")).to_be_in_viewport()


def test_lab_tells_of_new_needs_that_are_not_on_screen(studio, page):
    old, seen, unseen = (studio.create(name) for name in ("Old news", "In front", "Out of sight"))
    studio.do(old)
    studio.open_lab(annotask="open", task=seen["id"])
    expect(page.locator(".at-description")).to_have_text("In front")
    side_tab = page.locator(".lm-TabBar-tab[data-id=annotask-side]")
    expect(side_tab).to_have_attribute("data-annotask-count", "1")
    studio.do(seen)
    expect_badge(page, "To review")
    studio.tool("update_task", task_id=unseen["id"], status="in_progress")
    studio.tool("update_task", task_id=unseen["id"], blocked_reason="There is no data.")

    toasts = page.locator(".jp-toast-message")
    expect(toasts).to_have_text(["The agent is blocked: Out of sight"])
    toast, accept = page.locator(".Toastify__toast").bounding_box(), studio.button("Accept").bounding_box()
    assert toast["y"] + toast["height"] < accept["y"]
    page.locator(".jp-toast-button", has_text="Open").click()
    expect(page.get_by_text("There is no data.")).to_be_visible()
    expect(toasts).to_have_count(0)


def test_run_all_queues_and_auto_run_takes_a_new_task(studio, page, model):
    connect(studio.user, model)
    model.script(Hang())
    studio.create("First")
    studio.create("Second")
    studio.open_shell()
    studio.button("Run all").click()
    expect(studio.row("First")).to_contain_text("Running")
    expect(studio.row("Second")).to_contain_text("Queued")
    expect(studio.button("Run all")).to_be_disabled()

    with page.expect_response("**/agent/settings*"):
        page.get_by_role("switch", name="Auto-run").check()
    studio.create("Third")
    expect(studio.row("Third")).to_contain_text("Queued")
    for run in reversed(studio.get("runs")["runs"]):
        studio.user.delete(f"agent/spawn/{run['id']}")
    expect(page.locator(".at-row .at-badge")).to_have_text(["Pending"] * 3)


@pytest.mark.full
def test_a_plan_for_one_run_then_a_question_a_failure_and_a_check(studio, page, model):
    check = f"until [ -e '{studio.root}.checked' ]; do sleep 0.05; done"
    connect(studio.user, model, checkCommand=check)
    task = studio.create("Fix the typo", file=HOME, line=7)
    question = {"id": "word", "text": "Which word?", "type": "choice", "options": ["trail", "track"]}
    ask = call("annotask_update_task", task_id=task["id"], questions=[question])
    model.script("I would change one word.", ask, "I have asked.", Fail(401), fix_typo(), "Fixed.")
    studio.open_shell(task=task["id"])
    studio.button("Options for this run").click()
    options = page.get_by_role("dialog")
    options.get_by_role("radio", name=re.compile("^Bypass")).check()
    expect(options.get_by_role("button", name="Run", exact=True)).to_be_disabled()
    options.get_by_role("radio", name=re.compile("^Plan")).check()
    options.get_by_label("Model").select_option("m2")
    options.get_by_role("button", name="Run", exact=True).click()

    studio.button("Carry out the plan").click()
    messages(page).get_by_role("radio", name="trail").check()
    assert ["edit_file" in request.tools for request in model.requests[:2]] == [False, True]
    assert {request.body["model"] for request in model.requests} == {"m2"}
    assert studio.get("agent/settings")["mode"] == "default"
    studio.button("Answer and run again").click()

    studio.button("Retry").click()
    expect_badge(page, "Checking")
    studio.root.with_name(f"{studio.name}.checked").touch()
    expect_badge(page, "To review")
    assert FIXED in studio.read(HOME)


@pytest.mark.full
def test_lab_tells_of_a_failed_run(studio, page, model):
    connect(studio.user, model)
    model.script(Fail(401))
    studio.create("Doomed")
    studio.open_lab()
    page.locator(".lm-TabBar-tab[data-id=annotask-side]").click()
    studio.button("Run all").click()
    expect(page.locator(".jp-toast-message")).to_have_text("The run failed: Doomed")
    page.get_by_role("group", name="Filter").get_by_role("button", name="Needs you").click()
    expect(studio.row("Doomed")).to_contain_text("Run failed")
    page.locator(".jp-toast-button", has_text="Open").click()
    expect(studio.button("Retry")).to_be_visible()


@pytest.mark.full
def test_a_first_run_in_tasks_panel_over_its_comm(studio, page, model):
    go_on = Event()
    model.script(fix_typo(["Looking at it. ", go_on]), "Fixed.")
    studio.create("Fix the typo", file=HOME, line=7)
    page.route("**/extensions/annotask-jupyter/**", lambda route: route.abort())
    show_panel(studio, page)
    try:
        studio.row("Fix the typo").click()
        studio.button("Run").click()
        choose_provider(page, model, "Run")
        expect_badge(page, "Running")
        go_on.set()
        expect(page.get_by_role("group", name=HOME)).to_contain_text(FIXED)
        expect_badge(page, "To review")
    finally:
        for session in studio.user.get(f"{studio.server.url}api/sessions").json():
            studio.user.delete(f"{studio.server.url}api/sessions/{session['id']}")
