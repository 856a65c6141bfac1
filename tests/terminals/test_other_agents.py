"""The real Codex, opencode and Copilot CLI in a terminal."""

import threading

import pytest

from tests.agents.model import Reply, call

pytestmark = pytest.mark.full
PROMPT = "--help me with the checkout button"
COMMAND = "node -e 'console.log(6*7)'"


def command_that_needs_leave(crew):
    if crew.program == "codex":
        return call(
            "exec_command", cmd=COMMAND, sandbox_permissions="require_escalated", justification="Why not"
        )
    return crew.asks.command(COMMAND)


@pytest.mark.parametrize("program", ["codex", "opencode", "copilot"])
def test_it_takes_its_prompt_shows_its_states_gets_a_message_and_resumes(served, program):
    with served.project(program) as crew:
        model, thinking = crew.model, threading.Event()
        model.script(
            Reply(["Let me see.", thinking], calls=command_that_needs_leave(crew).calls),
            "It is done.",
            crew.asks.ours("annotask_send_to_channel", to="terminal-2", content="Thanks"),
            "I have answered.",
        )
        terminal, shell = crew.start(initialPrompt=PROMPT), crew.start(agentProvider="shell")
        crew.send(terminal, "The tests are red.\n/clear")
        if program != "opencode":
            crew.trust(terminal)
        crew.wait(terminal, lambda: model.requests, "the prompt")
        crew.wait_for_state(terminal, "processing")
        thinking.set()
        crew.wait_for_state(terminal, "waiting_for_permission")
        assert crew.delivered(terminal) == [False]
        crew.answer(terminal)
        crew.wait(terminal, lambda: not model.steps_left, "the last request")
        crew.wait_for_state(terminal, "idle")
        assert PROMPT in model.requests[0].text
        assert "checkout" not in str(served.sandbox.starts[-1]["args"])
        assert "42" in model.requests[-1].results[0]
        assert "[Channel message from user]: The tests are red.\n/clear" in model.requests[-1].text
        (answer,) = crew.user.get(f"channels/{shell}/messages").json()["messages"]
        assert answer["fromTerminalId"] == terminal
        assert crew.snapshot(terminal)["tentacleName"] == PROMPT

        crew.post(terminal, "stop")
        crew.send(terminal, "Welcome back")
        crew.post(terminal, "resume")
        if program == "copilot":
            crew.trust(terminal)
        crew.wait_for_text(terminal, "I have answered.")
        if program != "codex":  # the others say nothing until their first turn
            assert (crew.state(terminal), crew.delivered(terminal)) == (None, [True, False])
            crew.user.post(f"channels/{terminal}/deliver").raise_for_status()
        crew.wait(terminal, lambda: len(model.requests) == 5, "the message")
        assert model.requests[-1].text.count(PROMPT) == 1
        assert "Welcome back" in model.requests[-1].text
