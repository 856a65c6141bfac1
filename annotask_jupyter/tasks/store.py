"""The tasks of one project: the log is the truth, and `tasks.json` follows it."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import chain
from typing import Any

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.deferred import Deferred
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import new_id, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks import authors, checkpoint, importing, lifecycle, outside_edits
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.log import Entry, State, TaskLog
from annotask_jupyter.tasks.model import Action
from annotask_jupyter.tasks.unfinished import Note, Unfinished

CHECKPOINT_DELAY_SECONDS = 0.5
MAX_TASK_BYTES = 2 * jsonio.MAX_BODY_BYTES
LOG_FILE = "tasks.log"
SET_ASIDE = "set-aside"

BeforeWrite = Callable[[Json | None, Json | None, Caller], Json]


class TaskStore:
    def __init__(self, project: Project) -> None:
        self.before_write: BeforeWrite = lambda task, changes, caller: {}
        """Runs inside the transaction, and returns more fields to set.

        `task` is None for a new task, and `changes` is None for one that is being removed.
        """
        self.after_write: Callable[[Json, str], None] = lambda task, event: None
        """Runs inside the transaction, with the task's new status, "removed" or the action recorded."""
        self.accepting: Callable[[str], AbstractContextManager[None]] = lambda task_id: nullcontext()
        """It goes around the write that accepts a task, and may refuse it."""
        self.unfinished = Unfinished(project)
        self._project = project
        self._log = TaskLog(project.store / LOG_FILE, project.changing)
        self._file = project.store / "tasks.json"
        self._file_seen: documents.Signature | None = None
        self._file_seq: int | None = None
        """The write that tasks.json shows, if it is exactly as we wrote it."""
        self._damaged = False
        self._transaction_thread: int | None = None
        self._checkpoint = Deferred(self._write_checkpoint, CHECKPOINT_DELAY_SECONDS)
        project.events.subscribe(self._on_event)

    def read(self) -> State:
        """The newest state. It takes the lock only if someone else has written."""
        if self._transaction_thread == threading.get_ident():
            return self._log.state
        is_current = self._log.is_current()
        if not (is_current and self._log.exists):
            self._project.recover()
            is_current = self._log.is_current()
        is_current = is_current and documents.signature(self._file) == self._file_seen
        if self._damaged or not is_current or self.unfinished.is_abandoned():
            if self._project.store.is_dir():
                with self.transaction():
                    pass
            else:
                # The store was removed. Taking its lock would make it again, which a read must not do.
                self._refresh()
        return self._log.state

    def get(self, task_id: str, *, archived: bool = False) -> Entry:
        entry = self.read().entries.get(task_id)
        if entry is None and (entry := self._project.service(Archive).get(task_id)) and not archived:
            raise AnnotaskError("not_found", f"task_id: {task_id} is in the archive")
        if entry is None:
            raise AnnotaskError("not_found", f"task_id: there is no task {task_id[:200]}")
        return entry

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Hold the lock, with everyone's writes read. Re-entrant."""
        with self._project.lock():
            if self._transaction_thread:
                yield
                return
            self._transaction_thread = threading.get_ident()
            try:
                self._refresh()
                with suppress(AnnotaskError, OSError):  # it holds up only writes to its own task
                    self.unfinished.settle()
                yield
            finally:
                self._transaction_thread = None
                if self._is_behind():
                    self._checkpoint.request()

    def create(self, fields: Json, caller: Caller) -> Entry:
        return self.create_all([fields], caller)[0]

    def create_all(self, wanted: list[Json], caller: Caller) -> list[Entry]:
        """With one sync of the disk."""
        for fields in wanted:
            lifecycle.check_rights(fields, caller)
        with self.transaction():
            state, made = self._log.state, dict[str, Json]()
            for fields in wanted:
                task_id = fields.get("id")
                while (
                    task_id is None or task_id in state.entries or task_id in state.removed or task_id in made
                ):
                    task_id = new_id("task", 5)
                now = now_ms()
                task = {"id": task_id, "status": "pending", "createdAt": now, "updatedAt": now} | fields
                task["createdBy"] = authors.author(caller)
                made[task_id] = task | self.before_write(None, task, caller)
            return self._put_all([*made.values()]) if made else []

    @contextmanager
    def holding(self, task_id: str, *, archived: bool = False) -> Iterator[Json]:
        """A transaction about one task, as it is once the lock is held."""
        if not self._log.exists:
            self.get(task_id, archived=archived)  # a miss must not make a store
        with self.transaction():
            self.unfinished.settle(task_id)
            yield self.get(task_id, archived=archived).task()

    @staticmethod
    def check(task: Json, changes: Json, caller: Caller) -> None:
        lifecycle.check_rights(changes, caller)
        if "status" in changes:
            lifecycle.check_transition(task, changes["status"])

    def update(self, task_id: str, changes: Json, caller: Caller) -> Entry:
        """Replace each given field whole; None clears one. Accepting moves the task to the archive."""
        with self.holding(task_id) as task:
            self.check(task, changes, caller)
            with self._moving(task, status := changes.get("status", "")) as note:
                changes = changes | self.before_write(task, changes, caller) | {"updatedAt": now_ms()}
                changes |= authors.decision_in(task, changes, caller)
                task = {
                    key: value for key, value in (task | changes).items() if changes.get(key, 0) is not None
                }
                if status == "accepted":
                    task.pop("worktree", None)
                with self.accepting(task_id) if status == "accepted" else nullcontext():
                    entry = self._archive(task) if status == "accepted" else self._put(task)
                    note.has_landed = True
                if status:
                    self.after_write(task, status)
            return entry

    def record(self, task_id: str, action: Action, caller: Caller) -> None:
        """Add a decision that changes nothing else in the task, which may be in the archive."""
        with self.holding(task_id, archived=True) as task:
            task |= authors.decided(task, action, caller)
            if task_id in self._log.state.entries:
                self._put(task)
            else:
                self._project.service(Archive).write(task)
            self.after_write(task, action)

    def archive(self, task_id: str, caller: Caller) -> None:
        with self.holding(task_id) as task, self._moving(task, "removed"):
            self.before_write(task, None, caller)
            self._archive(task)
            self.after_write(task, "removed")

    def reopen(self, task_id: str, caller: Caller) -> Entry:
        """Bring a task back from the archive. An accepted one is to be reviewed again."""
        with self.holding(task_id, archived=True) as task:
            if task_id in self._log.state.entries:
                raise AnnotaskError("conflict", f"task_id: {task_id} is not in the archive")
            status = {"accepted": "review", "in_progress": "pending"}.get(
                str(task.get("status")), task.get("status")
            )
            del task["archivedAt"]
            task |= authors.decided(task, "reopened", caller)
            with self._moving(task, "reopened") as note:
                entry = self._put(task | {"status": status, "updatedAt": now_ms()})
                note.has_landed = True
                self._project.service(Archive).discard(task_id)
                self.after_write(entry.task(), "reopened")
            return entry

    def remove(self, task_id: str, caller: Caller) -> None:
        with self.holding(task_id) as task, self._moving(task, "removed"):
            self.before_write(task, None, caller)
            self._commit({"remove": task_id})
            self.after_write(task, "removed")

    def close(self) -> None:
        self._checkpoint.close()

    def _moving(self, task: Json, event: str) -> AbstractContextManager[Note]:
        """Around a write that may also begin or end a round, apply a worktree or tick a todo."""
        note = Note(taskId=task["id"], event=event)
        takes_steps = event in ("accepted", "reopened") or "in_progress" in (event, task.get("status"))
        return self.unfinished.noting(note) if event and takes_steps else nullcontext(note)

    def _write_checkpoint(self) -> None:
        """Bring tasks.json up to date. The slow part runs outside the lock, so writers go on."""
        self.read()
        if not self._is_behind():
            return
        with self.transaction():
            self._log.compact_if_due()
            state, seen = self._log.state, self._file_seen
            seq, entries = state.seq, list(state.entries.values())
        pieces, digest = checkpoint.render(entries, seq, state.document), hashlib.sha256()
        for piece in pieces:
            digest.update(piece)
        with documents.staged(self._file, pieces) as temp, self.transaction():
            if self._log.exists and self._file_seen == seen:
                self._log.append([{"checkpoint": digest.hexdigest(), "at": seq}])
                # Someone may have saved the file during that sync; the next run merges it first.
                if documents.signature(self._file) == seen:
                    written = documents.signature(temp)
                    documents.publish(temp, self._file)
                    found = documents.signature(self._file)
                    # A rename changes only the last part of a signature.
                    if written and found and written[:-1] == found[:-1]:
                        self._file_seen, self._file_seq = found, seq

    def _is_behind(self) -> bool:
        return self._log.exists and self._file_seq != self._log.state.seq and not self._damaged

    def _put(self, task: Json) -> Entry:
        return self._put_all([task])[0]

    def _put_all(self, tasks: list[Json]) -> list[Entry]:
        if any(len(jsonio.encode(task)) > MAX_TASK_BYTES for task in tasks):
            raise AnnotaskError("body_too_large", f"body: a task may not exceed {MAX_TASK_BYTES >> 20} MiB")
        self._commit(*({"task": task} for task in tasks))
        return [self._log.state.entries[task["id"]] for task in tasks]

    def _archive(self, task: Json) -> Entry:
        # The copy comes first: a crash in between leaves the task open, never lost.
        entry = self._project.service(Archive).add(task)
        self._commit({"remove": task["id"]})
        return entry

    def _commit(self, *changes: Json) -> None:
        if not self._log.exists:
            self._log.create()
        records = [{"seq": seq, **change} for seq, change in enumerate(changes, self._log.state.seq + 1)]
        self._log.append(records)
        self._announce(records)

    def _announce(self, records: list[Json] | None) -> None:
        if records is None:
            self._project.events.emit("tasks:reset")
            return
        latest = {
            record["task"]["id"] if "task" in record else record["remove"]: record.get("task")
            for record in records
            if "task" in record or "remove" in record
        }
        if latest:
            tasks = [task for task in latest.values() if task]
            removed = [task_id for task_id, task in latest.items() if not task]
            delta = {"logSeq": self._log.state.seq, "tasks": tasks, "removed": removed}
            self._project.events.emit("tasks:changed", delta)

    def _refresh(self) -> None:
        was_damaged = self._damaged
        try:
            self._announce(self._log.catch_up())
            self._read_file()
            self._damaged = False
        except AnnotaskError:
            self._damaged = True
            raise
        finally:
            if self._damaged != was_damaged:
                self._announce(None)

    def _read_file(self) -> None:
        signature = documents.signature(self._file)
        if signature == self._file_seen and (signature is None or self._log.exists):
            return
        self._file_seq = None
        if (data := documents.read_bytes(self._file)) is not None:
            digest = hashlib.sha256(data).hexdigest()
            known = [record for record in self._log.state.known_files if digest in record.values()]
            if not known:
                self._take_in(data, digest)
            elif "checkpoint" in known[-1]:
                self._file_seq = known[-1]["at"]
        self._file_seen = signature

    def _take_in(self, data: bytes, digest: str) -> None:
        try:
            edited = checkpoint.parse(self._file, data)
        except AnnotaskError as error:
            way_out = " Or delete it, and it is written again from tasks.log." if self._log.exists else ""
            raise AnnotaskError(error.code, error.message + way_out) from None
        if not self._log.exists:
            # A folder from upstream, or one copied without its log, is taken whole, in any status.
            seq = edited.log_seq or 1
            imported = seq if edited.tasks else None
            tasks = (
                {"seq": seq, "task": importing.fitted(edited.tasks.pop(key))} for key in list(edited.tasks)
            )
            rest: list[Json] = [{"seq": seq, "document": edited.document}, {"merged": digest, "at": seq}]
            self._log.create(chain(tasks, rest), imported)
            self._announce(None)
            return
        place = outside_edits.place_of(edited, self._log.state)
        base = self._log.state_at(place)
        refusals = outside_edits.merge(self, edited, base, self._log.state)
        if edited.document != base.document:
            self._commit({"document": edited.document})
        if refusals:
            kept = {"refused": refusals, "tasks": list(edited.tasks.values())}
            documents.write_json(self._project.store / SET_ASIDE / f"tasks-{now_ms()}.json", kept)
            self._announce(None)
        self._log.append([{"merged": digest, "at": place}])

    def _on_event(self, name: str, data: Any) -> None:
        if name == "file:changed" and data in ("", self._file.name, self._log.path.name):
            try:
                self.read()
            except (AnnotaskError, OSError) as error:
                logging.getLogger(__name__).warning("%s", error)
