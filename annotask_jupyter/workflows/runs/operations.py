"""Operations on runs. What they stand on loads late, since only the server has a use for it."""

from annotask_jupyter.agents.model import Choices, Queued, Run, RunRef, Runs, StartRun
from annotask_jupyter.core.models import Empty, Ok
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.runs import choosing, records


@operation(
    "runs.start",
    access="user",
    live=True,
    own_origin=True,
    route=Route("POST", "runs"),
    command=Command("run-task", positional=("task_id",)),
)
def start_run(call: Call, args: StartRun) -> Run:
    """Queue an agent's run of a task. It resumes that agent's session on the task, if there is one."""
    from annotask_jupyter.workflows.runs import starting

    return starting.start(call, args)


@operation(
    "runs.all",
    access="user",
    live=True,
    own_origin=True,
    route=Route("POST", "runs/all"),
    command=Command("run-all"),
)
def start_all(call: Call, args: Choices) -> Queued:
    """Queue a run of every task that is pending or denied, oldest first."""
    from annotask_jupyter.workflows.runs import starting

    return starting.start_all(call.project, args)


@operation("runs.list", access="user", live=True, route=Route("GET", "runs"), command=Command("runs"))
def list_runs(call: Call, args: Empty) -> Runs:
    """The runs that are under way, and each open task's latest."""
    from annotask_jupyter.workflows.runs import queue, supervision

    project = call.project
    supervision.close_abandoned(project)
    live = {job.run.id: job.run for job in project.service(queue.RunQueue).jobs}
    tasks = project.service(TaskStore).read().entries
    stored = {run.id: run for run in records.latest_runs(project) if run.taskId in tasks}
    # A run is listed as over only once its task can be run again.
    not_yet = {"state": "running", "endedAt": None, "problem": None}
    ending = {key: run.model_copy(update=not_yet) for key, run in live.items() if run.is_over}
    # Run all queues many in one millisecond, in the order of their tasks.
    places = {task_id: place for place, task_id in enumerate(tasks.copy())}
    runs = [*(stored | live | ending).values()]
    runs.sort(key=lambda run: (run.queuedAt, places.get(run.taskId or "", 0)))
    return Runs(runs=runs, maxMode=choosing.cap())


@operation(
    "runs.stop",
    access="user",
    live=True,
    own_origin=True,
    route=Route("DELETE", "agent/spawn/{run_id}"),
    command=Command("stop-run", positional=("run_id",)),
)
def stop_run(call: Call, args: RunRef) -> Ok:
    """Stop a run, with every process that it started. Its edits so far stay, and can be undone."""
    from annotask_jupyter.workflows.runs import starting

    starting.stop(call.project, args.run_id)
    return Ok()
