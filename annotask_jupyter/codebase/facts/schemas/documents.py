"""A JSON or YAML file that is an OpenAPI document, a JSON Schema, or a GraphQL introspection."""

import re
from typing import Any

from annotask_jupyter.codebase.facts.schemas.loading import load
from annotask_jupyter.codebase.facts.schemas.refs import Refs, packed
from annotask_jupyter.codebase.facts.source import Source

METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_KEY = re.compile(
    rb"""^[ \t]*["']?(/[^\s"']*?|%s)["']?[ \t]*:(?!\S)""" % "|".join(METHODS).encode(), re.MULTILINE
)
_SCHEMA_WORDS = {"type", "properties", "$defs", "definitions", "$ref", "oneOf", "anyOf", "allOf", "enum"}


def _kind(document: dict[str, Any]) -> str | None:
    version = str(document.get("openapi") or document.get("swagger"))
    if version.startswith(("2", "3")) and any(
        isinstance(document.get(key), dict) for key in ("info", "paths")
    ):
        return "openapi"
    # Any other `$schema` marks a settings file, which follows a schema and is none.
    if "$schema" in document:
        is_schema = "json-schema.org/" in str(document["$schema"]) and not _SCHEMA_WORDS.isdisjoint(document)
    else:
        is_schema = document.get("type") == "object" and isinstance(document.get("properties"), dict)
    return "jsonschema" if is_schema else None


def _lines(data: bytes) -> dict[str, int]:
    """By path, and by method and path. The parsers keep no positions, and these keys start their lines."""
    lines: dict[str, int] = {}
    path, line, counted = "", 1, 0
    for key in _KEY.finditer(data):
        line, counted = line + data.count(b"\n", counted, key.start()), key.start()
        if (name := key[1].decode(errors="replace")).startswith("/"):
            lines.setdefault(path := name, line)
        else:
            lines.setdefault(f"{name} {path}", line)
    return lines


def outline(operation: Any) -> dict[str, Any]:
    """What a listing needs of an operation."""
    keys = ("operationId", "servers", "$ref")
    return {key: operation[key] for key in keys if key in operation} if isinstance(operation, dict) else {}


def read(source: Source) -> dict[str, Any] | None:
    document = load(source.path, source.data)
    if not isinstance(document, dict):
        return None
    answer = document.get("data", document)
    if isinstance(answer, dict) and "__schema" in answer:
        from annotask_jupyter.codebase.facts.schemas.sdl import read_introspection

        return read_introspection(answer)
    if not (kind := _kind(document)):
        return None
    refs = Refs(source.path, document)
    source.problem = refs.problem()
    facts = {"kind": kind, "document": packed(document), "has_other_files": refs.has_other_files}
    if kind == "openapi" and isinstance(paths := document.get("paths"), dict):
        facts["lines"] = _lines(source.data)
        facts["outlines"] = {
            path: {method: outline(item[method]) for method in METHODS if method in item}
            for path, item in paths.items()
            if isinstance(item, dict)
        }
    return facts
