"""The OpenAPI document, made from the operations' declarations."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from annotask_jupyter import __version__
from annotask_jupyter.core.errors import ErrorCode
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Image, Markdown, Model
from annotask_jupyter.core.operations import Operation, Route
from annotask_jupyter.tasks.model import TasksChanged
from annotask_jupyter.workflows.openapi_streams import STREAMS, Stream

_PROJECT = {
    "name": "project",
    "in": "query",
    "description": "A folder under the server's root. An agent key implies its own.",
    "schema": {"type": "string"},
}


class ErrorDetail(Model):
    code: ErrorCode
    message: str


class ErrorEnvelope(Model):
    error: ErrorDetail


def schemas(
    operations: Sequence[Operation], more: Mapping[tuple[str, str], Any] | None = None
) -> tuple[dict[tuple[str, str], Json], Json]:
    """The schema of each (operation name, "input" or "output"), and the named schemas they refer to."""
    from pydantic import TypeAdapter

    types: dict[tuple[str, str], Any] = {("", "error"): ErrorEnvelope, ("", "event"): TasksChanged}
    types |= more or {}
    for declared in operations:
        types[declared.name, "input"] = declared.input
        if declared.output is not Image:
            types[declared.name, "output"] = declared.output
    found, named = TypeAdapter.json_schemas(
        [(key, "validation", TypeAdapter(shape)) for key, shape in types.items()],
        ref_template="#/components/schemas/{model}",
    )
    return {key: schema for (key, _), schema in found.items()}, named["$defs"]


def _json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}


def _refusal(found: dict[tuple[str, str], Json]) -> Json:
    return {"default": {"description": "Refused or failed.", "content": _json(found["", "error"])}}


def _describe(declared: Operation, route: Route, found: dict[tuple[str, str], Json], named: Json) -> Json:
    shape = named[found[declared.name, "input"]["$ref"].rpartition("/")[2]]
    fields, required = shape["properties"], shape.get("required", [])
    parameters = [
        {"name": name, "in": "path" if name in route.parameters else "query"}
        | {"required": name in required, "schema": schema}
        for name, schema in fields.items()
        if name in route.parameters or not route.has_body
    ]
    content: Json = {"image/png": {}} if declared.output is Image else _json(found[declared.name, "output"])
    markdown = {"text/markdown": {"schema": {"type": "string"}}}
    if declared.output is Markdown:
        content = markdown
    elif Markdown in get_args(declared.output):
        content |= markdown
    described = {
        "operationId": declared.name,
        "description": declared.description,
        "x-access": declared.access,
        "parameters": [*parameters, _PROJECT],
        "responses": {
            str(route.status): {"description": "Done."}
            | ({} if route.status == 204 else {"content": content}),
            **_refusal(found),
        },
    }
    if route.has_body:
        body = shape | {
            "properties": {name: schema for name, schema in fields.items() if name not in route.parameters},
            "required": [name for name in required if name not in route.parameters],
        }
        described["requestBody"] = {"content": _json(body)}
    return described


def _stream_types() -> dict[tuple[str, str], Any]:
    types: dict[tuple[str, str], Any] = {}
    for stream in STREAMS:
        types |= {(stream.name, f"sends {event}"): shape for event, shape in stream.sends.items()}
        types |= {(stream.name, f"takes {event}"): shape for event, shape in stream.takes.items()}
        if stream.body:
            types[stream.name, "input"] = stream.body
    return types


def _describe_stream(stream: Stream, found: dict[tuple[str, str], Json]) -> Json:
    """OpenAPI has no place for events, so their payloads go in `x-events` and `x-client-events`."""
    parameters = [
        {"name": name, "in": place, "required": place == "path", "schema": {"type": "string"}}
        for name, place in stream.parameters.items()
    ]
    opened: Json = {"200": {"description": "Server-sent events.", "content": {"text/event-stream": {}}}}
    if stream.is_socket:
        opened = {"101": {"description": "A WebSocket of JSON text frames."}}
    described = {
        "operationId": stream.name,
        "description": stream.description,
        "x-access": stream.access,
        "x-events": {event: found[stream.name, f"sends {event}"] for event in stream.sends},
        "x-client-events": {event: found[stream.name, f"takes {event}"] for event in stream.takes},
        "parameters": [*parameters, _PROJECT],
        "responses": opened | _refusal(found),
    }
    if stream.body:
        return {"post": described | {"requestBody": {"content": _json(found[stream.name, "input"])}}}
    return {"get": described}


def _describe_mcp(operations: Sequence[Operation], found: dict[tuple[str, str], Json]) -> Json:
    message = _json({"type": "object", "required": ["jsonrpc"], "properties": {"jsonrpc": {"const": "2.0"}}})
    return {
        "operationId": "mcp",
        "description": "MCP over Streamable HTTP. `tools/list` gives the arguments of each of `x-tools`.",
        "x-access": "agent",
        "x-tools": {
            declared.tool.name: {"operation": declared.name, "description": declared.description}
            for declared in operations
            if declared.tool
        },
        "parameters": [_PROJECT],
        "requestBody": {"content": message},
        "responses": {
            "200": {"description": "The answer to a request.", "content": message},
            "202": {"description": "A notification was taken."},
            **_refusal(found),
        },
    }


def document(operations: Sequence[Operation]) -> Json:
    found, named = schemas(operations, _stream_types())
    paths = {stream.path: _describe_stream(stream, found) for stream in STREAMS}
    paths["/mcp"] = {"post": _describe_mcp(operations, found)}
    for declared in operations:
        if route := declared.route:
            methods = paths.setdefault(f"/{route.template}", {})
            methods[route.method.lower()] = _describe(declared, route, found, named)
    return {
        "openapi": "3.1.0",
        "info": {"title": "annotask-jupyter", "version": __version__},
        "servers": [{"url": ".."}],
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": named, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
