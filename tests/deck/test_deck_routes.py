import asyncio
import json

from tests.support.server import failure

T = "deck/tentacles/caf%C3%A9%20bar"


def test_octogents_routes_have_its_shapes_and_statuses(site):
    user = site.user
    made = user.post("deck/tentacles", json={"name": " café bar ", "description": "Drinks"})
    assert made.status_code == 201
    assert made.json() == {
        "tentacleId": "café bar",
        "displayName": "café bar",
        "description": "Drinks",
        "status": "idle",
        "color": "#d4a017",
        "octopus": dict.fromkeys(("animation", "expression", "accessory", "hairColor")),
        "scope": {"paths": [], "tags": []},
        "vaultFiles": ["todo.md"],
        "todoTotal": 0,
        "todoDone": 0,
        "todoItems": [],
        "suggestedSkills": [],
        "path": ".annotask/tentacles/café bar",
        "problem": None,
    }
    assert user.post("deck/tentacles", json={"name": "café bar"}).status_code == 400
    assert user.post(f"{T}/todo", json={"text": "a"}).status_code == 201
    ticked = user.patch(f"{T}/todo/toggle", json={"itemIndex": 0, "done": True})
    assert ticked.json() == {"total": 1, "done": 1, "items": [{"text": "a", "done": True}]}
    assert user.patch(f"{T}/todo/edit", json={"itemIndex": 0, "text": "b"}).status_code == 200
    file = user.get(f"{T}/files/todo.md")
    assert (file.text, file.headers["Content-Type"]) == (
        "# Todo\n\n- [x] b\n",
        "text/markdown; charset=utf-8",
    )

    site.desk.write(".annotask/tentacles/café bar/todo.md", "- [ ] new\n- [x] b\n")
    assert failure(user.post(f"{T}/todo/delete", json={"itemIndex": 0}))[:2] == (409, "conflict")
    assert user.get("deck/tentacles").json()[0]["todoTotal"] == 2
    assert user.post(f"{T}/todo/delete", json={"itemIndex": 1}).json()["items"] == [
        {"text": "new", "done": False}
    ]
    assert user.patch(f"{T}/skills", json={"suggestedSkills": ["x"]}).json()["suggestedSkills"] == ["x"]
    assert user.get(f"{T}/files/none.md").status_code == 404
    assert user.get(f"{T}/files/..%2F..%2Fserver.json").status_code == 400
    assert [user.delete(T).status_code for _ in range(2)] == [204, 404]


def test_an_agent_keeps_a_tentacle_through_mcp(site):
    async def work():
        async with site.server.mcp(site.key, site.name) as client:

            async def tool(tool_name, **arguments):
                result = await client.call_tool(f"annotask_{tool_name}", arguments)
                assert not result.is_error, result.content
                return json.loads(result.content[0].text)

            await tool("create_tentacle", name="shop")
            file = {"tentacle_id": "shop", "filename": "CONTEXT.md"}
            revision = (await tool("read_tentacle_file", **file))["revision"]
            await tool("write_tentacle_file", **file, content="# Shop\n\nThe cart.\n", revision=revision)
            added = await tool("add_todo", tentacle_id="shop", text="a")
            await tool("tick_todo", tentacle_id="shop", **added, expectedText="a", done=True)
            return await tool("get_tentacles")

    [shop] = asyncio.run(work())["tentacles"]
    assert (shop["description"], shop["todos"]) == (
        "The cart.",
        [{"itemIndex": 0, "text": "a", "done": True}],
    )
