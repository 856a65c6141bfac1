"""Makes a fresh checkout hold the user's files as they are now."""

import filecmp
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from threading import Event

from annotask_jupyter.core.callers import USER, Call
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks.store import Notebooks
from annotask_jupyter.review import anchors, isolated, landing, undo
from annotask_jupyter.review.history import Histories
from annotask_jupyter.review.isolated import Isolation, Versions
from annotask_jupyter.review.merge import Content
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.review.snapshots import Snapshot, Snapshots, covers
from annotask_jupyter.workflows import cells

# So many files are in memory at a time.
_BATCH = 100


def snapshot_of(project: Project) -> Snapshot:
    found = project.service(Rounds).catch_up()
    if not isinstance(found, Snapshot):
        raise AnnotaskError("conflict", f"worktree: {found}")
    return found


def users_files(main: Project, task: Json) -> Snapshot:
    """A pinned cell that is not saved yet is saved first, or the agent would not find it."""
    if (cell_id := anchors.cell_id_of(task)) and task.get("file"):
        with suppress(AnnotaskError), main.lock():
            view = main.service(Notebooks).open(task["file"])
            cells.with_text_saved(Call(main, USER), view, [view.cell(cell_id)])
    return snapshot_of(main)


def fill(place: Project, isolation: Isolation) -> None:
    """A task whose worktree was lost gets its changes back too."""
    main, snapshots = place.main, place.service(Snapshots)
    origin, now = snapshots.get(isolation.origin), snapshot_of(place)
    # What git tracks but snapshots leave out is there already, though perhaps not as the user has it.
    isolation.known = {path: version for path, version in now.files.items() if not origin.knows(path)}
    isolation.earlier = [now.id] if isolation.known else []
    put(place, now, {**origin.files, **isolation.known}, origin.folders)
    _copy_left_out(place, origin, isolation)
    if changes := landing.changes_of(place, main.service(Histories).load(isolation.task_id)):
        folder = undo.WorkingFolder(place.root)
        for path in folder.replay(changes, {}, backwards=False).conflicts:
            folder.put({path: next(one.edits[-1][1] for one in changes if one.path == path)})
    place.service(Notebooks).copy_ids_from(main.service(Notebooks))


def put(place: Project, now: Snapshot, wanted: Versions, folders: Iterable[str]) -> None:
    """Give the worktree the `wanted` files and `folders`."""
    folder, objects = undo.WorkingFolder(place.root), place.service(Snapshots).objects
    coming, leaving = [], dict[str, Content | None]()
    for path in isolated.differing(wanted, now.files):
        old, new = now.files.get(path), wanted.get(path)
        if not new:
            leaving[path] = None
        elif old and old[0] == new[0] and stat.S_ISREG(old[1]) and stat.S_ISREG(new[1]):
            (place.root / path).chmod(stat.S_IMODE(new[1]))
        else:
            coming.append(path)
    folder.put(leaving)
    files = {path for path, version in wanted.items() if version}
    modes: dict[str, undo.Modes] = dict.fromkeys(now.folders, (stat.S_IFDIR, None))
    folder.move_folders(modes | {path: (None, stat.S_IFDIR) for path in folders if not covers(files, path)})
    for start in range(0, len(coming), _BATCH):
        folder.put(
            isolated.contents(objects, {path: wanted[path] for path in coming[start : start + _BATCH]})
        )


def _copy_left_out(place: Project, origin: Snapshot, isolation: Isolation) -> None:
    """Large or ignored files that git tracks were checked out as committed, not as the user has them."""
    for top, (reason, _) in origin.left_out.items():
        if reason not in ("too_large", "ignored") or (place.root / top).is_symlink():
            continue
        for ours in (place.root / top, *(place.root / top).rglob("*")):
            theirs = place.main.root / (path := ours.relative_to(place.root).as_posix())
            if (
                ours.is_file()
                and not ours.is_symlink()
                and theirs.is_file()
                and not filecmp.cmp(ours, theirs)
            ):
                shutil.copyfile(theirs, ours)
                isolation.known.pop(path, None)


def set_up(place: Project, task_id: str, stop: Event | None = None) -> None:
    """Run the project's set-up step, between rounds. What it does to the files is never the task's work."""
    from annotask_jupyter.workflows.isolation import setup

    if not setup.confirmed(place.main):
        return
    before = snapshot_of(place)
    try:
        setup.prepare(place, stop)
    finally:
        with place.lock():
            after, isolation = snapshot_of(place), isolated.load(place, task_id)
            if isolation and (changed := isolated.differing(before.files, after.files)):
                isolation.known |= {path: after.files.get(path) for path in changed}
                isolation.earlier.append(after.id)
                isolated.save(place, isolation)
