"""Second checkouts of the user's repository, in the private folder. Every function here may block."""

import re
import shutil
import threading
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from weakref import WeakValueDictionary

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.locking import Hold, WriteLock
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.names import safe_name
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import recovery
from annotask_jupyter.deck.repository import Git
from annotask_jupyter.deck.worktree_model import Worktree as Worktree

BRANCH_PREFIX = "octogent/"
CHANGED = "terminal-worktrees-changed"
_UNFINISHED = ".new"
# The name is shown in commands to copy, so it holds nothing that a shell would read.
_NOT_IN_A_BRANCH = re.compile(r"[^\w.-]|\.lock$|\.$")


class _Locks:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._locks: WeakValueDictionary[str, WriteLock] = WeakValueDictionary()
        self._guard = threading.Lock()

    def named(self, name: str) -> WriteLock:
        with self._guard:
            return self._locks.setdefault(name, WriteLock(_notes(self._project) / name, self._prepare))

    def _prepare(self) -> None:
        self._project.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        _notes(self._project).mkdir(exist_ok=True)


def lock(project: Project, worktree_id: str) -> WriteLock:
    """One change to a worktree at a time."""
    return project.service(_Locks).named(f"{_checked(worktree_id)}.lock")


def find(project: Project, worktree_id: str) -> Worktree | None:
    note = _note(project, worktree_id)
    return documents.read_model(note, Worktree) if note.exists() else None


def get(project: Project, worktree_id: str) -> Worktree:
    if worktree := find(project, worktree_id):
        return worktree
    raise AnnotaskError("not_found", f"There is no worktree {worktree_id}.")


def listed(project: Project) -> list[Worktree]:
    """Oldest first."""
    found = (find(project, note.stem) for note in _notes(project).glob("[!.]*.json"))
    return sorted(filter(None, found), key=lambda worktree: worktree.created_ms)


def is_taken(project: Project, worktree_id: str) -> bool:
    return _note(project, worktree_id).exists() or _path(project, worktree_id).exists()


def create(
    project: Project, worktree_id: str, base: str | None = None, *, task_id: str | None = None
) -> Worktree:
    """A checkout of `base`, or of HEAD, on a new branch."""
    git, path = Git(project.root), _path(project, worktree_id)
    prefix, start = _starting_point(git, base)
    mark = _notes(project) / f"{path.name}{_UNFINISHED}"
    with lock(project, worktree_id), ExitStack() as stack:
        # git trips over a worktree that another git is just registering. The slow part can overlap.
        with _registry(project):
            _clear_unfinished(project)
            if is_taken(project, worktree_id):
                raise AnnotaskError(
                    "validation_failed", f"worktreeId: {worktree_id} exists. Choose another id."
                )
            branch = _free_branch(git, path.name)
            mark.write_text(branch, encoding="utf-8")
            (making := Hold(mark)).take()
            stack.callback(making.release)
            git.output("worktree", "add", "--quiet", "--no-checkout", "-b", branch, path, start)
        try:
            Git(path).output("-c", "checkout.workers=0", "reset", "--hard", "-q", "--no-recurse-submodules")
            worktree = Worktree(
                id=path.name,
                path=path.resolve(),
                folder=path.resolve() / prefix,
                branch=branch,
                git_dir=Path(Git(path).text("rev-parse", "--absolute-git-dir")),
                start=start,
                cut_from=git.branch(),
                created_ms=now_ms(),
                task_id=task_id,
            )
            worktree.folder.mkdir(parents=True, exist_ok=True)
            documents.write_json(_note(project, worktree_id), worktree.model_dump(mode="json"))
        except (AnnotaskError, OSError):
            _destroy(project, path, branch)
            raise
        with _registry(project):
            making.remove()
    project.events.emit(CHANGED, {})
    return worktree


def check_repository(project: Project) -> None:
    """Refuse now what `create` would refuse later."""
    _starting_point(Git(project.root), None)


def check_removable(project: Project, worktree: Worktree) -> None:
    if (work := recovery.unsaved(project, worktree, fetch=True)).exists:
        advice = "Commit and merge the work, or delete with force, which keeps it under a recovery ref."
        raise AnnotaskError("conflict", f"The worktree {worktree.id} has {work.in_words()}. {advice}")


def remove(
    project: Project, worktree_id: str, force: bool = False, *, is_saved: bool = False
) -> recovery.Recovery | None:
    """Remove it and its branch. Uncommitted or unmerged work refuses, or with `force` is kept first.

    `is_saved` says that the caller has its files and needs no ref. Ignored results are kept in any case.
    """
    if not find(project, worktree_id):
        return None
    with lock(project, worktree_id):
        if not (worktree := find(project, worktree_id)):
            return None
        if not (force or is_saved):
            check_removable(project, worktree)
        work = recovery.unsaved(project, worktree) if force and not is_saved else None
        kept = recovery.keep(project, worktree, work)
        _destroy(project, worktree.path, worktree.branch if worktree.git_dir.is_dir() else None)
        _note(project, worktree_id).unlink()
    project.events.emit(CHANGED, {})
    return kept


def _checked(worktree_id: str) -> str:
    try:
        return safe_name(worktree_id)
    except ValueError as problem:
        raise AnnotaskError("validation_failed", f"worktreeId: {problem}") from None


def _notes(project: Project) -> Path:
    return project.private / "worktree-notes"


def _note(project: Project, worktree_id: str) -> Path:
    return _notes(project) / f"{_checked(worktree_id)}.json"


def _path(project: Project, worktree_id: str) -> Path:
    return project.private / "worktrees" / _checked(worktree_id)


def _registry(project: Project) -> WriteLock:
    return project.service(_Locks).named(".lock")


def _starting_point(git: Git, base: str | None) -> tuple[str, str]:
    """Where the project lies in its repository, and the commit."""
    place = git.run("rev-parse", "--show-prefix")
    if place.code:
        reason = place.complaint
        if "not a git repository" in reason:
            reason = f"{git.folder} is not in one. Run `git init` there and commit, or do without one."
        raise AnnotaskError("validation_failed", f"A worktree needs a git repository: {reason}")
    if not (start := git.commit_of(base or "HEAD")):
        no_commits = "A worktree starts from a commit, and this repository has none. Commit your files first."
        raise AnnotaskError("validation_failed", f"base: there is no commit {base}" if base else no_commits)
    return place.text, start


def _free_branch(git: Git, worktree_id: str) -> str:
    """A branch of that name, here or on a remote, is someone's earlier work."""
    patterns = (f"refs/heads/{BRANCH_PREFIX}", f"refs/remotes/*/{BRANCH_PREFIX}**")
    refs = git.text("for-each-ref", "--format=%(refname)", *patterns).casefold().splitlines()
    taken = {ref.partition(BRANCH_PREFIX)[2].partition("/")[0] for ref in refs}
    stem = _NOT_IN_A_BRANCH.sub("-", worktree_id)
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return BRANCH_PREFIX + next(name for name in names if name.casefold() not in taken)


def _clear_unfinished(project: Project) -> None:
    """Under the registry's lock. A mark that nobody holds is of a checkout that nobody was ever given."""
    git = Git(project.root)
    for mark in _notes(project).glob(f"*{_UNFINISHED}"):
        if Hold(mark).is_taken():
            continue
        if not _note(project, mark.stem).exists():
            shutil.rmtree(path := _path(project, mark.stem), ignore_errors=True)
            git.run("worktree", "remove", "--force", "--force", path)
            git.run("branch", "--delete", "--", mark.read_text(encoding="utf-8"))  # only if it is merged
        mark.unlink()


def _destroy(project: Project, path: Path, branch: str | None) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(path)
    if branch:
        git = Git(project.root)
        with _registry(project):
            git.output("worktree", "remove", "--force", "--force", path)
            git.run("branch", "--delete", "--force", branch)  # refused if the user has checked it out
