"""The wireframe and the design session over the server's own surfaces."""

import asyncio
import json
import os

import pytest

from annotask_jupyter import Workbench
from tests.cli.program import Cli
from tests.server.test_streams import receive, socket
from tests.support.projects import png, png_url
from tests.support.server import failure
from tests.support.sketches import PAGE, entry, swapped, wireframe


def test_a_write_is_announced_with_its_document_and_an_outside_edit_without(site):
    with socket(site) as page:
        saved = site.user.put("wireframe", json=wireframe(swapped())).json()
        assert receive(page, "wireframe:updated") == saved
        assert failure(site.user.put("wireframe", json=wireframe(swapped())))[:2] == (409, "conflict")
        session = site.user.get("design-session").json() | {"entries": [entry("a")]}
        saved = site.user.put("design-session", json=session).json()
        assert receive(page, "session:updated") == saved
        site.desk.write(".annotask/design-session.json", json.dumps(session | {"entries": []}))
        assert receive(page, "session:updated") is None


def test_a_picture_is_stored_replaced_served_and_removed(site):
    for red in (1, 2):
        stored = site.user.post("wireframe-snapshots", json={"id": "b-1", "data": png_url(red)})
        assert stored.json() == {"filename": "b-1.png"}
    assert site.user.get("../wireframe-snapshots/b-1.png").content == png(2)
    assert failure(site.user.post("wireframe-snapshots", json={"id": "../a", "data": png_url()}))[0] == 400
    for _ in range(2):
        assert site.user.delete("wireframe-snapshots/b-1.png").json() == {"deleted": "b-1.png"}
    assert site.user.get("../wireframe-snapshots/b-1.png").status_code == 404


def test_opening_a_project_collects_its_old_orphans(shared_server):
    orphan = shared_server.root / "sketched/.annotask/wireframe-snapshots/old.png"
    orphan.parent.mkdir(parents=True)
    orphan.write_bytes(png())
    os.utime(orphan, (0, 0))
    with shared_server.client(shared_server.token, project="sketched") as user:
        user.get("wireframe").raise_for_status()
    assert not orphan.exists()


def over_http(site, task, status):
    site.agent.patch(f"tasks/{task}", json={"status": status}).raise_for_status()


def over_mcp(site, task, status):
    async def call():
        async with site.server.mcp(site.key, site.name) as client:
            assert not (
                await client.call_tool("annotask_update_task", {"task_id": task, "status": status})
            ).is_error

    asyncio.run(call())


def over_python(site, task, status):
    with Workbench(site.desk.root) as wb:
        wb.tasks.update(task, status=status)


def over_cli(site, task, status):
    Cli(site.desk.root).json("update-task", task, f"--status={status}")


@pytest.mark.parametrize(
    "update", [over_http, over_mcp, over_python, pytest.param(over_cli, marks=pytest.mark.full)]
)
def test_a_task_has_the_same_effect_from_every_surface(site, update):
    site.desk.write(PAGE, "<header>")
    site.user.put("wireframe", json=wireframe(swapped()))
    task = site.user.post("design-session/apply", json={"route": "/"}).json()["taskId"]
    steps = [
        ("in_progress", "applying"),
        ("pending", "pending"),
        ("in_progress", "applying"),
        ("review", "written"),
    ]
    for status, expected in steps:
        update(site, task, status)
        assert [one["live"]["status"] for one in site.user.get("design-session").json()["entries"]] == [
            expected
        ]
