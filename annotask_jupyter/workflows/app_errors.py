"""An app's errors, at their lines in the project."""

import hashlib

from pydantic import Field

from annotask_jupyter.apps import tracebacks
from annotask_jupyter.apps.models import AppId, ReadLog
from annotask_jupyter.apps.operations import apps_of
from annotask_jupyter.codebase.stacks import PlacedCall, Placer, StackCall
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.core.redaction import redact_text
from annotask_jupyter.workflows.redacting import known_secrets

_CALLS_KEPT = 60
_GROUPS_KEPT = 100
_CHARACTERS = 2000


class PlaceCalls(AppId):
    calls: list[StackCall] = Field(max_length=5000)


class PlacedCalls(Model):
    calls: list[PlacedCall]


class AppTraceback(Model):
    key: str
    """The same for the same kind of exception from the same function."""
    message: str
    causes: list[str]
    """The exceptions that led to it."""
    count: int
    request: str | None
    """The path of the request that failed, if the log names it."""
    calls: list[PlacedCall]
    """Of its latest time, innermost first."""


class AppTracebacks(Model):
    tracebacks: list[AppTraceback]
    next: int
    hasLog: bool
    """False for an app that we only attached to."""


@operation("errors.place", access="user", live=True, route=Route("POST", "apps/{app_id}/place-calls"))
def place_calls(call: Call, args: PlaceCalls) -> PlacedCalls:
    """Find the calls of a browser's stacks in the project's files."""
    app = apps_of(call).get(args.app_id)
    placer = Placer(app.home.place, app.describe().cwd)
    return PlacedCalls(calls=[placer.place(one) for one in args.calls])


def _described(traceback: tracebacks.Traceback, placer: Placer, secrets: tuple[str, ...]) -> AppTraceback:
    def safe(text: str) -> str:
        return redact_text(text, secrets)[:_CHARACTERS]

    calls = [
        placer.place(
            StackCall(
                source=one.path,
                line=one.line,
                function=one.function and one.function[:500],
                code=one.code and one.code[:_CHARACTERS],
            )
        )
        for one in traceback.calls
    ]
    # A long stack keeps its innermost calls, and the project's own.
    calls = [one for index, one in enumerate(calls) if one.file or index < _CALLS_KEPT // 2][:_CALLS_KEPT]
    for one in calls:
        one.code = one.code and safe(one.code)
    origin = next((one for one in calls if one.file), calls[0])
    identity = (traceback.exception.partition(":")[0], origin.file or origin.source, origin.function)
    return AppTraceback(
        key=f"traceback-{hashlib.sha256(ascii(identity).encode()).hexdigest()[:10]}",
        message=safe(traceback.exception),
        causes=[safe(cause) for cause in traceback.causes],
        count=1,
        request=traceback.request and safe(traceback.request),
        calls=calls,
    )


@operation(
    "errors.tracebacks",
    access="user",
    live=True,
    route=Route("GET", "apps/{app_id}/tracebacks"),
    command=Command("app-errors", positional=("app_id",)),
)
def list_tracebacks(call: Call, args: ReadLog) -> AppTracebacks:
    """The Python tracebacks in an app's latest output, grouped, with their lines in the project."""
    app = apps_of(call).get(args.app_id)
    text, end, _ = app.log.since(args.after)
    placer = Placer(app.home.place, app.describe().cwd)
    # The app has our environment, and a traceback's text goes into a task.
    secrets = known_secrets(call.project)
    groups: dict[str, AppTraceback] = {}
    # A failing loop logs the same stack thousands of times, and it is placed once.
    repeats: dict[object, list[tracebacks.Traceback]] = {}
    for traceback in tracebacks.find(text):
        stack = (traceback.exception.partition(":")[0], *traceback.calls)
        repeats[stack] = same = repeats.pop(stack, [])
        same.append(traceback)
    for same in repeats.values():
        group = _described(same[-1], placer, secrets)
        group.count = len(same) + (groups[group.key].count if group.key in groups else 0)
        groups[group.key] = group
    return AppTracebacks(
        tracebacks=list(groups.values())[-_GROUPS_KEPT:], next=end, hasLog=app.describe().command is not None
    )
