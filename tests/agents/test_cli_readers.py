"""What the real CLIs cannot be made to do on demand: be missing or broken, and print odd lines."""

import os
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotask_jupyter.agents import catalog
from annotask_jupyter.agents.clis import BY_PROGRAM, raw
from annotask_jupyter.agents.events import Spent
from annotask_jupyter.agents.provider import Turn
from annotask_jupyter.core.callers import USER
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.operations import Call, plain_result
from annotask_jupyter.core.project import Project

EVERY_CLI = pytest.mark.parametrize("cli", BY_PROGRAM.values(), ids=list(BY_PROGRAM))
KINDS = [
    *("system", "stream_event", "assistant", "user", "result", "message_start", "message_delta", "text"),
    *("content_block_delta", "tool_use", "tool_result", "item.completed", "mcp_tool_call", "turn.completed"),
    *("turn.failed", "error", "step_finish", "assistant.message", "tool.execution_complete", "session.error"),
]
KEYS = ["event", "message", "content", "item", "usage", "part", "state", "data", "error", "result", "id"]
LEAVES = st.none() | st.integers() | st.text(max_size=3) | st.just([]) | st.just({})


def typed(values):
    fields = dict.fromkeys([*KEYS, "messageId", "delta", "tokens"], values)
    return st.fixed_dictionaries({"type": st.sampled_from(KINDS)}, optional=fields)


LINES = typed(LEAVES | typed(LEAVES) | st.lists(LEAVES, max_size=2))


@pytest.fixture(scope="module")
def turn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("turn")
    url = "http://127.0.0.1:8888/__annotask/"
    return Turn(Project(folder), folder, folder, "Instructions", "Prompt", "default", url)


@pytest.fixture
def broken_programs(tmp_path, monkeypatch):
    for name in BY_PROGRAM:
        (tmp_path / name).write_text("#!/bin/sh\necho 'cannot find its binary' >&2\nexit 1\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    return tmp_path


def detect(root):
    return plain_result(catalog.detect.run(Call(Project(root), USER), catalog.Detect()))


@EVERY_CLI
def test_a_missing_cli_says_how_to_install_it(cli, turn):
    with pytest.raises(AnnotaskError, match=f"npm install -g {cli.package}"):
        cli.start(turn)


def test_all_nine_are_listed_with_what_to_do_when_nothing_is_set_up(root):
    found = detect(root)
    assert len(found["providers"]) == 9
    assert all(state["hint"] and not state["ready"] for state in found["providers"])
    assert (found["claude-local"]["found"], found["openrouter"]) == (False, {"hasEnv": False})


def test_a_broken_install_is_not_ready_and_says_why(root, broken_programs):
    for state in detect(root)["providers"][:4]:
        assert (state["found"], state["ready"]) == (True, False)
        assert "cannot find its binary" in state["hint"]
    listing = catalog.list_models.run(Call(Project(root), USER), catalog.ListModels(cli="codex-local"))
    assert [choice.id for choice in listing.models] == [""]
    assert "cannot find its binary" in listing.error


def test_a_program_in_the_project_is_not_taken_for_the_cli(broken_programs, monkeypatch):
    monkeypatch.chdir(broken_programs)
    monkeypatch.setenv("PATH", f".{os.pathsep}")
    with pytest.raises(AnnotaskError, match="not on the PATH"):
        raw.program("claude")


def test_claude_is_refused_bypass_as_root(turn, broken_programs, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 0)
    monkeypatch.delenv("IS_SANDBOX", raising=False)
    with pytest.raises(AnnotaskError, match="Choose the default mode"):
        BY_PROGRAM["claude"].start(replace(turn, mode="bypass"))


def test_the_key_does_not_go_through_the_users_proxy(turn, broken_programs, monkeypatch):
    monkeypatch.setenv("no_proxy", "example.test")
    assert BY_PROGRAM["codex"].start(turn)[0].environment["NO_PROXY"] == "example.test,127.0.0.1"


@EVERY_CLI
@given(lines=st.lists(LINES, max_size=6))
def test_lines_of_the_wrong_shape_do_not_hide_the_failure(cli, turn, lines):
    reader = cli.reader(replace(turn, memory={}))
    events = [event for line in lines for event in reader.feed(line)] + list(reader.finish(1, "It broke"))
    assert [event.kind for event in events].count("problem") == 1


@EVERY_CLI
@pytest.mark.parametrize(
    ("code", "stderr", "cause", "advice"),
    [
        (0, "", "bad_output", "Retry"),
        (1, "\x1b[31mSegmentation fault\x1b[0m", "crashed", "It said: Segmentation fault"),
        (2, "error: unknown option '--tools'", "crashed", "It is too old"),
    ],
)
def test_an_end_with_no_reply_says_what_to_do(cli, turn, code, stderr, cause, advice):
    [problem] = cli.reader(turn).finish(code, stderr)
    assert problem.cause == cause
    assert advice in problem.message


def test_codex_is_refused_a_mode_when_its_sandbox_cannot_start(turn):
    stderr = "Error: fs sandbox helper failed with status 1: bwrap: Creating new namespace failed"
    [problem] = BY_PROGRAM["codex"].reader(turn).finish(1, stderr)
    assert "cannot hold default mode here" in problem.message


def test_a_counter_that_starts_again_loses_no_tokens(turn):
    resumed = replace(turn, memory={})

    def spent(total):
        line = {"type": "turn.completed", "usage": {"input_tokens": total, "cached_input_tokens": 10}}
        return list(BY_PROGRAM["codex"].reader(resumed).feed(line))

    assert [spent(total) for total in (100, 130, 130, 40)] == [
        [Spent(input=90, cache_read=10)],
        [Spent(input=30)],
        [],
        [Spent(input=30, cache_read=10)],
    ]


@pytest.mark.parametrize(
    ("line", "mode"),
    [
        ("claude -p", "default"),
        ("claude --permission-mode plan", "plan"),
        ("claude --permission-mode=plan --dangerously-skip-permissions", "bypass"),
        ("claude -p -- --permission-mode bypassPermissions", "default"),
        ("codex exec -s read-only", "plan"),
        ("codex exec --sandbox danger-full-access", "bypass"),
        ("opencode run --agent plan", "plan"),
        ("copilot --yolo", "bypass"),
    ],
)
def test_the_mode_of_raw_arguments(line, mode):
    program, *args = line.split()
    assert raw.mode_of(program, args) == mode
