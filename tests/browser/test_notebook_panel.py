"""A notebook's review in `TasksPanel`."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_lab import show_panel
from tests.browser.test_notebook_review import altair, card, drawing, plotly, press, sources, submitted
from tests.support.notebooks import NB, as_lab, code, notebook, picture


@pytest.fixture(autouse=True)
def end_kernels(studio):
    yield
    for session in studio.user.get(f"{studio.server.url}api/sessions").json():
        studio.user.delete(f"{studio.server.url}api/sessions/{session['id']}")


def test_a_panel_reviews_cells_over_its_comm(studio, page):
    submitted(studio, [code("x = 1", picture(0))], [code("x = 2", picture(255))])
    page.route("**/extensions/annotask-jupyter/**", lambda route: route.abort())
    show_panel(studio, page)
    studio.row("March").click()
    expect(card(page, "Cell 1").get_by_role("img", name="After")).to_be_visible()
    press(card(page, "Cell 1"), "Undo")
    expect(card(page, "Cell 1")).to_contain_text("Undone")
    assert sources(studio) == ["x = 1"]


@pytest.mark.full
def test_a_pinned_value_is_legible_among_the_styles_of_an_output(studio, page):
    (studio.root / NB).write_text(as_lab(notebook("df")), encoding="utf-8")
    table = {"row": "4638", "column": "Entity", "value": "World"}
    studio.create("Not a country", file=NB, cell={"id": "a", "kind": "table", "output": 0, "table": table})
    show_panel(studio, page)
    studio.row("Not a country").click()
    label = page.locator(".jp-OutputArea .at-pinned dt", has_text="Column")
    assert label.evaluate("label => label.scrollWidth <= label.clientWidth")


@pytest.mark.full
@pytest.mark.parametrize("link", ["server", "comm"])
def test_a_panel_draws_charts_verifies_and_asks_for_the_grant(studio, page, link):
    waits = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)"
    sides = ([code("print(1)", plotly(last)), code(waits, altair(last))] for last in (44, 22))
    submitted(studio, *sides)
    if link == "comm":
        page.route("**/extensions/annotask-jupyter/**", lambda route: route.abort())
    show_panel(studio, page)
    panel = page.locator(".jp-OutputArea .at-root")
    expect(panel.locator(".at-row")).to_be_visible()

    with studio.server.client(studio.server.agent_key(studio.name), project=studio.name) as agent:
        assert agent.post("notebooks/run", json={"path": NB}).status_code == 403
    expect(panel.get_by_text(f"An agent asks to run {NB}")).to_be_visible()
    expect(page.get_by_text("An agent asks to run")).to_have_count(1)
    press(panel, "Allow")
    expect(panel.get_by_text("An agent asks to run")).to_be_hidden()
    assert studio.get("notebooks/grant")["allow"] is True

    panel.locator(".at-row").click()
    for name, drawn in [("Cell 1", ">15<"), ("Cell 2", "y: 22")]:
        card(panel, name).scroll_into_view_if_needed()
        assert drawn in drawing(card(panel, name), "After")

    press(panel, "Verify")
    expect(panel.get_by_text("1 of 2 cells" if link == "server" else "Running in a fresh")).to_be_visible()
    press(panel, "Cancel")
    expect(panel.get_by_text("Verification was cancelled")).to_be_visible()
    (studio.root / "go").touch()
    press(panel, "Verify again")
    expect(panel.get_by_text("A fresh kernel gives other outputs in 2 cells")).to_be_visible()


@pytest.mark.full
def test_a_refused_setting_is_told_when_its_dialog_closes(studio, page):
    studio.create("Recolour")
    show_panel(studio, page)
    studio.button("Agent settings").click()
    page.get_by_label("Seconds in all").fill("soon")
    studio.button("Close").click()
    expect(page.get_by_text("Seconds in all was not saved")).to_be_visible()
