"""The API providers. This module is the server's side; `__main__` is the program that does a run."""

from annotask_jupyter.agents.api.connections import known_secrets
from annotask_jupyter.agents.api.provider import ApiProvider
from annotask_jupyter.agents.api.services import SERVICES

__all__ = ["PROVIDERS", "known_secrets"]

PROVIDERS = tuple(ApiProvider(service) for service in SERVICES.values())
