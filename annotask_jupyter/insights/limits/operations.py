"""Operations that read plan limits. None reads a saved login, starts a CLI or contacts a service."""

from annotask_jupyter.core.models import Empty
from annotask_jupyter.core.operations import Call, Command, octogent_route, operation
from annotask_jupyter.insights.errands import Errands
from annotask_jupyter.insights.limits import claude
from annotask_jupyter.insights.limits.codex import CodexLogs
from annotask_jupyter.insights.limits.model import ClaudeLimits, CodexLimits, failed


@operation(
    "limits.claude",
    access="user",
    route=octogent_route("GET", "claude/usage"),
    command=Command("claude-limits"),
)
def of_claude(call: Call, args: Empty) -> ClaudeLimits:
    """How much of the Claude plan is used, as Claude Code last told a terminal or a run."""
    return claude.read()


@operation("limits.claude_cli", access="user", route=octogent_route("GET", "claude/usage/cli"))
def of_claude_cli(call: Call, args: Empty) -> ClaudeLimits:
    """The same as `claude/usage`, whose only source is the CLI."""
    return claude.read()


@operation("limits.claude_oauth", access="user", route=octogent_route("GET", "claude/usage/oauth"))
def of_claude_oauth(call: Call, args: Empty) -> ClaudeLimits:
    """Always `unavailable`, since it would need Claude Code's saved login."""
    why = "This source needs Claude Code's saved login, which annotask-jupyter never reads. Use claude/usage."
    return ClaudeLimits(**failed("unavailable", why))


@operation(
    "limits.codex", access="user", route=octogent_route("GET", "codex/usage"), command=Command("codex-limits")
)
async def of_codex(call: Call, args: Empty) -> CodexLimits:
    """How much of the ChatGPT plan is used, as Codex last wrote in its session logs."""
    return await call.project.service(Errands).run("codex-limits", call.project.service(CodexLogs).read)
