"""How the reviewer's browser is let into an app: on the app's own port, or under a prefix of Jupyter's."""

from typing import Annotated, Literal
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator, Field

from annotask_jupyter.apps import consent
from annotask_jupyter.apps.consent import Consent
from annotask_jupyter.apps.models import App, AppId
from annotask_jupyter.apps.operations import apps_of
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.origins import as_origin

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
# Every response names them all in one header, and gateways refuse a long one.
MAX_SCRIPT_CHARACTERS = 3000


def _as_script(text: str) -> str:
    """As a policy names it, which is without the query."""
    url = urlsplit(text)
    return as_origin(f"{url.scheme}://{url.netloc}") + quote(url.path or "/", safe="/%@:+=!$&()*")


class Ways(Model):
    port: int
    probe: str
    """What `/__annotask_probe__` answers on that port. Through a tunnel, another program may have it."""
    appOrigin: str | None
    """Where the prefix is, if not on Jupyter's own origin. Such a prefix needs no consent."""
    allowed: bool
    """Whether the user lets the app run on Jupyter's own origin."""
    scripts: list[str]
    """The scripts from other hosts that it may run there."""


class SetConsent(AppId):
    allow: bool
    """Whether the app may run on Jupyter's origin, where it can act as you. False forgets its scripts too."""


class SetScripts(AppId):
    urls: list[Annotated[str, Field(max_length=8000), AfterValidator(_as_script)]] = Field(max_length=200)
    allow: bool = True


class AskTicket(AppId):
    origin: Annotated[str, Field(max_length=200), AfterValidator(as_origin)]
    """The origin of the page that will frame the app. The bridge talks to that origin alone."""
    route: str = Field(default="/", max_length=8000)
    """Where in the app the ticket leads."""
    mount: Literal["port", "prefix"] = "port"


class Ticket(Model):
    port: int
    path: str
    """Load it once, within a minute: on that port of the origin's host, or on the prefix's origin."""
    prefix: str = ""
    """The path at which the app's `/` is."""


@operation("apps.mount", access="user", live=True, route=Route("GET", "apps/{app_id}/mount"))
def get_ways(call: Call, args: AppId) -> Ways:
    """The ways in which a browser can reach an app, and what the user has allowed it."""
    return _ways(call, args.app_id)


def _ways(call: Call, app_id: str) -> Ways:
    app = apps_of(call).get(app_id)
    given = consent.read(call, app.describe()) or Consent()
    return Ways(
        port=app.mount.port,
        probe=app.mount.probe,
        appOrigin=app.mount.app_origin or None,
        allowed=given.allowed,
        scripts=given.scripts,
    )


@operation("apps.consent", access="user", live=True, route=Route("PUT", "apps/{app_id}/consent"))
def set_consent(call: Call, args: SetConsent) -> Ways:
    """Let an app run on Jupyter's own origin, now and whenever it is started again, or take that back."""
    app = apps_of(call).get(args.app_id).describe()
    fields: dict[str, object] = {"allowed": True} if args.allow else {"allowed": False, "scripts": []}
    _enforce(call, app, consent.change(call, app, lambda _: fields))
    return _ways(call, args.app_id)


@operation("apps.allow_scripts", access="user", live=True, route=Route("POST", "apps/{app_id}/scripts"))
def set_scripts(call: Call, args: SetScripts) -> Ways:
    """Let an app on Jupyter's own origin run these scripts from other hosts, or take that back."""

    def with_urls(given: Consent) -> dict[str, object]:
        scripts = [url for url in given.scripts if url not in args.urls]
        scripts += dict.fromkeys(args.urls) if args.allow else ()
        if len(" ".join(scripts)) > MAX_SCRIPT_CHARACTERS:
            raise AnnotaskError(
                "validation_failed",
                f"urls: an app's allowed scripts may total {MAX_SCRIPT_CHARACTERS} characters."
                " Remove some, or allow a folder: an address that ends in a slash.",
            )
        return {"scripts": scripts}

    app = apps_of(call).get(args.app_id).describe()
    _enforce(call, app, consent.change(call, app, with_urls))
    return _ways(call, args.app_id)


def _enforce(call: Call, changed: App, given: Consent) -> None:
    apps = apps_of(call)
    for app in apps.describe_all():
        mount = apps.get(app.id).mount
        mount.allow_scripts(given.name, given.scripts)
        if not given.allowed and not mount.app_origin:
            mount.close_prefix(given.name)
    call.project.events.emit("apps:consent", {"appId": changed.id})


@operation("apps.ticket", access="user", live=True, route=Route("POST", "apps/{app_id}/ticket"))
def issue_ticket(call: Call, args: AskTicket) -> Ticket:
    """Get a single-use address that lets a frame into the app's proxy."""
    app = apps_of(call).get(args.app_id)
    mount, origin = app.mount, urlsplit(args.origin)
    if args.mount == "port":
        if origin.scheme != "http" or origin.hostname not in LOOPBACK_NAMES:
            message = "origin: an app's own port is only for a page on http://localhost, 127.0.0.1 or [::1]"
            raise AnnotaskError("validation_failed", message)
        return Ticket(port=mount.port, path=mount.issue_ticket(args.origin, args.route))
    given = consent.read(call, app.describe())
    if not mount.app_origin and not (given and given.allowed):
        raise AnnotaskError("forbidden", "mount: you have not let this app run on Jupyter's own origin")
    given = given or consent.change(call, app.describe(), lambda _: {})
    prefix, path = mount.issue_prefix_ticket(given.name, args.origin, args.route)
    mount.allow_scripts(given.name, given.scripts)
    return Ticket(port=mount.port, path=path, prefix=prefix)
