"""What the protocols share."""

import hashlib
import re
import typing
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx2

from annotask_jupyter.agents.api.conversation import Entry, Reply
from annotask_jupyter.agents.api.failures import Failure
from annotask_jupyter.agents.api.job import Endpoint
from annotask_jupyter.agents.api.output import Progress
from annotask_jupyter.agents.events import Spent
from annotask_jupyter.agents.provider import Effort
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object

LISTING_SECONDS = 20
_STATUS_OF_CODE = {"rate_limit": 429, "^invalid_|policy|image|mismatch": 400}


@dataclass
class Question:
    model: str
    instructions: str
    tools: list[Json]
    """Each has a name, a description and parameters."""
    entries: list[Entry]
    effort: Effort | None
    """None for a model that refuses any word about reasoning."""

    @property
    def chosen_effort(self) -> Effort | None:
        return None if self.effort == "auto" else self.effort

    @property
    def cache_key(self) -> str:
        """The same for tasks that start alike."""
        return hashlib.sha256(jsonio.encode([self.instructions, self.tools])).hexdigest()[:32]


class Protocol(typing.Protocol):
    def ask(self, question: Question, progress: Progress) -> Reply:
        """Emits the tokens spent, however it ends. Raises Failure."""

    def models(self) -> list[tuple[str, str]]:
        """Ids and labels. Raises Failure."""


def client_options(endpoint: Endpoint) -> Json:
    is_local = urlsplit(endpoint.base_url).hostname in ("localhost", "127.0.0.1", "::1")
    return {
        "base_url": endpoint.base_url,
        # The loop retries, since it must also show each retry and redo a stream that breaks off.
        "max_retries": 0,
        # The run's idle watchdog limits the wait for an answer.
        "timeout": httpx2.Timeout(None, connect=10),
        # A redirect, or a proxy for a local server, would take the project's source somewhere else.
        "http_client": httpx2.Client(follow_redirects=False, trust_env=not is_local),
    }


def failure_from(body: object, fallback: str, status: int = 500) -> Failure:
    error = as_object(body).get("error") or body
    fields = as_object(error)
    message = error if isinstance(error, str) else fields.get("message") or fields.get("detail")
    if not message or str(message).lstrip().startswith("<"):
        message = fallback
    # OpenRouter passes on the words of the model's own provider here.
    if raw := as_object(fields.get("metadata")).get("raw"):
        message = f"{message}: {raw}"
    code = fields.get("code") or fields.get("type") or ""
    if status == 500:
        meant = (number for words, number in _STATUS_OF_CODE.items() if re.search(words, str(code)))
        status = code if isinstance(code, int) else next(meant, status)
    return Failure(str(message), status, str(code))


@contextmanager
def translated(sdk_error: type[Exception], progress: Progress | None = None) -> Iterator[None]:
    """Turns an SDK's errors, which have one shape in both, into Failures."""
    try:
        yield
    except (sdk_error, httpx2.HTTPError) as error:
        response: httpx2.Response | None = getattr(error, "response", None)
        body = getattr(error, "body", None)
        if response is not None and not response.is_success:
            failure = failure_from(body, response.reason_phrase, response.status_code)
            failure.is_final = response.headers.get("x-should-retry") == "false"
            for header, per_second in (("retry-after", 1), ("retry-after-ms", 1000)):
                with suppress(ValueError):
                    failure.retry_after = max(float(response.headers.get(header, "")) / per_second, 0)
            raise failure from None
        if body is not None:
            raise failure_from(body, str(error)) from None
        reason = str(error.__cause__ or error) or type(error).__name__
        raise Failure(reason, 500 if progress and progress.has_begun else None) from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Failure(f"its answer could not be read: {error!r}", 200) from None


def unfinished(progress: Progress) -> Failure:
    if progress.has_begun:
        return Failure("the reply broke off", 500)
    return Failure("its answer was not a stream of events", 200)


def spent_with_cache(model: str, whole_input: int | None, details: object, output: int | None) -> Spent:
    """OpenAI's protocols count the cache as part of the input."""
    read, written = (as_object(details).get(name) or 0 for name in ("cached_tokens", "cache_write_tokens"))
    return Spent(max((whole_input or 0) - read - written, 0), output or 0, read, written, model)
