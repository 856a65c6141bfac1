"""The Python API's face on channels."""

from annotask_jupyter.api.listings import Listing
from annotask_jupyter.api.terminals import id_of
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.terminals.channels import ChannelMessage
from annotask_jupyter.terminals.model import Terminal
from annotask_jupyter.workflows.session import Session


class MessageResult(ChannelMessage):
    def _repr_html_(self) -> str:
        return MessageResults([self])._repr_html_()


class MessageResults(Listing[MessageResult]):
    noun = "messages"
    columns = {  # noqa: RUF012
        "time": "timestamp",
        "from": "fromTerminalId",
        "to": "toTerminalId",
        "delivered": "delivered",
        "content": "content",
    }


def _messages(channel: Json) -> MessageResults:
    return MessageResults(map(MessageResult.model_validate, channel["messages"]))


class Channels:
    """Messages to the agents in terminals. They need the Jupyter server."""

    def __init__(self, session: Session) -> None:
        self._call = session.call

    def send(self, to: Terminal | str, content: str) -> MessageResult:
        """It is pasted when the agent is idle."""
        return MessageResult.model_validate(
            self._call("channels.send", terminal_id=id_of(to), content=content)
        )

    def list(self, terminal: Terminal | str) -> MessageResults:
        """Oldest first."""
        return _messages(self._call("channels.list", terminal_id=id_of(terminal)))

    def deliver(self, terminal: Terminal | str) -> MessageResults:
        """Paste what waits now, for an agent that does not say when it is idle."""
        return _messages(self._call("channels.deliver", terminal_id=id_of(terminal)))

    def __repr__(self) -> str:
        return "<Channels: send, list, deliver>"
