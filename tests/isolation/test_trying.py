"""A worktree's app, files and kernels, on a real server."""

import sys

import httpx
import psutil
import pytest

from tests.support import notebooks
from tests.support.ports import free_port
from tests.support.projects import paths
from tests.support.server import LOOPBACK, failure, wait_for
from tests.support.worktrees import done_in_worktree, folder_of, worktree_round

PYTHON_APP = """import http.server, os
text = f"{open('a.txt').read()} {os.getpid()}".encode()
class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200); self.end_headers(); self.wfile.write(text)
server = http.server.HTTPServer(("127.0.0.1", PORT), Page)
print(f"http://localhost:{server.server_port}")
server.serve_forever()
"""
NODE_APP = """const text = `${require('fs').readFileSync('a.txt')} ${process.pid}`;
require('http').createServer((_, reply) => reply.end(text)).listen(PORT, '127.0.0.1');
"""


@pytest.fixture
def site(site):
    site.desk.write("a.txt", "mine")
    site.desk.commit_all()
    yield site
    for app in site.user.get("apps").json()["apps"]:
        site.user.delete(f"apps/{app['id']}")


def shown_by(site, **which):
    """The text and the pid of the newest app."""

    def running():
        app = site.user.get("apps", params={"project": site.name, **which}).json()["apps"][-1]
        assert app["state"] != "failed", site.user.get(f"apps/{app['id']}/log").text
        return app["state"] == "running" and app

    text, pid = httpx.get(f"http://127.0.0.1:{wait_for(running)['port']}", **LOOPBACK).text.split()
    return text, int(pid)


@pytest.mark.parametrize(
    ("program", "source"),
    [
        pytest.param(sys.executable, PYTHON_APP, id="python"),
        pytest.param("node", NODE_APP, id="node", marks=pytest.mark.full),
    ],
)
def test_the_app_runs_beside_the_users_own_though_its_port_is_in_its_code(site, program, source):
    desk = site.desk
    desk.write("app", source.replace("PORT", str(free_port())))
    task = done_in_worktree(desk, {"a.txt": "first"})
    address = f"tasks/{task}/worktree/app"
    assert site.user.post(address).json() == {"app": None}
    assert failure(site.agent.post(address))[0] == 403

    own = site.user.post("apps", json={"command": [program, str(desk.root / "app")]}).json()
    before = shown_by(site)
    copy = site.user.post(address).json()["app"]
    assert copy["command"][1] == str(folder_of(desk, task) / "app")
    assert shown_by(site, taskId=task)[0] == "first"
    assert site.user.post(address).json()["app"]["id"] == copy["id"]
    assert [app["id"] for app in site.user.get("apps").json()["apps"]] == [own["id"]]

    desk.deny(task)
    with worktree_round(desk, task) as there:
        there.write("a.txt", "second")
    site.user.post(address).raise_for_status()
    text, pid = shown_by(site, taskId=task)
    assert (text, shown_by(site)) == ("second", before)

    desk.accept(task)
    wait_for(lambda: not psutil.pid_exists(pid), "the copy to end with its worktree")
    assert shown_by(site) == before


def drive_of(site, task):
    return f"{site.server.url}__annotask/worktree-files/{site.desk.task(task)['worktree']['id']}"


def test_the_drive_serves_one_worktree_and_a_save_joins_its_task(site, tmp_path):
    desk, user = site.desk, site.user
    desk.write(".env", "KEY=1")
    task, other = (done_in_worktree(desk, {"a.txt": text}) for text in ("theirs", "other"))
    drive, folder = drive_of(site, task), folder_of(desk, task)
    (tmp_path / "far.txt").write_text("far")
    (folder / "far").symlink_to(tmp_path)
    assert user.get(f"{drive}/a.txt").json()["content"] == "theirs"
    assert sorted(one["name"] for one in user.get(drive).json()["content"]) == ["a.txt", "far"]
    refusals = [
        user.get(f"{drive}/.env"),
        user.get(f"{drive}/%2e%2e/{folder_of(desk, other).name}/a.txt"),
        user.get(f"{drive}-none/a.txt"),
        user.get(f"{drive}/far/far.txt"),
        user.delete(drive),
        user.patch(f"{drive}/a.txt", json={"path": "a.txt"}),
        site.agent.get(f"{drive}/a.txt"),
        site.server.client().get(f"{drive}/a.txt"),
    ]
    assert [reply.status_code for reply in refusals] == [404, 404, 404, 403, 400, 404, 403, 403]
    assert user.get(f"{site.server.url}api/contents/{site.name}/.env").status_code == 404

    user.put(
        f"{drive}/é 1.txt", json={"type": "file", "format": "text", "content": "by hand"}
    ).raise_for_status()
    user.post(f"{drive}/é 1.txt/checkpoints").raise_for_status()
    user.patch(f"{drive}/é 1.txt", json={"path": f"{folder.name}/é 2.txt"}).raise_for_status()
    assert paths(desk.review(task)) == ["a.txt", "é 2.txt"]
    assert not (desk.root / "é 2.txt").exists()
    desk.accept(task)
    assert desk.read("é 2.txt") == "by hand"
    assert user.get(f"{drive}/a.txt").status_code == 404


def test_a_notebook_on_the_drive_has_its_kernel_in_the_worktree(site):
    desk, user = site.desk, site.user
    notebooks.save(desk, "x = 1", path="sub/n.ipynb")
    task = done_in_worktree(desk, {"a.txt": "theirs"})
    folder, sessions = folder_of(desk, task), f"{site.server.url}api/sessions"
    body = {"path": f"Worktree:{folder.name}/sub/n.ipynb", "type": "notebook", "name": "n.ipynb"}
    session = user.post(sessions, json=body).raise_for_status().json()
    children = psutil.Process(site.server.process.pid).children()
    [kernel] = [child for child in children if session["kernel"]["id"] in " ".join(child.cmdline())]
    assert (kernel.cwd(), kernel.environ()["JPY_SESSION_NAME"]) == (f"{folder}/sub", f"{folder}/sub/n.ipynb")

    user.delete(f"tasks/{task}").raise_for_status()
    wait_for(lambda: not user.get(sessions).json() and not folder.exists(), "the kernel to end")
    assert "no such worktree" in user.post(sessions, json=body).text
