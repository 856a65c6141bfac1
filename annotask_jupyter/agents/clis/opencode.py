"""opencode."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import MappingProxyType

from annotask_jupyter.agents.clis import hooking
from annotask_jupyter.agents.clis.base import OFF_LIMITS, SERVER, TOOL_SECONDS, Cli, flags, mcp_url
from annotask_jupyter.agents.clis.reading import CliReader, as_text, count, increase, inner
from annotask_jupyter.agents.events import Event, Problem, Text, ToolCall, ToolResult
from annotask_jupyter.agents.provider import KEY_VARIABLE, ModelChoice, Reader, Turn
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.project import Project

_PREFIX = f"{SERVER}_"
_CONFIG = "OPENCODE_CONFIG_CONTENT"
# A subagent has permissions of its own, and an address can carry the project's source.
# Other MCP servers' tools are named `server_tool`.
_BEYOND_EDITING = ("bash", "task", "webfetch", "websearch", "external_directory", "*_*")


def _denials(turn: Turn, beyond_mode: str) -> Json:
    """Its last matching rule wins, and `--auto` allows what none denies."""
    kept_out = {f"{start}{name}/*": "deny" for name in OFF_LIMITS for start in ("", "*/")}
    kept_out |= {
        ".git": "deny",
        "*/.git": "deny",
    }  # in a worktree it is a file, which says whose hooks git runs
    rules: Json = {"read": kept_out, "edit": kept_out}
    if turn.mode == "bypass":
        return rules
    rules["read"] = kept_out | {"*.env": "deny", "*.env.*": "deny", "*.env.example": "allow"}
    repository = next((up for up in (turn.folder, *turn.folder.parents) if (up / ".git").exists()), None)
    if repository not in (None, turn.folder):
        # It takes the whole repository for the project, and a review would miss its edits out there.
        rules["edit"] = {"*": "deny", f"{os.path.relpath(turn.folder, repository)}/*": "allow"} | kept_out
    rules |= dict.fromkeys(_BEYOND_EDITING, beyond_mode) | {f"{_PREFIX}*": "allow"}
    if turn.mode == "plan":
        rules |= dict.fromkeys(("edit", *(_PREFIX + tool for tool in turn.writing_tools)), "deny")
    return rules


class Opencode(Cli):
    id = "opencode-local"
    label = "opencode"
    program = "opencode"
    package = "opencode-ai"
    log_in = "Run `opencode auth login` in a terminal"
    takes_prompt_by = "hook"
    modes = MappingProxyType(
        {
            "plan": "Reads and searches. It has no tool that edits or runs anything.",
            "default": "Edits the project. It runs no command.",
            "bypass": "Edits any file and runs any command, as you.",
        }
    )

    def arguments(self, turn: Turn) -> list[str]:
        # Without --dir it works in the $PWD that it inherits. A title saves a request that it never reports.
        args = ["run", "--format", "json", "--dir", str(turn.folder), "--agent", SERVER, "--auto"]
        args += flags({"model": turn.model, "variant": "" if turn.effort == "auto" else turn.effort})
        return [*args, f"--session={turn.session}" if turn.session else "--title=Annotask"]

    def in_terminal(self, turn: Turn, *, is_for_task: bool) -> tuple[list[str], dict[str, str]]:
        plugin = turn.scratch / "annotask.js"
        plugin.write_bytes(Path(__file__).with_name("opencode_plugin.js").read_bytes())
        named = {"model": turn.model, "session": turn.session, "prompt": turn.prompt and hooking.PLACEHOLDER}
        options = {"url": hooking.hook_url(turn, ""), "keyVariable": KEY_VARIABLE, "agent": SERVER, **named}
        if turn.prompt:
            options["promptFile"] = str(hooking.save_prompt(turn))
        args = [str(turn.folder), "--agent", SERVER, *flags(named)]
        environment = self._configured(
            turn, "ask" if turn.mode == "default" else "deny", [plugin.as_uri(), options]
        )
        return [*args, "--auto"] if turn.mode == "bypass" else args, environment

    def environment(self, turn: Turn) -> dict[str, str]:
        return self._configured(turn, "deny")

    def _configured(self, turn: Turn, beyond_mode: str, plugin: object = None) -> dict[str, str]:
        config: Json = {}
        with suppress(ValueError):
            config = as_object(jsonio.decode(os.environ.get(_CONFIG, "{}").encode()))
        server = {
            "type": "remote",
            "url": mcp_url(turn),
            "enabled": True,
            "oauth": False,
            "headers": {"Authorization": f"Bearer {{env:{KEY_VARIABLE}}}"},
            "timeout": TOOL_SECONDS * 1000,
        }
        config["mcp"] = inner(config, "mcp") | {SERVER: server}
        # An agent's rules come after the global ones, and nobody has loosened those of one that is ours.
        config["agent"] = inner(config, "agent") | {
            SERVER: {"mode": "primary", "permission": _denials(turn, beyond_mode)}
        }
        if plugin:
            config["plugin"] = [*config.get("plugin", ()), plugin]
        environment = {}
        if turn.mode != "bypass":
            # It would run a repository's plugins without asking for trust. The switch drops AGENTS.md too.
            environment["OPENCODE_DISABLE_PROJECT_CONFIG"] = "1"
            notes = [str(turn.folder / name) for name in ("AGENTS.md", "CLAUDE.md")]
            config["instructions"] = [*config.get("instructions", ()), *[*filter(os.path.isfile, notes)][:1]]
        return environment | {_CONFIG: jsonio.encode(config).decode()}

    def reader(self, turn: Turn) -> Reader:
        return _Reader(self, turn)

    def logged_in(self) -> bool | None:
        """With no credentials it may still have a local or a free model."""
        listed = self.ask("auth", "list").stdout
        return True if re.search(r"\b[1-9]\d* (credential|environment variable)", listed) else None

    def models(self, project: Project) -> list[ModelChoice]:
        names = re.findall(r"^[^\s/]+/\S+$", self.output("models"), re.MULTILINE)
        return [ModelChoice(id=name, label=name, source="discovered") for name in names]


class _Reader(CliReader):
    def events(self, line: Json) -> Iterator[Event]:
        yield from self.session(line.get("sessionID"))
        part = inner(line, "part")
        match line.get("type"):
            case "step_start" if not self.turn.has_listed_tools():
                yield self.no_tools("it went on without them")
            case "text":
                yield Text(str(part.get("text", "")), starts_message=True)
            case "tool_use":
                call_id, state, name = str(part.get("callID")), inner(part, "state"), str(part.get("tool"))
                ours = name.startswith(_PREFIX * 2)
                yield ToolCall(call_id, name.removeprefix(_PREFIX) if ours else name, state.get("input"))
                output = as_text(state.get("error") or state.get("output"))
                yield ToolResult(call_id, output, state.get("status") == "error")
            case "step_finish":
                self.ended = part.get("reason") != "tool-calls"
                used, cache = inner(part, "tokens"), inner(part, "tokens", "cache")
                output_tokens = count(used, "output") + count(used, "reasoning")
                tokens = (count(used, "input"), output_tokens, count(cache, "read"), count(cache, "write"))
                yield from increase(tokens, (0, 0, 0, 0), self.turn.model)
            case "error" if "Unexpected server error" in str(inner(line, "error", "data").get("message")):
                # It says no more than this when it has no provider, or does not know the model.
                yield Problem(
                    "model" if self.turn.model else "login",
                    f"opencode could not start {self.turn.model or 'a model'}. "
                    f"{self.cli.log_in}, or choose in Settings a model that `opencode models` lists.",
                )
            case "error":
                error = inner(line, "error", "data")
                said = error.get("message") or inner(line, "error").get("name", "")
                yield self.problem(str(said), error.get("statusCode"))
