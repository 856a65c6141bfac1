"""A conversation as clients see it."""

from typing import Literal

from annotask_jupyter.core.models import Model

Role = Literal["user", "assistant", "system", "tool"]
UPDATED = "conversations:updated"
_PREVIEW_CHARACTERS = 160


class ConversationTurn(Model):
    turnId: str
    role: Role
    """Only a task's thread has `system` and `tool`."""
    content: str
    startedAt: str
    endedAt: str
    agentSession: str | None = None
    """It changes where the terminal began another session."""
    agentProvider: str | None = None


class ConversationEvent(Model):
    """Fields with no value are left out."""

    eventId: str
    sessionId: str
    tentacleId: str | None = None
    timestamp: str
    type: Literal["session_start", "state_change", "session_end"]
    state: str | None = None
    reason: str | None = None
    exitCode: int | None = None
    signal: int | None = None


class ConversationSummary(Model):
    sessionId: str
    """The terminal's id, or `thread:` and a task's id."""
    title: str = ""
    """The terminal's latest name, or the start of the task's description."""
    tentacleId: str | None = None
    taskId: str | None = None
    agentProvider: str | None = None
    startedAt: str | None = None
    endedAt: str | None = None
    lastEventAt: str | None = None
    eventCount: int = 0
    turnCount: int = 0
    userTurnCount: int = 0
    assistantTurnCount: int = 0
    firstUserTurnPreview: str | None = None
    lastUserTurnPreview: str | None = None
    lastAssistantTurnPreview: str | None = None
    skippedRows: int = 0
    """Rows of the agent's log that were broken, too large or of an unknown type."""
    problem: str | None = None
    """Why it cannot be read, or has stopped growing."""

    def note_time(self, time: str) -> None:
        if time:
            self.startedAt = min(self.startedAt or time, time)
            self.lastEventAt = max(self.lastEventAt or time, time)

    def note_turn(self, turn: ConversationTurn, *, is_new: bool = True) -> None:
        self.note_time(turn.startedAt)
        self.note_time(turn.endedAt)
        self.turnCount += is_new
        if turn.role == "user":
            self.userTurnCount += is_new
            self.lastUserTurnPreview = preview(turn.content)
            self.firstUserTurnPreview = self.firstUserTurnPreview or self.lastUserTurnPreview
        elif turn.role == "assistant":
            self.assistantTurnCount += is_new
            self.lastAssistantTurnPreview = preview(turn.content)


class Conversation(ConversationSummary):
    turns: list[ConversationTurn]
    events: list[ConversationEvent]


class ConversationHit(Model):
    sessionId: str
    turnId: str
    role: Role
    snippet: str
    turnStartedAt: str
    turnIndex: int
    """The `offset` at which the conversation shows this turn."""
    title: str
    taskId: str | None
    match: str
    """The query as the snippet spells it."""


class ConversationHits(Model):
    query: str
    hits: list[ConversationHit]
    nextOffset: int | None
    """Where the next page begins, if there is one."""
    problems: list[str]
    """One for each conversation that could not be searched."""


def preview(text: str) -> str:
    line = " ".join(text[: 20 * _PREVIEW_CHARACTERS].split())
    return line if len(line) <= _PREVIEW_CHARACTERS else f"{line[: _PREVIEW_CHARACTERS - 1]}…"
