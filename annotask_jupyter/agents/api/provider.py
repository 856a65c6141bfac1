"""Starts our own agent program for a service, and reads the events that it prints."""

import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from annotask_jupyter.agents.api import connections
from annotask_jupyter.agents.api.job import Endpoint, Job
from annotask_jupyter.agents.api.services import Service
from annotask_jupyter.agents.events import Event, Problem
from annotask_jupyter.agents.provider import (
    SESSIONS_FOLDER,
    Detection,
    Launch,
    ModelChoice,
    ProviderId,
    Reader,
    Turn,
)
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_text

# -P keeps the project's folder off the import path, where its own openai.py would be given the key.
_PROGRAM = (sys.executable, "-P", "-m", "annotask_jupyter.agents.api")
_LISTING_SECONDS = 45
INSTALL = "Run `pip install --upgrade 'annotask-jupyter[api]'` in Jupyter's environment."


@cache
def _events() -> TypeAdapter[Event]:
    return TypeAdapter(Annotated[Event, Field(discriminator="kind")])


class _Reader:
    def __init__(self) -> None:
        self._has_problem = False

    def feed(self, line: Json) -> Iterable[Event]:
        try:
            event = _events().validate_python(line)
        except ValidationError:
            return ()  # a sign of life, for the idle watchdog
        self._has_problem |= isinstance(event, Problem)
        return (event,)

    def finish(self, exit_code: int, stderr: str) -> Iterable[Event]:
        if exit_code == 0 or self._has_problem:
            return ()
        reason = stderr.strip().rpartition("\n")[2][:500] or f"exit code {exit_code}"
        return (Problem("crashed", f"The agent stopped unexpectedly ({reason}). Retry to go on."),)


@dataclass(frozen=True)
class ApiProvider:
    service: Service

    @property
    def id(self) -> ProviderId:
        return self.service.id

    @property
    def label(self) -> str:
        return self.service.label

    def start(self, turn: Turn) -> tuple[Launch, Reader]:
        endpoint = self._endpoint(turn.project)
        if not (model := turn.model or self.service.default_model):
            raise AnnotaskError("agent_not_ready", f"{self.label} has no model. Choose one in Settings.")
        job = Job(
            endpoint=endpoint,
            model=model,
            effort=turn.effort,
            mode=turn.mode,
            instructions=turn.instructions,
            prompt=turn.prompt,
            folder=turn.folder,
            server_url=turn.server_url,
            withheld_tools=turn.writing_tools if turn.mode == "plan" else (),
            sessions=turn.project.private / SESSIONS_FOLDER,
            session=turn.session,
            secrets=(*connections.service_keys(turn.project), *turn.secrets),
        )
        return Launch([*_PROGRAM, "run"], job.model_dump_json(), secrets=job.secrets), _Reader()

    def detect(self, project: Project) -> Detection:
        """It contacts nobody, so a key that is set counts as a login."""
        try:
            self._endpoint(project)
        except AnnotaskError as error:
            return Detection(found=self._has_sdk(), loggedIn=False, hint=error.message)
        return Detection(found=True, loggedIn=True)

    def models(self, project: Project) -> list[ModelChoice]:
        """Asks the service, if it is set up."""
        if not (self.service.lists_models and self.detect(project).loggedIn):
            default = self.service.default_model
            return [ModelChoice(id=default, label=default, source="static")] if default else []
        endpoint = self._endpoint(project)
        try:
            done = subprocess.run(
                [*_PROGRAM, "models"],
                input=endpoint.model_dump_json().encode(),
                capture_output=True,
                timeout=_LISTING_SECONDS,
                cwd=sys.prefix,
            )
            answer = jsonio.decode(done.stdout)
        except (subprocess.TimeoutExpired, ValueError):
            answer = {"message": f"{self.label} did not list its models. Check its base URL in Settings."}
        if "models" not in answer:
            raise AnnotaskError("agent_not_ready", redact_text(answer["message"], [endpoint.key]))
        return [ModelChoice(id=name, label=label, source="discovered") for name, label in answer["models"]]

    def _has_sdk(self) -> bool:
        return find_spec(self.service.sdk) is not None

    def _endpoint(self, project: Project) -> Endpoint:
        if not self._has_sdk():
            raise AnnotaskError(
                "agent_not_ready", f"{self.label} needs the {self.service.sdk} package. {INSTALL}"
            )
        return connections.endpoint(project, self.service)
