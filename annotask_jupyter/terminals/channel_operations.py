"""Sending, listing and delivering the messages of a terminal's channel."""

from typing import Literal

from annotask_jupyter.core.models import Model
from annotask_jupyter.core.names import Name
from annotask_jupyter.core.operations import Call, Tool, octogent_route, operation
from annotask_jupyter.terminals.channels import ChannelMessage, Channels
from annotask_jupyter.terminals.model import TerminalRef

_MESSAGES = "channels/{terminal_id}/messages"


class SendToChannel(TerminalRef):
    content: str
    fromTerminalId: Name | Literal[""] | None = None
    """Only the user may set it. An agent's message is from the terminal of its key."""


class Channel(Model):
    terminalId: str
    messages: list[ChannelMessage]
    """Oldest first: all that wait, and the latest of those delivered."""


async def _channel(call: Call, terminal_id: str) -> Channel:
    messages = await call.project.service(Channels).read(call.caller, terminal_id)
    return Channel(terminalId=terminal_id, messages=messages)


@operation("channels.list", access="agent", live=True, route=octogent_route("GET", _MESSAGES))
async def list_messages(call: Call, args: TerminalRef) -> Channel:
    """The messages that have been sent to a terminal since the server started."""
    return await _channel(call, args.terminal_id)


@operation(
    "channels.send",
    access="agent",
    only_tells=True,
    live=True,
    own_origin=True,
    route=octogent_route("POST", _MESSAGES, 201),
    tool=Tool(
        "annotask_send_to_channel",
        fields=("terminal_id", "content"),
        renamed={"terminal_id": "to"},
        in_runs=False,
    ),
)
async def send(call: Call, args: SendToChannel) -> ChannelMessage:
    """Send a message to the agent in another terminal, or to a swarm. An agent gets it when it is idle."""
    channels = call.project.service(Channels)
    content = await call.project.in_thread(call.cleaned, args.content)
    return await channels.send(call.caller, args.terminal_id, content, args.fromTerminalId or "")


@operation(
    "channels.deliver",
    access="user",
    live=True,
    own_origin=True,
    route=octogent_route("POST", "channels/{terminal_id}/deliver"),
)
async def deliver(call: Call, args: TerminalRef) -> Channel:
    """Paste the waiting messages now. It is refused for a shell, and while the agent asks a question."""
    await call.project.service(Channels).deliver(args.terminal_id)
    return await _channel(call, args.terminal_id)
