"""Command lines that a client wrote itself."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from annotask_jupyter.agents.clis import BY_PROGRAM
from annotask_jupyter.agents.provider import Mode

_SKIP = "--dangerously-skip-permissions"
_FLAGS: dict[str, dict[Mode, set[str]]] = {
    "claude": {
        "bypass": {_SKIP, "--permission-mode=bypassPermissions"},
        "plan": {"--permission-mode=plan"},
    },
    "codex": {
        "bypass": {
            *("--dangerously-bypass-approvals-and-sandbox", "--yolo"),
            *("-s=danger-full-access", "--sandbox=danger-full-access"),
        },
        "plan": {"-s=read-only", "--sandbox=read-only"},
    },
    "opencode": {"bypass": {"--auto", _SKIP}, "plan": {"--agent=plan"}},
    "copilot": {
        "bypass": {"--allow-all", "--allow-all-tools", "--yolo"},
        "plan": {"--plan", "--mode=plan"},
    },
}


def program(cli: str) -> str:
    return BY_PROGRAM[cli].locate()


def mode_of(cli: str, args: Sequence[str]) -> Mode:
    """The mode that the flags ask for, which the run's key is then held to.

    It is no limit on the program: settings, hooks or MCP servers in the same line can undo any flag.
    """
    options = list(takewhile(lambda arg: arg != "--", args))
    given = {*options, *(f"{flag}={value}" for flag, value in pairwise(options))}
    return next((mode for mode, flags in _FLAGS[cli].items() if flags & given), "default")
