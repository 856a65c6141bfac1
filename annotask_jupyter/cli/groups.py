"""What the `terminal`, `tentacle` and `channel` groups share."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import click

from annotask_jupyter.cli.common import Options, command_first, project_command
from annotask_jupyter.cli.output import one_line, say

Answer = tuple[Any, str]
"""The data, and the same for a person to read."""


class Group(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0].startswith("-"):
            args = command_first(args, self.commands) or args
        return super().parse_args(ctx, args)

    def answering(self, name: str) -> Callable[[Callable[..., Answer]], click.Command]:
        """A subcommand that prints its text, or its data with `--json`."""

        def declare(run: Callable[..., Answer]) -> click.Command:
            @wraps(run)
            def show(options: Options, as_json: bool, **own: Any) -> None:
                data, text = run(options, **own)
                if as_json or options.pretty or options.mcp:
                    options.print(data)
                elif text:
                    say(text)

            command = project_command(name)(show)
            command.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print the data."))
            self.add_command(command)
            return command

        return declare


def table(header: Iterable[str], rows: Iterable[Iterable[object]], empty: str) -> str:
    lines = [[one_line(cell, 200) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    text = "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    return text if len(lines) > 1 else empty


def given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
