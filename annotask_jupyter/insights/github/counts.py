"""Stars, open issues and open pull requests, through `gh`."""

import asyncio
import shutil
import time
from datetime import UTC, datetime
from typing import Literal

from pydantic import AliasPath, AwareDatetime, Field, ValidationError

from annotask_jupyter.core import gh
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.errands import Errands

WAIT_SECONDS = 10
_KEPT_SECONDS = {"ok": 300, "error": 15, "unavailable": 0}


class RepositoryCounts(Model):
    status: Literal["ok", "unavailable", "error"]
    """Of the counts: `unavailable` without gh, its login or a remote on GitHub."""
    fetchedAt: AwareDatetime
    """When the counts were fetched. With none, the time of the attempt."""
    source: Literal["gh-cli", "none"] = "none"
    message: str | None = None
    repo: str | None = None
    url: str | None = None
    stargazerCount: int | None = None
    openIssueCount: int | None = None
    openPullRequestCount: int | None = None


class _Viewed(Model):
    repo: str = Field(validation_alias="nameWithOwner")
    url: str = Field(pattern=r"^https?://")
    stargazerCount: int
    # gh asks for the open ones only.
    openIssueCount: int = Field(validation_alias=AliasPath("issues", "totalCount"))
    openPullRequestCount: int = Field(validation_alias=AliasPath("pullRequests", "totalCount"))


def unavailable(message: str) -> RepositoryCounts:
    return RepositoryCounts(status="unavailable", message=message, fetchedAt=datetime.now(UTC))


class Counts:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._last = unavailable("")
        self._good_until = 0.0

    async def get(self, refresh: bool) -> RepositoryCounts:
        if not refresh and time.monotonic() < self._good_until:
            return self._last
        try:
            return await asyncio.wait_for(self._project.service(Errands).run("gh", self._fetch), WAIT_SECONDS)
        except TimeoutError:
            return self._failed(f"GitHub has not answered in {WAIT_SECONDS} s.")

    def _fetch(self) -> RepositoryCounts:
        self._last = self._ask()
        self._good_until = time.monotonic() + _KEPT_SECONDS[self._last.status]
        return self._last

    def _ask(self) -> RepositoryCounts:
        fields = "nameWithOwner,url,stargazerCount,issues,pullRequests"
        try:
            done = gh.run("repo", "view", "--json", fields, cwd=self._project.root)
            if done.code:
                return (unavailable if gh.needs_setting_up(done) else self._failed)(str(gh.failure(done)))
            viewed = _Viewed.model_validate_json(done.output)
        except AnnotaskError as error:
            return (self._failed if shutil.which("gh") else unavailable)(str(error))
        except ValidationError:
            return self._failed("gh's answer was not understood. Update gh.")
        return RepositoryCounts(status="ok", source="gh-cli", fetchedAt=datetime.now(UTC), **dict(viewed))

    def _failed(self, message: str) -> RepositoryCounts:
        """Earlier counts stay, with their own time."""
        earlier = self._last if self._last.repo else unavailable(message)
        return earlier.model_copy(update={"status": "error", "message": message})
