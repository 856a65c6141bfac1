"""`doctor`: what is wrong with the installation or the project, and what to do about it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from typing import Literal, NamedTuple

from annotask_jupyter import __version__
from annotask_jupyter.cli.common import Options, project_command
from annotask_jupyter.cli.editors import EDITORS
from annotask_jupyter.cli.output import local_time, say
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.workflows.lookup import BY_NAME
from annotask_jupyter.workflows.session import Session
from annotask_jupyter.workflows.setup.checks import everything

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


class Finding(NamedTuple):
    level: Literal["ok", "note", "problem"]
    message: str


@project_command("doctor")
def doctor(options: Options) -> int:
    """Check the installation, git, the agent CLIs, the server and the store. It changes nothing."""
    session = options.session
    findings = [
        *_installation(),
        *_setup(session),
        _server(session),
        *_store(session),
        *_lost_stores(session),
        _agents(session),
    ]
    if options.mcp or options.pretty:
        options.print({"findings": [finding._asdict() for finding in findings]})
    else:
        say(f"annotask-jupyter {__version__}, project {session.project.root}", bold=True)
        for level, message in findings:
            say(f"{level:<8}{message}", fg=_COLOURS[level])
    return int(any(finding.level == "problem" for finding in findings))


def _installation() -> Iterator[Finding]:
    from jupyter_core.paths import jupyter_config_path, jupyter_path
    from jupyter_server.extension.config import ExtensionConfigManager

    static = files("annotask_jupyter") / "static"
    enabled = ExtensionConfigManager(read_config_path=jupyter_config_path()).get_jpserver_extensions()
    reinstall = "Install annotask-jupyter again, in Jupyter's environment."
    checks = (
        (
            (static / "shell.js").is_file() and (static / "bridge.js").is_file(),
            "The browser code is built.",
            f"The browser code is missing. {reinstall}",
        ),
        (
            enabled.get("annotask_jupyter"),
            "The server extension is on.",
            "The server extension is off. Run `jupyter server extension enable annotask_jupyter`.",
        ),
        (
            any(map(os.path.isfile, jupyter_path("labextensions", "annotask-jupyter", "package.json"))),
            "The JupyterLab extension is installed.",
            f"The JupyterLab extension is missing. {reinstall}",
        ),
    )
    for passed, good, bad in checks:
        yield Finding("ok", good) if passed else Finding("problem", bad)


def _setup(session: Session) -> Iterator[Finding]:
    for step in everything(session.project.main):
        message = " ".join(filter(None, (step.statusText, step.guidance)))
        if step.command:
            message += f" To use it, run `{step.command}`."
        yield Finding("ok" if step.complete else "problem" if step.state == "problem" else "note", message)


def _server(session: Session) -> Finding:
    try:
        server = session.server()
    except AnnotaskError:
        return Finding("note", "No Jupyter server runs here. Apps and the UI need one; tasks do not.")
    try:
        version = server.call(BY_NAME["status"], {}, session.project.root, timeout=10)["version"]
    except AnnotaskError as error:
        return Finding("problem", error.message)
    if version != __version__:
        return Finding("note", f"The server at {server.url} runs version {version}. Restart it.")
    return Finding("ok", f"The server at {server.url} answers.")


def _store(session: Session) -> Iterator[Finding]:
    try:
        found = session.call("store.check")
    except AnnotaskError as error:
        yield Finding("problem", error.message)
        return
    yield from (Finding("problem", message) for message in found["problems"])
    yield from (Finding("note", message) for message in found["notes"])
    if not found["problems"]:
        yield Finding("ok", f"The store reads. Open tasks: {found['tasks']}.")


def _lost_stores(session: Session) -> Iterator[Finding]:
    with suppress(AnnotaskError):
        for store in session.call("mirror.list")["stores"]:
            when = local_time(store["changedAt"])
            newest = "".join(f", newest {example!r}" for example in store["examples"][:1])
            yield Finding(
                "problem",
                f"A store was removed from this folder. The mirror has it as of {when}"
                f" (open tasks: {store['tasks']}{newest}; archived: {store['archived']})."
                f" Run `annotask restore-store {store['id']}`, or `annotask discard-store {store['id']}`.",
            )


def _agents(session: Session) -> Finding:
    connected = []
    for name, editor in EDITORS.items():
        with suppress(OSError, ValueError):
            if editor.has_entry(session.project.root):
                connected.append(name)
    if connected:
        return Finding("ok", f"An MCP entry is there for: {', '.join(connected)}.")
    return Finding("note", "No editor here has an MCP entry for Annotask. `annotask init-mcp` adds one.")
