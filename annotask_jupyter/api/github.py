"""The Python API's face on the repository's summary."""

from html import escape
from typing import TYPE_CHECKING

from annotask_jupyter.api.results import html_table
from annotask_jupyter.insights.github.commits import CommitHistory, RecentCommit
from annotask_jupyter.insights.github.operations import GitHubSummary
from annotask_jupyter.workflows.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

_COMMITS_SHOWN = 10


class HistoryResult(CommitHistory):
    def _headline(self) -> str:
        return self.gitMessage or f"commits in 30 days: {sum(day.count for day in self.commitsPerDay):,}"

    def to_frame(self) -> "DataFrame":
        """One row for each recent commit. It needs pandas."""
        import pandas as pd

        return pd.DataFrame(map(dict, self.recentCommits), columns=list(RecentCommit.model_fields))

    def __repr__(self) -> str:
        return f"<Repository: {self._headline()}>"

    def _repr_html_(self) -> str:
        rows = [
            (
                one.shortHash,
                one.subject,
                one.authorName,
                f"{one.authoredAt.astimezone():%Y-%m-%d}",
                one.insertions,
                one.deletions,
            )
            for one in self.recentCommits[:_COMMITS_SHOWN]
        ]
        header = ("commit", "subject", "author", "day", "added", "removed")
        return f"<p>{escape(self._headline())}</p>" + (html_table(rows, header, figures=2) if rows else "")


class GitHubResult(HistoryResult, GitHubSummary):
    def _headline(self) -> str:
        counts = self.repo and (
            f"{self.repo}, stars: {self.stargazerCount:,}, open issues: {self.openIssueCount:,},"
            f" open pull requests: {self.openPullRequestCount:,}"
        )
        return "; ".join(dict.fromkeys(filter(None, (counts, super()._headline(), self.message))))


class GitHub:
    """The project's repository."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def commits(self, *, time_zone: str | None = None) -> HistoryResult:
        """From local git alone."""
        return HistoryResult.model_validate(self._session.call("github.commits", timeZone=time_zone))

    def summary(self, *, time_zone: str | None = None, refresh: bool = False) -> GitHubResult:
        """The commits, and the counts that `gh` gets from GitHub."""
        found = self._session.call("github.summary", timeZone=time_zone, refresh=refresh)
        return GitHubResult.model_validate(found)
