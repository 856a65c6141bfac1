"""A value on its way, and what can become of it that the file alone does not settle."""

from typing import NamedTuple

from tree_sitter import Node

from annotask_jupyter.codebase.bindings.syntax import CALL, Path
from annotask_jupyter.codebase.bindings.translation import Sink

LONGEST_PATH = 8


class Trace(NamedTuple):
    """The value, as an expression or a variable holds it."""

    path: Path = ()
    through: str = ""
    """The variable that it was last read from."""
    argument_of: Node | None = None
    """It came as an argument of this function, whose other callers do not get it back."""

    def at(self, path: Path) -> "Trace":
        return self._replace(path=path[:LONGEST_PATH])

    def inside(self, key: str) -> "Trace":
        return self.at((key, *self.path))

    def returned(self) -> "Trace":
        return self.at(self.path[1:]) if self.path[:1] == (CALL,) else self


class Shown(NamedTuple):
    sink: Sink
    trace: Trace


class Exported(NamedTuple):
    name: str
    path: Path


class Provided(NamedTuple):
    """With Vue's `provide` or Svelte's `setContext`."""

    key: Node
    path: Path


class Handed(NamedTuple):
    """To a function that is not this file's, and that may keep it."""

    callee: Node
    place: int
    path: Path


Event = Shown | Exported | Provided | Handed
