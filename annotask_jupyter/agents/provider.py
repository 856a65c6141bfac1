"""What a provider is: a program to start, and a reader for the lines that it prints.

The API providers are a program too, so their SDKs never load into Jupyter and one runner serves all nine.
Every method may block, and is called off the event loop.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from annotask_jupyter.agents.events import Event
from annotask_jupyter.core.callers import Mode as Mode
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project

ProviderId = Literal[
    "claude-local",
    "codex-local",
    "opencode-local",
    "copilot-local",
    "anthropic",
    "openai",
    "openrouter",
    "openai-compatible",
    "paperclip",
]
MODES: tuple[Mode, ...] = ("plan", "default", "bypass")
"""From the fewest rights to the most."""
Effort = Literal["auto", "minimal", "low", "medium", "high"]
KEY_VARIABLE = "ANNOTASK_RUN_KEY"
SESSIONS_FOLDER = "api-sessions"
"""In the private folder, for the providers that keep no sessions themselves."""


@dataclass(frozen=True)
class Turn:
    """One start of an agent."""

    project: Project
    folder: Path
    """Where the agent works."""
    scratch: Path
    """An empty private folder that goes when the run ends."""
    instructions: str
    prompt: str
    mode: Mode
    server_url: str
    """Up to and with `__annotask/`. The run's key is in the environment, as KEY_VARIABLE."""
    writing_tools: tuple[str, ...] = ()
    """Our MCP tools that a `plan` run may not call."""
    model: str = ""
    effort: Effort = "auto"
    session: str = ""
    """The session to resume."""
    memory: Json = field(default_factory=dict)
    """The reader's own notes, such as cumulative counters. It is saved with the session for the next turn."""
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """Values to keep out of a transcript that the provider saves."""
    has_listed_tools: Callable[[], bool] = lambda: True
    """Whether our MCP server has heard from it yet."""


@dataclass(frozen=True)
class Launch:
    command: list[str]
    stdin: str = ""
    environment: Mapping[str, str] = field(default_factory=dict)
    """On top of the server's own, which has lost Jupyter's credentials."""
    secrets: tuple[str, ...] = ()
    """Values that must never be stored or shown."""


class Reader(Protocol):
    def feed(self, line: Json) -> Iterable[Event]:
        """The events in one JSON line of standard output."""

    def finish(self, exit_code: int, stderr: str) -> Iterable[Event]:
        """The last events, however the run ended. A run went well if it exits with 0 and no Problem."""


class Detection(Model):
    found: bool
    binPath: str | None = None
    version: str | None = None
    loggedIn: bool | None = None
    """Null where the program cannot be asked."""
    hint: str | None = None
    """What to do, if it is not ready."""


class ModelChoice(Model):
    id: str
    label: str
    source: Literal["auto", "discovered", "static"]


class Provider(Protocol):
    @property
    def id(self) -> ProviderId: ...

    @property
    def label(self) -> str: ...

    def start(self, turn: Turn) -> tuple[Launch, Reader]:
        """Raises AnnotaskError, saying what to do, if it is not set up or cannot hold the turn's mode."""

    def detect(self, project: Project) -> Detection: ...

    def models(self, project: Project) -> list[ModelChoice]: ...
