"""Things that change elsewhere while the reviewer is at work."""

import json
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.studio import FIXED, HOME, TYPO
from tests.support.server import wait_for

# As shortcuts, these letters would open the next review and accept it.
REST = " and not a banana"


def in_review(studio, description):
    task = studio.create(description)
    studio.do(task)
    return task


def statuses(studio):
    return {task["description"]: task["status"] for task in studio.get("tasks")["tasks"]}


def set_status(studio, task, status):
    studio.user.patch(f"tasks/{task['id']}", json={"status": status}).raise_for_status()


def test_feedback_outlives_an_accept_elsewhere_and_is_sent_after_reopening(studio, page):
    in_review(studio, "Other")
    task = in_review(studio, "Mine")
    studio.open_shell(task=task["id"])
    studio.button("Deny").click()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Write what should be different")).to_be_visible()
    page.keyboard.type("Green")
    set_status(studio, task, "accepted")
    expect(page.get_by_text("This task was accepted while you were writing")).to_be_visible()
    page.keyboard.type(f"{REST}\n")
    expect(page.get_by_role("textbox", name="Feedback")).to_have_value(f"Green{REST}")
    assert statuses(studio) == {"Other": "review"}

    studio.button("Reopen").click()
    expect(page.get_by_text("while you were writing")).to_be_hidden()
    studio.button("Deny").click()
    expect(page.get_by_text("Sent back to the agent.")).to_be_visible()
    assert studio.get(f"tasks/{task['id']}")["feedback"] == f"Green{REST}"


@pytest.mark.parametrize("box", ["Reply", "Which hue?"])
def test_a_reply_or_an_answer_outlives_its_task(studio, page, box):
    in_review(studio, "Other")
    task = studio.create("Mine")
    studio.tool("update_task", task_id=task["id"], status="in_progress")
    studio.tool("update_task", task_id=task["id"], questions=[{"id": "hue", "text": "Which hue?"}])
    studio.open_shell(task=task["id"])
    page.get_by_role("textbox", name=box).fill("Green")
    studio.user.delete(f"tasks/{task['id']}").raise_for_status()
    expect(page.get_by_text("This task was deleted while you were writing")).to_be_visible()
    page.keyboard.type(REST)
    expect(page.get_by_role("textbox", name=box)).to_have_value(f"Green{REST}")
    studio.button("Close").click()
    expect(studio.row("Other")).to_contain_text("To review")


def test_keys_are_off_after_any_box_goes_away(studio, page):
    task = in_review(studio, "Mine")
    studio.open_shell(task=task["id"])
    expect(studio.button("Accept")).to_be_enabled()
    page.get_by_label("Command").fill("python")
    studio.start_app()
    expect(page.get_by_text("Keys are off")).to_be_visible()
    page.keyboard.type(" a")
    page.keyboard.press("Escape")
    page.keyboard.press("d")
    expect(page.get_by_role("textbox", name="Feedback")).to_be_focused()
    assert statuses(studio) == {"Mine": "review"}


def test_an_accept_is_taken_back_from_its_notice_or_the_archive(studio, page):
    task = in_review(studio, "Mine")
    studio.open_shell(task=task["id"])
    studio.button("Accept").click()
    studio.button("Reopen").click()
    expect(page.get_by_text("Reopened.")).to_be_visible()
    studio.button("Accept").click()
    page.get_by_role("group", name="Filter").get_by_role("button", name="Archive").click()
    studio.row("Mine").click()
    page.locator(".at-actions").get_by_role("button", name="Reopen").click()
    expect(studio.button("Accept")).to_be_enabled()
    assert statuses(studio) == {"Mine": "review"}


def test_the_pane_leaves_a_failed_app_for_one_that_runs(studio, page):
    studio.open_shell()
    page.get_by_label("Command").fill(f"{sys.executable} missing.py")
    studio.button("Start").click()
    expect(page.get_by_text("The app failed")).to_be_visible()
    studio.start_app()
    studio.await_app()
    studio.button("Stop the app").click()
    expect(page.get_by_text("Open your app here")).to_be_visible()


def test_a_new_app_waits_for_the_note_being_written(studio, page):
    studio.open_app()
    studio.button("Pin").click()
    expect(studio.app.locator("annotask-overlay .glass")).to_be_visible()
    box = studio.app.locator("h1").bounding_box()
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.keyboard.type("Please fix")
    first = studio.get("apps")["apps"][0]
    command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "0"]
    second = studio.user.post("apps", json={"command": command}).raise_for_status().json()
    wait_for(lambda: studio.get("apps")["apps"][-1]["state"] == "running")
    choice = page.get_by_role("combobox", name="App")
    expect(choice).to_have_value(first["id"])
    page.keyboard.type(" it\n")
    expect(choice).to_have_value(second["id"])
    assert statuses(studio) == {"Please fix it": "pending"}


def test_restart_keeps_the_page_and_the_command_is_remembered(studio, page):
    studio.open_app()
    first = studio.get("apps")["apps"][0]
    studio.app.get_by_role("link", name="Packing", exact=True).click()
    expect(page.get_by_role("textbox", name="Address")).to_have_value("/packing")
    studio.button("Restart").click()
    page.wait_for_url(lambda url: first["id"] not in url)
    expect(studio.app.locator("[aria-current=page]")).to_have_text("Packing")
    (second,) = studio.get("apps")["apps"]
    studio.user.delete(f"apps/{second['id']}")
    page.reload()
    expect(page.get_by_label("Command")).to_have_value(f"{sys.executable} app.py")


def test_lab_editors_follow_a_round_and_an_undo_but_keep_unsaved_text(studio, page):
    (studio.root / "draft.txt").write_text("first")
    task = studio.create("Fix the typo", file=HOME, line=7)
    studio.open_lab(annotask="open", task=task["id"])
    studio.button(f"{HOME}:7").click()
    editors = page.locator(".jp-FileEditor .cm-content")
    expect(editors).to_contain_text(TYPO)
    page.locator(".jp-DirListing-item", has_text="draft.txt").dblclick()
    draft = editors.filter(has_text="first")
    draft.click()
    page.keyboard.type(" unsaved")

    studio.do(task, (HOME, TYPO, FIXED), ("draft.txt", "first", "second"))
    expect(editors.filter(has_text=FIXED)).to_have_count(1)
    studio.user.post(f"tasks/{task['id']}/revert", json={"paths": [HOME]}).raise_for_status()
    expect(editors.filter(has_text=TYPO)).to_have_count(1)
    expect(draft).to_have_text("first unsaved")
    expect(draft).to_be_focused()
    expect(page.get_by_role("tab", name="Annotask: 1 to review")).to_be_visible()


def test_a_refused_edit_is_announced_until_dismissed(studio, page):
    studio.create("Mine")
    studio.open_shell()
    expect(studio.row("Mine")).to_be_visible()
    path = studio.root / ".annotask/tasks.json"
    wait_for(lambda: path.exists() and "Mine" in path.read_text())
    stored = json.loads(path.read_text())
    stored["tasks"][0]["status"] = "accepted"
    path.write_text(json.dumps(stored))
    banner = page.locator(".at-callout", has_text="An edit to tasks.json was refused")
    expect(banner).to_contain_text("only the reviewer can accept")
    banner.get_by_role("button", name="Dismiss").click()
    expect(banner).to_be_hidden()


def test_a_failing_page_is_named_and_an_undone_one_is_not_pictured(studio, page):
    studio.open_app()
    task = studio.pin(studio.app.locator("h1"), "Fix the typo")
    studio.do(task, (HOME, TYPO, "{{ 1 // 0 }}"))
    studio.row("Fix the typo").click()
    expect(page.get_by_text("It answered with HTTP 500")).to_be_visible()
    expect(studio.button("Take the picture again")).to_be_visible()
    studio.user.post(f"tasks/{task['id']}/revert", json={}).raise_for_status()
    expect(studio.button("Take the picture again")).to_be_hidden()


def test_answers_outlive_a_further_question(studio, page):
    task = studio.create("Recolour")
    set_status(studio, task, "in_progress")
    studio.open_shell(task=task["id"])
    for text in ("Which hue?", "How dark?"):
        studio.tool("update_task", task_id=task["id"], questions=[{"id": "q", "text": text, "type": "text"}])
        page.get_by_role("textbox", name=text).fill(text.upper())
    expect(page.get_by_role("textbox", name="Which hue?")).to_have_value("WHICH HUE?")


@pytest.mark.full
def test_accept_goes_on_from_its_place_when_the_event_comes_before_the_reply(studio, page):
    for name in ("One", "Two", "Three"):
        in_review(studio, name)
    studio.open_shell()
    rows, replies = page.locator(".at-row .at-row-title"), []
    expect(rows).to_have_count(3)
    _, middle, last = rows.all_inner_texts()
    studio.row(middle).click()
    page.route("**/api/tasks/task-*", lambda route: replies.append((route, route.fetch())), times=1)
    studio.button("Accept").click()
    expect(studio.row(middle)).to_be_hidden()
    wait_for(lambda: page.evaluate("0") or replies)
    replies[0][0].fulfill(response=replies[0][1])
    expect(page.locator(".at-description")).to_have_text(last)
