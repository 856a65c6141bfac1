"""One run: its state, its key, and the starting of its agent."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from annotask_jupyter.agents import catalog, settings
from annotask_jupyter.agents.events import Event, Problem, Spent
from annotask_jupyter.agents.model import Run, RunProblem
from annotask_jupyter.agents.process import RUN_VARIABLE, AgentProcess, Line
from annotask_jupyter.agents.provider import KEY_VARIABLE, Launch, Reader, Turn
from annotask_jupyter.agents.runner import Ending, Runner
from annotask_jupyter.core.callers import Caller, RunRights
from annotask_jupyter.core.credentials import without_credentials
from annotask_jupyter.core.errors import AnnotaskError, explained
from annotask_jupyter.core.models import new_id, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_text
from annotask_jupyter.insights.model import COUNTS, Scope
from annotask_jupyter.tasks.model import TokenUsage
from annotask_jupyter.workflows import keys, spending
from annotask_jupyter.workflows.hosting import Hosting
from annotask_jupyter.workflows.redacting import known_secrets
from annotask_jupyter.workflows.remote import URL_VARIABLE
from annotask_jupyter.workflows.runs.choosing import Chosen
from annotask_jupyter.workflows.runs.records import SavedSession

MAX_REPLY = 1_000_000


class Job:
    """A subclass says in `work` what the run does. It has a thread of its own."""

    needs_folder = False
    """Whether it waits for its turn in the project's folder."""

    def __init__(self, project: Project, chosen: Chosen, scope: Scope, task_id: str | None = None) -> None:
        self.project = project
        self.place = project
        """Where its agent works."""
        self.chosen = chosen
        self.label = catalog.provider(chosen.provider).label
        self.run = Run(
            id=new_id("run", 8),
            taskId=task_id,
            scope=scope,
            state="queued",
            providerId=chosen.provider,
            model=chosen.model,
            mode=chosen.mode,
            queuedAt=now_ms(),
        )
        self.rights = RunRights(chosen.mode == "plan", task_id)
        self.secrets: tuple[str, ...] = ()
        self.reply = ""
        """The agent's last message, not redacted."""
        self.exit_code: int | None = None
        self.is_stopped = False
        self.interruption: Problem | None = None
        self.is_over = threading.Event()
        self.line_listener: Callable[[Line], None] = lambda line: None
        self.end_listener: Callable[[], None] = lambda: None
        self.on_stop: Callable[[], None] = lambda: None

    def work(self) -> Problem | None:
        raise NotImplementedError

    def carry_out(self) -> Problem | None:
        """Whatever goes wrong, the run ends and says why."""
        try:
            self.secrets = self.rights.secrets = known_secrets(self.project)
            self.change(state="running", startedAt=now_ms())
            return self.work()
        except (AnnotaskError, OSError) as error:
            is_missing = getattr(error, "code", None) == "agent_not_ready"
            return Problem("missing" if is_missing else "crashed", explained(error).message)
        except Exception:
            logging.getLogger(__name__).exception("%s failed", self.run.id)
            return Problem("crashed", "This is a fault in annotask-jupyter. See Jupyter's log, and retry.")

    def stop(self, why: Problem | None = None) -> None:
        """It returns at once."""
        self.interruption, self.is_stopped = self.interruption or why, True
        self.on_stop()

    def wait(self) -> Run:
        self.is_over.wait()
        return self.run

    def conclude(self, problem: Problem | None) -> None:
        problem = self.interruption if self.is_stopped else problem
        shown = problem and RunProblem(
            cause=problem.cause, message=redact_text(problem.message, self.secrets)
        )
        state = "failed" if problem else "stopped" if self.is_stopped else "done"
        self.run = self.run.model_copy(update={"state": state, "problem": shown, "endedAt": now_ms()})

    def change(self, **fields: Any) -> None:
        self.run = self.run.model_copy(update=fields)
        self.announce()

    def announce(self) -> None:
        self.project.events.emit("runs:updated", {"run": self.run})

    def take_turn(
        self, instructions: str, prompt: str, session: SavedSession, before_start: Callable[[], None]
    ) -> Problem | None:
        from annotask_jupyter.workflows.registry import writing_tools

        with TemporaryDirectory(prefix="annotask-run-", ignore_cleanup_errors=True) as scratch:
            turn = Turn(
                project=self.project,
                folder=self.place.root,
                scratch=Path(scratch),
                instructions=instructions,
                prompt=prompt,
                secrets=self.secrets,
                mode=self.chosen.mode,
                server_url=f"{self.project.service(Hosting).local_url()}/__annotask/",
                writing_tools=writing_tools(self.run.taskId),
                model=self.chosen.model,
                effort=self.chosen.effort,
                session=session.id,
                memory=session.memory,
                has_listed_tools=lambda: self.rights.has_listed_tools,
            )
            launch, reader = catalog.provider(self.chosen.provider).start(turn)
            before_start()
            return self.execute(launch, reader).problem

    def execute(self, launch: Launch, reader: Reader | None) -> Ending:
        project, limits = self.place, settings.read(self.project)
        self.reply, self.rights.is_read_only = "", self.chosen.mode == "plan"
        self.rights.has_listed_tools = False
        with project.service(keys.RunKeys).issued(Caller("agent", self.label, run=self.rights)) as key:
            self.secrets = self.rights.secrets = tuple({*self.secrets, *launch.secrets, key})
            ours = {
                KEY_VARIABLE: key,
                RUN_VARIABLE: self.run.id,
                URL_VARIABLE: project.service(Hosting).local_url(),
                "ANNOTASK_ROOT": str(project.root),
                "PWD": str(project.root),
            }
            environment = without_credentials(os.environ) | dict(launch.environment) | ours
            try:
                process = AgentProcess(launch, project.root, environment)
            except (OSError, ValueError) as error:
                reason = getattr(error, "strerror", error)
                advice = "See that it works in a terminal, and retry."
                return Ending(problem=Problem("missing", f"{self.label} could not start: {reason}. {advice}"))
            try:
                ending = Runner(self.label, process, reader, self).run(limits)
            finally:
                for work in self.rights.work.copy():
                    work.set()
        self.exit_code = ending.exit_code
        return ending

    @property
    def is_waited_on(self) -> bool:
        return bool(self.rights.work)

    def on_line(self, line: Line) -> None:
        self.line_listener(line)

    def on_tick(self) -> None:
        pass

    def on_event(self, event: Event) -> None:
        if event.kind == "text" and (event.starts_message or len(self.reply) < MAX_REPLY):
            self.reply = event.text if event.starts_message else self.reply + event.text
        elif event.kind == "spent":
            self._count(event)

    def _count(self, spent: Spent) -> None:
        counts = dict(
            zip(COUNTS, (spent.input, spent.output, spent.cache_read, spent.cache_write), strict=True)
        )
        run, usage = (
            self.run,
            TokenUsage.model_validate(counts | ({"estimated": True} if spent.estimated else {})),
        )
        spending.record(
            self.project,
            scope=run.scope,
            usage=usage,
            task_id=run.taskId,
            run_id=run.id,
            provider_id=run.providerId,
            model=spent.model or run.model,
        )
        totals = {name: count + (getattr(run.usage, name, 0) or 0) for name, count in counts.items()}
        self.change(usage=TokenUsage.model_validate(totals))
