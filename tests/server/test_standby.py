"""A server that nobody uses us on loads almost nothing, and keeps out of its root."""

import json
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.sync.client import connect

from tests.support.server import JupyterServer, failure, wait_for

# Jupyter runs it as its configuration. It notes each import, and each use of a file under the root.
SPY = """
    import os, sys

    log = open({log!r}, "a", buffering=1)

    def note(event, args):
        if event == "import":
            print("import", args[0], file=log)
            if args[0] == "pydantic" and os.path.exists({root!r} + "/broken"):
                raise ImportError("pip is replacing it")
        elif event in ("open", "os.scandir", "os.listdir", "os.mkdir") and str(args[0]).startswith({root!r}):
            print(event, args[0], file=log)

    sys.addaudithook(note)
"""
AT_START = {
    "core",
    "core.folders",
    "core.origins",
    "server",
    "server.collecting",
    "server.extension",
    "server.managers",
    "server.standby",
}


def test_an_unused_server_loads_nothing_until_the_first_requests_which_it_answers(tmp_path):
    root, log, spy = tmp_path / "home", tmp_path / "spy.log", tmp_path / "spy.py"
    for index in range(2000):
        (root / f"folder{index % 50}").mkdir(parents=True, exist_ok=True)
        (root / f"folder{index % 50}/{index}.py").touch()
    (root / "used/.annotask").mkdir(parents=True)
    spy.write_text(textwrap.dedent(SPY).format(log=str(log), root=str(root)))

    with JupyterServer(root, f"--config={spy}") as server:
        in_use = f"{server.url}__annotask/in-use"
        text = {"type": "file", "format": "text", "content": "x"}
        server.user.put(f"{server.url}api/contents/notes.txt", json=text).raise_for_status()
        assert server.user.get(in_use, params={"path": "folder1/a.ipynb"}).json() == {"inUse": False}
        assert server.user.get(in_use, params={"path": "used/a.ipynb"}).json() == {"inUse": True}
        assert server.client().get(in_use).status_code == 403

        seen = [line.split(" ", 1) for line in log.read_text().splitlines()]
        imported = {name for event, name in seen if event == "import"}
        ours = {name.partition(".")[2] for name in imported if name.startswith("annotask_jupyter.")}
        assert ours == AT_START
        assert not imported & {"pydantic", "pydantic_core", "mcp", "aiohttp", "watchfiles"}
        assert not (root / ".annotask").exists()

        (root / "broken").touch()
        server.user.put(f"{server.url}api/contents/used/notes.txt", json=text).raise_for_status()
        assert "restart it" in failure(server.user.post("tasks", json={}))[2]
        (root / "broken").unlink()

        events = f"ws{server.url.removeprefix('http')}api/events/subscribe?token={server.token}"
        with connect(events, proxy=None) as lab, ThreadPoolExecutor() as threads:
            task = {"type": "annotation", "description": "x", "context": {"text": "x" * 200_000}}
            made = threads.map(lambda _: server.user.post("tasks", json=task).status_code, range(3))
            assert list(made) == [200] * 3
            assert json.loads(lab.recv(30))["schema_id"] == "urn:annotask-jupyter:in-use"
        assert server.user.get(in_use).json() == {"inUse": True}
        server.user.get("projects/locate", params={"path": "folder1/1.py"}).raise_for_status()
    assert f"{root}/folder" not in log.read_text()
    assert f"{root}/.annotask" in log.read_text()


@pytest.mark.full
def test_a_server_names_itself_in_its_default_projects_store_unasked(tmp_path):
    (tmp_path / ".annotask").mkdir()
    with JupyterServer(tmp_path):
        wait_for((tmp_path / ".annotask/server.json").exists)
    assert not (tmp_path / ".annotask/server.json").exists()
