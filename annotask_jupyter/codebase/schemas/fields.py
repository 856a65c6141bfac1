"""The root fields of GraphQL schemas. A type may be defined in one file and extended in others."""

import posixpath
from functools import partial
from typing import Any

from annotask_jupyter.codebase.facts.schemas.refs import Refs, unpacked
from annotask_jupyter.codebase.schemas.api import Api, Entry
from annotask_jupyter.codebase.schemas.expansion import Expansion, shown, type_names
from annotask_jupyter.core.jsonio import Json


class _Types:
    """What `#/types` is to one file. Where two files define a type, the nearer one wins."""

    def __init__(self, location: str, schemas: dict[str, Json]) -> None:
        self._location, self._schemas = location, schemas

    def __getitem__(self, name: str) -> Json:
        def distance(path: str) -> tuple[bool, int]:
            return path != self._location, -len(posixpath.commonprefix([path, self._location]))

        files = sorted(
            (path for path, facts in self._schemas.items() if name in facts["types"]), key=distance
        )
        parts = [part for path in files for part in self._schemas[path]["types"][name]]
        definitions = [unpacked(part) for is_extension, part in parts if not is_extension]
        merged: Json = definitions[0] if definitions else {}
        for extension in (unpacked(part) for is_extension, part in parts if is_extension):
            for key, value in extension.items():
                known = merged.get(key)
                merged[key] = value if not known or key == "type" else _joined(known, value)
        if not parts:
            raise KeyError(name)
        return merged


def _joined(known: Any, more: Any) -> Any:
    return more | known if isinstance(known, dict) else known + [one for one in more if one not in known]


def _bodies(refs: Refs, packed: bytes, budget: int) -> Json:
    field, expansion = unpacked(packed), Expansion(refs, budget)
    return {
        "summary": shown(field["summary"]),
        "deprecated": field["deprecated"],
        "request_schema": expansion.of(refs.file, field["request"]),
        "response_schema": expansion.of(refs.file, field["response"]),
        "schema_refs": type_names(field["response"]),
        "truncated": expansion.is_truncated or None,
    }


def apis_of(schemas: dict[str, Json]) -> list[Api]:
    """One for each file that has root fields."""
    apis = []
    for location, facts in schemas.items():
        refs = Refs(location, {"types": _Types(location, schemas)})
        entries = [
            Entry(method, name, partial(_bodies, refs, field), name, location, line)
            for method, name, line, field in facts["fields"]
        ]
        apis += [Api("graphql", location, entries, "GraphQL schema")] if entries else []
    return apis
