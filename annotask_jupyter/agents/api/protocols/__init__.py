"""The three protocols. Each imports its SDK, which takes about a second, so only the one in use is loaded."""

import os

from annotask_jupyter.agents.api.failures import Stop
from annotask_jupyter.agents.api.job import Endpoint
from annotask_jupyter.agents.api.protocols.base import Protocol
from annotask_jupyter.agents.api.provider import INSTALL
from annotask_jupyter.agents.events import Problem


def connect(endpoint: Endpoint) -> Protocol:
    service = endpoint.service
    if endpoint.url_is_saved or service.id != service.sdk:
        # The SDKs add keys, account ids and headers from these, which are meant for their own service.
        for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "OPENAI_"))]:
            del os.environ[name]
    try:
        if service.protocol == "messages":
            from annotask_jupyter.agents.api.protocols.messages import Messages

            return Messages(endpoint)
        from annotask_jupyter.agents.api.protocols.chat import Chat
        from annotask_jupyter.agents.api.protocols.responses import Responses

        return Chat(endpoint) if service.protocol == "chat" else Responses(endpoint)
    except (ImportError, AttributeError, TypeError) as error:
        broken = f"The {service.sdk} package is too old or does not load ({error})."
        raise Stop(Problem("missing", f"{broken} {INSTALL}")) from None
