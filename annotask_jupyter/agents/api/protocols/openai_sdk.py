"""The client that the Responses and Chat protocols share."""

import re

import openai

from annotask_jupyter.agents.api.job import Endpoint
from annotask_jupyter.agents.api.protocols import base
from annotask_jupyter.core.jsonio import Json

# OpenAI lists every kind of model, and does not say which can call tools.
_NOT_FOR_AGENTS = re.compile(r"embedding|tts|whisper|transcribe|audio|realtime|image|dall-e|sora|moderation")


def _can_call_tools(service_id: str, model: Json) -> bool:
    if service_id == "openai":
        return not _NOT_FOR_AGENTS.search(model["id"])
    return "tools" in (model.get("supported_parameters") or ["tools"])


class OpenAiSdk:
    def __init__(self, endpoint: Endpoint) -> None:
        self.service_id = endpoint.service_id
        # The SDK insists on a key, even for a server that wants none.
        self.client = openai.OpenAI(api_key=endpoint.key or "none", **base.client_options(endpoint))
        self.headers: dict[str, str | openai.Omit] = {} if endpoint.key else {"Authorization": openai.omit}
        if endpoint.company_id:
            self.headers["X-Paperclip-Company-Id"] = endpoint.company_id

    def models(self) -> list[tuple[str, str]]:
        with base.translated(openai.APIError):
            page = self.client.models.list(extra_headers=self.headers, timeout=base.LISTING_SECONDS)
            listed = (model.to_dict(warnings=False) for model in page.data)
            return sorted(
                (str(model["id"]), str(model.get("name") or model["id"]))
                for model in listed
                if _can_call_tools(self.service_id, model)
            )
