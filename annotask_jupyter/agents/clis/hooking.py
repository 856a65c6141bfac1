"""How a CLI in a terminal is handed its prompt, and made to tell us what it is doing."""

import shlex
from pathlib import Path
from types import MappingProxyType

from annotask_jupyter.agents.provider import Turn

EVENTS = MappingProxyType(
    {
        "SessionStart": "session-start",
        "UserPromptSubmit": "user-prompt-submit",
        "PreToolUse": "pre-tool-use",
        "PostToolUse": "post-tool-use",
        "Notification": "notification",
        "Stop": "stop",
    }
)
"""Our name for each event that Claude Code and Copilot CLI both have."""
HOOK_SECONDS = 5
PLACEHOLDER = (
    "Annotask sends the prompt in place of this line. An agent that reads it should say so and stop."
)


def pipe_of(turn: Turn) -> Path:
    return turn.scratch / "hooks"


def hook_url(turn: Turn, name: str) -> str:
    return f"{turn.server_url}api/hooks/{name}"


def hook_command(turn: Turn, name: str) -> str:
    """It never fails, which could stop a tool. Opened for reading too, the pipe needs no reader."""
    return f"printf '%s %s\\036' {name} \"$(cat)\" 1<>{shlex.quote(str(pipe_of(turn)))} || true"


def save_prompt(turn: Turn) -> Path:
    (file := turn.scratch / "prompt.txt").write_text(turn.prompt, encoding="utf-8")
    return file


def with_prompt_as_input(turn: Turn, command: list[str]) -> list[str]:
    """The shell gives its process to the command."""
    return ["/bin/sh", "-c", 'exec "$@" < "$0"', str(save_prompt(turn)), *command]
