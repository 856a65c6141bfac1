"""The user's leave for agents to run cells. It is in the private folder, where no repository can set it."""

import threading
import time
from pathlib import Path
from typing import Any

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Empty, Model
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.core.project import Project

REQUEST_FILE = "run-request.json"
_ANSWER_SECONDS, _POLL_SECONDS = 60, 0.1


class SetGrant(Model):
    allow: bool = True
    """Whether agents may run this project's notebooks, which is to run any code as you."""


class Grant(Model):
    allow: bool | None = None
    """Null until the user has been asked."""
    requestedFor: str | None = None
    """The notebook that an agent is waiting to run."""


def _file(project: Project) -> Path:
    return project.private / "run-cells.json"


def announce_requests(project: Project) -> None:
    """An agent's request comes through the store, since it may be in another process."""

    def on_event(name: str, data: Any) -> None:
        if (name, data) == ("file:changed", REQUEST_FILE):
            project.events.emit("grant:updated")

    project.events.subscribe(on_event)


def _ask(project: Project, path: str) -> None:
    project.ensure_store()
    documents.write_json(project.store / REQUEST_FILE, {"requestedFor": path})


def wait_for_answer(call: Call, path: str) -> bool:
    """A run would end before the reviewer could answer, so it waits, once. Returns whether it did."""
    run, file = call.caller.run, _file(call.project)
    if not run or run.has_waited_for_grant or documents.read_model(file, Grant).allow is not None:
        return False
    run.has_waited_for_grant = True
    ended, deadline = threading.Event(), time.monotonic() + _ANSWER_SECONDS
    with call.ending_with_run(ended):
        _ask(call.project, path)
        while documents.read_model(file, Grant).allow is None and time.monotonic() < deadline:
            if ended.wait(_POLL_SECONDS):
                raise AnnotaskError("conflict", "The run ended before the reviewer answered.")
    return True


def require(call: Call, path: str) -> None:
    allow = call.caller.role == "user" or documents.read_model(_file(call.project), Grant).allow
    if allow is None:
        _ask(call.project, path)
        raise AnnotaskError(
            "forbidden",
            "Running cells needs the reviewer's leave. They are being asked in Jupyter, and can also run"
            " `annotask allow-runs` themselves."
            " Try again shortly, or submit and say that you did not run it.",
        )
    if not allow:
        raise AnnotaskError(
            "forbidden", "The reviewer does not let agents run cells here. Submit without running."
        )


@operation("notebooks.grant", access="user", route=Route("GET", "notebooks/grant"))
def get_grant(call: Call, args: Empty) -> Grant:
    """Whether agents may run cells in this project."""
    allow = documents.read_model(_file(call.project), Grant).allow
    request = documents.read_model(call.project.store / REQUEST_FILE, Grant)
    return Grant(allow=allow, requestedFor=request.requestedFor if allow is None else None)


@operation(
    "notebooks.set_grant",
    access="user",
    grants=True,
    route=Route("PUT", "notebooks/grant"),
    command=Command("allow-runs"),
)
def set_grant(call: Call, args: SetGrant) -> Grant:
    """Let agents run cells in this project, or stop them."""
    call.project.write_private(_file(call.project).name, {"allow": args.allow})
    (call.project.store / REQUEST_FILE).unlink(missing_ok=True)
    call.project.events.emit("grant:updated")
    return Grant(allow=args.allow)
