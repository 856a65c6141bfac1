"""Git and pull requests for a terminal's worktree."""

import re
from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from annotask_jupyter.core.errors import AnnotaskError, some
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model, not_blank
from annotask_jupyter.core.names import Name
from annotask_jupyter.core.operations import Call, Route, octogent_route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.surfaces import Method
from annotask_jupyter.deck import branches, pull_requests, worktrees
from annotask_jupyter.deck.worktree_model import Worktree
from annotask_jupyter.terminals import records

_NOT_A_BRANCH = re.compile(r"[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|/\.|^[-./]|[./]$|\.lock$")


def _branch_name(text: str) -> str:
    if _NOT_A_BRANCH.search(name := text.strip(" ")):
        raise ValueError("is not a name that a branch can have")
    return name


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("may not hold a NUL character")
    return text


BranchName = Annotated[str, Field(max_length=255), AfterValidator(_branch_name)]
Words = Annotated[str, AfterValidator(not_blank), AfterValidator(_without_nul)]


class WorkspaceRef(Model):
    tentacle_id: Name
    """The id of a terminal, of a worktree, or of a tentacle whose terminals have one worktree."""


class CommitWorktree(WorkspaceRef):
    message: Words


class SyncWorktree(WorkspaceRef):
    baseRef: BranchName | None = None


class CreatePullRequest(SyncWorktree):
    title: Annotated[Words, Field(max_length=256)]
    body: str = Field("", max_length=65536)


class _InWorktree(Model):
    tentacleId: str
    workspaceMode: Literal["worktree"] = "worktree"
    worktreeId: str


class GitStatus(branches.BranchStatus, _InWorktree):
    pass


class PullRequest(pull_requests.BranchPullRequest, _InWorktree):
    pass


def resolve(project: Project, name: str) -> Worktree:
    known = records.read(project)
    named = known.get(name)
    own = worktrees.find(project, name)
    meant = {own.id} if own else set()
    # A terminal's own id is exact. Its children may carry the same id as their tentacle's.
    terminals = [named] if named else []
    if not (own or named):
        terminals += [one for one in known.values() if one.tentacleId == name]
    meant |= {one.worktreeId for one in terminals if one.worktreeId}
    if len(meant) > 1:
        message = f"{name} could mean any of the worktrees {some(sorted(meant))}. Name one of them."
        raise AnnotaskError("conflict", message)
    if meant:
        return worktrees.get(project, meant.pop())
    if terminals:
        raise AnnotaskError("conflict", f"{name} works in the project's own folder, and has no worktree.")
    raise AnnotaskError("not_found", f"tentacle_id: there is no terminal or worktree {name}")


def refuse_if_a_tasks(worktree: Worktree) -> None:
    """It began as a snapshot of files that the user never committed, and its review needs it as it is."""
    if worktree.task_id:
        message = f"This worktree belongs to task {worktree.task_id}. Accept or delete the task instead."
        raise AnnotaskError("conflict", message)


def _whole(call: Call, args: WorkspaceRef) -> Worktree:
    worktree = resolve(call.project, args.tentacle_id)
    if not worktree.is_whole:
        message = f"The folder or repository of {worktree.id} is gone. Remove the worktree."
        raise AnnotaskError("conflict", message)
    return worktree


def _described(args: WorkspaceRef, worktree: Worktree, found: Model) -> Json:
    return {"tentacleId": args.tentacle_id, "worktreeId": worktree.id, **dict(found)}


def _change(call: Call, args: WorkspaceRef, act: Callable[[Worktree], Model | None]) -> Json:
    """What `act` returns, or else the status after it."""
    worktree = _whole(call, args)
    refuse_if_a_tasks(worktree)
    with worktrees.lock(call.project, worktree.id):
        try:
            return _described(args, worktree, act(worktree) or branches.status(worktree))
        finally:
            call.project.events.emit(worktrees.CHANGED, {})


def _route(method: Method, action: str) -> Route:
    return octogent_route(method, f"tentacles/{{tentacle_id}}/git/{action}")


@operation("git.status", access="user", route=_route("GET", "status"))
def status(call: Call, args: WorkspaceRef) -> GitStatus:
    """A worktree's branch and uncommitted changes."""
    worktree = _whole(call, args)
    return GitStatus(**_described(args, worktree, branches.status(worktree)))


@operation("git.commit", access="user", live=True, own_origin=True, route=_route("POST", "commit"))
def commit(call: Call, args: CommitWorktree) -> GitStatus:
    """Commit all changes in a worktree, new files included."""
    return GitStatus(**_change(call, args, lambda worktree: branches.commit(worktree, args.message)))


@operation("git.push", access="user", live=True, own_origin=True, route=_route("POST", "push"))
def push(call: Call, args: WorkspaceRef) -> GitStatus:
    """Push a worktree's branch. Somebody else's commits on the remote are never overwritten."""
    return GitStatus(**_change(call, args, branches.push))


@operation("git.sync", access="user", live=True, own_origin=True, route=_route("POST", "sync"))
def sync(call: Call, args: SyncWorktree) -> GitStatus:
    """Fetch, and rebase a worktree's branch on its base. A rebase that fails is aborted."""
    return GitStatus(**_change(call, args, lambda worktree: branches.sync(worktree, args.baseRef)))


@operation("git.pull_request", access="user", live=True, route=_route("GET", "pr"))
def pull_request(call: Call, args: WorkspaceRef) -> PullRequest:
    """The pull request of a worktree's branch."""
    worktree = _whole(call, args)
    return PullRequest(**_described(args, worktree, pull_requests.read(worktree)))


@operation("git.create_pull_request", access="user", live=True, own_origin=True, route=_route("POST", "pr"))
def create_pull_request(call: Call, args: CreatePullRequest) -> PullRequest:
    """Push a worktree's branch and open a pull request for it."""
    return PullRequest(
        **_change(
            call, args, lambda worktree: pull_requests.create(worktree, args.title, args.body, args.baseRef)
        )
    )


@operation(
    "git.merge_pull_request", access="user", live=True, own_origin=True, route=_route("POST", "pr/merge")
)
def merge_pull_request(call: Call, args: WorkspaceRef) -> PullRequest:
    """Squash-merge the pull request of a worktree's branch. The branch stays."""
    return PullRequest(**_change(call, args, pull_requests.merge))
