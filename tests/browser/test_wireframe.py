"""The wireframe editor: from a captured page to a task, and what the pointer and the keys do on the way."""

import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.designing import VITE_PAGE, assert_accessible, source_bytes, undo_exactly
from tests.browser.frameworks.driver import show
from tests.browser.sketching import Sketch, boxes, store_sketches
from tests.browser.studio import HOME

BADGE = (225, 29, 116)


@pytest.fixture
def sketch(studio):
    """Six blocks of 200 by 100 in two rows, 60 apart, and no app."""
    store_sketches(studio, {"/": boxes(6), "/other": boxes(1)})
    studio.open_shell()
    opened = Sketch(studio).open()
    expect(opened.blocks).to_have_count(6)
    assert opened.zoom() == 1
    return opened


def place(block):
    return tuple(block["rect"][side] for side in ("x", "y", "width", "height"))


def implement(sketch):
    sketch.button("Implement this wireframe").click()
    expect(sketch.page.get_by_role("article", name="Task")).to_be_visible()
    (task,) = sketch.studio.get("tasks")["tasks"]
    assert task["type"] == "wireframe_apply"
    return task, [entry["change"] for entry in task["context"]["session"]["entries"]]


def test_a_sketch_of_a_flask_page_is_implemented_checked_and_undone(studio, page):
    studio.open_app()
    sketch = Sketch(studio).open().capture()
    expect(sketch.button("Implement this wireframe")).to_be_disabled()
    sketch.block("div.section-title").dblclick()
    sketch.drag(sketch.block("nav.filters"), -300, 0)
    sketch.block("footer.page").click()
    page.keyboard.press("Delete")
    expect(sketch.directions).to_contain_text(["Move nav.filters", "Delete footer.page"])
    task, (move, delete) = implement(sketch)
    assert (move["number"], move["file"], move["line"]) == (1, HOME, 17)
    assert (delete["number"], delete["file"]) == (2, "templates/base.html")
    picture = studio.picture("Screenshot")
    halves = [picture.crop((x, 0, x + picture.width // 2, picture.height)) for x in (0, picture.width // 2)]
    before, after = ({colour: n for n, colour in half.getcolors(2**24)}[BADGE] for half in halves)
    assert before > after, "the deleted block is marked only where it still is"

    original = source_bytes(studio)
    shift = f'<nav style="position: relative; left: {move["measured"]["dx"]}px"'
    studio.do(task, (HOME, "<nav", shift), ("templates/base.html", "<footer", "<footer hidden"))
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("The page shows the change")
    assert studio.picture("Result").size == (1280, 800)
    undo_exactly(studio, original)


@pytest.mark.full
def test_a_sketch_of_a_vite_page_is_implemented_checked_and_undone(vite_studio, page):
    vite_studio.open_app()
    sketch = Sketch(vite_studio).open().capture()
    sketch.block("h1").click()
    page.keyboard.press("Delete")
    task, (delete,) = implement(sketch)
    assert (delete["op"], delete["file"], delete["line"]) == ("delete", VITE_PAGE, 8)

    original = source_bytes(vite_studio)
    vite_studio.do(task, (VITE_PAGE, "      <h1>Trails</h1>\n", ""))
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("The page shows the change")
    undo_exactly(vite_studio, original)


@pytest.mark.full
def test_the_panel_in_a_notebook_captures_and_is_locked_while_its_task_lives(studio, page):
    studio.start_app()
    cell = nbformat.v4.new_code_cell("import annotask_jupyter.widgets as w\nw.WireframePanel()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), studio.root / "sketch.ipynb")
    page.set_viewport_size({"width": 1440, "height": 1100})
    studio.open_lab("/sketch.ipynb")
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    sketch = Sketch(studio).capture()
    sketch.button("Add").click()
    page.get_by_role("button", name="Button <button>").drag_to(sketch.block("header.page"))
    expect(sketch.directions).to_contain_text(["Add button"])
    page.keyboard.press("b")
    page.keyboard.type("Map")
    expect(sketch.directions).to_have_count(2)

    task, _ = implement(sketch)
    page.get_by_role("tab", name="sketch.ipynb").click()
    expect(page.get_by_text("This sketch is a task now")).to_be_visible()
    built = sketch.stored()
    sketch.drag(sketch.block("section.hero"), 100, 0)
    page.keyboard.press("Delete")
    assert sketch.stored() == built
    studio.user.delete(f"tasks/{task['id']}").raise_for_status()
    expect(sketch.button("Implement this wireframe")).to_be_enabled()


@pytest.mark.full
def test_a_drag_snaps_unless_alt_is_held_and_escape_calls_it_off(sketch, page):
    sketch.hold(sketch.block("div.b0"), 263, 330)
    expect(page.locator(".at-wf-guide[data-axis=x]")).to_be_visible()
    page.mouse.up()
    assert place(sketch.stored()["b0"]) == (320, 390, 200, 100)
    assert max(sketch.stored().values(), key=lambda block: block["z"])["id"] == "b0"

    page.keyboard.down("Alt")
    sketch.drag(sketch.block("div.b0"), 4, 0)
    page.keyboard.up("Alt")
    assert place(sketch.stored()["b0"]) == (324, 390, 200, 100)

    sketch.hold(sketch.block("div.b0"), 100, 50)
    page.keyboard.press("Escape")
    page.mouse.up()
    sketch.drag(sketch.handle(-1, 1), -262, 30)
    assert place(sketch.stored()["b0"]) == (60, 390, 464, 130)

    sketch.drag(sketch.block("div.b1"), 0, -90)
    assert place(sketch.stored()["b1"]) == (320, 0, 200, 100)


@pytest.mark.full
def test_several_blocks_are_selected_moved_copied_and_deleted_together(sketch, page):
    corner = sketch.block("div.b0").bounding_box()
    page.mouse.move(corner["x"] - 20, corner["y"] - 20)
    page.mouse.down()
    page.mouse.move(corner["x"] + 300, corner["y"] + 20, steps=2)
    page.mouse.up()
    expect(sketch.selected).to_have_count(2)
    sketch.block("div.b5").click(modifiers=["Shift"])
    sketch.block("div.b1").click(modifiers=["Shift"])
    sketch.drag(sketch.block("div.b0"), 20, 20)
    moved = {name for name, block in sketch.stored().items() if block["rect"] != block["originalRect"]}
    assert moved == {"b0", "b5"}

    page.keyboard.press("Control+d")
    assert {block.get("duplicateOf") for block in sketch.stored().values()} == {None, "b0", "b5"}
    page.keyboard.press("Control+a")
    page.keyboard.press("Delete")
    assert [block["deleted"] for block in sketch.stored().values()] == [True] * 6
    expect(sketch.directions).to_have_count(6)
    sketch.directions.first.click()
    sketch.button("Restore").click()
    expect(sketch.directions).to_have_count(5)

    for _ in range(4):
        sketch.button("Undo").click()
    expect(sketch.button("Undo")).to_be_disabled()
    assert [*sketch.stored().values()] == [*boxes(6)]
    sketch.button("Redo").click()
    expect(sketch.directions).to_have_count(2)


@pytest.mark.full
def test_the_keyboard_alone_makes_a_sketch(sketch, page):
    sketch.stage.focus()
    for key in ("j", "j", "Shift+ArrowDown", "Shift+ArrowDown", "ArrowLeft", "Control+Shift+ArrowRight", "n"):
        page.keyboard.press(key)
    page.keyboard.type("Make <b>this</b> the main one")
    page.keyboard.press("Enter")
    expect(sketch.stage).to_be_focused()
    page.keyboard.press("b")
    page.keyboard.type("Map")
    page.keyboard.press("Enter")
    *_, added = (stored := sketch.stored()).values()
    assert (place(stored["b1"]), stored["b1"]["note"]) == (
        (319, 80, 210, 100),
        "Make <b>this</b> the main one",
    )
    assert (added["kind"], added["label"], place(added)) == ("placeholder", "Map", (319, 196, 320, 120))
    expect(sketch.directions).to_contain_text(["<b>this</b>", "Map"])
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert_accessible(page)

    # The label, the placeholder, the whole note and the resize; the three nudges are left.
    for _ in range(4):
        page.keyboard.press("Control+z")
    stored = sketch.stored()
    assert (len(stored), place(stored["b1"]), stored["b1"].get("note")) == (6, (319, 80, 200, 100), None)


@pytest.mark.full
def test_each_route_keeps_its_sketch_until_it_is_discarded(sketch, page):
    sketch.drag(sketch.block("div.b0"), 0, 330)
    page.get_by_label("Other sketches").select_option("/other")
    expect(sketch.blocks).to_have_count(1)
    expect(sketch.button("Undo")).to_be_disabled()
    page.get_by_label("Other sketches").select_option("/")
    expect(sketch.button("Undo")).to_be_enabled()
    sketch.stored()
    page.reload()
    expect(sketch.directions).to_have_count(1)

    sketch.button("Discard the sketch").click()
    sketch.button("Keep them").click()
    sketch.button("Discard the sketch").click()
    sketch.button("Discard").click()
    expect(page.get_by_text("No app is running. Start one first.")).to_be_visible()
    assert [*sketch.stored("/other")] == ["b0"]
    assert [one["route"] for one in sketch.studio.get("wireframe")["routes"]] == ["/other"]


@pytest.mark.full
def test_undo_in_one_tab_leaves_what_another_tab_did(sketch, studio, page):
    other = Sketch(studio, page.context.new_page())
    other.page.goto(page.url)
    sketch.drag(sketch.block("div.b0"), 0, 330)
    other.directions.first.click()
    other.page.get_by_label("Note on the block").fill("From the other tab")
    expect(sketch.directions).to_contain_text(["From the other tab"])
    sketch.button("Undo").click()
    block = sketch.stored()["b0"]
    assert (block["rect"], block["note"]) == (block["originalRect"], "From the other tab")


@pytest.mark.full
def test_copies_past_the_limit_are_refused_in_plain_words(studio, page):
    store_sketches(studio, {"/": boxes(1001, columns=40, width=16, height=16, gap=4)})
    studio.open_shell()
    sketch = Sketch(studio).open()
    sketch.blocks.first.click()
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+d")
    expect(page.get_by_text("a sketch holds up to 2,000 blocks, and this would make 2,002.")).to_be_visible()
    expect(sketch.blocks).to_have_count(1001)


@pytest.mark.full
def test_typed_measures_outlive_a_reply_and_a_click_on_another_block(sketch, page):
    sketch.blocks.nth(0).click()
    page.get_by_label("Top", exact=True).fill("7")
    page.get_by_label("Width", exact=True).fill("150")
    expect(sketch.directions).not_to_have_count(0)
    sketch.blocks.nth(1).click()
    first, second, *_ = map(place, sketch.stored().values())
    assert (first[1:], second[2:]) == ((7, 150, 100), (200, 100))


@pytest.mark.full
def test_a_sketch_stays_with_its_app_while_another_shows(studio, page):
    studio.open_app()
    sketch = Sketch(studio).open().capture()
    sketch.block("footer.page").click()
    page.keyboard.press("Delete")
    sketch.stored()
    (own,) = studio.get("apps")["apps"]
    show(studio, command=[sys.executable, "-u", "app.py"])
    task, _ = implement(sketch.open())
    assert task["visual"]["target"]["app"] == own["id"]
