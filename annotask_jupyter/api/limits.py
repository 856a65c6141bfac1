"""The Python API's face on plan limits."""

from datetime import datetime
from html import escape

from annotask_jupyter.api.results import html_table
from annotask_jupyter.insights.limits.model import ClaudeLimits, CodexLimits, PlanLimits
from annotask_jupyter.workflows.session import Session


def _local(time: datetime | None) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}" if time else ""


def _text(program: str, limits: PlanLimits) -> str:
    used = [f"{one.label} {one.usedPercent:g}%" for one in limits.windows if not one.hasReset]
    said = f"{', '.join(used)}, as of {_local(limits.fetchedAt)}" if used else limits.message
    return f"<{program} limits: {said}>"


def _html(program: str, limits: PlanLimits) -> str:
    if limits.status != "ok":
        return f"<p>{escape(limits.message or '')}</p>"
    rows = (
        (
            one.label,
            _local(one.observedAt),
            _local(one.resetAt),
            "reset" if one.hasReset else f"{one.usedPercent:g}%",
        )
        for one in limits.windows
    )
    return html_table(rows, (program, "observed", "resets", "used"), figures=1)


class ClaudeResult(ClaudeLimits):
    def __repr__(self) -> str:
        return _text("Claude Code", self)

    def _repr_html_(self) -> str:
        return _html("Claude Code", self)


class CodexResult(CodexLimits):
    def __repr__(self) -> str:
        return _text("Codex", self)

    def _repr_html_(self) -> str:
        return _html("Codex", self)


class Limits:
    """How much of each subscription is used, as its CLI last reported."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def claude(self) -> ClaudeResult:
        return ClaudeResult.model_validate(self._session.call("limits.claude"))

    def codex(self) -> CodexResult:
        return CodexResult.model_validate(self._session.call("limits.codex"))

    def __repr__(self) -> str:
        return f"{self.claude()!r}\n{self.codex()!r}"

    def _repr_html_(self) -> str:
        return self.claude()._repr_html_() + self.codex()._repr_html_()
