"""From a box dragged over a plot to keeping or undoing each cell, with a real kernel."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.browser.analyst import middle
from tests.support.notebooks import NB, code, markdown
from tests.support.server import wait_for

DATA = "sales = [('Jan', 10), ('Feb', 12), ('Mar', 11), ('Mar', 11), ('Apr', 13)]"
TOTALS = "totals = {}\nfor month, amount in sales:\n    totals[month] = totals.get(month, 0) + amount"
FIXED_TOTALS = TOTALS.replace("in sales", "in dict.fromkeys(sales)")
PLOT = (
    "import matplotlib.pyplot as plt\n"
    "plt.figure(figsize=(5, 2.5))\nplt.bar(list(totals), list(totals.values()), color='#0000ff');"
)


@pytest.mark.parametrize("app", ["lab", pytest.param("notebook", marks=pytest.mark.full)])
def test_why_is_march_doubled(analyst, page, app):
    analyst.write(markdown("# Sales"), DATA, TOTALS, PLOT, "max(totals.values())")
    analyst.open(app)
    analyst.run_all()
    analyst.save()
    before = analyst.file.read_bytes()
    plot = analyst.output(3).locator("img")
    old_plot = plot.get_attribute("src")

    box = analyst.start_pin(plot)
    analyst.drag(middle(box, 0.5, 0.02), middle(box, 0.75, 0.6))
    task = analyst.finish_pin("Why is March doubled?")
    assert (task["file"], task["cell"]["id"], task["cell"]["output"]) == (NB, "d", 0)
    region = {"x": 0.5, "y": 0.02, "width": 0.25, "height": 0.58}
    assert task["cell"]["region"] == pytest.approx(region, abs=0.01)
    picture = analyst.screenshot_of(task)
    colours = {colour for _, colour in picture.getcolors(1 << 24)}
    assert {(0, 0, 255), (225, 29, 116)} <= colours, "the bars and the mark"
    assert (analyst.file.read_bytes(), analyst.is_dirty()) == (before, False)
    mark = analyst.cells.nth(3).locator(".at-nb-mark")
    expect(mark).to_have_accessible_name("Pending: Why is March doubled?")
    analyst.allow_runs()

    analyst.tool("update_task", task_id=task["id"], status="in_progress")
    context = analyst.tool("get_code_context", task_id=task["id"])
    assert [cell["id"] for cell in context["depends_on"]] == ["b", "c"]
    analyst.edit_cell("c", FIXED_TOTALS)
    analyst.edit_cell("a", "# Sales, by month")
    assert analyst.tool("run_cells", path=NB, cell_ids=["c", "d"])["kernel"] == "own"
    analyst.tool("update_task", task_id=task["id"], status="review", resolution="March was in twice.")

    expect(analyst.editor(2)).to_contain_text("dict.fromkeys")
    expect(plot).not_to_have_attribute("src", old_plot)
    expect(analyst.cells.nth(4)).to_contain_text("Stale")
    expect(mark).to_have_accessible_name("To review: Why is March doubled?")
    mark.click()
    expect(analyst.panel).to_contain_text("March was in twice.")
    expect(page.locator(".at-nb-outline")).to_be_visible()
    analyst.cells.nth(3).get_by_role("button", name="Compare").click()
    pictures = analyst.cells.nth(3).get_by_role("region", name="Change to this cell").locator("img")
    expect(pictures).to_have_count(2)
    shown = [picture.get_attribute("src").strip() for picture in pictures.all()]
    assert shown == [old_plot.strip(), plot.get_attribute("src").strip()]

    analyst.cells.nth(2).get_by_role("button", name="Keep", exact=True).click()
    expect(analyst.cells.nth(2).get_by_role("button", name="Kept")).to_be_visible()
    analyst.cells.nth(0).get_by_role("button", name="Undo", exact=True).click()
    expect(analyst.cells.nth(0).locator("h1")).not_to_contain_text("by month")
    assert analyst.sources()[:3] == ["# Sales", DATA, FIXED_TOTALS]
    assert not analyst.is_dirty()

    accept = analyst.panel.get_by_role("button", name="Accept", exact=True)
    expect(accept).to_be_in_viewport(ratio=1)
    accept.click()
    expect(page.locator(".at-nb-mark, .at-nb-card")).to_have_count(0)

    analyst.edit_cell("e", "import time\nopen('started', 'w').close()\ntime.sleep(50)")
    with ThreadPoolExecutor() as agent:
        run = agent.submit(analyst.tool, "run_cells", path=NB, cell_ids=["b", "e"])
        wait_for((analyst.root / "started").exists, "the cell to start")
        analyst.cells.nth(4).get_by_role("button", name="Stop").click()
        assert run.result()["status"] == "interrupted"
    expect(page.get_by_text("An agent is running")).to_be_hidden()


@pytest.mark.full
def test_the_panel_beside_a_notebook_scrolls_it_and_asks_nothing_twice(analyst, page):
    frames = [
        "Cell In[1], line 1\n----> 1 x",
        "File /env/site-packages/a.py:9, in f()\n----> 9 noise",
        "KeyError",
    ]
    error = {"output_type": "error", "ename": "KeyError", "evalue": "'x'", "traceback": frames}
    analyst.write(code("x", error, count=1), *(f"x{n} = {n}" for n in range(40)))
    analyst.create("Far down", file=NB, cell={"id": "n40"})
    analyst.open()
    page.get_by_role("button", name="Fix this").click()
    expect(page.get_by_role("button", name="Fix this")).to_be_hidden()
    task = analyst.get("tasks")["tasks"][-1]
    assert task["cell"]["text"].endswith("a.py:9, in f()\nKeyError")

    analyst.toolbar("tasks").click()
    analyst.panel.get_by_text("Far down").click()
    expect(analyst.cells.nth(40)).to_be_in_viewport()
    analyst.server.client(analyst.server.agent_key(analyst.name), project=analyst.name).post(
        "notebooks/run", json={"path": NB}
    )
    analyst.tool("update_task", task_id=task["id"], status="in_progress")
    analyst.edit_cell("a", "1")
    analyst.tool("update_task", task_id=task["id"], status="review", resolution="Mended.")
    page.keyboard.press("n")
    expect(analyst.panel.get_by_role("group", name="Cell 1", exact=True)).to_be_visible()
    expect(analyst.cells.nth(0)).to_be_in_viewport()
    expect(page.get_by_text("An agent asks to run")).to_have_count(1)
    assert analyst.get(f"tasks/{task['id']}/review")["rounds"][0]["recheck"] is None


def test_the_notebook_asks_for_the_grant_while_the_workbench_is_behind_it(analyst, page):
    analyst.write("one = 1")
    analyst.open()
    analyst.command("annotask:open")
    with analyst.server.client(analyst.server.agent_key(analyst.name), project=analyst.name) as agent:
        assert agent.post("notebooks/run", json={"path": NB}).status_code == 403
    expect(page.locator(".at-workbench").get_by_text("An agent asks to run")).to_be_visible()
    page.get_by_role("tab", name=NB).click()
    page.locator(".at-nb-layer").get_by_role("button", name="Allow", exact=True).click()
    wait_for(lambda: analyst.get("notebooks/grant")["allow"], "the grant")


def test_added_and_removed_cells_are_undone_in_the_notebook(analyst, page):
    analyst.write("one = 1", "two = 2", "three = 3")
    before = analyst.file.read_bytes()
    task = analyst.create("Tidy up", file=NB, cell={"id": "a"})
    analyst.open()
    analyst.tool("update_task", task_id=task["id"], status="in_progress")
    analyst.tool("delete_cell", path=NB, cell_id="b")
    analyst.tool("insert_cell", path=NB, source="four = 4")
    analyst.tool("update_task", task_id=task["id"], status="review", resolution="Done.")

    editors = analyst.cells.locator(".cm-content")
    expect(editors).to_have_text(["one = 1", "three = 3", "four = 4"])
    expect(analyst.cells.nth(0).locator(".at-nb-card")).to_contain_text("two = 2")
    analyst.cells.nth(2).get_by_role("button", name="Undo", exact=True).click()
    expect(editors).to_have_text(["one = 1", "three = 3"])
    analyst.cells.nth(0).get_by_role("button", name="Undo", exact=True).press("Enter")
    expect(editors).to_have_text(["one = 1", "two = 2", "three = 3"])
    assert analyst.file.read_bytes() == before


@pytest.mark.full
def test_every_task_in_review_shows_in_the_notebook_oldest_first(analyst, page):
    analyst.write("x = 0")
    for number in range(1, 13):
        task = analyst.create(f"Make `x` {number}", file=NB, cell={"id": "a"})
        analyst.tool("update_task", task_id=task["id"], status="in_progress")
        analyst.edit_cell("a", f"x = {number}")
        analyst.tool("update_task", task_id=task["id"], status="review", resolution="Done.")
    analyst.open()
    expect(page.locator(".at-nb-task")).to_have_text([f"Make x {number}" for number in range(1, 13)])
    expect(page.locator(".at-nb-stale:visible")).to_have_count(1)


@pytest.mark.full
def test_an_undo_that_removes_most_cells_is_not_reported_as_a_loss(analyst, page):
    analyst.write("one = 1")
    task = analyst.create("Go on", file=NB, cell={"id": "a"})
    analyst.tool("update_task", task_id=task["id"], status="in_progress")
    for source in ("two = 2", "three = 3"):
        analyst.tool("insert_cell", path=NB, source=source)
    analyst.tool("update_task", task_id=task["id"], status="review", resolution="Done.")
    analyst.open()
    expect(page.locator(".at-nb-card")).to_have_count(2)
    analyst.cells.nth(0).locator(".at-nb-mark").click()
    analyst.panel.locator("[aria-keyshortcuts=U]").click()
    analyst.panel.get_by_role("button", name="Undo 1 file").click()
    expect(analyst.cells).to_have_count(1)
    expect(page.locator(".at-nb-card")).to_have_count(0)
    analyst.type_in(0, " # mine")
    analyst.save()
    expect(page.get_by_role("button", name="Restore what I had")).to_be_hidden()
