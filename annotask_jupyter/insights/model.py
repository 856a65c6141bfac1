"""The shapes of token usage. Names and casing are upstream Annotask's."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from annotask_jupyter.core.models import Model, OpenModel

MAX_COUNT = 2**53
_LAST_MS = 253_370_764_800_000  # the year 9999, where dates end

Scope = Literal["task", "init", "apply", "chat"]
Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
COUNTS = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheCreationTokens")


class UsageEntry(OpenModel):
    """One line of the ledger."""

    ts: int = Field(ge=0, lt=_LAST_MS)
    scope: Scope
    taskId: str | None = None
    runId: str | None = None
    providerId: str | None = None
    model: str | None = None
    inputTokens: Count = 0
    outputTokens: Count = 0
    cacheReadTokens: Count | None = None
    cacheCreationTokens: Count | None = None
    estimated: bool | None = None

    @property
    def provider(self) -> str:
        return self.providerId or "unknown"

    @property
    def tally(self) -> "Tally":
        cached = self.cacheReadTokens or 0, self.cacheCreationTokens or 0
        return self.inputTokens, self.outputTokens, *cached, 1, int(bool(self.estimated))


Tally = tuple[int, ...]
"""The fields of Totals, in order. Adding these up is many times quicker than adding models."""
NOTHING: Tally = (0,) * 6


class Totals(Model):
    inputTokens: int = 0
    """Without cache reads and writes."""
    outputTokens: int = 0
    cacheReadTokens: int = 0
    cacheCreationTokens: int = 0
    turns: int = 0
    """How many entries there are."""
    estimatedTurns: int = 0


def as_fields(tally: Tally) -> dict[str, int]:
    return dict(zip(Totals.model_fields, tally, strict=True))


class UsageSummary(Model):
    totals: Totals
    byScope: dict[str, Totals]
    byProvider: dict[str, Totals]
    firstAt: int | None
    lastAt: int | None
    skipped: int
    """How many lines of the ledger are not entries."""


SCOPES: tuple[Scope, ...] = get_args(Scope)
