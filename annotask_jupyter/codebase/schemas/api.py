"""One schema as the queries see it, whatever its kind. Bodies are worked out only when they are asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field

from annotask_jupyter.codebase.schemas.addresses import Address
from annotask_jupyter.codebase.schemas.model import SchemaKind
from annotask_jupyter.core.jsonio import Json

FULL_BUDGET = 20_000
"""About how many characters one expanded schema may have."""


def without_nulls(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


@dataclass(eq=False)
class Entry:
    """An operation."""

    method: str
    path: str
    bodies: Callable[[int], Json]
    """Its summary, its parameters, and its schemas, each within a budget of characters."""
    id: str | None = None
    file: str | None = None
    line: int | None = None
    servers: list[Address] = field(default_factory=list)

    def describe(self, budget: int = FULL_BUDGET) -> Json:
        """In the shape of `ApiOperation`."""
        head = {key: getattr(self, key) for key in ("id", "method", "path", "file", "line")}
        return without_nulls(head | self.bodies(budget))


@dataclass(eq=False)
class Api:
    kind: SchemaKind
    location: str
    entries: list[Entry]
    title: str | None = None
    version: str | None = None
    origin: str | None = None
    is_served: bool = False
    in_repo: bool = True
    problem: Callable[[], str | None] = lambda: None
    """What is wrong with it that its own file does not show."""

    def describe(self) -> Json:
        """In the shape of `ApiSchema`, without operations."""
        named = {
            key: getattr(self, key) for key in ("kind", "location", "origin", "title", "version", "in_repo")
        }
        source = "dev-server" if self.is_served else "file"
        return without_nulls(named) | {"source": source, "operation_count": len(self.entries)}
