"""How the scripted model's answers look in each of the three protocols, and what each protocol refuses."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus

SIGNATURE = "c2lnbmVk"
_MESSAGES_ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}
_OPENAI_CODES = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}


@dataclass
class Answer:
    request: object
    reply: object
    id: str
    usage: dict
    deltas: Iterator

    @property
    def model(self):
        return self.request.body.get("model", "m1")

    @property
    def whole_input(self):
        return self.usage["input"] + self.usage["cache_read"] + self.usage["cache_write"]

    @property
    def cache_details(self):
        return {"cached_tokens": self.usage["cache_read"], "cache_write_tokens": self.usage["cache_write"]}

    def calls(self):
        """Each call with its id and its arguments' text in two parts."""
        for index, call in enumerate(self.reply.calls):
            text = call.input if isinstance(call.input, str) else json.dumps(call.input)
            yield call, f"call_{self.id}x{index}", (text[: len(text) // 2], text[len(text) // 2 :])


def error(protocol, fail):
    message = fail.message or ("Overloaded" if fail.status == 529 else HTTPStatus(fail.status).phrase)
    if protocol == "messages":
        kind = fail.code or _MESSAGES_ERRORS.get(fail.status, "api_error")
        return {"type": "error", "error": {"type": kind, "message": message}}
    kind = "invalid_request_error" if fail.status < 500 else "server_error"
    code = fail.code or _OPENAI_CODES.get(fail.status)
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def model_list(protocol, names):
    if protocol == "messages":
        data = [
            {"type": "model", "id": name, "display_name": name.upper(), "created_at": "2026-01-01T00:00:00Z"}
            for name in names
        ]
        return {"data": data, "has_more": False, "first_id": None, "last_id": None}
    data = [{"id": name, "object": "model", "created": 1, "owned_by": "tests"} for name in names]
    return {"object": "list", "data": data}


def _block(index, start, deltas):
    yield {"type": "content_block_start", "index": index, "content_block": start}
    for delta in deltas:
        yield {"type": "content_block_delta", "index": index, "delta": delta}
    yield {"type": "content_block_stop", "index": index}


def _messages(answer):
    reply, usage = answer.reply, answer.usage
    counted = {
        "input_tokens": usage["input"],
        "cache_read_input_tokens": usage["cache_read"],
        "cache_creation_input_tokens": usage["cache_write"],
        "output_tokens": 1,
    }
    message = {"id": f"msg_{answer.id}", "type": "message", "role": "assistant", "model": answer.model}
    message |= {"content": [], "stop_reason": None, "stop_sequence": None, "usage": counted}
    answer.request.usage = usage | {"output": 1}
    yield {"type": "message_start", "message": message}
    yield {"type": "ping"}
    blocks = []
    if reply.thinking:
        thought = {"type": "thinking_delta", "thinking": reply.thinking}
        signed = {"type": "signature_delta", "signature": SIGNATURE}
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, [thought, signed]))
    if reply.text:
        blocks.append(
            ({"type": "text", "text": ""}, ({"type": "text_delta", "text": d} for d in answer.deltas))
        )
    for call, call_id, parts in answer.calls():
        start = {"type": "tool_use", "id": call_id, "name": call.name, "input": {}}
        blocks.append((start, [{"type": "input_json_delta", "partial_json": part} for part in parts]))
    for index, block in enumerate(blocks):
        yield from _block(index, *block)
    if reply.end == "error":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    elif reply.end != "drop":
        stops = {
            "length": "max_tokens",
            "refusal": "refusal",
            "done": "tool_use" if reply.calls else "end_turn",
        }
        answer.request.usage = usage
        delta = {"stop_reason": stops[reply.end], "stop_sequence": None}
        yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": usage["output"]}}
        yield {"type": "message_stop"}


def _response_items(answer, output):
    def added(item):
        return {"type": "response.output_item.added", "output_index": len(output), "item": item}

    def done(item):
        output.append(item)
        return {"type": "response.output_item.done", "output_index": len(output) - 1, "item": item}

    if answer.reply.thinking:
        item = {"type": "reasoning", "id": f"rs_{answer.id}", "summary": []}
        yield added(item)
        yield done(item | {"encrypted_content": SIGNATURE})
    if answer.reply.text:
        item = {"type": "message", "id": f"msg_{answer.id}", "role": "assistant"}
        place = {"item_id": item["id"], "output_index": len(output), "content_index": 0}
        part = {"type": "output_text", "text": "", "annotations": []}
        yield added(item | {"status": "in_progress", "content": []})
        yield {"type": "response.content_part.added", "part": part} | place
        for delta in answer.deltas:
            part = part | {"text": part["text"] + delta}
            yield {"type": "response.output_text.delta", "delta": delta, "logprobs": []} | place
        yield {"type": "response.output_text.done", "text": part["text"], "logprobs": []} | place
        yield {"type": "response.content_part.done", "part": part} | place
        yield done(item | {"status": "completed", "content": [part]})
    for call, call_id, parts in answer.calls():
        kind, field = ("custom_tool_call", "input") if call.custom else ("function_call", "arguments")
        item = {"type": kind, "id": f"fc_{call_id}", "call_id": call_id, "name": call.name}
        item |= {"namespace": call.namespace} if call.namespace else {}
        yield added(item | {field: "", "status": "in_progress"})
        for part in parts:
            place = {"item_id": item["id"], "output_index": len(output)}
            yield {"type": f"response.{kind}_{field}.delta", "delta": part} | place
        yield done(item | {field: "".join(parts), "status": "completed"})


def _response_events(answer):
    response = {"id": f"resp_{answer.id}", "object": "response", "created_at": 1, "model": answer.model}
    response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    yield {"type": "response.created", "response": response | {"status": "in_progress", "output": []}}
    response["output"] = []
    yield from _response_items(answer, response["output"])
    end = answer.reply.end
    if end == "error":
        response |= {"status": "failed", "error": {"code": "server_error", "message": "Overloaded"}}
    elif end == "drop":
        return
    else:
        answer.request.usage = answer.usage
        response["usage"] = {
            "input_tokens": answer.whole_input,
            "input_tokens_details": answer.cache_details,
            "output_tokens": answer.usage["output"],
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": answer.whole_input + answer.usage["output"],
        }
        response["status"] = "completed" if end == "done" else "incomplete"
        if end != "done":
            reason = "max_output_tokens" if end == "length" else "content_filter"
            response["incomplete_details"] = {"reason": reason}
    yield {"type": f"response.{response['status']}", "response": response}


def _responses(answer):
    for number, event in enumerate(_response_events(answer)):
        yield event | {"sequence_number": number}


def _chat(answer):
    reply = answer.reply
    head = {
        "id": f"chatcmpl-{answer.id}",
        "object": "chat.completion.chunk",
        "created": 1,
        "model": answer.model,
    }

    def chunk(finish=None, **delta):
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    yield chunk(role="assistant", content="")
    if reply.thinking:
        detail = {"type": "reasoning.text", "index": 0}
        yield chunk(reasoning_details=[detail | {"text": reply.thinking}])
        yield chunk(reasoning_details=[detail | {"signature": SIGNATURE}])
    for delta in answer.deltas:
        yield chunk(content=delta)
    for index, (call, call_id, parts) in enumerate(answer.calls()):
        function = {"name": call.name, "arguments": parts[0]}
        yield chunk(tool_calls=[{"index": index, "id": call_id, "type": "function", "function": function}])
        yield chunk(tool_calls=[{"index": index, "function": {"arguments": parts[1]}}])
    if reply.end == "error":
        yield chunk("error") | {"error": {"code": 502, "message": "Overloaded"}}
    elif reply.end != "drop":
        stops = {
            "length": "length",
            "refusal": "content_filter",
            "done": "tool_calls" if reply.calls else "stop",
        }
        yield chunk(stops[reply.end])
        if reply.usage != {}:
            answer.request.usage = answer.usage
            usage = {
                "prompt_tokens": answer.whole_input,
                "prompt_tokens_details": answer.cache_details,
                "completion_tokens": answer.usage["output"],
                "total_tokens": answer.whole_input + answer.usage["output"],
            }
            yield head | {"choices": [], "usage": usage}
        yield "[DONE]"


STREAMS = {"messages": _messages, "responses": _responses, "chat": _chat}


def _steps(request):
    """The conversation as ("call", id), ("result", id) and (role, text)."""
    for item in request.items:
        content = item.get("content")
        if item.get("type") == "function_call":
            yield "call", item["call_id"]
        elif item.get("type") == "function_call_output" or item.get("role") == "tool":
            yield "result", item.get("call_id") or item["tool_call_id"]
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content or []:
            if block["type"] in ("tool_use", "tool_result"):
                yield ("call", block["id"]) if "id" in block else ("result", block["tool_use_id"])
            elif item["role"] != "tool":
                yield item["role"], block.get("text")
        yield from (("call", call["id"]) for call in item.get("tool_calls", []))


def broken_rule(request):
    """Why the real service would answer 400, if it would."""
    body, waiting, kind = request.body, set(), None
    if not body.get("model"):
        return "model is required"
    if request.protocol == "messages" and not body.get("max_tokens"):
        return "max_tokens is required"
    if request.protocol == "messages" and not all(item["content"] for item in request.items):
        return "messages must have non-empty content"
    if json.dumps(body).count('"cache_control":') > 4:
        return "at most 4 blocks may have cache_control"
    for kind, value in _steps(request):
        if kind == "call":
            waiting.add(value)
        elif kind == "result" and value not in waiting:
            return f"no tool call was found for the result {value}"
        elif kind == "result":
            waiting.remove(value)
        elif kind == "user" and waiting:
            break
        elif value == "" and request.protocol == "messages":
            return "text content blocks must be non-empty"
    if waiting:
        return f"tool calls were found without results: {sorted(waiting)}"
    return "the conversation must end with a user message" if kind == "assistant" else None
