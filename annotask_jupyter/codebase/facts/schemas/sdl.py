"""GraphQL type definitions, as JSON Schemas that refer to each other by `#/types/<name>`."""

import re
from typing import Any

import graphql
from graphql import language as ast

from annotask_jupyter.codebase.facts.kinds import SCRIPTS
from annotask_jupyter.codebase.facts.schemas.refs import packed
from annotask_jupyter.codebase.facts.source import Source, Unusable

_SCALARS = {"String": "string", "ID": "string", "Int": "integer", "Float": "number", "Boolean": "boolean"}
_TEMPLATE = re.compile(r"(?:\bgql|\bgraphql|GraphQL \*/|\btypeDefs =|\bbuildSchema)\s*\(?\s*`([^`]*)`")
_SPLICE = re.compile(r"\$\{[^{}\n]*\}")

Schema = dict[str, Any]


def _type(node: Any) -> Schema:
    if isinstance(node, ast.NonNullTypeNode):
        inner = _type(node.type)
        return inner | {"$type": f"{inner['$type']}!"}
    if isinstance(node, ast.ListTypeNode):
        items = _type(node.type)
        return {"$type": f"[{items.pop('$type')}]", "type": "array", "items": items}
    name = node.name.value
    return {"$type": name} | ({"type": _SCALARS[name]} if name in _SCALARS else {"$ref": f"#/types/{name}"})


def _described(node: Any) -> Schema:
    return {"description": node.description.value} if getattr(node, "description", None) else {}


def _object(fields: Any) -> Schema:
    required = [
        field.name.value
        for field in fields
        if isinstance(field.type, ast.NonNullTypeNode) and not getattr(field, "default_value", None)
    ]
    properties = {field.name.value: _type(field.type) | _described(field) for field in fields}
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _definition(node: Any) -> Schema:
    if hasattr(node, "fields"):
        return _object(node.fields or ())
    if hasattr(node, "values"):
        return {"type": "string", "enum": [value.name.value for value in node.values or ()]}
    return {"oneOf": [_type(member) for member in node.types or ()]} if hasattr(node, "types") else {}


def _field(field: Any, method: str, has_lines: bool) -> tuple[Any, ...]:
    bodies = {
        "summary": _described(field).get("description"),
        "request": _object(field.arguments) if field.arguments else None,
        "response": _type(field.type),
        "deprecated": any(one.name.value == "deprecated" for one in field.directives or ()) or None,
    }
    line = field.name.loc.start_token.line if has_lines else None
    return method, field.name.value, line, packed(bodies, 0)


def _facts(text: str, *, has_lines: bool) -> dict[str, Any] | None:
    try:
        definitions: Any = graphql.parse(text, no_location=not has_lines).definitions
    except graphql.GraphQLSyntaxError as error:
        line = f" at line {error.locations[0].line}" if error.locations else ""
        raise Unusable(f"cannot be parsed{line}: {error.message}") from None
    roots = {name: name.lower() for name in ("Query", "Mutation", "Subscription")}
    for node in definitions:
        for root in getattr(node, "operation_types", None) or ():
            roots.pop(root.operation.value.title(), None)
            roots[root.type.name.value] = root.operation.value
    types: dict[str, list[tuple[bool, bytes]]] = {}
    fields = []
    for node in definitions:
        if isinstance(node, ast.TypeDefinitionNode | ast.TypeExtensionNode):
            name, is_extension = node.name.value, isinstance(node, ast.TypeExtensionNode)
            types.setdefault(name, []).append((is_extension, packed(_definition(node), 0)))
            if name in roots:
                fields += [_field(one, roots[name], has_lines) for one in getattr(node, "fields", None) or ()]
    return {"kind": "graphql", "types": types, "fields": fields} if types else None


def _embedded(script: str) -> str:
    """A script's GraphQL templates, each on its own lines."""
    parts, end = [], 0
    for found in _TEMPLATE.finditer(script):
        parts += ["\n" * script.count("\n", end, found.start(1)), " ", _SPLICE.sub("", found[1])]
        end = found.end(1)
    return "".join(parts)


def read(source: Source) -> dict[str, Any] | None:
    text = source.data.decode(errors="replace")
    if source.suffix not in SCRIPTS:
        return _facts(text, has_lines=True)
    try:
        return _facts(text, has_lines=True) if (text := _embedded(text)) else None
    except Unusable as reason:  # the script's other facts still hold
        source.problem = f"its GraphQL {reason}"
        return None


def read_introspection(answer: Any) -> dict[str, Any] | None:
    try:
        text = graphql.print_schema(graphql.build_client_schema(answer, assume_valid=True))
    except (TypeError, KeyError, graphql.GraphQLError) as error:
        raise Unusable(f"not a whole GraphQL introspection: {str(error)[:200]}") from None
    return _facts(text, has_lines=False)
