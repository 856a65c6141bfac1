"""What becomes of a claimed task when its agent's process has ended."""

import signal

from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.review.history import Histories
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.runs import records

_WAITING_FOR_REVIEWER = ("review", "needs_info", "blocked")


def hand_back(project: Project, task_id: str, agent: str, changes: Json) -> bool:
    """False if the task is no longer in progress."""
    store = project.service(TaskStore)
    with store.transaction():
        entry = store.read().entries.get(task_id)
        if is_claimed := entry is not None and entry.status == "in_progress":
            store.update(task_id, changes, Caller("agent", agent))
        return is_claimed


def release(project: Project, task_id: str, agent: str, claimed_from: str) -> None:
    """For unfinished work. Its edits stay in its round, where they can be seen and undone."""
    with project.service(TaskStore).transaction():
        status = "pending"
        if claimed_from in _WAITING_FOR_REVIEWER:
            project.place_of(task_id).service(Rounds).catch_up()
            rounds = project.service(Histories).load(task_id).rounds
            status = "pending" if rounds and rounds[-1].steps else claimed_from
        if hand_back(project, task_id, agent, {"status": status}):
            _drop_empty_round(project.service(Histories), task_id)


def _drop_empty_round(histories: Histories, task_id: str) -> None:
    """It would pass for an attempt, and hide the evidence of the one before."""
    history = histories.load(task_id)
    last = history.rounds[-1] if history.rounds else None
    if last and not (last.steps or last.folders or last.changed_unseen or last.gap or last.resolution):
        history.rounds.pop()
        histories.save(task_id, history, "round")


def freeze_agent(project: Project, task_id: str) -> None:
    """The reviewer is taking the task from its run. An edit after the round's end could not be undone."""
    record = records.load(project, task_id)
    if record.run and record.claimedFrom and not record.isRaw and records.is_running(project, task_id):
        from annotask_jupyter.agents.process import RUN_VARIABLE
        from annotask_jupyter.core.processes import signal_marked

        signal_marked(RUN_VARIABLE, record.run.id, signal.SIGSTOP)
