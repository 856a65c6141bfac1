"""Operations that list, read, make and change tasks."""

from functools import partial

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Stored, now_ms
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.tasks import presenters
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.checkpoint import VERSION
from annotask_jupyter.tasks.log import Entry
from annotask_jupyter.tasks.model import CreateTask, GetTask, ListTasks, Task, TaskList, TaskRef, UpdateTask
from annotask_jupyter.tasks.store import TaskStore

_AGENT_UPDATES = ("status", "resolution", "feedback", "blocked_reason", "questions", "question_context")
_PLAN_UPDATES = frozenset({"task_id", *_AGENT_UPDATES}) - {"feedback"}


@operation(
    "tasks.list",
    access="agent",
    route=Route("GET", "tasks"),
    tool=Tool("annotask_get_tasks", present=presenters.task_list, in_runs=False),
    command=Command("tasks"),
)
def list_tasks(call: Call, args: ListTasks) -> Stored[TaskList]:
    """List tasks, oldest first. Those that are pending or denied are waiting for an agent."""
    state = call.project.service(TaskStore).read()
    seq = state.seq
    if args.archived:
        archived = call.project.service(Archive).tasks()
        entries = [Entry(task, jsonio.encode(task)) for task in archived if task["id"] not in state.entries]
    else:
        entries = list(state.entries.values())
    if args.status:
        entries = [entry for entry in entries if entry.status == args.status]
    if args.mfe:
        entries = [entry for entry in entries if not entry.mfe or entry.mfe == args.mfe]
    page, head = (
        entries[args.offset :][: args.limit],
        {"version": VERSION, "logSeq": seq, "total": len(entries)},
    )
    summaries = None if args.detail else partial(presenters.summary_list, page, len(entries))
    return Stored(jsonio.encode_with(head, "tasks", [entry.data for entry in page]), summaries)


@operation(
    "tasks.get",
    access="agent",
    route=Route("GET", "tasks/{task_id}"),
    tool=Tool("annotask_get_task", present=presenters.trimmed_task),
    command=Command("task", positional=("task_id",)),
)
def get_task(call: Call, args: GetTask) -> Stored[Task]:
    """Read one task, with its context, the reviewer's feedback and the answers to your questions."""
    return Stored(call.project.service(TaskStore).get(args.task_id, archived=args.archived).data)


def fields_of(args: CreateTask) -> jsonio.Json:
    fields = {name: value for name, value in args if value is not None and (name, value) != ("file", "")}
    if args.cell:
        fields["cell"] = args.cell.model_dump(exclude_none=True)
    return fields


@operation(
    "tasks.create",
    access="agent",
    route=Route("POST", "tasks"),
    tool=Tool(
        "annotask_create_task",
        fields=("type", "description", "file", "line", "cell", "component", "mfe", "context"),
        present=presenters.agent_task,
        in_runs=False,
    ),
    command=Command(
        "create-task",
        positional=("description",),
        fields=("type", "file", "line", "cell", "mfe"),
        defaults={"type": "annotation"},
    ),
)
def create_task(call: Call, args: CreateTask) -> Stored[Task]:
    """Make a pending task. With a file and a line, it follows that line as the code moves."""
    fields = fields_of(args)
    is_a_pin = call.caller.role == "user" and fields.keys() > {"type", "description"}
    if not (args.description.strip() or is_a_pin):
        raise AnnotaskError("validation_failed", "description: must say what should change")
    return Stored(call.project.service(TaskStore).create(call.cleaned(fields), call.caller).data)


def _check_is_in_place(call: Call, task_id: str) -> None:
    """Edits in any other folder would be in no round, so they could not be seen or undone."""
    if (place := call.project.place_of(task_id)).root != call.project.root:
        message = f"status: this task is worked on in {place.root}. Only an agent started there can claim it."
        raise AnnotaskError("conflict", message)


@operation(
    "tasks.update",
    access="agent",
    only_tells=True,
    route=Route("PATCH", "tasks/{task_id}"),
    tool=Tool("annotask_update_task", fields=("task_id", *_AGENT_UPDATES), present=presenters.agent_task),
    command=Command("update-task", positional=("task_id",), fields=_AGENT_UPDATES),
)
def update_task(call: Call, args: UpdateTask) -> Stored[Task]:
    """Change a task. Set status to in_progress to claim it before you edit: only one claim succeeds.

    When done, set status to review with a resolution. Pass questions to ask the reviewer, or
    blocked_reason if it cannot be done. Only the reviewer can accept.
    """
    run = call.caller.run
    if run and run.is_read_only and (others := args.model_fields_set - _PLAN_UPDATES):
        raise AnnotaskError("forbidden", f"{min(others)}: this run only plans, so it may not change that")
    if call.caller.role == "agent":
        args = UpdateTask.model_validate(call.cleaned(args.model_dump(exclude_unset=True)))
    changes = args.model_dump(exclude_unset=True, exclude={"task_id", "questions", "question_context"})
    for name in ("status", "description"):
        if changes.get(name, "") is None:
            raise AnnotaskError("validation_failed", f"{name}: cannot be null")
    store = call.project.service(TaskStore)
    with store.holding(args.task_id) as task:
        if args.status == "in_progress" and call.caller.role == "agent":
            _check_is_in_place(call, args.task_id)
        if args.questions:
            questions = [question.model_dump(exclude_none=True) for question in args.questions]
            asked = {"asked_at": now_ms(), "questions": questions}
            message = {"message": args.question_context} if args.question_context else {}
            changes["agent_feedback"] = [*((task | changes).get("agent_feedback") or []), asked | message]
        implied = "needs_info" if args.questions else "blocked" if args.blocked_reason else None
        if implied and implied != task.get("status"):
            changes.setdefault("status", implied)
        if run:
            run.has_resolution |= bool(args.resolution)
        if run and run.keeps_claim and task.get("status") == "in_progress" and "status" in changes:
            if changes["status"] != "in_progress":
                store.check(task, changes, call.caller)
            status = changes.pop("status")
            task = store.update(args.task_id, changes, call.caller).task()
            run.wanted_status = None if status == "in_progress" else status
            return Stored(jsonio.encode(task | {"status": status}))
        return Stored(store.update(args.task_id, changes, call.caller).data)


@operation(
    "tasks.reopen",
    access="user",
    route=Route("POST", "tasks/{task_id}/reopen"),
    command=Command("reopen", positional=("task_id",)),
)
def reopen_task(call: Call, args: TaskRef) -> Stored[Task]:
    """Bring a task back from the archive. An accepted one returns to review."""
    return Stored(call.project.service(TaskStore).reopen(args.task_id, call.caller).data)
