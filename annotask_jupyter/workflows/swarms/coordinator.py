"""The server as every swarm's parent. After each event it looks where the workers stand, and acts on that."""

import asyncio
import logging
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.terminals.channels import ChannelMessage, Channels
from annotask_jupyter.terminals.live import LiveTerminal
from annotask_jupyter.terminals.manager import Terminals
from annotask_jupyter.terminals.model import Reason
from annotask_jupyter.workflows.runs import records as run_records
from annotask_jupyter.workflows.swarms import briefs, records, shifts, standing
from annotask_jupyter.workflows.swarms.holds import Holds
from annotask_jupyter.workflows.swarms.model import ShownWorker
from annotask_jupyter.workflows.swarms.standing import Standing

UPDATED = "swarm:updated"
STOPPED, SERVER_STOPPED = "It was stopped.", "Jupyter's server stopped."
LAST_WORDS_SECONDS = 10
"""How long an agent that has reported may take to end its turn."""
_RETRY_SECONDS, _REPLY_SECONDS = 5, 10
_WATCHED = ("tasks:changed", "tasks:reset", "terminal-updated", "terminal-state-changed", "terminal-deleted")

T = TypeVar("T")
Step = Callable[[], Awaitable[None]]


class Coordinator:
    """Use it only on the event loop, but for `serve` and `close`. Its dicts are by task."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._terminals, self._holds = project.service(Terminals), project.service(Holds)
        self._loop: asyncio.AbstractEventLoop
        self._turn = asyncio.Lock()
        self._looker: asyncio.Task[None] | None = None
        self._retry: asyncio.TimerHandle | None = None
        self._is_stale = self._has_recovered = self._is_closed = False
        self._known: dict[str, Standing] = {}
        self._announced: list[ShownWorker] = []
        self._steps: dict[str, asyncio.Task[None]] = {}
        self._starting: dict[str, threading.Event] = {}
        """Each with the event that ends its worktree's set-up."""
        self._reports: dict[str, Json] = {}
        self._deadlines: dict[str, float] = {}
        self._halts: dict[str, str] = {}
        """Why each is to be paused."""
        self._being_checked: set[str] = set()

    def serve(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._project.events.subscribe(self._on_event)
        if (self._project.private / records.FILE).exists():
            loop.call_soon_threadsafe(self._wake)

    def close(self) -> None:
        """Before the terminals close, or their places would go to the next in the queue."""
        if not self._is_closed:
            self._is_closed = True
            if held := self._holds.tasks:
                with suppress(AnnotaskError, OSError):  # the next server pauses them
                    asyncio.run_coroutine_threadsafe(self.halt(held, SERVER_STOPPED), self._loop).result()

    async def change(self, edit: Callable[[], T]) -> T:
        """Make a blocking change to the records, and give the workers that it starts a while to do so."""
        async with self._turn:
            if not self._has_recovered:
                await self._look()
            result = await self._project.in_thread(edit)
            await self._look()
        await self._settle(self._starting)
        return result

    async def halt(self, task_ids: Collection[str], problem: str) -> None:
        async with self._turn:
            self._halts |= dict.fromkeys(task_ids, problem)
            self._being_checked -= set(task_ids)
            for key in self._starting.keys() & task_ids:
                self._starting[key].set()
            idle = self._holds.tasks.intersection(task_ids) - self._steps.keys()
            if waiting := {key for key, now in self._known.items() if key in idle and not now.terminal}:
                await self._project.in_thread(shifts.pause_queued, self._project, waiting, problem)
            await self._look()
        # Twice, since one that was just starting is stopped only after that.
        for _ in range(2):
            await self._settle(task_ids)

    async def workers(self) -> list[ShownWorker]:
        return self._shown(await self._project.in_thread(standing.read, self._project))

    async def _settle(self, task_ids: Collection[str]) -> None:
        if steps := [step for task_id, step in self._steps.items() if task_id in task_ids]:
            await asyncio.wait(steps, timeout=_REPLY_SECONDS)
            async with self._turn:
                await self._look()

    def _shown(self, known: dict[str, Standing]) -> list[ShownWorker]:
        return [
            now.shown(self._live(now), is_starting=key in self._starting, has_reported=key in self._reports)
            for key, now in known.items()
        ]

    def _live(self, now: Standing) -> LiveTerminal | None:
        return self._terminals.running(now.terminal.terminalId) if now.terminal else None

    def _on_event(self, name: str, data: Any) -> None:
        known = self._known
        if name == "tasks:changed" and known:
            is_ours = any(key in known for key in (*data["removed"], *(task["id"] for task in data["tasks"])))
        elif name == "review:updated":
            is_ours = data["taskId"] in self._being_checked
        else:
            is_ours = name in _WATCHED and any(now.task for now in known.values())
        if is_ours:
            self._loop.call_soon_threadsafe(self._wake)

    def _on_message(self, message: ChannelMessage, caller: Caller) -> None:
        at_work = (
            now.worker for key, now in self._known.items() if now.worker.is_active or key in self._steps
        )
        task_id = next((one.taskId for one in at_work if one.terminalId == message.fromTerminalId), None)
        if task_id is None or not self._terminals.running(message.fromTerminalId):
            raise AnnotaskError(
                "conflict", f"{message.toTerminalId} hears only its workers, while they work."
            )
        self._reports[task_id] = briefs.report_in(message.content, caller.run.secrets if caller.run else ())
        self._wake()

    def _wake(self) -> None:
        self._is_stale = True
        if not self._is_closed and (not self._looker or self._looker.done()):
            self._looker = asyncio.create_task(self._keep_looking())

    async def _keep_looking(self) -> None:
        while self._is_stale and not self._is_closed:
            self._is_stale = False
            try:
                async with self._turn:
                    await self._look()
            except (AnnotaskError, OSError) as error:
                logging.getLogger(__name__).warning("The swarms cannot go on: %s", error)

    async def _look(self) -> None:
        # What a step that is under way has written may be half of its work.
        busy, starting = set(self._steps), set(self._starting)
        if handed_back := self._being_checked - busy:
            self._being_checked -= await self._project.in_thread(
                shifts.heed_checks, self._project, handed_back
            )
        running = {key for key in self._terminals.live if self._terminals.running(key)}
        self._known = known = await self._project.in_thread(self._survey, busy, running)
        ours = self._holds.tasks
        if not self._has_recovered:
            # Nothing starts unasked after a restart.
            self._halts |= dict.fromkeys(ours, SERVER_STOPPED)
            self._has_recovered = True
        at_work = Counter(
            now.worker.tentacleId
            for key, now in known.items()
            if now.worker.limit and (now.worker.phase == "working" or key in starting)
        )
        for key, now in known.items():
            self._project.service(Channels).listen(
                records.coordinator_of(now.worker.tentacleId), self._on_message
            )
            if key in busy:
                continue
            if step := self._next_step(now, key in ours):
                self._take(key, step)
            elif key in ours and self._may_start(now, at_work[now.worker.tentacleId]):
                at_work[now.worker.tentacleId] += bool(now.worker.limit)
                self._starting[key] = stop = threading.Event()
                self._take(key, partial(shifts.begin, self._project, now, stop))
        if any(now.worker.is_active and key not in ours for key, now in known.items()):
            self._look_later()  # another server has it, and may die
        self._announce()

    def _look_later(self) -> None:
        if self._retry:
            self._retry.cancel()
        self._retry = self._loop.call_later(_RETRY_SECONDS, self._wake)

    def _survey(self, busy: set[str], running: set[str]) -> dict[str, Standing]:
        """It also takes the tasks that our workers need, and gives up the others."""
        project = self._project
        known = standing.read(project)
        if not self._holds.tasks and not any(now.needs_task(running) for now in known.values()):
            return known  # the lock would make a store that the user may have removed
        with project.lock():
            known, needed = standing.read(project), set(busy)
            for key, now in known.items():
                if now.needs_task(running):
                    needed.add(key)
                    is_ours = key in busy or self._holds.take(key)
                    if not is_ours and (run := run_records.load(project, key).run) and not run.is_over:
                        records.update(
                            project, key, phase="paused", wantedFrom=None, problem="A run took over."
                        )
                        now.worker.phase = "paused"
            for key in self._holds.tasks - needed:
                self._holds.release(key)
        return known

    def _next_step(self, now: Standing, is_ours: bool) -> Step | None:
        project, worker, live = self._project, now.worker, self._live(now)
        key, halt = worker.taskId, self._halts.pop(worker.taskId, "")
        if worker.is_active and not is_ours:
            return None
        if now.task is None:
            return None if worker.phase == "accepted" else partial(shifts.retire, project, now)
        if worker.phase == "accepted":  # and reopened since
            return partial(project.in_thread, partial(records.update, project, key, phase="paused"))
        if worker.is_active and (halt or (worker.phase == "working" and self._is_over(now, live))):
            reason: Reason = "session_close" if halt == SERVER_STOPPED else "operator_stop"
            self._deadlines.pop(key, None)
            if not halt:
                self._being_checked.add(key)
            return partial(shifts.finish, project, now, self._reports.get(key), halt, reason)
        if worker.phase != "working" and live and is_ours:
            return partial(shifts.adopt, project, now)
        return None

    def _is_over(self, now: Standing, live: LiveTerminal | None) -> bool:
        key = now.worker.taskId
        if (
            not live
            or now.worker.wantedFrom
            or now.status not in ("in_progress", "applied", *shifts.FOR_THE_REVIEWER)
        ):
            return True
        if key not in self._reports and now.status not in shifts.FOR_THE_REVIEWER:
            return False
        if key not in self._deadlines:
            self._deadlines[key] = self._loop.time() + LAST_WORDS_SECONDS
            self._loop.call_later(LAST_WORDS_SECONDS + 0.1, self._wake)
        return live.state == "idle" or self._loop.time() >= self._deadlines[key]

    def _may_start(self, now: Standing, at_work: int) -> bool:
        has_place = now.worker.limit is None or at_work < now.worker.limit
        has_room = self._terminals.room > len(self._starting)
        return now.worker.phase == "queued" and has_place and has_room and not self._is_closed

    def _take(self, task_id: str, step: Step) -> None:
        async def take() -> None:
            try:
                await step()
            except Exception:
                logging.getLogger(__name__).exception("The worker of %s could not go on", task_id)
                self._look_later()
            else:
                self._wake()
            finally:
                self._starting.pop(task_id, None)
                del self._steps[task_id]

        self._reports.pop(task_id, None)  # a second report must not end the next shift
        self._steps[task_id] = asyncio.create_task(take())

    def _announce(self) -> None:
        before, self._announced = self._announced, self._shown(self._known)
        old, new = ({one.taskId: one for one in shown} for shown in (before, self._announced))
        changed = {one.tentacleId for key, one in (old | new).items() if old.get(key) != new.get(key)}
        for tentacle_id in sorted(changed):
            self._project.events.emit(UPDATED, {"tentacleId": tentacle_id})
