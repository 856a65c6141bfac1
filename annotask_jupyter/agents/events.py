"""What an agent does, in the one form that every provider's output is turned into."""

from dataclasses import dataclass
from typing import Any, Literal

ProblemKind = Literal[
    "missing",
    "login",
    "rate_limit",
    "model",
    "unreachable",
    "session_lost",
    "bad_output",
    "idle",
    "timeout",
    "interrupted",
    "crashed",
]


@dataclass(frozen=True, slots=True)
class Session:
    """The handle by which a later run resumes this one."""

    id: str
    kind: Literal["session"] = "session"


@dataclass(frozen=True, slots=True)
class Text:
    """More of the reply. Nothing is said twice, even where a provider sends deltas and then the whole."""

    text: str
    starts_message: bool = False
    kind: Literal["text"] = "text"


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    """Our own tools go by their MCP names, with no provider's prefix."""
    input: Any
    kind: Literal["tool_call"] = "tool_call"


@dataclass(frozen=True, slots=True)
class ToolResult:
    id: str
    output: str
    is_error: bool = False
    kind: Literal["tool_result"] = "tool_result"


@dataclass(frozen=True, slots=True)
class Spent:
    """Tokens that no earlier event, of this run or of one that it resumes, has counted."""

    input: int = 0
    """Without cache reads and writes."""
    output: int = 0
    """With reasoning."""
    cache_read: int = 0
    cache_write: int = 0
    model: str = ""
    estimated: bool = False
    kind: Literal["spent"] = "spent"


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the reviewer should see and that does not end the run, such as a retry."""

    text: str
    kind: Literal["notice"] = "notice"


@dataclass(frozen=True, slots=True)
class Problem:
    """Why the run fails. The runner stops the program if it is still going."""

    cause: ProblemKind
    message: str
    """It says what to do next."""
    kind: Literal["problem"] = "problem"


Event = Session | Text | ToolCall | ToolResult | Spent | Notice | Problem
