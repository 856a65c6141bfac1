"""Terminals, channels, prompts and the layout, through HTTP, Python and the command line."""

import re
import shlex

import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.api.expecting import Unread
from tests.cli.program import ANNOTASK, Cli
from tests.support.projects import refused
from tests.terminals.client import new_shell


@pytest.fixture
def wb(site):
    with Workbench(site.desk.root) as opened:
        yield opened
        for terminal in opened.terminals.list():
            opened.terminals.kill(terminal)


def test_the_prompt_routes_have_octogents_shapes(site):
    made = site.user.post("prompts", json={"name": "hi", "content": "Hi {{name}} on {{apiPort}} {{x}}"})
    assert (made.status_code, made.json()) == (201, {"name": "hi", "source": "user"})
    assert site.user.get("prompts").json()["prompts"][0] == made.json()
    filled = site.user.get("prompts/hi", params={"name": "é&"}).json()
    assert filled == {"name": "hi", "prompt": f"Hi é& on {site.user.base_url.port} {{{{x}}}}"}
    saved = site.user.put("prompts/hi", json={"content": "Bye"}).json()
    assert saved == site.user.get("prompts/hi").json() == {"name": "hi", "source": "user", "content": "Bye"}
    assert site.user.put("prompts/hi", json={}).status_code == 400
    assert site.user.put("prompts/hi", json={"content": "x" * 2**20}).status_code == 413
    deletes = [site.user.delete(f"prompts/{name}").status_code for name in ("hi", "hi", "sandbox-init")]
    assert deletes == [204, 404, 404]
    assert site.user.get("prompts/hi").status_code == 404


def test_the_layout_is_patched_by_key_and_sheds_terminals_that_are_gone(site):
    shell = new_shell(site)
    assert site.user.get("ui-state").json() == {}
    site.user.patch("ui-state", json={"sidebarWidth": 300, "isMonitorVisible": False, "unknown": 1})
    layout = {"minimizedTerminalIds": [shell, "gone"], "terminalWidths": {shell: 420.5, "gone": 1}}
    kept = {"sidebarWidth": 300, "isMonitorVisible": False}
    own = {"minimizedTerminalIds": [shell], "terminalWidths": {shell: 420.5}}
    assert site.user.patch("ui-state", json=layout).json() == kept | own
    for field, wrong in [
        *(("sidebarWidth", "300"), ("sidebarWidth", True), ("isMonitorVisible", 1), ("sidebarWidth", None)),
        *(("activePrimaryNav", 0), ("canvasOpenTerminalIds", [1]), ("terminalCompletionSound", "gong")),
    ]:
        reply = site.user.patch("ui-state", json={field: wrong})
        assert reply.status_code == 400
        assert reply.json()["error"]["message"].startswith(field)
    site.user.delete(f"terminals/{shell}")
    assert site.user.get("ui-state").json() == kept | {"minimizedTerminalIds": [], "terminalWidths": {}}


def test_python_drives_a_shell(wb):
    shell = wb.terminals.create("shell", name="<b>build</b>")
    assert shell.lifecycleState == "running"
    shell.send(r"printf '\033[31mred\033[0m=%s\n' $((6*7)) $((7*7))")
    first = shell.expect(re.compile(r"red=(\d+)\n"))
    assert (first.match[1], wb.terminals.expect(shell.id, "red=49")) == ("42", "red=49")
    with pytest.raises(TimeoutError, match="'red=42' did not come"):
        shell.expect("red=42", timeout=0)
    assert "red=42\nred=49" in shell.read()
    assert "\x1b[31mred" in shell.read(raw=True)
    assert "application/vnd.jupyter.widget-view+json" in str(shell._repr_mimebundle_())
    assert "&lt;b&gt;build" in wb.terminals._repr_html_()

    assert wb.terminals.rename(shell, "tests")["tentacleName"] == "tests"
    wb.terminals.resize(shell, 77, 20)
    wb.terminals.send(shell.id, "stty size; sh -c 'echo $((1+1))-asleep; exec sleep 600'\n")
    assert "20 77" in shell.expect("2-asleep")
    wb.terminals.interrupt(shell)
    shell.send("exit 3")
    with pytest.raises(EOFError, match="is not running"):
        shell.expect("never")
    assert wb.terminals.wait(shell, timeout=60).exitCode == 3

    wb.terminals.resume(shell).send("echo $((2+2))-again")
    assert "red=" not in shell.expect("4-again")
    with pytest.raises(TimeoutError, match="still running"):
        wb.terminals.wait(shell, timeout=0)
    assert wb.terminals.stop(shell).status == "stopped"
    assert wb.terminals.prune() == (shell.id,)
    with refused("not_found"):
        wb.terminals.get(shell)


def test_python_refuses_a_misspelt_field_and_never_types_a_message_into_a_shell(wb):
    with refused("validation_failed", "prompt: is not a field.*initialPrompt"):
        wb.terminals.create(prompt="Hello")
    shell = wb.terminals.create("shell")
    assert not wb.channels.send(shell, "<i>hello</i>").delivered
    with refused("conflict", "is a shell"):
        wb.channels.deliver(shell)
    assert "&lt;i&gt;hello" in wb.channels.list(shell)._repr_html_()
    wb.terminals.delete(shell)
    assert wb.terminals.list() == []


def test_expect_finds_a_text_that_arrives_a_character_at_a_time():
    parts = iter("a\x1b]0;title\x1b\\\x1b[1;31mb\x1b[3Cc\r\n\x1b(Bd\x1b[0m!")

    def read(name, since, **_):
        data = next(parts)
        return {"data": data, "start": "s", "end": since + len(data), "isWhole": True, "isRunning": True}

    assert Unread(read, "t").expect("ab c\nd!", 60) == "ab c\nd!"


def test_in_a_shell_terminal_the_command_line_acts_as_the_user(site, wb):
    cli = Cli(site.desk.root)
    other = cli("terminal", "create", "--provider=shell", "-n", "Two\x1b[2J", "--terminal-id=two").stdout
    assert other == "two\n"
    shell = wb.terminals.create("shell")
    program = shlex.quote(ANNOTASK)
    shell.send(f"{program} channel send two all done; {program} terminal list; echo code=$?")
    assert "registered" in shell.expect(re.compile(r"code=\d"), timeout=120)
    assert cli("channel", "list", "two").stdout == f"msg-1 from {shell.id}, waiting\n  all done\n"
    listed = cli("--root", str(site.desk.root), "terminal", "list").stdout.splitlines()
    assert listed[1].split() == ["two", "registered", "shell", "shared", r"Two\x1b[2J"]


@pytest.mark.full
def test_every_command_of_the_three_groups(site, wb):
    cli = Cli(site.desk.root)
    site.desk.write("a.txt", "a")
    site.desk.commit_all()
    assert "No tentacles" in cli("tentacle", "list").stdout
    cli("tentacle", "create", "api", "-d", "The routes")
    cli("tentacle", "add-todo", "api", "Add", "paging")
    assert cli("tentacle", "list").stdout.splitlines()[1].split(None, 3) == [
        "api",
        "idle",
        "0/1",
        "The routes",
    ]
    assert cli.json("tentacle", "todos", "api", "--json")[0]["text"] == "Add paging"
    assert "name: may not" in cli("tentacle", "create", "../x", code=1).stderr

    parent = cli("terminal", "create", "--provider=shell").stdout.strip()
    child = cli.json(
        *("terminal", "create", "--json", "--agent-provider=shell", "-w", "worktree", "--worktree-id=tree"),
        *("--tentacle-id=api", f"--parent-terminal-id={parent}", "--name-origin=user"),
        "--auto-rename-prompt-context=Paging",
    )
    assert (child["worktreeId"], child["tentacleId"], child["parentTerminalId"]) == ("tree", "api", parent)
    assert "not JSON" in cli("terminal", "create", "--prompt-variables={", code=1).stderr
    assert "nope" in cli("terminal", "create", "--prompt-template=nope", code=1).stderr
    assert "a shell would run it" in cli("terminal", "create", "--provider=shell", "-p", "hi", code=1).stderr

    cli("terminal", "send", parent, "echo $((6*7))-out")
    wb.terminals.expect(parent, "42-out")
    assert "42-out" in cli("terminal", "read", parent).stdout
    assert cli.json("channel", "send", parent, "hi", "--from=boss", "--json")["fromTerminalId"] == "boss"
    assert "is a shell" in cli("channel", "deliver", parent, code=1).stderr
    for action, state in (("stop", "stopped"), ("resume", "running"), ("kill", "stopped")):
        assert cli("terminal", action, parent).stdout == f"{parent} is {state}.\n"
    cli("terminal", "delete", child["terminalId"])
    assert cli("terminal", "prune").stdout == f"Pruned: {parent}\n"
    assert cli.json("terminal", "stop", parent, "--mcp", code=1)["error"]["code"] == "not_found"
