"""An operation is declared once; HTTP, MCP, the CLI and Python are made from the declaration."""

import inspect
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ValidationError

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.callers import Call, Caller, Role, RunRights
from annotask_jupyter.core.errors import AnnotaskError, explained, invalid_input
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Image, Stored
from annotask_jupyter.core.surfaces import Command, Route, Tool, octogent_route

# With all that a declaration needs, so that one import serves.
__all__ = [
    "Call",
    "Command",
    "Operation",
    "Route",
    "Tool",
    "encode_result",
    "octogent_route",
    "operation",
    "plain_result",
]

T = TypeVar("T")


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
    only_tells: bool
    """It is open to a run that only plans, which may still ask the reviewer or say that it is blocked."""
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
        if self.only_tells and (run.task_id or "task_id" not in self.input.model_fields):
            return False
        return run.is_read_only and self.writes

    def is_listed_for(self, run: RunRights) -> bool:
        is_needless = run.keeps_claim and self.tool and not self.tool.in_runs
        return not is_needless and not self.is_closed_to(run)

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
    only_tells: bool = False,
    route: Route | None = None,
    tool: Tool | None = None,
    command: Command | None = None,
) -> Callable[[Callable[[Call, Any], Any]], Operation]:
    """Declare `def run(call: Call, args: Input) -> Output`. Its docstring is shown to users and agents."""
    return lambda run: Operation(
        name,
        run,
        access,
        live,
        runs_code,
        prefers_server,
        grants,
        own_origin,
        only_tells,
        route,
        tool,
        command,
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
