"""Runs in worktrees, through a real server."""

import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.agents.staging import DONE, Stage, serve
from tests.support import notebooks
from tests.support.projects import Desk, numbered
from tests.support.server import failure, wait_for


@pytest.fixture
def project(stage):
    with closing(Desk(stage.root)) as desk:
        desk.write(".turns-of", str(stage.root))
        desk.write("a.txt", numbered(20))
        notebooks.save(desk, "x = 1")
        desk.commit_all()
        yield desk


def test_run_all_runs_side_by_side_and_each_comes_back_as_its_own_review(stage, project):
    stage.settings(checkCommand="cat a.txt")
    stage.script(
        'name = next(word for word in ("left", "right") if f"-{word}-" in os.getcwd());'
        'Path("a.txt").write_text(Path("a.txt").read_text().replace("line 5\\n", f"{name}\\n"));'
        f"note(name, dict(os.environ)); pause(); {DONE}"
    )
    tasks = {name: stage.create(name) for name in ("left", "right")}
    queued = stage.user.post("runs/all", json={"worktree": True}).json()
    assert [run["inWorktree"] for run in queued["runs"]] == [True, True]
    keys = {name: stage.noted(name)["ANNOTASK_RUN_KEY"] for name in tasks}
    with stage.server.client(keys["left"]) as agent:
        assert "left" in agent.get("read-file", params={"path": "a.txt"}).json()["content"]
        assert agent.get("read-file", params={"path": str(stage.root / "a.txt")}).status_code == 403
        edit = {"path": notebooks.NB, "cell_id": "a", "source": "x = 2"}
        agent.patch("notebooks/cells", json=edit).raise_for_status()
    stage.go()
    assert [stage.ended(task)["state"] for task in tasks.values()] == ["done", "done"]
    assert [stage.changed(task) for task in tasks.values()] == [["a.txt", notebooks.NB], ["a.txt"]]
    for name, task in tasks.items():
        assert name in stage.get(f"tasks/{task}/review")["rounds"][0]["check"]["output"]
    assert project.git("status", "--porcelain") == ""

    folder = Path(stage.task(tasks["left"])["worktree"]["folder"])
    stage.update(tasks["left"], status="accepted")
    refusal = stage.user.patch(f"tasks/{tasks['right']}", json={"status": "accepted"})
    assert failure(refusal)[:2] == (409, "conflict")
    assert (project.read("a.txt"), notebooks.sources(project)) == (numbered(20, n5="left"), ["x = 2"])
    wait_for(lambda: not folder.exists(), "the accepted worktree to go")

    stage.user.post(f"tasks/{tasks['right']}/worktree/update", json={}).raise_for_status()
    stage.script(f'Path("a.txt").write_text(Path("a.txt").read_text().replace("left", "both")); {DONE}')
    assert stage.run(tasks["right"])["inWorktree"]
    assert "clashed with your change: a.txt" in stage.starts[-1]["prompt"]
    stage.update(tasks["right"], status="accepted")
    assert project.read("a.txt") == numbered(20, n5="both")


def test_a_run_outside_a_repository_is_refused_at_once(stage):
    reply = stage.user.post("runs", json={"task_id": stage.create(), "worktree": True})
    assert (reply.status_code, "git init" in reply.text) == (400, True)


@pytest.mark.full
def test_the_sixth_waits_and_a_task_with_changes_in_the_folder_stays_there(stage, project):
    with project.round(denied := stage.create()):
        project.write("first.txt", "try\n")
    project.deny(denied)
    stage.script(f"pause(); {DONE}")
    tasks = [stage.create() for _ in range(6)]
    queued = stage.user.post("runs/all", json={"worktree": True}).json()["runs"]
    assert [run["inWorktree"] for run in queued] == [False, *[True] * 6]
    wait_for(lambda: all(stage.status(task) == "in_progress" for task in (denied, *tasks[:5])), "six claims")
    assert stage.latest(tasks[5])["state"] == "queued"
    stage.go()
    assert {stage.ended(task)["state"] for task in (denied, *tasks)} == {"done"}


@pytest.mark.full
def test_the_cli_inside_a_run_works_on_the_worktree(stage, project):
    command = [
        sys.executable,
        "-m",
        "annotask_jupyter.cli",
        "edit-cell",
        notebooks.NB,
        "a",
        "--source",
        "x = 3",
    ]
    stage.script(f"note('said', shell(*{command!r})); {DONE}")
    stage.run(task := stage.create(), worktree=True)
    assert stage.noted("said")[0] == 0
    assert (stage.changed(task), notebooks.sources(project)) == ([notebooks.NB], ["x = 1"])


@pytest.mark.full
def test_a_server_that_is_killed_among_three_runs_loses_none_of_their_work(tmp_path):
    with serve(tmp_path) as first, closing(Stage(first)) as stage, closing(Desk(stage.root)) as desk:
        desk.write(".turns-of", str(stage.root))
        desk.commit_all()
        name = 'Path.cwd().name.split("-")[1]'
        stage.script(f'Path({name}).write_text("half"); note({name}); pause()')
        tasks = {name: stage.create(name) for name in ("one", "two", "three")}
        stage.user.post("runs/all", json={"worktree": True}).raise_for_status()
        for begun in tasks:
            stage.noted(begun)
        first.process.kill()
        first.process.wait()
        with serve(tmp_path) as second:
            stage.move_to(second)
            wait_for(lambda: {stage.status(task) for task in tasks.values()} == {"pending"}, "the releases")
            stage.script(f'Path({name}).write_text(Path({name}).read_text() + ", whole"); {DONE}')
            stage.user.post("runs/all", json={}).raise_for_status()
            for name, task in reversed(tasks.items()):
                wait_for(lambda task=task: stage.status(task) == "review", "its review")
                assert stage.changed(task) == [name]
                stage.update(task, status="accepted")
                assert desk.read(name) == "half, whole"
