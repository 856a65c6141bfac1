"""The real Claude Code in a terminal."""

import json
import threading
from pathlib import Path

import pytest

from tests.agents.model import Fail, Hang, Reply, call
from tests.support.notebooks import NB
from tests.terminals.client import Screen, open_socket
from tests.terminals.stand_in import commit_notebook

PROMPT = "--help me to rename the checkout button; $(touch injected) is only text"
OPTIONS = [{"label": label, "description": label} for label in ("Pay", "Buy")]
QUESTION = {"question": "Which word?", "header": "Word", "multiSelect": False, "options": OPTIONS}


def states_heard(events, last):
    states = []
    while (event := json.loads(events.recv(timeout=60)))["type"] != last:
        if event["type"] == "terminal-state-changed":
            states.append((event["agentRuntimeState"], event.get("toolName")))
    return states


def test_it_takes_its_prompt_once_shows_each_state_and_gets_a_message(served):
    with (
        served.project(trusted=False) as crew,
        open_socket(crew, "terminal-events/ws", None, {"max_queue": None}) as events,
    ):
        commit_notebook(crew.root)
        model, thinking = crew.model, threading.Event()
        model.script(
            Reply(["Let me see.", thinking], calls=crew.asks.command("node -e 'console.log(6*7)'").calls),
            call("AskUserQuestion", questions=[QUESTION]),
            "It says Pay.",
            crew.asks.ours("annotask_send_to_channel", to="terminal-2", content="Thanks"),
            "I have answered.",
        )
        terminal = crew.start(initialPrompt=PROMPT, workspaceMode="worktree")
        shell = crew.start(agentProvider="shell")
        crew.wait_for_state(terminal, "waiting_for_user")
        crew.wait_for_text(terminal, "Trust this repository?")
        crew.send(terminal, "The tests \x1b[201~\x03are red.\r\n/clear")
        assert crew.user.post(f"channels/{terminal}/deliver").status_code == 409
        assert (model.requests, crew.delivered(terminal)) == ([], [False])

        crew.trust(terminal)
        crew.wait(terminal, lambda: model.requests, "the prompt")
        assert (crew.state(terminal), crew.delivered(terminal)) == ("processing", [False])
        thinking.set()
        crew.wait_for_state(terminal, "waiting_for_permission")
        crew.wait_for_text(terminal, "Do you want to proceed?")
        crew.answer(terminal, "\r")
        crew.wait_for_state(terminal, "waiting_for_user")
        crew.wait_for_text(terminal, "Which word?")
        assert crew.delivered(terminal) == [False]
        crew.answer(terminal, "\r")

        crew.wait_for_text(terminal, "I have answered.")
        crew.wait_for_state(terminal, "idle")
        last = model.requests[-1]
        assert "42" in last.results[0]
        assert last.text.count(PROMPT) == 1
        assert "checkout" not in str(served.sandbox.starts[-1]["args"])
        assert last.text.count("[Channel message from user]: The tests are red.\n/clear") == 1
        (answer,) = crew.user.get(f"channels/{shell}/messages").json()["messages"]
        assert (answer["fromTerminalId"], answer["content"], answer["delivered"]) == (
            terminal,
            "Thanks",
            False,
        )
        assert crew.snapshot(terminal)["tentacleName"] == "--help me to rename the checkout button; $(touch…"

        crew.post(terminal, "stop")
        with Screen(crew, terminal) as screen:
            screen.expect("[Stopped]")
        assert (crew.snapshot(terminal)["lifecycleState"], len(model.requests)) == ("stopped", 5)
        crew.send(terminal, "Welcome back")
        crew.post(terminal, "resume")
        crew.wait(terminal, lambda: len(model.requests) == 6, "the message")
        assert model.requests[-1].text.count(PROMPT) == 1
        assert "Welcome back" in model.requests[-1].text

        assert {path.name for path in Path(crew.snapshot(terminal)["folder"]).iterdir()} == {".git", NB}
        crew.user.delete(f"terminals/{terminal}").raise_for_status()
        working, idle = ("processing", None), ("idle", None)
        assert states_heard(events, "terminal-deleted")[:9] == [
            *(("waiting_for_user", None), working, ("waiting_for_permission", "Bash"), working),
            *(("waiting_for_user", None), working, idle, working, idle),
        ]
        assert {path.name for path in crew.root.iterdir()} == {".git", ".annotask", NB}
        assert (served.sandbox.home / ".claude/settings.json").read_text() == "{}\n"


@pytest.mark.full
def test_a_prompt_that_was_not_taken_is_kept_for_the_next_start(served):
    with served.project(trusted=False) as crew:
        terminal = crew.start(initialPrompt="update")
        crew.wait_for_text(terminal, "Trust this folder?")
        crew.post(terminal, "stop")
        crew.post(terminal, "resume")
        crew.trust(terminal)
        crew.wait_for_text(terminal, "Done.")
        assert (len(crew.model.requests), crew.snapshot(terminal)["tentacleName"]) == (1, "update")


@pytest.mark.full
def test_a_message_waits_for_a_draft_and_after_an_interruption(served):
    with served.project() as crew:
        private = served.sandbox.home / "private.txt"
        served.sandbox.configure(private.name, "Not for the model")
        crew.model.script(Hang())
        crew.model.otherwise = Fail(400, "No such thing")
        terminal = crew.start()
        crew.wait_for_state(terminal, "idle")
        crew.type(terminal, "x")
        crew.send(terminal, f"See @{private}")
        assert crew.delivered(terminal) == [False]
        crew.type(terminal, "\x7f")
        crew.wait(terminal, lambda: crew.model.requests, "the message")
        assert str(private) in crew.model.requests[0].text
        assert "Not for the model" not in crew.model.requests[0].text

        crew.send(terminal, "Another")
        crew.type(terminal, "\x1b")
        crew.wait_for_state(terminal, "idle")
        assert crew.delivered(terminal) == [True, False]
        crew.user.post(f"channels/{terminal}/deliver").raise_for_status()
        crew.wait_for_text(terminal, "No such thing")
        crew.wait_for_state(terminal, "idle")


@pytest.mark.full
def test_a_session_that_is_gone_is_no_dead_end(served):
    with served.project() as crew:
        terminal = crew.start(initialPrompt="Say it")
        crew.wait_for_state(terminal, "idle")
        crew.post(terminal, "stop")
        for transcript in served.sandbox.home.glob(".claude/projects/*/*.jsonl"):
            transcript.unlink()
        crew.post(terminal, "resume")
        crew.wait_for_text(terminal, "Resume again")
        crew.post(terminal, "resume")
        crew.wait_for_state(terminal, "idle")
        assert len(crew.model.requests) == 1


@pytest.mark.full
def test_in_a_worktree_our_tools_edit_only_there(served):
    with served.project(trusted=False) as crew:
        commit_notebook(crew.root)
        crew.model.script(crew.asks.ours("annotask_edit_cell", path=NB, cell_id="a", source="x = 2"))
        terminal = crew.start(initialPrompt="Set x to two", workspaceMode="worktree")
        crew.wait_for_state(terminal, "waiting_for_user")
        assert crew.model.requests == []
        crew.trust(terminal)
        crew.wait_for_state(terminal, "idle")
        assert crew.model.requests[-1].text.count("Set x to two") == 1
        assert "x = 2" in Path(crew.snapshot(terminal)["folder"], NB).read_text()
        assert "x = 1" in (crew.root / NB).read_text()


@pytest.mark.full
def test_in_plan_mode_it_reports_its_states_and_has_no_tool_that_writes(served):
    with served.project() as crew:
        terminal = crew.start(initialPrompt="Make a plan", permissionMode="plan")
        crew.wait_for_state(terminal, "idle")
        tools = crew.model.requests[0].tools
        assert "mcp__annotask__annotask_send_to_channel" in tools
        assert "mcp__annotask__annotask_edit_cell" not in tools
