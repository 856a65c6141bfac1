"""The Python API's face on the monitor."""

from collections.abc import Sequence
from html import escape

from annotask_jupyter.api.listings import Listing
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.insights.monitor.model import MonitorConfig, MonitorFeed, MonitorPost
from annotask_jupyter.workflows.session import Session

_OFF = "The monitor is off. It needs a token and search terms: see configure()."


class Posts(Listing[MonitorPost]):
    noun = "posts"
    columns = {  # noqa: RUF012
        "likes": "likeCount",
        "author": "author",
        "text": "text",
        "posted": "createdAt",
        "term": "matchedQueryTerm",
        "link": "permalink",
    }

    def __init__(self, feed: MonitorFeed) -> None:
        super().__init__(feed.posts)
        self.feed = feed
        """When the posts were fetched, the last error and the month's usage."""

    @property
    def _note(self) -> str | None:
        return self.feed.lastError if self.feed.isConfigured and self.feed.queryTerms else _OFF

    def __repr__(self) -> str:
        return f"<Posts: {len(self)}. {self._note}>" if self._note else f"<Posts: {len(self)}>"

    def _repr_html_(self) -> str:
        note = f'<p class="tex2jax_ignore mathjax_ignore">{escape(self._note)}</p>' if self._note else ""
        return note + super()._repr_html_()


class Monitor:
    """The most liked recent posts on X for your search terms. X bills for each post that is read."""

    def __init__(self, session: Session) -> None:
        self._call = session.call

    def config(self) -> MonitorConfig:
        return MonitorConfig.model_validate(self._call("monitor.config"))

    def configure(
        self,
        terms: str | Sequence[str] | None = None,
        *,
        token: str | None = None,
        days: int | None = None,
        max_posts: int | None = None,
        pages: int | None = None,
        max_age_hours: float | None = None,
    ) -> MonitorConfig:
        """Change what is given. Pass `token=getpass()`, so that the notebook does not hold it."""
        age = None if max_age_hours is None else round(max_age_hours * 3_600_000)
        changes: Json = {
            "queryTerms": [terms] if isinstance(terms, str) else terms,
            "refreshPolicy": {
                "searchWindowDays": days,
                "maxPosts": max_posts,
                "maxPagesPerTerm": pages,
                "maxCacheAgeMs": age,
            },
        }
        if token is not None:
            changes["credentials"] = {"bearerToken": token}
        return MonitorConfig.model_validate(self._call("monitor.configure", **changes))

    def turn_off(self) -> None:
        """Forget the token and the posts."""
        self._call("monitor.configure", credentials=None)

    def posts(self, *, cached: bool = False) -> Posts:
        """It asks X if the posts are stale, unless `cached`."""
        return Posts(MonitorFeed.model_validate(self._call("monitor.feed", cached=cached)))

    def refresh(self) -> Posts:
        return Posts(MonitorFeed.model_validate(self._call("monitor.refresh")))

    def __repr__(self) -> str:
        return "<Monitor: config, configure, posts, refresh, turn_off>"

    def _repr_html_(self) -> str:
        return self.posts(cached=True)._repr_html_()
