"""Each service's address and key. A key goes to the address that it was given for, and nowhere else."""

import os
import re
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from annotask_jupyter.agents.api.job import Endpoint
from annotask_jupyter.agents.api.services import SERVICES, Service, ServiceId
from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Empty, Model
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_url

_FILE = "connections.json"
_FITS_A_HEADER = re.compile(r"[!-~]*")


class _Saved(Model):
    baseUrl: str = ""
    key: str = ""
    keyFor: str = ""
    companyId: str = ""


class _Document(Model):
    services: dict[str, _Saved] = Field(default_factory=dict)


class Connection(Model):
    providerId: ServiceId
    label: str
    hasKey: bool
    keySource: Literal["saved", "environment"] | None
    keyVariable: str
    needsKey: bool
    needsModel: bool
    baseUrl: str
    """Empty unless the user has set one."""
    defaultBaseUrl: str
    defaultModel: str
    companyId: str | None
    """Null for all but Paperclip."""
    note: str | None
    """Why a key is not used."""


class Connections(Model):
    connections: list[Connection]


class SetConnection(Model):
    """A field that is left out is kept, and an empty one is removed."""

    providerId: ServiceId
    key: str | None = Field(default=None, max_length=4000)
    baseUrl: str | None = Field(default=None, max_length=2000)
    """Changing it forgets the saved key."""
    companyId: str | None = Field(default=None, max_length=200)

    @field_validator("key", "companyId", "baseUrl")
    @classmethod
    def _one_word(cls, value: str | None) -> str | None:
        if value and not _FITS_A_HEADER.fullmatch(value := value.strip()):
            raise ValueError("has a space or an unusual character in it; copy it again")
        return value

    @field_validator("baseUrl")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        if url:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("must be an address that starts with http:// or https://")
            if "@" in parts.netloc or "?" in url or "#" in url:
                raise ValueError("must have no login, query or fragment; a key goes in its own field")
        return url


def _read(project: Project) -> _Document:
    return documents.read_model(project.private / _FILE, _Document)


def _saved(project: Project, service: Service) -> _Saved:
    return _read(project).services.get(service.id, _Saved())


def _base(service: Service, url: str) -> str:
    """People paste whole endpoints, and the SDK adds its own ending."""
    ending = r"(/v1(/messages)?)?" if service.protocol == "messages" else r"(/chat/completions|/responses)?"
    return re.sub(rf"{ending}/*$", "", url.strip(), count=1)


def _default_url(service: Service) -> str:
    return _base(service, os.environ.get(service.url_variable) or service.base_url)


def _environment_key(service: Service) -> str:
    return os.environ.get(service.key_variable, "").strip()


def _resolve(service: Service, saved: _Saved) -> tuple[Endpoint, str | None]:
    """The endpoint, and why a key that exists is not used for it."""
    url, inherited = saved.baseUrl or _default_url(service), _environment_key(service)
    found = Endpoint(service_id=service.id, base_url=url, company_id=saved.companyId)
    found.url_is_saved = url != _default_url(service)
    if saved.key and saved.keyFor == url:
        found.key, found.key_is_saved = saved.key, True
    elif not _FITS_A_HEADER.fullmatch(inherited):
        return found, f"{service.key_variable} has a space or an unusual character in it, so it is not used."
    elif inherited and not found.url_is_saved:
        found.key = inherited
    elif saved.key:
        return found, f"The saved key is for {redact_url(saved.keyFor)}. Save one for this address."
    elif inherited:
        return found, (
            f"{service.key_variable} is not sent to an address that was set here. "
            f"Save a key for it, or start Jupyter with the address in {service.url_variable}."
        )
    return found, None


def endpoint(project: Project, service: Service) -> Endpoint:
    """Raises AnnotaskError, saying what to do, if the service is not set up."""
    found, note = _resolve(service, _saved(project, service))
    if not found.base_url:
        raise AnnotaskError(
            "agent_not_ready", f"{service.label} has no address. Set its base URL in Settings."
        )
    if service.needs_key and not found.key:
        advice = note or f"Save one in Settings, or start Jupyter with {service.key_variable} set."
        raise AnnotaskError("agent_not_ready", f"{service.label} has no key. {advice}")
    return found


def service_keys(project: Project) -> tuple[str, ...]:
    """Every service's keys, to be kept out of whatever is stored."""
    saved = (one.key for one in _read(project).services.values())
    return tuple(filter(None, (*saved, *map(_environment_key, SERVICES.values()))))


def _shown(service: Service, saved: _Saved) -> Connection:
    found, note = _resolve(service, saved)
    return Connection(
        providerId=service.id,
        label=service.label,
        hasKey=bool(found.key),
        keySource="saved" if found.key_is_saved else "environment" if found.key else None,
        keyVariable=service.key_variable,
        needsKey=service.needs_key,
        needsModel=not service.default_model,
        baseUrl=saved.baseUrl,
        defaultBaseUrl=redact_url(_default_url(service)),
        defaultModel=service.default_model,
        companyId=saved.companyId if service.id == "paperclip" else None,
        note=note,
    )


@operation("agents.connections", access="user", route=Route("GET", "agent/connections"))
def get_connections(call: Call, args: Empty) -> Connections:
    """How each API provider is reached. No key is ever returned."""
    saved = _read(call.project).services
    return Connections(connections=[_shown(one, saved.get(one.id, _Saved())) for one in SERVICES.values()])


@operation(
    "agents.set_connection", access="user", grants=True, route=Route("PUT", "agent/connections/{providerId}")
)
def set_connection(call: Call, args: SetConnection) -> Connection:
    """Save an API provider's key or address in this project's private folder."""
    project, service = call.project, SERVICES[args.providerId]
    if args.companyId and service.id != "paperclip":
        raise AnnotaskError("validation_failed", "companyId: only Paperclip has one")
    with project.lock():
        document = _read(project)
        saved = document.services.setdefault(service.id, _Saved())
        if args.baseUrl is not None:
            before = saved.baseUrl or _default_url(service)
            saved.baseUrl = _base(service, args.baseUrl)
            if (saved.baseUrl or _default_url(service)) not in (before, saved.keyFor):
                saved.key = saved.keyFor = ""
        if args.key is not None:
            saved.key, saved.keyFor = args.key, saved.baseUrl or _default_url(service)
            if saved.key and not saved.keyFor:
                raise AnnotaskError("validation_failed", "baseUrl: give the address that this key is for")
        if args.companyId is not None:
            saved.companyId = args.companyId
        project.write_private(_FILE, document)
    project.events.emit("settings:updated")
    return _shown(service, saved)
