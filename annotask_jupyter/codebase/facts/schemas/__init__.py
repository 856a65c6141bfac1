"""The API schema that a file holds. Each reader is imported only for a file that passes its text test."""

import re
from importlib import import_module
from typing import Any

from annotask_jupyter.codebase.facts.kinds import SCRIPTS
from annotask_jupyter.codebase.facts.source import Source

_VERSION = rb"""["']?\s*:\s*["']?[23]\b"""
# Each starts with plain text, which is what makes a search quick.
_DOCUMENT_CUES = tuple(
    map(re.compile, (b"openapi" + _VERSION, b"swagger" + _VERSION, rb"json-schema\.org/", rb'"__schema"\s*:'))
)
_OBJECT = re.compile(rb"""type["']?\s*:\s*["']?object\b""")
_GRAPHQL_TYPE = re.compile(rb"\b(?:type|input|enum|interface|union|scalar)\s+\w|\bschema\s*\{")
_PROCEDURE = re.compile(rb"\.(?:query|mutation|subscription)\s*\(")
_ROUTER = re.compile(rb"outer\(\s*\{|mergeRouters\(|TRPCRouterRecord")


def _reader(source: Source) -> str | None:
    data = source.data
    if source.suffix in SCRIPTS:
        if b"type Query {" in data or b"type Mutation {" in data:
            return "sdl"
        if b"rocedure" in data and _PROCEDURE.search(data):
            return "trpc"
        return "trpc" if b"trpc" in data and _ROUTER.search(data) else None
    if source.suffix not in (".json", ".yaml", ".yml"):
        return "sdl" if _GRAPHQL_TYPE.search(data) else None
    has_properties = b'"properties"' in data if source.suffix == ".json" else b"\nproperties:" in b"\n" + data
    is_cued = (has_properties and _OBJECT.search(data)) or any(cue.search(data) for cue in _DOCUMENT_CUES)
    return "documents" if is_cued else None


def extract(source: Source) -> Any:
    reader = _reader(source)
    return reader and import_module(f"{__name__}.{reader}").read(source)
