"""The Python API's face on runs."""

import time
from typing import Any, TypedDict, Unpack

from annotask_jupyter.agents.model import Run
from annotask_jupyter.agents.provider import Effort, Mode, ProviderId
from annotask_jupyter.agents.settings import AgentSettings
from annotask_jupyter.api.results import ROWS_SHOWN, html_table
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.workflows.isolation.omissions import How
from annotask_jupyter.workflows.isolation.trial_operations import SetupOffer
from annotask_jupyter.workflows.session import Session

_POLL_SECONDS = 0.1


class Chosen(TypedDict, total=False):
    providerId: ProviderId
    model: str
    effort: Effort
    mode: Mode
    worktree: bool


class RunResult(Run):
    """A run as it was when it was read."""

    def __repr__(self) -> str:
        why = f": {self.problem.message}" if self.problem else ""
        return f"<Run {self.id} [{self.state}] {self.providerId} on {self.taskId or self.scope}{why}>"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return RunResults([self])._repr_html_()


class RunResults(list[RunResult]):
    def _repr_html_(self) -> str:
        if not self:
            return "<p>No runs.</p>"
        rows = (
            (
                *(run.state, run.taskId or run.scope, f"{run.providerId} {run.model}".strip(), run.mode),
                *(run.problem.message if run.problem else "", run.id),
            )
            for run in self[-ROWS_SHOWN:]
        )
        more = f"<p>and {len(self) - ROWS_SHOWN:,} earlier</p>" if len(self) > ROWS_SHOWN else ""
        return html_table(rows, ("state", "task", "agent", "mode", "problem", "id")) + more


class SettingsResult(AgentSettings):
    def _repr_html_(self) -> str:
        return html_table(self)


class SetupResult(SetupOffer):
    def _repr_html_(self) -> str:
        rows = [(one.path, one.how) for one in self.omitted] + [(self.command, "run")] * bool(self.command)
        return html_table(rows, ("what", "confirmed" if self.isConfirmed else "suggested"))


def _id(run: Run | str) -> str:
    return run if isinstance(run, str) else run.id


class Runs:
    """Agents at work on tasks. Runs belong to the Jupyter server, so all but `settings` need one."""

    def __init__(self, session: Session) -> None:
        self._call = session.call

    def start(self, task_id: str, message: str | None = None, **choices: Unpack[Chosen]) -> RunResult:
        """Queue a run, and return at once. `message` is a follow-up for the agent."""
        started = self._call("runs.start", task_id=task_id, message=message, **choices)
        return RunResult.model_validate(started)

    def all(self, **choices: Unpack[Chosen]) -> RunResults:
        """Queue every task that is pending or denied, as far as the queue has room."""
        return RunResults(map(RunResult.model_validate, self._call("runs.all", **choices)["runs"]))

    def list(self) -> RunResults:
        """Those under way, and each open task's latest. Oldest first."""
        return RunResults(map(RunResult.model_validate, self._call("runs.list")["runs"]))

    def stop(self, run: Run | str) -> None:
        """Its edits so far stay, and can be undone."""
        self._call("runs.stop", run_id=_id(run))

    def wait(self, run: Run | str | None = None, timeout: float | None = None) -> RunResults:
        """Wait for one run to end, or for all that are under way. Past `timeout` seconds, TimeoutError.

        It keeps this kernel busy, so an agent cannot run the cells of this notebook meanwhile.
        """
        began, runs = time.monotonic(), self.list()
        wanted = {_id(run)} if run else {one.id for one in runs if not one.is_over}
        if run and not any(one.id in wanted for one in runs):
            raise AnnotaskError(
                "not_found", f"run: {_id(run)} is neither under way nor an open task's latest"
            )
        while going := [one.id for one in runs if one.id in wanted and not one.is_over]:
            if timeout is not None and time.monotonic() - began >= timeout:
                raise TimeoutError(f"Still under way after {timeout} s: {', '.join(going)}")
            time.sleep(_POLL_SECONDS)
            runs = self.list()
        return RunResults(one for one in runs if one.id in wanted)

    def settings(self, **changes: Any) -> SettingsResult:
        """How agents run here, after any changes, such as `providerId="codex-local"` or `autoRun=True`."""
        found = (
            self._call("agents.set_settings", changes=changes) if changes else self._call("agents.settings")
        )
        return SettingsResult.model_validate(found)

    def worktree_setup(self) -> SetupResult:
        """What a worktree would lack, and how it gets each thing: as confirmed, or else as suggested."""
        return SetupResult.model_validate(self._call("isolation.setup"))

    def confirm_setup(
        self, paths: dict[str, How] | None = None, command: str = "", *, suggested: bool = False
    ) -> SetupResult:
        """Say what each new worktree gets. With `suggested`, the suggestions fill in what is not given."""
        chosen = self._call(
            "isolation.confirm_setup", paths=paths or {}, command=command, suggested=suggested
        )
        return SetupResult.model_validate(chosen)

    def __repr__(self) -> str:
        return "<Runs: start, all, list, stop, wait, settings, worktree_setup, confirm_setup>"

    def _repr_html_(self) -> str | None:
        try:
            return self.list()._repr_html_()
        except AnnotaskError:
            return None
