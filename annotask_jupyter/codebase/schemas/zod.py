"""Reads a Zod validator's source as a JSON Schema, following names into the files that define them."""

import json
from contextlib import suppress
from functools import cache, reduce
from typing import Any

from tree_sitter import Node

from annotask_jupyter.codebase.facts.schemas.trpc import arguments, chain, members, variables
from annotask_jupyter.codebase.facts.source import Source, parse, text
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.modules import Modules
from annotask_jupyter.core.jsonio import Json

_TYPES = {name: name for name in ("string", "number", "boolean", "null")} | {
    "bigint": "integer",
    "int": "integer",
}
_FORMATS = {"email": "email", "url": "uri", "uuid": "uuid", "datetime": "date-time", "date": "date-time"}
_ANYTHING = ("any", "unknown", "void", "undefined")
_OPTIONAL = "$optional"
"""Marks a value until its object has left it out of `required`."""
_MAX_DEPTH = 60


def _literal(node: Node) -> Any:
    if node.type == "string":
        return text(node)[1:-1]
    with suppress(ValueError, RecursionError):
        return json.loads(text(node))
    return text(node)


def _object(properties: Json) -> Json:
    required = [key for key, value in properties.items() if _OPTIONAL not in value]
    plain = {key: _unmarked(value) for key, value in properties.items()}
    return {"type": "object", "properties": plain} | ({"required": required} if required else {})


def _unmarked(schema: Json) -> Json:
    return {key: value for key, value in schema.items() if key != _OPTIONAL}


def _shape(schema: Json) -> Json:
    """The reverse of `_object`."""
    required = set(schema.get("required", ()))
    return {
        key: value if key in required else value | {_OPTIONAL: True}
        for key, value in schema.get("properties", {}).items()
    }


def _merged(first: Json, second: Json) -> Json:
    are_objects = "properties" in first and "properties" in second
    return _object(_shape(first) | _shape(second)) if are_objects else {"allOf": [first, second]}


class Zod:
    """Get it with `code.table(Zod)`."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._variables = cache(self._find_variables)
        self._named: dict[tuple[str, str], Json] = {}

    def schema(self, file: str, validators: list[str]) -> Json | None:
        """All of them together, as tRPC takes a procedure's several inputs."""
        roots = (parse("typescript", f"const x = {source}".encode()) for source in validators)
        found = [self._read(file, node, 0) for root in roots if (node := variables(root).get("x"))]
        return _unmarked(reduce(_merged, found)) if found else None

    def _find_variables(self, file: str) -> dict[str, Node]:
        if file in self._code.of("problem") and file not in self._code.of("imports"):
            return {}
        scripts = Source(file, self._code.read(file)).scripts
        return {name: node for script in scripts for name, node in variables(script.root).items()}

    def _name(self, file: str, name: str, depth: int) -> Json:
        origin = self._code.table(Modules).origin(file, name)
        file, own = (origin.file, origin.name) if origin and origin.file else (file, name)
        if (file, own) not in self._named:
            # What is written first stands in for the type inside itself.
            self._named[file, own] = {"$unparsed": name}
            if node := self._variables(file).get(own):
                self._named[file, own] = self._read(file, node, depth + 1)
        return self._named[file, own]

    def _read(self, file: str, node: Node, depth: int) -> Json:
        start, calls = chain(node)
        if depth > _MAX_DEPTH:
            return {"$truncated": True}
        if start.type == "object":
            schema = self._members(file, start, depth)
        elif calls and text(start) in ("z", "zod", "z.coerce", "z.iso"):
            name, call = calls.pop(0)
            schema = self._made(file, name, arguments(call), depth) or {"$unparsed": text(call)[:200]}
        elif text(start).removesuffix(".shape").isidentifier():
            schema = self._name(file, text(start).removesuffix(".shape"), depth)
        elif len(path := text(start).split(".")) == 3 and path[1] == "shape":
            schema = _shape(self._name(file, path[0], depth)).get(path[2], {"$unparsed": text(start)})
        else:
            schema = {"$unparsed": text(start)[:200]}
        for name, call in calls:
            schema = self._changed(file, schema, name, arguments(call), depth)
        return schema

    def _members(self, file: str, node: Node, depth: int) -> Json:
        shape: Json = {}
        for key, value in members(node):
            inner = self._read(file, value, depth + 1)
            shape |= {key: inner} if key else _shape(inner)
        return _object(shape)

    def _made(self, file: str, name: str, given: list[Node], depth: int) -> Json | None:
        """For `z.<name>(...)`."""
        if name in _TYPES:
            return {"type": _TYPES[name]}
        if name in _FORMATS:
            return {"type": "string", "format": _FORMATS[name]}
        if name in _ANYTHING or not given:
            return {"$type": name, _OPTIONAL: True}
        items = [item for item in given[-1].named_children if item.type != "comment"]
        if name == "literal":
            return {"const": _literal(given[0])}
        if name in ("enum", "nativeEnum"):
            listed = [_literal(one) for one in given[0].named_children if one.type == "string"]
            return {"type": "string"} | ({"enum": listed} if listed else {"$type": text(given[0])[:200]})
        if name in ("union", "discriminatedUnion") and given[-1].type == "array":
            return {"oneOf": [_unmarked(self._read(file, item, depth + 1)) for item in items]}
        if name == "record":
            return {
                "type": "object",
                "additionalProperties": _unmarked(self._read(file, given[-1], depth + 1)),
            }
        if name in ("object", "strictObject", "looseObject", "array", "optional", "nullable"):
            return self._changed(file, self._read(file, given[0], depth + 1), name, [], depth)
        return None

    def _changed(self, file: str, schema: Json, name: str, given: list[Node], depth: int) -> Json:
        """For `<schema>.<name>(...)`. A check such as `min` leaves the shape as it is."""
        if name in ("optional", "nullable", "nullish", "default"):
            schema = schema | ({"nullable": True} if name.startswith("null") else {})
            schema |= {"default": _literal(given[0])} if name == "default" and given else {}
            return schema if name == "nullable" else schema | {_OPTIONAL: True}
        if name == "array":
            return {"type": "array", "items": _unmarked(schema)}
        if name == "int":
            return schema | {"type": "integer"}
        if name in _FORMATS:
            return schema | {"format": _FORMATS[name]}
        if name == "describe" and given:
            return schema | {"description": _literal(given[0])}
        if name in ("extend", "merge", "and") and given:
            return _merged(schema, self._read(file, given[0], depth + 1))
        if name == "or" and given:
            return {"oneOf": [_unmarked(schema), _unmarked(self._read(file, given[0], depth + 1))]}
        if name not in ("pick", "omit", "partial", "required"):
            return schema
        keys = [key for key, _ in members(given[0])] if given else list(schema.get("properties", ()))
        if "properties" not in schema:
            return schema | {f"${name}": keys or True}
        if name in ("pick", "omit"):
            return _object(
                {key: one for key, one in _shape(schema).items() if (key in keys) == (name == "pick")}
            )
        marks = {_OPTIONAL: True} if name == "partial" else {}
        return _object(
            {key: _unmarked(one) | marks if key in keys else one for key, one in _shape(schema).items()}
        )
