"""Runs the `git` program."""

import os
import subprocess
from pathlib import Path
from typing import IO

from annotask_jupyter.core.errors import DISK_IS_FULL, AnnotaskError

# Our own object store must behave the same whatever the user has configured.
ISOLATED = {
    "HOME": os.devnull,
    "XDG_CONFIG_HOME": os.devnull,
    "GIT_DIR": os.devnull,  # the temporary folder may lie in a repository
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_DEFAULT_HASH": "sha1",
    "GIT_DEFAULT_REF_FORMAT": "files",
}


def run(
    *args: str | Path, cwd: Path, stdin: bytes | IO[bytes] = b"", env: dict[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Run git and capture its output, whatever its exit code."""
    # An inherited GIT_DIR or GIT_INDEX_FILE, as in a hook, would point us at the user's repository.
    # Reading that repository needs their settings, though: containers set safe.directory this way.
    wanted = ("GIT_EXEC_PATH",) if env else ("GIT_EXEC_PATH", "GIT_CONFIG_")
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(wanted)
    }
    command = ["git", *map(str, args)]
    environment = {**inherited, "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C", **(env or {})}
    try:
        if isinstance(stdin, bytes):
            return subprocess.run(command, cwd=cwd, env=environment, input=stdin, capture_output=True)
        return subprocess.run(command, cwd=cwd, env=environment, stdin=stdin, capture_output=True)
    except FileNotFoundError as error:
        if error.filename != "git":
            raise
        raise AnnotaskError("storage_failed", "Reviews need the git program, which is not on PATH.") from None


def output(
    *args: str | Path, cwd: Path, stdin: bytes | IO[bytes] = b"", env: dict[str, str] | None = None
) -> bytes:
    """Run git, and fail with its own words if it fails."""
    done = run(*args, cwd=cwd, stdin=stdin, env=env)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip() or f"exit code {done.returncode}"
        if any(words in reason for words in ("No space left on device", "Out of diskspace")):
            raise AnnotaskError("storage_failed", f"{DISK_IS_FULL} ({cwd}).")
        raise AnnotaskError("storage_failed", f"git failed in {cwd}: {reason}")
    return done.stdout
