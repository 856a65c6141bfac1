"""GitHub Copilot CLI."""

import os
import re
import shlex
import uuid
from collections.abc import Iterator
from pathlib import Path
from types import MappingProxyType

from annotask_jupyter.agents.clis import hooking
from annotask_jupyter.agents.clis.base import OFF_LIMITS, SERVER, Cli, effort_of, flags, mcp_config
from annotask_jupyter.agents.clis.reading import CliReader, as_text, count, inner, without_cache
from annotask_jupyter.agents.events import Event, Text, ToolCall, ToolResult
from annotask_jupyter.agents.provider import ModelChoice, Reader, Turn
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.project import Project

_PREFIX = f"{SERVER}-"
_COUNTERS = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")
_LOGINS = ("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "COPILOT_PROVIDER_BASE_URL")


def _usage_file(turn: Turn) -> Path:
    return turn.scratch / "usage.json"


def _shared_arguments(turn: Turn) -> list[str]:
    args = ["--additional-mcp-config", mcp_config(turn, tools=["*"]), f"--allow-tool={SERVER}"]
    args.append("--allow-all" if turn.mode == "bypass" else "--disallow-temp-dir")
    denied = [f"{kind}(**/{name}/**)" for kind in ("read", "write") for name in OFF_LIMITS]
    denied.append("write(.git)")  # in a worktree it is a file, which says whose hooks git runs
    if turn.mode == "plan":
        denied += ["shell", "write", *(f"{SERVER}({tool})" for tool in turn.writing_tools)]
    args += [f"--deny-tool={rule}" for rule in denied]
    return [*args, *flags({"model": turn.model, "reasoning-effort": effort_of(turn), "resume": turn.session})]


def _command_hook(command: str) -> Json:
    return {"type": "command", "bash": command, "timeoutSec": hooking.HOOK_SECONDS}


def _prompt_hook(turn: Turn) -> Json:
    """It puts the prompt in the place of the first one that is submitted."""
    (file := turn.scratch / "prompt.json").write_bytes(jsonio.encode({"modifiedPrompt": turn.prompt}))
    return _command_hook("cat {0} 2>/dev/null && rm {0} || true".format(shlex.quote(str(file))))


class Copilot(Cli):
    id = "copilot-local"
    label = "Copilot CLI"
    program = "copilot"
    package = "@github/copilot"
    log_in = "Run `copilot login` in a terminal"
    takes_prompt_by = "hook"
    modes = MappingProxyType(
        {
            "plan": "Reads and searches. Every edit and command is refused.",
            "default": "Edits the project. It runs no command.",
            "bypass": "Edits any file and runs any command, as you.",
        }
    )

    def arguments(self, turn: Turn) -> list[str]:
        args = ["--output-format", "json", "--no-ask-user", "--usage-output-file", str(_usage_file(turn))]
        args += _shared_arguments(turn)
        if turn.mode == "default":
            # A redirection would get past the rules for paths, to git's hooks.
            args += ["--allow-tool=write", "--deny-tool=shell"]
        if turn.session:
            return args
        # It names its session only in its last line, which a run that is stopped may never print.
        turn.memory["session"] = str(uuid.uuid4())
        return [*args, f"--session-id={turn.memory['session']}"]

    def in_terminal(self, turn: Turn, *, is_for_task: bool) -> tuple[list[str], dict[str, str]]:
        """It asks before each edit: leave to write covers redirections, and a hook's overrides denials."""
        hooks = {
            event: [_command_hook(hooking.hook_command(turn, name))]
            for event, name in hooking.EVENTS.items()
            if event != "SessionStart"  # it comes only after the first prompt
        }
        if turn.prompt:
            hooks["UserPromptSubmit"].insert(0, _prompt_hook(turn))
        (plugin := turn.scratch / "plugin").mkdir()
        (plugin / "plugin.json").write_bytes(jsonio.encode({"name": SERVER, "hooks": "hooks.json"}))
        (plugin / "hooks.json").write_bytes(jsonio.encode({"version": 1, "hooks": hooks}))
        start = flags({"interactive": turn.prompt and hooking.PLACEHOLDER})
        return ["--plugin-dir", str(plugin), *_shared_arguments(turn), *start], self.environment(turn)

    def environment(self, turn: Turn) -> dict[str, str]:
        return {} if turn.mode == "bypass" else {"COPILOT_ALLOW_ALL": "false"}

    def reader(self, turn: Turn) -> Reader:
        return _Reader(self, turn)

    def logged_in(self) -> bool | None:
        """It has no command that tells, and its saved login is not ours to read."""
        return True if any(map(os.environ.get, _LOGINS)) else None

    def models(self, project: Project) -> list[ModelChoice]:
        listed = re.search(r'`model`:.*((?:\n\s*- ".+")+)', self.output("help", "config"))
        names = re.findall(r'"(.+)"', listed[1]) if listed else []
        return [ModelChoice(id=name, label=name, source="discovered") for name in names]


class _Reader(CliReader):
    def __init__(self, cli: Cli, turn: Turn) -> None:
        super().__init__(cli, turn)
        self._streamed: set[object] = set()

    def events(self, line: Json) -> Iterator[Event]:
        yield from self.session(self.turn.session or self.turn.memory.get("session"))
        data = inner(line, "data")
        if data.get("parentToolCallId"):
            return  # a subagent's; its report comes back as a tool's result
        message, call_id = data.get("messageId"), str(data.get("toolCallId"))
        match line.get("type"):
            case "assistant.message_delta" if data.get("deltaContent"):
                yield Text(str(data["deltaContent"]), message not in self._streamed)
                self._streamed.add(message)
            case "assistant.message" if data.get("content") and message not in self._streamed:
                yield Text(str(data["content"]), starts_message=True)
            case "tool.execution_start":
                yield ToolCall(
                    call_id, str(data.get("toolName")).removeprefix(_PREFIX), data.get("arguments")
                )
            case "tool.execution_complete":
                output = inner(data, "error").get("message") or inner(data, "result").get("content")
                yield ToolResult(call_id, as_text(output), not data.get("success"))
            case "session.mcp_server_status_changed" if data.get("serverName") == SERVER:
                if data.get("status") in ("failed", "needs-auth"):
                    yield self.no_tools(data["status"])
            case "model.call_failure":
                yield self.setback(data.get("statusCode"))
            case "session.error":
                yield self.problem(str(data.get("message", "")), data.get("statusCode"))
            case "result":
                self.ended = True

    def last_events(self) -> Iterator[Event]:
        try:
            report = as_object(jsonio.decode(_usage_file(self.turn).read_bytes()))
        except (OSError, ValueError):
            return  # it was killed first; its counters run on, so the next turn has these tokens
        for model in inner(report, "modelMetrics"):
            usage = inner(report, "modelMetrics", model, "usage")
            yield from self.since_last_turn(
                without_cache(*(count(usage, key) for key in _COUNTERS)), model, model
            )
