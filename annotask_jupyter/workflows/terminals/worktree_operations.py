"""Listing and removing worktrees, which outlive a pruned terminal, and what was kept of removed ones."""

from annotask_jupyter.core.models import Empty, Model, Ok
from annotask_jupyter.core.names import Name
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.deck import recovery, worktrees
from annotask_jupyter.deck.worktree_model import Worktree
from annotask_jupyter.terminals import records
from annotask_jupyter.terminals.manager import Terminals
from annotask_jupyter.terminals.model import Record
from annotask_jupyter.workflows.terminals.git_operations import refuse_if_a_tasks, resolve


class WorktreeSummary(Model):
    worktreeId: str
    branchName: str
    folder: str
    taskId: str | None
    terminalIds: list[str]


class WorktreeList(Model):
    worktrees: list[WorktreeSummary]
    recovered: list[recovery.Recovery]


class WorktreeDetails(WorktreeSummary, recovery.UnsavedWork):
    pass


class WorktreeRef(Model):
    worktree_id: Name
    """Or the id of a terminal in it."""


class RemoveWorktree(WorktreeRef):
    force: bool = False


class RemovedWorktree(Model):
    recovered: recovery.Recovery | None


class RecoveryRef(Model):
    name: str


def _summary(worktree: Worktree, known: dict[str, Record]) -> WorktreeSummary:
    return WorktreeSummary(
        worktreeId=worktree.id,
        branchName=worktree.branch,
        folder=str(worktree.folder),
        taskId=worktree.task_id,
        terminalIds=[one.terminalId for one in known.values() if one.worktreeId == worktree.id],
    )


@operation("worktrees.list", access="user", route=Route("GET", "worktrees"))
def list_worktrees(call: Call, args: Empty) -> WorktreeList:
    """Every worktree, oldest first, and what was kept of removed ones."""
    known = records.read(call.project)
    return WorktreeList(
        worktrees=[_summary(one, known) for one in worktrees.listed(call.project)],
        recovered=recovery.listed(call.project),
    )


@operation("worktrees.get", access="user", route=Route("GET", "worktrees/{worktree_id}"))
def get_worktree(call: Call, args: WorktreeRef) -> WorktreeDetails:
    """A worktree, with the work that would keep it from being removed."""
    worktree = resolve(call.project, args.worktree_id)
    summary = _summary(worktree, records.read(call.project))
    return WorktreeDetails(**dict(summary), **dict(recovery.unsaved(call.project, worktree)))


@operation(
    "worktrees.remove",
    access="user",
    live=True,
    own_origin=True,
    route=Route("DELETE", "worktrees/{worktree_id}"),
)
async def remove_worktree(call: Call, args: RemoveWorktree) -> RemovedWorktree:
    """Remove a worktree, its branch and its terminals. Unsaved work refuses, or with `force` is kept."""
    project, terminals = call.project, call.project.service(Terminals)
    worktree = await project.in_thread(resolve, project, args.worktree_id)
    refuse_if_a_tasks(worktree)
    if not args.force:
        await project.in_thread(worktrees.check_removable, project, worktree)
    inside = _summary(worktree, await project.in_thread(records.read, project)).terminalIds
    for terminal_id in inside:
        await terminals.end(terminal_id, "operator_stop")
    kept = await project.in_thread(worktrees.remove, project, worktree.id, args.force)
    await terminals.forget(inside)
    return RemovedWorktree(recovered=kept)


@operation(
    "worktrees.discard", access="user", own_origin=True, route=Route("DELETE", "recovered-work/{name}", 204)
)
def discard(call: Call, args: RecoveryRef) -> Ok:
    """Delete for good what was kept of a removed worktree."""
    recovery.discard(call.project, args.name)
    call.project.events.emit(worktrees.CHANGED, {})
    return Ok()
