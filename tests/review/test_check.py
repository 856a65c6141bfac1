import json
import os

import psutil
import pytest

from annotask_jupyter.workflows import checks
from annotask_jupyter.workflows.lookup import BY_NAME
from tests.support.projects import Desk, codes, paths, refused
from tests.support.server import JupyterServer, wait_for

# It writes all the time, until the test makes the file `../go`.
BUSY = "echo $$ > ../pid; until [ -e ../go ]; do date +%N >> report.txt; sleep 0.01; done"


@pytest.fixture
def host(root):
    """The project as a server holds it. The `desk` is then another process to it."""
    held = Desk(root)
    checks.install(held.project)
    held.project.watch()
    yield held
    held.close()


def set_check(desk, command, **more):
    desk.user("agents.set_settings", changes={"checkCommand": command, **more})


def submitted(desk, content="fixed"):
    with desk.round(task := desk.create()):
        desk.write("a.txt", content)
    return task


def check_in(desk, task, *states):
    def found():
        check = desk.review(task)["rounds"][-1]["check"]
        return check if check and check["state"] in states else None

    return wait_for(found, f"the check to be {states}")


def written_pid(desk):
    file = desk.root.parent / "pid"
    return int(wait_for(lambda: file.exists() and file.read_text()))


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_each_round_keeps_its_result_and_a_failure_warns_agents_too(desk, host):
    set_check(desk, "cat a.txt; echo ' and more' >&2; grep -q right a.txt")
    task = submitted(desk, "wrong")
    assert check_in(desk, task, "failed")["output"] == "wrong and more"
    seen = BY_NAME["review.get"].tool.show(desk.agent("review.get", task_id=task), None)
    assert codes(seen) == ["check_failed"]
    assert "exit code 1" in seen["warnings"][0]["message"]
    assert seen["rounds"][0]["check"]["output"] == "wrong and more"

    desk.deny(task)
    with desk.round(task):
        desk.write("a.txt", "right")
    assert not checks.wait_for(host.project, task).failed
    review = desk.review(task)
    assert ([one["check"]["state"] for one in review["rounds"]], codes(review)) == (["failed", "passed"], [])


def test_only_submitted_rounds_are_checked_and_only_the_reviewer_asks(desk, host):
    task = submitted(desk)
    assert checks.wait_for(host.project, task) is None
    with refused("conflict", "no check command"):
        desk.user("review.check", task_id=task)
    set_check(desk, "true")
    desk.claim(task)
    with refused("conflict", "no finished round"):
        desk.user("review.check", task_id=task)
    desk.agent("tasks.update", task_id=task, blocked_reason="No way")
    assert checks.wait_for(host.project, task) is None
    with refused("forbidden"):
        desk.agent("review.check", task_id=task)


def test_the_result_says_when_the_files_have_changed_since(desk):
    set_check(desk, "date +%N > coverage.xml")
    task = submitted(desk)
    first = desk.user("review.check", task_id=task)["check"]
    assert (first["changedMeanwhile"], first["laterEdits"]) == (["coverage.xml"], False)
    assert not check_in(desk, task, "passed")["changedSince"]
    desk.write("a.txt", "edited by hand")
    assert check_in(desk, task, "passed")["changedSince"]
    desk.write("a.txt", "fixed")
    assert not check_in(desk, task, "passed")["changedSince"]
    assert paths(desk.review(task)) == ["a.txt"]
    desk.undo(task)
    assert check_in(desk, task, "passed")["changedSince"]
    again = desk.user("review.check", task_id=task)["check"]
    assert (again["laterEdits"], check_in(desk, task, "passed")["changedSince"]) == (True, False)


def test_a_claim_ends_the_check_so_that_its_files_are_in_no_round(desk, host):
    set_check(desk, BUSY)
    first, second = submitted(desk), desk.create()
    pid = written_pid(desk)
    wait_for((desk.root / "report.txt").exists)
    with desk.round(second):
        assert is_gone(pid)
        desk.write("b.txt", "the second task's")
        wait_for(lambda: check_in(desk, first, "waiting")["waitsFor"] == second)
        assert checks.wait_for(host.project, first) is None
    (desk.root.parent / "go").touch()
    assert check_in(desk, first, "passed")["laterEdits"]
    check_in(desk, second, "passed")
    review = desk.review(second)
    assert (paths(review), review["unattributed"], paths(desk.review(first))) == (["b.txt"], [], ["a.txt"])


def test_a_check_stops_on_request_for_the_next_round_and_with_its_task(desk, host):
    set_check(desk, BUSY)
    task = submitted(desk)
    pid = written_pid(desk)
    host.user("review.stop_check", task_id=task)
    check_in(desk, task, "stopped")
    wait_for(lambda: is_gone(pid))

    host.user("review.check", task_id=task, wait=False)
    check_in(desk, task, "running")
    desk.deny(task)
    (desk.root.parent / "pid").unlink(missing_ok=True)
    with desk.round(task):
        wait_for(lambda: "next round" in (desk.review(task)["rounds"][0]["check"]["message"] or ""))
        (desk.root.parent / "pid").unlink(missing_ok=True)
    pid = written_pid(desk)
    host.user("tasks.delete", task_id=task)
    wait_for(lambda: is_gone(pid))


def test_the_time_limit_ends_everything_that_the_check_started(desk):
    set_check(desk, "sleep 600 & echo $! > ../pid; echo begun; sleep 600", checkSeconds=1)
    check = desk.user("review.check", task_id=(task := submitted(desk)))["check"]
    assert (check["state"], check["output"]) == ("timed_out", "begun")
    assert codes(desk.review(task)) == ["check_failed"]
    assert is_gone(written_pid(desk))


@pytest.mark.parametrize("command", ["no-such-program -q", "./a.txt", "a\0b"])
def test_a_check_that_cannot_run_is_not_the_agents_failure(desk, command):
    set_check(desk, command)
    check = desk.user("review.check", task_id=(task := submitted(desk)))["check"]
    assert (check["state"], codes(desk.review(task))) == ("not_run", [])
    assert check["message"]


def test_output_is_bounded_plain_and_without_secrets(desk, monkeypatch):
    monkeypatch.setenv("JUPYTER_TOKEN", "the-servers-own-login")
    monkeypatch.setenv("SHOP_PASSWORD", "correct horse")
    desk.user("monitor.configure", credentials={"bearerToken": "battery-staple"}, validateCredentials=False)
    set_check(
        desk,
        r'echo "first [$JUPYTER_TOKEN] $SHOP_PASSWORD" battery"-"staple; yes | head -c 10000000;'
        r" printf '1%%\r2%%\r\033[31mlast\033[0m \377\r\n'; read -r nothing; sleep 600 &",
    )
    check = desk.user("review.check", task_id=submitted(desk))["check"]
    assert check["state"] == "passed"
    assert check["output"].startswith("first [] REDACTED REDACTED\ny\n")
    assert check["output"].endswith("y\nlast \ufffd")
    assert len(check["output"]) < 21_000


@pytest.mark.full
def test_a_killed_server_leaves_its_results_and_no_running_check(desk):
    set_check(desk, "echo broken; false")
    failed = desk.create()
    with JupyterServer(desk.root) as server:
        agent = server.agent
        for status in ("in_progress", "review"):
            agent.patch(f"tasks/{failed}", content=json.dumps({"status": status})).raise_for_status()
        check_in(desk, failed, "failed")
        set_check(desk, BUSY)
        cut_short = submitted(desk)
        pid = written_pid(desk)
        assert os.getsid(pid) != os.getsid(server.process.pid)
        server.process.kill()
        server.process.wait()
    wait_for(lambda: is_gone(pid))
    assert "stopped before" in check_in(desk, cut_short, "not_run")["message"]
    (desk.root.parent / "go").touch()
    with JupyterServer(desk.root) as server:
        assert server.user.get(f"tasks/{failed}/review").json()["rounds"][0]["check"]["output"] == "broken"
        assert server.user.post(f"tasks/{cut_short}/check", json={}).json()["check"]["state"] == "passed"


def test_a_task_whose_agent_has_long_been_silent_does_not_hold_it_back(desk, host, monkeypatch):
    set_check(desk, "echo made > report.txt")
    desk.claim(stuck := desk.create())
    task = submitted(desk)
    wait_for(lambda: check_in(desk, task, "waiting")["waitsFor"] == stuck)
    monkeypatch.setattr(checks, "SILENT_MS", 0)
    check_in(desk, task, "passed")
    with desk.project.lock():
        desk.write("late.txt", "its agent was only slow")
    review = desk.review(stuck)
    assert (paths(review), paths(review, "unattributed")) == (["late.txt"], ["a.txt", "report.txt"])
