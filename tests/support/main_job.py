"""What every way of installing, and every system, must be able to do."""

import asyncio
import subprocess

import psutil

from tests.apps.driver import Apps, is_alive
from tests.support.notebooks import NB, as_lab, notebook
from tests.support.server import wait_for

PAGE = "site/pages/café.html"


def tool(server, name, **arguments):
    async def call():
        async with server.mcp() as client:
            return await client.call_tool(f"annotask_{name}", arguments)

    result = asyncio.run(call())
    assert not result.is_error, result.content
    return result.content[0].text


def review_a_task(server):
    """An agent mends a page and a cell through MCP. The reviewer undoes that, redoes it, and accepts."""
    page, cells, user = server.root / PAGE, server.root / NB, server.user
    page.parent.mkdir(parents=True)
    page.write_bytes(b"<h1>Trial</h1>\r\n")
    cells.write_text(as_lab(notebook("print(6 * 9)")), encoding="utf-8")
    before = page.read_bytes(), cells.read_bytes()
    task_id = user.post("tasks", json={"type": "annotation", "description": "Mend", "file": PAGE}).json()[
        "id"
    ]

    tool(server, "update_task", task_id=task_id, status="in_progress")
    page.write_bytes(b"<h1>Trail</h1>\r\n")
    tool(server, "edit_cell", path=NB, cell_id="a", source="print(6 * 7)")
    tool(server, "update_task", task_id=task_id, status="review", resolution="Mended.")

    assert [file["path"] for file in user.get(f"tasks/{task_id}/review").json()["files"]] == [NB, PAGE]
    user.post(f"tasks/{task_id}/revert", json={}).raise_for_status()
    assert (page.read_bytes(), cells.read_bytes()) == before
    user.post(f"tasks/{task_id}/redo", json={}).raise_for_status()
    assert user.patch(f"tasks/{task_id}", json={"status": "accepted"}).json()["status"] == "accepted"
    assert page.read_bytes() == b"<h1>Trail</h1>\r\n"
    return task_id


def run_the_notebook(server):
    ran = server.user.post("notebooks/run", json={"path": NB}).json()
    assert ran["cells"][0]["outputs"][0]["text"] == "42\n"


def run_an_app(server, annotask, python):
    """After `review_a_task`, whose page it serves. `python` needs nothing installed."""
    command = [annotask, "run", "--", python, "-m", "http.server", "--bind", "127.0.0.1", "0"]
    with subprocess.Popen(command, cwd=server.root, stdout=subprocess.PIPE) as run:
        try:
            assert any(b"Review it at" in line for line in run.stdout)
            [app] = server.user.get("apps").json()["apps"]
            page = Apps(server).browser(app).get(PAGE).text
            assert 'data-annotask-line="1"' in page
            started = psutil.Process(server.process.pid).children(recursive=True)
            [pid] = [one.pid for one in started if is_alive(one.pid) and "http.server" in one.cmdline()]
        finally:
            run.terminate()
    wait_for(lambda: not is_alive(pid), "the app to end")
