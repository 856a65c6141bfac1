"""Which changes to a task are allowed, and to whom. Every surface obeys these rules."""

from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json

TRANSITIONS = {
    "pending": ("in_progress", "denied"),
    "in_progress": ("applied", "review", "needs_info", "blocked", "denied", "pending"),
    "applied": ("review", "in_progress"),
    "review": ("accepted", "denied", "in_progress"),
    "needs_info": ("in_progress", "denied"),
    "blocked": ("in_progress", "denied"),
    "denied": ("pending", "in_progress"),
}


def check_rights(changes: Json, caller: Caller) -> None:
    if caller.role == "user":
        return
    if changes.get("status") == "accepted":
        raise AnnotaskError("forbidden", "status: only the reviewer can accept a task; set it to review")
    if "permissionMode" in changes:
        raise AnnotaskError("forbidden", "permissionMode: only the reviewer can set it")


def check_transition(task: Json, status: str) -> None:
    """Asking for the current status is refused too: that is how the second of two claims loses."""
    current = str(task.get("status"))
    allowed = TRANSITIONS.get(current)
    if allowed is not None and status not in allowed:
        message = f"Invalid state transition: {current} → {status}. Allowed: {', '.join(allowed)}"
        raise AnnotaskError("invalid_transition", message)
