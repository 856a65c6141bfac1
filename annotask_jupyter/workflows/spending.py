"""Counts tokens in the ledger, and on the task that they were spent for."""

from annotask_jupyter.core.callers import AGENT
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.ledger import Ledger
from annotask_jupyter.insights.model import COUNTS, Scope, UsageEntry
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.model import TokenUsage
from annotask_jupyter.tasks.store import TaskStore


def record(
    project: Project,
    *,
    scope: Scope,
    usage: TokenUsage,
    task_id: str | None = None,
    run_id: str | None = None,
    provider_id: str | None = None,
    model: str | None = None,
) -> None:
    """It blocks on the disk. Tokens count even if their task has been accepted or deleted meanwhile."""
    entry = project.service(Ledger).add(
        scope=scope, usage=usage, task_id=task_id, run_id=run_id, provider_id=provider_id, model=model
    )
    if not entry or not task_id:
        return
    store, archive = project.service(TaskStore), project.service(Archive)
    with store.transaction():
        if found := store.read().entries.get(task_id):
            store.update(task_id, _with(found.task(), entry), AGENT)
        elif found := archive.get(task_id):
            archive.write(found.task() | _with(found.task(), entry))


def record_message(project: Project, task_id: str, message: Json, increase: TokenUsage) -> None:
    """Usage that an outside agent reports in a task's conversation."""
    provider, model = (str(message.get(name) or "") for name in ("providerId", "model"))
    record(project, scope="task", usage=increase, task_id=task_id, provider_id=provider, model=model)


def _with(task: Json, entry: UsageEntry) -> Json:
    used = as_object(task.get("tokenUsage"))
    added = {name: getattr(entry, name) for name in COUNTS} | {"turns": 1}
    sums = {
        name: count + (used[name] if isinstance(used.get(name), int) else 0) for name, count in added.items()
    }
    return {"tokenUsage": used | sums | {"lastUpdated": entry.ts}}
