"""The monitor's settings and feed, as callers see them."""

import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field

from annotask_jupyter.core.models import Model

MAX_TERMS = 20
MAX_POSTS = 500
MAX_QUERY_CHARACTERS = 512
_DAY_MS = 86_400_000

CacheAge = Annotated[int, Field(gt=0, le=365 * _DAY_MS)]
PostCount = Annotated[int, Field(gt=0, le=MAX_POSTS)]
PageCount = Annotated[int, Field(ge=1, le=5)]
WindowDays = Literal[1, 3, 7]


def query_for(term: str) -> str:
    """The term is one phrase, whatever operators or quotes it holds."""
    phrase = term.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{phrase}" lang:en -is:retweet'


def _tidy_terms(terms: list[str]) -> list[str]:
    kept: dict[str, str] = {}
    for typed in terms:
        unquoted = re.sub(r'^["“]([^"“”]*)["”]$', r"\1", typed.replace("\ufeff", "").strip())
        term = " ".join(unquoted.split())
        if (excess := len(query_for(term)) - MAX_QUERY_CHARACTERS) > 0:
            raise ValueError(f"{term[:20]!r}… is {excess} characters too long for X")
        if term:
            kept.setdefault(term.casefold(), term)
        if len(kept) > MAX_TERMS:
            raise ValueError(f"give at most {MAX_TERMS} terms")
    if not kept:
        raise ValueError("give at least one term")
    return list(kept.values())


def _tidy_token(pasted: str) -> str:
    token = re.sub(r"(?i)^bearer\s+", "", pasted.strip())
    if not re.fullmatch(r"[!-~]{1,1000}", token):
        raise ValueError("must be the app's bearer token: one line of ASCII with no spaces")
    return token


class MonitorPolicy(Model):
    maxCacheAgeMs: CacheAge = _DAY_MS
    maxPosts: PostCount = 30
    searchWindowDays: WindowDays = 7
    maxPagesPerTerm: PageCount = 1
    """A page is 100 posts. X bills for each post that is read."""


class ChangeMonitorPolicy(Model):
    model_config = ConfigDict(strict=True)

    maxCacheAgeMs: CacheAge | None = None
    maxPosts: PostCount | None = None
    searchWindowDays: WindowDays | None = None
    maxPagesPerTerm: PageCount | None = None


class MonitorToken(Model):
    """Search needs only this. An API key or access token that is sent along is not kept."""

    bearerToken: Annotated[str, AfterValidator(_tidy_token)] = Field(repr=False)


class ChangeMonitor(Model):
    providerId: Literal["x"] = "x"
    queryTerms: Annotated[list[str], AfterValidator(_tidy_terms)] | None = None
    refreshPolicy: ChangeMonitorPolicy | None = None
    credentials: MonitorToken | None = None
    """Null forgets the token and the posts, which turns the monitor off."""
    validateCredentials: bool = True
    """Try a new token on one search of 10 posts, and save nothing if that fails."""


class MonitorCredentials(Model):
    isConfigured: bool
    bearerTokenHint: str | None
    """The token's last four characters."""
    updatedAt: datetime | None
    apiKeyHint: None = None
    hasApiSecret: bool = False
    hasAccessToken: bool = False
    hasAccessTokenSecret: bool = False


class MonitorProvider(Model):
    credentials: MonitorCredentials


class MonitorProviders(Model):
    x: MonitorProvider


class MonitorConfig(Model):
    providerId: Literal["x"] = "x"
    queryTerms: list[str]
    refreshPolicy: MonitorPolicy
    providers: MonitorProviders


class MonitorPost(Model):
    source: Literal["x"] = "x"
    id: str
    text: str
    """Plain text."""
    author: str
    """The handle without its @. Empty if X withheld it."""
    createdAt: datetime
    likeCount: int
    permalink: str
    matchedQueryTerm: str | None


class MonitorUsage(Model):
    """The posts that the token's X project has read in this billing month."""

    status: Literal["ok", "unavailable", "error"]
    source: Literal["x-api", "none"]
    fetchedAt: datetime
    message: str | None = None
    cap: int | None = None
    used: int | None = None
    remaining: int | None = None
    resetAt: datetime | None = None


class MonitorFeed(Model):
    providerId: Literal["x"] = "x"
    isConfigured: bool
    """Whether there is a token."""
    queryTerms: list[str]
    refreshPolicy: MonitorPolicy
    lastFetchedAt: datetime | None
    staleAfter: datetime | None
    isStale: bool
    lastError: str | None
    retryAt: datetime | None
    """After a failure, reading the feed does not ask X again before this."""
    posts: list[MonitorPost]
    usage: MonitorUsage | None
