"""The review loop in JupyterLab, and in a notebook's TasksPanel."""

import json

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.studio import FIXED, HOME, TYPO
from tests.support.server import wait_for


def test_the_loop_in_lab(studio, page):
    studio.start_app()
    studio.open_lab()
    expect(page.locator(".jp-DirListing-item", has_text="guide.json")).to_be_visible()
    page.locator(".jp-LauncherCard", has_text="Annotask").click()
    studio.await_app()
    task = studio.pin(studio.app.locator("h1"), "Fix the typo")

    studio.do(
        task,
        (HOME, '<section class="hero">', '{# The headline. #}\n<section class="hero">'),
        (HOME, TYPO, FIXED),
    )
    tab = page.locator(".lm-TabBar-tab[data-id=annotask-side]")
    expect(tab).to_have_attribute("data-annotask-count", "1")
    tab.click()
    page.locator("#annotask-side .at-row").click()
    studio.assert_only_the_target_differs(task)

    studio.button(f"{HOME}:8").click()
    expect(page.locator(".jp-FileEditor .cm-content")).to_be_focused()
    expect(page.get_by_text("Ln 8, Col 1")).to_be_visible()

    page.get_by_role("tab", name=f"Annotask: {studio.name}").click()
    expect(page.locator("#jp-main-dock-panel .at-root")).to_be_focused()
    page.keyboard.press("a")
    expect(tab).not_to_have_attribute("data-annotask-count", "1")
    archive = studio.user.get("tasks", params={"project": studio.name, "archived": 1}).json()
    assert [task["status"] for task in archive["tasks"]] == ["accepted"]


def test_the_address_opens_annotate_and_lab_brings_it_back(studio, page):
    task = studio.create("Look here")
    studio.open_lab(annotask="open", task=task["id"])
    expect(page.locator(".at-description")).to_have_text("Look here")
    workspace = f"{studio.server.url}lab/api/workspaces/w{studio.name.split()[-1]}"
    wait_for(lambda: task["id"] in studio.user.get(workspace).text, "Lab to save its layout")
    studio.open_lab()
    expect(page.locator(".at-description")).to_have_text("Look here")


def show_panel(studio, page, *later_cells):
    """Runs a notebook whose first cell shows a TasksPanel."""
    sources = ["from annotask_jupyter.widgets import TasksPanel\npanel = TasksPanel()\npanel", *later_cells]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, studio.root / "review.ipynb")
    (studio.root / ".gitignore").write_text("*.ipynb\nstate.json\n")
    studio.open_lab("/review.ipynb")
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()


@pytest.fixture
def pinned(studio, page):
    """A task pinned in the shell, whose kernels end with the test."""
    studio.open_app()
    yield studio.pin(studio.app.locator("h1"), "Fix the typo")
    for session in studio.user.get(f"{studio.server.url}api/sessions").json():
        studio.user.delete(f"{studio.server.url}api/sessions/{session['id']}")


def review_in_the_panel(studio, page, task):
    expect(studio.row("Fix the typo")).to_contain_text("Pending")
    studio.do(task, (HOME, TYPO, FIXED))
    expect(studio.row("Fix the typo")).to_contain_text("To review")
    studio.row("Fix the typo").click()
    expect(page.get_by_role("group", name=HOME)).to_contain_text(FIXED)
    studio.assert_only_the_target_differs(task)

    page.keyboard.press("u")
    studio.button("Undo 1 file").click()
    expect(page.get_by_role("region", name="Undone")).to_be_visible()
    assert TYPO in studio.read(HOME)
    studio.button("Redo").click()
    expect(studio.button("Undo")).to_be_visible()
    cells = page.locator(".jp-Cell").count()
    page.keyboard.press("a")
    expect(page.get_by_text("No open tasks")).to_be_visible()
    assert FIXED in studio.read(HOME)
    assert page.locator(".jp-Cell").count() == cells, "the notebook took the key as its own command"


def test_the_loop_in_tasks_panel_while_the_kernel_is_busy(studio, page, pinned):
    save_state = "import json, pathlib\npathlib.Path('state.json').write_text(json.dumps(panel.get_state()))"
    show_panel(studio, page, save_state, "import threading\nthreading.Event().wait()")
    review_in_the_panel(studio, page, pinned)

    expect(page.get_by_text("| Busy")).to_be_visible()
    state = studio.read("state.json")
    assert json.loads(state)["view"] == "tasks"
    assert studio.server.token not in state
    assert studio.server.agent_key(studio.name) not in state
    assert len(state) < 5000


def test_the_loop_in_tasks_panel_over_its_comm(studio, page, pinned):
    page.goto("about:blank")
    direct = []
    page.on("request", lambda request: "/__annotask/" in request.url and direct.append(request.url))
    page.route("**/extensions/annotask-jupyter/**", lambda route: route.abort())
    show_panel(studio, page)
    review_in_the_panel(studio, page, pinned)
    assert direct == []
