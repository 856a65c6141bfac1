"""A program named `claude` that prints Claude Code's lines, and does whatever a test has written for it.

Its nth start in a folder runs the nth script of `<folder>.turns/scripts.json`, or the last one there.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

# A worktree has the turns of its project, whose folder `.turns-of` names.
_NAMED = Path(".turns-of")
TURNS = Path(f"{_NAMED.read_text() if _NAMED.exists() else Path.cwd()}.turns")


def emit(**line):
    print(json.dumps(line), flush=True)


def stream(*parts):
    for text in parts:
        emit(type="stream_event", event={"type": "content_block_delta", "delta": {"text": text}})


def say(*parts):
    emit(type="stream_event", event={"type": "content_block_start"})
    stream(*parts)


def use_tool(command, output):
    call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": command}}
    emit(type="assistant", message={"content": [call]})
    emit(type="user", message={"content": [{"type": "tool_result", "tool_use_id": "t", "content": output}]})


def note(name, value=True):
    (draft := TURNS / f"{os.getpid()}.draft").write_text(json.dumps(value))
    draft.rename(TURNS / name)


def pause(name="go"):
    """Until the test lets it go on."""
    note(f"at-{name}")
    while not (TURNS / name).exists():
        time.sleep(0.02)


def leave_children():
    """One that is in our process group, and one that has left it."""
    children = [subprocess.Popen(["sleep", "300"], start_new_session=own) for own in (False, True)]
    note("pids", [os.getpid(), *(child.pid for child in children)])


def shell(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def main():
    began, number = time.time(), len(list(TURNS.glob("start-*")))
    start = {"args": sys.argv[1:], "env": dict(os.environ), "prompt": sys.stdin.read(), "at": began}
    note(f"start-{number}", start)
    scripts = json.loads((TURNS / "scripts.json").read_text())
    emit(type="system", subtype="init", session_id=f"session-{number}")
    exec(scripts[min(number, len(scripts) - 1)], globals() | {"number": number})
    emit(type="result", usage={"input_tokens": 7, "output_tokens": 3})


if __name__ == "__main__":
    main()
