"""A scripted model on loopback. It speaks the Messages, Responses and Chat protocols.

    with ScriptedModel() as model:
        model.script(call("read_file", path="app.py"), Fail(429), "Done.")

Each request takes the next step: a string, a Reply, a Fail, a Hang, or a function from the Request to one of
those. A request that offers no tools, such as a CLI's for a title, gets plain text and takes no step.
"""

import itertools
import json
import threading
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.agents import wire
from tests.support.ports import free_port

ENDPOINTS = {"/messages": "messages", "/responses": "responses", "/chat/completions": "chat"}


@dataclass
class Call:
    name: str
    input: object = field(default_factory=dict)
    """A string is sent as it is, so it can be broken JSON."""
    namespace: str = ""
    custom: bool = False
    """A `custom_tool_call` of the Responses protocol, whose input is free text."""


@dataclass
class Reply:
    text: str | list = ""
    """A list is sent delta by delta. At a `threading.Event` in it, the stream waits until that is set."""
    calls: list = field(default_factory=list)
    delay: float = 0
    """Seconds before each delta."""
    thinking: str = ""
    end: str = "done"
    """Or "length", "refusal", "error" (an error event in the stream) or "drop" (the connection closes)."""
    usage: dict | None = None
    """input (without the cache), output, cache_read, cache_write. By default they differ for each request."""


@dataclass
class Fail:
    status: int
    message: str = ""
    code: str = ""
    retry_after: float | None = 0.01
    headers: dict = field(default_factory=dict)


class Hang:
    """No answer until the model closes."""


def call(name, /, **arguments):
    """A reply that is one tool call."""
    return Reply(calls=[Call(name, arguments)])


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


@dataclass
class Request:
    protocol: str
    path: str
    headers: dict
    """With lower-case names."""
    body: dict
    usage: dict | None = None
    """What the model reported for it, if it got that far."""

    @property
    def items(self):
        items = self.body.get("messages") or self.body.get("input") or []
        return [{"role": "user", "content": items}] if isinstance(items, str) else items

    @property
    def text(self):
        """Every string in the instructions and the conversation."""
        return "\n".join(_strings([self.body.get("system"), self.body.get("instructions"), self.items]))

    @property
    def tools(self):
        """The names of the tools on offer."""
        offered = list(self.body.get("tools") or [])
        offered += [t for item in self.items if item.get("type") == "additional_tools" for t in item["tools"]]
        flat = [inner for tool in offered for inner in tool.get("tools", [tool])]
        return [tool.get("function", tool).get("name", tool.get("type")) for tool in flat]

    @property
    def results(self):
        """The text of each tool result so far."""
        found = []
        for item in self.items:
            content = item.get("content")
            if item.get("role") == "tool":
                found.append(content)
            elif item.get("type", "").endswith("_call_output"):
                found.append(item["output"])
            elif isinstance(content, list):
                found += [block.get("content", "") for block in content if block["type"] == "tool_result"]
        return [
            result if isinstance(result, str) else "\n".join(p["text"] for p in result if "text" in p)
            for result in found
        ]


class ScriptedModel:
    """With `key`, any other key gets a 401. With `strict`, a request that breaks its protocol gets a 400.

    `listener` is a listening socket to serve on, such as one from another network namespace.
    """

    def __init__(self, *steps, key=None, strict=False, models=("m1", "m2"), listener=None):
        self.key, self.strict, self.models = key, strict, list(models)
        self.requests = []
        """Those that took a step."""
        self.asides = []
        """All others: titles, lists of models and refused requests."""
        self.otherwise = "Done."
        """The step for requests past the end of the script."""
        self.headers = {}
        """Sent with each streamed reply."""
        self.closed = threading.Event()
        self._steps = deque(steps)
        self._numbers = itertools.count(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", free_port()), _Handler, listener is None)
        if listener is not None:
            self._server.socket.close()
            self._server.socket = listener
        self._server.model = self
        self.port = self._server.socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        """Without `/v1`."""
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *steps):
        """Add steps after those that are still waiting."""
        self._steps.extend(steps)

    @property
    def steps_left(self):
        return len(self._steps)

    def spent(self, asides=False):
        """The tokens that were reported: input (without the cache), output, cache_read and cache_write."""
        total = Counter(input=0, output=0, cache_read=0, cache_write=0)
        for request in self.requests + (self.asides if asides else []):
            total.update(request.usage or {})
        return dict(total)

    def close(self):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self.close()

    def refusal(self, request):
        keys = (request.headers.get("x-api-key"), request.headers.get("authorization", "")[len("Bearer ") :])
        if self.key and self.key not in keys:
            return Fail(401, f"Incorrect API key provided: {keys[0] or keys[1]}")
        if self.strict and request.body and (broken := wire.broken_rule(request)):
            return Fail(400, broken)
        return None

    def step_for(self, request):
        if (refusal := self.refusal(request)) or not request.tools:
            self.asides.append(request)
            return refusal or Reply("A title")
        step = self._steps.popleft() if self._steps else self.otherwise
        self.requests.append(request)
        while callable(step):
            step = step(request)
        return Reply(step) if isinstance(step, str) else step

    def events_for(self, request, reply):
        number = next(self._numbers)
        usage = {"input": 100 + number, "output": 10 + number, "cache_read": 1000 + number}
        # Of the three protocols, only Messages always reports writes to the cache.
        usage["cache_write"] = 50 + number if request.protocol == "messages" else 0
        usage = usage if reply.usage is None else dict.fromkeys(usage, 0) | reply.usage
        answer = wire.Answer(request, reply, f"{self.port}x{number}", usage, self._deltas(reply))
        return wire.STREAMS[request.protocol](answer)

    def _deltas(self, reply):
        for delta in [reply.text] if isinstance(reply.text, str) else reply.text:
            if isinstance(delta, threading.Event):
                while not delta.wait(0.02) and not self.closed.is_set():
                    pass
            elif delta:
                self.closed.wait(reply.delay)
                yield delta


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *args):
        pass

    def _request(self, protocol, body):
        return Request(protocol, self.path, {k.lower(): v for k, v in self.headers.items()}, body)

    def _send_json(self, status, value, **headers):
        data = json.dumps(value).encode()
        self.send_response(status)
        for name, text in (
            {"Content-Type": "application/json", "Content-Length": len(data)} | headers
        ).items():
            self.send_header(name, str(text))
        self.end_headers()
        self.wfile.write(data)

    def _fail(self, request, fail):
        waits = fail.retry_after is not None and (fail.status == 429 or fail.status >= 500)
        headers = {"retry-after": fail.retry_after} if waits else {}
        self._send_json(fail.status, wire.error(request.protocol, fail), **headers, **fail.headers)

    def do_GET(self):
        model = self.server.model
        request = self._request("messages" if "anthropic-version" in self.headers else "chat", {})
        model.asides.append(request)
        if not self.path.partition("?")[0].endswith("/models"):
            self._fail(request, Fail(404))
        elif refusal := model.refusal(request):
            self._fail(request, refusal)
        else:
            self._send_json(200, wire.model_list(request.protocol, model.models))

    def do_POST(self):
        model, path = self.server.model, self.path.partition("?")[0]
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        protocol = next((name for end, name in ENDPOINTS.items() if path.endswith(end)), None)
        if protocol is None:
            return self._fail(self._request("chat", {}), Fail(404))
        request = self._request(protocol, json.loads(data))
        step = model.step_for(request)
        if isinstance(step, Fail):
            return self._fail(request, step)
        if isinstance(step, Hang):
            self.close_connection = True
            return model.closed.wait()
        return self._stream(model.events_for(request, step), whole=step.end != "drop")

    def _stream(self, events, whole):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        for name, value in self.server.model.headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
            data = f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        if whole:
            self.wfile.write(b"0\r\n\r\n")
        else:
            self.close_connection = True
