"""Runs GitHub's `gh` program, which keeps the login: we never read it."""

import shutil
from pathlib import Path

from annotask_jupyter.core import unattended
from annotask_jupyter.core.errors import AnnotaskError

SECONDS = 60
_PLAIN = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "NO_COLOR": "1", "CLICOLOR_FORCE": "0"}
_NOT_LOGGED_IN = 4
_LOG_IN = "gh is not logged in to GitHub. Run `gh auth login` in a terminal."
_ADVICE = {
    "no git remotes": "This repository has no remote. Add one with `git remote add origin URL`.",
    "none of the git remotes": (
        "No remote of this repository is on a GitHub host that gh knows. "
        "For GitHub Enterprise, run `gh auth login --hostname HOST`."
    ),
    "HTTP 401": _LOG_IN,
}


def run(*args: str, cwd: Path, stdin: bytes = b"") -> unattended.Done:
    """Run gh and capture its output, whatever its exit code."""
    if not shutil.which("gh"):
        advice = "Install it from https://cli.github.com, then run `gh auth login`."
        raise AnnotaskError("conflict", f"GitHub's gh program is not on the server's PATH. {advice}")
    return unattended.run(["gh", *args], cwd, stdin=stdin, env=_PLAIN, seconds=SECONDS)


def needs_setting_up(done: unattended.Done) -> bool:
    """Whether it failed for want of a login or a remote, and not through a fault."""
    return done.code == _NOT_LOGGED_IN or any(sign in done.complaint for sign in _ADVICE)


def failure(done: unattended.Done) -> AnnotaskError:
    said = done.complaint
    advice = next((advice for sign, advice in _ADVICE.items() if sign in said), f"gh failed: {said}")
    return AnnotaskError("conflict", _LOG_IN if done.code == _NOT_LOGGED_IN else advice)


def output(*args: str, cwd: Path, stdin: bytes = b"") -> bytes:
    """Run gh, and say what to do if it fails."""
    done = run(*args, cwd=cwd, stdin=stdin)
    if done.code:
        raise failure(done)
    return done.output
