"""POST agent/spawn, in the form that names a task and in the form that brings a command line."""

import json
from contextlib import ExitStack, closing

import pytest

from tests.agents.staging import DONE, SECRET, Stage, serve
from tests.support.server import failure, wait_for

RAW = {"cli": "claude", "args": ["-p"]}


def spawn(stage, **body):
    return stage.user.post("agent/spawn", json=body)


def following(stage, **body):
    return stage.user.stream("POST", "agent/spawn", json=body)


def events(response):
    assert response.headers["Content-Type"] == "text/event-stream"
    frames = (frame.split("\n") for frame in response.text.split("\n\n") if frame.startswith("event"))
    return [(name.removeprefix("event: "), "\n".join(line[6:] for line in data)) for name, *data in frames]


def test_a_cli_and_a_task_are_enough(stage):
    first, *lines, last = events(spawn(stage, cli="claude", taskId=(task := stage.create())))
    assert (first[0], json.loads(first[1])) == ("run", {"runId": stage.latest(task)["id"]})
    assert [json.loads(line)["type"] for _, line in lines][::3] == ["system", "result"]
    assert (last[0], json.loads(last[1])) == ("exit", {"code": 0, "signal": None})
    assert (stage.status(task), stage.said(task)) == ("review", ["Done."])


def test_a_command_line_goes_as_it_is_with_few_variables(stage):
    stage.script(f'print("{SECRET}"); sys.exit("no good")')
    args, env = ["-p", "$(touch x); y"], {"ANTHROPIC_MODEL": "small", "LD_PRELOAD": "x.so", "PATH": "."}
    sent = events(spawn(stage, cli="claude", args=args, stdin="héllo", env=env))
    (start,) = stage.starts
    assert (start["args"], start["prompt"], start["env"]["ANTHROPIC_MODEL"]) == (args, "héllo", "small")
    assert "LD_PRELOAD" not in start["env"]
    assert start["env"]["PATH"] != "."
    assert ("stderr", "no good") in sent
    assert SECRET not in str(sent)
    assert json.loads(sent[-1][1]) == {"code": 1, "signal": None}


def test_a_closed_tab_leaves_the_tasks_run_going(stage):
    stage.script(f"pause(); {DONE}")
    with following(stage, cli="claude", taskId=(task := stage.create())):
        stage.paused()
    assert failure(spawn(stage, cli="claude", taskId=task))[:2] == (409, "task_already_running")
    stage.go()
    assert (stage.ended(task)["state"], stage.status(task)) == ("done", "review")


def test_a_fifth_agent_is_refused_and_runs_with_no_task_end_with_their_callers(stage):
    stage.script("leave_children(); pause()")
    with ExitStack() as streams:
        for _ in range(4):
            streams.enter_context(following(stage, **RAW))
        stage.paused()
        assert failure(spawn(stage, **RAW))[:2] == (503, "too_many_agents")
    wait_for(lambda: not stage.get("runs")["runs"], "the runs to end")
    assert stage.survivors == []


@pytest.mark.parametrize(
    ("body", "field"),
    [({"cli": "bash", "args": []}, "cli"), ({"cli": "claude"}, "taskId"), (RAW | {"args": "-p"}, "args")],
)
def test_a_bad_body_is_refused(stage, body, field):
    status, _, message = failure(spawn(stage, **body))
    assert (status, message.split(":")[0], stage.starts) == (400, field, [])


def test_only_the_reviewer_on_the_servers_own_port_starts_an_agent(stage):
    task, own = stage.create(), stage.server.url.removesuffix("/user/a/")
    body = {"cli": "claude", "taskId": task, "task_id": task}
    with stage.server.client(stage.server.agent_key(stage.root.name)) as agent:
        for path in ("agent/spawn", "runs", "runs/all"):
            assert agent.post(path, json=body).status_code == 403
            refusal = stage.user.post(path, json=body, headers={"Origin": "http://127.0.0.1:1"})
            assert refusal.status_code == 403
    assert stage.starts == []
    assert events(stage.user.post("agent/spawn", json=body, headers={"Origin": own}))[-1][0] == "exit"


@pytest.mark.full
def test_the_server_caps_the_mode(tmp_path):
    with serve(tmp_path, ANNOTASK_MAX_PERMISSION="plan") as server, closing(Stage(server)) as stage:
        task = stage.create()
        for body in ({"cli": "claude", "taskId": task}, RAW | {"args": ["--dangerously-skip-permissions"]}):
            assert failure(spawn(stage, **body))[:2] == (403, "permission_exceeds_cap")
        assert (stage.get("runs")["maxMode"], stage.starts) == ("plan", [])
        assert stage.run(task, mode="plan")["state"] == "done"
