"""Removes the worktrees of tasks that were accepted or deleted, keeping whatever would go with them."""

import filecmp
import logging
import shutil
from contextlib import suppress

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.place import PLACES
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import worktrees
from annotask_jupyter.deck.recovery import Recovery
from annotask_jupyter.deck.worktree_model import Worktree, files_of
from annotask_jupyter.review import isolated
from annotask_jupyter.review.isolated import Isolation
from annotask_jupyter.review.rounds import timeline_name
from annotask_jupyter.review.snapshots import Snapshots, Unavailable
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.tasks.threads import Threads
from annotask_jupyter.workflows.isolation import accepting
from annotask_jupyter.workflows.isolation.places import Places, is_genuine


def sweep(main: Project) -> None:
    """Also settles an Accept that a crash cut short. The caller must not hold the project's lock."""
    places, store = main.service(Places), main.service(TaskStore)
    with places.making:
        with store.transaction():
            found = [one for one in isolated.listed(main) if is_genuine(main, one)]
            found = [accepting.after_crash(main, one.task_id) or one for one in found]
            gone = {one.id for one in found if not _exists(main, one.task_id)}
        live = {one.id for one in found if one.state == "open"} - gone
        for place in places.all():
            if place.worktree_id not in live:
                places.shut(place.worktree_id)
        for isolation in (one for one in found if one.id not in live):
            try:
                kept = remove(main, isolation.id, is_saved=_holds_nothing_else(main, isolation))
            except (AnnotaskError, OSError) as error:
                logging.getLogger(__name__).warning("Worktree %s stays for now: %s", isolation.id, error)
                continue
            with store.transaction():
                main.remove(isolated.file_of(main, isolation.task_id))
                if kept and _exists(main, isolation.task_id):
                    _tell(main, isolation.task_id, kept)


def remove(main: Project, worktree_id: str, *, is_saved: bool) -> Recovery | None:
    main.service(Places).shut(worktree_id)
    kept = worktrees.remove(main, worktree_id, force=True, is_saved=is_saved)
    state = main.store / PLACES / worktree_id
    with main.lock():
        for file in (*state.rglob("*.json"), main.store / timeline_name(worktree_id)):
            main.remove(file)
        shutil.rmtree(state, ignore_errors=True)
    return kept


def _exists(main: Project, task_id: str) -> bool:
    return task_id in main.service(TaskStore).read().entries or bool(main.service(Archive).get(task_id))


def _holds_nothing_else(main: Project, isolation: Isolation) -> bool:
    """Whether all that it holds is the user's own, or has reached their folder."""
    worktree = worktrees.find(main, isolation.id)
    if not worktree or not worktree.is_whole or _has_work_in_git(worktree):
        return False
    with suppress(AnnotaskError, Unavailable, OSError), main.lock():
        now = main.service(Places).opened(isolation).service(Snapshots).take()
        unseen = [path for path, (reason, _) in now.left_out.items() if reason in ("too_large", "unreadable")]
        return not isolated.strays(isolated.expected(main, isolation, ()), now) and all(
            filecmp.cmp(worktree.folder / path, main.root / path) for path in unseen
        )
    return False


def _has_work_in_git(worktree: Worktree) -> bool:
    """Commits, or changes to the part of the repository that lies outside the project."""
    tips = {worktree.git.commit_of(name) for name in ("HEAD", f"refs/heads/{worktree.branch}")}
    changed = files_of(worktree).changed if worktree.folder != worktree.path else []
    is_inside = all((worktree.path / path).is_relative_to(worktree.folder) for path in changed)
    return tips != {worktree.start} or not is_inside


def _tell(main: Project, task_id: str, kept: Recovery) -> None:
    where = " and ".join(f"`{place}`" for place in (kept.ref, kept.folder) if place)
    text = f"The worktree held more than this task's changes. That is kept in {where}."
    main.service(Threads).append(task_id, {"role": "system", "content": text, "notice": True})
