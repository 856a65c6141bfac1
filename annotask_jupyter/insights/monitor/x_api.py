"""Requests to X's API v2 with an app's bearer token."""

import asyncio
import os
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.redaction import redact_text
from annotask_jupyter.insights.monitor import x_replies
from annotask_jupyter.insights.monitor.model import MAX_POSTS, MonitorPost, MonitorUsage, query_for
from annotask_jupyter.insights.monitor.saved import Question

ADDRESS_VARIABLE = "OCTOGENT_X_API_BASE_URL"
REQUEST_SECONDS = 15
SEARCH_SECONDS = 60
_SEARCH = "/2/tweets/search/recent"
_TERMS_AT_ONCE = 4
_MAX_REPLY_BYTES = 4 * 1024 * 1024
_WINDOW_SECONDS = 15 * 60
_FIELDS = {"tweet.fields": "created_at,public_metrics", "expansions": "author_id", "user.fields": "username"}


class XError(Exception):
    """Its text is for the user, and never holds the token."""


class X:
    def __init__(self, session: aiohttp.ClientSession, token: str, stop: threading.Event) -> None:
        self._session, self._token, self._stop = session, token, stop
        self._address = (os.environ.get(ADDRESS_VARIABLE) or "https://api.x.com").rstrip("/")
        self.limited_until: datetime | None = None
        """Set once X has said that no search is left in this window."""

    async def try_token(self, term: str) -> None:
        await self._page({"query": query_for(term), "max_results": "10"})

    async def best_posts(self, question: Question) -> list[MonitorPost]:
        """Each post once, the most liked first, then the newest."""
        turns = asyncio.Semaphore(_TERMS_AT_ONCE)
        try:
            async with asyncio.timeout(SEARCH_SECONDS), asyncio.TaskGroup() as group:
                found = [group.create_task(self._search(term, question, turns)) for term in question.terms]
        except ExceptionGroup as failures:  # before Python 3.11.4, `except*` would wrap it again
            raise failures.exceptions[0] from None
        except TimeoutError:
            raise XError(f"X did not finish the search in {SEARCH_SECONDS} seconds.") from None
        posts = {post.id: post for search in reversed(found) for post in search.result()}
        ranked = sorted(posts.values(), key=lambda post: (post.likeCount, post.createdAt), reverse=True)
        return ranked[:MAX_POSTS]

    async def usage(self) -> MonitorUsage:
        try:
            reply = await self._get("/2/usage/tweets", {"usage.fields": "project_cap,project_usage"})
        except XError as failure:
            return x_replies.no_usage(str(failure))
        return x_replies.usage_in(reply)

    async def _search(self, term: str, question: Question, turns: asyncio.Semaphore) -> list[MonitorPost]:
        query = {"query": query_for(term), "max_results": "100", **_FIELDS}
        # Seven days is X's default, and a start that is a moment older is refused.
        if question.days < 7:
            query["start_time"] = f"{datetime.now(UTC) - timedelta(days=question.days):%Y-%m-%dT%H:%M:%SZ}"
        posts: list[MonitorPost] = []
        async with turns:
            for _ in range(question.pages):
                reply = await self._page(query, f" The term was “{term}”.")
                posts += x_replies.posts_in(reply, term)
                if not (following := as_object(reply.get("meta")).get("next_token")):
                    break
                query["next_token"] = str(following)
        return posts

    async def _page(self, query: dict[str, str], if_refused: str = "") -> Json:
        if self.limited_until and self.limited_until > datetime.now(UTC):
            raise XError("X's rate limit is reached.")
        return await self._get(_SEARCH, query, if_refused)

    async def _get(self, path: str, query: dict[str, str], if_refused: str = "") -> Json:
        if self._stop.is_set():
            raise XError("The search was stopped.")
        try:
            async with self._session.get(
                self._address + path,
                params=query,
                headers={"Authorization": f"Bearer {self._token}"},
                allow_redirects=False,
                proxy=self._proxy(),
            ) as response:
                reply = await _body(response)
        except TimeoutError:
            raise XError(f"X did not answer in {REQUEST_SECONDS} seconds.") from None
        except (aiohttp.ClientError, ValueError) as error:
            raise self._failure(f"X cannot be reached: {error}") from None
        if path == _SEARCH:
            self._note_limit(response, reply)
        # With no match there is only `meta`. Beside `data`, `errors` is about single posts or authors.
        if response.status != 200 or not ("data" in reply or ("meta" in reply and "errors" not in reply)):
            problem = x_replies.problem_in(response.status, reply)
            raise self._failure(problem + (if_refused if response.status == 400 else ""))
        return reply

    def _failure(self, message: str) -> XError:
        return XError(x_replies.plain(redact_text(message, [self._token])))

    def _proxy(self) -> str | None:
        """aiohttp's `trust_env` would also read the logins in ~/.netrc."""
        place = urlsplit(self._address)
        return None if place.scheme != "https" or proxy_bypass(place.netloc) else getproxies().get("https")

    def _note_limit(self, response: aiohttp.ClientResponse, reply: Json) -> None:
        is_limited = response.status == 429 and not x_replies.is_capped(reply)
        if is_limited or response.headers.get("x-rate-limit-remaining") == "0":
            wait = 60.0
            with suppress(KeyError, ValueError, OverflowError):
                wait = int(response.headers["x-rate-limit-reset"]) - time.time()
            self.limited_until = datetime.now(UTC) + timedelta(seconds=min(max(wait, 0), _WINDOW_SECONDS))


async def _body(response: aiohttp.ClientResponse) -> Json:
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        if len(data) > _MAX_REPLY_BYTES:
            raise XError("X's answer is over 4 MiB.")
    try:
        return as_object(jsonio.decode(bytes(data)))
    except ValueError:
        return {}


@asynccontextmanager
async def connected(token: str, stop: threading.Event) -> AsyncIterator[X]:
    timeout = aiohttp.ClientTimeout(total=REQUEST_SECONDS)
    async with aiohttp.ClientSession(timeout=timeout, cookie_jar=aiohttp.DummyCookieJar()) as session:
        yield X(session, token, stop)
