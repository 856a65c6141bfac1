"""What the server hands the program, on standard input, where no other process can read it."""

from pathlib import Path

from pydantic import Field

from annotask_jupyter.agents.api.services import SERVICES, Service, ServiceId
from annotask_jupyter.agents.provider import Effort, Mode
from annotask_jupyter.core.models import Model


class Endpoint(Model):
    service_id: ServiceId
    base_url: str
    key: str = Field(default="", repr=False)
    key_is_saved: bool = False
    url_is_saved: bool = False
    company_id: str = ""

    @property
    def service(self) -> Service:
        return SERVICES[self.service_id]


class Job(Model):
    endpoint: Endpoint
    model: str
    effort: Effort
    mode: Mode
    instructions: str
    prompt: str
    folder: Path
    server_url: str
    withheld_tools: tuple[str, ...]
    sessions: Path
    session: str
    secrets: tuple[str, ...] = Field(repr=False)
