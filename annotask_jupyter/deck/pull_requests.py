"""The pull request of a worktree's branch, through `gh`."""

from contextlib import suppress
from datetime import datetime
from typing import Literal

from annotask_jupyter.core import gh, jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.deck import branches
from annotask_jupyter.deck.worktree_model import Worktree

_FIELDS = "number,url,title,baseRefName,headRefName,isDraft,state,mergeable,mergeStateStatus,closedAt"
_CLOCKS_DIFFER_SECONDS = 60


class BranchPullRequest(Model):
    status: Literal["none", "open", "merged", "closed"] = "none"
    """With `none`, the fields that describe one are null."""
    number: int | None = None
    url: str | None = None
    title: str | None = None
    baseRef: str | None = None
    headRef: str | None = None
    isDraft: bool | None = None
    mergeable: Literal["MERGEABLE", "CONFLICTING", "UNKNOWN"] | None = None
    mergeStateStatus: str | None = None


def read(worktree: Worktree) -> BranchPullRequest:
    done = gh.run("pr", "view", "--json", _FIELDS, cwd=worktree.path)
    if done.code:
        if "no pull requests found" in done.complaint:
            return BranchPullRequest()
        raise gh.failure(done)
    found = jsonio.decode(done.output)
    closed = found["closedAt"] and datetime.fromisoformat(found["closedAt"]).timestamp()
    if found["state"] != "OPEN" and closed and closed < worktree.created_ms / 1000 - _CLOCKS_DIFFER_SECONDS:
        return BranchPullRequest()  # it is of an earlier branch that had this name
    return BranchPullRequest(
        status=found["state"].lower(),
        baseRef=found["baseRefName"],
        headRef=found["headRefName"],
        mergeable=found["mergeable"] or "UNKNOWN",
        **{field: found[field] for field in ("number", "url", "title", "isDraft", "mergeStateStatus")},
    )


def create(worktree: Worktree, title: str, body: str, base: str | None) -> BranchPullRequest:
    """It pushes the branch first."""
    branches.settled(worktree)
    if (existing := read(worktree)).status == "open":
        raise AnnotaskError("conflict", f"Pull request #{existing.number} is already open for this branch.")
    if worktree.git.commit_of("HEAD") == worktree.start:
        raise AnnotaskError("conflict", "The branch has no commits of its own. Commit first.")
    branches.push(worktree)
    options = [f"--title={title}", "--body-file=-", *([f"--base={base}"] if base else [])]
    gh.output("pr", "create", *options, cwd=worktree.path, stdin=body.encode())
    return read(worktree)


def merge(worktree: Worktree) -> BranchPullRequest:
    """Squash it, and keep its branch."""
    found = read(worktree)
    if found.status != "open":
        raise AnnotaskError("conflict", "This branch has no open pull request. Create one first.")
    if found.isDraft:
        raise AnnotaskError("conflict", f"Pull request #{found.number} is a draft. Mark it ready on GitHub.")
    if found.mergeable == "CONFLICTING":
        message = f"Pull request #{found.number} conflicts with {found.baseRef}. Sync, resolve and push."
        raise AnnotaskError("conflict", message)
    gh.output("pr", "merge", str(found.number), "--squash", cwd=worktree.path)
    # So that the work shows as merged. The merge stands even if this fails.
    with suppress(AnnotaskError):
        worktree.git.run("fetch", "--quiet", seconds=gh.SECONDS)
    return read(worktree)
