"""Claude Code."""

import os
import re
import sys
from collections.abc import Iterator
from types import MappingProxyType
from urllib.parse import urlsplit

from annotask_jupyter.agents.clis import hooking, status_line
from annotask_jupyter.agents.clis.base import OFF_LIMITS, SERVER, Cli, effort_of, flags, mcp_config
from annotask_jupyter.agents.clis.reading import CliReader, Tokens, as_text, count, increase, inner, objects
from annotask_jupyter.agents.events import Event, Problem, Text, ToolCall, ToolResult
from annotask_jupyter.agents.provider import KEY_VARIABLE, Mode, ModelChoice, Reader, Turn
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.project import Project

_PREFIX = f"mcp__{SERVER}__"
# Its own plan mode refuses our tools for asking the reviewer, and asks a service which commands are safe.
_PERMISSION_MODES = {"plan": "dontAsk", "default": "acceptEdits", "bypass": "bypassPermissions"}
_NOT_APPROVED = "\nNobody is asked in a run. Allow it in Claude Code's user settings, or use bypass mode."
_STREAMED = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_TOTALLED = ("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
# An `@path` in a page's text would send that file to the model, from anywhere on the disk.
_NO_ATTACHMENTS = "CLAUDE_CODE_DISABLE_ATTACHMENTS"
_EVENTS = hooking.EVENTS | {
    "PermissionRequest": "permission-request",
    "PostToolUseFailure": "post-tool-use",
    "StopFailure": "stop",
}
_SPINNER = re.compile(r"[◐-◓\u2800-\u28ff]")


def _shared_arguments(turn: Turn) -> list[str]:
    denied = [f"{tool}(**/{name}/**)" for tool in ("Read", "Edit") for name in OFF_LIMITS]
    if turn.mode == "plan":
        denied += [_PREFIX + tool for tool in turn.writing_tools]
    return [
        *("--mcp-config", mcp_config(turn, alwaysLoad=True)),
        *("--allowedTools", f"mcp__{SERVER}", "--disallowedTools", *denied),
        *flags({"model": turn.model, "effort": effort_of(turn), "resume": turn.session}),
    ]


def _hook(turn: Turn, event: str, name: str) -> Json:
    """It makes no HTTP request for SessionStart, nor to an address in a private network, as on a hub."""
    address = urlsplit(turn.server_url)
    if (
        event == "SessionStart"
        or address.scheme != "http"
        or address.hostname not in ("127.0.0.1", "localhost")
    ):
        return {
            "type": "command",
            "command": hooking.hook_command(turn, name),
            "timeout": hooking.HOOK_SECONDS,
        }
    return {
        "type": "http",
        "url": hooking.hook_url(turn, name),
        "headers": {"Authorization": f"Bearer ${KEY_VARIABLE}"},
        "allowedEnvVars": [KEY_VARIABLE],
        "timeout": hooking.HOOK_SECONDS,
    }


class Claude(Cli):
    id = "claude-local"
    label = "Claude Code"
    program = "claude"
    package = "@anthropic-ai/claude-code"
    log_in = "Run `claude auth login` in a terminal"
    announces_start = True
    takes_prompt_by = "stdin"
    modes = MappingProxyType(
        {
            "plan": "Reads and searches. It has no tool that edits or runs anything.",
            "default": "Edits the project. It runs simple file commands, and those that your settings allow.",
            "bypass": "Edits any file and runs any command, as you.",
        }
    )

    def refusals(self) -> dict[Mode, str]:
        if sys.platform == "win32" or os.getuid() or os.environ.get("IS_SANDBOX") == "1":
            return {}
        return {
            "bypass": "Claude Code refuses bypass mode as root. "
            "Choose the default mode, or start Jupyter as an ordinary user."
        }

    def arguments(self, turn: Turn) -> list[str]:
        args = [
            *("-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"),
            *("--strict-mcp-config", "--permission-mode", _PERMISSION_MODES[turn.mode]),
        ]
        if turn.mode != "bypass":
            # With -p it would run a repository's hooks and take its permissions, without asking for trust.
            args += ["--setting-sources", "user", "--add-dir", str(turn.folder)]
        if turn.mode == "plan":
            args += ["--tools", "Read,Grep,Glob"]
        return [*args, *_shared_arguments(turn)]

    def in_terminal(self, turn: Turn, *, is_for_task: bool) -> tuple[list[str], dict[str, str]]:
        hooks = {event: [{"hooks": [_hook(turn, event, name)]}] for event, name in _EVENTS.items()}
        args = [
            *("--permission-mode", "plan" if turn.mode == "plan" else _PERMISSION_MODES[turn.mode]),
            *(
                "--settings",
                jsonio.encode({"hooks": hooks, "statusLine": status_line.setting(turn)}).decode(),
            ),
            *_shared_arguments(turn),
        ]
        return args, {_NO_ATTACHMENTS: "1"} if is_for_task else {}

    def is_working(self, title: str) -> bool | None:
        return False if title.startswith("✳") else bool(_SPINNER.match(title)) or None

    def environment(self, turn: Turn) -> dict[str, str]:
        return {
            _NO_ATTACHMENTS: "1",
            # Leaving out the project's settings leaves out its CLAUDE.md, which `--add-dir` brings back.
            "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1",
        }

    def reader(self, turn: Turn) -> Reader:
        return _Reader(self, turn)

    def logged_in(self) -> bool | None:
        try:
            return bool(as_object(jsonio.decode(self.ask("auth", "status").stdout.encode()))["loggedIn"])
        except (ValueError, KeyError):
            return None

    def models(self, project: Project) -> list[ModelChoice]:
        """It has no command that lists them. These names stand for the latest of each family."""
        names = ("fable", "opus", "sonnet", "haiku")
        return [ModelChoice(id=name, label=name.title(), source="static") for name in names]


def _tokens(usage: Json, keys: tuple[str, str, str, str]) -> Tokens:
    return count(usage, keys[0]), count(usage, keys[1]), count(usage, keys[2]), count(usage, keys[3])


class _Reader(CliReader):
    def __init__(self, cli: Cli, turn: Turn) -> None:
        super().__init__(cli, turn)
        self._message: Json = {}
        """The one that is streaming."""
        self._uncounted: Json = {}
        self._streamed: set[object] = set()
        self._new_block = True
        self._counted = [0, 0, 0, 0]

    def events(self, line: Json) -> Iterator[Event]:
        if line.get("parent_tool_use_id"):
            return  # a subagent's; its report comes back as a tool's result
        match line.get("type"), line.get("subtype"):
            case "system", "init":
                yield from self._started(line)
            case "system", "api_retry":
                yield self._retrying(line)
            case "stream_event", _:
                yield from self._delta(inner(line, "event"))
            case "assistant" | "user", _ if not line.get("error"):
                yield from self._blocks(line["type"], inner(line, "message"))
            case "rate_limit_event", _:
                self.turn.project.main.events.emit("claude-limits", inner(line, "rate_limit_info"))
            case "result", _:
                yield from self._result(line)

    def _started(self, line: Json) -> Iterator[Event]:
        yield from self.session(line.get("session_id"))
        for server in objects(line.get("mcp_servers")):
            if server.get("name") == SERVER and server.get("status") in ("failed", "needs-auth"):
                yield self.no_tools(server["status"])
        wanted = _PERMISSION_MODES[self.turn.mode]
        if line.get("permissionMode", wanted) != wanted:
            yield Problem(
                "crashed",
                f"Claude Code's own settings do not allow {self.turn.mode} mode. Choose another mode.",
            )

    def _retrying(self, line: Json) -> Event:
        status = line.get("error_status")
        # It would try a wrong key ten times, for minutes. One more try lets it renew an expired login.
        if status == 401 and count(line, "attempt") > 1:
            return self.problem("", status)
        return self.setback(status)

    def _delta(self, event: Json) -> Iterator[Event]:
        match event.get("type"):
            case "message_start":
                yield from self.last_events()
                self._message = inner(event, "message")
                self._uncounted = inner(self._message, "usage")
            case "content_block_start":
                self._new_block = True
            case "content_block_delta" if text := inner(event, "delta").get("text"):
                self._streamed.add(self._message.get("id"))
                yield Text(str(text), self._new_block)
                self._new_block = False
            case "message_delta":
                self._uncounted |= {key: value for key, value in inner(event, "usage").items() if value}
            case "message_stop":
                yield from self.last_events()

    def last_events(self) -> Iterator[Event]:
        """Each request is counted as it ends, so a run that is stopped has its usage too."""
        tokens, self._uncounted = _tokens(self._uncounted, _STREAMED), {}
        self._counted = [sum(pair) for pair in zip(self._counted, tokens, strict=True)]
        yield from increase(tokens, (0, 0, 0, 0), str(self._message.get("model", "")))

    def _blocks(self, role: str, message: Json) -> Iterator[Event]:
        for block in objects(message.get("content")):
            match block.get("type"):
                case "text" if role == "assistant" and message.get("id") not in self._streamed:
                    yield Text(str(block.get("text", "")), starts_message=True)
                case "tool_use":
                    name = str(block.get("name")).removeprefix(_PREFIX)
                    yield ToolCall(str(block.get("id")), name, block.get("input"))
                case "tool_result":
                    output = as_text(block.get("content"))
                    if block.get("is_error") and "requires approval" in output:
                        output += _NOT_APPROVED
                    yield ToolResult(str(block.get("tool_use_id")), output, bool(block.get("is_error")))

    def _result(self, line: Json) -> Iterator[Event]:
        yield from self.last_events()
        yield from self._unstreamed(line)
        self.ended = True
        if line.get("is_error"):
            errors = line.get("errors")
            said = line.get("result") or ("\n".join(map(str, errors)) if isinstance(errors, list) else "")
            yield self.problem(str(said), line.get("api_error_status"))

    def _unstreamed(self, line: Json) -> Iterator[Event]:
        """What subagents and its other requests used. A background subagent brings a second result."""
        by_model = inner(line, "model_usage_since_last_result")
        used = {model: _tokens(as_object(usage), _TOTALLED) for model, usage in by_model.items()}
        if not used and not self.ended:
            used = {"": _tokens(inner(line, "usage"), _STREAMED)}
        # The stream and the totals can name one model differently, so it is matched by size.
        for model, tokens in sorted(used.items(), key=lambda pair: -sum(pair[1])):
            yield from increase(tokens, self._counted, model)
            self._counted = [max(0, ours - its) for ours, its in zip(self._counted, tokens, strict=True)]
