"""Operations that sum up the repository."""

from pydantic import Field

from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Command, octogent_route, operation
from annotask_jupyter.insights.errands import Errands
from annotask_jupyter.insights.github.commits import CommitHistory, Commits
from annotask_jupyter.insights.github.counts import Counts, RepositoryCounts, unavailable
from annotask_jupyter.insights.zones import zone_named


class GetCommits(Model):
    timeZone: str | None = Field(default=None, max_length=100)
    """Where days begin, such as Europe/Paris. Default: this machine's zone."""
    recent: bool = True
    """With false, only the days are counted, which is quicker."""


class GetGitHubSummary(GetCommits):
    refresh: bool = False
    """Ask GitHub even if the counts are under five minutes old."""


class GitHubSummary(CommitHistory, RepositoryCounts):
    pass


async def _history(call: Call, args: GetCommits) -> CommitHistory:
    zone, commits = await call.project.in_thread(zone_named, args.timeZone), call.project.service(Commits)
    errands = call.project.service(Errands)
    return await errands.run(("commits", zone, args.recent), lambda: commits.read(zone, args.recent))


@operation("github.commits", access="user", route=octogent_route("GET", "github/commits"))
async def list_commits(call: Call, args: GetCommits) -> CommitHistory:
    """Commits by day and the latest ones, from local git. It never asks GitHub."""
    return await _history(call, args)


@operation(
    "github.summary", access="user", route=octogent_route("GET", "github/summary"), command=Command("github")
)
async def summarize(call: Call, args: GetGitHubSummary) -> GitHubSummary:
    """Stars, open issues and open pull requests through gh, with the commits, which need only git."""
    history = await _history(call, args)
    if history.gitMessage:
        return GitHubSummary(**dict(history), **dict(unavailable(history.gitMessage)))
    return GitHubSummary(**dict(history), **dict(await call.project.service(Counts).get(args.refresh)))
