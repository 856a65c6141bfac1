"""What was said, from the logs of Claude Code and Codex. Thinking and tools' results are left out."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.insights.logs.row_types import CLAUDE_ROWS, CODEX_ROWS

Speaker = Literal["user", "assistant"]
_DETAILS = ("command", "cmd", "file_path", "notebook_path", "path", "pattern", "url", "query", "description")
_WRAPPERS = ("<command-", "<local-command-", "<bash-std", "<system-reminder>", "<task-notification>")
_PASTE_MARK = re.compile(r"</?pasted_content[^>]{0,40}>")
_COMMAND = re.compile(r"<command-name>([^<]*)</command-name>")
_COMMAND_ARGUMENTS = re.compile(r"<command-args>(.+)</command-args>", re.DOTALL)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)", re.MULTILINE)


@dataclass
class Utterance:
    role: Speaker
    text: str
    tool: str = ""
    """For a call, the tool's name. The text is then what it was called on."""
    at: str = ""
    source_id: str = ""
    """The same in each copy of the row, as in a forked session."""


Dialect = Callable[[Json], Iterator[Utterance]]


def iso(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _blocks(content: object) -> list[Json]:
    if isinstance(content, list):
        return [as_object(block) for block in content]
    return [{"type": "text", "text": content}]


def _call(name: object, given: Any, source_id: str) -> Utterance:
    if isinstance(given, str):
        try:
            given = jsonio.decode(given.encode())
        except ValueError:
            given = {"path": ", ".join(_PATCHED_FILE.findall(given)) or given}
    detail = next(filter(None, map(as_object(given).get, _DETAILS)), "")
    text = " ".join(map(str, detail)) if isinstance(detail, list) else _text(detail)
    return Utterance("assistant", text, _text(name) or "Tool", source_id=source_id)


def _typed(text: str) -> str:
    """A slash command is kept only with arguments, which are the user's own words."""
    if not text.lstrip().startswith(_WRAPPERS):
        return _PASTE_MARK.sub("", text)
    name, arguments = _COMMAND.search(text[:2000]), _COMMAND_ARGUMENTS.search(text[:200_000])
    return f"{name[1]} {arguments[1]}" if name and arguments else ""


def _prompt(content: object) -> str:
    parts = (
        "[Image]" if "image" in _text(block.get("type")) else _typed(_text(block.get("text")))
        for block in _blocks(content)
    )
    return "\n\n".join(filter(None, parts))


def claude(row: Json) -> Iterator[Utterance]:
    if (kind := _text(row.get("type"))) not in CLAUDE_ROWS:
        raise ValueError("unknown row")
    if row.get("isSidechain") or row.get("isMeta") or row.get("isCompactSummary"):
        return
    source_id, content = _text(row.get("uuid")), as_object(row.get("message")).get("content")
    if kind == "user":
        yield Utterance("user", _prompt(content), source_id=source_id)
    elif kind == "assistant":
        for block in _blocks(content):
            if block.get("type") == "text":
                yield Utterance("assistant", _text(block.get("text")), source_id=source_id)
            elif block.get("type") == "tool_use":
                yield _call(block.get("name"), block.get("input"), _text(block.get("id")))
    # What the user types while the agent works has no row of its own.
    elif (attached := as_object(row.get("attachment"))).get("type") == "queued_command":
        yield Utterance("user", _prompt(attached.get("prompt")), source_id=source_id)


def codex(row: Json) -> Iterator[Utterance]:
    """Its messages are taken from its events: those sent to the model hold its own preambles too."""
    if _text(row.get("type")) not in CODEX_ROWS:
        raise ValueError("unknown row")
    payload = as_object(row.get("payload"))
    item = as_object(payload.get("item"))
    source_id = _text(item.get("id") or payload.get("call_id"))
    match row["type"], payload.get("type"), item.get("type"):
        case "event_msg", "item_completed", "UserMessage":
            yield Utterance("user", _prompt(item.get("content")), source_id=source_id)
        case "event_msg", "item_completed", "AgentMessage":
            text = "".join(_text(block.get("text")) for block in _blocks(item.get("content")))
            yield Utterance("assistant", text, source_id=source_id)
        case "event_msg", "user_message" | "agent_message" as kind, _:
            yield Utterance("user" if kind == "user_message" else "assistant", _text(payload.get("message")))
        case "response_item", "function_call" | "custom_tool_call", _:
            yield _call(payload.get("name"), payload.get("arguments") or payload.get("input"), source_id)


def utterances(line: bytes, dialect: Dialect) -> list[Utterance]:
    """A row that is broken or of an unknown type is a ValueError."""
    row = as_object(jsonio.decode(line))
    found = [one for one in dialect(row) if one.tool or one.text.strip()]
    for one in found:
        with suppress(ValueError, OverflowError):
            one.at = iso(datetime.fromisoformat(_text(row.get("timestamp"))))
        one.source_id = one.source_id or one.at
    return found
