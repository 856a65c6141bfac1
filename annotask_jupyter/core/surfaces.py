"""What an operation declares to be offered over HTTP, as an MCP tool and as a command."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from annotask_jupyter.core import jsonio

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
_OCTOGENTS_BODY_BYTES = 1024 * 1024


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
    in_runs: bool = True
    """A run is handed its task and has a reading tool of its own, so some tools would only cost it tokens."""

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
