"""The real Claude Code, driven from Python."""

import pytest

from annotask_jupyter import Workbench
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
        wb.prompts.save("look", "My first try")
        proposing = crew.asks.ours("annotask_propose_prompt", name="look", content="At {{it}}")
        crew.model.script("What is it for?", proposing, "Proposed.")
        agent = wb.terminals.create(
            promptTemplate="meta-prompt-generator", promptVariables={"promptName": "look"}
        )
        agent.expect("What is it for?", timeout=120)
        assert "My first try" in crew.model.requests[0].text
        assert wb.terminals.wait(agent, "idle", timeout=60).status == "idle"
        agent.send("To look.\nNothing more.")
        assert wb.terminals.wait(agent, timeout=60).status == "idle"
        assert "To look.\nNothing more." in crew.model.requests[1].text
        assert (wb.prompts.proposal("look"), wb.prompts.fill("look")) == ("At {{it}}", "My first try")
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
