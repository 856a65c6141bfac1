"""Codex logs its limits with each reply, so the newest figures are near the end of its newest logs."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from typing import BinaryIO, Literal

from pydantic import AwareDatetime, Field, ValidationError

from annotask_jupyter.core.agent_homes import codex_home
from annotask_jupyter.core.models import Model
from annotask_jupyter.insights.limits.model import CodexLimits, Observation, WindowName, answer, failed
from annotask_jupyter.insights.logs.folders import log_folders, logs_under

MAX_LOGS = 100
_BLOCK_BYTES, _MAX_ROW_BYTES = 256 * 1024, 16 * 1024
# Inside a message's text its quotes would be escaped.
_MARK = b'"used_percent"'
# Some file systems keep times to two seconds.
_CLOCK_SLACK = 2


class _Window(Model):
    used_percent: float = Field(ge=0, allow_inf_nan=False)
    window_minutes: int | None = Field(default=None, ge=0)
    resets_at: AwareDatetime | None = None


class _Credits(Model):
    unlimited: bool | None = None
    balance: float | str | None = Field(default=None, union_mode="left_to_right")


class _Limits(Model):
    limit_id: str | None = None
    primary: _Window | None = None
    secondary: _Window | None = None
    credits: _Credits | None = None
    plan_type: str | None = None


class _Payload(Model):
    type: Literal["token_count"]
    rate_limits: _Limits


class _Row(Model):
    timestamp: AwareDatetime
    payload: _Payload


@dataclass(frozen=True)
class _Found:
    row: _Row | None
    skipped: int


def _marks_backward(file: BinaryIO) -> Iterator[int]:
    end = file.seek(0, os.SEEK_END)
    while end:
        start = file.seek(max(0, end - _BLOCK_BYTES))
        block = file.read(end - start + len(_MARK) - 1)
        at = len(block)
        while (at := block.rfind(_MARK, 0, at)) >= 0:
            yield start + at
        end = start


def _rows_backward(file: BinaryIO) -> Iterator[bytes]:
    """Those that may hold limits. Of a very long one, only a part is read."""
    last_start = None
    for mark in _marks_backward(file):
        if last_start is None or mark < last_start:
            before = file.read(mark - file.seek(max(0, mark - _MAX_ROW_BYTES))).rpartition(b"\n")[2]
            last_start = mark - len(before)
            yield before + file.readline(_MAX_ROW_BYTES)


def _last_row(path: str) -> _Found:
    skipped = 0
    with open(path, "rb") as file:
        for line in _rows_backward(file):
            try:
                row = _Row.model_validate_json(line.decode("utf-8-sig", "replace"))
            except ValidationError:
                skipped += 1
                continue
            limits = row.payload.rate_limits
            # Other ids are the allowances of single models.
            if limits.limit_id in (None, "codex") and (limits.primary or limits.secondary):
                return _Found(row, skipped)
    return _Found(None, skipped)


def _limits(row: _Row, skipped: int) -> CodexLimits:
    limits = row.payload.rate_limits
    windows: dict[WindowName, _Window | None] = {"primary": limits.primary, "secondary": limits.secondary}
    observed = [
        Observation(
            name=name,
            usedPercent=window.used_percent,
            minutes=window.window_minutes or None,
            resetAt=window.resets_at,
            observedAt=row.timestamp,
            source="session-log",
        )
        for name, window in windows.items()
        if window
    ]
    found = CodexLimits(**answer(observed, "Codex", ""), planType=limits.plan_type, skipped=skipped)
    if found.status == "ok" and (credits := limits.credits):
        found.creditsUnlimited = credits.unlimited
        found.creditsBalance = credits.balance if isinstance(credits.balance, float) else None
    return found


class CodexLogs:
    """A log is read again only when it has changed. Use it from one thread at a time."""

    def __init__(self, project: object) -> None:
        self._known: dict[tuple[str, int, int], _Found] = {}

    def read(self) -> CodexLimits:
        unreadable: list[str] = []
        tops = [top for provider, top in log_folders() if provider == "codex-local"]
        every = (log for top in tops for log in logs_under(top, unreadable))
        logs = nlargest(MAX_LOGS, every, key=lambda log: log[1].st_mtime)
        known, newest = {}, None
        for path, stat in logs:
            if newest and stat.st_mtime + _CLOCK_SLACK < newest.timestamp.timestamp():
                break
            key = (path, stat.st_size, stat.st_mtime_ns)
            try:
                found = known[key] = self._known.get(key) or _last_row(path)
            except OSError:
                unreadable.append(path)
                continue
            if found.row and (not newest or found.row.timestamp > newest.timestamp):
                newest = found.row
        self._known = known
        skipped = len(unreadable) + sum(found.skipped for found in known.values())
        if newest:
            return _limits(newest, skipped)
        if unreadable:
            return CodexLimits(**failed("error", f"{unreadable[0]} cannot be read."), skipped=skipped)
        why = "Codex's latest sessions hold no limits" if logs else f"Codex has no sessions in {codex_home()}"
        when = "It logs its limits with each reply, if it is logged in with a ChatGPT plan."
        return CodexLimits(**failed("unavailable", f"{why}. {when}"), skipped=skipped)
