"""The ways in which a task's run is asked for."""

from collections.abc import Callable

from annotask_jupyter.agents import clis
from annotask_jupyter.agents.clis import raw
from annotask_jupyter.agents.events import Problem
from annotask_jupyter.agents.model import Choices, Queued, Run, Spawn, StartRun
from annotask_jupyter.agents.provider import Launch
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.operations import Call
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import worktrees
from annotask_jupyter.tasks.authors import author
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.tasks.threads import Threads
from annotask_jupyter.workflows import checks
from annotask_jupyter.workflows.isolation import places
from annotask_jupyter.workflows.runs import records
from annotask_jupyter.workflows.runs.choosing import Chosen, check_cap, choose
from annotask_jupyter.workflows.runs.job import Job
from annotask_jupyter.workflows.runs.queue import MAX_QUEUED, MAX_RUNNING, RunQueue
from annotask_jupyter.workflows.runs.task_job import RawJob, TaskJob

_RAW_VARIABLES = ("ANTHROPIC_MODEL", "OPENAI_MODEL", "OPENROUTER_API_KEY")
_CLOSING_SECONDS = 15


def job_for(project: Project, task_id: str, choices: Choices, *, goes_on: bool = False) -> TaskJob:
    task = project.service(TaskStore).get(task_id).task()
    last = records.load(project, task_id).run if goes_on else None
    job = TaskJob(project, choose(project, choices, task, last), task)
    if choices.worktree:
        if reason := places.why_not(project, task):
            raise AnnotaskError("conflict", f"worktree: {reason}")
        worktrees.check_repository(project)
        job.go_in_worktree()
    return job


def start(call: Call, args: StartRun) -> Run:
    project, queue = call.project, call.project.service(RunQueue)
    message = (args.message or "").strip()
    current = queue.of_task(args.task_id)
    if message:
        if not current:
            job_for(project, args.task_id, args, goes_on=True)  # a refusal comes before the message is stored
        fields = {"role": "user", "content": message, "by": author(call.caller)}
        project.service(Threads).append(args.task_id, fields)
        if isinstance(current, TaskJob) and current.follow_up(args.mode):
            return current.run
    # A reviewer who denies at once must not be told that the task is still being run.
    if current and (message or current.is_stopped or current.is_handed_back):
        if current.run.state == "checking":
            stop(project, current.run.id)
        current.is_over.wait(_CLOSING_SECONDS)
    queue.add(job := job_for(project, args.task_id, args, goes_on=bool(message)))
    return job.run


def start_all(project: Project, choices: Choices) -> Queued:
    queue, entries = project.service(RunQueue), project.service(TaskStore).read().entries.copy()
    waiting = [key for key, entry in entries.items() if entry.status in ("pending", "denied")]

    def fitting(task_id: str) -> Choices:
        """A task whose last attempt is in the user's folder goes on there."""
        stays = choices.worktree and places.why_not(project, entries[task_id].task())
        return choices.model_copy(update={"worktree": False}) if stays else choices

    with project.lock():
        waiting = [task_id for task_id in waiting if not records.is_running(project, task_id)]
        jobs = [
            job_for(project, task_id, fitting(task_id)) for task_id in waiting[: MAX_QUEUED - len(queue.jobs)]
        ]
        for job in jobs:
            queue.add(job)
    return Queued(runs=[job.run for job in jobs], left=len(waiting) - len(jobs))


def stop(project: Project, run_id: str) -> None:
    if not (job := next((job for job in project.service(RunQueue).jobs if job.run.id == run_id), None)):
        if any(run.id == run_id and not run.is_over for run in records.latest_runs(project)):
            raise AnnotaskError("conflict", "run_id: it runs on another Jupyter server. Stop it there.")
        raise AnnotaskError("not_found", f"run_id: this server has no run {run_id[:200]} under way")
    job.stop()
    if job.run.state == "checking" and job.run.taskId:
        checks.stop(project, job.run.taskId)


def spawn(project: Project, args: Spawn, listen: Callable[[Job], None]) -> Job:
    """`listen` gets the job before it can start."""
    queue = project.service(RunQueue)
    if args.cli:
        args.providerId = clis.BY_PROGRAM[args.cli].id
    if args.args is not None:
        job = _raw_job(project, args, args.args)
    elif args.taskId:
        job = job_for(project, args.taskId, args)
    else:
        raise AnnotaskError("validation_failed", "taskId: give the task to run, or `args` of your own")
    if len(queue.jobs) >= MAX_RUNNING and not (args.taskId and queue.of_task(args.taskId)):
        message = f"{MAX_RUNNING} agents are running or queued. Wait for one to end, or queue with POST runs."
        raise AnnotaskError("too_many_agents", message)
    listen(job)
    queue.add(job)
    return job


def _raw_job(project: Project, args: Spawn, arguments: list[str]) -> Job:
    if not args.cli:
        raise AnnotaskError("validation_failed", "cli: `args` need one of claude, codex, opencode or copilot")
    check_cap("bypass", "args: a command line of your own counts as bypass, which")
    chosen = Chosen(clis.BY_PROGRAM[args.cli].id, "", "auto", raw.mode_of(args.cli, arguments))
    environment = {name: args.env[name] for name in _RAW_VARIABLES if name in args.env}
    secrets = (environment.get("OPENROUTER_API_KEY", ""),)
    launch = Launch([raw.program(args.cli), *arguments], args.stdin, environment, secrets)
    if args.taskId:
        return RawJob(project, chosen, project.service(TaskStore).get(args.taskId).task(), launch)

    class Bare(Job):
        def work(self) -> Problem | None:
            return self.execute(launch, None).problem

    return Bare(project, chosen, "chat")
