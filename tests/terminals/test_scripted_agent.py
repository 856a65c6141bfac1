"""The real Claude Code, driven from Python."""

import pytest

from annotask_jupyter import Workbench
from tests.agents.model import call
from tests.cli.program import Cli
from tests.support.server import wait_for
from tests.terminals.agents import agent_server

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def served():
    with agent_server() as running:
        yield running


def test_an_agent_drafts_a_prompt_and_is_typed_to(served):
    with served.project() as crew, Workbench(crew.root) as wb:
        file = crew.root / ".annotask/prompts/look.md"
        crew.model.script(
            "What is it for?", call("Write", file_path=str(file), content="At {{it}}"), "Saved it."
        )
        agent = wb.terminals.create(
            promptTemplate="meta-prompt-generator", promptVariables={"promptName": "look"}
        )
        agent.expect("What is it for?", timeout=120)
        assert f"look.md in {file.parent}" in crew.model.requests[0].text
        assert wb.terminals.wait(agent, "idle", timeout=60).status == "idle"
        agent.send("To look.\nNothing more.")
        assert wb.terminals.wait(agent, timeout=60).status == "waiting_for_permission"
        assert "To look.\nNothing more." in crew.model.requests[1].text
        crew.answer(agent.id)
        agent.expect("Saved it.", timeout=60)
        assert wb.prompts.fill("look", it="this") == "At this"
        wb.terminals.wait(agent, "idle", timeout=60)
        wb.channels.send(agent, "Thank you")
        wb.terminals.wait(agent, timeout=60)
        assert "Thank you" in crew.model.requests[-1].text


def test_a_swarm_gets_the_users_prompt(served):
    with served.project() as crew, Workbench(crew.root) as wb:
        wb.prompts.save("swarm-worker", "My own words on: {{todoItemText}}")
        wb.tentacles.create("api")
        for text in ("Add paging", "Add sorting"):
            wb.tentacles.add_todo("api", text)
        (worker,) = wb.swarms.start("api", ["Add sorting"], workspaceMode="shared")
        wait_for(lambda: crew.model.requests)
        assert "My own words on: Add sorting" in crew.model.requests[0].text
        assert [(one.taskId, one.state) for one in wb.swarms.stop("api")] == [(worker.taskId, "paused")]
        started = Cli(crew.root)("tentacle", "swarm", "api", "--item=0", "-w", "shared").stdout
        assert "Add paging" in started
        assert len(wb.swarms.resume("api")) == 2
        wb.swarms.stop("api")
