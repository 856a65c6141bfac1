"""Codex's sessions: a `token_usage_record` for each request, and a `token_count` that repeats it.

Older versions wrote only the second, which has no id, and which a fork may copy.
"""

from msgspec import Struct
from msgspec.json import Decoder

from annotask_jupyter.insights.logs.row_types import CODEX_ROWS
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

_OTHER_TYPES = CODEX_ROWS - {"token_usage_record", "event_msg", "session_meta", "turn_context"}


class _Usage(Struct, gc=False):
    input_tokens: Count = 0
    """With the cache."""
    cached_input_tokens: Count | None = None
    cache_write_input_tokens: Count | None = None
    output_tokens: Count = 0
    """With reasoning."""


class _Info(Struct, gc=False):
    total_token_usage: _Usage
    last_token_usage: _Usage


class _Payload(Struct, gc=False):
    type: str | None = None
    id: str | None = None
    session_id: str | None = None
    forked_from_id: str | None = None
    response_id: str | None = None
    cwd: str | None = None
    model: str | None = None
    usage: _Usage | None = None
    info: _Info | None = None


class _Row(Struct, gc=False):
    type: str
    payload: _Payload | None = None
    timestamp: Time | None = None


_decode = Decoder(_Row).decode


class Codex(Dialect):
    provider = "codex-local"
    without_usage = opening(_OTHER_TYPES, r'"type":"event_msg","payload":\{"type":"(?!token_count")')

    def __init__(self) -> None:
        self._session = self._ancestor = self._folder = ""
        self._model = UNKNOWN
        self._has_records = False

    def parse(self, line: bytes) -> Message | None:
        row = _decode(line)
        payload = row.payload or _Payload()
        if row.type == "token_usage_record":
            if not payload.usage:
                raise ValueError("the record has no usage")
            self._has_records = True
            key = payload.response_id or f"{self._session} {row.timestamp}"
            return self._message(key, row, payload.usage, payload.model)
        if row.type == "event_msg":
            return self._count(row, payload.info) if payload.type == "token_count" and payload.info else None
        if row.type == "session_meta":
            # A fork's own row comes first. Its ancestors' may follow, the oldest last.
            self._session = self._session or payload.session_id or payload.id or ""
            self._ancestor = payload.forked_from_id or payload.id or ""
            self._folder = self._folder or payload.cwd or ""
        elif row.type == "turn_context":
            self._folder, self._model = payload.cwd or self._folder, payload.model or self._model
        elif row.type not in _OTHER_TYPES:
            raise UnknownRow
        return None

    def _count(self, row: _Row, info: _Info) -> Message:
        total, last = info.total_token_usage, info.last_token_usage
        key = f"{self._ancestor} {total.input_tokens} {total.output_tokens} {last.input_tokens}"
        # No sighting is earlier than time 0, and one at that time is not counted: so neither is a copy of it.
        return (key, 0, ("", "", "", ""), 0, 0, 0, 0) if self._has_records else self._message(key, row, last)

    def _message(self, key: str, row: _Row, usage: _Usage, model: str | None = None) -> Message:
        read, written = usage.cached_input_tokens or 0, usage.cache_write_input_tokens or 0
        source = (self.provider, model or self._model, self._folder, self._session)
        fresh = max(0, usage.input_tokens - read - written)
        return key, seconds(row.timestamp), source, fresh, usage.output_tokens, read, written
