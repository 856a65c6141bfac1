"""Each listed route, event and tool answers a valid request on a real server. One module, so one server."""

import asyncio
import json
from pathlib import Path

from tests.spec import shop
from tests.spec.contract import FIELDS, assert_has
from tests.spec.listed import EVENTS, HOOKS, ROUTES, SETUP_STEPS, TOOLS
from tests.spec.shop import APP, CALL, HISTORY
from tests.support import x
from tests.support.github import identify
from tests.support.projects import png, png_url
from tests.support.server import failure, wait_for
from tests.support.sketches import PAGE, entry, swapped, wireframe

NEW_TASK = {"type": "annotation", "description": "Rename the button", "file": APP, "line": 5}
NO_AGENT = {"skipAgentScan": True, "skipAgentConfigs": True}


def hook(api, terminal, name, **payload):
    api("POST hooks/{}", name, body=payload, headers={"X-Octogent-Session": terminal})


def test_openapi_has_every_route_event_and_tool(api):
    names = [api.described(route)["operationId"] for route in {*FIELDS, *EVENTS}]
    assert len(set(names)) == len(names)
    for route, (sent, taken) in EVENTS.items():
        assert set(sent.split()) <= api.described(route)["x-events"].keys()
        assert set(taken.split()) <= api.described(route)["x-client-events"].keys()
    assert {f"annotask_{name}" for name in TOOLS} <= api.described("POST /mcp")["x-tools"].keys()


def test_octogents_routes_answer_a_wrong_method_with_405_and_options_with_204(site):
    parts = ("terminals", "git", "deck", "telemetry", "setup", "monitor", "conversations")
    for path in {route.split()[1].replace("{}", "x") for part in parts for route in ROUTES[part]}:
        assert site.user.options(path).status_code == 204, path
        if "/files/" not in path:  # we take PUT there
            reply = site.user.put(path)
            assert failure(reply)[:2] == (405, "method_not_allowed"), path
            assert reply.headers["Allow"] in failure(reply)[2]
    assert failure(site.user.put("tasks"))[:2] == (404, "not_found")
    assert site.user.options("tasks").status_code == 200


def test_core(api, covering, site):
    site.desk.write("README.md", "A shop\n")
    vitals = [{"name": "LCP", "value": 900, "rating": "good"}]
    with covering("core"):
        api("POST performance", body={"url": "/", "route": "/", "timestamp": 1, "vitals": vitals})
        api("PATCH ui-state", body={"terminalCompletionSound": "bell"})
        for path in ("status", "report", "config", "design-spec", "performance", "style-guide", "ui-state"):
            api(f"GET {path}")
        assert api("GET system-prompt", task_type="a11y_fix")["taskType"] == "a11y_fix"
        assert api("GET read-file", path="README.md")["content"] == "A shop\n"
        api("DELETE session-reset")


def test_tasks(api, covering):
    with covering("tasks"):
        picture = api("POST screenshots", body={"data": png_url()})["filename"]
        assert api("GET /screenshots/{}", picture) == png()
        task = api("POST tasks", body=NEW_TASK | {"screenshot": picture})["id"]
        api("PATCH tasks/{}", task, body={"status": "in_progress"})
        assert api("GET tasks")["tasks"] == [api("GET tasks/{}", task)]
        api("POST tasks/{}/interaction-history", task, body=HISTORY)
        api("GET tasks/{}/interaction-history", task)
        api("POST tasks/{}/rendered-html", task, body={"html": "<b>"})
        assert api("GET tasks/{}/rendered-html", task)["rendered"] == "<b>"
        said = {"role": "assistant", "content": "On it", "usage": {"inputTokens": 7, "outputTokens": 3}}
        message = api("POST tasks/{}/messages", task, body=said)["id"]
        patched = api("PATCH tasks/{}/messages/{}", task, message, body={"content": "Done"})
        assert api("GET tasks/{}/messages", task)["messages"] == [patched]
        assert api("GET usage")["totals"]["inputTokens"] == 7
        api("GET usage/recent", limit=5)
        api("DELETE tasks/{}", task)


def test_code(api, covering, site):
    shop.build(site.desk)
    task = site.desk.create(file=APP, line=5)
    with covering("code"):
        api("POST runtime-endpoints", body={"calls": [CALL]})
        for path in ("components", "component-usage", "project-components", "workspace"):
            api(f"GET {path}")
        api("GET component-examples/{}", "Button", limit=1)
        api("GET code-context/{}", task, context_lines=2)
        api("GET data-context/{}", task)
        api("GET data-context/probe", file=APP)
        for path in ("source-excerpt", "data-context/resolve", "data-context/element", "binding-classify"):
            api(f"GET {path}", file=APP, line=5)
        api("GET data-sources", include_runtime="true")
        for path in ("examples", "details", "bindings"):
            api(f"GET data-source-{path}/{{}}", "useUsers")
        api("GET data-source-shape", name="useUsers")
        api("GET resolve-fingerprint", classes="wide,primary")
        api("GET runtime-endpoints", merge_static=1, route="/")
        api("DELETE runtime-endpoints")
        api("GET api-schemas", detail=1)
        api("GET api-operation", path="/api/users", method="GET")
        api("GET resolve-endpoint", url="/api/users")


def test_wireframe(api, covering, site):
    site.desk.write(PAGE, "<header>\n")
    with covering("wireframe"):
        picture = api("POST wireframe-snapshots", body={"id": "b-1", "data": png_url()})["filename"]
        assert api("GET /wireframe-snapshots/{}", picture) == png()
        api("DELETE wireframe-snapshots/{}", picture)
        assert api("PUT wireframe", body=wireframe(swapped())) == api("GET wireframe", route="/")
        api("PUT design-session", body=api("GET design-session") | {"entries": [entry("a")]})
        batch = api("POST design-session/apply", body={"route": "/"})
        with site.desk.round(batch["taskId"]):
            site.desk.write(PAGE, "<footer>\n")
        api("GET design-session/snapshots")
        assert api("POST design-session/undo-batch", body={"batchId": batch["batchId"]})["reverted"] == [PAGE]
        api("POST design-session/detach-file", body={"file": PAGE})
        api("DELETE design-session")


def test_agents_and_their_streams(api, covering, site):
    with covering("agents"):
        api("PATCH agent-configs/{}", "designer", body={"projectDirections": "Keep it plain"})
        api("GET agent-configs")
        assert api("GET agent/detect")["claude-local"]["found"]
        api("GET agent/models", cli="claude-local")
        with api.stream("POST agent/spawn", body={"cli": "claude", "args": ["-p", "--wait"]}) as events:
            begun = dict(next(events) for _ in range(3))
            assert (begun["stdout"], begun["stderr"]) == ("ready", "careful")
            api("DELETE agent/spawn/{}", begun["run"]["runId"])
            assert list(events)[-1][0] == "exit"
        task = site.desk.create()
        with api.stream("GET tasks/{}/messages/stream", task) as events:
            posted = api("POST tasks/{}/messages", task, body={"role": "user", "content": "Hello"})
            assert next(events) == ("message", posted)
    api.assert_every_event("POST agent/spawn")
    api.assert_every_event("GET tasks/{}/messages/stream")


def test_init_and_the_events_of_the_socket(api, covering, site):
    shop.build(site.desk)
    report = {"version": "1.0", "changes": [{"id": "a", "type": "annotation", "intent": "Larger"}]}
    with api.socket("GET /ws") as page, api.socket("GET /ws") as other, covering("init"):
        other.send("get:report", {})
        assert other.receive("report:current") is None
        page.send("report:updated", report)
        assert other.receive("report:updated") == report
        page.send("changes:cleared", {})
        assert other.receive("changes:cleared") is None
        task = api("POST tasks", body=NEW_TASK)
        assert page.receive("tasks:updated")["tasks"] == [task]
        assert api("PUT wireframe", body=wireframe(swapped())) == page.receive("wireframe:updated")
        api("PUT design-session", body=api("GET design-session") | {"entries": [entry("a")]})
        page.receive("session:updated")
        api("POST runtime-endpoints", body={"calls": [CALL]})
        page.receive("runtime-endpoints:updated")

        api("GET init/scan-targets")
        api("POST init/start", body=NO_AGENT)
        while page.receive("init:progress").get("result") != "awaiting_review":
            pass
        page.receive("components:updated")
        api("GET init/state")
        api("POST init/commit", body={})
        page.receive("designspec:updated")
        api("POST init/start", body=NO_AGENT)
        api("POST init/cancel")
        wait_for(lambda: not api("GET init/state")["running"], "the scan to end")
        api("POST init/skip")
    api.assert_every_event("GET /ws")


def test_terminals_and_their_sockets(api, covering):
    with covering("terminals"), api.socket("GET terminal-events/ws") as news:
        terminal, other = (api("POST terminals", body={})["terminalId"] for _ in range(2))
        assert news.receive("terminal-created")["snapshot"]["terminalId"] == terminal
        with api.socket("GET terminals/{}/ws", terminal) as screen:
            screen.send("resize", {"cols": 100, "rows": 30})
            screen.send("input", {"data": "hello\r"})
            shown = ""
            while "heard" not in shown:
                shown += screen.receive("output")["data"]
            with api.socket("GET terminals/{}/ws", terminal) as late:
                assert "heard" in late.receive("history")["data"]
            for name in HOOKS:
                hook(api, terminal, name, prompt="Fix it", tool_name="Read", notification_type="idle_prompt")
            assert screen.receive("rename") == {"tentacleName": "Fix it"}
            screen.receive("activity")
        news.receive("terminal-state-changed")
        api("PATCH terminals/{}", terminal, body={"name": "Docs"})
        api("POST channels/{}/messages", terminal, body={"fromTerminalId": other, "content": "Hello"})
        api("GET channels/{}/messages", terminal)
        api("GET terminal-snapshots")
        api("POST terminals/{}/kill", terminal)
        api("POST terminals/{}/stop", other)
        api("DELETE terminals/{}", terminal)
        assert news.receive("terminal-deleted") == {"terminalId": terminal}
        assert api("POST terminals/prune")["prunedTerminalIds"] == [other]
    api.assert_every_event("GET terminals/{}/ws")
    api.assert_every_event("GET terminal-events/ws")


def test_git(api, covering, site):
    site.desk.write("a.txt", "a\n")
    site.desk.commit_all()
    identify(site.desk)
    site.server.github.host(site.desk)
    terminal = api("POST terminals", body={"workspaceMode": "worktree"})
    tentacle = terminal["tentacleId"]
    Path(terminal["folder"], "a.txt").write_text("b\n")
    with covering("git"):
        assert api("GET tentacles/{}/git/status", tentacle)["changedFiles"] == ["a.txt"]
        api("POST tentacles/{}/git/commit", tentacle, body={"message": "Say b"})
        api("POST tentacles/{}/git/push", tentacle)
        api("POST tentacles/{}/git/sync", tentacle, body={"baseRef": "main"})
        api("POST tentacles/{}/git/pr", tentacle, body={"title": "Say b", "baseRef": "main"})
        assert api("GET tentacles/{}/git/pr", tentacle)["status"] == "open"
        assert api("POST tentacles/{}/git/pr/merge", tentacle)["status"] == "merged"


def test_deck(api, covering, site):
    site.desk.write(".claude/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies up\n---\n")
    with covering("deck"):
        api("GET deck/skills")
        for name in ("docs", "spare"):
            api("POST deck/tentacles", body={"name": name, "description": "The manual"})
        api("DELETE deck/tentacles/{}", "spare")
        api("PATCH deck/tentacles/{}/skills", "docs", body={"suggestedSkills": ["tidy"]})
        for text in ("One", "Two", "Three", "Four"):
            api("POST deck/tentacles/{}/todo", "docs", body={"text": text})
        api("PATCH deck/tentacles/{}/todo/toggle", "docs", body={"itemIndex": 0, "done": True})
        api("PATCH deck/tentacles/{}/todo/edit", "docs", body={"itemIndex": 0, "text": "First"})
        api("POST deck/tentacles/{}/todo/delete", "docs", body={"itemIndex": 3})
        assert b"- [x] First" in api("GET deck/tentacles/{}/files/{}", "docs", "todo.md")
        api("GET deck/tentacles")
        api("POST deck/tentacles/{}/todo/solve", "docs", body={"itemIndex": 1})
        api("POST deck/tentacles/{}/swarm", "docs", body={"workspaceMode": "shared", "todoItemIndices": [2]})


def test_prompts(api, covering):
    with covering("prompts"):
        api("POST prompts", body={"name": "greet", "content": "Hi"})
        assert api("PUT prompts/{}", "greet", body={"content": "Hello"})["content"] == "Hello"
        api("GET prompts/{}", "greet")
        api("GET prompts")
        api("DELETE prompts/{}", "greet")


def test_every_mcp_tool(api, site):
    shop.build(site.desk)
    picture = api("POST screenshots", body={"data": png_url()})["filename"]
    task = {"task_id": api("POST tasks", body=NEW_TASK | {"screenshot": picture})["id"]}
    api("POST tasks/{}/interaction-history", task["task_id"], body=HISTORY)
    api("POST tasks/{}/rendered-html", task["task_id"], body={"html": "<b>"})
    api("POST runtime-endpoints", body={"calls": [CALL]})
    line, component, source = {"file": APP, "line": 5}, {"name": "Button"}, {"name": "useUsers"}
    calls = {
        **{name: {} for name in ("get_tasks", "get_design_spec", "get_components", "get_data_sources")},
        **{name: {} for name in ("get_runtime_endpoints", "get_api_schemas")},
        **dict.fromkeys(("get_task", "get_screenshot", "get_code_context", "get_data_context"), task),
        **dict.fromkeys(("get_interaction_history", "get_rendered_html"), task),
        **dict.fromkeys(("get_component", "get_component_examples"), component),
        **dict.fromkeys(("get_source_excerpt", "get_binding_classification"), line),
        **{f"get_data_source_{part}": source for part in ("examples", "details", "shape")},
        "get_api_operation": {"path": "/api/users"},
        "resolve_endpoint": {"url": "/api/users"},
        "resolve_fingerprint": {"classes": ["wide", "primary"]},
        "get_playbook": {"task_type": "a11y_fix"},
        "get_agent_directions": {"persona_id": "designer"},
        "conversation_post": task | {"role": "assistant", "content": "On it"},
        **dict.fromkeys(("conversation_read", "conversation_subscribe"), task),
        "create_task": NEW_TASK,
        "delete_task": {"task_id": site.desk.create()},
        "update_task": task | {"status": "in_progress"},
    }
    assert calls.keys() == TOOLS.keys()

    async def call_all():
        async with site.server.mcp(site.key, site.name) as client:
            offered = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            assert offered.keys() == api.described("POST /mcp")["x-tools"].keys()
            for name, arguments in calls.items():
                api.validate(arguments, offered[f"annotask_{name}"])
            return {name: await client.call_tool(f"annotask_{name}", given) for name, given in calls.items()}

    results = asyncio.run(call_all())
    assert {name: result.content for name, result in results.items() if result.is_error} == {}
    assert [part.type for part in results.pop("get_screenshot").content] == ["image", "text"]
    for name, result in results.items():
        assert_has(json.loads(result.content[0].text), TOOLS[name].split(), name)


def test_telemetry(api, covering, site):
    site.desk.write("a.txt", "a\n")
    site.desk.commit_all()
    shop.claude_log(site, "counted")
    edit = {
        "tool_name": "Edit",
        "tool_input": {"file_path": str(site.desk.root / "a.txt")},
        "session_id": "s",
    }
    with covering("telemetry"):
        api("POST code-intel/events", body=edit)
        api("GET code-intel/events")
        for path in (
            "codex/usage",
            "claude/usage",
            "claude/usage/cli",
            "claude/usage/oauth",
            "github/summary",
        ):
            api(f"GET {path}")
        api("GET analytics/usage-heatmap", scope="all")
        assert [
            day["totalTokens"] for day in api("GET analytics/usage-heatmap", scope="project")["days"]
        ] == [10]


def test_setup(api, covering):
    with covering("setup"):
        api("GET setup")
        for step in SETUP_STEPS:
            assert step in [one["id"] for one in api("POST setup/steps/{}", step)["steps"]]


def test_monitor(api, covering):
    config = {"queryTerms": ["jupyter"], "refreshPolicy": {"maxPosts": 5}}
    with covering("monitor"):
        saved = api("PATCH monitor/config", body=config | {"credentials": {"bearerToken": x.TOKEN}})
        assert api("GET monitor/config") == saved
        assert api("GET monitor/feed")["posts"] == api("POST monitor/refresh")["posts"]


def test_conversations(api, covering, site):
    terminal = api("POST terminals", body={"initialPrompt": "Rename the button"})["terminalId"]
    log = shop.claude_log(site, "kept")
    hook(api, terminal, "stop", session_id="kept", transcript_path=str(log), cwd=str(site.desk.root))
    wait_for(lambda: site.user.get("conversations").json(), "the conversation to be kept", timeout=20)
    with covering("conversations"):
        (session,) = (one["sessionId"] for one in api("GET conversations"))
        assert api("GET conversations/{}", session)["turnCount"] == 2
        api("GET conversations/search", q="RENAMED")
        api("GET conversations/{}/export", session, format="json")
        assert b"## Assistant" in api("GET conversations/{}/export", session, format="md")
        api("DELETE conversations/{}", session)
        api("DELETE conversations")
