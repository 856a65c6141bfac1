"""What becomes of a claimed task when its agent's process has ended."""

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.operations import Caller
from annotask_jupyter.core.project import Project
from annotask_jupyter.review.history import Histories
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.tasks.store import TaskStore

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
            project.service(Rounds).catch_up()
            rounds = project.service(Histories).load(task_id).rounds
            status = "pending" if rounds and rounds[-1].steps else claimed_from
        hand_back(project, task_id, agent, {"status": status})
