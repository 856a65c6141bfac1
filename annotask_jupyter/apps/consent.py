"""What the user lets an app do on Jupyter's origin. It is in the private folder, out of a clone's reach."""

import json
import secrets
from collections.abc import Callable

from pydantic import Field

from annotask_jupyter.apps.models import App
from annotask_jupyter.core import documents
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call

_FILE = "app-consent.json"


class Consent(Model):
    name: str = Field(default_factory=lambda: secrets.token_hex(12))
    """The last part of the app's prefix. It outlives a restart, as the app's cookies must."""
    allowed: bool = False
    scripts: list[str] = Field(default_factory=list)


class _Consents(Model):
    apps: dict[str, Consent] = Field(default_factory=dict)


def _key(call: Call, app: App) -> str:
    """An app that is started again is the same app. It acts with its viewer's login, so each one decides."""
    copy = [app.taskId] if app.taskId else []  # it runs code that has not been accepted
    return json.dumps([call.caller.person, app.cwd, app.command or app.port, *copy], ensure_ascii=False)


def read(call: Call, app: App) -> Consent | None:
    return documents.read_model(call.project.private / _FILE, _Consents).apps.get(_key(call, app))


def change(call: Call, app: App, fields: Callable[[Consent], dict[str, object]]) -> Consent:
    project = call.project
    path = project.private / _FILE
    with project.lock():
        consents = documents.read_model(path, _Consents)
        before = consents.apps.get(_key(call, app)) or Consent()
        consents.apps[_key(call, app)] = after = before.model_copy(update=fields(before))
        project.write_private(path.name, consents)
    return after
