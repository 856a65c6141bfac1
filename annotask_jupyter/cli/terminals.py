"""`terminal`: make, list, type into and end terminals."""

from typing import Any

import click

from annotask_jupyter.cli.common import Options
from annotask_jupyter.cli.generated import json_value
from annotask_jupyter.cli.groups import Answer, Group, given, table
from annotask_jupyter.core.jsonio import Json

terminal = Group("terminal", help="Make, list and end the terminals of agents and shells.")
_ID = click.argument("terminal_id", metavar="ID")


def _state(one: Json) -> str:
    return str(one.get("agentRuntimeState") or one["lifecycleState"])


@terminal.answering("create")
@click.option("--name", "-n", help="Default: taken from its first prompt.")
@click.option(
    "--agent-provider",
    "--provider",
    "agentProvider",
    help="claude-code (default), codex, opencode, copilot or shell.",
)
@click.option("--permission-mode", "permissionMode", help="plan, default or bypass.")
@click.option("--workspace-mode", "-w", "workspaceMode", help="shared (default) or worktree.")
@click.option("--initial-prompt", "-p", "initialPrompt", help="With a prompt, the agent starts at once.")
@click.option("--prompt-template", "promptTemplate", metavar="NAME", help="In place of --initial-prompt.")
@click.option("--prompt-variables", "promptVariables", type=json_value, metavar="JSON", help="Its values.")
@click.option("--terminal-id", "terminalId", help="If it is taken, the lowest free terminal-N is used.")
@click.option("--tentacle-id", "tentacleId", help="The tentacle that it works on.")
@click.option("--worktree-id", "worktreeId", help="Default: the terminal's id.")
@click.option("--parent-terminal-id", "parentTerminalId", help="Deleting that one deletes this one too.")
@click.option("--name-origin", "nameOrigin", help="generated, user or prompt.")
@click.option("--auto-rename-prompt-context", "autoRenamePromptContext", help="What to take its name from.")
def create(options: Options, **fields: Any) -> Answer:
    """Make a terminal, and print its id."""
    made = options.session.call("terminals.create", **given(fields))
    return made, made["terminalId"]


@terminal.answering("list")
def list_terminals(options: Options) -> Answer:
    """List the terminals, oldest first."""
    found = options.session.call("terminals.list")
    rows = (
        (one["terminalId"], _state(one), one["agentProvider"], one["workspaceMode"], one["tentacleName"])
        for one in found
    )
    return found, table(("ID", "STATE", "AGENT", "WORKSPACE", "NAME"), rows, "No terminals.")


def _add_control(action: str, summary: str) -> None:
    def control(options: Options, terminal_id: str) -> Answer:
        now = options.session.call(f"terminals.{action}", terminal_id=terminal_id)
        return now, f"{terminal_id} is {now['lifecycleState']}."

    control.__doc__ = summary
    terminal.answering(action)(_ID(control))


_add_control("stop", "Hang up on all that a terminal has started.")
_add_control("kill", "Kill all that a terminal has started.")
_add_control("resume", "Start an ended terminal again, in its agent's earlier session.")


@terminal.answering("send")
@_ID
@click.argument("text")
@click.option("--enter/--no-enter", default=True, help="Whether to press Enter after it.")
def send(options: Options, terminal_id: str, text: str, enter: bool) -> Answer:
    """Type into a terminal now. `channel send` waits until its agent is idle."""
    from annotask_jupyter.api.terminals import Terminals

    Terminals(options.session).send(terminal_id, text, enter=enter)
    return {"ok": True}, ""


@terminal.answering("read")
@_ID
def read(options: Options, terminal_id: str) -> Answer:
    """Print a terminal's output, without its escape sequences."""
    from annotask_jupyter.api.terminals import Terminals

    output = Terminals(options.session).read(terminal_id)
    return {"data": output}, output


@terminal.answering("delete")
@_ID
@click.option("--force", is_flag=True, help="Even if its worktree holds unmerged work.")
def delete(options: Options, terminal_id: str, force: bool) -> Answer:
    """Stop and forget a terminal and its descendants."""
    return options.session.call("terminals.delete", terminal_id=terminal_id, force=force), ""


@terminal.answering("prune")
def prune(options: Options) -> Answer:
    """Forget the terminals that have ended. Their worktrees and branches stay."""
    pruned = options.session.call("terminals.prune")
    ids = pruned["prunedTerminalIds"]
    return pruned, f"Pruned: {', '.join(ids)}" if ids else "No terminal has ended."
