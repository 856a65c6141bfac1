"""The flags that commands share, and the session that they describe."""

import signal
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property, wraps
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotask_jupyter.cli.output import print_json, say

if TYPE_CHECKING:
    from annotask_jupyter.workflows.session import Session

JUPYTER_PORT = 8888
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@dataclass
class Options:
    root: Path | None
    server: str | None
    agent: bool
    pretty: bool
    mcp: bool

    @cached_property
    def session(self) -> "Session":
        from annotask_jupyter.core.callers import AGENT, USER
        from annotask_jupyter.workflows.session import Session

        session = Session(self.root, AGENT if self.agent else USER, self.server)
        click.get_current_context().call_on_close(session.close)
        return session

    def explain_project(self) -> None:
        """A plain folder under Jupyter's root belongs to the server's default project, which can surprise."""
        root = self.session.project.root
        if not self.root and root != Path.cwd().resolve() and not (root / ".git").exists():
            say(
                f"annotask: The project is {root}. To make this folder its own, run `git init` here.",
                err=True,
            )

    def print(self, value: Any) -> None:
        print_json(value, pretty=self.pretty and not self.mcp)


def _shared_flags() -> list[click.Option]:
    return [
        click.Option(["--root"], type=click.Path(path_type=Path), help="The project. Default: the nearest."),
        click.Option(["--server"], metavar="URL", help="Work through this Jupyter server."),
        click.Option(["--host"], hidden=True),
        click.Option(["--port"], type=click.IntRange(1, 65535), hidden=True),
        click.Option(["--agent"], is_flag=True, help="Act as an agent, not as the reviewer."),
        click.Option(["--pretty"], is_flag=True, help="Indent JSON."),
        click.Option(["--mcp"], is_flag=True, help="Print results and errors as the MCP tools do."),
    ]


def command_first(args: list[str], commands: Container[str]) -> list[str] | None:
    """The shared flags may come before the command. None if there is no command."""
    with_value = {flag.opts[0] for flag in _shared_flags() if not flag.is_flag}
    for place, (before, arg) in enumerate(pairwise(["", *args])):
        if arg in commands and before not in with_value:
            return [arg, *args[:place], *args[place + 1 :]]
    return None


def project_command(name: str, **settings: Any) -> Callable[[Callable[..., int | None]], click.Command]:
    """A command with the shared flags. Its function takes Options first, and may return an exit code."""

    def declare(run: Callable[..., int | None]) -> click.Command:
        @wraps(run)
        def callback(
            root: Path | None,
            server: str | None,
            host: str | None,
            port: int | None,
            agent: bool,
            pretty: bool,
            mcp: bool,
            **own: Any,
        ) -> int | None:
            if not server and (host or port):
                server = f"http://{host or 'localhost'}:{port or JUPYTER_PORT}"
            return run(Options(root, server, agent, pretty, mcp), **own)

        command: click.Command = click.command(name, **settings)(callback)
        command.params += _shared_flags()
        return command

    return declare


def interrupt_on_signals() -> None:
    """SIGTERM and a closed terminal act as Ctrl-C does. Only the first counts, so cleaning up can finish."""

    def interrupt(number: int, frame: object) -> None:
        for each in _ENDING_SIGNALS:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in _ENDING_SIGNALS:
        # Under nohup a closed terminal should go on being ignored.
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)
