"""Operations that show a task's evidence."""

from pydantic import Field

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Model, now_ms
from annotask_jupyter.core.operations import Call, Route, Tool, operation
from annotask_jupyter.core.walk import Reason
from annotask_jupyter.review import check, diffs, landing, warnings
from annotask_jupyter.review.cell_changes import CellReview
from annotask_jupyter.review.diffs import FileChange
from annotask_jupyter.review.history import Check, Histories, Picture, RoundFacts
from annotask_jupyter.review.landing import WorktreeState
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.review.snapshots import Snapshot, Snapshots, Unavailable
from annotask_jupyter.review.verdicts import Recheck
from annotask_jupyter.review.verify import Progress, Verifications
from annotask_jupyter.review.warnings import ReviewWarning
from annotask_jupyter.tasks import screenshots
from annotask_jupyter.tasks.model import TaskRef
from annotask_jupyter.tasks.store import TaskStore

_AGENT_DIFF_CHARACTERS = 60_000
_AGENT_ROUND_FACTS = ("number", "outcome", "resolution", "feedback", "paths", "verification", "check")
_AGENT_CHECK_CHARACTERS = 6000


class GetReview(TaskRef):
    round: int | None = Field(default=None, ge=1)
    """Only what this round changed, even if it has been undone."""
    cell: str | None = None
    """Send the outputs of this notebook cell alone, whatever their size."""


class Round(RoundFacts):
    paths: list[str]


class LeftOut(Model):
    path: str
    reason: Reason


class Review(Model):
    rounds: list[Round]
    files: list[FileChange]
    """This task's own changes, original against latest."""
    unattributed: list[FileChange]
    """Changes that may be someone else's. They are undone only when named."""
    undone: list[FileChange]
    leftOut: list[LeftOut]
    """The first hundred paths that the snapshots do not hold."""
    warnings: list[ReviewWarning]
    before: str | None
    after: Picture | None
    needsPicture: bool
    verifying: Progress | None
    worktree: WorktreeState | None
    """While the task has one. Its changes then reach the user's folder only with Accept."""


class AddPicture(TaskRef, screenshots.Upload):
    pass


class Readiness(Model):
    ready: bool
    message: str | None = None


def _present(review: Json, args: object) -> Json:
    budget = _AGENT_DIFF_CHARACTERS
    for file in (*review["files"], *review["unattributed"], *review["undone"]):
        if len(file["diff"]) > budget:
            file |= {"diff": "", "note": "The diff is too long to show here; read the file."}
        budget -= len(file["diff"])
        if notebook := file.pop("notebook"):
            facts = ("id", "status", "outputsChanged", "kept")
            file["cells"] = [{name: cell[name] for name in facts} for cell in notebook["cells"][:200]]
            file["stale_cells"] = [cell_id for cell_id, _ in notebook["stale"][:200]]
    rounds = [{name: round_[name] for name in _AGENT_ROUND_FACTS} for round_ in review["rounds"]]
    for round_ in rounds:
        if verification := round_["verification"]:
            verification["differing"] = [cell["id"] for cell in verification["differing"]]
    checked = [round_ for round_ in rounds if round_["check"]]
    for round_ in checked:
        found = Check.model_validate(round_["check"])
        output = (
            found.output[-_AGENT_CHECK_CHARACTERS:]
            if round_ is checked[-1] and found.state != "passed"
            else None
        )
        round_["check"] = {"state": found.state, "summary": found.summary, "output": output}
    for round_, whole in zip(rounds, review["rounds"], strict=True):
        if whole["recheck"]:
            recheck = Recheck.model_validate(whole["recheck"])
            round_["recheck"] = {"state": recheck.state, "summary": "\n".join(recheck.lines)}
    return {"rounds": rounds} | {
        name: review[name] for name in ("files", "unattributed", "undone", "warnings")
    }


@operation(
    "review.get",
    access="agent",
    route=Route("GET", "tasks/{task_id}/review"),
    tool=Tool("annotask_get_review", present=_present),
)
def get_review(call: Call, args: GetReview) -> Review:
    """What the reviewer sees: the task's diff, its warnings, and every round with its feedback."""
    project = call.about(args.task_id).project
    task = project.service(TaskStore).get(args.task_id, archived=True).task()
    is_at_work = task.get("status") == "in_progress" and "archivedAt" not in task
    now = project.service(Rounds).look() if is_at_work else None
    history = check.load(project, args.task_id, compare="archivedAt" not in task and not args.round)
    if isinstance(now, Unavailable) and history.rounds:
        history.rounds[-1].gap = str(now)
    if args.round and args.round > len(history.rounds):
        raise AnnotaskError("not_found", f"round: the task has had {len(history.rounds)}")
    rounds = history.rounds[: args.round]
    steps = rounds[-1].work if args.round else history.standing()
    cells = CellReview(project, history, args.cell)
    own = cells.changes([step for step in steps if not step.doubt])
    files = diffs.describe(own, cells)
    last = rounds[-1] if rounds else None
    worktree = None if args.round else landing.state_of(project, args.task_id, history)
    return Review(
        rounds=[
            Round(**dict(round_), paths=sorted({step.path for step in round_.work if not step.doubt}))
            for round_ in history.rounds
        ],
        files=files,
        unattributed=diffs.describe(cells.changes([step for step in steps if step.doubt]), cells),
        undone=[] if args.round else diffs.describe(cells.changes(history.redoable()), cells),
        leftOut=[LeftOut(path=path, reason=reason) for path, reason in last.left_out.items()] if last else [],
        warnings=warnings.find(project, task, rounds, own, files, cells) + warnings.of_worktree(worktree),
        worktree=worktree,
        verifying=project.service(Verifications).progress.get(args.task_id),
        before=task["screenshot"] if isinstance(task.get("screenshot"), str) else None,
        after=last.picture if last else None,
        needsPicture=bool(last and not last.picture and task.get("route") and task.get("status") == "review"),
    )


@operation("review.add_picture", access="user", route=Route("POST", "tasks/{task_id}/review/picture"))
def add_picture(call: Call, args: AddPicture) -> Picture:
    """Keep a picture of the target as the last round left it."""
    project, store = call.about(args.task_id).project, call.project.service(TaskStore)
    with store.holding(args.task_id, archived=True):
        history = project.service(Histories).load(args.task_id)
        last = history.finished_round("picture")
        if last.picture and history.redoable():
            raise AnnotaskError(
                "conflict", "task_id: its changes are undone, so the page no longer shows them"
            )
        now = project.service(Rounds).catch_up()
        shown = now if isinstance(now, Snapshot) else None
        last.picture = Picture(
            filename=screenshots.save(project, args.data),
            snapshot=shown.id if shown else None,
            takenAt=now_ms(),
            laterEdits=check.has_later_edits(project, last, shown),
        )
        project.service(Histories).save(args.task_id, history, "picture")
    return last.picture


@operation("review.readiness", access="user", route=Route("GET", "review-readiness"))
def readiness(call: Call, args: Empty) -> Readiness:
    """Whether an agent's changes could be shown and undone. A folder with no store is not looked at."""
    try:
        if call.project.store.is_dir():
            call.project.service(Snapshots).survey()
    except Unavailable as reason:
        return Readiness(ready=False, message=str(reason))
    return Readiness(ready=True)
