"""`channel`: messages to the agents in terminals."""

import click

from annotask_jupyter.cli.common import Options
from annotask_jupyter.cli.groups import Answer, Group
from annotask_jupyter.core.jsonio import Json

channel = Group("channel", help="Send messages to the agents in terminals, and list them.")
_ID = click.argument("terminal_id", metavar="ID")


def _shown(found: Json) -> Answer:
    # Indented, so that no line of a message can pass for the head of another.
    entries = (
        f"{one['messageId']} from {one['fromTerminalId']}, {'delivered' if one['delivered'] else 'waiting'}"
        + "".join(f"\n  {line}" for line in one["content"].splitlines())
        for one in found["messages"]
    )
    return found, "\n".join(entries) or "No messages."


@channel.answering("send")
@_ID
@click.argument("text", nargs=-1, required=True)
@click.option(
    "--from",
    "sender",
    metavar="ID",
    envvar="OCTOGENT_SESSION_ID",
    help="Default: the terminal that you are in. An agent's is always its own.",
)
def send(options: Options, terminal_id: str, text: tuple[str, ...], sender: str | None) -> Answer:
    """Send a message to a terminal or a swarm. An agent gets it when it is idle."""
    fields = {"terminal_id": terminal_id, "content": " ".join(text), "fromTerminalId": sender}
    sent = options.session.call("channels.send", **fields)
    state = "was delivered to" if sent["delivered"] else "is queued for"
    return sent, f"{sent['messageId']} {state} {terminal_id}."


@channel.answering("list")
@_ID
def list_messages(options: Options, terminal_id: str) -> Answer:
    """List the messages to a terminal, oldest first."""
    return _shown(options.session.call("channels.list", terminal_id=terminal_id))


@channel.answering("deliver")
@_ID
def deliver(options: Options, terminal_id: str) -> Answer:
    """Paste the waiting messages now."""
    return _shown(options.session.call("channels.deliver", terminal_id=terminal_id))
