"""What the page reports: its live, unsaved changes, and its last performance snapshot."""

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Model, Ok, OpenModel, Stored
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.core.project import Project

PERFORMANCE_FILE = "performance.json"


class Performance(OpenModel):
    pass


class Report(OpenModel):
    version: str
    changes: list[Json]
    performance: Performance | None = None


class GetReport(Model):
    mfe: str | None = None
    """Only the changes of this micro-frontend."""


class LiveReport:
    """Held in the server's memory only. Pages set it over the WebSocket."""

    def __init__(self, project: Project) -> None:
        self.current: Json | None = None


@operation(
    "design.report", access="agent", live=True, route=Route("GET", "report"), command=Command("report")
)
def get_report(call: Call, args: GetReport) -> Stored[Report]:
    """The changes that are being previewed in the page."""
    report: Json = dict(call.project.service(LiveReport).current or {"version": "1.0", "changes": []})
    if args.mfe:
        report["changes"] = [change for change in report["changes"] if change.get("mfe") == args.mfe]
    if performance := documents.read_json(call.project.store / PERFORMANCE_FILE):
        report["performance"] = performance
    return Stored(jsonio.encode(report))


@operation("design.performance", access="agent", route=Route("GET", "performance"))
def get_performance(call: Call, args: Empty) -> Stored[Performance | None]:
    """The last stored performance snapshot, or null."""
    return Stored(jsonio.encode(documents.read_json(call.project.store / PERFORMANCE_FILE)))


def store_snapshot(project: Project, snapshot: Performance | Json) -> None:
    path = project.store / PERFORMANCE_FILE
    with project.lock():
        documents.read_json(path)  # a damaged file is never overwritten
        documents.write_json(path, snapshot)


@operation("design.store_performance", access="user", route=Route("POST", "performance"))
def store_performance(call: Call, args: Performance) -> Ok:
    """Store the body as the performance snapshot."""
    store_snapshot(call.project, args)
    return Ok()
