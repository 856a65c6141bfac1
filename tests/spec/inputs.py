"""Which operations get generated input, and which get only the input chosen here.

One that starts a process or opens a connection, or takes a host, port, URL or command, is never given
generated input. What is chosen for it names only the test's own stand-ins. One that is not listed here gets
nothing but the ids in its path, since nobody has said that more is safe.
"""

from annotask_jupyter.workflows.registry import OPERATIONS
from tests.spec.shop import APP, CALL
from tests.support.notebooks import NB
from tests.support.sketches import entry, swapped, wireframe

_GENERATED = {
    "": "status login openapi",
    "session_reset": "clear",
    "store": "check prune",
    "projects": "locate list",
    "tasks": "list get create update reopen delete",
    "mirror": "list restore discard",
    "screenshots": "upload get of_task",
    "sidecars": "read_history write_history read_html write_html",
    "messages": "list post patch",
    "code": "context excerpt read_file anchors resolve_fingerprint settle workspace classify_binding",
    "review": "get add_picture readiness add_recheck revert redo deny keep",
    "findings": "create",
    "notebooks": "read edit insert delete sync close grant",
    "design": "spec config style_guide tokens commit_tokens report performance",
    "wireframes": "get directions upload_snapshot snapshot delete_snapshot",
    "design_session": "get put apply snapshots undo_batch detach_file discard",
    "endpoints": "list clear",
    "schemas": "list operation",
    "data": "shape sources examples details probe resolve element context bindings",
    "usage": "summary recent breakdown heatmap",
    "index": "state",
    "components": "list search get project usage examples",
    "agents": "settings configs set_config personas playbook system_prompt",
    "prompts": "list library get preview create save delete propose dismiss",
    "ui_state": "get update",
    "init": "state targets preview commit",
    "deck": "list get create delete setColor import skills setSkills file readFile writeFile deleteFile "
    "addTodo toggleTodo editTodo deleteTodo todoToTask taskToTodo todoOfTask",
    "conversations": "list search get export delete clear",
    "intel": "record events summary file",
}
GENERATED = [f"{part}.{name}".lstrip(".") for part, names in _GENERATED.items() for name in names.split()]
_TOKEN = {"category": "colors", "role": "accent", "cssVar": "--accent", "after": "red", "isNew": True}
_COLOUR = {"role": "a", "cssVar": "--a", "values": {"day": "red"}, "sourceFile": "a.css", "sourceLine": 1}
_SPEC = {"themes": [{"id": "day"}], "defaultTheme": "day", "colors": [_COLOUR]}
HINTS = {
    "tasks.create": {"type": "annotation", "description": "a", "file": APP, "line": 5, "component": "App"}
    | {"route": "/", "context": {"element_tag": "Button", "element_text": "Invite"}},
    "design.commit_tokens": {"edits": [_TOKEN]},
    "design_session.put": {"version": "1.0", "sessionId": "a", "startedAt": 1, "updatedAt": 1}
    | {"rev": 1, "entries": [entry("b")]},
    "review.deny": {"feedback": "No", "revert": True, "paths": ["page.html"]},
    "init.preview": {"spec": _SPEC, "directions": {"designer": "a"}},
    "init.commit": {"spec": _SPEC},
    "deck.deleteTodo": {"itemIndex": 0, "expectedText": "One"},
    "deck.todoToTask": {"itemIndex": 0, "expectedText": "One"},
    "deck.writeFile": {"filename": "new.md", "content": "a"},
}
"""Requests that work, to be varied, where generated ones seldom get far."""
ADDRESSES = {"url", "urls", "baseUrl", "origin", "port", "command"}
"""Fields that keep the chosen value while the others are varied."""


def chosen(url, port, program):
    """Each operation's inputs, in the order of calling. Ids in the path come from the seeded project."""
    agent = {"agentProvider": "claude-code", "permissionMode": "default"}
    run = {"providerId": "claude-local", "model": "m1"}
    loaded = {"mode": "scan", "route": "/", "duration": 5}
    resource = {"url": url, "type": "script", "size": 1, "duration": 1, "at": 1}
    commands = [[], [""], ["\0"], [program, "\0"], [program * 200], [f"{program}-missing"]]
    urls = [url, f"{url}/\0", f"{url}/[", f"{url}/é ", "", "/", "http://"]
    inputs = {
        "wireframes.put": [wireframe(swapped(), rev=1)],
        "wireframes.compare": [{"canvas": swapped()}],
        "wireframes.judge": [{"canvas": swapped(), "seen": {}}],
        "design.store_performance": [{"url": url, "route": "/", "timestamp": 1, "vitals": []}],
        "performance.assess": [loaded, loaded | {"resources": [resource]}],
        "performance.judge": [{"findingId": "vital:LCP", "before": 1, "loads": [loaded]}],
        "endpoints.ingest": [{"calls": [CALL]}, {"calls": [CALL | {"url": one} for one in urls]}],
        "schemas.resolve": [{"url": one, "method": "GET"} for one in urls],
        "apps.start": [
            {"command": [program], "cwd": ".", "env": {"A": "b"}, "mfe": "shop", "waitSeconds": 1},
            *({"command": command, "waitSeconds": 1} for command in commands),
            *({"command": [program], "env": {name: "b"}, "waitSeconds": 1} for name in ("", "A=", "\0")),
            {"command": [program], "port": port, "waitSeconds": 1},
        ],
        "apps.list": [{"taskId": "none"}],
        "apps.log": [{"after": 0}],
        "errors.place": [{"calls": [{"source": "page.html", "line": 1, "code": "a", "near": ["b"]}]}],
        "errors.tracebacks": [{"after": 0}],
        "apps.consent": [{"allow": True}],
        "apps.allow_scripts": [{"urls": [one], "allow": True} for one in urls],
        "apps.ticket": [{"origin": one, "route": "/", "mount": "prefix"} for one in urls],
        "review.verify": [{"path": "missing.ipynb", "timeout_seconds": 1}],
        "notebooks.set_grant": [{"allow": True}],
        "notebooks.run": [{"path": NB, "cell_ids": ["missing"], "timeout_seconds": 1}],
        "notebooks.interrupt": [{"path": NB}],
        "github.commits": [{"timeZone": "UTC", "recent": 1}],
        "github.summary": [{"timeZone": "UTC", "recent": 1}],
        "agents.set_settings": [{"changes": {"providerId": "claude-local", "sideBySide": 1}}],
        "agents.models": [{"cli": "claude-local"}],
        "agents.set_connection": [
            {"providerId": "openai-compatible", "baseUrl": one, "key": "k", "companyId": "c"} for one in urls
        ],
        "isolation.confirm_setup": [{"paths": {"node_modules": "skip"}, "command": ""}],
        "isolation.create": [{}],
        "isolation.include": [{"paths": ["page.html"]}],
        "isolation.try": [{"command": command} for command in commands],
        "runs.start": [run | {"message": "Go"}],
        "runs.all": [run | {"mode": "unknown"}],
        "init.start": [{"skipAgentScan": True, "skipAgentConfigs": True}],
        "setup.run": [{"step_id": "check-git"}],
        "monitor.configure": [{"queryTerms": ["a"], "refreshPolicy": {"maxPosts": 5}}],
        "terminals.create": [
            agent | {"name": "a", "initialPrompt": "Go", "tentacleId": "docs", "start": False},
            agent | {"promptTemplate": "greet", "promptVariables": {"a": "b"}, "start": False},
            agent | {"initialPrompt": "Go", "start": True},
        ],
        "terminals.rename": [{"name": "b"}],
        "terminals.send": [{"data": "a"}],
        "terminals.resize": [{"cols": 80, "rows": 24}],
        "terminals.read": [{"since": 0, "plain": True}],
        "channels.send": [{"content": "Hello", "fromTerminalId": "one"}],
        "hooks.ingest": [
            {"hook_name": name, "terminalId": "one", "prompt": "a", "session_id": "s", "cwd": "."}
            | {"tool_name": "Edit", "tool_input": {"file_path": "a"}, "transcript_path": "a.jsonl"}
            for name in ("session-start", "user-prompt-submit", "pre-tool-use", "stop")
        ],
        "git.commit": [{"message": "Say b"}],
        "git.sync": [{"baseRef": "main"}],
        "git.create_pull_request": [{"baseRef": "main", "title": "b", "body": "b"}],
        "swarms.start": [agent | {"workspaceMode": "shared", "todoItemIndices": [99], "maxWorkers": 1}],
        "swarms.solve": [agent | {"workspaceMode": "shared", "itemIndex": 0, "expectedText": "Other"}],
    }
    # These would end what later calls need.
    last = """
        apps.restart apps.stop worktrees.remove worktrees.discard terminals.stop terminals.resume
        terminals.kill terminals.delete terminals.prune
    """
    listed = {*GENERATED, *inputs, *last.split()}
    others = [one.name for one in OPERATIONS if one.route and one.name not in listed]
    return inputs | {name: [{}] for name in (*others, *last.split())}
