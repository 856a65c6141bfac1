"""What a snapshot leaves out of a project, and how a worktree should probably get it."""

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Literal

from annotask_jupyter.core import paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.walk import is_environment
from annotask_jupyter.review.snapshots import Snapshots, Unavailable, size_limit

How = Literal["copy", "link", "skip"]
Kind = Literal["python", "packages", "settings", "data", "output"]

COPIED_BYTES = 64 * 1024 * 1024
_COPIED_FILES = 2000
_LISTED_APART = 3
_OUTPUT = re.compile(
    r"dist|build|out|target|htmlcov|coverage|\.coverage|logs?|tmp|test-results|wandb|mlruns"
    r"|\.(?:next|nuxt|svelte-kit|astro|turbo|vite|tox|nox|hypothesis|idea|vscode|claude|codex|octogent)"
    r"|.*(?:[._-]cache|\.egg-info|\.log|\.py[co]|\.sw[op]|\.tsbuildinfo|\.pid|~)"
)


class Omission(Model):
    path: str
    """A file, a folder, or `folder/*.ext` for many of a kind."""
    kind: Kind
    count: int
    how: How


def omitted(project: Project) -> list[str]:
    """Never a folder of logins. A folder stands for all that is under it."""
    try:
        listing = project.service(Snapshots).survey()
    except Unavailable as reason:
        raise AnnotaskError("conflict", str(reason)) from None
    limit, logins = size_limit(listing), paths.logins_under(project.root)
    large = (path for path, found in listing.files.items() if found.st_size > limit)
    left_out = (
        path
        for path, (reason, _) in listing.left_out.items()
        if reason not in ("private", "unreadable")
        if not any(login.startswith(f"{project.root / path}/") for login in logins)
    )
    return sorted({*left_out, *(path for path in large if not path.lower().endswith(".ipynb"))})


def any_needed(project: Project) -> bool:
    return any(_kind(project.root, path) != "output" for path in omitted(project))


def pattern_of(path: str) -> str:
    name = PurePosixPath(path)
    return str(name.with_name(f"*{name.suffix}"))


def choice_for(path: str, chosen: Mapping[str, How]) -> How:
    return chosen.get(path) or chosen.get(pattern_of(path), "skip")


def survey(project: Project, chosen: Mapping[str, How] | None) -> list[Omission]:
    """With what has been chosen for each, or until then with a suggestion."""
    found, alike, known = [], defaultdict(list), chosen or {}
    for path in omitted(project):
        kind = _kind(project.root, path)
        has_ending = bool(PurePosixPath(path).suffix)
        is_plain = kind in ("data", "output") if has_ending else kind == "data" and "/" in path
        alike[pattern_of(path) if is_plain and path not in known else path, kind].append(path)
    for (pattern, kind), members in alike.items():
        is_group = len(members) > _LISTED_APART or pattern in known
        for name, group in [(pattern, members)] if is_group else [(path, [path]) for path in members]:
            how = _suggest(project.root, group, kind) if chosen is None else choice_for(name, chosen)
            found.append(Omission(path=name, kind=kind, count=len(group), how=how))
    return sorted(found, key=lambda one: (one.kind == "output", one.path))


def suggested_command(root: Path, found: list[Omission]) -> str:
    """uv installs the project itself into its environment, so a worktree needs its own."""
    homes = (PurePosixPath(one.path).parent for one in found if _is_made_by_uv(root / one.path))
    return " && ".join(
        f"uv sync --project {shlex.quote(f'./{home}')}" if home.name else "uv sync" for home in homes
    )


def _is_made_by_uv(folder: Path) -> bool:
    return folder.name == ".venv" and folder.with_name("uv.lock").exists()


def _kind(root: Path, path: str) -> Kind:
    name = PurePosixPath(path).name
    if _OUTPUT.fullmatch(name):
        return "output"
    if is_environment(str(root / path)):
        return "packages" if name == "node_modules" else "python"
    return "settings" if paths.is_secret(path) else "data"


def _suggest(root: Path, group: list[str], kind: Kind) -> How:
    """Data is never linked unasked, since what is written through a link changes the user's own files."""
    if kind == "output" or _is_made_by_uv(root / group[0]):
        return "skip"
    # A Python environment holds its own path. Bundlers refuse, or write their caches to, a linked folder.
    if kind != "data":
        return "link" if kind == "python" else "copy"
    return "copy" if _is_small([root / path for path in group]) else "skip"


def _is_small(pending: list[Path]) -> bool:
    size = count = 0
    try:
        while pending and size <= COPIED_BYTES and count <= _COPIED_FILES:
            if (path := pending.pop()).is_dir():
                pending += (path / name for name in os.listdir(path))
            elif path.exists():
                size += path.stat().st_size
            count += 1
    except OSError:
        return False
    return size <= COPIED_BYTES and count <= _COPIED_FILES
