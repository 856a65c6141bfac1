"""Beside what else a Jupyter server may have: other extensions, hooks, kernels and a culler."""

import asyncio
from urllib.parse import quote

import pytest
from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.connect import find_connection_file

from annotask_jupyter.workflows.registry import OPERATIONS
from annotask_jupyter.workflows.remote import Server
from tests.server.test_mcp import call
from tests.support.notebooks import NB, notebook, save
from tests.support.projects import paths, refused
from tests.support.server import JupyterServer, wait_for

# Jupytext replaces the contents manager as it loads, and writes a paired file with each save.
PAIRING = """
def _jupyter_server_extension_points():
    return [{"module": "pairing"}]

def _load_jupyter_server_extension(app):
    manager = app.contents_manager = app.contents_manager_class(parent=app, log=app.log)
    app.web_app.settings["contents_manager"] = manager
    manager.register_post_save_hook(lambda os_path, **_: open(os_path.replace(".ipynb", ".py"), "a").close())
"""
# nb_conda_kernels lists kernels that are in none of Jupyter's folders.
CONFIG = """
from jupyter_client.kernelspec import KernelSpecManager

class CondaKernels(KernelSpecManager):
    def get_kernel_spec(self, name):
        return super().get_kernel_spec("python3" if name == "conda-env" else name)

c.ServerApp.kernel_spec_manager_class = CondaKernels
c.ServerApp.allow_origin_pat = r"https://\\w+\\.tunnel\\.example"
"""


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extensions")
    (folder / "pairing.py").write_text(PAIRING)
    (folder / "settings.py").write_text(CONFIG)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder))
        options = f"--config={folder / 'settings.py'}", "--ServerApp.jpserver_extensions=pairing=True"
        server = JupyterServer(tmp_path_factory.mktemp("projects"), *options)
    with server:
        yield server


def jupyter(site, method, path, /, **body):
    return site.server.user.request(
        method, f"{site.server.url}api/{path}", json=body or None
    ).raise_for_status()


def test_a_save_its_paired_file_and_a_copied_folder_are_the_users(site):
    desk = site.desk
    desk.write("data/a.txt", "mine")
    with desk.round(task := desk.create()):
        desk.write("agents.py", "x = 1")
        jupyter(site, "PUT", f"contents/{site.name}/{NB}", type="notebook", content=notebook("1"))
        jupyter(site, "POST", f"contents/{site.name}", copy_from=f"{site.name}/data")
    assert desk.undo(task)["reverted"] == ["agents.py"]
    assert (desk.read("analysis é.py"), desk.read("data-Copy1/a.txt")) == ("", "mine")


def test_undo_keeps_what_the_users_cell_wrote_but_not_what_the_agents_did(site):
    desk = site.desk
    save(desk, "open('agents.csv', 'w').close()")
    site.user.put("notebooks/grant", json={"allow": True}).raise_for_status()
    session = jupyter(site, "POST", "sessions", path=f"{site.name}/{NB}", type="notebook").json()
    kernel = BlockingKernelClient(connection_file=find_connection_file(session["kernel"]["id"]))
    kernel.load_connection_file()
    with desk.round(first := desk.create()):
        assert site.agent.post("notebooks/run", json={"path": NB}).json()["kernel"] == "own"
    assert "agents.csv" in paths(desk.review(first))

    with desk.round(second := desk.create()):
        kernel.execute("open('results.csv', 'w').close(); import time; time.sleep(600)")
        wait_for((desk.root / "results.csv").exists)
        wait_for((desk.project.private / "kernel-times.json").exists)
        desk.write("fix.py", "x = 1")
    kernel.stop_channels()
    outcome = desk.undo(second)
    assert (outcome["reverted"], outcome["unattributed"]) == (["fix.py"], ["results.csv"])


def test_a_fresh_kernel_is_one_that_the_server_lists(site):
    save(site.desk, "1", metadata={"kernelspec": {"name": "conda-env", "display_name": "Conda"}})
    assert site.user.post("notebooks/run", json={"path": NB}).json()["status"] == "ok"


@pytest.mark.parametrize(("origin", "status"), [("a.tunnel.example", 200), ("a.tunnel.example.invalid", 403)])
def test_an_origin_that_jupyter_allows_by_pattern_may_write(site, origin, status):
    task = {"type": "annotation", "description": "x"}
    assert site.user.post("tasks", json=task, headers={"Origin": f"https://{origin}"}).status_code == status


def test_agents_keep_the_server_from_being_culled_and_an_idle_one_does_not(site):
    def last_activity():
        return jupyter(site, "GET", "status").json()["last_activity"]

    async def use_a_tool():
        async with site.server.mcp(site.key) as client:
            await call(client, "get_tasks")

    for kernel in jupyter(site, "GET", "kernels").json():
        jupyter(site, "DELETE", f"kernels/{kernel['id']}")
    before = last_activity()
    assert last_activity() == before
    asyncio.run(use_a_tool())
    assert last_activity() > before

    terminal = site.user.post("terminals", json={"agentProvider": "shell"}).json()["terminalId"]
    line = "while :; do echo working; sleep 0.1; done\r"
    site.user.post(f"terminals/{terminal}/input", json={"data": line}).raise_for_status()
    before = last_activity()
    wait_for(lambda: last_activity() > before, "output to count", timeout=20)
    site.user.post(f"terminals/{terminal}/kill")


def test_a_server_on_a_unix_socket_is_refused_in_words(tmp_path):
    server = Server(f"http+unix://{quote(str(tmp_path / 'jupyter.sock'), safe='')}", "")
    with refused("server_unreachable", "http\\+unix"):
        server.call(next(one for one in OPERATIONS if one.name == "status"), {}, None)
