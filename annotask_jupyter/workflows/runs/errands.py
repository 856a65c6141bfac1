"""A run with no task: one turn, whose reply is for the caller."""

from collections.abc import Callable

from annotask_jupyter.agents.events import Event, Problem
from annotask_jupyter.agents.model import Choices
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.model import Scope
from annotask_jupyter.workflows.runs.choosing import choose
from annotask_jupyter.workflows.runs.job import Job
from annotask_jupyter.workflows.runs.queue import RunQueue
from annotask_jupyter.workflows.runs.records import SavedSession


def start(
    project: Project,
    *,
    scope: Scope,
    instructions: str,
    prompt: str,
    choices: Choices,
    on_event: Callable[[Event], None],
) -> Job:
    """It returns at once. Neither the events nor the job's reply are redacted."""

    class Errand(Job):
        def work(self) -> Problem | None:
            return self.take_turn(instructions, prompt, SavedSession(), lambda: None)

        def on_event(self, event: Event) -> None:
            super().on_event(event)
            on_event(event)

    job = Errand(project, choose(project, choices), scope)
    job.needs_folder = job.chosen.mode != "plan"
    project.service(RunQueue).add(job)
    return job
