"""A run whose agent removes the store."""

import pytest

from tests.agents.model import call
from tests.agents.running import Runs
from tests.support.projects import Desk


@pytest.mark.full
def test_a_run_that_calls_git_clean_ends_in_review_and_can_be_undone(connected):
    runs, desk = Runs(connected.user), Desk(connected.root)
    desk.write("app.py", "old\n")
    desk.commit_all()
    desk.write("notes.txt", "never committed\n")
    task, other = runs.create("Tidy up"), runs.create("Later")
    connected.model.script(
        call("write_file", path="app.py", content="new\n"),
        call("run_command", command="git clean -ffdx"),
        "Tidied.",
    )
    run = runs.run(task, mode="bypass")
    assert (run["state"], run["problem"]) == ("done", None)
    assert ".annotask/" in str(runs.messages(task))
    assert (runs.task(task)["status"], runs.task(other)["status"]) == ("review", "pending")
    calls = [block for message in runs.messages(task) for block in message.get("blocks", ())]
    assert [block["name"] for block in calls if block["kind"] == "tool_call"] == ["write_file", "run_command"]
    assert runs.get("usage")["totals"]["outputTokens"] == connected.model.spent()["output"]
    assert desk.undo(task)["reverted"] == ["app.py", "notes.txt"]
    assert (desk.read("app.py"), desk.read("notes.txt")) == ("old\n", "never committed\n")
    desk.close()
