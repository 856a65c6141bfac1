"""Who made a task or a message, and who decided what. It comes from the caller, never from their input."""

from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.tasks.model import Action

FIELDS = ("createdBy", "decisions")


def author(caller: Caller) -> Json:
    return {"role": caller.role} | ({"name": caller.person} if caller.person else {})


def decided(task: Json, action: Action, caller: Caller) -> Json:
    """The change that adds a decision. Undoing a task cell by cell is one decision, so a repeat replaces."""
    earlier, by = _entries(task, "decisions"), author(caller)
    if action in ("undone", "redone") and [(d.get("action"), d.get("by")) for d in earlier[-1:]] == [
        (action, by)
    ]:
        earlier.pop()
    return {"decisions": [*earlier, {"action": action, "by": by, "at": now_ms()}]}


def decision_in(task: Json, changes: Json, caller: Caller) -> Json:
    """What to add to `changes`, if they accept, deny or answer."""
    if (status := changes.get("status")) in ("accepted", "denied"):
        return decided(task, status, caller)
    before, after = _answers(task), _answers(changes)
    return decided(task, "answered", caller) if after and after != before else {}


def _entries(task: Json, field: str) -> list[Json]:
    value = task.get(field)
    return [as_object(entry) for entry in value] if isinstance(value, list) else []


def _answers(task: Json) -> list[object]:
    return [entry["answers"] for entry in _entries(task, "agent_feedback") if entry.get("answers")]
