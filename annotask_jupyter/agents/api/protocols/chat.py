"""The Chat Completions protocol, as OpenRouter, Paperclip and compatible servers speak it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

import openai

from annotask_jupyter.agents.api.conversation import Entry, Prompt, Reply, Result, Use
from annotask_jupyter.agents.api.failures import Stop
from annotask_jupyter.agents.api.output import Progress, emit
from annotask_jupyter.agents.api.protocols import base
from annotask_jupyter.agents.api.protocols.openai_sdk import OpenAiSdk
from annotask_jupyter.agents.events import Problem, Spent
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object

_ENDS: dict[str, Literal["length", "refusal"]] = {"length": "length", "content_filter": "refusal"}
_CHARACTERS_PER_TOKEN = 4
# Ollama and vLLM use the second name.
_THOUGHT_FIELDS = ("reasoning_content", "reasoning")
_OLLAMA_CUT = (
    "The conversation does not fit Ollama's context, so it left a part out. "
    "Start Ollama with OLLAMA_CONTEXT_LENGTH=65536 or more, then retry."
)


def _assistant(reply: Reply) -> Json:
    native = reply.native or {"message": {}, "calls": [{}] * len(reply.uses)}
    calls = [
        extra | {"id": use.id, "type": "function", "function": {"name": use.name, "arguments": use.arguments}}
        for use, extra in zip(reply.uses, native["calls"], strict=True)
    ]
    message: Json = {"role": "assistant", "content": reply.text or None, **native["message"]}
    return message | {"tool_calls": calls} if calls else message


def _results(results: list[Result]) -> Iterator[Json]:
    for result in results:
        yield {"role": "tool", "tool_call_id": result.id, "content": result.text}
    # Only a user's message may hold a picture, and it may not come between results.
    if urls := [picture.url for result in results for picture in result.pictures]:
        pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        yield {
            "role": "user",
            "content": [{"type": "text", "text": "The pictures in those results:"}, *pictures],
        }


def _messages(entries: list[Entry]) -> Iterator[Json]:
    said = (entry for entry in entries if not isinstance(entry, Reply) or entry.text or entry.uses)
    for kind, group in groupby(said, type):
        if kind is Prompt:
            # Many models' templates refuse two user messages in a row.
            yield {"role": "user", "content": "\n\n".join(entry.text for entry in group)}
        elif kind is Result:
            yield from _results([entry for entry in group if isinstance(entry, Result)])
        else:
            yield from (_assistant(entry) for entry in group if isinstance(entry, Reply))


def _mark_for_cache(message: Json) -> None:
    content = message["content"]
    parts: list[Json] = [{"type": "text", "text": content}] if isinstance(content, str) else content
    parts[0]["cache_control"] = {"type": "ephemeral"}
    message["content"] = parts


def _request(question: base.Question, is_openrouter: bool) -> Json:
    messages = [{"role": "system", "content": question.instructions}, *_messages(question.entries)]
    request: Json = {
        "model": question.model,
        "messages": messages,
        "tools": [{"type": "function", "function": tool} for tool in question.tools],
        "stream_options": {"include_usage": True},
    }
    if effort := question.chosen_effort:
        request["extra_body"] = (
            {"reasoning": {"effort": effort}} if is_openrouter else {"reasoning_effort": effort}
        )
    # Claude caches only what is marked; most other models cache by themselves.
    if is_openrouter and "anthropic/" in question.model:
        _mark_for_cache(messages[0])
        _mark_for_cache(messages[-1])
    return request


@dataclass
class _Call:
    id: str = ""
    name: str = ""
    parts: list[str] = field(default_factory=list)
    extra: Json = field(default_factory=dict)


class _Stream:
    def __init__(self, model: str, progress: Progress) -> None:
        self.model, self.usage, self._progress = model, Json(), progress
        self._calls: list[_Call] = []
        self._by_index: dict[int | None, _Call] = {}
        self.is_ollama = False
        self._thoughts: dict[str, list[str]] = {name: [] for name in _THOUGHT_FIELDS}
        self._details: list[Json] = []
        self._finish: str | None = None

    def read(self, chunks: Iterable[Json]) -> Reply:
        for chunk in chunks:
            self._progress.pulse()
            self.model, self.usage = chunk.get("model") or self.model, chunk.get("usage") or self.usage
            self.is_ollama |= chunk.get("system_fingerprint") == "fp_ollama"
            for choice in chunk.get("choices") or ():
                self._finish = choice.get("finish_reason") or self._finish
                self._add(as_object(choice.get("delta")))
        if self._finish in (None, "error"):
            raise base.unfinished(self._progress)
        # Reasoning models refuse the next request unless their thoughts come back with their calls.
        thought: Json = {name: "".join(parts) for name, parts in self._thoughts.items()}
        if self._details:  # OpenRouter's, whose `reasoning` repeats them
            thought |= {"reasoning": "", "reasoning_details": self._details}
        return Reply(
            text=self._progress.text,
            uses=[Use.parse(call.id, call.name, "".join(call.parts)) for call in self._calls],
            end=_ENDS.get(self._finish, "done"),
            native={
                "message": {name: value for name, value in thought.items() if value},
                "calls": [call.extra for call in self._calls],
            },
        )

    def _add(self, delta: Json) -> None:
        self._progress.say(delta.get("content") or delta.get("refusal") or "")
        for name, parts in self._thoughts.items():
            parts.append(delta.get(name) or "")
        for detail in delta.get("reasoning_details") or ():
            self._add_detail(detail)
        for part in delta.get("tool_calls") or ():
            call = self._by_index.get(part.get("index"))
            # Some servers give every call the same index, or none.
            if call is None or (call.id and (part.get("id") or call.id) != call.id):
                self._calls.append(call := _Call())
                self._by_index[part.get("index")] = call
            function = as_object(part.get("function"))
            call.id, call.name = part.get("id") or call.id, function.get("name") or call.name
            call.parts.append(function.get("arguments") or "")
            call.extra |= {name: part[name] for name in part.keys() & {"extra_content"}}

    def _add_detail(self, detail: Json) -> None:
        last = self._details[-1] if self._details else {}
        text = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(detail.get("type", ""))
        if text and all(last.get(name) == detail.get(name) for name in ("type", "index")):
            joined = (last.get(text) or "") + (detail.get(text) or "")
            last |= {name: value for name, value in detail.items() if value} | {text: joined}
        else:
            self._details.append(detail)


def _estimate(question: base.Question, reply: Reply, model: str) -> Spent:
    """For a server that reports no usage."""
    asked = len(jsonio.encode([question.instructions, question.tools, question.entries]))
    answered = len(reply.text) + sum(len(use.arguments) for use in reply.uses)
    return Spent(
        asked // _CHARACTERS_PER_TOKEN, answered // _CHARACTERS_PER_TOKEN, model=model, estimated=True
    )


class Chat(OpenAiSdk):
    _last_size = (0, 0)
    """Of the last request, in bytes and in tokens."""

    def ask(self, question: base.Question, progress: Progress) -> Reply:
        request, stream = (
            _request(question, self.service_id == "openrouter"),
            _Stream(question.model, progress),
        )
        try:
            with (
                base.translated(openai.APIError, progress),
                self.client.chat.completions.create(
                    **request, stream=True, extra_headers=self.headers
                ) as chunks,
            ):
                reply = stream.read(chunk.to_dict(warnings=False) for chunk in chunks)
        finally:
            if usage := stream.usage:
                counts = map(usage.get, ("prompt_tokens", "prompt_tokens_details", "completion_tokens"))
                emit(base.spent_with_cache(stream.model, *counts))
        if not stream.usage:
            emit(_estimate(question, reply, stream.model))
        elif stream.is_ollama:
            self._check_it_read_all(request["messages"], stream.usage.get("prompt_tokens") or 0)
        return reply

    def _check_it_read_all(self, messages: list[Json], tokens: int) -> None:
        """Ollama drops what does not fit, the task too, and says nothing. Only its count stops growing."""
        (size_before, tokens_before), size = self._last_size, len(jsonio.encode(messages))
        self._last_size = size, tokens
        # After a user's message, a template may rightly leave out earlier reasoning.
        if messages[-1]["role"] == "tool" and size > size_before and 0 < tokens <= tokens_before:
            raise Stop(Problem("model", _OLLAMA_CUT))
