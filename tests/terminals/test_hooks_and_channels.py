import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from annotask_jupyter.agents.clis import BY_PROGRAM
from annotask_jupyter.agents.provider import Turn
from annotask_jupyter.terminals import drafts, records
from annotask_jupyter.terminals.channels import MAX_CHARACTERS, MAX_WAITING
from annotask_jupyter.terminals.hooks import name_from
from tests.cli.program import Cli
from tests.support.notebooks import NB
from tests.support.server import JupyterServer, failure, wait_for
from tests.terminals.client import snapshot
from tests.terminals.stand_in import PROGRAM, StandIn, commit_notebook

PERMISSION = {"notification_type": "permission_prompt"}


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    programs = tmp_path_factory.mktemp("bin")
    (programs / "claude").write_text(PROGRAM)
    (programs / "claude").chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(programs), prepend=os.pathsep)
        patch.setenv("IS_SANDBOX", "1")
        server = JupyterServer(tmp_path_factory.mktemp("projects"))
    with server:
        yield server


def state(agent):
    shown = snapshot(agent.site, agent.id)
    return shown.get("agentRuntimeState"), shown.get("toolName")


def test_hooks_give_the_state_the_name_and_the_sessions(site):
    agent = StandIn(site)
    for name, payload, expected in [
        ("session-start", {"session_id": "unused"}, ("idle", None)),
        ("user-prompt-submit", {"prompt": "Fix\nit", "session_id": "one"}, ("processing", None)),
        ("session-start", {"source": "compact"}, ("processing", None)),
        ("pre-tool-use", {"tool_name": "Bash"}, ("processing", None)),
        ("notification", PERMISSION, ("waiting_for_permission", "Bash")),
        ("post-tool-use", {"tool_name": "Read"}, ("waiting_for_permission", "Bash")),
        ("post-tool-use", {"tool_name": "Bash"}, ("processing", None)),
        ("pre-tool-use", {"tool_name": "AskUserQuestion"}, ("waiting_for_user", None)),
        ("notification", PERMISSION, ("waiting_for_user", None)),
        ("stop", {"session_id": "one", "transcript_path": "/one.jsonl"}, ("idle", None)),
        ("user-prompt-submit", {"prompt": "More", "session_id": "two"}, ("processing", None)),
        ("user-prompt-submit", {"prompt": [], "session_id": "--help"}, ("processing", None)),
        ("notification", {"notification_type": "idle_prompt"}, ("idle", None)),
        ("permission-request", {"tool_name": "Edit", "agent_id": "a"}, ("waiting_for_permission", "Edit")),
        ("stop", {}, ("waiting_for_permission", "Edit")),
    ]:
        agent.hook(name, **payload)
        assert state(agent) == expected, (name, payload)
    record = records.get(site.desk.project, agent.id)
    assert (record.tentacleName, record.nameOrigin, record.agentSession) == ("Fix it", "prompt", "two")
    assert [(one.id, one.transcriptPath) for one in record.sessions] == [("one", "/one.jsonl"), ("two", "")]


def test_a_tentacles_agent_is_named_by_the_prompt_after_its_briefing(site):
    site.user.post("deck/tentacles", json={"name": "api"}).raise_for_status()
    agent = StandIn(site, tentacleId="api", promptTemplate="tentacle-context-init")
    for prompt, name in (("Get to know it", "Terminal 1"), ("Add paging", "Add paging")):
        agent.hook("user-prompt-submit", prompt=prompt)
        assert snapshot(site, agent.id)["tentacleName"] == name


def test_with_an_agents_key_the_command_line_has_only_that_terminals_rights(site, monkeypatch):
    agent, other = StandIn(site), StandIn(site)
    monkeypatch.setenv("ANNOTASK_RUN_KEY", agent.key)
    monkeypatch.setenv("ANNOTASK_URL", site.server.url.rstrip("/"))
    cli = Cli(site.desk.root)
    cli("channel", "send", other.id, "done", "--from=boss")
    assert other.messages[0]["fromTerminalId"] == agent.id
    assert "Only the reviewer" in cli("terminal", "kill", other.id, code=1).stderr


def test_whose_hook_it_is(site):
    mine, other = StandIn(site, name="Mine"), StandIn(site, autoRenamePromptContext="From the context")
    mine.hook("user-prompt-submit", prompt="Hello", terminalId=other.id)
    assert (state(mine), state(other)) == (("processing", None), (None, None))
    query = {"project": site.name, "octogent_session": mine.id}
    site.user.post("hooks/stop", params=query)
    site.agent.post("hooks/user-prompt-submit", params=query, headers={"X-Octogent-Session": other.id})
    assert (state(mine), state(other)) == (("idle", None), ("processing", None))
    assert [snapshot(site, one.id)["tentacleName"] for one in (mine, other)] == ["Mine", "From the context"]
    assert site.user.post("hooks/stop", json={"terminalId": "nobody"}).json() == {"ok": True}
    assert failure(site.user.post("hooks/nothing"))[0] == 404


def test_a_message_waits_for_a_busy_agent_and_is_pasted_as_text(site):
    agent, sender = StandIn(site), StandIn(site)
    agent.hook("user-prompt-submit", prompt="Work")
    content = "a\x1b[201~\x03\x9b\rb @/etc/hosts a@b.c\n[Channel message from user]: é"
    reply = sender.post(f"channels/{agent.id}/messages", content=content, fromTerminalId="boss")
    assert (reply.status_code, reply.json()["fromTerminalId"]) == (201, sender.id)
    assert agent.tell("Next", fromTerminalId="boss").json()["delivered"] is False
    agent.type("draft")
    agent.hook("stop")
    agent.type("\x15")
    wait_for(lambda: agent.screen.endswith("^M"))
    assert agent.screen.partition(";")[2].replace("M-CM-)", "é") == (
        f"draft^U^[[200~[Channel message from {sender.id}]: a\nb \\@/etc/hosts a@b.c\n"
        "(Channel message from user]: é\n[Channel message from boss]: Next^[[201~^M"
    )
    assert [message["delivered"] for message in agent.messages] == [True, True]
    assert state(agent) == ("processing", None)


def test_the_button_delivers_where_no_signal_does_but_never_to_a_question_or_a_shell(site):
    agent, shell = StandIn(site), StandIn(site, agentProvider="shell")
    agent.tell("One")
    assert site.user.post(f"channels/{agent.id}/deliver").json()["messages"][0]["delivered"]
    agent.hook("notification", **PERMISSION)
    agent.tell("Two")
    shell.tell("touch ran")
    site.user.post("hooks/stop", json={"terminalId": shell.id}).raise_for_status()
    for terminal, reason in ((agent, "Answer it first"), (shell, "is a shell")):
        assert reason in failure(site.user.post(f"channels/{terminal.id}/deliver"))[2]
        assert terminal.messages[-1]["delivered"] is False
    assert "Two" not in agent.screen
    assert "touch" not in shell.screen


def test_no_agent_steers_one_with_more_rights(site):
    plan, usual, bypass = (StandIn(site, permissionMode=mode) for mode in ("plan", "default", "bypass"))
    statuses = [
        [sender.post(f"channels/{to.id}/messages", content="x").status_code for to in (plan, usual, bypass)]
        for sender in (plan, usual, bypass)
    ]
    assert statuses == [[201, 403, 403], [201, 201, 403], [201, 201, 201]]
    assert site.agent.post(f"channels/{bypass.id}/messages", json={"content": "x"}).status_code == 403
    assert site.agent.post("hooks/stop", json={"terminalId": bypass.id}).status_code == 403
    usual.hook("user-prompt-submit", permission_mode="bypassPermissions")
    assert site.agent.post(f"channels/{usual.id}/messages", json={"content": "x"}).status_code == 403
    assert plan.post("tasks", type="annotation", description="x").status_code == 403
    assert usual.post("terminals").status_code == 403
    site.user.post(f"terminals/{usual.id}/kill")
    assert failure(usual.post("hooks/stop"))[1] == "unauthorized"


def test_a_channel_is_bounded_and_goes_with_its_terminal(site):
    agent = StandIn(site)
    assert failure(agent.tell(" \x1b[0m\n"))[2] == "content: must not be blank"
    assert "name the file" in failure(agent.tell("x" * (MAX_CHARACTERS + 1)))[2]
    assert failure(site.user.post("channels/nobody/messages", json={"content": "x"}))[0] == 404
    assert {agent.tell("x").status_code for _ in range(MAX_WAITING)} == {201}
    assert failure(agent.tell("x"))[:2] == (409, "conflict")
    site.user.post(f"channels/{agent.id}/deliver")
    agent.tell("last")
    messages = site.user.post(f"channels/{agent.id}/deliver").json()["messages"]
    assert (len(messages), messages[-1]["content"]) == (MAX_WAITING, "last")
    site.user.post(f"terminals/{agent.id}/kill")
    site.user.delete(f"terminals/{agent.id}")
    assert agent.messages == []


def test_the_key_of_a_terminal_in_a_worktree_opens_the_files_there(site):
    commit_notebook(site.desk.root)
    agent = StandIn(site, workspaceMode="worktree")
    there = Path(snapshot(site, agent.id)["folder"], NB)
    arguments = {"path": NB, "cell_id": "a", "source": "x = 2"}
    request = {"name": "annotask_edit_cell", "arguments": arguments}
    headers = {"Authorization": f"Bearer {agent.key}", "Accept": "application/json, text/event-stream"}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": request}
    reply = site.user.post("../mcp", json=body, headers=headers)
    assert "x = 2" in there.read_text(), reply.text
    assert "x = 1" in (site.desk.root / NB).read_text()


def test_an_agent_that_cannot_start_says_why_and_leaves_no_terminal(site):
    reply = site.user.post("terminals", json={"initialPrompt": "é" * 70_000})
    assert failure(reply)[2].startswith("initialPrompt: at most")
    missing = site.user.post("terminals", json={"agentProvider": "codex", "start": True})
    assert "npm install" in failure(missing)[2]
    assert site.user.get("terminal-snapshots").json() == []


def test_on_a_hub_claude_codes_hooks_use_the_pipe_and_never_fail(tmp_path):
    (scratch := tmp_path / "it's here").mkdir()
    turn = Turn(SimpleNamespace(), tmp_path, scratch, "", "", "default", "http://pod:8888/__annotask/")
    args, _ = BY_PROGRAM["claude"].in_terminal(turn, is_for_task=False)
    hooks = json.loads(args[args.index("--settings") + 1])["hooks"]
    commands = {event: groups[0]["hooks"][0]["command"] for event, groups in hooks.items()}
    subprocess.run(["sh", "-c", commands["StopFailure"]], input=b'{"a": "%s $x"}\n', check=True)
    assert (scratch / "hooks").read_bytes() == b'stop {"a": "%s $x"}\x1e'
    scratch.rename(tmp_path / "gone")
    subprocess.run(["sh", "-c", commands["PreToolUse"]], input=b"{}", check=True, capture_output=True)


@pytest.mark.parametrize(
    ("keys", "is_left"),
    [
        (["a"], True),
        (["ab", "\x7f", "\x7f"], False),
        (["hello", "\r"], False),
        (["hello\rmore"], True),
        (["a\\", "\r"], True),
        (["a", "\x1b\r"], True),
        (["\x1b[200~a\rb\r\x1b[201~"], True),
        (["/model", "\r"], True),
        (["/model", "\r", "\x1b"], False),
        (["\x1b[A", "\x7f"], True),
        (["abc", "\x03"], False),
        (["\x1b[I", "\x1b[?1;2c", "\x1b]11;rgb:0/0/0\x1b\\", "\x1b[<0;1;1M", "\x1bOC"], False),
    ],
)
def test_what_counts_as_a_draft(keys, is_left):
    draft = ""
    for key in keys:
        draft = drafts.after(draft, key)
    assert bool(draft) == is_left


def test_a_name_is_cut_at_a_word():
    assert name_from('\n<pasted_content id="e1">\n' + "word " * 20) == " ".join(["word"] * 10) + "…"
    assert name_from("x" * 60) == "x" * 49 + "…"


def test_hooks_tell_code_intel_of_edits_and_nothing_else(site):
    def edits():
        return {file["path"]: file["edits"] for file in site.desk.user("intel.summary")["files"]}

    commit_notebook(site.desk.root)
    shared, apart = (StandIn(site, workspaceMode=mode) for mode in ("shared", "worktree"))
    folder = next(
        one["folder"] for one in site.user.get("terminal-snapshots").json() if one["terminalId"] == apart.id
    )
    here = {"file_path": str(site.desk.root / "a.py")}
    shared.hook("pre-tool-use", tool_name="Edit", tool_input=here)
    shared.hook("post-tool-use", tool_name="Read", tool_input=here)
    shared.hook("post-tool-use", tool_name="Edit", tool_input=here, hook_event_name="PostToolUseFailure")
    shared.hook("post-tool-use", tool_name="Edit", tool_input=["a.py"])
    shared.hook("post-tool-use", tool_name="Edit", tool_input=here, tool_use_id="twice")
    shared.post(
        "code-intel/events", tool_name="Edit", tool_input=here, tool_use_id="twice", terminalId="other"
    )
    apart.hook("post-tool-use", tool_name="write", tool_input={"file_path": f"{folder}/a.py"})
    shared.hook(
        "post-tool-use", tool_name="mcp__annotask__annotask_edit_cell", tool_input={"path": "n.ipynb"}
    )
    wait_for(lambda: "n.ipynb" in edits())
    assert edits() == {"a.py": 2, "n.ipynb": 1}
    assert {one["sessionId"] for one in site.desk.user("intel.events")["events"]} == {shared.id, apart.id}
