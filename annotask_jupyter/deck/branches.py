"""Status, commit, push and sync of a worktree's branch."""

from annotask_jupyter.core.errors import AnnotaskError, some
from annotask_jupyter.core.models import Model
from annotask_jupyter.deck.repository import Git
from annotask_jupyter.deck.worktree_model import Files, Worktree, files_of

NO_REMOTE = "This repository has no remote named origin. Add one with `git remote add origin URL`"
_ADVICE = {
    "Please tell me who you are": (
        "git does not know who you are. Set user.name and user.email with `git config --global`."
    ),
    "[rejected]": "The remote's branch has commits that this worktree lacks. Run `git pull --rebase` in it.",
    "terminal prompts disabled": (
        "The remote wants a login, and nobody can type one here. Set up a credential helper "
        "(`gh auth setup-git`) or an SSH key."
    ),
}


class BranchStatus(Model):
    branchName: str
    """`HEAD` when it is on no branch."""
    upstreamBranchName: str | None
    defaultBaseBranchName: str | None
    isDirty: bool
    hasConflicts: bool
    changedFiles: list[str]
    aheadCount: int
    behindCount: int
    """Both counts are against the upstream, and 0 without one."""
    insertedLineCount: int
    deletedLineCount: int
    """Both counts are against HEAD, without untracked files."""
    remoteName: str | None
    unfinished: str | None
    """A rebase, merge, cherry-pick or revert that was begun in the worktree and waits."""


def status(worktree: Worktree) -> BranchStatus:
    git, files = worktree.git, files_of(worktree)
    rows = git.entries("diff", "--numstat", "-z", "--no-renames", "HEAD", "--") if files.changed else []
    counts = [row.split("\t", 2) for row in rows if not row.startswith("-")]
    remote = git.remote()
    return BranchStatus(
        branchName=files.branch or "HEAD",
        upstreamBranchName=files.upstream,
        defaultBaseBranchName=git.default_base(remote, worktree.cut_from),
        isDirty=bool(files.changed),
        hasConflicts=bool(files.conflicted),
        changedFiles=files.changed,
        aheadCount=files.ahead,
        behindCount=files.behind,
        insertedLineCount=sum(int(row[0]) for row in counts),
        deletedLineCount=sum(int(row[1]) for row in counts),
        remoteName=remote,
        unfinished=worktree.unfinished,
    )


def settled(worktree: Worktree) -> Files:
    """Its files, unless somebody is in the midst of something there: that is theirs to finish."""
    files = files_of(worktree)
    if files.conflicted:
        advice = "Resolve them in the worktree and `git add` them."
        raise AnnotaskError("conflict", f"There are conflicts in {some(files.conflicted)}. {advice}")
    if begun := worktree.unfinished:
        advice = f"Run `git {begun} --continue` or `git {begun} --abort` there."
        raise AnnotaskError("conflict", f"A {begun} is under way in the worktree. {advice}")
    if not files.branch:
        raise AnnotaskError("conflict", "The worktree is on no branch. Run `git switch -c NAME` there.")
    return files


def commit(worktree: Worktree, message: str) -> None:
    if not settled(worktree).changed:
        raise AnnotaskError("conflict", "There is nothing to commit.")
    worktree.git.add_all()
    _do(worktree.git, "commit", "--quiet", "--cleanup=whitespace", "--file=-", stdin=message.encode())


def push(worktree: Worktree) -> None:
    git, branch = worktree.git, settled(worktree).branch
    # To its own name, always: a branch may have been made to track `main`.
    tracked = git.ask("config", f"branch.{branch}.remote")
    if not (remote := tracked if tracked not in (None, ".") else git.remote()):
        raise AnnotaskError("conflict", f"{NO_REMOTE}.")
    # A sync rewrites commits. With both flags, only commits that this branch once had can be replaced.
    replacing = ["--force-with-lease", "--force-if-includes"] if branch == worktree.branch else []
    _do(git, "push", "--set-upstream", *replacing, "--", remote, f"refs/heads/{branch}")


def sync(worktree: Worktree, base: str | None) -> None:
    """Rebase on the remote's `base`, or on the local one where the remote has none."""
    git, files = worktree.git, settled(worktree)
    if files.changed:
        raise AnnotaskError("conflict", f"Commit the changes first: {some(files.changed)}.")
    if remote := git.remote():
        _do(git, "fetch", "--quiet", "--", remote)
    elif not base:
        raise AnnotaskError("conflict", f"{NO_REMOTE}, or name a local branch as baseRef.")
    name = base or git.default_base(remote, worktree.cut_from)
    refs = (f"refs/remotes/{remote}/{name}", f"refs/heads/{name}", f"refs/remotes/{name}")
    if not (onto := next(filter(git.commit_of, refs), None)):
        raise AnnotaskError("conflict", f"baseRef: there is no branch {name or 'main'}. Name another.")
    _rebase(worktree, onto)


def _rebase(worktree: Worktree, onto: str) -> None:
    git = worktree.git
    try:
        # With updateRefs, a rebase would move the user's other branches too.
        done = git.run("-c", "rebase.updateRefs=false", "rebase", "--no-autosquash", onto)
        conflicted = files_of(worktree).conflicted if done.code else []
    finally:
        if worktree.unfinished:
            git.output("rebase", "--abort")
    if done.code:
        name = onto.split("/", 2)[2]
        reason = f"both changed the same lines of {some(conflicted)}" if conflicted else done.complaint
        advice = (
            f"It was aborted, and nothing changed. To resolve it, run `git rebase {name}` in the worktree."
        )
        raise AnnotaskError("conflict", f"The rebase on {name} failed: {reason.rstrip('.')}. {advice}")


def _do(git: Git, *args: str, stdin: bytes = b"") -> None:
    if (done := git.run(*args, stdin=stdin)).code:
        advice = next((advice for sign, advice in _ADVICE.items() if sign in done.complaint), None)
        raise AnnotaskError("conflict", advice or f"git {args[0]} failed: {done.complaint}")
