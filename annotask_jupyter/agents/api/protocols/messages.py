"""Anthropic's Messages protocol."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

import anthropic

from annotask_jupyter.agents.api.conversation import Entry, Prompt, Reply, Result, Use
from annotask_jupyter.agents.api.failures import Failure
from annotask_jupyter.agents.api.job import Endpoint
from annotask_jupyter.agents.api.output import Progress, emit
from annotask_jupyter.agents.api.protocols import base
from annotask_jupyter.agents.events import Spent
from annotask_jupyter.core.jsonio import Json, as_object

MAX_TOKENS = 32_000
_CACHED = {"cache_control": {"type": "ephemeral"}}
_COUNTS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_ENDS: dict[str, Literal["length", "refusal"]] = {"max_tokens": "length", "refusal": "refusal"}


def _text(text: str) -> list[Json]:
    return [{"type": "text", "text": text}] if text.strip() else []


def _blocks(entry: Entry) -> list[Json]:
    if isinstance(entry, Prompt):
        return _text(entry.text)
    if isinstance(entry, Result):
        content = _text(entry.text) + [
            {"type": "image", "source": {"type": "base64", "media_type": one.mime_type, "data": one.data}}
            for one in entry.pictures
        ]
        return [
            {"type": "tool_result", "tool_use_id": entry.id, "content": content, "is_error": entry.is_error}
        ]
    uses = iter(
        {"type": "tool_use", "id": use.id, "name": use.name, "input": as_object(use.input)}
        for use in entry.uses
    )
    if entry.native is None:
        return [*_text(entry.text), *uses]
    return [next(uses) if block["type"] == "tool_use" else block for block in entry.native]


def _request(question: base.Question) -> Json:
    messages: list[Json] = []
    for entry in question.entries:
        role = "assistant" if isinstance(entry, Reply) else "user"
        if blocks := _blocks(entry):
            if not messages or messages[-1]["role"] != role:
                messages.append({"role": role, "content": []})
            messages[-1]["content"] += blocks
    # The mark on the instructions serves other tasks; this one serves the next request.
    messages[-1]["content"][-1] |= _CACHED
    request: Json = {
        "model": question.model,
        "max_tokens": MAX_TOKENS,
        "system": [block | _CACHED for block in _text(question.instructions)] or anthropic.omit,
        "messages": messages,
        "tools": [
            {"name": tool["name"], "description": tool["description"], "input_schema": tool["parameters"]}
            for tool in question.tools
        ],
    }
    if effort := question.chosen_effort:
        request["output_config"] = {"effort": "low" if effort == "minimal" else effort}
    return request


class _Stream:
    """The SDK's own accumulator parses a tool's input again at every delta, and raises if it is broken."""

    def __init__(self, model: str, progress: Progress) -> None:
        self.model, self.usage, self._progress = model, dict[str, int](), progress
        self._blocks: dict[int, Json] = {}
        self._parts: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        self._stop: str | None = None

    def read(self, events: Iterable[Json]) -> Reply:
        for event in events:
            self._progress.pulse()
            if event["type"] == "message_start":
                self.model = event["message"].get("model") or self.model
                self._count(event["message"])
            elif event["type"] == "content_block_start":
                self._blocks[event["index"]] = event["content_block"]
            elif event["type"] == "content_block_delta":
                self._progress.say(event["delta"].get("text", ""))
                for field in event["delta"].keys() & {"text", "thinking", "signature", "partial_json"}:
                    self._parts[event["index"], field].append(event["delta"][field])
            elif event["type"] == "message_delta":
                self._stop = event["delta"].get("stop_reason") or self._stop
                self._count(event)
        return self._reply()

    def _count(self, holder: Json) -> None:
        """Each figure is the total so far."""
        usage = as_object(holder.get("usage"))
        self.usage |= {name: usage[name] for name in _COUNTS if usage.get(name)}

    def _reply(self) -> Reply:
        if self._stop is None:
            raise base.unfinished(self._progress)
        if self._stop == "model_context_window_exceeded":
            raise Failure("the reply reached the end of the context window", 400)
        for (index, field), parts in self._parts.items():
            self._blocks[index][field] = "".join(parts)
        blocks = [
            block for block in self._blocks.values() if block["type"] != "text" or block["text"].strip()
        ]
        uses = [
            Use.parse(block["id"], block["name"], block.get("partial_json", ""))
            for block in blocks
            if block["type"] == "tool_use"
        ]
        return Reply(text=self._progress.text, uses=uses, end=_ENDS.get(self._stop, "done"), native=blocks)


class Messages:
    def __init__(self, endpoint: Endpoint) -> None:
        self._client = anthropic.Anthropic(api_key=endpoint.key, **base.client_options(endpoint))

    def ask(self, question: base.Question, progress: Progress) -> Reply:
        request, stream = _request(question), _Stream(question.model, progress)
        try:
            with (
                base.translated(anthropic.APIError, progress),
                self._client.messages.create(**request, stream=True) as events,
            ):
                return stream.read(event.to_dict(warnings=False) for event in events)
        finally:
            if stream.usage:
                fresh, output, read, written = (stream.usage.get(name, 0) for name in _COUNTS)
                emit(Spent(fresh, output, read, written, stream.model))

    def models(self) -> list[tuple[str, str]]:
        with base.translated(anthropic.APIError):
            listed = self._client.models.list(limit=1000, timeout=base.LISTING_SECONDS).data
            return [(one.id, one.display_name or one.id) for one in listed if one.lifecycle != "retired"]
