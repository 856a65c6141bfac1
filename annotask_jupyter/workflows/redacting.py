"""The values to keep out of whatever an agent or a command says."""

import os
from contextlib import suppress

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import secrets_in


def known_secrets(project: Project) -> tuple[str, ...]:
    """The environment's secrets, each model service's key, and the monitor's token."""
    from annotask_jupyter.agents.api import service_keys
    from annotask_jupyter.insights.monitor import saved

    found = [*secrets_in(os.environ), *service_keys(project)]
    # The monitor reports its own damaged file, which must not stop agents.
    with suppress(AnnotaskError):
        found.append(saved.settings(project).bearerToken)
    return tuple(filter(None, found))
