"""Runs a program that acts as the user, such as git or gh, with nobody there to answer it."""

import os
import re
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotask_jupyter.core.credentials import without_credentials
from annotask_jupyter.core.errors import AnnotaskError

# Inherited from a hook, these would point git at another repository.
_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
_NO_QUESTIONS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_EDITOR": "true",
    "GCM_INTERACTIVE": "never",
    "GIT_OPTIONAL_LOCKS": "0",
    "LANGUAGE": "en",
}
_LOGIN_IN_URL = re.compile(r"(?<=://)[^/@\s]+@")
_MAX_COMPLAINT = 2000


@dataclass(frozen=True)
class Done:
    code: int
    output: bytes
    errors: bytes

    @property
    def text(self) -> str:
        return self.output.decode(errors="replace").strip()

    @property
    def complaint(self) -> str:
        """The end of what it said, fit to show."""
        lines = (self.errors.decode(errors="replace").strip() or self.text).splitlines()
        said = "\n".join(line for line in lines if not line.startswith("hint:"))
        return _LOGIN_IN_URL.sub("", said)[-_MAX_COMPLAINT:] or f"exit code {self.code}"


def run(
    command: Sequence[str | Path], cwd: Path, *, stdin: bytes, env: Mapping[str, str], seconds: float
) -> Done:
    inherited = {name: value for name, value in os.environ.items() if name not in _ELSEWHERE}
    # In a session of its own, ssh cannot ask for a passphrase on the terminal that started Jupyter.
    with subprocess.Popen(
        command,
        cwd=cwd,
        env={**without_credentials(inherited), **_NO_QUESTIONS, **env},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(stdin, seconds)
        except subprocess.TimeoutExpired:
            from annotask_jupyter.core.processes import Family

            Family(process.pid, None).end(signal.SIGTERM)  # on which git removes its lock files
            message = (
                f"{command[0]} was stopped after {seconds:g} s. Run it in a terminal to see why it waits."
            )
            raise AnnotaskError("conflict", message) from None
    return Done(process.returncode, output, errors)
