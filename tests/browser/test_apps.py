"""Starting apps from the page, several at once, attaching, and the requests that they make."""

import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.frameworks.driver import show, source_of, write, written_at
from tests.browser.studio import FIXED, HOME, TYPO
from tests.support.ports import free_port
from tests.support.server import wait_for

CALLS = """async () => {
    await Promise.all([1, 2, 3].map((id) => fetch(`/api/trails/${id}?token=hunter2`)));
    await new Promise((done) => {
        const request = Object.assign(new XMLHttpRequest(), { onloadend: done });
        request.open('GET', 'packing');
        request.send();
    });
    navigator.sendBeacon('/seen');
}"""


def test_a_suggested_command_starts_the_app_and_its_requests_are_listed(studio, page):
    write(studio, {"site é/index.html": "<h1>Second</h1>"})
    (studio.root / ".venv").symlink_to(sys.prefix)
    studio.open_shell()
    page.get_by_role("button", name="http.server").click()
    expect(studio.app.locator("h1")).to_have_text("Second")
    studio.pin(studio.app.locator("h1"), "In the other app")
    studio.button("Open another app").click()
    page.get_by_label("Command, run in").fill(".venv/bin/python app.py")
    page.keyboard.press("Enter")
    expect(studio.app.locator("h1")).to_have_text(TYPO)
    expect(page.get_by_role("combobox", name="App", exact=True).locator("option")).to_have_count(2)

    studio.button("Show the app's requests").click()
    table = page.get_by_role("region", name="Endpoints")
    expect(table).to_contain_text("No requests yet")
    studio.app.locator("h1").evaluate(CALLS)
    expect(table.locator("tbody tr")).to_have_count(3)
    expect(table.locator("tbody tr").first.locator("td")).to_contain_text(
        ["GET", "/api/trails/{id}", "3", "404"]
    )
    table.get_by_role("button", name="Endpoint", exact=True).click()
    expect(table.locator("summary")).to_have_text(["/api/trails/{id}", "/packing", "/seen"])
    assert "hunter2" not in studio.read(".annotask/runtime-endpoints.json")
    studio.pin(studio.app.locator("h1"), "Taking the picture makes requests of its own")
    studio.app.locator("h1").evaluate("() => { fetch('/last'); location.assign('/packing'); }")
    expect(table.locator("summary")).to_have_text(["/api/trails/{id}", "/last", "/packing", "/seen"])
    studio.row("In the other app").click()
    page.get_by_title("Show in the app").click()
    expect(studio.app.locator("h1")).to_have_text("Second")


@pytest.mark.full
def test_another_app_gives_no_after_picture_and_does_not_hide_the_command_box(studio, page):
    write(studio, {"site/index.html": "<h1>Other</h1>"})
    own = studio.start_app()
    show(studio, command=[sys.executable, "-m", "http.server", "--bind=127.0.0.1", "0"], cwd="site")
    studio.open_shell(app=own["id"])
    studio.await_app()
    task = studio.pin(studio.app.locator("h1"), "Fix the typo")
    studio.button("Stop the app").click()
    expect(studio.app.locator("h1")).to_have_text("Other")
    studio.do(task, (HOME, TYPO, FIXED))
    studio.row("Fix the typo").click()
    expect(page.get_by_text("No running app shows the task's element")).to_be_visible()

    studio.button("Open another app").click()
    page.get_by_label("Command, run in").fill("false")
    page.keyboard.press("Enter")
    studio.button("Change the command").click()
    page.get_by_label("Command, run in").fill(f"{sys.executable} -m flask run --port {free_port()}")
    expect(studio.button("Start")).to_have_attribute("aria-busy", "false")
    wait_for(lambda: len(studio.get("apps")["apps"]) == 1)
    page.keyboard.press("Enter")
    studio.assert_only_the_target_differs(task)


def test_an_attached_app_is_placed_by_a_search_and_carries_its_id(studio):
    port = free_port()
    command = [sys.executable, "-m", "flask", "run", f"--port={port}"]
    with subprocess.Popen(command, cwd=studio.root, stderr=subprocess.DEVNULL) as app:
        try:
            wait_for(lambda: studio.user.post("apps", json={"port": port, "mfe": "trails"}).is_success)
            show(studio, port=port)
            heading = studio.app.locator("h1")
            assert source_of(studio, heading) == written_at(studio, HOME, TYPO, "approximate")
            assert studio.pin(heading, "Which app?")["mfe"] == "trails"
        finally:
            app.terminate()


@pytest.mark.full
def test_a_cell_starts_and_shows_an_app_and_its_endpoints(studio, page):
    cells = [
        "import sys, annotask_jupyter as a\nwb = a.Workbench()\nwb.apps.start([sys.executable, 'app.py'])"
    ]
    cells += ["import annotask_jupyter.widgets as w\nw.EndpointsPanel()"]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)], metadata=kernel)
    nbformat.write(notebook, studio.root / "app.ipynb")
    page.set_viewport_size({"width": 1440, "height": 1600})
    studio.open_lab("/app.ipynb")
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    studio.await_app()
    studio.app.locator("h1").evaluate(CALLS)
    expect(page.locator(".at-endpoints tbody tr")).to_have_count(3)
    assert source_of(studio, studio.app.locator("h1")) == written_at(studio, HOME, TYPO)
