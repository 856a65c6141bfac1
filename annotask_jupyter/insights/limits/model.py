"""A plan's windows as they were observed, and the answers made from them."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import AwareDatetime, Field

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model

LimitSource = Literal["status-line", "run-output", "session-log"]
WindowName = Literal["primary", "secondary", "sonnet", "opus"]
_LENGTHS = {60: "Hour", 1440: "Day", 10_080: "Week", 43_200: "Month"}


class Observation(Model):
    name: WindowName
    usedPercent: float = Field(ge=0, allow_inf_nan=False)
    minutes: int | None = Field(default=None, gt=0)
    """The window's length."""
    resetAt: AwareDatetime | None = None
    observedAt: AwareDatetime
    source: LimitSource


class LimitWindow(Observation):
    label: str
    hasReset: bool
    """The window has ended since, so its figure no longer holds."""


class PlanLimits(Model):
    status: Literal["ok", "unavailable", "error"]
    fetchedAt: AwareDatetime
    """When the oldest figure that still holds was observed. With none, the time of the answer."""
    source: Literal[LimitSource, "none"] = "none"
    message: str | None = None
    planType: str | None = None
    primaryUsedPercent: float | None = None
    primaryResetAt: AwareDatetime | None = None
    secondaryUsedPercent: float | None = None
    secondaryResetAt: AwareDatetime | None = None
    windows: list[LimitWindow] = Field(default_factory=list)
    """The last that was seen of each, also of one that has ended."""


class ClaudeLimits(PlanLimits):
    sonnetUsedPercent: float | None = None
    sonnetResetAt: AwareDatetime | None = None
    extraUsageCostUsed: None = None
    extraUsageCostLimit: None = None


class CodexLimits(PlanLimits):
    creditsBalance: float | None = None
    creditsUnlimited: bool | None = None
    skipped: int = 0
    """Rows about limits, and logs, that could not be read."""


def _label(seen: Observation) -> str:
    if not (minutes := seen.minutes):
        return f"{seen.name.title()} window"
    size, unit = next(pair for pair in ((1440, "days"), (60, "hours"), (1, "min")) if minutes % pair[0] == 0)
    length = _LENGTHS.get(minutes) or f"{minutes // size} {unit}"
    return length if seen.name in ("primary", "secondary") else f"{length}, {seen.name.title()}"


def _window(seen: Observation, now: datetime) -> LimitWindow:
    is_older_than_its_length = seen.minutes and (now - seen.observedAt).total_seconds() > seen.minutes * 60
    has_reset = seen.resetAt <= now if seen.resetAt else bool(is_older_than_its_length)
    fields = dict(seen) | {"usedPercent": min(round(seen.usedPercent, 2), 100)}
    return LimitWindow(**fields, label=_label(seen), hasReset=has_reset)


def failed(status: Literal["unavailable", "error"], message: str) -> Json:
    return {"status": status, "message": message, "fetchedAt": datetime.now(UTC)}


def answer(observed: list[Observation], program: str, why_none: str) -> Json:
    """The fields of PlanLimits."""
    windows = [_window(seen, datetime.now(UTC)) for seen in observed]
    if not (holding := [window for window in windows if not window.hasReset]):
        ended = (
            f"The limits have reset since {program} last reported them. Its next reply brings new figures."
        )
        return failed("unavailable", ended if windows else why_none) | {"windows": windows}
    oldest = min(holding, key=lambda window: window.observedAt)
    fields: Json = {
        "status": "ok",
        "fetchedAt": oldest.observedAt,
        "source": oldest.source,
        "windows": windows,
    }
    for window in holding:
        fields |= {f"{window.name}UsedPercent": window.usedPercent, f"{window.name}ResetAt": window.resetAt}
    return fields
