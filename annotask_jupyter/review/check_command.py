"""Runs the project's check command once, and keeps the ends of what it prints."""

import os
import re
import sys
import threading
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from annotask_jupyter.core.colours import without_colours
from annotask_jupyter.core.credentials import without_credentials
from annotask_jupyter.core.models import new_id
from annotask_jupyter.core.processes import ProcessTree
from annotask_jupyter.core.redaction import redact_text
from annotask_jupyter.review.history import Check

HEAD_CHARACTERS = 4_000
TAIL_CHARACTERS = 16_000
# Far more is held than kept, so that the cut comes after the redaction and cannot split a secret.
_HELD_BYTES = 128 * 1024
_POLL_SECONDS = 0.02
_MARK = "ANNOTASK_CHECK_ID"
# The command waits for a line, so it cannot begin before the watchdog that would end it if we died.
_GATE = 'read -r _ && exec /bin/sh -c "$0"'
_NOT_STARTED = {126: "The shell was not allowed to run it.", 127: "The shell did not find a program."}
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


class _Output:
    def __init__(self) -> None:
        self._held = bytearray()
        self.is_wanted = True

    def read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while self.is_wanted and (chunk := pipe.read(65536)):
                self._held += chunk
                del self._held[_HELD_BYTES:-_HELD_BYTES]

    def text(self, secrets: Collection[str]) -> str:
        lines = _CONTROLS.sub("", without_colours(self._held.decode(errors="replace"))).split("\n")
        # A progress bar writes its line again and again.
        shown = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)
        text = redact_text(shown, secrets).strip("\n")
        if len(text) <= HEAD_CHARACTERS + TAIL_CHARACTERS:
            return text
        return f"{text[:HEAD_CHARACTERS]}\n… the middle is left out …\n{text[-TAIL_CHARACTERS:]}"


def run(
    command: str,
    folder: Path,
    seconds: int,
    secrets: Collection[str],
    should_stop: Callable[[], bool],
    variables: Mapping[str, str] | None = None,
) -> Check:
    """It blocks. When it returns, every process that the command started has ended."""
    check = Check(command=redact_text(command, secrets), state="not_run")
    environment = without_credentials(os.environ) | {"PWD": str(folder), "PYTHONUNBUFFERED": "1"}
    environment |= {**(variables or {}), _MARK: new_id("check", 8)}
    shell = ["sh", "-c"] if sys.platform == "win32" else ["/bin/sh", "-c", _GATE]
    try:
        tree = ProcessTree([*shell, command], folder, environment, mark=_MARK)
    except (OSError, ValueError) as problem:
        check.message = redact_text(str(problem), secrets)
        return check
    assert tree.leader.stdin
    assert tree.leader.stdout
    with tree.leader.stdin as gate, suppress(OSError):
        gate.write(b"\n")
    output, deadline = _Output(), time.monotonic() + seconds
    reader = threading.Thread(target=output.read, args=(tree.leader.stdout,), daemon=True)
    reader.start()
    try:
        while (code := tree.leader.poll()) is None and time.monotonic() < deadline and not should_stop():
            time.sleep(_POLL_SECONDS)
        is_late = time.monotonic() >= deadline
    finally:
        tree.stop()
        reader.join(1)  # a process that got away must not keep us here
        output.is_wanted = False
    check.output, check.exitCode = output.text(secrets), code
    if code is None:
        check.state = "timed_out" if is_late else "stopped"
        check.message = f"It was still running after {seconds:,} s." if is_late else None
    elif code in _NOT_STARTED:
        check.message = _NOT_STARTED[code]
    else:
        check.state = "failed" if code else "passed"
    return check
