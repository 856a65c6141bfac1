"""Asks X on a thread of its own, so that a slow answer holds neither the event loop nor a worker."""

import asyncio
import threading
from concurrent.futures import Future
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.errands import on_own_thread
from annotask_jupyter.insights.monitor import saved
from annotask_jupyter.insights.monitor.saved import Cache, Setback, Settings

UPDATED = "monitor:updated"
_LONGEST_PAUSE_MINUTES = 60


def setback_of(settings: Settings, cache: Cache) -> Setback | None:
    return cache.setback if cache.setback and cache.setback.question == settings.question else None


def stale_after(settings: Settings, cache: Cache) -> datetime | None:
    return cache.fetchedAt and cache.fetchedAt + timedelta(milliseconds=settings.refreshPolicy.maxCacheAgeMs)


def is_stale(settings: Settings, cache: Cache) -> bool:
    end = stale_after(settings, cache)
    return end is None or end <= datetime.now(UTC) or cache.question != settings.question


def _is_due(settings: Settings, cache: Cache) -> bool:
    setback = setback_of(settings, cache)
    return is_stale(settings, cache) and not (setback and setback.retryAt > datetime.now(UTC))


async def _search(settings: Settings, old: Cache, stop: threading.Event) -> Cache:
    from annotask_jupyter.insights.monitor.x_api import XError, connected

    question = settings.question
    async with connected(settings.bearerToken, stop) as x:
        x.limited_until = old.limitedUntil
        try:
            posts = await x.best_posts(question)
        except XError as failure:
            now, earlier = datetime.now(UTC), setback_of(settings, old)
            count = earlier.count + 1 if earlier else 1
            retry = now + timedelta(minutes=min(2 ** (count - 1), _LONGEST_PAUSE_MINUTES))
            if x.limited_until and x.limited_until > now:
                retry = x.limited_until
            setback = Setback(question=question, message=str(failure), count=count, retryAt=retry)
            return old.model_copy(update={"setback": setback, "limitedUntil": x.limited_until})
        return Cache(
            question=question,
            fetchedAt=datetime.now(UTC),
            posts=posts,
            usage=await x.usage(),
            limitedUntil=x.limited_until,
        )


async def try_token(token: str, term: str) -> None:
    async def search() -> None:
        from annotask_jupyter.insights.monitor.x_api import XError, connected

        try:
            async with connected(token, threading.Event()) as x:
                await x.try_token(term)
        except XError as failure:
            raise AnnotaskError("validation_failed", f"credentials: {failure}") from None

    await asyncio.wrap_future(on_own_thread(lambda: asyncio.run(search())))


class _Refresh(NamedTuple):
    settings: Settings
    stop: threading.Event
    done: Future[None]


class Refresher:
    """Callers who ask at the same time share one search."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._guard = threading.Lock()
        self._latest: _Refresh | None = None

    def start(self, is_forced: bool) -> Future[None] | None:
        """The search to wait for, if one is needed."""
        with self._guard:
            settings = saved.settings(self._project)
            self.stop_unless(settings)
            if (latest := self._latest) and not latest.done.done() and not latest.stop.is_set():
                return latest.done
            if not settings.is_on:
                return None
            cache, stop = saved.cache(self._project), threading.Event()
            if not (is_forced or _is_due(settings, cache)):
                return None
            done = on_own_thread(lambda: asyncio.run(self._refresh(settings, cache, stop)))
            self._latest = _Refresh(settings, stop, done)
            return done

    def stop_unless(self, settings: Settings) -> None:
        """A search that these settings no longer ask for would only cost money."""
        if (latest := self._latest) and not latest.settings.asks_as(settings):
            latest.stop.set()

    def close(self) -> None:
        if self._latest:
            self._latest.stop.set()

    async def _refresh(self, settings: Settings, old: Cache, stop: threading.Event) -> None:
        project, cache = self._project, await _search(settings, old, stop)
        if stop.is_set():
            return
        with project.lock():
            if saved.settings(project).asks_as(settings):
                project.write_private(saved.CACHE_FILE, cache)
        project.events.emit(UPDATED)
