"""Two servers on one project keep one set of rules, and each goes on when the other stops."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from copy import copy

import pytest

from annotask_jupyter.workflows.remote import server_for
from tests.agents import staging
from tests.support.server import failure, wait_for
from tests.swarms import hive

pytestmark = pytest.mark.full


def on(server, driver):
    (other := copy(driver)).move_to(server)
    return other


def named_in_server_file(root):
    file = root / ".annotask/server.json"
    return file.exists() and json.loads(file.read_text())["pid"]


@pytest.mark.parametrize("is_killed", [False, True])
def test_tasks_runs_and_terminals(tmp_path, is_killed):
    with staging.serve(tmp_path) as one, staging.serve(tmp_path) as two, closing(staging.Stage(one)) as first:
        earliest, second = first.create(), on(two, first)
        with ThreadPoolExecutor(4) as pool:
            tasks = [earliest, *pool.map(lambda stage: stage.create(), [first, second] * 10)]
        for stage in (first, second):
            assert {task["id"] for task in stage.get("tasks")["tasks"]} == set(tasks)

        first.script('Path("a.txt").write_text("a"); leave_children(); pause()', staging.DONE)
        run = second.start(earliest)
        second.paused()
        again = first.user.post("runs", json={"task_id": earliest})
        assert failure(again)[:2] == (409, "task_already_running")
        assert "another Jupyter server" in failure(first.user.delete(f"agent/spawn/{run['id']}"))[2]
        assert first.start(tasks[1])["state"] == "queued"

        made = second.user.post("terminals", json={"agentProvider": "shell", "start": True}).json()
        path = f"terminals/{made['terminalId']}"
        assert [terminal["lifecycleState"] for terminal in first.get("terminal-snapshots")] == ["running"]
        for refusal in (first.user.delete(path), first.user.post(f"{path}/input", json={"data": "x"})):
            assert "another Jupyter server" in failure(refusal)[2]

        assert named_in_server_file(first.root) == two.process.pid
        two.process.kill() if is_killed else two.stop()
        two.process.wait()
        first.noted("start-1")
        assert first.survivors == []
        assert first.ended(tasks[1])["state"] == "done"
        assert first.ended(earliest)["problem"]["cause"] == "interrupted"
        assert (first.status(earliest), first.changed(earliest)) == ("pending", ["a.txt"])
        assert first.changed(tasks[1]) == []
        assert server_for(first.root).token == one.token
        if not is_killed:
            wait_for(lambda: named_in_server_file(first.root) == one.process.pid, "server.json")
        first.user.delete(path).raise_for_status()
        assert first.get("terminal-snapshots") == []


def test_a_swarm_stays_with_the_server_that_started_it(tmp_path):
    with hive.serve(tmp_path) as one, hive.serve(tmp_path) as two:
        first = hive.Hive(one, "First", "Second")
        workers = first.start()
        first.wait_until("working", "working")
        second = on(two, first)
        second.wait_until("working", "working")
        assert second.post("swarm").status_code == 409
        first.player(workers[0]).report(left="left\n")
        second.wait_until("review", "working")
        one.stop()
        second.wait_until("review", "paused")
        second.post("swarm/resume").raise_for_status()
        second.wait_until("review", "working")
        first.desk.close()
