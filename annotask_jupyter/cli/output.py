"""What the CLI prints. Text from tasks, pages and files must not be able to drive the terminal."""

import re
from datetime import datetime
from typing import Any

import click

from annotask_jupyter.core import jsonio

# Control characters but tab and line feed, and those that reorder text.
_HARMFUL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: object) -> str:
    """The text with each control character spelled out, as in `\\x1b`."""
    return _HARMFUL.sub(lambda found: ascii(found[0])[1:-1], str(text).replace("\r\n", "\n"))


def one_line(text: object, width: int = 80) -> str:
    line = harmless(" ".join(str(text).split()))
    return line if len(line) <= width else line[: width - 1] + "…"


def local_time(milliseconds: int, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromtimestamp(milliseconds / 1000).strftime(pattern)


def say(text: object = "", *, err: bool = False, **style: Any) -> None:
    click.secho(harmless(text), err=err, **style)


def print_json(value: Any, *, pretty: bool = False) -> None:
    data = jsonio.encode(value, indent=2 if pretty else None)
    # JSON has spelled out the rest already, and a search through a long list is slow.
    if b"\x7f" in data or not data.isascii():
        data = _HARMFUL.sub(lambda found: f"\\u{ord(found[0]):04x}", data.decode()).encode()
    click.echo(data)


def report_failure(code: str, message: str, *, as_json: bool) -> None:
    if as_json:
        print_json({"error": {"code": code, "message": message}})
    else:
        say(f"annotask: {message}", err=True, fg="red")
