"""Codex."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from types import MappingProxyType
from typing import Any

from annotask_jupyter.agents.clis.base import TOOL_SECONDS, Cli, effort_of, flags, mcp_url
from annotask_jupyter.agents.clis.reading import CliReader, as_text, count, inner, objects, without_cache
from annotask_jupyter.agents.events import Event, Notice, Problem, Text, ToolCall, ToolResult
from annotask_jupyter.agents.provider import KEY_VARIABLE, ModelChoice, Reader, Turn
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.agent_homes import codex_home
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.project import STORE_NAME, Project

# It merges settings key by key, so a server with the name that `annotask init-mcp` uses would not load.
_NAME = "annotask_run"
_COUNTERS = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
_TITLE_PARTS = ("activity", "run-state", "thread-id")
_HOOKS = {
    "Ready": "stop",
    "Action Required": "permission-request",
    **dict.fromkeys(("Working", "Thinking", "Waiting"), "user-prompt-submit"),
}
_TITLE = re.compile(rf"({'|'.join(_HOOKS)})(?: \| ([0-9a-f-]{{24,36}}))?")


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(item)}" for key, item in value.items()) + "}"
    return jsonio.encode(value).decode()


def _shared_arguments(turn: Turn, approval_policy: str) -> list[str]:
    server = {
        "url": mcp_url(turn),
        "bearer_token_env_var": KEY_VARIABLE,
        "required": True,
        "default_tools_approval_mode": "approve",
        "tool_timeout_sec": TOOL_SECONDS,
        "disabled_tools": turn.writing_tools if turn.mode == "plan" else (),
    }
    settings: Json = {f"mcp_servers.{_NAME}": server}
    args = []
    if turn.mode == "bypass":
        args.append("--dangerously-bypass-approvals-and-sandbox")
    else:
        settings["approval_policy"] = approval_policy
        settings["default_permissions"] = _NAME
        settings[f"permissions.{_NAME}"] = {
            "extends": ":read-only" if turn.mode == "plan" else ":workspace",
            # It keeps `.git` read-only by itself.
            "filesystem": {":workspace_roots": {STORE_NAME: "deny"}},
        }
    if effort := effort_of(turn):
        settings["model_reasoning_effort"] = effort
    for key, value in settings.items():
        args += ["-c", f"{key}={_toml(value)}"]
    return [*args, *flags({"model": turn.model})]


def session_log(session: str) -> Path | None:
    """Its title holds only the start of a session's id. The name of the session's log has all of it."""
    return max(codex_home().glob(f"sessions/*/*/*/rollout-*-{session}*.jsonl"), default=None)


class Codex(Cli):
    id = "codex-local"
    label = "Codex"
    program = "codex"
    package = "@openai/codex"
    log_in = "Run `codex login` in a terminal"
    announces_start = True
    takes_prompt_by = "paste"
    modes = MappingProxyType(
        {
            "plan": "Runs commands in a sandbox that can write nothing and has no network.",
            "default": "Runs commands in a sandbox that can write to the project and has no network.",
            "bypass": "Edits any file and runs any command, as you.",
        }
    )

    def arguments(self, turn: Turn) -> list[str]:
        args = ["exec", "--json", "--skip-git-repo-check", *_shared_arguments(turn, "never")]
        if turn.mode == "plan":
            args.append("--ignore-rules")  # a command that a rule allows runs outside the sandbox
        return [*args, "resume", "--", turn.session, "-"] if turn.session else [*args, "-"]

    def in_terminal(self, turn: Turn, *, is_for_task: bool) -> tuple[list[str], dict[str, str]]:
        """Its hooks run only once the user has reviewed them, so its state is read from its title."""
        # A shared background server would not have this terminal's key, and would outlive its stop.
        args = [
            "--no-daemon",
            *_shared_arguments(turn, "on-request"),
            "-c",
            f"tui.terminal_title={_toml(_TITLE_PARTS)}",
        ]
        if turn.session and (log := session_log(turn.session)):
            return ["resume", *args, "--", log.stem[log.stem.index(turn.session) :]], {}
        return args, {}

    def hook_in(self, title: str) -> tuple[str, Json] | None:
        if not (parts := _TITLE.search(title)):
            return None
        return _HOOKS[parts[1]], {"session_id": parts[2]} if parts[2] else {}

    def environment(self, turn: Turn) -> dict[str, str]:
        return {}

    def reader(self, turn: Turn) -> Reader:
        return _Reader(self, turn)

    def logged_in(self) -> bool | None:
        return "CODEX_API_KEY" in os.environ or self.ask("login", "status").ok

    def models(self, project: Project) -> list[ModelChoice]:
        try:
            listing = as_object(jsonio.decode(self.output("debug", "models", "--bundled").encode()))
        except ValueError:
            raise AnnotaskError("agent_not_ready", "Codex's list of models could not be read.") from None
        return [
            ModelChoice(
                id=model["slug"], label=model.get("display_name") or model["slug"], source="discovered"
            )
            for model in objects(listing.get("models"))
            if model.get("visibility") == "list"
        ]


def _call(item: Json) -> tuple[str, Any] | None:
    match item.get("type"):
        case "command_execution":
            return "shell", {"command": item.get("command")}
        case "file_change":
            return "apply_patch", {"changes": item.get("changes")}
        case "mcp_tool_call":
            server = "" if item.get("server") == _NAME else f"{item.get('server')}."
            return f"{server}{item.get('tool')}", item.get("arguments")
        case "web_search":
            return "web_search", {"query": item.get("query")}
    return None


class _Reader(CliReader):
    def __init__(self, cli: Cli, turn: Turn) -> None:
        super().__init__(cli, turn)
        self._called: set[str] = set()

    def events(self, line: Json) -> Iterator[Event]:
        match line.get("type"):
            case "thread.started":
                yield from self.session(line.get("thread_id"))
            case "item.started" | "item.completed":
                yield from self._item(inner(line, "item"), line["type"] == "item.completed")
            case "error" if str(line.get("message")).startswith("Reconnecting"):
                yield Notice(f"Codex: {line['message']}")
            case "turn.completed":
                self.ended = True
                totals = without_cache(*(count(inner(line, "usage"), key) for key in _COUNTERS))
                yield from self.since_last_turn(totals, "thread", self.turn.model)
            case "turn.failed":
                yield self.problem(str(inner(line, "error").get("message", "")))

    def _item(self, item: Json, complete: bool) -> Iterator[Event]:
        if item.get("type") == "agent_message" and complete:
            yield Text(str(item.get("text", "")), starts_message=True)
        if not (called := _call(item)):
            return
        if (call_id := str(item.get("id"))) not in self._called:
            self._called.add(call_id)
            yield ToolCall(call_id, *called)
        if complete:
            result = inner(item, "error").get("message") or inner(item, "result").get("content")
            output = as_text(result or item.get("aggregated_output"))
            yield ToolResult(call_id, output, item.get("status") in ("failed", "declined"))

    def problem(self, said: str, status: object = None, exit_code: int | None = None) -> Problem:
        if f"required MCP servers failed to initialize: {_NAME}" in said:
            reason = re.search(r'reason="(.+?)"', said)
            return self.no_tools(reason[1] if reason else "failed")
        if refusal := re.search("bwrap: .*", said):
            return Problem(
                "crashed",
                f"Codex cannot hold {self.turn.mode} mode here, because its sandbox does not start. "
                f"Allow user namespaces on this machine, or choose another agent.\n\nIt said: {refusal[0]}",
            )
        return super().problem(said, status, exit_code)
