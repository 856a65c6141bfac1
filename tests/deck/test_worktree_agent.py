"""The real Claude Code in a worktree, started from a prompt template."""

from pathlib import Path

import pytest

from tests.support.projects import Desk
from tests.terminals.agents import agent_server


@pytest.mark.full
def test_the_agent_gets_the_filled_template_in_its_worktree():
    with agent_server() as served, served.project() as crew:
        desk = Desk(crew.root)
        desk.write("a.txt", "a\n")
        desk.commit_all()
        desk.close()
        prompt = {"name": "mine", "content": "You are {{terminalId}}. Tidy {{what}}."}
        crew.user.post("prompts", json=prompt).raise_for_status()
        crew.model.script("Done.")
        fields = {
            "promptTemplate": "mine",
            "promptVariables": {"what": "a.txt"},
            "initialPrompt": "Outranked",
        }
        made = crew.user.post("terminals", json=fields | {"workspaceMode": "worktree"}).json()
        assert made["initialPrompt"] == "You are terminal-1. Tidy a.txt."
        assert Path(made["folder"]).parent.name == "worktrees"
        crew.wait(made["terminalId"], lambda: crew.model.requests, "the prompt")
        assert made["initialPrompt"] in crew.model.requests[0].text
        assert made["folder"] in crew.model.requests[0].text
