"""Which project a session's working folder belongs to."""

import os
from contextlib import suppress
from pathlib import Path

from annotask_jupyter.core.project import Project, nearest_project, private_folders

NO_FOLDER = "unknown"
REMOVED_WORKTREES = "removed worktrees"


def _in_main_checkout(folder: Path) -> Path:
    """For a folder in a git worktree, its counterpart in the repository's own folder."""
    for top in (folder, *folder.parents):
        if os.path.isdir(top / ".git"):
            break
        with suppress(OSError, ValueError):
            if os.path.isfile(top / ".git"):
                link = (top / ".git").read_text(encoding="utf-8").removeprefix("gitdir:").strip()
                admin = Path(os.path.realpath(top / link))
                if admin.parent.name == "worktrees":
                    common = admin.parent.parent
                    return (common.parent if common.name == ".git" else common) / folder.relative_to(top)
    return folder


def shown(folder: Path) -> str:
    home = os.path.realpath(Path.home())
    name = Path("~", folder.relative_to(home)) if folder.is_relative_to(home) else folder
    return os.fsencode(name).decode(errors="replace")


class Places:
    """As seen from one project. Answers are kept, so they outlast a worktree's removal."""

    def __init__(self, project: Project) -> None:
        self._root = project.root
        self._home = Path(os.path.realpath(Path.home()))
        self._private = Path(os.path.realpath(private_folders()))
        self._own_worktrees = Path(os.path.realpath(project.private / "worktrees"))
        self._known: dict[str, tuple[str, bool]] = {}

    def of(self, cwd: str) -> tuple[str, bool]:
        """The project's name, and whether the folder is in ours or in one of its worktrees."""
        if cwd not in self._known:
            is_path = os.path.isabs(cwd) and "\0" not in cwd
            self._known[cwd] = (
                self._find(Path(os.path.realpath(cwd))) if is_path else (cwd or NO_FOLDER, False)
            )
        return self._known[cwd]

    def _find(self, folder: Path) -> tuple[str, bool]:
        if folder.is_relative_to(self._own_worktrees):
            return shown(self._root), True
        main = _in_main_checkout(folder)
        if main.is_relative_to(self._private):
            return REMOVED_WORKTREES, False
        is_ours = folder.is_relative_to(self._root) or main.is_relative_to(self._root)
        project = nearest_project(main, stop=self._root) or (self._root if is_ours else main)
        # A home folder may be a repository, or a server's root, without all in it being one project.
        return shown(main if self._home.is_relative_to(project) else project), is_ours
