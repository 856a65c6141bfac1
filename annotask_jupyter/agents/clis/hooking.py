"""How a CLI in a terminal is made to tell us what it is doing."""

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


def pipe_of(turn: Turn) -> Path:
    return turn.scratch / "hooks"


def hook_url(turn: Turn, name: str) -> str:
    return f"{turn.server_url}api/hooks/{name}"


def hook_command(turn: Turn, name: str) -> str:
    """It never fails, which could stop a tool. Opened for reading too, the pipe needs no reader."""
    return f"printf '%s %s\\036' {name} \"$(cat)\" 1<>{shlex.quote(str(pipe_of(turn)))} || true"


def as_argument(prompt: str) -> str:
    """One word alone, such as `update`, would be taken for a command of the CLI."""
    return prompt if len(prompt.split()) > 1 else f"{prompt} "
