"""Lab with a notebook open, on a server where nobody has used us yet."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from annotask_jupyter.workflows.session import Session
from tests.browser.analyst import EXPOSE_APP
from tests.support.notebooks import as_lab, code, notebook
from tests.support.server import JupyterServer

TRACEBACK = [*(f"File frame.py:{line}" for line in range(90)), "KeyError: 'price'"]
ERROR = {"output_type": "error", "ename": "KeyError", "evalue": "'price'", "traceback": TRACEBACK}


@pytest.fixture
def unused(tmp_path, page):
    cells = ("prices = {}", code("prices['price']", ERROR, count=1))
    (tmp_path / "sales.ipynb").write_text(as_lab(notebook(*cells)))
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: asked.append(socket.url))
    with JupyterServer(tmp_path, *EXPOSE_APP, app="lab") as server:
        page.goto(f"{server.url}lab/workspaces/{tmp_path.name}/tree/sales.ipynb?token={server.token}")
        page.wait_for_function("() => window.jupyterapp?.shell.currentWidget?.sessionContext?.isReady")
        expect(page.get_by_role("button", name="Fix this")).to_be_visible()
        ours = {url.partition("/__annotask/")[2].partition("?")[0] for url in asked if "/__annotask/" in url}
        assert ours == {"in-use"}
        assert not (tmp_path / ".annotask").exists()
        yield server


def assert_offered_at_the_last_line(page):
    page.locator(".jp-OutputArea-output").evaluate("(output) => output.scrollIntoView({ block: 'end' })")
    expect(page.get_by_role("button", name="Fix this")).to_be_in_viewport(ratio=0.99)


def test_one_press_of_fix_this_loads_us_and_makes_the_task(unused, page):
    assert_offered_at_the_last_line(page)
    page.get_by_role("button", name="Fix this").click()
    expect(page.locator(".at-nb-mark")).to_be_visible()
    expect(page.get_by_role("button", name="Fix this")).to_be_hidden()
    (task,) = unused.user.get("tasks").json()["tasks"]
    assert (task["type"], task["cell"]["id"]) == ("error_fix", "b")


@pytest.mark.full
def test_a_task_made_elsewhere_shows_in_the_open_page(unused, page):
    with closing(Session(unused.root)) as session:
        session.call("tasks.create", type="annotation", description="x", file="sales.ipynb", cell={"id": "a"})
    expect(page.locator(".at-nb-mark")).to_be_visible()


@pytest.mark.full
def test_opening_the_side_panel_loads_it(unused, page):
    page.get_by_role("tab", name="Annotask").click()
    expect(page.locator("#annotask-side .at-root")).to_be_visible()
    expect(page.locator(".at-nb-fix")).to_be_visible()
    assert_offered_at_the_last_line(page)
