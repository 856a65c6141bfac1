"""The registry's operations as MCP tools, on the official SDK. Importing this takes a second or two."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from pydantic import BaseModel

from annotask_jupyter import __version__
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.callers import AGENT, Caller
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Image, Stored
from annotask_jupyter.core.operations import Call, Operation, Tool, plain_result
from annotask_jupyter.workflows.registry import OPERATIONS
from annotask_jupyter.workflows.session import Session

Context = ServerRequestContext[Any, Any]


def _simplified(schema: Any, named: Json) -> Any:
    """Without references, titles and nullable unions, which some clients reject and all pay tokens for."""
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _simplified(named[schema["$ref"].rpartition("/")[2]], named)
    plain = {key: value for key, value in schema.items() if key != "title" and value is not None}
    if len(options := [one for one in plain.get("anyOf", []) if one != {"type": "null"}]) == 1:
        del plain["anyOf"]
        return plain | _simplified(options[0], named)
    if "properties" in plain:
        plain["properties"] = {name: _simplified(one, named) for name, one in plain["properties"].items()}
    return plain | ({"items": _simplified(plain["items"], named)} if "items" in plain else {})


def _offered(declared: Operation, tool: Tool) -> dict[str, str]:
    """The input field for each of the tool's arguments."""
    return {tool.renamed.get(name, name): name for name in tool.fields or declared.input.model_fields}


def _describe(declared: Operation, tool: Tool) -> types.Tool:
    schema, offered = declared.input.model_json_schema(), _offered(declared, tool)
    properties = {
        argument: _simplified(schema["properties"][name], schema.get("$defs", {}))
        | ({"default": tool.defaults[name]} if name in tool.defaults else {})
        for argument, name in offered.items()
    }
    required = [argument for argument, name in offered.items() if name in schema.get("required", [])]
    return types.Tool(
        name=tool.name,
        description=declared.description,
        input_schema={"type": "object", "properties": properties, "required": required},
        annotations=types.ToolAnnotations(read_only_hint=not declared.writes),
    )


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)


def _blocks(shown: Any) -> list[types.ContentBlock]:
    """A result's `images` go to the model as pictures, not as text."""
    images = shown.pop("images", []) if isinstance(shown, dict) else []
    blocks: list[types.ContentBlock] = [_text(jsonio.encode(shown).decode())]
    for image in images:
        blocks += [
            _text(image["caption"]),
            types.ImageContent(type="image", data=image["data"], mime_type=image["mimeType"]),
        ]
    return blocks


async def _run(
    declared: Operation, tool: Tool, call: Call, arguments: Json, session: Session | None
) -> list[types.ContentBlock]:
    # Models send null for an argument that they mean to leave out.
    offered = _offered(declared, tool)
    if declared.runs_code and (unknown := next((key for key in arguments if key not in offered), None)):
        raise AnnotaskError("validation_failed", f"{unknown[:100]}: is not one of {', '.join(offered)}")
    given = {name: arguments[key] for key, name in offered.items() if arguments.get(key) is not None}
    given = {**tool.defaults, **given}
    parsed: list[BaseModel] = []

    def parse() -> BaseModel:
        parsed.append(declared.parse(jsonio.as_json(given)))
        return parsed[0]

    def present(result: Any) -> list[types.ContentBlock]:
        if isinstance(result, Image):
            data = b64encode(result.data).decode()
            image = types.ImageContent(type="image", data=data, mime_type=result.mime_type)
            return [image, _text("The page as the reviewer saw it, with their mark drawn on it.")]
        if isinstance(result, Stored) and result.shown:
            return [_text(result.shown().decode())]
        return _blocks(tool.show(plain_result(result), parsed[0]))

    if session is not None and await asyncio.to_thread(session.goes_to_server, declared):
        return _blocks(
            tool.show(await asyncio.to_thread(partial(session.call, declared.name, **given)), parse())
        )
    return await declared.serve(call, parse, present)


def _client_name(context: Context) -> str:
    client = context.session.client_params
    return client.client_info.name[:100] if client else ""


def _skill() -> str:
    skill = files("annotask_jupyter").joinpath("skills/annotask-apply/SKILL.md").read_text(encoding="utf-8")
    return skill.split("---", 2)[-1].strip()


def build_server(
    call_of: Callable[[Context], Call], session: Session | None = None, *, for_runs: bool = False
) -> Server[Any]:
    """A run has its instructions in its prompt, and the skill's would contradict them."""
    tools = {declared.tool.name: (declared, declared.tool) for declared in OPERATIONS if declared.tool}
    described = [(declared, _describe(declared, tool)) for declared, tool in tools.values()]

    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        if run := call_of(context).caller.run:
            run.has_listed_tools = True
        return types.ListToolsResult(
            tools=[tool for declared, tool in described if not run or declared.is_listed_for(run)]
        )

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        # MCP has an agent's rights, whatever token opened it.
        opener = call_of(context)
        caller = opener.caller if opener.caller.run else Caller("agent", _client_name(context))
        call = Call(opener.project, caller)
        if params.name not in tools:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name[:200]}")
        try:
            return types.CallToolResult(
                content=await _run(*tools[params.name], call, params.arguments or {}, session)
            )
        except AnnotaskError as error:
            return types.CallToolResult(content=[_text(error.message)], is_error=True)

    return Server(
        "annotask",
        version=__version__,
        instructions=None if for_runs else _skill(),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def http_manager(call_of: Callable[[Context], Call], *, for_runs: bool) -> StreamableHTTPSessionManager:
    server = build_server(call_of, for_runs=for_runs)
    return StreamableHTTPSessionManager(server, stateless=True, json_response=True)


def serve_stdio(root: Path | None = None) -> None:
    """`annotask mcp`. It works on the store directly, so no server need be running."""
    session = Session(root, AGENT)
    server = build_server(lambda context: Call(session.project, AGENT), session)

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    try:
        asyncio.run(serve())
    finally:
        session.close()
