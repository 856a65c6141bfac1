"""Design > Session, and the state that every design view writes through."""

import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible, open_review, open_tab, source_bytes, undo_exactly
from tests.browser.inspecting import Inspector
from tests.browser.sketching import Sketch, boxes, store_sketches
from tests.browser.studio import STYLE
from tests.support.server import wait_for
from tests.support.sketches import entry, placeholder, rect, swapped, wireframe


def add_entries(studio, *entries):
    session = studio.get("design-session")
    studio.user.put(
        "design-session", json=session | {"entries": [*session["entries"], *entries]}
    ).raise_for_status()


def stored_ids(studio):
    return [one["id"] for one in studio.get("design-session")["entries"]]


def open_session(studio, *colours):
    add_entries(studio, *(entry(colour, colour, STYLE) for colour in colours))
    studio.open_shell()
    return open_tab(studio, "Design", "Session")


def apply_and_build(studio, panel, label):
    panel.get_by_role("button", name=label).click()
    expect(panel.get_by_role("button", name="Withdraw")).to_be_visible()
    studio.do(studio.get("tasks")["tasks"][-1], (STYLE, "body {", "body { color: plum;"))
    expect(panel.get_by_text("Written")).to_be_visible()


def test_edits_are_merged_applied_undone_and_discarded(studio):
    original, panel = source_bytes(studio), open_session(studio, "red", "teal")

    def write_first(route):
        if route.request.method == "PUT" and "plum" not in stored_ids(studio):
            add_entries(studio, entry("plum", "plum", STYLE))
        route.continue_()

    studio.page.route("**/api/design-session?*", write_first)
    with studio.page.expect_response(lambda response: response.status == 409):
        panel.get_by_role("button", name="Remove: Make it red").click()
    expect(panel.get_by_text("Make it plum")).to_be_visible()
    apply_and_build(studio, panel, "Apply 2 edits")
    assert stored_ids(studio) == ["teal", "plum"]
    expect(panel.get_by_text("“teal” was not found in the source.")).to_be_visible()

    panel.get_by_role("button", name="Undo").click()
    expect(panel.get_by_role("region", name="Applied")).to_be_hidden()
    assert source_bytes(studio) == original

    panel.get_by_role("button", name="Discard session").click()
    studio.button("Discard").click()
    expect(panel.get_by_text("No design changes yet")).to_be_visible()
    assert stored_ids(studio) == []


@pytest.mark.full
def test_a_change_made_while_the_server_is_away_is_saved_once_it_is_back(studio):
    panel = open_session(studio, "red", "teal")
    expect(panel.get_by_text("Make it red")).to_be_visible()
    studio.page.route("**/api/design-session?*", lambda route: route.abort())
    panel.get_by_role("button", name="Remove: Make it red").click()
    expect(panel.get_by_role("alert")).to_contain_text("Not saved yet")
    add_entries(studio, entry("plum"))
    studio.page.unroute_all()
    expect(panel.get_by_role("alert")).to_be_hidden()
    wait_for(lambda: stored_ids(studio) == ["teal", "plum"])


@pytest.mark.full
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_conflicting_file_is_named_and_detached(studio, scheme):
    studio.page.emulate_media(color_scheme=scheme)
    studio.user.put("wireframe", json=wireframe(swapped())).raise_for_status()
    panel = open_session(studio, "plum", "teal")
    apply_and_build(studio, panel, "Apply 2 edits")
    studio.edit(STYLE, "plum", "navy")
    panel.get_by_role("button", name="Undo").click()
    expect(panel.get_by_role("alert")).to_contain_text(STYLE)
    expect(panel.get_by_text("Edited since")).to_be_visible()
    assert_accessible(studio.page)
    panel.get_by_role("button", name="Detach").click()
    expect(panel.get_by_role("region", name="Applied")).to_be_hidden()
    assert "navy" in studio.read(STYLE)


@pytest.mark.full
def test_applied_edits_of_two_elements_are_checked_against_the_page(studio):
    studio.open_app()
    inspector, original = Inspector(studio), source_bytes(studio)
    inspector.select(studio.app.locator(".badge").first, "span.badge")
    inspector.set("padding-left", "27")
    inspector.select(studio.app.locator("h1"), "h1")
    inspector.set("padding-left", "33")
    panel = open_tab(studio, "Design", "Session")
    panel.get_by_role("button", name="Apply 2 edits").click()
    expect(panel.get_by_role("button", name="Withdraw")).to_be_visible()
    [task] = studio.get("tasks")["tasks"]
    studio.do(task, (STYLE, "body { margin", ".badge { padding-left: 27px !important }\nbody { margin"))
    expect(panel.get_by_text("Written")).to_be_visible()
    verdict = open_review(studio, task).get_by_role("region", name="Verdict")
    expect(verdict).to_contain_text("has 1 of 2")
    expect(verdict).to_contain_text("The page does not show all of it")
    undo_exactly(studio, original)


@pytest.mark.full
def test_a_task_of_a_sketch_and_an_edit_is_checked_for_both(studio):
    studio.open_app()
    inspector = Inspector(studio)
    inspector.select(studio.app.locator("h1"), "h1")
    inspector.set("padding-left", "33")
    sketch = Sketch(studio).open().capture()
    sketch.block("footer.page").click()
    sketch.button("Delete").click()
    assert any(block.get("deleted") for block in sketch.stored().values())
    studio.user.post("design-session/apply", json={"route": "/"}).raise_for_status()
    [task] = studio.get("tasks")["tasks"]
    studio.do(task, (STYLE, "body { margin", "h1 { padding-left: 33px !important }\nbody { margin"))
    verdict = open_review(studio, task).get_by_role("region", name="Verdict")
    expect(verdict).to_contain_text("has 1 of 2 changes")
    expect(verdict).to_contain_text("It is still on the page")


@pytest.mark.full
def test_a_sketch_that_another_tab_saved_first_is_merged_field_by_field(studio):
    store_sketches(studio, {"/": boxes(3)})
    studio.open_shell()
    sketch = Sketch(studio).open()

    def write_first(route):
        stored = studio.get("wireframe")
        if route.request.method == "PUT" and stored["rev"] == 1:
            blocks = stored["routes"][0]["canvas"]["blocks"]
            blocks[0]["note"], blocks[1]["deleted"] = "Theirs", True
            blocks.append(placeholder("new", rect(0, 450)))
            studio.user.put("wireframe", json=stored).raise_for_status()
        route.continue_()

    studio.page.route("**/api/wireframe?*", write_first)
    with studio.page.expect_response(lambda response: response.status == 409):
        sketch.drag(sketch.block("div.b0"), 0, 200)
    expect(sketch.directions).to_have_count(3)
    blocks = sketch.stored()
    assert blocks["b0"]["rect"]["y"] > 200
    assert (blocks["b0"]["note"], blocks["b1"]["deleted"], "new" in blocks) == ("Theirs", True, True)
