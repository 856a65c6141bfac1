"""The set-up step: gives a worktree what a snapshot omits, in the way that the user has confirmed."""

import os
import shutil
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field

from annotask_jupyter.core import documents, redirection
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.review.history import Check
from annotask_jupyter.workflows.isolation import omissions
from annotask_jupyter.workflows.isolation.omissions import How
from annotask_jupyter.workflows.redacting import known_secrets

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

    setup: Setup | None = None
    """What was carried out. Null if nothing had been confirmed, or if it was cut short."""
    problems: list[str] = Field(default_factory=list)
    command: Check | None = None
    at: int = 0


class _Preparing:
    is_per_folder = True

    def __init__(self, place: Project) -> None:
        self.turn = threading.Lock()
        self.closing = threading.Event()

    def close(self) -> None:
        self.closing.set()
        with self.turn:
            pass


def confirmed(project: Project) -> Setup | None:
    file = project.private / _FILE
    return documents.read_model(file, Setup) if file.exists() else None


def confirm(project: Project, setup: Setup) -> None:
    project.write_private(_FILE, setup)
    project.events.emit("worktree:setup")


def prepared(place: Project) -> Prepared:
    return documents.read_model(place.state / _FILE, Prepared)


def is_under_way(place: Project) -> bool:
    return place.service(_Preparing).turn.locked()


def prepare(place: Project, stop: threading.Event | None = None) -> None:
    """It blocks. A step that fails is recorded, and the rest go ahead."""
    preparing = place.service(_Preparing)

    def should_stop() -> bool:
        return preparing.closing.is_set() or bool(stop and stop.is_set())

    try:
        with preparing.turn:
            if (setup := confirmed(place)) is None or should_stop():
                return
            place.events.emit("worktree:setup")
            done = Prepared(problems=list(_bring_paths(place, setup))[:_PROBLEMS_KEPT])
            if command := setup.command.strip():
                done.command = _run(place, command, should_stop)
            done.setup, done.at = None if should_stop() else setup, now_ms()
            with place.lock():
                documents.write_json(place.state / _FILE, done)
    finally:
        place.events.emit("worktree:setup")


def _bring_paths(place: Project, setup: Setup) -> Iterator[str]:
    """Yields what went wrong."""
    # The choices only pick among what is omitted, so no name in them can lead out of the project.
    try:
        found = omissions.omitted(place.main) if set(setup.paths.values()) - {"skip"} else []
    except AnnotaskError as error:
        yield str(error)
        return
    for path in found:
        how = omissions.choice_for(path, setup.paths)
        try:
            if how != "skip":
                _bring(place.main.root, place.root, path, how)
        except OSError as error:
            reason = error.strerror or str(error)[:300]
            yield f"{path} could not be {'linked' if how == 'link' else 'copied'}: {reason}"


def _bring(root: Path, folder: Path, path: str, how: How) -> None:
    """Nothing that the worktree has is replaced."""
    source, target = root / path, folder / path
    if not Path(os.path.realpath(target.parent)).is_relative_to(os.path.realpath(folder)):
        return
    if os.path.lexists(target):
        if source.is_dir() and target.is_dir() and not target.is_symlink():
            for name in os.listdir(source):
                _bring(root, folder, f"{path}/{name}", how)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    if how == "link":
        target.symlink_to(source)
    else:
        _copy(source, target)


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


def _run(place: Project, command: str, should_stop: Callable[[], bool]) -> Check:
    from annotask_jupyter.review import check_command

    variables = redirection.variables(place) | {"ANNOTASK_SOURCE": str(place.main.root)}
    secrets = known_secrets(place)
    return check_command.run(command, place.root, COMMAND_SECONDS, secrets, should_stop, variables)
