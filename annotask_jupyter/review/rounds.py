"""Rounds, and whose change each one is.

A snapshot is taken whenever the set of possible authors changes: a claim, a submission, a save by the
user, an undo. So each stretch between two snapshots has one answer to "who could have done this?".
"""

import secrets
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import PurePosixPath

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError, explained, is_storage_failure
from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks.document import is_notebook
from annotask_jupyter.notebooks.store import Notebooks
from annotask_jupyter.review import pulled, reflog
from annotask_jupyter.review.check_locks import Turn
from annotask_jupyter.review.history import Doubt, Histories, Step, StoredRound
from annotask_jupyter.review.kernel_times import CellWrites
from annotask_jupyter.review.snapshots import Snapshot, Snapshots, Unavailable, Version, covers
from annotask_jupyter.tasks.store import TaskStore

OPEN_ROUNDS = "reviews/open.json"
# A save that was begun by a server which then died must not hide its file for ever.
_SAVE_EXPIRES_MS = 120_000


def timeline_name(worktree_id: str) -> str:
    return OPEN_ROUNDS.replace(".json", f"-{worktree_id}.json") if worktree_id else OPEN_ROUNDS


class _Save(Model):
    paths: list[str]
    at: int
    task: str | None = None
    """Whose work it is. None means the user's."""


class _Timeline(Model):
    """`reviews/open.json`: what is under way, in any process."""

    rounds: dict[str, bool] = Field(default_factory=dict)
    """For each open round, whether its agent is at work. After an answer it is not, until it looks."""
    saves: dict[str, _Save] = Field(default_factory=dict)
    reflog: dict[str, str] = Field(default_factory=dict)


def _differences(old: dict[str, Version], new: dict[str, Version]) -> list[Step]:
    paths = sorted({path for path, _ in old.items() ^ new.items()})
    return [Step(path=path, before=old.get(path), after=new.get(path)) for path in paths]


def _are_paired(*paths: str) -> bool:
    """Jupytext, or a save hook, writes a notebook's script as part of saving it, and the other way round."""
    return any(map(is_notebook, paths)) and len({PurePosixPath(path).stem for path in paths}) == 1


def _changed_unseen(old: Snapshot, new: Snapshot) -> set[str]:
    """Left-out paths that changed or vanished. New build output and growing logs are not news."""
    differing = {path for path, _ in old.left_out.items() ^ new.left_out.items() if not path.endswith(".log")}
    differing -= {path for path, (reason, _) in old.left_out.items() if reason == "private"}
    return {
        path
        for path in differing
        if (path in old.left_out and path not in new.files and path not in new.folders)
        or (path in new.left_out and new.left_out[path][0] in ("too_large", "unreadable"))
    }


class Rounds:
    is_per_folder = True

    def __init__(self, project: Project) -> None:
        self._project = project
        self._path = project.store / timeline_name(project.worktree_id)
        self._histories = project.service(Histories)

    def any_open(self) -> bool:
        return bool(self._load().rounds)

    def at_work(self) -> list[str]:
        """The tasks whose agents may be changing files."""
        if not (working := [task_id for task_id, at_work in self._load().rounds.items() if at_work]):
            return []
        entries = self._project.service(TaskStore).read().entries
        return [key for key in working if key in entries and entries[key].status == "in_progress"]

    def begin(self, task_id: str, agent: str, *, at_work: bool) -> None:
        with self._timeline() as timeline:
            Turn(self._project).wrest()
            self._forget_abandoned(timeline)
            snapshot = self._advance(timeline)
            history = self._histories.load(task_id)
            round_ = StoredRound(number=len(history.rounds) + 1, startedAt=now_ms(), agent=agent)
            if isinstance(snapshot, Snapshot):
                round_.before = snapshot.id
                round_.reach(snapshot)
            else:
                round_.gap = str(snapshot)
            history.rounds.append(round_)
            self._histories.save(task_id, history, "round")
            # Nobody else works in a task's worktree.
            timeline.rounds[task_id] = at_work or bool(self._project.worktree_id)

    def end(self, task_id: str, outcome: str) -> None:
        with self._timeline() as timeline:
            self._forget_abandoned(timeline)
            self._advance(timeline)
            timeline.rounds.pop(task_id, None)
            history = self._histories.load(task_id)
            if not history.rounds:
                gap = "The task was claimed outside this store, so there is no snapshot from before the work."
                history.rounds.append(StoredRound(number=1, startedAt=now_ms(), gap=gap))
            last, notebooks = history.rounds[-1], self._project.service(Notebooks)
            last.endedAt, last.outcome = now_ms(), outcome
            # A later task's runs replace these in the notebook's own record.
            changed = {step.path for step in history.steps if is_notebook(step.path)}
            last.runs = {path: notebooks.runs_since(path, last.startedAt) for path in changed}
            self._histories.save(task_id, history, "round")

    def follow_task(self, task_id: str) -> None:
        """Take back a round's beginning or end, if the write to its task never came."""
        with self._timeline() as timeline:
            timeline.rounds.setdefault(task_id, True)
            self._forget_abandoned(timeline)
            history = self._histories.load(task_id)
            if task_id in timeline.rounds and history.rounds and history.rounds[-1].endedAt:
                history.rounds[-1].endedAt = history.rounds[-1].outcome = None
                self._histories.save(task_id, history, "round")

    def agent_touched(self, task_id: str) -> None:
        if self._load().rounds.get(task_id) is False:
            with self._timeline() as timeline:
                Turn(self._project).wrest()
                self._advance(timeline)
                if task_id in timeline.rounds:
                    timeline.rounds[task_id] = True

    def doubt_until_touched(self, task_ids: Collection[str]) -> None:
        """What changes from now on may not be their agents' work."""
        if task_ids:
            with self._timeline() as timeline:
                self._advance(timeline)
                timeline.rounds |= dict.fromkeys(timeline.rounds.keys() & task_ids, False)

    def catch_up(self) -> Snapshot | Unavailable:
        """Bring the open rounds up to now."""
        with self._timeline() as timeline:
            return self._advance(timeline)

    def look(self) -> Snapshot | Unavailable:
        """`catch_up` for a reader, whom a disk that is full or read-only must not stop."""
        try:
            return self.catch_up()
        except (AnnotaskError, OSError) as error:
            if not is_storage_failure(error):
                raise
            return Unavailable(f"The newest changes cannot be shown. {explained(error)}")

    def begin_edit(self, task_id: str | None, paths: Collection[str]) -> str | None:
        """Until `end_edit`, what changes at or under `paths` is this task's work, or else the user's."""
        if not self.any_open():
            return None
        with self._timeline() as timeline:
            self._advance(timeline)
            timeline.saves[token := secrets.token_hex(8)] = _Save(
                paths=list(paths), at=now_ms(), task=task_id
            )
        return token

    def end_edit(self, token: str | None) -> None:
        if token:
            with self._timeline() as timeline:
                self._advance(timeline)
                timeline.saves.pop(token, None)

    @contextmanager
    def edit_by(self, task_id: str | None, paths: Collection[str]) -> Iterator[None]:
        token = self.begin_edit(task_id, paths)
        try:
            yield
        finally:
            self.end_edit(token)

    def tool_edit(self, path: str, task_id: str | None) -> AbstractContextManager[None]:
        """An edit through our own tools is credited to its task even where snapshots could not tell."""
        rounds = self._load().rounds
        if not rounds or list(rounds.values()) == [True]:
            return nullcontext()
        entries = self._project.service(TaskStore).read().entries
        about = [key for key in rounds if key in entries and entries[key].task().get("file") == path]
        owners = [task_id] if task_id in rounds else about or list(rounds)
        return self.edit_by(owners[0], [path]) if len(owners) == 1 else nullcontext()

    def _load(self) -> _Timeline:
        return documents.read_model(self._path, _Timeline)

    def _timeline(self) -> AbstractContextManager[_Timeline]:
        return self._project.editing(self._path, _Timeline)

    def _forget_abandoned(self, timeline: _Timeline) -> None:
        """A claim that failed after its round was opened must not overlap every later round."""
        entries = self._project.service(TaskStore).read().entries
        for task_id in list(timeline.rounds):
            if task_id not in entries or entries[task_id].status != "in_progress":
                del timeline.rounds[task_id]
                history = self._histories.load(task_id)
                if history.has_open_round:
                    history.rounds.pop()
                    self._histories.save(task_id, history, "round")

    def _advance(self, timeline: _Timeline) -> Snapshot | Unavailable:
        """Take a snapshot, and credit what changed since the last one to the rounds that are open."""
        snapshot: Snapshot | Unavailable
        moved: reflog.Moves = {}
        try:
            snapshot = self._project.service(Snapshots).take(keep_tracked=bool(timeline.rounds))
            # In a worktree, what git does is the task's work too: Accept has to bring it along.
            if not self._project.worktree_id:
                marks = timeline.reflog if timeline.rounds else {}
                timeline.reflog, moved = reflog.follow(self._project.root, snapshot.repositories, marks)
        except Unavailable as reason:
            snapshot = reason
        timeline.saves = {
            k: save for k, save in timeline.saves.items() if now_ms() - save.at < _SAVE_EXPIRES_MS
        }
        for task_id, at_work in timeline.rounds.items():
            history = self._histories.load(task_id)
            if not history.rounds:
                continue
            round_ = history.rounds[-1]
            rivals = {other for other, working in timeline.rounds.items() if working and other != task_id}
            progress = round_.after, round_.gap, round_.overlaps
            round_.overlaps = sorted({*round_.overlaps, *rivals}) if at_work else round_.overlaps
            if isinstance(snapshot, Unavailable):
                round_.gap = str(snapshot)
            elif round_.after and round_.after != snapshot.id:
                doubt: Doubt | None = "before_agent" if not at_work else "overlap" if rivals else None
                claimed = {
                    path: save.task == task_id for save in timeline.saves.values() for path in save.paths
                }
                self._credit(task_id, round_, snapshot, claimed, moved, doubt)
            if progress != (round_.after, round_.gap, round_.overlaps):
                self._histories.save(task_id, history, "progress")
        return snapshot

    def _credit(
        self,
        task_id: str,
        round_: StoredRound,
        new: Snapshot,
        claimed: dict[str, bool],
        moved: reflog.Moves,
        doubt: Doubt | None,
    ) -> None:
        """`claimed` has the paths whose author is known, and whether that is this round's agent."""
        old = self._project.service(Snapshots).get(round_.after or "")
        others = {path for path, is_own in claimed.items() if not is_own}

        def counts(step: Step) -> bool:
            is_others = covers(others, step.path) or any(_are_paired(step.path, path) for path in others)
            return old.knows(step.path) and new.knows(step.path) and not is_others

        by_cells = CellWrites(self._project, task_id)

        for step in filter(counts, _differences(old.files, new.files)):
            if moves := moved.get(step.path):
                step.doubt = None if step.path in claimed else doubt
                round_.steps += pulled.part(self._project.service(Snapshots).objects, round_, step, moves)
            else:
                # A submodule is one entry to git, and all its files to us.
                step.doubt = None if step.path in claimed else "git" if covers(moved, step.path) else doubt
                if not step.doubt and step.path not in claimed and step.path in by_cells:
                    step.doubt = "kernel"
                round_.steps.append(step)
        if doubt is None:
            round_.folders += filter(counts, _differences(old.folders, new.folders))
        unseen = {path for path in _changed_unseen(old, new) if not covers(others, path)}
        round_.changed_unseen = sorted({*round_.changed_unseen, *unseen})
        round_.between += [old.id] if old.id != round_.before else []
        round_.reach(new)
