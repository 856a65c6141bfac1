"""One scan's state. Each change is announced as `init:progress`."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.design.scan.sources import Cancelled
from annotask_jupyter.workflows.init.model import InitState, InitStep, StepId, StepStatus
from annotask_jupyter.workflows.init.scanners import SCANNERS

_FILE = "init-draft.json"
_LABELS: dict[StepId, str] = {
    "framework": "Framework",
    "themes": "Themes and tokens",
    "agent-scan": "Agent: tokens and style guide",
    "agent-configs": "Agent: directions for personas",
    **{scanner.step: scanner.label for scanner in SCANNERS},
}


class Progress:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._guard = threading.RLock()
        steps = [InitStep(id=step, label=label, status="pending") for step, label in _LABELS.items()]
        self._state = InitState(steps=steps, agentLines=[])
        self.ended = threading.Event()
        self.stop_agent: Callable[[], object] = lambda: None

    def restore(self) -> None:
        """Take up the draft that an earlier server left unreviewed. A damaged one can be scanned again."""
        with suppress(AnnotaskError, OSError, ValueError):
            self._state = InitState.model_validate(documents.read_json(self._project.private / _FILE))

    def read(self) -> InitState:
        """A copy. The draft is shared, since it is replaced and never changed."""
        with self._guard:
            steps = [step.model_copy() for step in self._state.steps]
            return self._state.model_copy(update={"steps": steps})

    @contextmanager
    def changing(self) -> Iterator[InitState]:
        with self._guard:
            yield self._state
            with suppress(OSError):  # it can still be reviewed now
                if self._state.draft and not self._state.running:
                    self._project.write_private(_FILE, self._state)
                else:
                    (self._project.private / _FILE).unlink(missing_ok=True)
            self._project.events.emit("init:progress", self.read())

    @contextmanager
    def advancing(self) -> Iterator[InitState]:
        """For the scan itself, which may change nothing once it has been cancelled."""
        with self.changing() as state:
            if self.ended.is_set():
                raise Cancelled
            yield state

    def mark(self, step_id: StepId, status: StepStatus, message: str | None = None) -> None:
        with self.advancing() as state:
            step = next(step for step in state.steps if step.id == step_id)
            step.status, step.message = status, message
            setattr(step, "startedAt" if status == "running" else "finishedAt", now_ms())

    def end(self, result: Literal["error", "cancelled", "awaiting_review"], error: str | None = None) -> None:
        """Only the first call counts."""
        with self._guard:
            if not self._state.running:
                return
            with self.changing() as state:
                self.ended.set()
                state.running, state.finishedAt, state.result, state.error = False, now_ms(), result, error
                for step in state.steps:
                    if step.status == "running" and error:
                        step.status = "error"
                    elif step.status in ("running", "pending"):
                        step.status, step.message = "skipped", "Not reached" if error else "Cancelled"
