"""Claude Code tells its plan's limits only to a status line. Ours passes its input on to the user's own."""

import shlex
from contextlib import suppress
from pathlib import Path

from annotask_jupyter.agents.provider import Turn
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.agent_homes import claude_home
from annotask_jupyter.core.jsonio import Json, as_object


def pipe_of(turn: Turn) -> Path:
    """Not the hooks' pipe, where a redraw could land in the middle of a long hook."""
    return turn.scratch / "status"


def _users_own(turn: Turn) -> Json:
    """Claude Code runs no status line before its folder is trusted, so a repository's gains nothing here."""
    merged: Json = {}
    for file in (
        claude_home() / "settings.json",
        *(turn.folder / f".claude/settings{kind}.json" for kind in ("", ".local")),
    ):
        with suppress(OSError, ValueError):  # Claude Code reports a broken file itself
            if file.is_file():
                merged |= as_object(as_object(jsonio.decode(file.read_bytes())).get("statusLine"))
    return merged


def setting(turn: Turn) -> Json:
    own = _users_own(turn)
    pipe = shlex.quote(str(pipe_of(turn)))
    command = f"""input=$(cat); printf 'status %s\\036' "$input" 1<>{pipe} || true"""
    if own.get("type") != "command" or not isinstance(own.get("command"), str):
        return {"type": "command", "command": command}
    # In a file, since every user of the machine can read a command line.
    (script := turn.scratch / "status-line.sh").write_text(own["command"], encoding="utf-8")
    # Claude Code merges this with the user's entry, so their padding and other options still hold.
    return {
        "type": "command",
        "command": f"""{command}; printf '%s\\n' "$input" | . {shlex.quote(str(script))}""",
    }
