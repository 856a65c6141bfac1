"""However a run ends, the task says why, can be retried, and no process is left."""

from contextlib import closing

import pytest

from tests.agents.staging import DONE, SECRET, Stage, serve
from tests.support.server import wait_for

HANG = 'leave_children(); Path("half.txt").write_text("half"); say("Working on it. "); pause()'


def problem_shown(stage, task):
    last = stage.messages(task)[-1]
    return last["problem"]["cause"], last["content"]


def test_an_agent_that_exits_1_shows_its_error_and_can_be_retried(stage):
    stage.script('sys.exit("the disk is on fire")', DONE)
    task = stage.create()
    assert stage.run(task)["state"] == "failed"
    cause, message = problem_shown(stage, task)
    assert (cause, stage.status(task)) == ("crashed", "pending")
    assert "the disk is on fire" in message
    assert stage.run(task)["state"] == "done"
    assert (stage.status(task), len(stage.get(f"tasks/{task}/review")["rounds"])) == ("review", 1)


def test_stop_ends_every_child_and_keeps_the_edits_for_review(stage):
    stage.script(HANG)
    run = stage.start(task := stage.create())
    stage.paused()
    stage.stop(run)
    assert stage.ended(task)["state"] == "stopped"
    assert (stage.survivors, stage.status(task), stage.changed(task)) == ([], "pending", ["half.txt"])
    assert stage.said(task) == ["Working on it. ", "The run was stopped."]


@pytest.mark.parametrize(
    ("limit", "cause", "script"),
    [
        ("idleSeconds", "idle", HANG),
        pytest.param(
            "totalSeconds",
            "timeout",
            "import signal; signal.signal(15, signal.SIG_IGN); leave_children()\n"
            "while True: say('.'); time.sleep(0.1)",
            marks=pytest.mark.full,
        ),
    ],
    ids=["idle", "total"],
)
def test_a_watchdog_ends_every_child(stage, limit, cause, script):
    stage.script(script)
    stage.settings(**{limit: 2})
    task = stage.create()
    assert stage.run(task)["state"] == "failed"
    assert (problem_shown(stage, task)[0], stage.survivors, stage.status(task)) == (cause, [], "pending")


def test_a_broken_line_and_a_10_mb_line_are_skipped_and_named(stage):
    stage.script(f'print("{{broken"); print("[" * 100_000); say("x" * 10_000_000); {DONE}')
    task = stage.create()
    assert stage.run(task)["state"] == "done"
    broken, huge, reply = stage.said(task)
    assert "not one of its events" in broken
    assert "more than 8 MiB" in huge
    assert reply == "Done."


@pytest.mark.full
def test_a_program_that_prints_no_events_fails(stage):
    stage.script('print("Welcome!"); sys.exit()')
    stage.run(task := stage.create())
    assert problem_shown(stage, task)[0] == "bad_output"


def test_a_missing_cli_says_how_to_install_it(stage):
    stage.run(task := stage.create(), providerId="codex-local")
    cause, message = problem_shown(stage, task)
    assert (cause, stage.status(task)) == ("missing", "pending")
    assert "npm install -g @openai/codex" in message


def test_secrets_are_neither_shown_nor_stored(stage):
    start = f'key = os.environ["ANNOTASK_RUN_KEY"]; secret = "{SECRET}"; '
    reply = 'say("It is " + secret[:12]); pause(); stream(secret[12:], " and ", *key); '
    stage.script(f"{start}{reply}use_tool(secret, key); sys.exit(secret)", f"{start}say(secret)")
    stage.start(task := stage.create())
    assert wait_for(lambda: stage.said(task))[0].strip() == "It is"
    stage.go()
    assert SECRET not in stage.ended(task)["problem"]["message"]
    stage.run(task)
    stored = b"".join(file.read_bytes() for file in stage.root.rglob("*") if file.is_file()).decode("latin-1")
    assert "It is" in stored
    assert SECRET[:12] not in stored
    assert stage.starts[0]["env"]["ANNOTASK_RUN_KEY"][8:24] not in stored


@pytest.mark.parametrize("how", ["kill", pytest.param("terminate", marks=pytest.mark.full)])
def test_a_run_is_closed_out_when_its_server_ends(tmp_path, how):
    with serve(tmp_path) as first, closing(Stage(first)) as stage:
        stage.script(HANG, DONE)
        task, queued = stage.create(), stage.create()
        stage.user.post("runs/all", json={}).raise_for_status()
        stage.paused()
        getattr(first.process, how)()
        first.process.wait(60)
        # A child that has left the group outlives a killed server until the next one starts.
        wait_for(lambda: len(stage.survivors) <= (how == "kill"), "the agent to end")
    with serve(tmp_path) as second, closing(stage):
        stage.move_to(second)
        for one in (task, queued):
            assert stage.ended(one)["state"] == "failed"
            assert (problem_shown(stage, one)[0], stage.status(one)) == ("interrupted", "pending")
        wait_for(lambda: not stage.survivors, "its children to end")
        assert stage.changed(task) == ["half.txt"]
        assert stage.run(task)["state"] == "done"
