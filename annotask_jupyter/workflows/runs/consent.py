"""What the reviewer's own writes to a task ask for, kept where no agent and no repository can write."""

from contextlib import suppress

from annotask_jupyter.agents import settings
from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.workflows.runs import records
from annotask_jupyter.workflows.swarms.records import send_back


class Wish(Model):
    """For an automatic run."""

    taskId: str = ""
    status: str = ""
    """What the reviewer's write made of the task."""
    at: int = 0


def note(project: Project, task: Json | None, changes: Json) -> None:
    """`task` is None for a new one, which is then in `changes`."""
    task_id, status = (task or changes)["id"], changes.get("status")
    if "permissionMode" in changes:
        project.write_private(_name(project, task_id, ".mode"), changes["permissionMode"])
    is_answer = task and task.get("status") == "needs_info" and "agent_feedback" in changes
    is_attempt_denied = status == "denied" and task and task.get("status") != "pending"
    if task is None or is_attempt_denied or (is_answer and status == "in_progress"):
        with suppress(AnnotaskError):  # damaged settings must not cost the task
            has_worker = task is not None and send_back(project, task_id, str(status))
            if not has_worker and settings.read(project).autoRun:
                wish = Wish(taskId=task_id, status=str(status), at=now_ms())
                project.write_private(_name(project, task_id, ".wish"), wish)


def chosen_mode(project: Project, task_id: str) -> object:
    return documents.read_json(records.file_of(project, task_id, ".mode"))


def _name(project: Project, task_id: str, ending: str) -> str:
    return f"runs/{records.file_of(project, task_id, ending).name}"
