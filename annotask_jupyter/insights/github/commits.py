"""The current branch's commits, from local git alone."""

import re
import shutil
from collections import Counter
from datetime import UTC, date, datetime, timedelta, tzinfo

from pydantic import AwareDatetime, Field

from annotask_jupyter.core import unattended
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project

DAYS, RECENT, MAX_TEXT = 30, 50, 4000
_SECONDS = 30
# A commit's message cannot hold a NUL. Its counts follow the last one.
_FIELDS = ("%H", "%h", "%P", "%aN", "%aE", "%at", "%s", "%b")
_LOG = ("log", "--no-show-signature", "--no-color", "--encoding=UTF-8")
_COUNTED = ("--shortstat", "--root", "--no-ext-diff", "--no-textconv", "--no-relative")
# With --ignore-missing, a repository that has no commit yet gives none.
_HEAD = ("--ignore-missing", "HEAD", "--")
_END_OF_9999 = 253_402_000_000


class CommitDay(Model):
    date: date
    count: int


class RecentCommit(Model):
    hash: str
    shortHash: str
    subject: str
    body: str
    authorName: str
    authorEmail: str
    authoredAt: AwareDatetime
    filesChanged: int
    insertions: int
    deletions: int
    isMerge: bool
    """A merge's changes are counted in the commits that it brings, so its own counts are 0."""


class CommitHistory(Model):
    branch: str | None = None
    commitsPerDay: list[CommitDay] = Field(default_factory=list)
    """The last 30 days, oldest first, by the author's time. Empty where there is no repository."""
    recentCommits: list[RecentCommit] = Field(default_factory=list)
    """The last 50, newest first."""
    gitMessage: str | None = None
    """Why git has no answer."""


def _time(seconds: str) -> datetime:
    """Imported histories hold dates that are empty or absurd."""
    return datetime.fromtimestamp(min(int(seconds), _END_OF_9999) if seconds.isdecimal() else 0, UTC)


def _commit(fields: list[str]) -> RecentCommit:
    whole, short, parents, name, email, seconds, subject, body, stat = fields
    counts = {word: int(count) for count, word in re.findall(r"(\d+) (file|insertion|deletion)", stat)}
    return RecentCommit(
        hash=whole,
        shortHash=short,
        subject=subject[:MAX_TEXT],
        body=body.strip()[:MAX_TEXT],
        authorName=name,
        authorEmail=email,
        authoredAt=_time(seconds),
        filesChanged=counts.get("file", 0),
        insertions=counts.get("insertion", 0),
        deletions=counts.get("deletion", 0),
        isMerge=" " in parents,
    )


class Commits:
    """Counting changed lines is the slow part, so each commit's is done once."""

    def __init__(self, project: Project) -> None:
        self._root = project.root
        self._known: dict[str, RecentCommit] = {}
        self._days: tuple[object, list[CommitDay]] = None, []

    def read(self, zone: tzinfo | None, recent: bool) -> CommitHistory:
        try:
            return self._history(zone, recent)
        except AnnotaskError as error:
            return CommitHistory(gitMessage=str(error))

    def _history(self, zone: tzinfo | None, recent: bool) -> CommitHistory:
        if not shutil.which("git"):
            return CommitHistory(gitMessage="The git program is not on the server's PATH.")
        branch = self._git("branch", "--show-current").strip()
        hashes = self._git(*_LOG, "--format=%H", f"--max-count={RECENT}", *_HEAD).split()
        now, (basis, days) = datetime.now(zone), self._days
        if basis != (current := (hashes, zone, now.date())):
            self._days = current, (days := self._per_day(now))
        return CommitHistory(
            branch=branch or None,
            commitsPerDay=days,
            recentCommits=self._described(hashes) if recent and hashes else [],
        )

    def _per_day(self, now: datetime) -> list[CommitDay]:
        since = f"--max-age={int(now.timestamp()) - (DAYS + 1) * 86_400}"
        times = self._git(*_LOG, "--format=%at", since, *_HEAD).split()
        counts = Counter(_time(seconds).astimezone(now.tzinfo).date() for seconds in times)
        days = (now.date() - timedelta(back) for back in reversed(range(DAYS)))
        return [CommitDay(date=day, count=counts[day]) for day in days]

    def _described(self, hashes: list[str]) -> list[RecentCommit]:
        known = self._known.copy()
        if new := [one for one in hashes if one not in known]:
            form = f"--format=%x00{'%x00'.join(_FIELDS)}%x00"
            fields = self._git(*_LOG, *_COUNTED, form, "--no-walk", *new, "--").split("\0")[1:]
            size = len(_FIELDS) + 1
            known |= {fields[at]: _commit(fields[at : at + size]) for at in range(0, len(fields), size)}
        self._known = known = {one: known[one] for one in hashes}
        return list(known.values())

    def _git(self, *args: str) -> str:
        done = unattended.run(["git", *args], self._root, stdin=b"", env={}, seconds=_SECONDS)
        if done.code and "not a git repository" in done.complaint:
            raise AnnotaskError("conflict", "This project is not a git repository. `git init` makes it one.")
        if done.code:
            raise AnnotaskError("conflict", f"git failed: {done.complaint}")
        return done.output.decode(errors="replace")
