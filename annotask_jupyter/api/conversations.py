"""The Python API's face on conversations."""

import os
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from annotask_jupyter.api.listings import Listing
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.insights.conversations.model import (
    Conversation,
    ConversationHit,
    ConversationSummary,
    ConversationTurn,
)
from annotask_jupyter.terminals.model import Terminal
from annotask_jupyter.workflows.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

Reference = str | Terminal | ConversationSummary | ConversationHit
_TURNS_SHOWN = 20
_CHARACTERS_SHOWN = 5000


def _id_of(reference: Reference) -> str:
    if isinstance(reference, str):
        return reference
    return reference.terminalId if isinstance(reference, Terminal) else reference.sessionId


class Summaries(Listing[ConversationSummary]):
    noun = "conversations"
    columns = {  # noqa: RUF012
        "id": "sessionId",
        "title": "title",
        "agent": "agentProvider",
        "turns": "turnCount",
        "last active": "lastEventAt",
    }


class Hits(Listing[ConversationHit]):
    noun = "matches"
    columns = {  # noqa: RUF012
        "id": "sessionId",
        "turn": "turnId",
        "role": "role",
        "time": "turnStartedAt",
        "snippet": "snippet",
    }
    next_offset: int | None = None
    """The `offset` of the next page, if there is one."""
    problems: tuple[str, ...] = ()

    def _repr_html_(self) -> str:
        more = [f"There are more, from offset={self.next_offset}."] if self.next_offset else []
        return super()._repr_html_() + "".join(f"<p>{escape(note)}</p>" for note in (*more, *self.problems))


class ConversationResult(Conversation):
    def to_frame(self) -> "DataFrame":
        """A row for each turn."""
        import pandas as pd

        frame = pd.DataFrame(map(dict, self.turns), columns=[*ConversationTurn.model_fields])
        for name in ("startedAt", "endedAt"):
            frame[name] = pd.to_datetime(frame[name], utc=True, errors="coerce")
        return frame

    def __repr__(self) -> str:
        return f"<Conversation {self.sessionId} {self.title!r}, {self.turnCount} turns>"

    def _repr_html_(self) -> str:
        hidden = len(self.turns) - _TURNS_SHOWN
        parts = [f"<h4>{escape(self.title)}</h4>", f"<p>{hidden:,} earlier turns</p>" * (hidden > 0)]
        for turn in self.turns[-_TURNS_SHOWN:]:
            text = escape(turn.content[:_CHARACTERS_SHOWN]) + "…" * (len(turn.content) > _CHARACTERS_SHOWN)
            parts.append(f'<b>{turn.role.capitalize()}</b><pre style="white-space:pre-wrap">{text}</pre>')
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class Conversations:
    """What was said in terminals and in tasks' threads. They need no server."""

    def __init__(self, session: Session) -> None:
        self._call = session.call

    def list(self, *, threads: bool = False) -> Summaries:
        """Newest first."""
        found = self._call("conversations.list", threads=threads)
        return Summaries(map(ConversationSummary.model_validate, found))

    def get(self, conversation: Reference) -> ConversationResult:
        return ConversationResult.model_validate(
            self._call("conversations.get", session_id=_id_of(conversation))
        )

    def search(self, text: str, *, threads: bool = True, offset: int = 0, limit: int = 100) -> Hits:
        """The turns that hold `text`, whatever its case."""
        found = self._call("conversations.search", q=text, threads=threads, offset=offset, limit=limit)
        hits = Hits(map(ConversationHit.model_validate, found["hits"]))
        hits.next_offset, hits.problems = found["nextOffset"], tuple(found["problems"])
        return hits

    def export(
        self, conversation: Reference, path: str | os.PathLike[str], *, overwrite: bool = False
    ) -> Path:
        """Write it as `.json`, `.md` or `.ipynb`, by the ending of `path`."""
        file = Path(path).expanduser()
        kind = file.suffix[1:].lower()
        if not overwrite and file.exists():
            raise AnnotaskError("conflict", f"path: {file} exists. Pass overwrite=True to replace it.")
        exported = self._call("conversations.export", session_id=_id_of(conversation), format=kind)
        file.write_bytes(exported.encode() if kind == "md" else jsonio.encode(exported, indent=1) + b"\n")
        return file

    def delete(self, conversation: Reference) -> None:
        """For good. The agent's own log stays."""
        self._call("conversations.delete", session_id=_id_of(conversation))

    def __repr__(self) -> str:
        return "<Conversations: list, get, search, export, delete>"
