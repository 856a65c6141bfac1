"""`demo`: the whole loop on a scratch copy of a notebook and a sample app."""

import asyncio
import os
import re
import shlex
import shutil
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import click

from annotask_jupyter.cli.common import interrupt_on_signals
from annotask_jupyter.cli.output import say

_GUIDE = """
In the notebook, press Pin, drag over March in the chart, type "Why is March doubled?" and press Enter.
A scripted agent, with no model behind it, makes the change once you allow it to run cells.
It needs no Run: that button hands a task to a real agent of your own.
Open the task to compare the charts, then accept, deny or undo it. A web app is in the next tab.
"""


@click.command()
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--port", type=click.IntRange(0, 65535), help="JupyterLab's port. Default: 8888 or the next free."
)
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the sample in this new folder. Default: a temporary one.",
)
@click.option("--no-agent", is_flag=True, help="Leave every task to an agent that you connect.")
@click.option("--binder", type=click.Choice(["build", "start"]), hidden=True)
def demo(no_browser: bool, port: int | None, folder: Path | None, no_agent: bool, binder: str | None) -> None:
    """Try the whole loop in JupyterLab, on a notebook and an app, with a scripted agent."""
    from annotask_jupyter.demo.stage import staged

    interrupt_on_signals()
    if binder:
        _on_binder(binder, folder)
        return
    say("Starting JupyterLab and the sample app…", dim=True)
    with suppress(KeyboardInterrupt), staged(folder, port) as stage:
        say(f"\nOpen {stage.url}", fg="green", bold=True)
        say("" if no_agent else _GUIDE)
        # Under `make demo` this environment is not on the user's PATH.
        program = shutil.which("annotask", path=os.path.dirname(sys.executable)) or "annotask"
        say(f"To connect your editor's agent: {shlex.join([program, 'init-mcp', f'--root={stage.root}'])}")
        say("Ctrl-C ends the demo" + (".\n" if folder else " and removes that folder.\n"))
        if not no_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[stage.opener.as_uri()], daemon=True).start()
        with nullcontext() if no_agent else _scripted_agent(stage.root):
            position = 0
            while stage.jupyter.exit_code() is None:
                time.sleep(0.3)
                # A failed request says to look in Jupyter's log, which is otherwise of no interest here.
                text, position, _ = stage.log.since(position)
                for error in re.findall(r"^\[E .*(?:\n[ \t].*)*", text, re.MULTILINE):
                    say(error.replace(stage.server.token, "…"), err=True)
    say("The demo has ended.")


def _on_binder(step: str, folder: Path | None) -> None:
    """The two halves of the demo that binder/postBuild and binder/start run."""
    from annotask_jupyter.demo.stage import join_server, prepare_image
    from annotask_jupyter.workflows.remote import running_servers

    if folder is None:
        raise click.UsageError("--binder needs --dir.")
    root = folder.resolve()
    if step == "build":
        prepare_image(root)
        return
    with suppress(KeyboardInterrupt):
        server = join_server(root)
        with _scripted_agent(root):
            while server in running_servers().values():
                time.sleep(1)


def _has_screen() -> bool:
    """Without one, Python would start a text browser in this terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


@contextmanager
def _scripted_agent(root: Path) -> Iterator[None]:
    from annotask_jupyter.cli.mcp_client import connect
    from annotask_jupyter.core import documents
    from annotask_jupyter.demo.agent import NAME, ScriptedAgent
    from annotask_jupyter.workflows.remote import Server

    # It finds the server as any outside agent does, and so has only the agent key.
    record = documents.read_json(root / ".annotask/server.json")
    ending = threading.Event()

    async def work() -> None:
        async with connect(Server(record["url"], record["token"]), root, NAME) as client:
            await ScriptedAgent(client, root, say).work(lambda: not ending.is_set())

    def keep_working() -> None:
        while not ending.is_set():
            try:
                asyncio.run(work())
            except Exception as error:
                if not ending.wait(3):
                    say(f"{NAME}: lost its connection, and is trying again ({error!r})", err=True)

    threading.Thread(target=keep_working, name="scripted-agent", daemon=True).start()
    try:
        yield
    finally:
        ending.set()
