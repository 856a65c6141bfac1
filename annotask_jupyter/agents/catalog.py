"""The nine providers: which are ready, and what models each has."""

import os
import threading
import time
from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast

from pydantic import ConfigDict, Field

from annotask_jupyter.agents.provider import Detection, Mode, ModelChoice, Provider, ProviderId
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.project import Project

_DETECTION_SECONDS = 30
_MODELS_SECONDS = 300
_API_MODES: dict[Mode, str] = {
    "plan": "Reads and searches. It has no tool that edits or runs anything.",
    "default": "Edits the project. It runs no command.",
    "bypass": "Edits the project and runs any command, as you.",
}

T = TypeVar("T")


class Detect(Model):
    refresh: bool = False
    """Ask the programs again, however recently they answered."""


class ProviderState(Detection):
    id: ProviderId
    label: str
    kind: Literal["cli", "api"]
    ready: bool
    """Whether a run is likely to start. A CLI with a model of the user's own can work without a login."""
    modes: dict[Mode, str]
    """What it may do in each mode."""
    refuses: dict[Mode, str]
    """The modes that it cannot hold on this machine, and why."""


class CliState(Detection):
    resume: bool = True
    stdinPrompt: bool = True


class KeyState(Model):
    hasEnv: bool


class Detected(Model):
    model_config = ConfigDict(serialize_by_alias=True)

    providers: list[ProviderState]
    claude_local: CliState = Field(alias="claude-local")
    codex_local: CliState = Field(alias="codex-local")
    opencode_local: CliState = Field(alias="opencode-local")
    copilot_local: CliState = Field(alias="copilot-local")
    copilot: CliState
    openrouter: KeyState
    ts: int


class ListModels(Detect):
    cli: ProviderId


class Models(Model):
    cli: ProviderId
    models: list[ModelChoice]
    """The first has no id, and leaves the choice to the provider."""
    discovered: bool
    cachedAt: int
    error: str | None = None


class _Answers:
    """Recent answers. Callers who ask at the same time share one."""

    def __init__(self, project: Project) -> None:
        self._kept: dict[str, tuple[float, Any]] = {}
        self._guards: dict[str, threading.Lock] = {}
        self.close = project.events.subscribe(self._heard)

    def _heard(self, event: str, data: object) -> None:
        if event == "settings:updated":  # a new key or address has other models
            self._kept = {key: kept for key, kept in self._kept.copy().items() if "-local" in key}

    def get(self, question: str, seconds: float, ask: Callable[[], T]) -> T:
        oldest = time.monotonic() - seconds
        with self._guards.setdefault(question, threading.Lock()):
            kept = self._kept
            if question not in kept or kept[question][0] < oldest:
                answer = ask()
                kept[question] = (time.monotonic(), answer)
            return cast(T, kept[question][1])


def providers() -> tuple[Provider, ...]:
    from annotask_jupyter.agents import api, clis

    return (*clis.PROVIDERS, *api.PROVIDERS)


def provider(provider_id: ProviderId) -> Provider:
    return next(one for one in providers() if one.id == provider_id)


def _state(project: Project, one: Provider, refresh: bool) -> ProviderState:
    from annotask_jupyter.agents.clis.base import Cli

    if isinstance(one, Cli):
        seconds = 0 if refresh else _DETECTION_SECONDS
        found = project.service(_Answers).get(one.id, seconds, lambda: one.detect(project))
        own = {"kind": "cli", "modes": dict(one.modes), "refuses": one.refusals()}
    else:
        found = one.detect(project)
        own = {"kind": "api", "modes": _API_MODES, "refuses": {}}
    ready = found.found and found.loggedIn is not False
    return ProviderState.model_validate(
        dict(found) | own | {"id": one.id, "label": one.label, "ready": ready}
    )


def states(project: Project, refresh: bool = False) -> list[ProviderState]:
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda one: _state(project, one, refresh), providers()))


@operation("agents.detect", access="user", live=True, route=Route("GET", "agent/detect"))
def detect(call: Call, args: Detect) -> Detected:
    """Which agents are installed and logged in, and which providers have a key."""
    found = states(call.project, args.refresh)
    clis = {state.id: dict(state) for state in found if state.kind == "cli"}
    openrouter = {"hasEnv": bool(os.environ.get("OPENROUTER_API_KEY"))}
    rest = {"providers": found, "copilot": clis["copilot-local"], "openrouter": openrouter, "ts": now_ms()}
    return Detected.model_validate({**clis, **rest})


def _listing(cli: ProviderId, listed: list[ModelChoice], error: str | None = None) -> Models:
    return Models(
        cli=cli,
        models=[ModelChoice(id="", label="Its own default", source="auto"), *listed],
        discovered=any(model.source == "discovered" for model in listed),
        cachedAt=now_ms(),
        error=error,
    )


@operation("agents.models", access="user", live=True, route=Route("GET", "agent/models"))
def list_models(call: Call, args: ListModels) -> Models:
    """The models that a provider offers. A run may name any other too."""
    seconds = 0 if args.refresh else _MODELS_SECONDS
    project, cli = call.project, args.cli
    try:
        return project.service(_Answers).get(
            f"{cli} models", seconds, lambda: _listing(cli, provider(cli).models(project))
        )
    except AnnotaskError as failure:
        return _listing(cli, [], failure.message)
