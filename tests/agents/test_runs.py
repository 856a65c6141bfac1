"""A task's runs, from the queue to the review."""

import json
import subprocess

import pytest

from annotask_jupyter import Workbench
from tests.agents.staging import DONE
from tests.support.server import failure, wait_for

EDIT = 'Path(f"{number}.txt").write_text("new")'
QUESTION = {"id": "q", "text": "Which blue?", "type": "text"}
ANSWER = [{"id": "q", "value": "Navy"}]


def answer(stage, task):
    asked = stage.task(task)["agent_feedback"][0]
    stage.update(task, status="in_progress", agent_feedback=[asked | {"answered_at": 1, "answers": ANSWER}])


def ask_through_run(stage, task):
    stage.paused()
    with stage.as_run() as agent:
        agent.patch(f"tasks/{task}", json={"questions": [QUESTION]}).raise_for_status()
    stage.go()


def test_a_run_takes_its_task_to_review_and_resumes_after_a_denial(stage):
    stage.script(f'say("Looking."); use_tool("ls", "a.txt"); {EDIT}; say("Cha", "nged.")')
    task = stage.create("--help; $(touch pwned)")
    run = stage.run(task)
    assert (run["state"], run["usage"]["inputTokens"]) == ("done", 7)
    assert (stage.status(task), stage.task(task)["resolution"]) == ("review", "Changed.")
    assert stage.changed(task) == ["0.txt"]
    first, last = stage.messages(task)
    assert [block["kind"] for block in first["blocks"]] == ["text", "tool_call", "tool_result"]
    assert last["content"] == "Changed."

    stage.update(task, status="denied", feedback="Too loud")
    assert stage.run(task)["resumed"]
    fresh, resumed = stage.starts
    assert "--help; $(touch pwned)" in fresh["prompt"]
    assert "pwned" not in " ".join(fresh["args"])
    assert "--resume=session-0" in resumed["args"]
    assert "Too loud" in resumed["prompt"]
    assert stage.task(task)["tokenUsage"]["inputTokens"] == 14


def test_run_all_goes_one_at_a_time_and_keeps_the_diffs_apart(stage):
    stage.script(f"{EDIT}; pause(); {DONE}")
    tasks = [stage.create() for _ in range(3)]
    queued = stage.user.post("runs/all", json={}).json()
    assert [run["taskId"] for run in queued["runs"]] == tasks
    stage.paused()
    assert [stage.latest(task)["state"] for task in tasks] == ["running", "queued", "queued"]
    for task in tasks[:2]:
        assert failure(stage.user.post("runs", json={"task_id": task}))[:2] == (409, "task_already_running")
    assert stage.user.post("runs/all", json={}).json() == {"runs": [], "left": 0}
    stage.stop(queued["runs"][1])
    stage.go()
    assert [stage.ended(task)["state"] for task in tasks] == ["done", "stopped", "done"]
    assert [stage.changed(task) for task in tasks] == [["0.txt"], [], ["1.txt"]]
    assert stage.status(tasks[1]) == "pending"


@pytest.mark.full
def test_the_queue_has_a_limit(stage):
    stage.script("pause()")
    tasks = [stage.create() for _ in range(101)]
    assert stage.user.post("runs/all", json={}).json()["left"] == 1
    assert failure(stage.user.post("runs", json={"task_id": tasks[-1]}))[:2] == (503, "too_many_agents")
    for run in stage.get("runs")["runs"][::-1]:
        stage.stop(run)


def test_a_question_waits_for_the_reviewer_and_the_answer_runs_by_itself(stage):
    stage.script('pause(); say("I have asked.")', DONE)
    stage.settings(autoRun=True)
    ask_through_run(stage, task := stage.create())
    asked = stage.ended(task)
    assert stage.status(task) == "needs_info"
    answer(stage, task)
    answered = stage.ended(task, after=asked)
    assert stage.status(task) == "review"
    stage.update(task, status="denied", feedback="Darker")
    stage.ended(task, after=answered)
    assert "Navy" in stage.starts[1]["prompt"]
    assert "Darker" in stage.starts[2]["prompt"]


@pytest.mark.full
def test_a_blocked_task_stays_blocked(stage):
    stage.script(f"pause(); {DONE}")
    stage.start(task := stage.create())
    with stage.as_run() as agent:
        agent.patch(f"tasks/{task}", json={"blocked_reason": "No such page"}).raise_for_status()
    stage.go()
    assert stage.ended(task)["state"] == "done"
    assert (stage.status(task), stage.task(task)["blocked_reason"]) == ("blocked", "No such page")


def test_a_follow_up_during_a_run_is_its_next_turn(stage):
    stage.script(f"{DONE}; pause()", 'say("And that.")')
    run = stage.start(task := stage.create())
    stage.paused()
    assert stage.start(task, message="The footer too")["id"] == run["id"]
    stage.go()
    assert stage.ended(task)["state"] == "done"
    assert "The footer too" in stage.starts[1]["prompt"]
    assert (stage.status(task), stage.task(task)["resolution"]) == ("review", "And that.")


@pytest.mark.full
def test_a_lost_session_starts_afresh_with_the_whole_task(stage):
    stage.script(DONE, 'sys.exit("No conversation found with session ID")', DONE)
    stage.run(task := stage.create("Paint it teal"))
    assert stage.run(task, message="Again")["state"] == "done"
    assert not any(word.startswith("--resume") for word in stage.starts[2]["args"])
    assert "Paint it teal" in stage.starts[2]["prompt"]
    assert "Again" in stage.starts[2]["prompt"]


@pytest.mark.full
@pytest.mark.parametrize("status", ["denied", "pending"])
def test_taking_a_task_back_ends_its_run(stage, status):
    last_words = 'import signal; signal.signal(15, lambda *_: Path("late.txt").touch() or sys.exit())'
    stage.script(f"{last_words}; {EDIT}; leave_children(); pause()")
    stage.start(task := stage.create())
    stage.paused()
    stage.update(task, status=status, feedback="Wrong page")
    assert stage.ended(task)["state"] == "stopped"
    assert [file.name for file in stage.root.glob("*.txt")] == stage.changed(task) == ["0.txt"]
    assert (stage.status(task), stage.survivors) == (status, [])


@pytest.mark.full
def test_deleting_a_task_ends_its_run_and_archives_it(stage):
    stage.script('leave_children(); say("Working"); pause()')
    stage.start(task := stage.create())
    stage.paused()
    stage.user.delete(f"tasks/{task}").raise_for_status()
    wait_for(lambda: not stage.get("runs")["runs"])
    assert stage.survivors == []
    assert stage.user.post(f"tasks/{task}/reopen", json={}).is_success


def test_auto_run_follows_only_the_reviewer(stage):
    stage.create("Before it was on")
    stage.settings(autoRun=True)
    with stage.server.client(stage.server.agent_key(stage.root.name)) as agent:
        agent.post("tasks", json={"type": "annotation", "description": "An agent's"}).raise_for_status()
    file = stage.root / ".annotask/tasks.json"
    wait_for(lambda: file.exists() and "An agent's" in file.read_text())
    stored = json.loads(file.read_text())
    stored["tasks"].append(stored["tasks"][0] | {"id": "task-by-hand"})
    file.write_text(json.dumps(stored))
    wait_for(lambda: len(stage.get("tasks")["tasks"]) == 3)
    with Workbench(stage.root) as wb:
        task = wb.tasks.create("From a notebook").id
    assert stage.ended(task)["state"] == "done"
    assert [run["taskId"] for run in stage.get("runs")["runs"]] == [task]


def test_a_failed_check_goes_back_a_bounded_number_of_times(stage):
    stage.script(f"{EDIT}; {DONE}")
    stage.settings(checkCommand="echo 2 tests failed; exit 1", checkRetries=1)
    task = stage.create()
    assert stage.run(task)["state"] == "done"
    _, retry = stage.starts
    assert "2 tests failed" in retry["prompt"].splitlines()
    assert stage.status(task) == "review"
    assert "check_failed" in [warning["code"] for warning in stage.get(f"tasks/{task}/review")["warnings"]]


@pytest.mark.full
def test_a_denial_brings_the_output_of_the_failed_check(stage):
    stage.script(f"{EDIT}; {DONE}")
    stage.settings(checkCommand="test -f 1.txt || { echo 2 tests failed; exit 1; }")
    stage.run(task := stage.create())
    for _ in range(2):
        stage.update(task, status="denied", feedback="See to the tests")
        stage.run(task)
    assert ["2 tests failed" in one["prompt"].splitlines() for one in stage.starts] == [False, True, False]


@pytest.mark.full
def test_the_agent_hears_once_that_planning_is_over(stage):
    task = stage.create()
    for mode in ("plan", "plan", "default", "default"):
        stage.run(task, mode=mode, message="Go on")
    assert ["Carry out your plan" in one["prompt"] for one in stage.starts] == [False, False, True, False]


@pytest.mark.full
def test_a_tools_line_names_a_file_from_the_projects_root(stage):
    stage.script(f'use_tool(str(Path.cwd() / "static/site.css"), ""); {DONE}')
    stage.run(task := stage.create())
    assert stage.messages(task)[0]["blocks"][0]["summary"] == "static/site.css"


@pytest.mark.full
def test_a_check_that_passes_ends_the_retries(stage):
    stage.script(f"{EDIT}; {DONE}")
    stage.settings(checkCommand="test -f 1.txt", checkRetries=5)
    stage.run(task := stage.create())
    assert len(stage.starts) == 2
    assert stage.get(f"tasks/{task}/review")["rounds"][-1]["check"]["state"] == "passed"


def test_git_clean_in_a_run_loses_nothing(stage):
    (stage.root / "a.txt").write_text("old")
    for command in (["init"], ["add", "a.txt"]):
        subprocess.run(["git", *command], cwd=stage.root, check=True, capture_output=True)
    clean = 'note("cleaned", shell("git", "clean", "-ffdx"))'
    stage.script(f'say("First."); use_tool("ls", ""); Path("a.txt").write_text("new"); {clean}; {DONE}')
    other, task = stage.create(), stage.create()
    assert stage.run(task)["state"] == "done"
    assert ".annotask" in stage.noted("cleaned")[1]
    assert (stage.status(other), stage.status(task), stage.changed(task)) == ("pending", "review", ["a.txt"])
    assert stage.said(task) == ["First.", "Done."]
    with Workbench(stage.root) as wb:
        wb.tasks.undo(task)
    assert (stage.root / "a.txt").read_text() == "old"
