"""Settles a run's provider, model, effort and mode."""

import os
from dataclasses import dataclass

from annotask_jupyter.agents import personas, settings
from annotask_jupyter.agents.model import Choices, Run
from annotask_jupyter.agents.provider import MODES, Effort, Mode, ProviderId
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.workflows.runs import consent

CAP_VARIABLE = "ANNOTASK_MAX_PERMISSION"


@dataclass(frozen=True)
class Chosen:
    provider: ProviderId
    model: str
    effort: Effort
    mode: Mode


def least(*modes: Mode) -> Mode:
    return min(modes, key=MODES.index)


def cap() -> Mode:
    wanted = os.environ.get(CAP_VARIABLE, "").strip().lower()
    return next((mode for mode in MODES if mode == wanted), "bypass")


def check_cap(mode: Mode, what: str) -> None:
    if least(mode, cap()) != mode:
        message = f"{what} is more than this server allows: {CAP_VARIABLE} is {cap()}."
        raise AnnotaskError("permission_exceeds_cap", message)


def _mode_of(project: Project, task: Json, usual: Mode) -> Mode:
    """The store is the repository's and the agents' to write, so only the reviewer's word raises a mode."""
    own = next((mode for mode in MODES if mode == task.get("permissionMode")), usual)
    chosen = consent.chosen_mode(project, task["id"])
    return least(own, next((mode for mode in MODES if mode == chosen), usual))


def choose(project: Project, asked: Choices, task: Json | None = None, goes_on: Run | None = None) -> Chosen:
    """A run that `goes_on` from another keeps its agent, and gets no more rights unless asked to."""
    usual = settings.read(project)
    persona = personas.for_task(project, task) if task else None
    same = goes_on if goes_on and goes_on.state != "failed" else None
    provider = asked.providerId or (same.providerId if same else persona and persona.providerId)
    if not (provider := provider or usual.providerId):
        message = "providerId: no agent is chosen. Choose one in Settings, or name one for this run."
        raise AnnotaskError("agent_not_ready", message)
    models = (
        same.model if same and same.providerId == provider else None,
        persona.model if persona and (persona.providerId or usual.providerId) == provider else None,
        usual.models.get(provider),
    )
    effort = asked.effort or (persona.effort if persona else None)
    if not effort and usual.effort == "auto" and persona:
        effort = persona.usualEffort
    mode = _mode_of(project, task, usual.mode) if task else usual.mode
    mode = asked.mode or (least(mode, goes_on.mode) if goes_on else mode)
    check_cap(mode, f"mode: {mode}")
    model = next(filter(None, models), "") if asked.model is None else asked.model
    return Chosen(provider, model.strip(), effort or usual.effort, mode)
