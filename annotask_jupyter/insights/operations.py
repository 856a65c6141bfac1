"""Operations that read token usage."""

from pydantic import Field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.models import Empty, Model, Stored
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.insights.breakdown import UsageBreakdown, breakdown
from annotask_jupyter.insights.ledger import Ledger
from annotask_jupyter.insights.model import UsageEntry, UsageSummary
from annotask_jupyter.insights.zones import zone_named

MAX_RECENT = 500


class ListUsage(Model):
    limit: int = Field(default=50, ge=1)
    """500 at most."""


class UsageEntries(Model):
    entries: list[UsageEntry]


class BreakDownUsage(Model):
    days: int | None = Field(default=None, ge=1, le=3660)
    """Only this many days, ending today."""
    timeZone: str | None = Field(default=None, max_length=100)
    """Where days begin, such as Europe/Paris. Default: this machine's zone."""
    tasks: int | None = Field(default=None, ge=0)
    """List only this many tasks, those with the most tokens."""


@operation("usage.summary", access="user", route=Route("GET", "usage"), command=Command("usage"))
def summary(call: Call, args: Empty) -> UsageSummary:
    """The tokens that agents have used in this project: in all, by scope and by provider."""
    return call.project.service(Ledger).summary()


@operation("usage.recent", access="user", route=Route("GET", "usage/recent"), command=Command("usage-recent"))
def recent(call: Call, args: ListUsage) -> Stored[UsageEntries]:
    """The ledger's last entries, newest first."""
    entries = call.project.service(Ledger).recent(min(args.limit, MAX_RECENT))
    return Stored(jsonio.encode({"entries": [entry.model_dump(exclude_none=True) for entry in entries]}))


@operation(
    "usage.breakdown",
    access="user",
    route=Route("GET", "usage/breakdown"),
    command=Command("usage-breakdown"),
)
def break_down(call: Call, args: BreakDownUsage) -> UsageBreakdown:
    """Tokens by day, provider and task."""
    return breakdown(call.project, args.days, zone_named(args.timeZone), args.tasks)
