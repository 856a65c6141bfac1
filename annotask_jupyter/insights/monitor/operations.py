"""The monitor's routes. Only the reviewer may call them: searches cost money."""

import asyncio
from datetime import UTC, datetime

from annotask_jupyter.core.models import Empty, Model
from annotask_jupyter.core.operations import Call, octogent_route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.monitor import refreshing, saved
from annotask_jupyter.insights.monitor.model import (
    ChangeMonitor,
    MonitorConfig,
    MonitorCredentials,
    MonitorFeed,
    MonitorProvider,
    MonitorProviders,
)
from annotask_jupyter.insights.monitor.refreshing import Refresher

CONFIGURED = "monitor:configured"
_SHORTEST_HINTED_TOKEN = 16


class ReadMonitorFeed(Model):
    cached: bool = False
    """Answer at once with what is kept, and do not ask X."""


def _shown(settings: saved.Settings) -> MonitorConfig:
    token = settings.bearerToken
    hint = "****" + (token[-4:] if len(token) >= _SHORTEST_HINTED_TOKEN else "")
    credentials = MonitorCredentials(
        isConfigured=bool(token), bearerTokenHint=hint if token else None, updatedAt=settings.tokenSavedAt
    )
    return MonitorConfig(
        queryTerms=settings.queryTerms,
        refreshPolicy=settings.refreshPolicy,
        providers=MonitorProviders(x=MonitorProvider(credentials=credentials)),
    )


def _change_token(project: Project, settings: saved.Settings, token: str) -> None:
    settings.bearerToken, settings.tokenSavedAt = token, datetime.now(UTC) if token else None
    if not token:
        (project.private / saved.CACHE_FILE).unlink(missing_ok=True)
    elif (cache := saved.cache(project)).setback or cache.limitedUntil:
        cache.setback = cache.limitedUntil = None
        project.write_private(saved.CACHE_FILE, cache)


def _save(project: Project, args: ChangeMonitor) -> MonitorConfig:
    with project.lock():
        settings = saved.settings(project)
        settings.queryTerms = args.queryTerms or settings.queryTerms
        if args.refreshPolicy:
            changes = args.refreshPolicy.model_dump(exclude_none=True)
            settings.refreshPolicy = settings.refreshPolicy.model_copy(update=changes)
        if "credentials" in args.model_fields_set:
            _change_token(project, settings, args.credentials.bearerToken if args.credentials else "")
        project.write_private(saved.SETTINGS_FILE, settings)
    project.service(Refresher).stop_unless(settings)
    project.events.emit(CONFIGURED)
    return _shown(settings)


def _feed(project: Project) -> MonitorFeed:
    settings, cache = saved.settings(project), saved.cache(project)
    setback = refreshing.setback_of(settings, cache)
    return MonitorFeed(
        isConfigured=bool(settings.bearerToken),
        queryTerms=settings.queryTerms,
        refreshPolicy=settings.refreshPolicy,
        lastFetchedAt=cache.fetchedAt,
        staleAfter=refreshing.stale_after(settings, cache),
        isStale=refreshing.is_stale(settings, cache),
        lastError=setback.message if setback else None,
        retryAt=setback.retryAt if setback else None,
        posts=cache.posts[: settings.refreshPolicy.maxPosts],
        usage=cache.usage,
    )


async def _refreshed(project: Project, is_forced: bool) -> MonitorFeed:
    if search := await project.in_thread(lambda: project.service(Refresher).start(is_forced)):
        await asyncio.wrap_future(search)
    return await project.in_thread(_feed, project)


@operation("monitor.config", access="user", route=octogent_route("GET", "monitor/config"))
def get_config(call: Call, args: Empty) -> MonitorConfig:
    """The search terms, the refresh policy, and whether there is a token."""
    return _shown(saved.settings(call.project.main))


@operation(
    "monitor.configure",
    access="user",
    grants=True,
    prefers_server=True,
    route=octogent_route("PATCH", "monitor/config"),
)
async def configure(call: Call, args: ChangeMonitor) -> MonitorConfig:
    """Change what is given. The token is kept in the private folder and never returned."""
    project = call.project.main
    if args.credentials and args.validateCredentials:
        terms = args.queryTerms or (await project.in_thread(saved.settings, project)).queryTerms
        await refreshing.try_token(args.credentials.bearerToken, terms[0] if terms else "jupyter")
    return await project.in_thread(_save, project, args)


@operation("monitor.feed", access="user", prefers_server=True, route=octogent_route("GET", "monitor/feed"))
async def get_feed(call: Call, args: ReadMonitorFeed) -> MonitorFeed:
    """The most liked posts, searched for again if they are stale. A failure keeps the old ones."""
    project = call.project.main
    return await (project.in_thread(_feed, project) if args.cached else _refreshed(project, is_forced=False))


@operation(
    "monitor.refresh", access="user", prefers_server=True, route=octogent_route("POST", "monitor/refresh")
)
async def refresh(call: Call, args: Empty) -> MonitorFeed:
    """Search now, unless X's rate limit is reached. A failure keeps the old posts, and sets `lastError`."""
    return await _refreshed(call.project.main, is_forced=True)
