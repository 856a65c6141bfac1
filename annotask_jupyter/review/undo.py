"""Takes changes out of the working folder, or puts them back, around whatever was edited since."""

import os
import secrets
import stat
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError, explained
from annotask_jupyter.core.models import Model
from annotask_jupyter.review import merge
from annotask_jupyter.review.changes import Change, Edit
from annotask_jupyter.review.history import Step
from annotask_jupyter.review.merge import Conflict, Content
from annotask_jupyter.review.snapshots import read_content

Modes = tuple[int | None, int | None]


class Outcome(Model):
    reverted: list[str] = Field(default_factory=list)
    conflicts: list[str] = Field(default_factory=list)
    """Files that were left exactly as they are."""
    reasons: dict[str, str] = Field(default_factory=dict)
    """Why, for each conflict."""
    unattributed: list[str] = Field(default_factory=list)
    """Files that still have changes which may be someone else's. Name them to undo those too."""


@dataclass
class Plan:
    edits: dict[str, Edit] = field(default_factory=dict)
    """Each file, as it is and as it would be."""
    conflicts: dict[str, str] = field(default_factory=dict)

    def refuse(self, path: str, error: Conflict | OSError) -> None:
        self.conflicts[path] = str(error if isinstance(error, Conflict) else explained(error))


def parents_of(paths: list[str]) -> set[str]:
    return {str(parent) for path in paths for parent in PurePosixPath(path).parents[:-1]}


def folder_modes(steps: list[Step], *, backwards: bool) -> dict[str, Modes]:
    """Each folder's mode now and the mode it should get. None means absent."""
    modes: dict[str, Modes] = {}
    for step in steps:
        before, after = (version[1] if version else None for version in (step.before, step.after))
        modes[step.path] = modes.get(step.path, (before, None))[0], after
    return {path: pair[::-1] if backwards else pair for path, pair in modes.items() if pair[0] != pair[1]}


class WorkingFolder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def replay(self, changes: list[Change], folders: dict[str, Modes], *, backwards: bool) -> Outcome:
        return self.carry_out(self.plan(changes, folders, backwards=backwards), folders)

    def plan(self, changes: list[Change], folders: dict[str, Modes], *, backwards: bool) -> Plan:
        plan = Plan()
        self._set_folder_modes(folders, opening=True)
        for change in changes:
            try:
                target = current = self.read(change.path)
                for before, after in reversed(change.edits) if backwards else change.edits:
                    target = merge.apply(
                        change.path, target, *((after, before) if backwards else (before, after))
                    )
                plan.edits[change.path] = current, target
            except (Conflict, OSError) as error:
                plan.refuse(change.path, error)
        return plan

    def carry_out(self, plan: Plan, folders: dict[str, Modes]) -> Outcome:
        # Removals come first: a file may be going where a folder is now, or the other way round.
        for removing in (True, False):
            for path, (current, target) in plan.edits.items():
                try:
                    if target != current and (target is None) == removing:
                        self._write(path, target)
                except (Conflict, OSError) as error:
                    plan.refuse(path, error)
            if removing:
                self.move_folders(folders)
        self._set_folder_modes(folders, opening=False)
        reverted = [path for path in plan.edits if path not in plan.conflicts]
        return Outcome(reverted=reverted, conflicts=sorted(plan.conflicts), reasons=plan.conflicts)

    def clear_drafts(self, paths: list[str]) -> None:
        """Remove what a writer that was killed left beside these files."""
        for folder in {place.parent for path in paths if (place := self._locate(path))}:
            for draft in folder.glob(f"{documents.TEMP_PREFIX}*"):
                with suppress(OSError):
                    draft.unlink()

    def put(self, contents: dict[str, Content | None]) -> None:
        """Write them, whatever is there."""
        for path, content in contents.items():
            try:
                self._write(path, content)
            except Conflict as reason:
                raise AnnotaskError("conflict", f"{self._root / path} cannot be written: {reason}.") from None

    def obstacle(self, path: str, leaving: set[str]) -> str | None:
        """What would keep `path` from being written, once the files in `leaving` have gone."""
        relative = PurePosixPath(path)
        for parent in map(str, reversed(relative.parents[:-1])):
            if parent in leaving:
                return None
            if (mode := self._mode(parent)) and not stat.S_ISDIR(mode):
                return f"{parent} is not a folder there"
        if not (place := self._locate(path)):
            return "it lies outside the project's files"
        if stat.S_ISDIR(self._mode(path)):
            inside = (one for one in place.rglob("*") if one.is_symlink() or not one.is_dir())
            if any(one.relative_to(self._root).as_posix() not in leaving for one in inside):
                return "a folder is in its way"
        return None

    def folder_mode(self, path: str) -> int | None:
        return mode if stat.S_ISDIR(mode := self._mode(path)) else None

    def _locate(self, path: str) -> Path | None:
        """None if getting there means following a link, which could lead out of the project."""
        relative = PurePosixPath(path)
        if relative.is_absolute() or {"..", ".git"} & set(relative.parts):
            return None
        linked = any(os.path.islink(self._root / parent) for parent in relative.parents[:-1])
        return None if linked else self._root / path

    def _mode(self, path: str) -> int:
        """0 when nothing is there."""
        with suppress(FileNotFoundError, NotADirectoryError):
            if place := self._locate(path):
                return place.lstat().st_mode
        return 0

    def read(self, path: str) -> Content | None:
        mode = self._mode(path)
        if not mode or stat.S_ISDIR(mode):
            return None
        if not (stat.S_ISREG(mode) or stat.S_ISLNK(mode)):
            raise Conflict("it has become another kind of file since")
        return Content(read_content(self._root / path, mode), mode)

    def _write(self, path: str, content: Content | None) -> None:
        place = self._locate(path)
        if place is None or stat.S_ISDIR(self._mode(path)):
            raise Conflict("a folder or a link is in its way")
        if content is None:
            place.unlink()
        elif stat.S_ISLNK(content.mode):
            documents.make_folder(place.parent)
            link = place.with_name(documents.TEMP_PREFIX + secrets.token_hex(6))
            link.symlink_to(os.fsdecode(content.data))
            documents.publish(link, place)
        else:
            documents.write_bytes(place, content.data, stat.S_IMODE(content.mode))

    def move_folders(self, folders: dict[str, Modes]) -> None:
        """Only an empty folder is removed, so whatever someone else put in one stays."""
        for path, (_, target) in sorted(folders.items(), reverse=True):
            with suppress(OSError):
                if target is None and (place := self._locate(path)):
                    place.rmdir()
        for path, (source, target) in sorted(folders.items()):
            with suppress(OSError):
                if source is None and target and (place := self._locate(path)):
                    place.mkdir()
                    folders[path] = self._mode(path), target  # its mode is set last

    def _set_folder_modes(self, folders: dict[str, Modes], *, opening: bool) -> None:
        """A folder is opened before its files are written, and closed only afterwards."""
        for path, (source, target) in sorted(folders.items(), reverse=not opening):
            with suppress(OSError):
                if target and self._mode(path) == source and (not opening or target & stat.S_IWUSR):
                    (self._root / path).chmod(stat.S_IMODE(target))
