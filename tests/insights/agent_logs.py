"""Logs in the shapes that Claude Code and Codex write."""

import json

NOON = "2026-03-10T12:00:00.000Z"


def said(key, output=5, *, at=NOON, cwd="/shop", session="s1", model="opus", text="Hi"):
    usage = {"input_tokens": 100, "output_tokens": output}
    usage |= {"cache_read_input_tokens": 1000, "cache_creation_input_tokens": 10}
    message = {"id": key, "model": model, "content": [{"type": "text", "text": text}], "usage": usage}
    return {"message": message, "type": "assistant", "timestamp": at, "cwd": str(cwd), "sessionId": session}


def codex_row(kind, /, **payload):
    return {"timestamp": NOON, "type": kind, "payload": payload}


def codex_usage(requests):
    return {"input_tokens": 50 * requests, "cached_input_tokens": 30 * requests, "output_tokens": requests}


def counted(requests):
    info = {"total_token_usage": codex_usage(requests), "last_token_usage": codex_usage(1)}
    return codex_row("event_msg", type="token_count", info=info)


def encoded(*rows):
    return b"".join(
        row if isinstance(row, bytes) else json.dumps(row, separators=(",", ":")).encode() + b"\n"
        for row in rows
    )


def append(file, *rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as log:
        log.write(encoded(*rows))
    return file
