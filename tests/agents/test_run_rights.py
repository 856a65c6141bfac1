"""What a run's key opens, and what decides a run's mode."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from annotask_jupyter.core.callers import USER
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.store import TaskStore
from tests.agents.staging import DONE, SECRET
from tests.support.notebooks import as_lab, notebook
from tests.support.server import failure, wait_for

EDIT = {"path": "a.ipynb", "cell_id": "a", "source": "x = 2"}
ANNOTASK = f'{sys.executable!r}, "-m", "annotask_jupyter.cli"'


@pytest.fixture
def book(stage):
    (file := stage.root / "a.ipynb").write_text(as_lab(notebook("x = 1")))
    stage.user.put("notebooks/grant", json={"allow": True}).raise_for_status()
    return file


@pytest.mark.full
@pytest.mark.parametrize("answer", ["allow", "refuse", "stop"])
def test_a_run_waits_for_the_leave_to_run_cells(stage, answer):
    (file := stage.root / "a.ipynb").write_text(as_lab(notebook("print('old')")))
    stage.script("pause()")
    run = stage.start(stage.create())
    with stage.as_run() as agent, ThreadPoolExecutor() as pool:
        asking = pool.submit(agent.post, "notebooks/run", json={"path": "a.ipynb"})
        wait_for(lambda: stage.get("notebooks/grant").get("requestedFor"), "the request")
        file.write_text(as_lab(notebook("print(6 * 7)")))
        if answer == "stop":
            stage.stop(run)
        else:
            stage.user.put("notebooks/grant", json={"allow": answer == "allow"}).raise_for_status()
        expected = {"allow": '"42\\n"', "refuse": "does not let agents", "stop": "The run ended"}
        assert expected[answer] in asking.result().text


def test_a_plan_run_edits_and_runs_no_cell(stage, book):
    before = book.read_text()
    stage.script('pause(); say("First, rename it.")')
    stage.start(task := stage.create(), mode="plan")
    with stage.as_run() as agent:
        assert agent.get("notebooks/cells", params={"path": "a.ipynb"}).is_success
        for refusal in (agent.patch("notebooks/cells", json=EDIT), agent.post("notebooks/run", json=EDIT)):
            assert "only plans" in failure(refusal)[2]
        assert "only plans" in failure(agent.patch(f"tasks/{task}", json={"description": "Less"}))[2]

    async def over_mcp():
        async with stage.server.mcp(stage.starts[0]["env"]["ANNOTASK_RUN_KEY"]) as client:
            listed = {tool.name for tool in (await client.list_tools()).tools}
            assert listed & {"annotask_read_notebook", "annotask_edit_cell"} == {"annotask_read_notebook"}
            for tool, args in (("annotask_edit_cell", EDIT), ("annotask_run_cells", {"path": "a.ipynb"})):
                assert "only plans" in (await client.call_tool(tool, args)).content[0].text

    asyncio.run(over_mcp())
    stage.go()
    assert stage.ended(task)["state"] == "done"
    assert (book.read_text(), stage.status(task)) == (before, "pending")


@pytest.mark.full
def test_the_cli_inside_a_run_has_that_runs_rights(stage, book):
    commands = [
        ["edit-cell", "a.ipynb", "a", "--source", "x = 2"],
        ["run-cells", "a.ipynb"],
        ["agent-settings", "--mode", "bypass"],
    ]
    script = 'note(f"tried-{number}", [shell(%s, *words) for words in %r]); ' + DONE
    stage.script(script % (ANNOTASK, commands), script % (ANNOTASK, commands[:1]))
    stage.run(task := stage.create(), mode="plan")
    edit, run, settings = (said for _, said in stage.noted("tried-0"))
    assert "only plans" in edit
    assert "only plans" in run
    assert "Only the reviewer" in settings
    assert "x = 1" in book.read_text()
    stage.run(task)
    assert "x = 2" in book.read_text()
    assert stage.changed(task) == ["a.ipynb"]


def test_a_runs_key_is_for_its_own_task_and_dies_with_it(stage):
    stage.script(f"pause(); {DONE}")
    other, task = stage.create(), stage.create()
    stage.start(task)
    with stage.as_run() as agent:
        assert agent.patch(f"tasks/{other}", json={"status": "in_progress"}).status_code == 403
        assert agent.patch(f"tasks/{task}", json={"status": "accepted"}).is_client_error
        assert agent.get(f"{stage.server.url}api/contents").is_client_error
        told = {"resolution": f"Used {SECRET}", "questions": [{"id": "q", "text": SECRET, "type": "text"}]}
        agent.patch(f"tasks/{task}", json=told).raise_for_status()
        agent.post(f"tasks/{task}/messages", json={"role": "assistant", "content": SECRET}).raise_for_status()
        stage.go()
        stage.ended(task)
        assert agent.get("tasks").status_code in (401, 403)
    assert SECRET not in str([stage.task(task), stage.messages(task)])
    assert "JUPYTER_TOKEN" not in stage.starts[0]["env"]
    assert stage.server.token not in str(stage.starts)


def test_only_the_reviewer_raises_a_tasks_mode(stage):
    stage.settings(mode="plan")
    planted, chosen = stage.create(), stage.create()
    stage.update(chosen, permissionMode="default")
    plant_mode(stage, planted, "default")
    assert [stage.run(task)["mode"] for task in (planted, chosen)] == ["plan", "default"]

    stage.settings(mode="default")
    stage.update(lowered := stage.create(), permissionMode="plan")
    plant_mode(stage, lowered, "default")
    assert stage.run(lowered)["mode"] == "plan"


def plant_mode(stage, task, mode):
    """Only the store's files change, as when they come with a repository or from an agent's file tool."""
    with closing(Project(stage.root)) as bare:
        bare.service(TaskStore).update(task, {"permissionMode": mode}, USER)
    assert stage.task(task)["permissionMode"] == mode
