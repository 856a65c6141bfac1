"""The API providers. This module is the server's side; `__main__` is the program that does a run."""

from annotask_jupyter.agents.api.connections import service_keys
from annotask_jupyter.agents.api.provider import ApiProvider
from annotask_jupyter.agents.api.services import SERVICES

__all__ = ["PROVIDERS", "service_keys"]

PROVIDERS = tuple(ApiProvider(service) for service in SERVICES.values())
