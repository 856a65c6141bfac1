"""The official client against our server, over HTTP and over stdio."""

import asyncio
import json
import os
import sys
from base64 import b64decode
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.support.projects import png, png_url

TOOLS = {
    *("get_tasks", "get_task", "update_task", "create_task", "delete_task", "get_review", "get_screenshot"),
    *("get_code_context", "get_source_excerpt", "get_interaction_history", "get_rendered_html"),
    "get_binding_classification",
    *("get_components", "get_component", "get_component_examples"),
    *("get_design_spec", "conversation_read", "conversation_post", "conversation_subscribe"),
    *("get_api_schemas", "get_api_operation", "resolve_endpoint", "get_data_source_shape"),
    *("get_runtime_endpoints", "resolve_fingerprint", "get_playbook", "get_agent_directions"),
    *("get_data_sources", "get_data_source_examples", "get_data_source_details", "get_data_context"),
    *("read_notebook", "edit_cell", "insert_cell", "delete_cell", "run_cells"),
    *(
        "get_tentacles",
        "create_tentacle",
        "read_tentacle_file",
        "write_tentacle_file",
        "add_todo",
        "tick_todo",
    ),
    "send_to_channel",
    "propose_prompt",
}


def over_stdio(root):
    command = str(Path(sys.executable).with_name("annotask"))
    return Client(StdioServerParameters(command=command, args=["mcp"], cwd=root, env=dict(os.environ)))


async def call(client, name, **arguments):
    result = await client.call_tool(f"annotask_{name}", arguments)
    assert not result.is_error, result.content[0].text
    return json.loads(result.content[0].text)


async def error(client, name, **arguments):
    result = await client.call_tool(f"annotask_{name}", arguments)
    assert result.is_error
    return result.content[0].text


@pytest.mark.parametrize("transport", ["agent key", "the user's token", "older protocol", "stdio"])
def test_an_agent_does_a_task(site, transport):
    desk = site.desk
    desk.write("page.html", "<h1>Helo</h1>\n")
    screenshot = desk.user("screenshots.upload", data=png_url())["filename"]
    task = desk.create("Typo", file="page.html", line=1, screenshot=screenshot, visual={"kind": "pin"})
    connections = {
        "agent key": lambda: site.server.mcp(site.key),
        "the user's token": lambda: site.server.mcp(site.server.token, project=site.name),
        "older protocol": lambda: site.server.mcp(site.key, mode="legacy"),
        "stdio": lambda: over_stdio(desk.root),
    }

    async def work():
        async with connections[transport]() as client:
            assert {
                tool.name.removeprefix("annotask_") for tool in (await client.list_tools()).tools
            } == TOOLS
            assert "annotask_update_task" in client.instructions
            assert await call(client, "get_tasks", status="review") == {
                "version": "1.0",
                "total": 0,
                "count": 0,
            }
            (listed,) = (await call(client, "get_tasks", status="pending"))["tasks"]
            assert (listed["id"], listed["file"], listed["line"]) == (task, "page.html", 1)
            claimed = await call(client, "update_task", task_id=task, status="in_progress", resolution=None)
            assert not {"visual", "createdAt", "anchor"} & claimed.keys()
            assert "Invalid state transition" in await error(
                client, "update_task", task_id=task, status="in_progress"
            )
            assert (await call(client, "get_code_context", task_id=task))["excerpt"] == "<h1>Helo</h1>"
            image = (await client.call_tool("annotask_get_screenshot", {"task_id": task})).content[0]
            assert b64decode(image.data) == png()
            desk.write("page.html", "<h1>Hello</h1>\n")
            await call(client, "update_task", task_id=task, status="review", resolution="Spelled it")
            assert "+<h1>Hello</h1>" in (await call(client, "get_review", task_id=task))["files"][0]["diff"]
            assert "only the reviewer" in await error(client, "update_task", task_id=task, status="accepted")
            assert await call(client, "delete_task", task_id=task) == {"deleted": task}

    asyncio.run(work())
    assert desk.task(task)["resolution"] == "Spelled it"


def test_the_other_tools_and_their_refusals(site):
    site.desk.write("a.py", "import os\n")
    site.desk.write(".annotask/design-spec.json", '{"colors": [{"role": "ink", "value": "#000"}]}')

    async def work():
        async with site.server.mcp(site.key) as client:
            created = await call(
                client, "create_task", type="annotation", description="x", permissionMode="bypass"
            )
            task = created["id"]
            assert "permissionMode" not in created
            assert (await call(client, "get_task", task_id=task)) == created
            assert (await call(client, "get_source_excerpt", file="a.py", line=1))["imports"] == ["import os"]
            assert await call(client, "get_rendered_html", task_id=task) == {
                "task_id": task,
                "not_captured": True,
            }
            assert (await call(client, "get_interaction_history", task_id=task))["not_captured"]
            assert (await call(client, "get_design_spec"))["counts"]["colors"] == 1
            assert (await call(client, "get_design_spec", category="colors"))["colors"][0]["role"] == "ink"
            assert (await error(client, "get_tasks", limit=501)).startswith("limit: ")
            assert (await error(client, "create_task", type="annotation", description=" ")).startswith(
                "description: "
            )
            assert "secrets" in await error(
                client, "get_source_excerpt", file=".annotask/server.json", line=1
            )
            # Without its cell_ids, it would run every cell.
            assert (await error(client, "run_cells", path="a.ipynb", cell_id="a")).startswith("cell_id: ")
            with pytest.raises(Exception, match="Unknown tool") as unknown:
                await client.call_tool("annotask_accept", {})
            assert unknown.value.code == -32602
            await call(client, "create_task", type="annotation", description="x" * 100_000)
            assert len(json.dumps(await call(client, "get_tasks"))) < 3000
            with pytest.raises(Exception, match="4 MiB"):
                await call(client, "create_task", type="annotation", description="x" * 5_000_000)

    asyncio.run(work())


def test_subscribe_gives_the_backlog_then_the_next_message_then_times_out(site):
    task = site.desk.create()

    async def work():
        async with site.server.mcp(site.key) as client:
            first = await call(
                client, "conversation_post", task_id=task, role="assistant", content="Hi", provider_id="p"
            )
            assert first["providerId"] == "p"
            assert (await call(client, "conversation_subscribe", task_id=task))["messages"] == [first]
            since = {"task_id": task, "after_id": first["id"]}
            assert await call(client, "conversation_subscribe", **since, timeout_ms=0) == {
                "task_id": task,
                "count": 0,
            }
            waiting = asyncio.create_task(call(client, "conversation_subscribe", **since))
            assert (await call(client, "conversation_read", **since))["count"] == 0
            reply = site.desk.user("messages.post", task_id=task, role="user", content="Hello")
            assert (await waiting)["messages"] == [reply]

    asyncio.run(work())


def test_plain_json_rpc_as_upstreams_bridge_sends_it(site):
    def post(**message):
        return site.agent.post(
            "../mcp", json={"jsonrpc": "2.0", **message}, headers={"Accept": "application/json"}
        )

    reply = post(id=1, method="tools/list")
    assert "\n" not in reply.text.strip()
    schemas = [tool["inputSchema"] for tool in reply.json()["result"]["tools"]]
    assert not any(word in json.dumps(schemas) for word in ("$ref", "anyOf"))
    assert post(method="notifications/initialized").status_code == 202
    assert post(id=2, method="nope").json()["error"]["code"] == -32601
    for junk in (b"{", b"[" * 100_000, b"\xff"):
        assert site.agent.post("../mcp", content=junk).status_code == 400
    assert [site.agent.request(method, "../mcp").status_code for method in ("GET", "DELETE")] == [405, 200]
