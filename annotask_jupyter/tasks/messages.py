"""Operations on a task's conversation."""

from contextlib import aclosing, suppress
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import Model, OpenModel, Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.authors import author
from annotask_jupyter.tasks.files import check_id, is_plain_id
from annotask_jupyter.tasks.following import follow
from annotask_jupyter.tasks.model import Author, TaskRef, TokenUsage
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.tasks.threads import Threads

MAX_WAIT_MS = 55_000
_PART_KINDS = ("text", "tool_call", "tool_result", "agent_question")
_TEXT_FIELDS = ("content", "blocks", "toolCalls")

Role = Literal["system", "user", "assistant", "tool"]
Content = Annotated[str, Field(max_length=1_000_000)]
Parts = Annotated[
    list[Json], AfterValidator(lambda parts: [p for p in parts if p.get("kind") in _PART_KINDS])
]


class _Details(Model):
    providerId: str | None = None
    model: str | None = None
    usage: TokenUsage | None = None
    sessionId: str | None = Field(default=None, max_length=200)
    blocks: Parts | None = None
    isPartial: bool | None = None
    lastEventAt: int | None = None


class _Body(_Details):
    role: Role
    content: Content
    toolCalls: list[Json] | None = None
    toolUseId: str | None = None


class MessageProblem(OpenModel):
    cause: str


class Message(_Body, OpenModel):
    id: str
    ts: int
    by: Author | None = None
    editedBy: Author | None = None
    """The last to change it, of those who did not write it."""
    runId: str | None = None
    """The run that wrote it."""
    problem: MessageProblem | None = None
    """It says why a run failed."""
    notice: bool | None = None
    """It is a remark about a run, which goes on."""


class PostMessage(TaskRef, _Body):
    pass


class PatchMessage(TaskRef, _Details):
    message_id: str
    content: Content | None = None


class _After(TaskRef):
    after: str | None = None
    """Only the messages after the one with this id."""


class ListMessages(_After):
    before: str | None = None
    """Only the messages before the one with this id."""
    last: int | None = Field(default=None, ge=1, le=1_000_000)
    """Only this many, the newest."""


class AwaitMessages(_After):
    timeout_ms: int = 25_000
    """How long to wait, 55,000 at most."""


class Messages(Model):
    taskId: str
    messages: list[Message]
    earlier: bool | None = None
    """True if `last` left out earlier ones."""
    damage: list[str] | None = None
    """Lines of the thread's file that could not be read."""


def _present(result: Json, args: object) -> Json:
    messages = result["messages"]
    shown = {"task_id": result["taskId"], "count": len(messages), "messages": messages}
    return shown | {"earlier": result.get("earlier")}


def check_thread_id(project: Project, task_id: str) -> None:
    """Upstream lets a thread start before its task, so a well-formed id need not exist."""
    if not is_plain_id(task_id) and task_id not in project.service(TaskStore).read().entries:
        check_id(task_id)


def _as_stored(args: Model, call: Call) -> Json:
    fields = args.model_dump(exclude_none=True, exclude={"task_id", "message_id"})
    if call.caller.role == "user":
        return fields
    fields |= call.cleaned({name: fields[name] for name in _TEXT_FIELDS if name in fields})
    # What has the role `user` is taken as the reviewer's word, by people and by other agents.
    return fields | ({"role": "assistant"} if fields.get("role") == "user" else {})


def _counted(message: Json) -> dict[str, int]:
    """The highest figures that it has had: a client may correct an estimate downward, then up again."""
    usage = as_object(message.get("usageCounted", message.get("usage")))
    return {name: usage[name] for name in TokenUsage.model_fields if isinstance(usage.get(name), int)}


def _highest(message: Json, usage: Json) -> dict[str, int]:
    counted = _counted(message)
    return counted | {name: max(n, counted.get(name, 0)) for name, n in _counted({"usage": usage}).items()}


def _report_usage(threads: Threads, task_id: str, before: Json, message: Json) -> None:
    counted = _counted(before)
    increase = {name: n - counted.get(name, 0) for name, n in _counted(message).items()}
    if increase := {name: n for name, n in increase.items() if n > 0}:
        threads.on_usage(task_id, message, TokenUsage(**increase))


@operation(
    "messages.list",
    access="agent",
    route=Route("GET", "tasks/{task_id}/messages"),
    tool=Tool(
        "annotask_conversation_read",
        renamed={"after": "after_id", "before": "before_id"},
        present=_present,
        in_runs=False,
    ),
    command=Command("messages", positional=("task_id",)),
)
def list_messages(call: Call, args: ListMessages) -> Stored[Messages]:
    """Read a task's conversation."""
    check_thread_id(call.project, args.task_id)
    threads = call.project.service(Threads)
    thread = threads.read(args.task_id, after=args.after, before=args.before, last=args.last)
    notes = {name: note for name, note in (("earlier", thread.earlier), ("damage", thread.damage)) if note}
    return Stored(jsonio.encode({"taskId": args.task_id, "messages": thread.messages, **notes}))


@operation(
    "messages.post",
    access="agent",
    route=Route("POST", "tasks/{task_id}/messages"),
    tool=Tool(
        "annotask_conversation_post",
        fields=("task_id", "role", "content", "providerId", "model"),
        renamed={"providerId": "provider_id"},
        in_runs=False,
    ),
    command=Command(
        "post-message", positional=("task_id", "content"), fields=("role",), defaults={"role": "user"}
    ),
)
def post_message(call: Call, args: PostMessage) -> Stored[Message]:
    """Add a message to a task's conversation. An agent writes with the role assistant."""
    check_thread_id(call.project, args.task_id)
    threads = call.project.service(Threads)
    message = threads.append(args.task_id, _as_stored(args, call) | {"by": author(call.caller)})
    _report_usage(threads, args.task_id, {}, message)
    return Stored(jsonio.encode(message))


@operation("messages.patch", access="agent", route=Route("PATCH", "tasks/{task_id}/messages/{message_id}"))
def patch_message(call: Call, args: PatchMessage) -> Stored[Message]:
    """Change a message in place, as a reply streams in. An agent cannot change the reviewer's."""
    check_thread_id(call.project, args.task_id)
    threads, by, given = call.project.service(Threads), author(call.caller), _as_stored(args, call)
    before: Json = {}

    def changes(message: Json) -> Json:
        before.update(message)
        is_reviewers = "user" in (message.get("role"), as_object(message.get("by")).get("role"))
        if is_reviewers and call.caller.role == "agent":
            raise AnnotaskError("forbidden", "message_id: an agent may not change the reviewer's message")
        marks: Json = {} if message.get("by", by) == by else {"editedBy": by}
        if "usage" in given:
            highest = _highest(message, given["usage"])
            if "usageCounted" in message or highest != _counted(given):
                marks["usageCounted"] = highest
        return given | marks

    message = threads.patch(args.task_id, args.message_id, changes)
    _report_usage(threads, args.task_id, before, message)
    return Stored(jsonio.encode(message))


@operation(
    "messages.wait",
    access="agent",
    tool=Tool(
        "annotask_conversation_subscribe", renamed={"after": "after_id"}, present=_present, in_runs=False
    ),
)
async def await_messages(call: Call, args: AwaitMessages) -> Stored[Messages]:
    """Return the messages after after_id at once, or wait for the next new or changed one."""
    import asyncio

    await call.project.in_thread(check_thread_id, call.project, args.task_id)
    async with aclosing(follow(call.project, args.task_id, args.after)) as batches:
        messages = await anext(batches)
        with suppress(TimeoutError):
            async with asyncio.timeout(min(max(args.timeout_ms, 0), MAX_WAIT_MS) / 1000):
                while not messages:
                    messages = await anext(batches)
    return Stored(jsonio.encode({"taskId": args.task_id, "messages": messages}))
