"""OpenAI's Responses protocol. Nothing is stored there: each request carries the whole conversation."""

from collections.abc import Iterator

import openai

from annotask_jupyter.agents.api.conversation import Entry, Prompt, Reply, Result, Use
from annotask_jupyter.agents.api.output import Progress, emit
from annotask_jupyter.agents.api.protocols import base
from annotask_jupyter.agents.api.protocols.openai_sdk import OpenAiSdk
from annotask_jupyter.core.jsonio import Json, as_object

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


def _items(entry: Entry) -> Iterator[Json]:
    if isinstance(entry, Prompt):
        yield {"role": "user", "content": entry.text}
    elif isinstance(entry, Result):
        pictures = [{"type": "input_image", "image_url": picture.url} for picture in entry.pictures]
        output = [{"type": "input_text", "text": entry.text}, *pictures] if pictures else entry.text
        yield {"type": "function_call_output", "call_id": entry.id, "output": output}
    else:
        calls = iter(
            {"type": "function_call", "call_id": use.id, "name": use.name, "arguments": use.arguments}
            for use in entry.uses
        )
        if entry.native is None:
            yield from [{"role": "assistant", "content": entry.text}] if entry.text else []
            yield from calls
        else:
            yield from (
                item | next(calls) if item["type"] == "function_call" else item for item in entry.native
            )


def _request(question: base.Question) -> Json:
    request: Json = {
        "model": question.model,
        "instructions": question.instructions,
        "input": [item for entry in question.entries for item in _items(entry)],
        # Strict schemas would make every optional argument required.
        "tools": [{"type": "function", "strict": False} | tool for tool in question.tools],
        "store": False,
        "prompt_cache_key": question.cache_key,
    }
    if question.effort:
        request["include"] = ["reasoning.encrypted_content"]
    if question.chosen_effort:
        request["reasoning"] = {"effort": question.chosen_effort}
    return request


def _count(response: Json, model: str) -> None:
    if usage := response.get("usage"):
        counts = map(usage.get, ("input_tokens", "input_tokens_details", "output_tokens"))
        emit(base.spent_with_cache(response.get("model") or model, *counts))


def _reply(response: Json, text: str) -> Reply:
    if response["status"] == "failed":
        raise base.failure_from(response, "the response failed")
    # With nothing stored, reasoning can only be passed back with its content.
    items = [
        item for item in response["output"] if item["type"] != "reasoning" or item.get("encrypted_content")
    ]
    calls = [item for item in items if item["type"] == "function_call"]
    uses = [Use.parse(call["call_id"], call["name"], call["arguments"]) for call in calls]
    reply = Reply(text=text, uses=uses, native=items if len(items) == len(response["output"]) else None)
    reason = as_object(response.get("incomplete_details")).get("reason")
    parts = [part["type"] for item in items if item["type"] == "message" for part in item["content"]]
    if reason == "content_filter" or "refusal" in parts:
        reply.end = "refusal"
    elif response["status"] == "incomplete":
        reply.end = "length"
    return reply


class Responses(OpenAiSdk):
    def ask(self, question: base.Question, progress: Progress) -> Reply:
        request = _request(question)
        with (
            base.translated(openai.APIError, progress),
            self.client.responses.create(**request, stream=True, extra_headers=self.headers) as events,
        ):
            for event in events:
                progress.pulse()
                fields: Json = event.to_dict(warnings=False)
                if event.type in ("response.output_text.delta", "response.refusal.delta"):
                    progress.say(fields["delta"])
                elif event.type == "error":
                    raise base.failure_from(fields, "the response failed")
                elif event.type in _LAST_EVENTS:
                    _count(fields["response"], question.model)
                    return _reply(fields["response"], progress.text)
        raise base.unfinished(progress)
