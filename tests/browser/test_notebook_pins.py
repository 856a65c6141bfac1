"""Each kind of pin in a notebook, and the way back from a task to its target."""

import re
from pathlib import Path

import altair
import pytest
from playwright.sync_api import expect

from tests.browser.analyst import middle
from tests.support.notebooks import NB, code, markdown, shown
from tests.support.server import wait_for

NODE_MODULES = Path(__file__).parents[2] / "labextension/node_modules"
PLOTLY = {
    "application/vnd.plotly.v1+json": {
        "data": [{"type": "scatter", "name": "sales", "x": [1, 2, 3], "y": [10, 40, 20]}],
        "layout": {"height": 300},
    }
}
SET_WINDOWING = """(windowingMode) => {
    const {content} = jupyterapp.shell.currentWidget;
    content.notebookConfig = {...content.notebookConfig, windowingMode};
}"""


def target(task):
    return {key: value for key, value in task["cell"].items() if value is not None and key != "index"}


def assert_outlined(page, element):
    """The outline of the task being shown is on screen, around the element."""
    outline = page.locator(".at-nb-outline[data-kind=shown]")
    expect(outline).to_be_in_viewport()
    wait_for(lambda: outline.bounding_box() == pytest.approx(element.bounding_box(), abs=4), "the outline")


def test_pins_on_text(analyst, page):
    analyst.write(markdown("# Title\n\nFirst.\n\nThe **second** one."), "a = 1\nb = 2\nc = 3\nd = 4", "e = 5")
    analyst.open()
    before = analyst.file.read_bytes()

    task = analyst.pin(analyst.cells.nth(0).locator("p").last)
    assert (target(task), task["line"]) == ({"id": "a", "kind": "markdown", "text": "The second one."}, 5)

    lines = analyst.editor(1).locator(".cm-line")
    analyst.drag(middle(analyst.start_pin(lines.nth(2))), middle(lines.nth(1).bounding_box()))
    task = analyst.finish_pin()
    assert (target(task), task["line"]) == (
        {"id": "b", "kind": "lines", "end_line": 3, "text": "b = 2\nc = 3"},
        2,
    )

    analyst.editor(1).click()
    page.keyboard.press("Control+End")
    page.keyboard.press("Shift+Home")
    analyst.toolbar("pin").click()
    task = analyst.finish_pin()
    assert (task["line"], task["cell"]["text"]) == (4, "d = 4")

    # By keyboard alone. The Enter that ends a composition is not the one that saves.
    page.keyboard.press("p")
    expect(page.locator(".at-pin-hint")).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(analyst.cells.nth(2)).to_be_focused()
    page.keyboard.press("Enter")
    analyst.note.fill("三月")
    analyst.note.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    task = analyst.finish_pin("?")
    assert (target(task), task["description"]) == ({"id": "c", "kind": "cell"}, "三月?")
    expect(analyst.cells.nth(1).locator(".at-nb-mark b")).to_have_text("2")

    analyst.start_pin(analyst.editor(2))
    page.keyboard.press("Escape")
    expect(page.locator(".at-pin-hint")).to_be_hidden()
    assert (len(analyst.get("tasks")["tasks"]), analyst.file.read_bytes()) == (4, before)


def test_pins_on_tables_widgets_and_errors(analyst, page):
    analyst.write(
        "import pandas as pd\nindex = pd.MultiIndex.from_product([['north'], ['Feb', 'Mar']])\n"
        "pd.DataFrame({'units': [3, 4], 'price': [7.5, 8.5]}, index=index.set_names(['area', 'month']))",
        "import polars as pl\npl.DataFrame({'n': range(1000, 1100)})",
        "import ipywidgets as w\nlow = w.IntSlider(description='Low')\n"
        "high = w.IntSlider(description='High')",
        "w.VBox([low, high])",
        "x = 1\nx / 0",
    )
    analyst.open()
    analyst.run_all()

    pandas, polars = analyst.output(0), analyst.output(1)
    for element, place in [
        (pandas.get_by_text("8.5"), {"row": "north, Mar", "column": "price", "value": "8.5"}),
        (pandas.get_by_text("units"), {"column": "units"}),
        (pandas.get_by_text("Feb"), {"row": "north, Feb"}),
        (polars.get_by_text("1098"), {"row": "98", "column": "n", "value": "1098"}),
    ]:
        assert analyst.pin(element)["cell"]["table"] == place
    analyst.cells.nth(1).locator(".at-nb-mark").click()
    assert_outlined(page, polars.get_by_text("1098"))

    task = analyst.pin(analyst.output(3).locator(".slider-container").last)
    assert (task["cell"]["id"], task["line"], task["cell"]["shown_in"]) == ("c", 3, "d")
    expect(analyst.output(3).locator(".widget-readout").last).to_have_text("0")
    expect(analyst.cells.nth(3).locator(".at-nb-mark")).to_be_visible()

    page.get_by_role("button", name="Fix this").click()
    expect(page.get_by_role("button", name="Fix this")).to_be_hidden()
    task = analyst.get("tasks")["tasks"][-1]
    assert (task["type"], task["cell"]["id"], task["line"]) == ("error_fix", "e", 2)
    assert "ZeroDivisionError: division by zero" in task["description"]
    assert "x / 0" in task["cell"]["text"]


@pytest.mark.parametrize("windowing", ["contentVisibility", pytest.param("full", marks=pytest.mark.full)])
def test_a_point_in_cell_180_of_200_is_found_again(analyst, page, windowing):
    cells = [f"x{n} = {n}" for n in range(200)]
    cells[179] = code("figure", shown(PLOTLY), count=1)
    analyst.write(*cells)
    analyst.open()
    page.evaluate(SET_WINDOWING, windowing)
    scroll_to = "(index) => jupyterapp.shell.currentWidget.content.scrollToItem(index, 'center')"
    page.evaluate(scroll_to, 179)
    point = page.locator(".scatterlayer .point").nth(1)

    def is_named(label):
        point.evaluate("element => element.scrollIntoView({block: 'center'})")
        page.mouse.move(*middle(point.bounding_box()), steps=2)
        return label.is_visible()

    def is_pinned():
        """The plot moves until the cells above it have their heights, so a click can miss."""
        if is_named(page.locator(".at-nb-outline", has_text="Point 2, 40")):
            page.mouse.down()
            page.mouse.up()
        return page.locator(".at-note", has_text="Point 2, 40").is_visible()

    analyst.start_pin(point)
    wait_for(is_pinned, "the point")
    task = analyst.finish_pin("An outlier?")
    assert task["cell"]["point"] == {"trace": 0, "trace_name": "sales", "index": 1, "x": 2, "y": 40}
    assert task["cell"]["index"] == 179

    page.evaluate(scroll_to, 0)
    expect(point).not_to_be_in_viewport()
    page.locator(".lm-TabBar-tab[data-id=annotask-side]").click()
    page.locator("#annotask-side .at-row").click()
    expect(page.locator(".at-nb-outline[data-kind=shown]")).to_be_in_viewport()
    expect(point).to_be_in_viewport()
    expect(analyst.panel).to_contain_text("An outlier?")
    wait_for(lambda: is_named(page.locator(".hoverlayer .hovertext")), "Plotly's own label")


def serve_vega(route):
    """Altair's HTML asks a CDN for these packages. vega-embed is in package.json for this alone."""
    name = re.search(r"/npm/([a-z-]+)@", route.request.url)[1]
    route.fulfill(path=NODE_MODULES / name / f"build/{name}.min.js")


@pytest.mark.full
@pytest.mark.parametrize("renderer", ["default", "svg", "mimetype"])
def test_a_region_of_an_altair_chart(analyst, page, renderer):
    page.route("**/npm/vega*", serve_vega)
    data = altair.Data(values=[{"x": "a", "y": 1}, {"x": "b", "y": 3}])
    chart = altair.Chart(data, width=300).mark_bar(color="#0000ff").encode(x="x:N", y="y:Q")
    bundle = {
        "default": chart._repr_mimebundle_(),
        "svg": altair.renderers.get()(chart.to_dict(), embed_options={"renderer": "svg"}),
        "mimetype": {"application/vnd.vegalite.v5+json": chart.to_dict()},
    }[renderer]
    analyst.write(f"display({bundle}, raw=True)")
    analyst.open()
    analyst.run_all()
    box = analyst.start_pin(analyst.output(0).locator("canvas, svg.marks"))
    analyst.drag(middle(box, 0.5, 0.1), middle(box, 0.9, 0.5))
    task = analyst.finish_pin()
    assert task["cell"]["region"] == pytest.approx(
        {"x": 0.5, "y": 0.1, "width": 0.4, "height": 0.4}, abs=0.01
    )
    picture = analyst.screenshot_of(task)
    counts = {colour: count for count, colour in picture.getcolors(1 << 24)}
    assert counts.get((0, 0, 255), 0) > picture.width * picture.height / 5, "the bars"
    assert (225, 29, 116) in counts, "the mark"


@pytest.mark.full
def test_the_second_of_two_twins_without_ids_keeps_its_mark(analyst, page):
    analyst.write("a = 1", "same()", "b = 2", "same()", minor=4)
    analyst.open()
    before = analyst.file.read_bytes()
    analyst.pin(analyst.editor(3))
    assert analyst.file.read_bytes() == before
    analyst.write("new = 0", "a = 1", "same()", "b = 2", "same()", minor=4)
    expect(analyst.cells).to_have_count(5)
    expect(analyst.cells.nth(4).locator(".at-nb-mark")).to_be_visible()
    expect(page.locator(".at-nb-mark")).to_have_count(1)


@pytest.mark.full
def test_a_target_stays_in_view_when_its_review_card_comes_late(analyst, page):
    cells = [f"x{n} = {n}" for n in range(40)]
    cells[20] = code("figure", shown(PLOTLY), count=1)
    analyst.write(*cells)
    region = {"x": 0.2, "y": 0.5, "width": 0.3, "height": 0.5}
    task = analyst.create("Here", file=NB, cell={"id": "u", "kind": "region", "output": 0, "region": region})
    analyst.open()
    page.locator(".lm-TabBar-tab[data-id=annotask-side]").click()
    page.locator("#annotask-side .at-row").click()
    outline = page.locator(".at-nb-outline[data-kind=shown]")
    expect(outline).to_be_in_viewport(ratio=1)
    page.wait_for_function("() => !document.querySelector('.at-nb-outline').getAnimations().length")

    analyst.tool("update_task", task_id=task["id"], status="in_progress")
    analyst.edit_cell("u", "figure" + "\n# more" * 12)
    analyst.tool("update_task", task_id=task["id"], status="review", resolution="Done.")
    expect(page.locator(".at-nb-card")).to_contain_text("more")
    expect(outline).to_be_in_viewport(ratio=1)


@pytest.mark.full
def test_a_link_to_a_task_opens_its_cell_in_notebook_7(analyst, page):
    analyst.write(*[f"x{n} = {n}" for n in range(60)])
    task = analyst.create("Look here", file=NB, cell={"id": "n50"})
    analyst.open("notebook", f"&annotask=open&task={task['id']}")
    expect(analyst.panel.locator(".at-description")).to_have_text("Look here")
    assert_outlined(page, analyst.cells.nth(50).locator(".jp-InputArea-editor"))
    analyst.toolbar("tasks").click()
    expect(analyst.panel).to_be_hidden()
    analyst.toolbar("tasks").click()
    expect(analyst.panel).to_contain_text("Look here")


@pytest.mark.full
def test_a_kernel_without_us_is_explained_and_can_be_pinned(analyst, page):
    analyst.write(
        "import sys\npath, sys.path = sys.path, []\ntry: import annotask_jupyter\nfinally: sys.path = path"
    )
    analyst.open()
    analyst.run_all()
    expect(page.get_by_text("This kernel's environment lacks annotask-jupyter")).to_be_visible()
    assert analyst.pin(analyst.output(0))["cell"]["id"] == "a"


@pytest.mark.full
def test_each_notebook_has_its_own_note(analyst, page):
    analyst.write("one = 1")
    analyst.file.with_name("other.ipynb").write_bytes(analyst.file.read_bytes())
    analyst.open()
    page.mouse.click(*middle(analyst.start_pin(analyst.editor(0))))
    analyst.note.fill("About the first")
    analyst.open_lab("/other.ipynb", reset="")
    page.wait_for_function("() => window.jupyterapp?.shell.currentWidget?.sessionContext?.isReady")
    page.mouse.click(*middle(analyst.start_pin(analyst.editor(0))))
    expect(analyst.note).to_have_value("")
