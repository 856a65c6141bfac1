"""What X's answers mean: posts, the month's usage, and problems."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from xml.sax.saxutils import unescape

from pydantic import AwareDatetime, Field, ValidationError

from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import Model
from annotask_jupyter.insights.monitor.model import MonitorPost, MonitorUsage

_MAX_TEXT = 2000
# Control characters, and the marks that would reverse the text around a post.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ADVICE = {
    400: "X refused the search",
    401: "X refused the token. Paste the app's current bearer token",
    402: "The X account has no credits left",
    403: "This token's X app may not use recent search",
}


class _Metrics(Model):
    like_count: int = Field(default=0, ge=0)


class _Post(Model):
    id: str = Field(pattern=r"^[0-9]{1,19}$")
    text: str
    created_at: AwareDatetime
    author_id: str = ""
    public_metrics: _Metrics = Field(default_factory=_Metrics)


class _User(Model):
    id: str
    username: str = Field(pattern=r"^[A-Za-z0-9_]{1,50}$")


class _Usage(Model):
    project_cap: int | None = None
    project_usage: int | None = None


def plain(text: str) -> str:
    return _UNSAFE.sub("", text[:_MAX_TEXT])


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _handles(reply: Json) -> Iterator[tuple[str, str]]:
    for entry in _list(as_object(reply.get("includes")).get("users")):
        with suppress(ValidationError):
            user = _User.model_validate(entry)
            yield user.id, user.username


def posts_in(reply: Json, term: str) -> Iterator[MonitorPost]:
    """A post that cannot be read is left out. The link is made here, from parts that were checked."""
    handles = dict(_handles(reply))
    for entry in _list(reply.get("data")):
        with suppress(ValidationError):
            post = _Post.model_validate(entry)
            author = handles.get(post.author_id, "")
            yield MonitorPost(
                id=post.id,
                text=plain(unescape(post.text)),
                author=author,
                createdAt=post.created_at,
                likeCount=post.public_metrics.like_count,
                permalink=f"https://x.com/{author or 'i/web'}/status/{post.id}",
                matchedQueryTerm=term,
            )


def no_usage(message: str) -> MonitorUsage:
    return MonitorUsage(status="error", source="none", fetchedAt=datetime.now(UTC), message=message)


def usage_in(reply: Json) -> MonitorUsage:
    try:
        found = _Usage.model_validate(reply.get("data"))
    except ValidationError:
        return no_usage("X's figures for the month could not be read.")
    cap, used = found.project_cap, found.project_usage
    remaining = None if cap is None or used is None else max(cap - used, 0)
    return MonitorUsage(
        status="ok", source="x-api", fetchedAt=datetime.now(UTC), cap=cap, used=used, remaining=remaining
    )


def is_capped(reply: Json) -> bool:
    """The month's cap and the rate limit both answer 429. Waiting out the window helps only with one."""
    return str(reply.get("type")).endswith("/usage-capped")


def problem_in(status: int, reply: Json) -> str:
    first = as_object(next(iter(_list(reply.get("errors"))), None))
    said = first.get("message") or first.get("detail") or reply.get("detail") or reply.get("title")
    if is_capped(reply):
        advice = "The X project has read all the posts that its month allows"
    elif status == 429:
        advice = "X's rate limit is reached"
    elif status >= 500:
        advice = "X is having trouble"
    else:
        advice = _ADVICE.get(status, "X's answer was not what its API describes")
    return f"{advice} (HTTP {status}: {said})." if isinstance(said, str) else f"{advice} (HTTP {status})."
