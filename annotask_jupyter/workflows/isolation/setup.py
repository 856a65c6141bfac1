"""The set-up step: gives a worktree what a snapshot omits, in the way that the user has confirmed."""

import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from pydantic import Field

from annotask_jupyter.core import documents, redirection
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import secrets_in
from annotask_jupyter.core.walk import TooManyFiles, walk
from annotask_jupyter.review.history import Check
from annotask_jupyter.review.snapshots import MAX_FILES
from annotask_jupyter.workflows.isolation import omissions
from annotask_jupyter.workflows.isolation.omissions import How

COMMAND_SECONDS = 900
_FILE = "worktree-setup.json"
_PROBLEMS_KEPT = 20


class Setup(Model):
    paths: dict[Annotated[str, Field(max_length=4096)], How] = Field(default_factory=dict, max_length=20_000)
    """For each path that a snapshot omits, how a worktree gets it. One that is not named is left out."""
    command: str = Field(default="", max_length=8000)
    """A line for a shell, run in each new worktree once the paths are there."""


class Prepared(Model):
    """How one worktree's set-up went."""

    provided: list[str] = Field(default_factory=list)
    """What set-up put there. It is never part of the task's changes."""
    problems: list[str] = Field(default_factory=list)
    command: Check | None = None
    setup: Setup | None = None
    """What was carried out. Null if nothing had been confirmed, or if it is not over."""


class _Preparing:
    def __init__(self, project: Project) -> None:
        self.folders: set[Path] = set()
        self.changed = threading.Condition()
        self.closing = threading.Event()

    @contextmanager
    def alone(self, folder: Path) -> Iterator[None]:
        with self.changed:
            self.changed.wait_for(lambda: folder not in self.folders)
            self.folders.add(folder)
        try:
            yield
        finally:
            with self.changed:
                self.folders.remove(folder)
                self.changed.notify_all()

    def close(self) -> None:
        self.closing.set()


def confirmed(project: Project) -> Setup | None:
    file = project.private / _FILE
    return documents.read_model(file, Setup) if file.exists() else None


def confirm(project: Project, setup: Setup) -> None:
    project.write_private(_FILE, setup)


def _record(project: Project, folder: Path) -> Path:
    return project.private / "worktree-setup" / f"{folder.name}.json"


def prepared(project: Project, folder: Path) -> Prepared:
    return documents.read_model(_record(project, folder), Prepared)


def is_under_way(project: Project, folder: Path) -> bool:
    return folder in project.service(_Preparing).folders


def provided(project: Project, folder: Path) -> set[str]:
    return set(prepared(project, folder).provided)


def problems(project: Project, folder: Path) -> list[str]:
    done = prepared(project, folder)
    failed = done.command and done.command.state != "passed"
    return [*done.problems, *(["The set-up command failed."] if failed else [])]


def forget(project: Project, folder: Path) -> None:
    _record(project, folder).unlink(missing_ok=True)


def prepare(
    project: Project, folder: Path, *, again: bool = False, stop: threading.Event | None = None
) -> None:
    """It blocks, and does nothing a second time. A step that fails is recorded, and the rest go ahead."""
    preparing = project.service(_Preparing)

    def should_stop() -> bool:
        return preparing.closing.is_set() or bool(stop and stop.is_set())

    try:
        with preparing.alone(folder):
            setup, before = confirmed(project), prepared(project, folder)
            if setup is None or (before.setup and not again):
                return
            project.events.emit("worktree:setup")
            done = Prepared(provided=before.provided)
            try:
                _bring_paths(project, folder, setup, done)
                if setup.command.strip():
                    _run_command(project, folder, setup.command.strip(), done, should_stop)
                done.setup = None if should_stop() else setup
            finally:
                done.provided = sorted(set(done.provided))
                del done.problems[_PROBLEMS_KEPT:]
                documents.write_json(_record(project, folder), done)
    finally:
        project.events.emit("worktree:setup")


def _bring_paths(project: Project, folder: Path, setup: Setup, done: Prepared) -> None:
    # The choices only pick among what is omitted, so no name in them can lead out of the project.
    try:
        found = omissions.omitted(project) if set(setup.paths.values()) - {"skip"} else []
    except AnnotaskError as error:
        found, done.problems = [], [str(error)]
    for path in found:
        how = setup.paths.get(path) or setup.paths.get(omissions.pattern_of(path), "skip")
        try:
            if how != "skip":
                done.provided += _bring(project.root, folder, path, how)
        except OSError as error:
            reason = error.strerror or str(error)[:300]
            done.problems.append(f"{path} could not be {'linked' if how == 'link' else 'copied'}: {reason}")


def _bring(root: Path, folder: Path, path: str, how: How) -> Iterator[str]:
    """Nothing that the worktree has is replaced."""
    source, target = root / path, folder / path
    if not Path(os.path.realpath(target.parent)).is_relative_to(os.path.realpath(folder)):
        return
    if os.path.lexists(target):
        if source.is_dir() and target.is_dir() and not target.is_symlink():
            for name in os.listdir(source):
                yield from _bring(root, folder, f"{path}/{name}", how)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    if how == "link":
        target.symlink_to(source)
    else:
        _copy(source, target)
    yield path


def _copy(source: Path, target: Path) -> None:
    """It appears whole or not at all. Links stay links, so a workspace's packages are the worktree's."""
    partial = target.with_name(f"{documents.TEMP_PREFIX}set-up")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        partial.mkdir()
        if source.is_dir():
            shutil.copytree(source, partial / target.name, symlinks=True)
        else:
            shutil.copy2(source, partial / target.name)
        (partial / target.name).rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _run_command(
    project: Project, folder: Path, command: str, done: Prepared, should_stop: Callable[[], bool]
) -> None:
    from annotask_jupyter.review import check_command

    before = _entries(folder)
    variables = redirection.variables(project.root, folder) | {"ANNOTASK_SOURCE": str(project.root)}
    done.command = check_command.run(
        command, folder, COMMAND_SECONDS, secrets_in(os.environ), should_stop, variables
    )
    # A new folder stands for its contents only if snapshots skip it: the agent may add files to any other.
    done.provided += _entries(folder) - before


def _entries(folder: Path) -> set[str]:
    try:
        listing = walk(folder, MAX_FILES)
    except TooManyFiles:
        return set()
    return {*listing.files, *listing.left_out}
