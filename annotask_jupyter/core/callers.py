"""Who is calling, with what rights, and about which project."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, TypeVar, cast

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_json, secrets_in

T = TypeVar("T")
Role = Literal["user", "agent"]
Mode = Literal["plan", "default", "bypass"]


@dataclass(eq=False)
class RunRights:
    """What the key of a run stands for."""

    is_read_only: bool
    task_id: str | None = None
    """The one task that it may change."""
    keeps_claim: bool = False
    """The task stays claimed until the agent's process ends, so that its last edits are in the round too."""
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """They are taken out of what its agent writes to a task."""
    wanted_status: str | None = None
    has_resolution: bool = False
    has_waited_for_grant: bool = False
    has_listed_tools: bool = False
    work: set[threading.Event] = field(default_factory=set)
    """For each long operation under way, the event that stops it."""


@dataclass(frozen=True)
class Caller:
    role: Role
    name: str = ""
    """What an agent calls itself."""
    person: str = ""
    """Who is logged in, where the login has a name."""
    run: RunRights | None = None
    terminal: str = ""
    """The terminal whose key it is."""


USER = Caller("user")
AGENT = Caller("agent")


@dataclass(frozen=True)
class Call:
    project: Project
    caller: Caller

    def about(self, task_id: str | None) -> "Call":
        """This call, where the task's files are. A run stays where it was started."""
        if not task_id or (self.caller.run and self.caller.run.task_id == task_id):
            return self
        return Call(self.project.place_of(task_id), self.caller)

    def secrets(self) -> tuple[str, ...]:
        """What to take out of an agent's words. It reads the disk, since a key may just have been saved."""
        of_run = self.caller.run.secrets if self.caller.run else ()
        try:
            return (*of_run, *self.project.main.known_secrets())
        except AnnotaskError:  # a damaged file of keys must not cost the write
            return (*of_run, *secrets_in(os.environ))

    def cleaned(self, words: T) -> T:
        """Text or JSON as it may be stored: an agent's loses its secrets, and the user's stays as it is."""
        return words if self.caller.role == "user" else cast(T, redact_json(words, self.secrets()))

    @contextmanager
    def ending_with_run(self, stop: threading.Event) -> Iterator[None]:
        """For long work: the caller's run is not idle meanwhile, and sets `stop` if it ends first."""
        work = self.caller.run.work if self.caller.run else set()
        work.add(stop)
        try:
            yield
        finally:
            work.discard(stop)
