"""The server as a swarm's coordinator."""

from contextlib import ExitStack, closing
from urllib.parse import quote

import pytest

from annotask_jupyter.workflows.swarms.briefs import report_in
from tests.agents.staging import SECRET, is_alive
from tests.support.projects import refused
from tests.support.server import failure, wait_for
from tests.swarms.hive import COORDINATOR, TENTACLE, Hive, serve

FULL = pytest.mark.full


@pytest.fixture(scope="module")
def puppet_server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("puppets"), ANNOTASK_MAX_PERMISSION="default") as server:
        yield server


@pytest.fixture
def hive_of(puppet_server):
    with ExitStack() as stack:
        yield lambda *todos, server=puppet_server, **more: stack.enter_context(
            closing(Hive(server, *todos, **more))
        )


@pytest.mark.parametrize(
    ("message", "changes"),
    [
        ("DONE: Added `x`.", {"status": "review", "resolution": "Added `x`."}),
        ("**Done:** two\nlines", {"status": "review", "resolution": "two\nlines"}),
        ("DONE - `a` is fixed", {"status": "review", "resolution": "`a` is fixed"}),
        ("`DONE:` fixed", {"status": "review", "resolution": "fixed"}),
        ("DONE: .env is ignored", {"status": "review", "resolution": ".env is ignored"}),
        ("done.", {"status": "review", "resolution": "The worker said only that it is done."}),
        ("blocked: not DONE: no key", {"status": "blocked", "blocked_reason": "not DONE: no key"}),
    ],
)
def test_a_report_is_read_as_agents_write_it(message, changes):
    assert report_in(message) == changes


@pytest.mark.parametrize("message", ["Done with the first file", "Not DONE: yet", "DONEISH", "Hello"])
def test_other_news_is_no_report(message):
    with refused("validation_failed", "Start it with"):
        report_in(message)


def test_items_past_the_limit_wait_and_done_and_blocked_free_a_place(hive_of):
    hive = hive_of("First", "[x] Old", "Second")
    hive.desk.write("app.txt", "uncommitted\n")
    hive.user.patch("agent/settings", json={"changes": {"providerId": "claude-local", "autoRun": True}})
    hive.desk.user(
        "monitor.configure", credentials={"bearerToken": "battery-staple"}, validateCredentials=False
    )
    first, second = hive.start(maxWorkers=1)
    assert [(one["terminalId"], one["todoIndex"], one["todoText"]) for one in (first, second)] == [
        (f"{TENTACLE}-swarm-0", 0, "First"),
        (f"{TENTACLE}-swarm-2", 2, "Second"),
    ]
    hive.wait_until("working", "queued")
    assert failure(hive.post("swarm"))[:2] == (409, "conflict")
    assert failure(hive.user.post("runs", json={"task_id": second["taskId"]}))[1] == "task_already_running"

    one = hive.player(first)
    assert (one.folder / "app.txt").read_text() == "uncommitted\n"
    assert all(part in one.prompt for part in ("First", COORDINATOR, first["taskId"]))
    assert "{{" not in one.prompt
    assert one.say("Halfway there").status_code == 400
    assert one.request("PATCH", f"tasks/{second['taskId']}", status="in_progress").status_code == 403
    with hive.server.client(hive.server.agent_key(hive.name)) as outsider:
        forged = {"content": "DONE: x", "fromTerminalId": first["terminalId"]}
        assert outsider.post(f"channels/{quote(COORDINATOR)}/messages", json=forged).status_code == 409
    one.say(f"DONE: Used {SECRET} and battery-staple.").raise_for_status()
    (one.folder / "late.txt").write_text("written after the report\n")
    one.hook("stop")
    hive.wait_until("review", "working")
    assert (hive.changed(first), is_alive(one.pid)) == (["late.txt"], False)
    assert hive.task(first)["resolution"].startswith("Used ")
    assert SECRET not in hive.task(first)["resolution"]
    assert "battery-staple" not in hive.task(first)["resolution"]

    hive.update(first, status="denied", feedback="Make it shorter").raise_for_status()
    hive.wait_until("queued", "working")
    hive.player(second).report("BLOCKED: No key.")
    assert hive.wait_until("working", "blocked")[1]["detail"] == "No key."
    again = hive.player(first)
    assert one.session in " ".join(again.args)
    assert "Make it shorter" in again.prompt
    again.report(late="short\n")
    hive.wait_until("review", "blocked")
    assert not (hive.desk.root / "late.txt").exists()

    hive.update(first, status="accepted").raise_for_status()
    hive.wait_until("accepted", "blocked")
    assert hive.desk.read("late.txt") == "short\n"
    assert hive.todo_file.read_text() == "- [x] First\n- [x] Old\n- [ ] Second\n"
    assert list(hive.terminals) == [second["terminalId"]]
    assert hive.task(first)["createdBy"] == {"role": "user"}
    assert hive.user.get("runs").json()["runs"] == []


def test_a_refusal_names_its_cause_and_makes_nothing(hive_of):
    hive = hive_of("First", "[x] Old", repository=False)
    shared = {"workspaceMode": "shared"}
    for path, body, status, cause in [
        ("swarm", {}, 400, "git init"),
        ("swarm", shared | {"agentProvider": "shell"}, 400, "agentProvider"),
        ("swarm", shared | {"agentProvider": "codex"}, 409, "not on the PATH"),
        ("swarm", shared | {"permissionMode": "bypass"}, 403, "ANNOTASK_MAX_PERMISSION"),
        ("swarm", shared | {"todoItemIndices": [1]}, 400, "no open todo"),
        ("swarm", shared | {"todoItemIndices": []}, 400, "no open todo"),
        ("swarm", shared | {"todoItemIndices": [0, -1]}, 400, "no todo -1"),
        ("swarm", shared | {"todoItemIndices": ["0"]}, 400, "todoItemIndices"),
        ("swarm", shared | {"todoItemIndices": [0], "expectedKeys": ["other"]}, 409, "has changed"),
        ("todo/solve", {"itemIndex": 1}, 400, "done already"),
        ("todo/solve", {"itemIndex": 5}, 404, "no todo 5"),
        ("todo/solve", {"itemIndex": 0, "expectedText": "Other"}, 409, "has changed"),
        ("swarm/stop", {}, 404, "no swarm"),
    ]:
        got, _, message = failure(hive.post(path, **body))
        assert (got, cause in message) == (status, True), (body, message)
    hive.todo_file.write_text("".join(f"- [ ] Item {number}\n" for number in range(101)))
    assert "at most 100" in failure(hive.post("swarm", **shared))[2]
    hive.todo_file.unlink()
    assert hive.post("swarm", **shared).status_code == 404
    assert (hive.desk.tasks(), hive.workers, hive.terminals) == ({}, [], {})


def test_one_todo_is_solved_in_the_folder_and_its_worker_can_exit_and_resume(hive_of):
    hive = hive_of("First", "Second", repository=False)
    hive.desk.write(".annotask/prompts/swarm-worker.md", "Our way: {{todoItemText}}. {{commitGuidance}}")
    reply = hive.post("todo/solve", itemIndex=1)
    worker = reply.json()
    expected = {"terminalId": f"{TENTACLE}-todo-1", "tentacleId": TENTACLE, "itemIndex": 1}
    assert (reply.status_code, worker) == (201, worker | expected | {"workspaceMode": "shared"})
    assert hive.post("todo/solve", itemIndex=1).status_code == 409
    player = hive.player(worker)
    assert player.prompt.strip().startswith("Our way: Second. Do not commit")
    assert COORDINATOR in player.prompt
    (hive.desk.root / "half.txt").write_text("half\n")
    player.hook("stop")
    assert "without a report" in hive.wait_until("waiting")[0]["detail"]

    hive.user.post(f"terminals/{quote(worker['terminalId'])}/input", json={"data": "3\r"})
    assert "exited with code 3" in hive.wait_until("paused")[0]["detail"]
    assert hive.task(worker)["status"] == "pending"
    hive.post("swarm/resume").raise_for_status()
    hive.player(worker).report(rest="rest\n")
    hive.wait_until("review")
    assert hive.changed(worker) == ["half.txt", "rest.txt"]


@FULL
def test_a_question_frees_the_place_and_only_the_reviewer_sends_work_back(hive_of):
    hive = hive_of("First")
    (worker,) = hive.start()
    player, task = hive.player(worker), f"tasks/{worker['taskId']}"
    player.request("PATCH", task, questions=[{"id": "q", "text": "Which?"}]).raise_for_status()
    player.hook("stop")
    wait_for(lambda: not is_alive(player.pid))
    hive.wait_until("blocked")
    (asked,) = hive.task(worker)["agent_feedback"]
    answered = asked | {"answers": [{"id": "q", "value": "The blue one"}]}
    # From another process, as a notebook would.
    hive.desk.user("tasks.update", task_id=worker["taskId"], status="in_progress", agent_feedback=[answered])
    player = hive.player(worker)
    assert "The blue one" in player.prompt
    player.report(blue="blue\n")
    hive.wait_until("review")
    assert hive.changed(worker) == ["blue.txt"]

    hive.desk.agent("tasks.update", task_id=worker["taskId"], status="denied", feedback="Again")
    hive.wait_until("paused")
    assert hive.terminals[worker["terminalId"]]["lifecycleState"] == "stopped"


@FULL
def test_stopping_pauses_all_and_a_terminal_resumed_by_hand_claims_its_task(hive_of):
    hive = hive_of("First", "Second", "Third")
    first, second, third = hive.start(maxWorkers=1)
    player = hive.player(first)
    (player.folder / "kept.txt").write_text("kept\n")
    stopped = hive.post("swarm/stop").json()["workers"]
    assert ([one["state"] for one in stopped], is_alive(player.pid)) == (["paused"] * 3, False)
    assert {task["status"] for task in hive.desk.tasks().values()} == {"pending"}

    hive.user.post(f"terminals/{quote(first['terminalId'])}/resume").raise_for_status()
    hive.wait_until("working", "paused", "paused")
    hive.player(first).report(more="more\n")
    hive.wait_until("review", "paused", "paused")
    assert hive.changed(first) == ["kept.txt", "more.txt"]

    assert hive.post("swarm", todoItemIndices=[0, 1]).status_code == 409
    assert [one["taskId"] for one in hive.start(maxWorkers=1)] == [second["taskId"], third["taskId"]]
    player = hive.player(second)
    hive.user.delete(f"tasks/{second['taskId']}").raise_for_status()
    hive.wait_until("review", "working")
    assert not is_alive(player.pid)
    player = hive.player(third)
    hive.user.delete(f"terminals/{quote(third['terminalId'])}").raise_for_status()
    hive.wait_until("review", "paused")
    hive.post("swarm/resume", taskId=third["taskId"]).raise_for_status()
    assert hive.player(third).folder == player.folder


@FULL
def test_an_agent_that_never_ends_its_turn_is_closed_after_its_report(hive_of):
    hive = hive_of("First", "Second", repository=False)
    first, _ = hive.start(workspaceMode="shared")
    hive.wait_until("working", "queued")
    hive.player(first).say("DONE: Done.").raise_for_status()
    hive.wait_until("review", "working")


@FULL
def test_two_workers_on_one_line_conflict_and_lose_nothing(hive_of):
    hive = hive_of("First", "Second")
    workers = hive.start()
    players = [hive.player(worker) for worker in workers]
    for player, text in zip(players, ("first\n", "second\n"), strict=True):
        player.report(app=text)
    hive.wait_until("review", "review")
    assert [hive.update(worker, status="accepted").status_code for worker in workers] == [200, 409]
    hive.wait_until("accepted", "review")
    assert (hive.desk.read("app.txt"), (players[1].folder / "app.txt").read_text()) == ("first\n", "second\n")
    assert hive.todo_file.read_text() == "- [x] First\n- [ ] Second\n"

    hive.user.post(f"tasks/{workers[1]['taskId']}/worktree/update", json={}).raise_for_status()
    again = hive.player(workers[1])
    assert ("clashed" in again.prompt, (again.folder / "app.txt").read_text()) == (True, "first\n")
    again.report(app="first\nsecond\n")
    hive.wait_until("accepted", "review")
    hive.update(workers[1], status="accepted").raise_for_status()
    assert hive.desk.read("app.txt") == "first\nsecond\n"


@FULL
@pytest.mark.parametrize("is_killed", [False, True])
def test_it_waits_for_a_free_terminal_and_starts_nothing_unasked_after_a_restart(
    hive_of, tmp_path, is_killed
):
    with serve(tmp_path, OCTOGENT_MAX_TERMINAL_SESSIONS="1") as server:
        hive = hive_of("First", "Second", server=server)
        first, second = hive.start()
        hive.wait_until("working", "queued")
        player = hive.player(first)
        (player.folder / "before.txt").write_text("before\n")
        if is_killed:
            server.process.kill()
            server.process.wait()
    with serve(tmp_path, OCTOGENT_MAX_TERMINAL_SESSIONS="1") as server:
        hive.move_to(server)
        assert {one["detail"] for one in hive.wait_until("paused", "paused")} == {"Jupyter's server stopped."}
        assert (hive.task(first)["status"], is_alive(player.pid)) == ("pending", False)
        hive.post("swarm/resume").raise_for_status()
        again = hive.player(first)
        assert player.session in " ".join(again.args)
        again.report(after="after\n")
        hive.player(second).report()
        hive.wait_until("review", "review")
        assert hive.changed(first) == ["after.txt", "before.txt"]


@FULL
def test_a_worker_that_is_stopped_during_its_set_up_starts_no_agent(hive_of):
    hive = hive_of("First")
    hive.desk.user("isolation.confirm_setup", command="sleep 600")
    hive.start()
    hive.post("swarm/stop").raise_for_status()
    hive.wait_until("paused")
    assert hive.terminals == {}


def test_a_failed_check_goes_back_to_the_worker_as_often_as_the_settings_say(hive_of):
    hive = hive_of("Only")
    changes = {"checkCommand": "echo 2 tests failed; exit 1", "checkRetries": 1}
    hive.user.patch("agent/settings", json={"changes": changes}).raise_for_status()
    (worker,) = hive.start()
    hive.player(worker).report(made="one")
    again = hive.player(worker)
    assert "2 tests failed" in again.prompt
    again.report("DONE: Tried again.", made="two")
    hive.wait_until("review")
    assert hive.user.post(f"tasks/{worker['taskId']}/check", json={}).json()["check"]["state"] == "failed"
    hive.post("swarm/resume")
    assert (hive.workers[0]["state"], hive.task(worker)["resolution"]) == ("review", "Tried again.")
