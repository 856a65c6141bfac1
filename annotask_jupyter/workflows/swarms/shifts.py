"""The beginning and the end of a worker's time on its task. Its agent runs only while the round is open."""

from collections.abc import Container, Iterable
from functools import partial
from threading import Event

from annotask_jupyter.agents import settings
from annotask_jupyter.agents.clis import BY_PROGRAM
from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.errors import AnnotaskError, explained
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.review.history import Histories
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.terminals.manager import Terminals
from annotask_jupyter.terminals.model import Reason, Record
from annotask_jupyter.workflows.isolation import places
from annotask_jupyter.workflows.runs.handing_back import hand_back, release
from annotask_jupyter.workflows.swarms import briefs, records
from annotask_jupyter.workflows.swarms.holds import Holds
from annotask_jupyter.workflows.swarms.records import Worker
from annotask_jupyter.workflows.swarms.standing import Standing
from annotask_jupyter.workflows.terminals.operations import CreateTerminal, create_terminal

FOR_THE_REVIEWER = ("review", "needs_info", "blocked")
_TITLE_CHARACTERS = 60


async def begin(project: Project, now: Standing, stop: Event) -> None:
    """A worker that cannot start is paused, with the reason."""
    worker, terminals = now.worker, project.service(Terminals)
    try:
        make = partial(places.isolate, stop=stop) if worker.workspaceMode == "worktree" else places.place_of
        place = await project.in_thread(make, project, worker.taskId)
        if stop.is_set():  # while its worktree was set up
            return
        old = now.terminal
        resumes = _can_resume(worker, old, place)
        if not (prompt := await project.in_thread(_take_up, project, place, worker.taskId, resumes)):
            return
        if resumes:
            await terminals.update(worker.terminalId, {"prompt": prompt})
            await terminals.start(worker.terminalId, resume=True)
            return
        await _discard(project, old)
        made = await create_terminal(project, _terminal_for(worker, prompt), place.root, worker.taskId)
        if made.terminalId != worker.terminalId:
            await project.in_thread(
                lambda: records.update(project, worker.taskId, terminalId=made.terminalId)
            )
    except (AnnotaskError, OSError) as error:
        await project.in_thread(_let_go, project, worker.taskId, explained(error).message)


async def adopt(project: Project, now: Standing) -> None:
    """The user has resumed the terminal by hand, and what it edits now must be in a round too."""
    await project.in_thread(_claim, project, now.worker)


async def finish(
    project: Project, now: Standing, report: Json | None, problem: str = "", reason: Reason = "operator_stop"
) -> None:
    """With a `problem`, the worker is paused even if the reviewer has just sent the work back."""
    ended, terminals = now.terminal, project.service(Terminals)
    if ended and (terminals.running(ended.terminalId) or ended.lifecycleReason != "missing_process"):
        ended = await terminals.end(ended.terminalId, reason)
    cause = problem or _cause(now.worker, ended)
    await project.in_thread(_let_go, project, now.worker.taskId, cause, report, not problem)


async def retire(project: Project, now: Standing) -> None:
    """Its task is accepted or deleted."""
    await _discard(project, now.terminal)
    await project.in_thread(_close_record, project, now.worker.taskId)


def heed_checks(project: Project, task_ids: Iterable[str]) -> set[str]:
    """Queue again the workers whose check has failed. Gives the tasks that wait for no check any more."""
    limits, settled = settings.read(project), set()
    with project.lock():
        workers = records.read(project)
        for task_id in task_ids:
            worker, rounds = workers.get(task_id), project.service(Histories).load(task_id).rounds
            is_in_review = rounds and _status(project.service(TaskStore), task_id) == "review"
            if worker and is_in_review and limits.checkCommand and worker.failedChecks < limits.checkRetries:
                if not (check := rounds[-1].check) or check.is_pending:
                    continue
                if check.failed and worker.phase == "handed_back":
                    failed = worker.failedChecks + 1
                    records.update(project, task_id, phase="queued", wantedFrom="review", failedChecks=failed)
            settled.add(task_id)
    return settled


def _can_resume(worker: Worker, terminal: Record | None, place: Project) -> bool:
    """Otherwise it begins a new conversation, and is told of the earlier rounds."""
    return bool(
        terminal and worker.claimedAt and terminal.agentSession and terminal.folder == str(place.root)
    )


def _terminal_for(worker: Worker, prompt: str) -> CreateTerminal:
    title = worker.todoText
    return CreateTerminal(
        name=title if len(title) <= _TITLE_CHARACTERS else f"{title[: _TITLE_CHARACTERS - 1]}…",
        initialPrompt=prompt,
        **worker.model_dump(include={"terminalId", "tentacleId", "agentProvider", "permissionMode"}),
    )


def _take_up(project: Project, place: Project, task_id: str, resumes: bool) -> str | None:
    """Claim the task, and give the prompt. None if the task went elsewhere while its place was made."""
    with project.service(TaskStore).holding(task_id) as task:
        worker = records.read(project)[task_id]
        if worker.phase != "queued" or task.get("status") not in (worker.wantedFrom, "pending", "denied"):
            records.update(project, task_id, phase="paused", wantedFrom=None)
            return None
        _claim(project, worker)
    return briefs.follow_up(place, worker, task) if resumes else briefs.first(project, place, worker, task)


def _claim(project: Project, worker: Worker) -> None:
    store = project.service(TaskStore)
    with store.holding(worker.taskId) as task:
        was = str(task.get("status"))
        # The record comes first, so that after a crash the claim is known to be ours to give back.
        started = {"claimedFrom": was, "wantedFrom": None, "claimedAt": now_ms(), "problem": ""}
        records.update(project, worker.taskId, phase="working", **started)
        if was == "in_progress":
            project.on_agent_touch(worker.taskId)
        else:
            store.update(worker.taskId, {"status": "in_progress"}, Caller("agent", _label(worker)))


def _let_go(
    project: Project, task_id: str, problem: str, report: Json | None = None, may_go_on: bool = False
) -> None:
    with project.service(TaskStore).transaction(), records.editing(project) as workers:
        worker = workers[task_id]
        if worker.wantedFrom and may_go_on:
            worker.phase = "queued"
        else:
            _end_shift(project, worker, problem, report)


def pause_queued(project: Project, task_ids: Container[str], problem: str) -> None:
    """For workers that have no terminal. One write serves them all."""
    with project.service(TaskStore).transaction(), records.editing(project) as workers:
        for worker in workers.values():
            if worker.taskId in task_ids and worker.phase == "queued":
                _end_shift(project, worker, problem, None)


def _end_shift(project: Project, worker: Worker, problem: str, report: Json | None) -> None:
    store, task_id = project.service(TaskStore), worker.taskId
    label = _label(worker)
    has_worked = worker.phase == "working" and (report or _status(store, task_id) in FOR_THE_REVIEWER)
    if report and not worker.wantedFrom:
        hand_back(project, task_id, label, report)
    elif worker.phase == "working" or worker.wantedFrom == "in_progress":
        release(project, task_id, label, worker.claimedFrom if worker.phase == "working" else "pending")
    is_with_reviewer = _status(store, task_id) in FOR_THE_REVIEWER
    worker.phase, worker.problem = ("handed_back", "") if is_with_reviewer else ("paused", problem)
    if has_worked:
        worker.heardAt = worker.claimedAt
    worker.wantedFrom = None
    project.service(Holds).release(task_id)


def _label(worker: Worker) -> str:
    return BY_PROGRAM[worker.agentProvider.removesuffix("-code")].label


def _status(store: TaskStore, task_id: str) -> str | None:
    entry = store.read().entries.get(task_id)
    return entry.status if entry else None


def _cause(worker: Worker, ended: Record | None) -> str:
    if not ended:
        return "Its terminal was deleted."
    if ended.lifecycleState != "exited":
        return "Its terminal was stopped."
    how = f"on signal {ended.exitSignal}" if ended.exitSignal else f"with code {ended.exitCode}"
    return f"{_label(worker)} exited {how} before it reported. Its terminal shows what it last wrote."


async def _discard(project: Project, terminal: Record | None) -> None:
    if terminal:
        await project.service(Terminals).end(terminal.terminalId, "operator_stop")
        await project.service(Terminals).forget([terminal.terminalId])


def _close_record(project: Project, task_id: str) -> None:
    with records.editing(project) as workers:
        archived = project.service(Archive).get(task_id)
        if archived and archived.status == "accepted" and task_id in workers:
            workers[task_id].phase = "accepted"
        else:
            workers.pop(task_id, None)
        project.service(Holds).release(task_id)
