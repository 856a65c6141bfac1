"""What the four readers share: counting tokens once, and explaining a failure."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from annotask_jupyter.agents.clis.base import Cli, note_briefed, plain
from annotask_jupyter.agents.events import Event, Notice, Problem, ProblemKind, Session, Spent, Text, ToolCall
from annotask_jupyter.agents.provider import Turn
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object

Tokens = tuple[int, int, int, int]
"""Input without the cache, output, cache reads and cache writes."""

_REASON_CHARACTERS = 600
_STATUSES: dict[int, ProblemKind] = {401: "login", 403: "login", 402: "rate_limit", 429: "rate_limit"}
_STATUS = re.compile(r"\b(?:status|HTTP|API Error):? (\d{3})\b", re.IGNORECASE)
_WORDINGS: tuple[tuple[ProblemKind, str], ...] = (
    ("session_lost", r"no conversation found|no rollout found|session not found|no session\b.* matched"),
    ("login", r"not logged in|no authentication|authenticat\w+ failed|api key|unauthorized|log ?in again"),
    ("rate_limit", r"rate.?limit|usage limit|quota|too many requests|credit balance"),
    (
        "unreachable",
        r"connect(ion)? (error|refused|failed)|(unable to|cannot|could not) connect|sending request",
    ),
    ("model", r"\bmodel\b"),
)
_LONG_WORD = re.compile(r"[\w-]{12,}")
_UNKNOWN_FLAG = re.compile(r"unknown (option|argument)|unexpected argument", re.IGNORECASE)


def count(usage: Json, key: str) -> int:
    value = usage.get(key)
    return value if isinstance(value, int) and value > 0 else 0


def without_cache(whole_input: int, output: int, cache_read: int, cache_write: int) -> Tokens:
    return max(0, whole_input - cache_read - cache_write), output, cache_read, cache_write


def increase(tokens: Tokens, before: Sequence[int], model: str) -> Iterator[Spent]:
    fresh, output, read, written = (max(0, now - then) for now, then in zip(tokens, before, strict=True))
    if fresh or output or read or written:
        yield Spent(fresh, output, read, written, model)


def objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_text(content: Any) -> str:
    """A tool's result, which is text or MCP's content blocks."""
    if isinstance(content, list):
        return "\n".join(str(block.get("text", f"[{block.get('type')}]")) for block in objects(content))
    return content if isinstance(content, str) else "" if content is None else jsonio.encode(content).decode()


class CliReader(ABC):
    def __init__(self, cli: Cli, turn: Turn) -> None:
        self.cli, self.turn = cli, turn
        self.ended = False
        """Whether the CLI said that its turn was over."""
        self._failed = self._answered = False
        self._session = ""
        self._latest: Event | None = None

    @abstractmethod
    def events(self, line: Json) -> Iterator[Event]: ...

    def last_events(self) -> Iterator[Event]:
        yield from ()

    def feed(self, line: Json) -> Iterator[Event]:
        for event in self.events(line):
            if isinstance(event, Problem):
                if self._failed:
                    continue
                self._failed = True
            elif isinstance(event, Notice) and event == self._latest:
                continue
            elif not self._answered and isinstance(event, Text | ToolCall):
                self._answered = True
                note_briefed(self.turn)
            self._latest = event
            yield event

    def finish(self, exit_code: int, stderr: str) -> Iterator[Event]:
        yield from self.last_events()
        if self._failed:
            return
        if exit_code:
            yield self.problem(plain(stderr), exit_code=exit_code)
        elif not self.ended:
            yield Problem(
                "bad_output",
                f"{self.cli.label} ended without finishing its reply. "
                f"Retry; if it happens again, {self._update}",
            )

    @property
    def _update(self) -> str:
        return f"update it with `npm install -g {self.cli.package}@latest`."

    def session(self, found: object) -> Iterator[Session]:
        if isinstance(found, str) and found and found != self._session:
            self._session = found
            yield Session(found)

    def since_last_turn(self, totals: Tokens, counter: str, model: str) -> Iterator[Spent]:
        """For a CLI whose counters run on over resumes."""
        counted = self.turn.memory.setdefault("counted", {})
        before = counted.get(counter, (0, 0, 0, 0))
        counted[counter] = list(totals)
        # A counter that has fallen was started again.
        yield from increase(totals, before if sum(totals) >= sum(before) else (0, 0, 0, 0), model)

    def setback(self, status: object) -> Notice:
        """A request failed, and the CLI has not given up yet."""
        if status == 429:
            return Notice(f"{self.cli.label} is waiting out a rate limit. You can stop it and retry later.")
        answer = f"got error {status}" if status else "got no answer"
        return Notice(f"{self.cli.label} {answer} from its model.")

    def no_tools(self, reason: str) -> Problem:
        return Problem(
            "unreachable",
            f"{self.cli.label} could not use Annotask's tools at {self.turn.server_url} ({reason}). "
            "Check that programs on this machine can reach Jupyter there, then retry.",
        )

    def problem(self, said: str, status: object = None, exit_code: int | None = None) -> Problem:
        """Why the run failed, from the CLI's own words and the model's HTTP status."""
        cli, cause = self.cli, _cause(said[-_REASON_CHARACTERS:], status)
        if cause == "login":
            # A service may quote the key, and one from the CLI's own settings is no secret that we know.
            said = _LONG_WORD.sub(lambda word: "…" if re.search(r"\d", word[0]) else word[0], said)
        said = said.strip()[-_REASON_CHARACTERS:]
        if cause == "session_lost" and not self.turn.session:
            cause = "crashed"
        what, advice = {
            "login": ("is not logged in, or its key was refused", f"{cli.log_in}, then retry."),
            "rate_limit": ("reached a rate or usage limit", "Wait and retry, or choose another agent."),
            "session_lost": ("no longer has this task's session", "Retry to start a new one."),
            "unreachable": ("could not reach its model", "Check the network and its settings, then retry."),
            "model": ("got an error from its model", "Retry, or choose another model in Settings."),
        }.get(cause) or (
            "failed" if exit_code is None else f"exited with code {exit_code}",
            f"It is too old: {self._update}"
            if _UNKNOWN_FLAG.search(said)
            else f"Retry; if it fails again, check that `{cli.program}` works in a terminal.",
        )
        return Problem(cause, f"{cli.label} {what}. {advice}" + (f"\n\nIt said: {said}" if said else ""))


def _cause(said: str, status: object) -> ProblemKind:
    if not isinstance(status, int) and (named := _STATUS.search(said)):
        status = int(named[1])
    if isinstance(status, int) and status in _STATUSES:
        return _STATUSES[status]
    worded = (cause for cause, wording in _WORDINGS if re.search(wording, said, re.IGNORECASE))
    return next(worded, "model" if isinstance(status, int) else "crashed")


def inner(line: Json, *keys: str) -> Json:
    for key in keys:
        line = as_object(line.get(key))
    return line
