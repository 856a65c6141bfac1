"""The operations of OpenAPI 2, 3.0 and 3.1 documents, and JSON Schemas as one operation each."""

import posixpath
import re
from functools import cache, lru_cache, partial
from typing import Any

from annotask_jupyter.codebase.facts.schemas.documents import METHODS, outline
from annotask_jupyter.codebase.facts.schemas.loading import load
from annotask_jupyter.codebase.facts.schemas.refs import Refs, Target, escaped, ref_of, unpacked
from annotask_jupyter.codebase.facts.source import Source, Unusable
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.schemas.addresses import Address, split
from annotask_jupyter.codebase.schemas.api import Api, Entry, without_nulls
from annotask_jupyter.codebase.schemas.expansion import Expansion, shown, type_names
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.paths import is_secret

_MAX_PART_BYTES = 4 * 1024 * 1024
_MAX_PARAMETERS, _PARAMETER_SIZE, _MAX_SERVERS = 100, 70, 20
_VARIABLE = re.compile(r"\{(\w+)\}")


@lru_cache(maxsize=4096)
def _parsed(path: str, data: bytes) -> tuple[Any, str]:
    """By content, so that an edit elsewhere does not parse a split schema's files again."""
    try:
        return load(path, Source(path, data).data), ""
    except Unusable as reason:
        return None, f"{path}: {reason}"


class _OtherFiles:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._document = cache(self._load)

    def open(self, file: str, relative: str) -> tuple[str, Any]:
        path = self._code.join(posixpath.dirname(file) or ".", relative)
        document, reason = self._document(path)
        if reason:
            raise Unusable(reason)
        return path, document

    def _load(self, path: str) -> tuple[Any, str]:
        code = self._code
        if "document" in (facts := code.of("schemas").get(path, {})):
            return facts["document"], ""
        if path not in code.paths or is_secret(path) or not path.lower().endswith((".json", ".yaml", ".yml")):
            return None, f"a $ref leads to {shown(path)}, which is not a JSON or YAML file of the project"
        if problem := code.of("problem").get(path):
            return None, f"{path}: {problem}"
        data = code.read(path)
        return _parsed(path, data) if len(data) <= _MAX_PART_BYTES else (None, f"{path}: larger than 4 MiB")


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _servers(declared: object) -> list[Address]:
    found = []
    for server in map(as_object, _listed(declared)[:_MAX_SERVERS]):
        defaults = {
            name: as_object(one).get("default") for name, one in as_object(server.get("variables")).items()
        }
        parts = _VARIABLE.split(shown(server.get("url")) or "")
        parts[1::2] = [shown(defaults.get(name)) or "" for name in parts[1::2]]
        found.append(split("".join(parts)))
    return found


def _document_servers(document: Json) -> list[Address]:
    if "swagger" not in document:
        return _servers(document.get("servers")) or [split("")]
    scheme, host = next(iter(_listed(document.get("schemes"))), "http"), shown(document.get("host"))
    return [split((f"{scheme}://{host}" if host else "") + (shown(document.get("basePath")) or ""))]


def _body(refs: Refs, file: str, node: Any) -> tuple[str, Any]:
    """The schema of a request or a response, with its file. JSON is preferred."""
    file, node = refs.follow(file, node)
    content = as_object(as_object(node).get("content"))
    kind = min(content, key=lambda kind: (kind != "application/json", "json" not in kind), default="")
    return file, as_object(content.get(kind, node)).get("schema")


def _parameters(refs: Refs, owners: list[tuple[str, Json]]) -> list[tuple[str, Json]]:
    """An operation's own replace those of its path."""
    found = (
        refs.follow(file, one)
        for file, owner in owners
        for one in _listed(owner.get("parameters"))[:_MAX_PARAMETERS]
    )
    named = {
        (str(one.get("in")), str(one["name"])): (file, one) for file, one in found if "name" in as_object(one)
    }
    return list(named.values())[:_MAX_PARAMETERS]


def _parameter(refs: Refs, file: str, parameter: Json) -> Json:
    schema = as_object(refs.follow(file, parameter.get("schema", parameter))[1])
    types = [as_object(one).get("type") for one in _listed(schema.get("anyOf"))] or [schema.get("type")]
    names = filter(None, map(shown, _listed(schema.get("type")) or types))
    return without_nulls(
        {
            "name": shown(parameter["name"]) or "",
            "place": shown(parameter.get("in")) or "query",
            "required": parameter.get("required") is True,
            "type": " | ".join(names) or None,
        }
    )


def _request(refs: Refs, file: str, operation: Json, parameters: list[tuple[str, Json]]) -> tuple[str, Any]:
    """OpenAPI 2 has the body among the parameters."""
    if form := {
        str(one["name"]): {"type": one.get("type")} for _, one in parameters if one.get("in") == "formData"
    }:
        return file, {"type": "object", "properties": form}
    body = next((found for found in parameters if found[1].get("in") == "body"), None)
    return _body(refs, *(body or (file, operation.get("requestBody"))))


def _bodies(refs: Refs, path: str, method: str, budget: int) -> Json:
    item_file, item = refs.follow(refs.file, refs.at(Target(refs.file, f"/paths/{escaped(path)}")))
    file, operation = refs.follow(item_file, item[method])
    operation, expansion = as_object(operation), Expansion(refs, budget)
    parameters = _parameters(refs, [(item_file, item), (file, operation)])
    responses = as_object(operation.get("responses"))
    status = min((key for key in responses if key.startswith("2")), default="default")
    response = _body(refs, file, responses.get(status))
    plain = [one for one in parameters if one[1].get("in") not in ("body", "formData")]
    room = budget // _PARAMETER_SIZE
    return {
        "summary": shown(operation.get("summary") or operation.get("description")),
        "deprecated": operation.get("deprecated") is True or None,
        "parameters": [_parameter(refs, *one) for one in plain[:room]] or None,
        "request_schema": expansion.of(*_request(refs, file, operation, parameters)),
        "response_schema": expansion.of(*response),
        "schema_refs": type_names(response[1]),
        "truncated": expansion.is_truncated or len(plain) > room or None,
    }


def _entries(refs: Refs, facts: Json, servers: list[Address]) -> list[Entry]:
    entries = []
    for path, outlines in facts.get("outlines", {}).items():
        item, file = facts["document"]["paths"][path], refs.file
        if ref_of(item):
            file, item = refs.follow(file, item)
            outlines = {method: outline(item[method]) for method in METHODS if method in as_object(item)}
        for method, operation in outlines.items() if path.startswith("/") else ():
            home, operation = refs.follow(file, operation)
            line = facts["lines"].get(f"{method} {path}") or facts["lines"].get(path)
            own_servers = as_object(operation).get("servers") or item.get("servers")
            entries.append(
                Entry(
                    method.upper(),
                    shown(path) or "",
                    partial(_bodies, refs, path, method),
                    id=shown(as_object(operation).get("operationId")),
                    file=home,
                    line=line if home == refs.file else None,
                    servers=_servers(own_servers) or servers,
                )
            )
    return entries


def _whole(refs: Refs, budget: int) -> Json:
    expansion = Expansion(refs, budget)
    schema = expansion.of(refs.file, {"$ref": "#"})
    return {"response_schema": schema, "truncated": expansion.is_truncated or None}


def api_of(code: Code, location: str, facts: Json) -> Api:
    document = facts["document"]
    is_file = location in code.paths
    refs = Refs(location, document, code.table(_OtherFiles).open if is_file else None)
    if facts["kind"] == "jsonschema":
        title = shown(document.get("title"))
        entry = Entry("schema", title or posixpath.basename(location), partial(_whole, refs), file=location)
        api = Api("jsonschema", location, [entry], title)
    else:
        info, servers = as_object(unpacked(document.get("info"))), _document_servers(document)
        api = Api("openapi", location, _entries(refs, facts, servers), shown(info.get("title")))
        api.version = shown(info.get("version") or document.get("openapi") or document.get("swagger"))
        api.origin = next((server.origin for server in servers if server.origin), None)
    if facts["has_other_files"]:
        api.problem = refs.problem
    return api
