"""The review loop in the standalone shell."""

import pytest
from playwright.sync_api import expect

from tests.browser.studio import CARD, FIXED, HOME, STYLE, TYPO


def test_pin_agent_evidence_undo_redo_accept(studio, page):
    original = (studio.root / HOME).read_bytes()
    studio.open_app()
    task = studio.pin(studio.app.locator("h1"), "Fix the typo")

    assert (task["file"], task["line"], task["route"]) == (HOME, 7, "/")
    assert task["context"].items() >= {"element_tag": "h1", "element_text": TYPO}.items()
    assert task["color_scheme"]["scheme"] == "light"
    assert task["viewport"]["width"] == page.locator("iframe").bounding_box()["width"]
    [listed] = studio.tool("get_tasks", status="pending")["tasks"]
    code = studio.tool("get_code_context", task_id=listed["id"])
    assert TYPO in studio.read(code["file"]).splitlines()[code["line"] - 1]
    assert studio.tool("get_rendered_html", task_id=task["id"])["rendered"] == f"<h1>{TYPO}</h1>"

    studio.do(task, (HOME, TYPO, FIXED), resolution="Spelled it **trail**.")
    expect(studio.app.locator("h1")).to_have_text(FIXED)
    page.keyboard.press("n")
    diff = page.get_by_role("group", name=HOME)
    expect(diff.locator("[data-kind=removed] mark")).to_have_text("trial")
    expect(diff.locator("[data-kind=added] mark")).to_have_text("trail")
    expect(diff.locator("table")).to_have_attribute("data-split", "true")
    expect(page.get_by_role("group", name="The agent says").locator("strong")).to_have_text("trail")
    studio.assert_only_the_target_differs(task)

    page.keyboard.press("u")
    expect(page.get_by_role("checkbox", name=HOME)).to_be_checked()
    assert FIXED in studio.read(HOME)
    page.keyboard.press("Enter")
    expect(studio.app.locator("h1")).to_have_text(TYPO)
    assert (studio.root / HOME).read_bytes() == original

    studio.button("Redo").click()
    expect(studio.app.locator("h1")).to_have_text(FIXED)
    expect(studio.button("Undo")).to_be_visible()
    page.keyboard.press("a")
    expect(page.get_by_text("No open tasks")).to_be_visible()
    studio.button("Archive").click()
    studio.row("Fix the typo").click()
    expect(page.get_by_role("article", name="Task")).to_contain_text("Accepted")
    studio.assert_only_the_target_differs(task)


def test_a_false_done_shows_the_same_picture_of_a_scrolled_page(studio, page):
    studio.open_app()
    link = studio.app.locator(".card h3 a").last
    link.evaluate("link => link.scrollIntoView({block: 'center'})")
    task = studio.pin(link, "Make this bolder")
    assert task["visual"]["target"]["scroll"][-1]["y"] > 0

    studio.do(task)
    page.get_by_role("textbox", name="Address").fill("/packing")
    page.keyboard.press("Enter")
    expect(studio.app.locator("[aria-current=page]")).to_have_text("Packing")
    studio.row("Make this bolder").click()
    expect(page.get_by_text("Nothing changed")).to_be_visible()
    expect(page.get_by_text("The two pictures are the same.")).to_be_visible()
    assert len(studio.picture("After").getcolors(1 << 24)) > 100
    expect(page.get_by_role("textbox", name="Address")).to_have_value("/packing")


def test_deny_with_undo_then_a_second_round(studio, page):
    task = studio.create("Fix the typo", file=HOME, line=7)
    studio.do(task, (HOME, TYPO, "Find a hike"))
    studio.open_shell(task=task["id"])
    expect(page.get_by_role("group", name=HOME)).to_contain_text("Find a hike")

    page.keyboard.press("d")
    expect(page.get_by_role("textbox", name="Feedback")).to_be_focused()
    expect(studio.button("Deny")).to_be_disabled()
    page.keyboard.type("Keep the words, and mend the spelling")
    page.get_by_label("Also undo its changes").check()
    expect(page.get_by_role("checkbox", name=HOME)).to_be_checked()
    studio.button("Deny and undo").click()
    expect(page.get_by_role("article", name="Task").locator(".at-badge").first).to_have_text("Denied")
    assert TYPO in studio.read(HOME)
    assert studio.tool("get_task", task_id=task["id"])["feedback"] == "Keep the words, and mend the spelling"

    studio.do(task, (HOME, TYPO, FIXED))
    expect(page.get_by_role("region", name="Changes", exact=True)).to_contain_text(FIXED)
    expect(page.get_by_role("group", name="Your last feedback")).to_contain_text("Keep the words")
    first_round = page.locator(".at-round", has_text="Round 1")
    expect(first_round).to_contain_text("Keep the words")
    first_round.get_by_role("button", name="Show changes").click()
    expect(first_round).to_contain_text("Find a hike")


def test_undo_of_one_file_and_a_conflict(studio, page):
    (studio.root / ".gitignore").write_text("notes.txt\n")
    (studio.root / "notes.txt").write_text("mine")
    task = studio.create("Fix the typo", file=HOME, line=7)
    studio.do(task, (HOME, TYPO, FIXED), (CARD, " m up", " m of ascent"))
    studio.open_shell(task=task["id"])
    page.get_by_text("Left out of the diff").click()
    expect(page.locator(".at-left-out")).to_contain_text("notes.txt ignored")

    page.get_by_role("group", name=CARD).get_by_role("button", name="Undo this file").click()
    expect(page.get_by_role("checkbox", name=HOME)).not_to_be_checked()
    studio.button("Undo 1 file").click()
    expect(page.get_by_role("region", name="Undone")).to_contain_text(CARD)
    assert " m up" in studio.read(CARD)
    assert FIXED in studio.read(HOME)

    studio.edit(HOME, FIXED, "My own headline")
    studio.button("Undo").click()
    studio.button("Undo 1 file").click()
    expect(page.get_by_role("alert")).to_contain_text(HOME)
    assert "My own headline" in studio.read(HOME)


def test_unattributed_changes_are_undone_only_when_ticked(studio, page):
    task, other = studio.create("Fix the typo"), studio.create("Something else")
    studio.tool("update_task", task_id=task["id"], status="in_progress")
    studio.edit(HOME, TYPO, FIXED)
    studio.do(other, (STYLE, "#4d8587", "#ffffff"))
    studio.tool("update_task", task_id=task["id"], status="review")
    studio.open_shell(task=task["id"])
    expect(page.get_by_role("region", name="Unattributed changes")).to_contain_text(STYLE)
    expect(page.get_by_text("Another task ran at the same time")).to_be_visible()

    studio.button("Undo").click()
    expect(page.get_by_role("checkbox", name=STYLE)).not_to_be_checked()
    studio.button("Undo 1 file").click()
    expect(page.get_by_role("region", name="Undone")).to_contain_text(HOME)
    assert "#4d8587" not in studio.read(STYLE)

    studio.button("Undo").click()
    page.get_by_role("checkbox", name=STYLE).check()
    studio.button("Undo 1 file").click()
    expect(page.get_by_role("region", name="Undone")).to_contain_text(STYLE)
    assert "#4d8587" in studio.read(STYLE)


def test_keys_work_through_the_queue(studio, page):
    for name in ("First", "Second", "Third"):
        studio.do(studio.create(name))
    studio.create("Not done yet")
    studio.open_shell()
    expect(studio.row("First")).to_be_visible()
    description = page.locator(".at-description")

    for key, shown in (("n", "Third"), ("j", "Second"), ("k", "Third"), ("a", "Second")):
        page.keyboard.press(key)
        expect(description).to_have_text(shown)
        expect(studio.button("Accept")).to_be_enabled()
    page.keyboard.press("d")
    expect(page.get_by_role("textbox", name="Feedback")).to_be_focused()
    page.keyboard.type("Do it again\n")
    expect(description).to_have_text("First")
    page.keyboard.press("Escape")

    expect(page.locator(".at-row .at-badge")).to_have_text(["To review", "Denied", "Pending"])


@pytest.mark.full
def test_the_after_picture_waits_for_the_app(studio, page):
    task = studio.create("Fix the typo", file=HOME, line=7, route="/")
    app = studio.start_app()
    studio.open_shell(task=task["id"])
    studio.picture("Screenshot")
    studio.button("Stop the app").click()
    expect(page.get_by_text("Open your app here")).to_be_visible()

    studio.do(task, (HOME, TYPO, FIXED))
    expect(page.get_by_text("The app is not running.")).to_be_visible()
    expect(page.get_by_label("Command")).to_have_value(" ".join(app["command"]))
    studio.button("Start").click()
    studio.assert_only_the_target_differs(studio.get(f"tasks/{task['id']}"))


def test_a_double_click_accepts_one_task(studio, page):
    for name in ("First", "Second"):
        studio.do(studio.create(name))
    studio.open_shell()
    studio.row("Second").click()
    studio.button("Accept").click()
    expect(page.locator(".at-description")).to_have_text("First")
    expect(studio.button("Accept")).to_be_enabled()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)

    page.keyboard.press("d")
    page.get_by_role("textbox", name="Feedback").fill("Not this one")
    page.keyboard.press("Enter")
    expect(page.get_by_role("group", name="Your feedback")).to_contain_text("Not this one")


@pytest.mark.full
def test_an_app_that_reloads_its_python(studio, page):
    studio.edit("app.py", "app.run(", "app.run(use_reloader=True, ")
    studio.edit("app.py", "trails=trails,", 'word="trial", trails=trails,')
    studio.edit(HOME, "next trial", "next {{ word }}")
    studio.open_app()
    task = studio.pin(studio.app.locator("h1"), "Fix the typo")

    studio.do(task, ("app.py", '"trial"', '"trail"'))
    expect(studio.app.locator("h1")).to_have_text(FIXED)
    studio.row("Fix the typo").click()
    studio.assert_only_the_target_differs(task)
    expect(page.get_by_text("Python changed.")).to_be_visible()
