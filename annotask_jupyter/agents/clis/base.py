"""What the four CLIs share: finding the program, asking it about itself, and starting a turn."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from urllib.parse import urlsplit

from annotask_jupyter.agents.provider import (
    KEY_VARIABLE,
    Detection,
    Launch,
    Mode,
    ModelChoice,
    ProviderId,
    Reader,
    Turn,
)
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.colours import without_colours
from annotask_jupyter.core.credentials import without_credentials
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import STORE_NAME, Project

SERVER = "annotask"
"""Our MCP server's name in each CLI's configuration."""
OFF_LIMITS = (STORE_NAME, ".git")
TOOL_SECONDS = 86_400
"""Running cells can outlast a CLI's own limit on a tool call. The run's watchdogs are the limit."""
_PROBE_SECONDS = 20


def plain(text: str) -> str:
    return without_colours(text).strip()


def mcp_url(turn: Turn) -> str:
    return f"{turn.server_url}mcp"


def mcp_config(turn: Turn, **own_fields: object) -> str:
    """In the format of `.mcp.json`, which Claude Code and Copilot CLI share."""
    server = {
        "type": "http",
        "url": mcp_url(turn),
        "headers": {"Authorization": f"Bearer ${{{KEY_VARIABLE}}}"},
        "timeout": TOOL_SECONDS * 1000,
    }
    return jsonio.encode({"mcpServers": {SERVER: server | own_fields}}).decode()


def flags(named: Mapping[str, str]) -> list[str]:
    """Those that have a value. After `=`, no value can pass for a flag."""
    return [f"--{name}={value}" for name, value in named.items() if value]


def effort_of(turn: Turn) -> str:
    """Few models have `minimal`."""
    return {"auto": "", "minimal": "low"}.get(turn.effort, turn.effort)


@dataclass(frozen=True)
class Answer:
    ok: bool
    stdout: str
    stderr: str


class Cli(ABC):
    id: ProviderId
    label: str
    program: str
    package: str
    log_in: str
    """How to log in, as the start of a sentence."""
    modes: Mapping[Mode, str]
    """What it may do in each mode."""
    announces_start = False
    """Whether, in a terminal, we hear from it as soon as it is ready for a prompt."""
    takes_prompt_by: Literal["stdin", "paste", "hook"]
    """In a terminal. Never as an argument, which every user of the machine can read."""

    @abstractmethod
    def arguments(self, turn: Turn) -> list[str]: ...

    @abstractmethod
    def environment(self, turn: Turn) -> dict[str, str]: ...

    @abstractmethod
    def reader(self, turn: Turn) -> Reader: ...

    @abstractmethod
    def logged_in(self) -> bool | None: ...

    @abstractmethod
    def models(self, project: Project) -> list[ModelChoice]: ...

    @abstractmethod
    def in_terminal(self, turn: Turn, *, is_for_task: bool) -> tuple[list[str], dict[str, str]]:
        """The arguments and variables for a session in which it asks the user what its mode leaves open."""

    def is_working(self, title: str) -> bool | None:
        """What the title of its terminal says."""
        return None

    def hook_in(self, title: str) -> tuple[str, Json] | None:
        """The hook that the title of its terminal stands for."""
        return None

    def refusals(self) -> dict[Mode, str]:
        """The modes that it cannot hold on this machine, and why."""
        return {}

    def locate(self) -> str:
        # The makers' installers use these two folders, which a hub's or a desktop launcher's PATH may lack.
        folders = [*os.get_exec_path(), *(str(Path.home() / own / "bin") for own in (".local", ".opencode"))]
        # A relative entry would find a program that the project brought along.
        if found := shutil.which(self.program, path=os.pathsep.join(filter(os.path.isabs, folders))):
            return found
        raise AnnotaskError(
            "agent_not_ready",
            f"{self.label} is not on the PATH of Jupyter's server. "
            f"Install it with `npm install -g {self.package}`, or choose another agent.",
        )

    def locate_for(self, mode: Mode) -> str:
        program = self.locate()
        if refusal := self.refusals().get(mode):
            raise AnnotaskError("agent_not_ready", refusal)
        return program

    def start(self, turn: Turn) -> tuple[Launch, Reader]:
        program = self.locate_for(turn.mode)
        if not turn.session:
            turn.memory.clear()
        environment = past_proxies(turn) | self.environment(turn)
        return Launch([program, *self.arguments(turn)], _briefing(turn), environment), self.reader(turn)

    def detect(self, project: Project) -> Detection:
        try:
            program = self.locate()
        except AnnotaskError as missing:
            return Detection(found=False, loggedIn=False, hint=missing.message)
        try:
            version = re.search(r"\d+(\.\d+)+", self.output("--version"))
            logged_in = self.logged_in()
        except AnnotaskError as broken:
            return Detection(found=True, binPath=program, loggedIn=False, hint=broken.message)
        hint = f"{self.log_in}." if logged_in is False else None
        return Detection(
            found=True, binPath=program, version=version and version[0], loggedIn=logged_in, hint=hint
        )

    def ask(self, *args: str) -> Answer:
        """Run it in an empty folder, since a CLI loads the plugins of the one that it starts in."""
        try:
            with TemporaryDirectory() as empty:
                return _probe([self.locate(), *args], empty)
        except subprocess.TimeoutExpired:
            raise self._failed(args, f"no answer in {_PROBE_SECONDS} seconds") from None
        except OSError as error:
            raise self._failed(args, error.strerror or str(error)) from None

    def output(self, *args: str) -> str:
        if not (answer := self.ask(*args)).ok:
            raise self._failed(args, answer.stderr[-300:] or "it gave no reason")
        return answer.stdout

    def _failed(self, args: tuple[str, ...], reason: str) -> AnnotaskError:
        return AnnotaskError(
            "agent_not_ready",
            f"`{self.program} {' '.join(args)}` failed: {reason.rstrip('.')}. "
            f"Try it in a terminal, or install it again with `npm install -g {self.package}`.",
        )


def _probe(command: list[str], folder: str) -> Answer:
    with subprocess.Popen(
        command,
        cwd=folder,
        env=without_credentials(os.environ) | {"PWD": folder},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            stdout, stderr = process.communicate(timeout=_PROBE_SECONDS)
        except subprocess.TimeoutExpired:
            from annotask_jupyter.core.processes import Family

            Family(process.pid, None).end(signal.SIGTERM)
            raise
    return Answer(process.returncode == 0, plain(stdout), plain(stderr))


def past_proxies(turn: Turn) -> dict[str, str]:
    """A proxy that the user has set for the model must not be sent the run's key."""
    hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if hosts != "*":
        hosts = ",".join(filter(None, (hosts, urlsplit(turn.server_url).hostname)))
    return {"NO_PROXY": hosts, "no_proxy": hosts}


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def note_briefed(turn: Turn) -> None:
    """The model has answered, so its session now holds the turn's instructions."""
    turn.memory["instructions"] = _fingerprint(turn.instructions)


def _briefing(turn: Turn) -> str:
    """The instructions go in the message, as a session keeps its first system prompt when the mode changes.

    It never starts with the prompt, where a leading `/` would be a command to the CLI.
    """
    if turn.memory.get("instructions") == _fingerprint(turn.instructions):
        return f"A message from Annotask:\n\n{turn.prompt}"
    lead = "These instructions replace any that Annotask gave earlier" if turn.session else "From Annotask"
    return f"{lead}:\n\n{turn.instructions}\n\n---\n\n{turn.prompt}"
