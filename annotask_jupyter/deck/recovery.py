"""What removing a worktree would destroy, and keeping it: in a ref, or in a folder where git cannot."""

import filecmp
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from annotask_jupyter.core.errors import AnnotaskError, some
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import STORE_NAME, Project
from annotask_jupyter.deck.merged import unmerged_commits
from annotask_jupyter.deck.repository import Git
from annotask_jupyter.deck.worktree_model import Worktree, files_of

REFS = "refs/annotask/recovered/"
_FETCH_SECONDS = 15
_REBUILT = re.compile(
    r"node_modules|__pycache__|\.ipynb_checkpoints|\.(pytest|mypy|ruff)_cache|\.tox|\.next|\.nuxt|\.svelte-kit"
    rf"|\.DS_Store|.*\.egg-info|.*\.pyc|{re.escape(STORE_NAME)}"
)
# The user may have set no identity, and that must not stand in the way of keeping their work.
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Annotask"), ("EMAIL", "annotask@localhost"))
}


class UnsavedWork(Model):
    uncommittedFiles: list[str]
    unmergedCommitCount: int

    @property
    def exists(self) -> bool:
        return bool(self.uncommittedFiles or self.unmergedCommitCount)

    def in_words(self) -> str:
        count = self.unmergedCommitCount
        parts = [f"uncommitted changes ({some(self.uncommittedFiles)})"] if self.uncommittedFiles else []
        parts += [f"{count} unmerged commit{'s' * (count > 1)}"] if count else []
        return " and ".join(parts)


class Recovery(Model):
    """What was kept of a removed worktree."""

    name: str
    ref: str | None = None
    """A commit of its files, on top of its own commits."""
    folder: str | None = None
    """Its files that git does not keep: ignored ones, and repositories inside it."""


def unsaved(project: Project, worktree: Worktree, *, fetch: bool = False) -> UnsavedWork:
    """With `fetch`, a pushed branch that seems unmerged is checked against the remote's news."""
    git = Git(project.root)
    changed = files_of(worktree).changed if worktree.is_whole else []
    if not worktree.git_dir.is_dir():
        return UnsavedWork(uncommittedFiles=changed, unmergedCommitCount=0)
    count = _unmerged(git, worktree)
    if count and fetch and not changed and (remote := git.ask("config", f"branch.{worktree.branch}.remote")):
        with suppress(AnnotaskError):
            git.run("fetch", "--quiet", "--", remote, seconds=_FETCH_SECONDS)
        count = _unmerged(git, worktree)
    return UnsavedWork(uncommittedFiles=changed, unmergedCommitCount=count)


def keep(project: Project, worktree: Worktree, work: UnsavedWork | None) -> Recovery | None:
    """Call it just before the folder is removed: some files are moved out of it."""
    name = f"{worktree.branch.rpartition('/')[2]}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"[:-3]
    folder = _folders(project) / name
    inner = _inner_repositories(worktree) if worktree.is_whole else []
    ref = REFS + name if work and work.exists else None
    if ref:
        # The empty old value makes git refuse to replace a ref.
        Git(project.root).output("update-ref", ref, _commit_all(project, worktree, inner), "")
    if worktree.is_whole:
        for path in (*map(Path, inner), *ignored_work(project, worktree, has_ref=bool(ref))):
            _move(worktree.path / path, folder / path)
        _move(worktree.git_dir / "modules", folder / ".git-modules")
    else:
        _move(worktree.path, folder)
    kept = Recovery(name=name, ref=ref, folder=str(folder) if folder.exists() else None)
    return kept if kept.ref or kept.folder else None


def listed(project: Project) -> list[Recovery]:
    refs = (Git(project.root).ask("for-each-ref", "--format=%(refname)", REFS) or "").splitlines()
    found = {(name := ref.removeprefix(REFS)): Recovery(name=name, ref=ref) for ref in refs}
    for folder in _folders(project).glob("*"):
        found.setdefault(folder.name, Recovery(name=folder.name)).folder = str(folder)
    return [found[name] for name in sorted(found)]


def discard(project: Project, name: str) -> None:
    kept = next((one for one in listed(project) if one.name == name), None)
    if not kept:
        raise AnnotaskError("not_found", f"name: nothing is kept as {name}")
    if kept.ref:
        Git(project.root).output("update-ref", "-d", kept.ref)
    if kept.folder:
        shutil.rmtree(kept.folder)


def _folders(project: Project) -> Path:
    return project.private / "recovered"


def _tips(git: Git, worktree: Worktree) -> list[str]:
    """The commits that only this worktree holds on to. Another branch that it switched to stays."""
    tips = [git.commit_of(f"refs/heads/{worktree.branch}")]
    own = Git(git.folder, worktree.git_dir)
    if not own.branch():
        tips.append(own.commit_of("HEAD"))
    return [tip for tip in dict.fromkeys(tips) if tip]


def _unmerged(git: Git, worktree: Worktree) -> int:
    if not (tips := [tip for tip in _tips(git, worktree) if tip != worktree.start]):
        return 0
    bases = {worktree.cut_from, git.default_base(git.remote(), worktree.cut_from), git.branch()} - {
        None,
        worktree.branch,
    }
    refs = [f"refs/{place}/{base}" for base in bases for place in ("heads", "remotes/*")]
    targets = git.text("for-each-ref", "--format=%(objectname)", *refs).split() if refs else []
    return max(unmerged_commits(git, tip, worktree.start, sorted(set(targets))) for tip in tips)


def _commit_all(project: Project, worktree: Worktree, inner: list[str]) -> str:
    git = Git(project.root).using(**_IDENTITY)
    parents = _tips(git, worktree)

    def commit(tree: str, message: str) -> str:
        ancestry = [part for parent in dict.fromkeys(parents) for part in ("-p", parent)]
        return git.text("commit-tree", "--no-gpg-sign", *ancestry, "-m", message, tree)

    if not worktree.is_whole:
        return commit(f"{parents[-1]}^{{tree}}", f"The commits of worktree {worktree.id}")
    head = worktree.git.commit_of("HEAD")
    parents = [head, *parents] if head else parents
    with TemporaryDirectory() as scratch:
        index = Path(scratch, "index")
        with suppress(FileNotFoundError):
            shutil.copy2(worktree.git_dir / "index", index)
        own = worktree.git.using(GIT_INDEX_FILE=str(index))
        staged = own.ask("write-tree")  # it has no answer in the midst of a conflict
        own.add_all(*(f":(exclude,literal){path}" for path in inner))
        tree = own.text("write-tree")
    if staged not in (None, tree, own.ask("rev-parse", "HEAD^{tree}")):
        parents.append(commit(str(staged), f"What was staged in worktree {worktree.id}"))
    return commit(tree, f"The files of worktree {worktree.id} when it was removed")


def _inner_repositories(worktree: Worktree) -> list[str]:
    """Clones and submodules, of which a commit would hold only a pointer."""
    others = worktree.git.entries("ls-files", "-z", "--others", "--exclude-standard")
    folders = [path.removesuffix("/") for path in others if path.endswith("/")]
    return [
        path for path in folders + _submodules(worktree) if os.path.lexists(worktree.path / path / ".git")
    ]


def _submodules(worktree: Worktree) -> list[str]:
    staged = worktree.git.entries("ls-files", "-z", "--stage")
    return [entry.partition("\t")[2] for entry in staged if entry.startswith("160000")]


def ignored_work(project: Project, worktree: Worktree, *, has_ref: bool) -> list[Path]:
    """Ignored files, such as results, but for caches, environments, links and copies of the user's own."""
    depth = len(worktree.folder.relative_to(worktree.path).parts)
    top = (project.root, *project.root.parents)[depth]

    def walk(path: Path) -> Iterator[Path]:
        found = worktree.path / path
        if found.is_symlink() or any(map(_REBUILT.fullmatch, path.parts)):
            return
        if found.is_file():
            if not ((top / path).is_file() and filecmp.cmp(found, top / path)):
                yield path
        elif found.is_dir() and not any((found / sign).exists() for sign in ("pyvenv.cfg", "conda-meta")):
            for name in os.listdir(found):
                yield from walk(path / name)

    ignored = worktree.git.entries(
        "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
    )
    # git does not look into a submodule that it has not checked out, and a task's has the user's files.
    ignored += [path for path in _submodules(worktree) if not os.path.lexists(worktree.path / path / ".git")]
    # A file can be both tracked and ignored. No snapshot holds it then.
    if not has_ref and (both := worktree.git.entries("ls-files", "-z", "-c", "-i", "--exclude-standard")):
        ignored += sorted({*both} & {*files_of(worktree).changed})
    return [path for entry in ignored for path in walk(Path(entry))]


def _move(source: Path, target: Path) -> None:
    if os.path.lexists(source):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)
