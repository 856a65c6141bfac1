import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible
from tests.support.server import wait_for

TODO, CONTEXT = (f".annotask/tentacles/trail maps/{name}" for name in ("todo.md", "CONTEXT.md"))


def write(studio, path, text):
    (studio.root / path).parent.mkdir(parents=True, exist_ok=True)
    (studio.root / path).write_text(text, encoding="utf-8")


def row(page, text):
    return page.locator(".at-todo", has_text=text)


def test_a_todo_is_written_handed_out_and_ticked_by_its_review(studio, page):
    studio.open_shell(page="deck")
    studio.button("New tentacle").click()
    page.keyboard.type("trail maps")
    page.keyboard.press("Enter")
    box = page.get_by_role("textbox", name="New todo")
    for text in ("Draw the <b>legend</b>", "Add a scale"):
        box.fill(text)
        box.press("Enter")
    expect(page.locator(".at-todo")).to_have_text(["Draw the <b>legend</b>", "Add a scale"])

    studio.edit(TODO, "- [ ] Draw", "## Print\n* [ ] From an agent\n- [ ] Draw")
    page.get_by_role("checkbox", name="From an agent").check()
    expect(page.get_by_role("list", name="Tentacles")).to_contain_text("1 of 3 done")
    row(page, "Add a scale").get_by_role("button", name="Make a task").click()
    expect(row(page, "Add a scale").get_by_title("Open its task")).to_be_visible()
    assert_accessible(page)

    [task] = studio.get("tasks")["tasks"]
    studio.do(task)
    expect(page.get_by_role("list", name="Tentacles")).to_contain_text("To review")
    page.get_by_title("Open its task").click()
    expect(studio.button("A todo of trail maps")).to_be_visible()
    studio.button("Accept").click()
    page.get_by_role("navigation").get_by_role("button", name="Deck").click()
    expect(page.get_by_role("checkbox", name="Add a scale")).to_be_checked()
    assert studio.read(TODO).endswith(
        "* [x] From an agent\n- [ ] Draw the <b>legend</b>\n- [x] Add a scale\n"
    )


@pytest.mark.full
def test_what_is_being_typed_survives_an_agents_edit(studio, page):
    write(studio, CONTEXT, "# Maps\n")
    write(studio, TODO, "- [ ] one\n- [ ] two\n")
    studio.open_shell(page="deck")
    row(page, "two").get_by_role("button", name="Edit the todo").click()
    page.keyboard.type("second")
    studio.edit(TODO, "- [ ] one", "- [ ] zero\n- [ ] one")
    expect(row(page, "zero")).to_be_visible()
    page.keyboard.press("Enter")
    row(page, "second").get_by_role("button", name="Edit the todo").click()
    assert studio.read(TODO) == "- [ ] zero\n- [ ] one\n- [ ] second\n"
    page.keyboard.type("mine")
    studio.edit(TODO, "second", "theirs")
    expect(page.get_by_text("You had typed: mine")).to_be_visible()

    studio.button("Edit CONTEXT.md").click()
    page.get_by_role("textbox", name="Markdown").fill("# Maps\n\nMine\n")
    write(studio, CONTEXT, "# Maps\n\nTheirs\n")
    expect(page.get_by_text("The file has changed since you began")).to_be_visible()
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Nothing was written")).to_be_visible()
    assert "Theirs" in studio.read(CONTEXT)
    studio.button("Replace it with mine").click()
    expect(page.get_by_role("region", name="CONTEXT.md")).to_contain_text("Mine")


@pytest.mark.full
def test_an_imported_tentacle_is_kept_in_a_narrow_dark_panel(studio, page):
    write(studio, ".octogent/tentacles/trail maps/CONTEXT.md", "# Maps\n\nPrinted maps\n")
    write(studio, ".claude/skills/pdf/SKILL.md", "---\nname: pdf\ndescription: Makes PDFs\n---\n")
    task = studio.create("Fix the north arrow")
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 800})
    studio.open_shell(task=task["id"])
    studio.button("Add to the deck…").click()
    studio.button("Maps").click()
    studio.button("A todo of trail maps").click()
    expect(row(page, "Fix the north arrow")).to_be_visible()

    page.get_by_role("checkbox", name="pdf").check()
    wait_for(lambda: "- `pdf`" in studio.read(CONTEXT))
    studio.button("New file").click()
    page.keyboard.type("sources")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="sources.md")).to_have_text("sources")
    assert_accessible(page)
    studio.button("Delete sources.md").click()
    studio.button("Delete").click()
    expect(page.get_by_role("region", name="CONTEXT.md")).to_be_visible()
    studio.button("Agent").click()
    expect(page.get_by_role("dialog").get_by_role("combobox", name="Tentacle")).to_have_value("trail maps")
    studio.button("Cancel").click()
    studio.button("More for this tentacle").click()
    page.get_by_role("menuitem", name="Delete the tentacle").click()
    studio.button("Delete").click()
    expect(page.get_by_text("No tentacles yet")).to_be_visible()
    assert studio.read(".octogent/tentacles/trail maps/CONTEXT.md") == "# Maps\n\nPrinted maps\n"


@pytest.mark.full
def test_the_deck_is_edited_in_lab(studio, page):
    write(studio, CONTEXT, "# Maps\n")
    studio.open_lab()
    expect(page.locator(".jp-BreadCrumbs")).to_contain_text(studio.name)
    page.locator(".jp-LauncherCard", has_text="Annotask").click()
    page.locator(".at-rail").get_by_role("button", name="Deck").click()
    studio.button("Edit CONTEXT.md").click()
    page.get_by_role("textbox", name="Markdown").fill("# Maps\n\nFrom Lab\n")
    page.keyboard.press("Control+s")
    expect(page.get_by_role("list", name="Tentacles")).to_contain_text("From Lab")
    assert_accessible(page)


def click_twice(page, button, between):
    """As a slow double click, with the page changed between its halves."""
    button.click()
    between()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def test_a_double_click_deletes_one_todo_and_add_back_returns_it_as_it_was(studio, page):
    write(studio, CONTEXT, "# Maps\n")
    write(studio, TODO, written := "- [ ] print\n  * [x] ink\n  * [ ] paper\n## Later\n- [ ] fold\n")
    studio.open_shell(page="deck")
    click_twice(page, row(page, "ink").get_by_title("Delete the todo"), expect(row(page, "ink")).to_be_hidden)
    studio.button("Add back").click()
    expect(page.get_by_role("checkbox", name="ink")).to_be_checked()
    expect(studio.button("Add back")).to_be_hidden()
    assert studio.read(TODO) == written

    row(page, "fold").get_by_role("button", name="Make a task").click()
    expect(row(page, "fold").get_by_title("Open its task")).to_be_visible()
    row(page, "fold").get_by_title("Delete the todo").click()
    studio.button("Add back").click()
    expect(row(page, "fold").get_by_title("Open its task")).to_be_visible()


@pytest.mark.full
def test_a_rewording_outlives_a_new_tentacle_and_a_reload(studio, page):
    write(studio, CONTEXT, "# Maps\n")
    write(studio, TODO, "- [ ] one\n")
    studio.open_shell(page="deck")
    studio.button("Edit the todo").click()
    page.keyboard.type("first")
    write(studio, ".annotask/tentacles/atlas/CONTEXT.md", "# Atlas\n")
    expect(page.locator(".at-tentacle-card")).to_have_count(2)
    box = page.get_by_role("textbox", name="Todo", exact=True)
    expect(box).to_be_focused()
    page.reload()
    page.locator(".at-tentacle-card", has_text="Maps").click()
    expect(box).to_have_value("first")


@pytest.mark.full
def test_a_dialog_closes_at_a_click_beside_it_and_not_at_a_drag_that_ends_there(studio, page):
    studio.open_shell(page="deck")
    studio.button("New tentacle").click()
    page.keyboard.type("trail maps")
    box = page.get_by_role("dialog").get_by_role("textbox").first
    box.hover()
    page.mouse.down()
    page.mouse.move(5, 5)
    page.mouse.up()
    page.keyboard.press("End")
    page.keyboard.type(" 2")
    expect(box).to_have_value("trail maps 2")
    page.mouse.click(5, 5)
    expect(page.get_by_role("dialog")).to_be_hidden()
