"""What a service's error means: whether to try again, and what to tell the user."""

import re
from dataclasses import dataclass

from annotask_jupyter.agents.api.job import Endpoint
from annotask_jupyter.agents.events import Problem
from annotask_jupyter.core.redaction import redact_url

LONGEST_WAIT = 60
_BUSY_WAITS = (1, 2, 4, 8, 16)
_UNREACHABLE_WAITS = (0.5, 1)
_NO_CREDIT = r"insufficient_quota|billing_error|credit balance"
_TOO_LONG = r"context[ _](length|window|size)|prompt is too long|maximum context"
_NO_MODEL = r"model_not_found|(invalid|unknown|not a valid) model|model.{0,80}(not found|not exist)"


@dataclass
class Stop(Exception):
    problem: Problem


@dataclass
class Failure(Exception):
    message: str
    status: int | None = None
    """None where nothing answered. An error inside a stream gets the one that its code stands for."""
    code: str = ""
    retry_after: float | None = None
    is_final: bool = False
    """The service has said not to try again."""

    def says(self, pattern: str) -> bool:
        return re.search(pattern, f"{self.code} {self.message}", re.IGNORECASE) is not None

    @property
    def is_too_long(self) -> bool:
        return self.status == 413 or (self.status != 429 and self.says(_TOO_LONG))

    @property
    def is_out_of_credit(self) -> bool:
        return self.status == 402 or self.says(_NO_CREDIT)

    @property
    def is_declined(self) -> bool:
        return "policy" in self.code or self.code == "invalid_prompt"

    @property
    def summary(self) -> str:
        if self.status is None:
            return "could not be reached"
        return "is limiting requests" if self.status == 429 else "failed to answer"

    def wait(self, attempt: int) -> float | None:
        """Seconds until retry number `attempt`, from 0. None if it is no use."""
        passes = self.status is None or self.status in (408, 409, 429) or self.status >= 500
        waits = _UNREACHABLE_WAITS if self.status is None else _BUSY_WAITS
        if not passes or self.is_final or self.is_out_of_credit or self.is_too_long or attempt >= len(waits):
            return None
        if self.retry_after is None:
            return waits[attempt]
        return self.retry_after if self.retry_after <= LONGEST_WAIT else None


def _key_advice(endpoint: Endpoint) -> str:
    if endpoint.key and not endpoint.key_is_saved:
        return f"Save a valid key in Settings, or correct {endpoint.service.key_variable} and restart Jupyter"
    return "Save a valid key in Settings"


def problem(failure: Failure, endpoint: Endpoint, model: str) -> Problem:
    label, status, url = endpoint.service.label, failure.status, redact_url(endpoint.base_url)
    said = " ".join(failure.message.split())[:400].rstrip(".")
    if status is None:
        advice = "Check the network, and the base URL in Settings, then retry."
        return Problem("unreachable", f"{label} could not be reached at {url} ({said}). {advice}")
    if failure.is_out_of_credit:
        return Problem("rate_limit", f"The {label} account is out of credit ({said}). Add some, then retry.")
    if failure.is_declined:
        return Problem("model", f"{label} declined ({said}). Reword the task, or choose another model.")
    if failure.is_too_long:
        advice = "Choose a model with a larger context in Settings, or split the task."
        return Problem("model", f"The conversation is too long for {model} ({said}). {advice}")
    if model and status < 500 and (failure.says(_NO_MODEL) or (status == 404 and failure.says("model"))):
        return Problem("model", f"{label} does not offer {model} ({said}). Choose another model in Settings.")
    if status in (401, 403):
        refused = "refused the key" if endpoint.key else "wants a key"
        return Problem("login", f"{label} {refused} ({said}). {_key_advice(endpoint)}, then retry.")
    if status == 429:
        wait = (
            f"{failure.retry_after:.0f} seconds" if (failure.retry_after or 0) > LONGEST_WAIT else "a minute"
        )
        return Problem("rate_limit", f"{label} is limiting requests ({said}). Wait {wait}, then retry.")
    if status < 400 or status in (404, 405):
        advice = "Check the base URL and the model in Settings."
        return Problem("unreachable", f"{url} is not this provider's API (HTTP {status}: {said}). {advice}")
    if status >= 500 or status in (408, 409):
        return Problem("unreachable", f"{label} keeps failing ({said}). Retry later.")
    advice = "Check in Settings that the model can call tools, or choose another."
    return Problem("model", f"{label} refused the request (HTTP {status}: {said}). {advice}")
