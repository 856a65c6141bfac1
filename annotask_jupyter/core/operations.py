"""An operation is declared once; HTTP, MCP, the CLI and Python are made from the declaration."""

import inspect
import os
import re
import threading
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar, cast, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ValidationError

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError, explained, invalid_input
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Image, Stored
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_json, secrets_in

T = TypeVar("T")
Role = Literal["user", "agent"]
Mode = Literal["plan", "default", "bypass"]
Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
_TELLING = ("hooks.ingest", "channels.send")
_OCTOGENTS_BODY_BYTES = 1024 * 1024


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


@dataclass(frozen=True)
class Route:
    """`path` is under `__annotask/api/`, or under `__annotask/` if it starts with a slash.

    A `{name}` in it is a field of the input. GET and DELETE take the other fields from the query.
    """

    method: Method
    path: str
    status: Literal[200, 201, 204] = 200
    """With 204 the operation returns Ok, which is not sent."""
    max_body_bytes: int = jsonio.MAX_BODY_BYTES
    session_field: str = ""
    """The input field that takes the terminal's id from Octogent's header or query parameter."""

    @property
    def template(self) -> str:
        """The path relative to `__annotask/`."""
        return self.path[1:] if self.path.startswith("/") else f"api/{self.path}"

    @property
    def parameters(self) -> list[str]:
        return re.findall(r"\{(\w+)\}", self.path)

    @property
    def has_body(self) -> bool:
        return self.method not in ("GET", "DELETE")

    @property
    def is_octogents(self) -> bool:
        return self.max_body_bytes == _OCTOGENTS_BODY_BYTES


def octogent_route(method: Method, path: str, status: Literal[200, 201, 204] = 200) -> Route:
    """Octogent's routes take smaller bodies than Annotask's."""
    return Route(method, path, status, max_body_bytes=_OCTOGENTS_BODY_BYTES)


@dataclass(frozen=True)
class Tool:
    """An MCP tool. `present(result, args)` turns the plain result into what an agent should read."""

    name: str
    fields: tuple[str, ...] | None = None
    """The input fields that the tool offers; None offers all."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The tool's name for an input field, where upstream's tool and route differ."""
    present: Callable[[Any, Any], Any] | None = None
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """By input field, where upstream's tool and route differ."""

    def show(self, result: Any, args: BaseModel) -> Any:
        """The plain result as an agent gets it."""
        return jsonio.without_empties(self.present(result, args) if self.present else result)


@dataclass(frozen=True)
class Command:
    """A CLI command. Input fields that are not `positional` are `--flags`."""

    name: str
    positional: tuple[str, ...] = ()
    fields: tuple[str, ...] | None = None
    """The input fields that are offered as flags; None offers all."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Values for required fields that nobody should have to type."""


@dataclass(frozen=True)
class Operation:
    name: str
    run: Callable[[Call, Any], Any]
    access: Role
    """The least role that may call it: "agent" admits the user too."""
    live: bool
    """Whether it needs the running server."""
    runs_code: bool
    """It may take long, and goes to the server if there is one, since the notebooks' kernels are there."""
    prefers_server: bool
    """It goes to the server if there is one, since only the server knows the running apps."""
    grants: bool
    """It decides what will be run later."""
    own_origin: bool
    """It starts or stops an agent, which no page but the server's own may do."""
    route: Route | None
    tool: Tool | None
    command: Command | None

    @cached_property
    def input(self) -> type[BaseModel]:
        model: type[BaseModel] = get_type_hints(self.run)["args"]
        return model

    @cached_property
    def output(self) -> Any:
        declared = get_type_hints(self.run)["return"]
        return get_args(declared)[0] if get_origin(declared) is Stored else declared

    @cached_property
    def is_async(self) -> bool:
        return inspect.iscoroutinefunction(self.run)

    @property
    def writes(self) -> bool:
        return self.route is not None and self.route.method != "GET"

    @property
    def executes(self) -> bool:
        """Whether it needs the right to run programs, as every write to the live server's state does."""
        return self.runs_code or self.grants or (self.live and self.writes)

    @property
    def description(self) -> str:
        return inspect.getdoc(self.run) or ""

    def is_closed_to(self, run: RunRights) -> bool:
        """A run that only plans may still ask the reviewer, or say that it is blocked."""
        only_tells = self.name in _TELLING or (self.name == "tasks.update" and run.task_id)
        return run.is_read_only and self.writes and not only_tells

    def admit(self, caller: Caller) -> None:
        if self.access == "user" and caller.role != "user":
            raise AnnotaskError("forbidden", f"Only the reviewer may call {self.name}; an agent may not.")
        if caller.run and self.is_closed_to(caller.run):
            raise AnnotaskError("forbidden", f"This run only plans, so it may not call {self.name}.")

    def parse(self, arguments: Json) -> BaseModel:
        jsonio.check_depth(arguments)
        try:
            return self.input.model_validate(arguments)
        except ValidationError as error:
            raise invalid_input(error) from None

    def invoke(self, call: Call, args: BaseModel) -> Any:
        """Run a synchronous operation. It may wait on the disk, so keep it off an event loop."""
        self._begin(call, args)
        with _storage_errors():
            return self.run(call, args)

    async def serve(self, call: Call, parse: Callable[[], BaseModel], present: Callable[[Any], T]) -> T:
        """Parse, run and present any operation without blocking the event loop."""
        if not self.is_async:
            return await call.project.in_thread(lambda: present(self.invoke(call, parse())))
        args = await call.project.in_thread(parse)
        await call.project.in_thread(self._begin, call, args)
        with _storage_errors():
            return present(await self.run(call, args))

    def _begin(self, call: Call, args: BaseModel) -> None:
        self.admit(call.caller)
        with _storage_errors():
            call.project.recover()
            if call.caller.role == "agent" and (task_id := getattr(args, "task_id", None)):
                if self.writes and (run := call.caller.run) and run.task_id not in (None, task_id):
                    raise AnnotaskError("forbidden", f"task_id: this run may change only {run.task_id}")
                call.project.on_agent_touch(task_id)


@contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise explained(error) from error


def operation(
    name: str,
    *,
    access: Role,
    live: bool = False,
    runs_code: bool = False,
    prefers_server: bool = False,
    grants: bool = False,
    own_origin: bool = False,
    route: Route | None = None,
    tool: Tool | None = None,
    command: Command | None = None,
) -> Callable[[Callable[[Call, Any], Any]], Operation]:
    """Declare `def run(call: Call, args: Input) -> Output`. Its docstring is shown to users and agents."""
    return lambda run: Operation(
        name, run, access, live, runs_code, prefers_server, grants, own_origin, route, tool, command
    )


def encode_result(result: Any) -> bytes:
    """An operation's result as JSON."""
    if isinstance(result, Stored):
        return result.data
    if isinstance(result, Image):
        return jsonio.encode({"mimeType": result.mime_type, "data": b64encode(result.data).decode()})
    return jsonio.encode(result)


def plain_result(result: Any) -> Any:
    """An operation's result as the dicts and lists that an HTTP client would get."""
    if isinstance(result, BaseModel):
        return result.model_dump(mode="json")
    return jsonio.decode(encode_result(result))
