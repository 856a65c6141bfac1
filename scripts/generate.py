"""Writes the TypeScript types and the reference page from the operation registry."""

import inspect
import json
from pathlib import Path

import click

from annotask_jupyter import cli
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.operations import Operation
from annotask_jupyter.workflows import openapi
from annotask_jupyter.workflows.registry import OPERATIONS

ROOT = Path(__file__).parents[1]
NOTICE = "Made by `make generate` from the operation registry. Do not edit."
_SCALARS = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


def type_of(schema: Json) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if "enum" in schema or "const" in schema:
        return " | ".join(json.dumps(value) for value in schema.get("enum", [schema.get("const")]))
    if "anyOf" in schema:
        members = dict.fromkeys(map(type_of, schema["anyOf"]))
        return " | ".join(one for one in members if one != '""' or "string" not in members)
    if "prefixItems" in schema:
        return f"[{', '.join(map(type_of, schema['prefixItems']))}]"
    if schema.get("type") == "array":
        item = type_of(schema.get("items", {}))
        return f"({item})[]" if " | " in item else f"{item}[]"
    if schema.get("type") == "object":
        values = schema.get("additionalProperties")
        return f"Record<string, {type_of(values if isinstance(values, dict) else {})}>"
    return _SCALARS.get(schema.get("type", ""), "unknown")


def comment(schema: Json, indent: str) -> list[str]:
    return [f"{indent}/** {' '.join(schema['description'].split())} */"] if "description" in schema else []


def declaration(name: str, schema: Json) -> str:
    if not schema.get("properties"):
        values = "unknown" if schema.get("additionalProperties") else "never"
        return f"export type {name} = Record<string, {values}>;"
    lines = [*comment(schema, ""), f"export interface {name} {{"]
    for field, shape in schema["properties"].items():
        optional = "" if field in schema.get("required", []) else "?"
        key = field if field.isidentifier() else json.dumps(field)
        lines += [*comment(shape, "  "), f"  {key}{optional}: {type_of(shape)};"]
    if schema.get("additionalProperties") and "task_id" in schema["properties"]:
        lines.append("  [field: string]: unknown;")
    return "\n".join([*lines, "}"])


def typescript() -> str:
    routed = [(declared.name, declared.route) for declared in OPERATIONS if declared.route]
    found, named = openapi.schemas([declared for declared in OPERATIONS if declared.route])
    signatures, routes = [], []
    for name, route in routed:
        output = type_of(found[name, "output"]) if (name, "output") in found else "Blob"
        signatures.append(f'  "{name}": {{ input: {type_of(found[name, "input"])}; output: {output} }};')
        routes.append(f'  "{name}": {{ method: "{route.method}", path: "{route.template}" }},')
    blocks = [
        f"// {NOTICE}",
        *(declaration(name, schema) for name, schema in named.items()),
        "\n".join(["export interface Operations {", *signatures, "}"]),
        "\n".join(
            ["/** Paths are relative to `__annotask/`. */", "export const routes = {", *routes, "} as const;"]
        ),
    ]
    return "\n\n".join(blocks) + "\n"


def row(declared: Operation) -> str:
    route = f"`{declared.route.method} {declared.route.template}`" if declared.route else ""
    tool = f"`{declared.tool.name}`" if declared.tool else ""
    command = f"`{declared.command.name}`" if declared.command else ""
    who = ("anyone" if declared.access == "agent" else "reviewer") + (", live" if declared.live else "")
    summary = " ".join(declared.description.split("\n\n")[0].split())
    return f"| `{declared.name}` | {route} | {tool} | {command} | {who} | {summary} |"


def reference() -> str:
    head = [
        f"<!-- {NOTICE} -->",
        "# Operations",
        "",
        "Routes are under `{base_url}__annotask/`. `GET api/openapi.json` gives every field, and [the API",
        "page](interfaces/http.md) the rules that all routes share. *Anyone* means the reviewer or an agent.",
        "A *live* operation needs the running server; the others also work from Python and the CLI",
        "without one.",
        "",
        "| Operation | Route | MCP tool | CLI command | Who | What it does |",
        "|---|---|---|---|---|---|",
    ]
    return "\n".join([*head, *map(row, OPERATIONS)]) + "\n"


def places() -> str:
    found = {
        one.name: f"{one.run.__module__.removeprefix('annotask_jupyter.')}:{one.run.__name__}"
        for one in OPERATIONS
    }
    commands = {one.command.name: found[one.name] for one in OPERATIONS if one.command}
    context = click.Context(cli.annotask)
    helps = {name: getattr(cli.annotask.get_command(context, name), "help", "") for name in cli.MODULES}
    helps |= {one.command.name: one.description for one in OPERATIONS if one.command}
    summaries = {
        name: " ".join(inspect.cleandoc(text).split("\n\n")[0].split()) for name, text in helps.items()
    }
    table = {"notice": NOTICE, "operations": found, "commands": commands, "summaries": summaries}
    return json.dumps(table, indent=2) + "\n"


def outputs() -> dict[Path, str]:
    return {
        ROOT / "labextension/src/api/generated.ts": typescript(),
        ROOT / "docs/reference.md": reference(),
        ROOT / "annotask_jupyter/workflows/places.json": places(),
    }


if __name__ == "__main__":
    for path, text in outputs().items():
        path.write_text(text, encoding="utf-8")
