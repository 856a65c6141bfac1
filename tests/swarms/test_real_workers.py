"""Each real CLI as a worker: it needs no permission to report, and goes on after a denial."""

import pytest

from tests.support.projects import Desk
from tests.support.server import wait_for
from tests.terminals.agents import agent_server

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def served():
    with agent_server() as running:
        yield running


@pytest.mark.parametrize("program", ["claude", "codex", "opencode", "copilot"])
def test_a_worker_reports_and_goes_on_with_feedback(served, program):
    with served.project(program, trusted=False) as crew:
        desk, terminal, tentacle = Desk(crew.root), "shop-todo-0", "deck/tentacles/shop"
        desk.write("app.py", "OLD = 1\n")
        desk.commit_all()
        desk.close()

        def create(name):
            return lambda request: crew.asks.create(f"{crew.snapshot(terminal)['folder']}/{name}")

        def report(content):
            return crew.asks.ours("annotask_send_to_channel", to="shop-swarm-parent", content=content)

        def wait_for_review(resolution):
            def is_there():
                return crew.user.get(task).json().get("resolution") == resolution

            if program == "copilot":  # it asks before each edit
                crew.wait_for_state(terminal, "waiting_for_permission")
                crew.answer(terminal)
            crew.wait(terminal, is_there, resolution)
            return [file["path"] for file in crew.user.get(f"{task}/review").json()["files"]]

        crew.model.script(create("one.txt"), report("DONE: One."), "Reported.")
        crew.user.post("deck/tentacles", json={"name": "shop"}).raise_for_status()
        crew.user.post(f"{tentacle}/todo", json={"text": "Add a file"}).raise_for_status()
        body = {"itemIndex": 0, "agentProvider": crew.provider, "workspaceMode": "worktree"}
        task = "tasks/" + crew.user.post(f"{tentacle}/todo/solve", json=body).json()["taskId"]
        wait_for(lambda: crew.user.get("terminal-snapshots").json())
        if program != "opencode":
            crew.trust(terminal)
        assert wait_for_review("One.") == ["one.txt"]

        crew.model.script(create("two.txt"), report("DONE: Two."), "Reported.")
        crew.user.patch(task, json={"status": "denied", "feedback": "Add another"}).raise_for_status()
        if program == "copilot":
            wait_for(lambda: crew.snapshot(terminal)["state"] == "live")
            crew.trust(terminal)  # the first answer held for one session
        wait_for(lambda: crew.model.steps_left < 3, "the feedback")
        assert wait_for_review("Two.") == ["one.txt", "two.txt"]
        heard = crew.model.requests[-1].text
        assert ("Add another" in heard, "Reported." in heard) == (True, True)
