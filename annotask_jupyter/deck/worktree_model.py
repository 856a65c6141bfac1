"""A worktree as it is recorded, and what git says of its files."""

from dataclasses import dataclass, field
from pathlib import Path

from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.deck.repository import Git

_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# In `git status --porcelain=v2`, by the kind of entry.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class Worktree(Model):
    id: str
    path: Path
    """The top of the checkout."""
    folder: Path
    """The project's folder in it: `path`, unless the project is a subfolder of its repository."""
    branch: str
    git_dir: Path
    start: str
    """The commit that it was made at."""
    cut_from: str | None
    """The branch that the user was on."""
    created_ms: int
    task_id: str | None = None
    """The task that it belongs to. Only that task's review ends it."""

    @property
    def git(self) -> Git:
        return Git(self.path, self.git_dir)

    @property
    def is_whole(self) -> bool:
        return self.path.is_dir() and self.git_dir.is_dir()

    @property
    def unfinished(self) -> str | None:
        """The git command that somebody began here, and that waits to be continued."""
        return next((name for file, name in _UNFINISHED.items() if (self.git_dir / file).exists()), None)


@dataclass
class Files:
    branch: str | None = None
    upstream: str | None = None
    ahead: int = 0
    behind: int = 0
    changed: list[str] = field(default_factory=list)
    conflicted: list[str] = field(default_factory=list)


def _needs_refresh(worktree: Worktree) -> bool:
    """git reads again every file that is as new as the index, until the index is written in a later second.

    We let it do that once. At other times its lock could fail a git command of the agent's.
    """
    index = worktree.git_dir / "index"
    is_untouched = index.exists() and index.stat().st_mtime_ns // 1_000_000 <= worktree.created_ms
    return is_untouched and now_ms() > worktree.created_ms + 1000


def files_of(worktree: Worktree) -> Files:
    options = ("--branch", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
    files = Files()
    git = worktree.git.using(GIT_OPTIONAL_LOCKS="1") if _needs_refresh(worktree) else worktree.git
    for entry in git.entries("status", "--porcelain=v2", "-z", *options):
        match entry.split(" ", _FIELDS_BEFORE_PATH.get(entry[0], -1)):
            case ["#", "branch.head", name] if name != "(detached)":
                files.branch = name
            case ["#", "branch.upstream", name]:
                files.upstream = name
            case ["#", "branch.ab", ahead, behind]:
                files.ahead, files.behind = int(ahead), -int(behind)
            case [kind, *_, path] if kind != "#":
                shown = path.encode(errors="surrogateescape").decode(errors="replace")
                files.changed.append(shown)
                if kind == "u":
                    files.conflicted.append(shown)
    files.changed = sorted(set(files.changed))
    return files
