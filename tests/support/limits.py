"""What the CLIs are told, and what they write, about a plan's limits."""

import json
import os
import time
from datetime import UTC, datetime


def soon(seconds=3600):
    return int(time.time()) + seconds


def iso(seconds):
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def codex_row(at, used, reset=None, **fields):
    windows = {
        "primary": {"used_percent": used, "window_minutes": 300, "resets_at": reset or soon()},
        "secondary": {"used_percent": 40.0, "window_minutes": 10_080, "resets_at": soon(90_000)},
    }
    payload = {"type": "token_count", "info": None, "rate_limits": {"limit_id": "codex"} | windows | fields}
    return json.dumps({"timestamp": iso(at), "type": "event_msg", "payload": payload}) + "\n"


def codex_log(home, name, *rows, changed=None):
    log = home / f"sessions/2027/01/04/rollout-{name}.jsonl"
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("a", newline="") as file:
        file.writelines(rows)
    if changed:
        os.utime(log, (changed, changed))
    return log


def claude_run(project, **shares):
    """As a run does on a `rate_limit_event`. Each window is a share and its reset time."""
    windows = {name: {"utilization": share, "resetsAt": reset} for name, (share, reset) in shares.items()}
    project.events.emit("claude-limits", {"unifiedWindows": windows})
