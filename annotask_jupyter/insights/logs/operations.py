"""The operation that reads the agents' own logs."""

from concurrent.futures import Future
from datetime import UTC

from annotask_jupyter.core.models import Stored
from annotask_jupyter.core.operations import Call, Command, octogent_route, operation
from annotask_jupyter.insights.logs.model import GetHeatmap, Heatmap
from annotask_jupyter.insights.zones import zone_named


def _ask(call: Call, args: GetHeatmap) -> Future[bytes]:
    from annotask_jupyter.insights.logs.service import AgentLogs

    project = call.project.main
    return project.host.service(AgentLogs).heatmap(project, args, zone_named(args.timeZone) or UTC)


@operation(
    "usage.heatmap",
    access="user",
    prefers_server=True,
    route=octogent_route("GET", "analytics/usage-heatmap"),
    command=Command("usage-heatmap"),
)
async def heatmap(call: Call, args: GetHeatmap) -> Stored[Heatmap]:
    """Tokens by day, project and model, from Claude Code's and Codex's own logs."""
    import asyncio

    return Stored(await asyncio.wrap_future(await call.project.in_thread(_ask, call, args)))
