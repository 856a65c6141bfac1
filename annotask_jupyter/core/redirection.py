"""Makes a program that runs in a worktree use the worktree's code, and not the user's folder's."""

import os
import re
import site
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.walk import is_environment


def moved(text: str, root: Path, worktree: Path) -> str:
    """`text` with each path under `root` made the worktree's. An environment stays where it is installed."""

    def move(found: re.Match[str]) -> str:
        folders = (root / folder for folder in Path(f".{found[1]}").parents)
        is_installed = any(is_environment(str(folder)) for folder in folders)
        return found[0] if is_installed else f"{worktree}{found[1]}"

    return re.sub(rf"(?<![\w.-]){re.escape(str(root))}(?![\w.-])((?:/[^\s'\":;]*)?)", move, text)


def variables(place: Project, base: Mapping[str, str] = os.environ) -> dict[str, str]:
    """What to set, on top of `base`, for a program in a worktree. Nothing in the user's own folder."""
    root, worktree = place.main.root, place.root
    if worktree == root:
        return {}
    own = [worktree / folder.relative_to(root) for folder in _editable(root, worktree)]
    inherited = moved(base.get("PYTHONPATH", ""), root, worktree)
    found = {"PYTHONPATH": os.pathsep.join(dict.fromkeys(filter(None, (*map(str, own), inherited))))}
    if any(link.is_symlink() for link in _environments(worktree)):
        found["UV_NO_SYNC"] = "1"  # or `uv run` would point the user's environment at the worktree
    return {name: value for name, value in found.items() if value}


def _environments(worktree: Path) -> list[Path]:
    return [mark.parent for pattern in ("*", "*/*") for mark in worktree.glob(f"{pattern}/pyvenv.cfg")]


def _editable(root: Path, worktree: Path) -> Iterator[Path]:
    """The folders of the project that `pip install -e` has put on an import path."""
    libraries = [Path(folder) for folder in (*site.getsitepackages(), site.getusersitepackages())]
    libraries += (found for one in _environments(worktree) for found in one.glob("lib/*/site-packages"))
    for library in libraries:
        for name in _named_in(library):
            if os.path.isabs(name) and (folder := Path(os.path.realpath(name))).is_relative_to(root):
                yield folder


def _named_in(library: Path) -> Iterator[str]:
    for file in library.glob("*.pth"):
        with suppress(OSError):
            yield from file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    # Some installers write an import hook and no path. The import path is asked before a hook.
    for file in library.glob("*.dist-info/direct_url.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            if (origin := jsonio.decode(file.read_bytes()))["dir_info"]["editable"]:
                yield unquote(urlsplit(origin["url"]).path)
