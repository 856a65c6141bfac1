"""The OpenAPI document, made from the operations' declarations."""

from collections.abc import Sequence
from typing import Any

from annotask_jupyter import __version__
from annotask_jupyter.agents.model import Spawn
from annotask_jupyter.core.errors import ErrorCode
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Image, Markdown, Model
from annotask_jupyter.core.operations import Operation, Route
from annotask_jupyter.tasks.model import TasksChanged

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


def schemas(operations: Sequence[Operation]) -> tuple[dict[tuple[str, str], Json], Json]:
    """The schema of each (operation name, "input" or "output"), and the named schemas they refer to."""
    from pydantic import TypeAdapter

    types: dict[tuple[str, str], Any] = {("", "error"): ErrorEnvelope, ("", "event"): TasksChanged}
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
    if declared.output is Markdown:
        content = {"text/markdown": {"schema": {"type": "string"}}}
    described = {
        "operationId": declared.name,
        "description": declared.description,
        "x-access": declared.access,
        "parameters": [*parameters, _PROJECT],
        "responses": {
            str(route.status): {"description": "Done."}
            | ({} if route.status == 204 else {"content": content}),
            "default": {"description": "Refused or failed.", "content": _json(found["", "error"])},
        },
    }
    if route.has_body:
        body = shape | {
            "properties": {name: schema for name, schema in fields.items() if name not in route.parameters},
            "required": [name for name in required if name not in route.parameters],
        }
        described["requestBody"] = {"content": _json(body)}
    return described


def _streams(error: Json) -> dict[str, Json]:
    """The routes that answer with server-sent events, which no operation declares."""
    responses = {
        "200": {"description": "Server-sent events.", "content": {"text/event-stream": {}}},
        "default": {"description": "Refused or failed.", "content": _json(error)},
    }
    spawn = {
        "operationId": "runs.spawn",
        "description": "Start an agent. The events are `run`, `stdout`, `stderr`, `error` and `exit`.",
        "x-access": "user",
        "parameters": [_PROJECT],
        "requestBody": {"content": _json(Spawn.model_json_schema())},
    }
    places = (("task_id", "path"), ("after", "query"), ("Last-Event-ID", "header"))
    parameters = [
        {"name": name, "in": place, "required": place == "path", "schema": {"type": "string"}}
        for name, place in places
    ]
    stream = {
        "operationId": "messages.stream",
        "description": "Follow a task's conversation. Each new or changed message is a `message` event.",
        "x-access": "agent",
        "parameters": [*parameters, _PROJECT],
    }
    return {
        "/api/agent/spawn": {"post": spawn | {"responses": responses}},
        "/api/tasks/{task_id}/messages/stream": {"get": stream | {"responses": responses}},
    }


def document(operations: Sequence[Operation]) -> Json:
    found, named = schemas(operations)
    paths = _streams(found["", "error"])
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
