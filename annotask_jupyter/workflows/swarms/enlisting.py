"""Turns todos into tasks, each with a queued worker. A refusal makes nothing. Every function here blocks."""

from itertools import count

from annotask_jupyter.agents import settings
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.operations import Call
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import folders, links, todos, worktrees
from annotask_jupyter.deck import records as deck_records
from annotask_jupyter.deck.model import TodoRef
from annotask_jupyter.deck.seen import SeenTodos
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.terminals import records as terminal_records
from annotask_jupyter.workflows.runs import records as run_records
from annotask_jupyter.workflows.runs.choosing import check_cap
from annotask_jupyter.workflows.swarms import records
from annotask_jupyter.workflows.swarms.holds import Holds
from annotask_jupyter.workflows.swarms.model import (
    MAX_ITEMS,
    USUAL_WORKERS,
    Solve,
    StartSwarm,
    Steer,
)
from annotask_jupyter.workflows.swarms.records import Worker
from annotask_jupyter.workflows.terminals.launching import check_ready
from annotask_jupyter.workflows.todos import tasks_for

TAKEN_UP_FROM = ("pending", "denied", "blocked")
_BUSY = {"review": "is in review", "needs_info": "waits for your answer"}


def swarm(call: Call, args: StartSwarm) -> list[Worker]:
    project = call.project
    todos.load(project, args.tentacle_id)  # a miss must not make a store
    _check_ready(project, args)
    with project.service(TaskStore).transaction():
        own = [one for one in records.read(project).values() if one.tentacleId == args.tentacle_id]
        if active := [one.terminalId for one in own if one.is_active and one.limit]:
            message = f"{args.tentacle_id} has a swarm at work ({', '.join(active[:9])})."
            raise AnnotaskError("conflict", f"{message} Wait for it, or stop it.")
        file = todos.load(project, args.tentacle_id)
        usual = USUAL_WORKERS if args.workspaceMode == "worktree" else settings.read(project).sideBySide
        return _enlist(call, args, file, _selected(call, args, file), args.maxWorkers or usual)


def solo(call: Call, args: Solve) -> Worker:
    project = call.project
    todos.load(project, args.tentacle_id)
    with project.service(TaskStore).transaction():
        file = todos.load(project, args.tentacle_id)
        project.service(SeenTodos).check(call.caller, args, file)
        if (todo := file.at(args.itemIndex)).done:
            raise AnnotaskError("validation_failed", f"itemIndex: “{todo.text[:80]}” is done already")
        if reason := _busy(project, args.tentacle_id, file).get(args.itemIndex):
            raise AnnotaskError("conflict", f"itemIndex: “{todo.text[:80]}” {reason}")
        _check_ready(project, args)
        return _enlist(call, args, file, [args.itemIndex], None)[0]


def steered(workers: dict[str, Worker], args: Steer) -> list[Worker]:
    own = [one for one in workers.values() if one.tentacleId == args.tentacle_id]
    if not (chosen := [one for one in own if args.taskId in (None, one.taskId)]):
        what = "taskId: that task has no worker in" if args.taskId else "tentacle_id: there is no swarm on"
        raise AnnotaskError("not_found", f"{what} {args.tentacle_id}")
    return chosen


def resume(project: Project, args: Steer) -> None:
    """A blocked worker goes on only if it is named: the user must have cleared what blocked it."""
    steered(records.read(project), args)
    store = project.service(TaskStore)
    with store.transaction(), records.editing(project) as workers:
        entries, resumed = store.read().entries, False
        for worker in steered(workers, args):
            status = entries[worker.taskId].status if worker.taskId in entries else ""
            is_due = status in TAKEN_UP_FROM and (status != "blocked" or args.taskId)
            if is_due and not worker.is_active and not run_records.is_running(project, worker.taskId):
                check_cap(worker.permissionMode, "permissionMode: this swarm's mode")
                worker.phase, worker.wantedFrom, worker.problem, resumed = "queued", status, "", True
        if not resumed:
            raise AnnotaskError("conflict", "No worker is paused, so there is nothing to resume.")


def _check_ready(project: Project, args: StartSwarm | Solve) -> None:
    if args.workspaceMode == "worktree":
        worktrees.check_repository(project)
    check_ready(args.agentProvider, args.permissionMode)


def _busy(project: Project, tentacle_id: str, file: todos.TodoFile) -> dict[int, str]:
    """By index, why a todo cannot be handed out."""
    entries, found = project.service(TaskStore).read().entries, {}
    record, workers = deck_records.read(project).of(tentacle_id), records.read(project)
    for index, task_id in links.open_tasks(project, record, file.items).items():
        status = str(entries[task_id].status)
        if (worker := workers.get(task_id)) and worker.is_active:
            found[index] = f"is with {worker.terminalId}"
        elif status not in TAKEN_UP_FROM:
            found[index] = _BUSY.get(status, "is with another agent")
        elif run_records.is_running(project, task_id):
            found[index] = "is being run"
    return found


def _selected(call: Call, args: StartSwarm, file: todos.TodoFile) -> list[int]:
    named, seen = args.todoItemIndices, call.project.service(SeenTodos)
    if args.expectedKeys is not None and len(args.expectedKeys) != len(named or ()):
        raise AnnotaskError("validation_failed", "expectedKeys: give one for each of todoItemIndices")
    keys = dict(zip(named or (), args.expectedKeys or (), strict=False))
    indices = range(len(file.items)) if named is None else sorted(set(named))
    if not keys and (missing := [index for index in indices if not 0 <= index < len(file.items)]):
        raise AnnotaskError("validation_failed", f"todoItemIndices: there is no todo {missing[0]}")
    if named is not None:
        _check_size(indices)
        for index in indices:
            ref = TodoRef(tentacle_id=args.tentacle_id, itemIndex=index, expectedKey=keys.get(index))
            seen.check(call.caller, ref, file)
    if not (wanted := [index for index in indices if not file.items[index].done]):
        raise AnnotaskError("validation_failed", "todoItemIndices: no open todo is selected")
    busy = _busy(call.project, args.tentacle_id, file)
    free = [index for index in wanted if index not in busy]
    if not free or (named is not None and free != wanted):
        first = next(index for index in wanted if index in busy)
        raise AnnotaskError("conflict", f"todoItemIndices: “{file.items[first].text[:80]}” {busy[first]}")
    _check_size(free)
    return free


def _check_size(indices: range | list[int]) -> None:
    if len(indices) > MAX_ITEMS:
        message = (
            f"todoItemIndices: a swarm takes at most {MAX_ITEMS} todos, not {len(indices)}. Select some."
        )
        raise AnnotaskError("validation_failed", message)


def _enlist(
    call: Call, args: StartSwarm | Solve, file: todos.TodoFile, indices: list[int], limit: int | None
) -> list[Worker]:
    """The tasks are held before the lock is given up, so no automatic run takes them."""
    project, tentacle_id, enlisted = call.project, args.tentacle_id, []
    folders.writable(project, tentacle_id)
    tasks = tasks_for(project, tentacle_id, file, indices, call.caller)
    if [one.key for one in todos.read(project, tentacle_id)] != [one.key for one in file.items]:
        raise AnnotaskError("conflict", "todo.md changed as the swarm was starting. Start it again.")
    with records.editing(project) as workers:
        for old in list(workers.values()):
            if limit and old.tentacleId == tentacle_id and old.phase == "accepted":
                del workers[old.taskId]
        taken = set(terminal_records.read(project))
        taken |= {one.terminalId for one in workers.values() if one.phase != "accepted"}
        for index, task in zip(indices, tasks, strict=True):
            stem = records.name_in(tentacle_id, f"{'swarm' if limit else 'todo'}-{index}")
            names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            earlier = workers.pop(task["id"], None)
            worker = workers[task["id"]] = Worker(
                terminalId=earlier.terminalId if earlier else next(one for one in names if one not in taken),
                todoIndex=index,
                todoText=file.items[index].text,
                taskId=task["id"],
                tentacleId=tentacle_id,
                limit=limit,
                wantedFrom=task["status"],
                **args.model_dump(include={"agentProvider", "permissionMode", "workspaceMode"}),
            )
            enlisted.append(worker)
    for worker in enlisted:
        project.service(Holds).take(worker.taskId)
    return enlisted
