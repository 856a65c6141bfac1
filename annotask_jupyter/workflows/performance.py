"""The page measures; these say what the measurement means."""

from urllib.parse import unquote

from pydantic import Field

from annotask_jupyter.codebase.stacks import Placer, StackCall
from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.design import report
from annotask_jupyter.design.performance.findings import findings_of
from annotask_jupyter.design.performance.judging import LOAD_LIMIT, Judgement, judge
from annotask_jupyter.design.performance.model import (
    Amount,
    Culprit,
    Measurement,
    PerfFinding,
    PerfSnapshot,
    ResourceSummary,
    Words,
)
from annotask_jupyter.design.performance.vitals import blocking_time, events_of, vitals_of
from annotask_jupyter.design.performance.weight import grouped, package_of, weigh


class Judge(Model):
    findingId: Words
    before: Amount
    """The finding's value when its task was made."""
    recorded: bool = False
    """It came from a recording."""
    loads: list[Measurement] = Field(min_length=1, max_length=LOAD_LIMIT)


def _with_files(findings: list[PerfFinding], project: Project) -> list[PerfFinding]:
    """A heavy script or style sheet has no stamp, so it is found by its address."""
    placer = Placer(project)
    for finding in findings:
        if finding.category == "resource" and finding.resources and not finding.element:
            address = finding.resources[0].name
            if file := placer.place(StackCall(source=unquote(address), line=0)).file:
                finding.element = Culprit(text=address, file=file)
    return findings


@operation("performance.assess", access="user", route=Route("POST", "performance/assess"))
def assess(call: Call, args: Measurement) -> PerfSnapshot:
    """Rate a scan or a recording, and store the result as the performance snapshot."""
    by_type = grouped(args.resources, lambda resource: resource.type)
    snapshot = PerfSnapshot(
        url=args.route,
        route=args.route,
        timestamp=now_ms(),
        mode=args.mode,
        vitals=vitals_of(args),
        navigation=args.navigation,
        resourceSummary=ResourceSummary(
            totalRequests=len(args.resources),
            totalTransferSize=weigh(args.resources).size,
            byType={name: weigh(group) for name, group in by_type.items()},
        ),
        packages={name: weigh(group) for name, group in grouped(args.resources, package_of).items()},
        longTaskCount=len(events_of(args, "long-task")),
        totalBlockingTime=blocking_time(args),
        findings=_with_files(findings_of(args), call.project),
    )
    report.store_snapshot(call.project, snapshot.model_dump(exclude_none=True))
    return snapshot


@operation("performance.judge", access="user", route=Route("POST", "performance/judge"))
def judge_loads(call: Call, args: Judge) -> Judgement:
    """Say whether fresh loads of a page still have a finding. Nothing is stored."""
    return judge(args.findingId, args.before, args.recorded, args.loads)
