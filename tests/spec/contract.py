"""Calls a route, and holds request and reply to both `listed.py` and the server's own openapi.json."""

import json
import re
from contextlib import contextmanager
from urllib.parse import quote, urlencode

from jsonschema import Draft202012Validator
from websockets.sync.client import connect

from tests.spec.listed import EVENTS, ROUTES

FIELDS = {route: fields for part in ROUTES.values() for route, fields in part.items()}
JSON = "application/json"


def assert_has(value, fields, where):
    def check(found, names):
        if isinstance(found, list) and names:
            assert found, f"{where}: an empty list has no {'.'.join(names)}"
            for item in found:
                check(item, names)
        elif names:
            assert names[0] in (found or {}), f"{where}: no {names[0]} in {found}"
            check(found[names[0]], names[1:])

    for field in fields:
        check(value, field.split("."))


def _split(route):
    method, path = route.split()
    return method, path if path.startswith("/") else f"/api/{path}"


class Contract:
    def __init__(self, site, document):
        self.site, self._document = site, document
        self._paths = {re.sub(r"\{\w+\}", "{}", path): methods for path, methods in document["paths"].items()}
        self.called, self._events = set(), set()

    def described(self, route):
        method, path = _split(route)
        assert method.lower() in self._paths.get(path, {}), f"openapi.json lacks {route}"
        return self._paths[path][method.lower()]

    def validate(self, value, schema):
        Draft202012Validator(schema | {"components": self._document["components"]}).validate(value)

    def _url(self, route, ids, query):
        known = {one["name"] for one in self.described(route)["parameters"] if one["in"] == "query"}
        assert query.keys() <= known, f"openapi.json lacks a parameter of {route}"
        path = _split(route)[1].format(*map(quote, ids))
        return f"{self.site.server.url}__annotask{path}?{urlencode(query | {'project': self.site.name})}"

    @contextmanager
    def _requested(self, route, ids, body, query, headers=None):
        described = self.described(route)
        if body is not None:
            self.validate(body, described["requestBody"]["content"][JSON]["schema"])
        status = next((word for word in FIELDS[route].split() if word.isdigit()), "200")
        url = self._url(route, ids, query)
        with self.site.server.user.stream(route.split()[0], url, json=body, headers=headers) as reply:
            assert str(reply.status_code) == status, f"{route}: {reply.read()}"
            kinds = described["responses"][status].get("content")
            kind = reply.headers.get("Content-Type", "").partition(";")[0]
            assert kind in kinds if kinds else status == "204", f"{route}: {kind} is not described"
            self.called.add(route)
            yield reply, kinds[kind].get("schema") if kind == JSON and kinds else None

    def __call__(self, route, /, *ids, body=None, headers=None, **query):
        """Returns the reply's JSON, or else its bytes."""
        with self._requested(route, ids, body, query, headers) as (reply, schema):
            if schema is None:
                return reply.read()
            self.validate(value := json.loads(reply.read()), schema)
        assert_has(value, [word for word in FIELDS[route].split() if not word.isdigit()], route)
        return value

    def note_event(self, route, way, name, payload):
        self.validate(payload, self.described(route)[way][name])
        self._events.add((route, way, name))

    def assert_every_event(self, route):
        for way, names in zip(("x-events", "x-client-events"), EVENTS[route], strict=True):
            assert [name for name in names.split() if (route, way, name) not in self._events] == []

    @contextmanager
    def stream(self, route, *ids, body=None):
        """Gives an iterator of (event, payload)."""

        def events(lines):
            name = ""
            for line in lines:
                field, _, text = line.partition(": ")
                if field == "event":
                    name = text
                elif field == "data":
                    is_text = self.described(route)["x-events"][name].get("type") == "string"
                    self.note_event(route, "x-events", name, payload := text if is_text else json.loads(text))
                    yield name, payload

        with self._requested(route, ids, body, {}) as (reply, _):
            yield events(reply.iter_lines())

    @contextmanager
    def socket(self, route, *ids):
        assert "101" in self.described(route)["responses"]
        url, token = self._url(route, ids, {}).replace("http", "ws", 1), self.site.server.token
        with connect(
            url, additional_headers={"Authorization": f"token {token}"}, proxy=None, max_queue=None
        ) as opened:
            yield _Socket(self, route, opened)


class _Socket:
    """Annotask's frames wrap their payload, and Octogent's carry a `type` beside it."""

    def __init__(self, contract, route, opened):
        self._contract, self._route, self._opened = contract, route, opened
        self._wraps = route == "GET /ws"
        self._unread = []

    def send(self, name, payload):
        self._contract.note_event(self._route, "x-client-events", name, payload)
        frame = {"event": name, "data": payload, "timestamp": 1} if self._wraps else {"type": name} | payload
        self._opened.send(json.dumps(frame))

    def receive(self, wanted):
        """Those that come before it are checked too, and kept."""
        while wanted not in (names := [name for name, _ in self._unread]):
            frame = json.loads(self._opened.recv(timeout=30))
            if self._wraps:
                assert list(frame) == ["event", "data", "timestamp"]
            name, payload = (frame["event"], frame["data"]) if self._wraps else (frame.pop("type"), frame)
            self._contract.note_event(self._route, "x-events", name, payload)
            self._unread.append((name, payload))
        return self._unread.pop(names.index(wanted))[1]
