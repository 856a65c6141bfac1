"""`annotask demo`, with these tests as the reviewer."""

import os
import re
import signal
import socket
from types import SimpleNamespace

import httpx
import nbformat
import psutil
import pytest

from annotask_jupyter.demo import copy_sample, tour
from annotask_jupyter.demo.jobs import JOBS
from tests.apps.driver import Apps, is_alive
from tests.cli.program import Cli
from tests.support.ports import free_port
from tests.support.projects import png_url
from tests.support.server import wait_for


def demo_command():
    return "demo", "--no-browser", f"--port={free_port()}"


class Reviewer:
    def __init__(self, output, root):
        self.root = root
        self.url, base, token = re.search(r"Open ((\S+)/lab\?token=(\w+))", output).groups()
        headers = {"Authorization": f"token {token}"}
        self.http = httpx.Client(
            base_url=f"{base}/__annotask/api/", headers=headers, timeout=60, trust_env=False
        )

    def page(self, path="/"):
        [app] = self.http.get("apps").json()["apps"]
        return Apps(SimpleNamespace(user=self.http)).browser(app).get(path).text

    def pin(self, tag, note):
        """A task at the file and line that the page's own stamp gives."""
        stamp = rf"data-annotask-file=(\S+) data-annotask-line=(\d+)[^>]*{tag}"
        file, line = re.search(stamp, self.page()).groups()
        task = {"type": "annotation", "description": note, "file": file, "line": int(line), "route": "/"}
        return self.http.post("tasks", json=task).json()["id"]

    def pin_cell(self, cell_id, note, kind="annotation"):
        task = {"type": kind, "description": note, "file": "tour.ipynb", "cell": {"id": cell_id}}
        return self.http.post("tasks", json=task).raise_for_status().json()["id"]

    def changed_cells(self, task_id):
        self.await_status(task_id, "review")
        review = self.get(f"{task_id}/review")
        [file] = review["files"]
        cells = {cell["id"]: cell for cell in file["notebook"]["cells"]}
        return cells, [warning["code"] for warning in review["warnings"]]

    def prepared(self, word):
        return next(
            task["id"] for task in self.http.get("tasks").json()["tasks"] if word in task["description"]
        )

    def opened(self, word):
        """A prepared task, given the picture that the UI takes when it is opened."""
        task_id = self.prepared(word)
        assert "before picture" in self.await_message(task_id)[0]["content"]
        assert self.get(task_id)["status"] == "pending"
        self.update(
            task_id, screenshot=self.http.post("screenshots", json={"data": png_url()}).json()["filename"]
        )
        return task_id

    def await_status(self, task_id, status):
        return wait_for(lambda: (task := self.get(task_id))["status"] == status and task, status)

    def get(self, path):
        return self.http.get(f"tasks/{path}").json()

    def update(self, task_id, **changes):
        self.http.patch(f"tasks/{task_id}", json=changes).raise_for_status()

    def await_message(self, task_id):
        return wait_for(lambda: self.get(f"{task_id}/messages")["messages"], "a message")


@pytest.fixture(scope="module")
def reviewer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with Cli(folder).running(*demo_command(), "--dir=my démo") as demo:
        yield Reviewer(demo.await_text("Ctrl-C"), folder / "my démo")


def test_it_opens_with_a_guide_and_a_task_to_review(reviewer):
    assert httpx.get(reviewer.url, trust_env=False, follow_redirects=True).is_success
    assert "Try it:" in reviewer.page()
    task = reviewer.await_status(reviewer.opened("distances"), "review")
    assert "scripted" in task["resolution"]
    review = reviewer.get(f"{task['id']}/review")
    assert [round_["agent"] for round_ in review["rounds"]] == ["Scripted demo agent"]
    assert [file["path"] for file in review["files"]] == ["templates/partials/trail_card.html"]
    assert ">6.4 km<" in reviewer.page()


def test_the_agent_follows_the_answer_to_its_question(reviewer):
    task = reviewer.await_status(reviewer.opened("colour"), "needs_info")
    [asked] = task["agent_feedback"]
    [question] = asked["questions"]
    answer = {"answered_at": 1, "answers": [{"id": question["id"], "value": "Light to dark teal"}]}
    reviewer.update(task["id"], status="in_progress", agent_feedback=[asked | answer])
    reviewer.await_status(task["id"], "review")
    review = reviewer.get(f"{task['id']}/review")
    assert ([file["path"] for file in review["files"]], review["unattributed"]) == (["static/style.css"], [])
    assert ".badge.hard { background: #17565a" in reviewer.page("/static/style.css")


def test_the_guides_pin_is_done_then_tried_another_way_then_left_to_a_real_agent(reviewer):
    note = re.search(r"<q[^>]*>(.*?)</q>", reviewer.page())[1]
    task_id = reviewer.pin('class="button"', note)
    reviewer.await_status(task_id, "review")
    assert "background: #ffc978" in reviewer.page("/static/style.css")

    reviewer.update(task_id, status="denied", feedback="Too loud")
    reviewer.await_status(task_id, "review")
    assert "background: #ffc978" not in reviewer.page("/static/style.css")

    reviewer.update(task_id, status="denied", feedback="No")
    assert "tried every fix" in reviewer.await_message(task_id)[0]["content"]
    assert reviewer.get(task_id)["status"] == "denied"
    assert reviewer.http.post(f"tasks/{task_id}/revert", json={}).json()["reverted"] == ["static/style.css"]
    assert "background: #2a6266" in reviewer.page("/static/style.css")


def test_other_requests_are_refused_without_being_claimed(reviewer):
    others = [reviewer.pin("source-tag=h1", "Make it red"), reviewer.pin('class="lead"', "Fix the typo")]
    for task_id in others:
        reviewer.await_message(task_id)
    reviewer.update(others[0], description="Make it blue")
    reviewer.await_status(reviewer.pin("source-tag=h1", "Fix the typo"), "review")
    assert "Find your next trail" in reviewer.page()
    for task_id in others:
        [message] = reviewer.await_message(task_id)
        assert message["content"].startswith("Scripted demo agent: I am a script")
        assert (reviewer.get(task_id)["status"], reviewer.get(f"{task_id}/review")["rounds"]) == (
            "pending",
            [],
        )


def test_the_tours_task_waits_for_the_grant_and_is_not_run_without_it(reviewer):
    task_id = reviewer.prepared("weekdays")
    assert "whether I may run" in reviewer.await_message(task_id)[0]["content"]
    assert reviewer.http.get("notebooks/grant").json()["requestedFor"] == "tour.ipynb"
    assert reviewer.get(task_id)["status"] == "pending"
    reviewer.http.put("notebooks/grant", json={"allow": False}).raise_for_status()
    cells, warnings = reviewer.changed_cells(task_id)
    assert (list(cells), cells["weekdays"]["outputsChanged"], warnings) == (
        ["weekdays"],
        False,
        ["stale_outputs"],
    )
    assert "could not rerun" in reviewer.get(task_id)["resolution"]


def test_the_tours_pins_are_edited_and_run(reviewer):
    reviewer.http.put("notebooks/grant", json={"allow": True}).raise_for_status()
    other = reviewer.pin_cell("monthly", "Make it red")
    cells, warnings = reviewer.changed_cells(reviewer.pin_cell("monthly", "Why is March doubled?"))
    assert (cells["combine"]["sourceChanged"], cells["monthly"]["outputsChanged"], warnings) == (
        True,
        True,
        [],
    )
    cells, _ = reviewer.changed_cells(reviewer.pin_cell("takings", "KeyError", "error_fix"))
    assert "Tickets brought in" in cells["takings"]["after"]["outputs"][0]["text"]
    assert "I am a script" in reviewer.await_message(other)[0]["content"]


def test_every_cell_fix_fits_the_tour_after_any_other():
    sources = {cell.id: cell.source for cell in nbformat.read(tour.SOURCE, as_version=4).cells}
    for job in tour.CELL_JOBS:
        for fix in (*job.fixes, job.fixes[0]):
            sources[job.cell] = job.edited(sources[job.cell], fix)
            assert job.edited(sources[job.cell], fix) is None
        assert job.shows_in in sources


def test_every_fix_fits_the_sample_after_any_other(root):
    copy_sample(root)
    for job in JOBS:
        for fix in (*job.fixes, job.fixes[0]):
            (root / job.file).write_text(job.edited(root, fix))
            assert job.edited(root, fix) is None
        assert job.line(root)


@pytest.mark.parametrize(
    "ending", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.full)], ids=["ctrl-c", "sigterm"]
)
def test_it_leaves_nothing_behind(tmp_path, ending):
    folders = {"TMPDIR": tmp_path / "temp", "JUPYTER_DATA_DIR": tmp_path / "data"}
    folders["TMPDIR"].mkdir()
    environment = os.environ | {name: str(folder) for name, folder in folders.items()}
    with Cli(tmp_path).running(*demo_command(), env=environment) as demo:
        demo.await_text("Scripted demo agent")
        started = [child.pid for child in psutil.Process(demo.process.pid).children(recursive=True)]
        demo.process.send_signal(ending)
        assert demo.process.wait(60) == 0
        assert "Traceback" not in demo.output
    assert len(started) >= 2
    wait_for(lambda: not any(map(is_alive, started)), "the demo's processes to end")
    assert [*folders["TMPDIR"].iterdir(), *folders["JUPYTER_DATA_DIR"].glob("annotask/*")] == []


@pytest.mark.full
def test_a_folder_with_the_users_files_and_a_taken_port_are_refused(root):
    (root / "app.py").write_text("mine")
    assert "is not empty" in Cli(root)(*demo_command(), "--dir=.", code=1).stderr
    assert [(file.name, file.read_text()) for file in root.iterdir()] == [("app.py", "mine")]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is" in Cli(root)("demo", "--no-browser", f"--port={port}", code=1).stderr


@pytest.mark.full
def test_a_named_folder_is_kept_and_taken_up_again(root):
    listings = []
    for _ in range(2):
        with Cli(root).running(*demo_command(), "--dir=.", "--no-agent") as demo:
            listings.append(Reviewer(demo.await_text("Ctrl-C"), root).http.get("tasks").json()["tasks"])
    assert [task["status"] for task in listings[0]] == ["pending"] * 3
    assert listings[1] == listings[0]
