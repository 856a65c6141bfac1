"""Claude Code's transcripts: a row for each block of a message, each with the whole message's usage."""

from msgspec import Struct
from msgspec.json import Decoder

from annotask_jupyter.insights.logs.row_types import CLAUDE_ROWS
from annotask_jupyter.insights.logs.rows import (
    UNKNOWN,
    Count,
    Dialect,
    Message,
    Time,
    UnknownRow,
    opening,
    seconds,
)

# Some of these hold figures too, but as sums of messages that have rows of their own.
_OTHER_TYPES = CLAUDE_ROWS - {"assistant"}


class _Usage(Struct, gc=False):
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None


class _Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    usage: _Usage | None = None


class _Row(Struct, gc=False):
    type: str
    message: _Message | str | None = None
    timestamp: Time | None = None
    cwd: str = ""
    sessionId: str = ""
    requestSessionId: str | None = None
    """In a fork's copy of a row, the session that made the request."""
    uuid: str = ""


_decode = Decoder(_Row).decode


class Claude(Dialect):
    provider = "claude-local"
    without_usage = opening(_OTHER_TYPES, '"attachment":')

    def parse(self, line: bytes) -> Message | None:
        row = _decode(line)
        if row.type != "assistant":
            if row.type in _OTHER_TYPES:
                return None
            raise UnknownRow
        message = row.message
        if not isinstance(message, _Message) or not (key := message.id or row.uuid):
            raise ValueError("the row has no message")
        if not (usage := message.usage) or message.model == "<synthetic>":
            return None
        return (
            key,
            seconds(row.timestamp),
            (self.provider, message.model or UNKNOWN, row.cwd, row.requestSessionId or row.sessionId),
            usage.input_tokens or 0,
            usage.output_tokens or 0,
            usage.cache_read_input_tokens or 0,
            usage.cache_creation_input_tokens or 0,
        )
