"""How the five services differ."""

from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

ServiceId = Literal["anthropic", "openai", "openrouter", "openai-compatible", "paperclip"]


@dataclass(frozen=True)
class Service:
    id: ServiceId
    label: str
    protocol: Literal["messages", "responses", "chat"]
    base_url: str = ""
    """Empty where only the user can know it."""
    default_model: str = ""
    needs_key: bool = True
    lists_models: bool = True

    @property
    def sdk(self) -> str:
        return "anthropic" if self.protocol == "messages" else "openai"

    @property
    def key_variable(self) -> str:
        return f"{self.id}_API_KEY".upper().replace("-", "_")

    @property
    def url_variable(self) -> str:
        return f"{self.id}_BASE_URL".upper().replace("-", "_")


_ALL = (
    Service("anthropic", "Anthropic", "messages", "https://api.anthropic.com", "claude-sonnet-5-6"),
    Service("openai", "OpenAI", "responses", "https://api.openai.com/v1", "gpt-6.2-sol"),
    Service("openrouter", "OpenRouter", "chat", "https://openrouter.ai/api/v1", "openrouter/auto"),
    Service("openai-compatible", "OpenAI-compatible server", "chat", needs_key=False),
    Service("paperclip", "Paperclip", "chat", default_model="paperclip-default", lists_models=False),
)
SERVICES = MappingProxyType({service.id: service for service in _ALL})
