"""The apps of one project."""

import os
import threading

from annotask_jupyter.apps import ports
from annotask_jupyter.apps.environment import app_environment, beside_the_original
from annotask_jupyter.apps.gateway import Gateway
from annotask_jupyter.apps.models import App, Home, StartApp
from annotask_jupyter.apps.supervisor import SupervisedApp
from annotask_jupyter.core import paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project

MAX_APPS = 20


class Apps:
    def __init__(self, project: Project) -> None:
        self.gateway: Gateway | None = None
        """Set by the server."""
        self._project = project
        self._apps: dict[str, SupervisedApp] = {}
        self._starting = threading.Lock()

    def describe_all(self) -> list[App]:
        return [app.describe() for app in self._apps.copy().values()]

    def listening(self) -> list[tuple[App, ports.Address]]:
        """Those in the user's own folder."""
        apps = ((app.describe(), app.address) for app in self._apps.copy().values() if not app.home.task_id)
        return [(app, address) for app, address in apps if address and app.state == "running"]

    def running_from(self, place: Project) -> list[App]:
        return [app.describe() for app in self._apps.copy().values() if app.home.place is place]

    def get(self, app_id: str) -> SupervisedApp:
        if app := self._apps.get(app_id):
            return app
        raise AnnotaskError("not_found", f"app_id: there is no app {app_id}")

    def start(self, request: StartApp, home: Home | None = None) -> SupervisedApp:
        home = home or Home(self._project)
        folder = paths.inside(home.place.root, request.cwd, "cwd")
        if not os.path.isdir(folder):
            raise AnnotaskError("validation_failed", f"cwd: {request.cwd} is not a folder")
        base = os.environ if request.env is None else request.env
        inherited = beside_the_original(base, home.place) if home.task_id else base
        environment = app_environment(inherited, home.place.root, folder, request.mfe)
        with self._starting:
            if self.gateway is None:
                raise AnnotaskError("server_unreachable", "Apps need a running Jupyter server.")
            address = _check_port(request, self.gateway)
            for known in self.describe_all():
                is_there = known.port == request.port and known.exitCode is None and not known.taskId
                if request.command is None and is_there:
                    return self.get(known.id)
            self._make_room(request, home)
            app = SupervisedApp(self._project, self.gateway, request, home, folder, environment)
            app.begin(address)
            self._apps[app.describe().id] = app
        self._announce(app)
        return app

    def stop(self, app_id: str) -> App:
        app = self.get(app_id)
        app.stop()
        self._apps.pop(app_id, None)
        self._announce(app)
        return app.describe()

    def restart(self, app_id: str) -> SupervisedApp:
        app = self.get(app_id)
        self.stop(app_id)
        return self.start(app.request, app.home)

    def close(self) -> None:
        with self._starting:
            gateway, self.gateway = self.gateway, None
            apps, self._apps = list(self._apps.values()), {}
        for app in apps:
            app.ask_to_stop()
        for app in apps:
            app.stop()
        if gateway:
            gateway.close()

    def _make_room(self, request: StartApp, home: Home) -> None:
        """An ended app stays listed, for its log, until it is run again or its place is needed."""
        for app in self.describe_all():
            is_same = (app.command, app.taskId) == (request.command, home.task_id)
            if app.exitCode is not None and (is_same or len(self._apps) >= MAX_APPS):
                self.stop(app.id)
        if len(self._apps) >= MAX_APPS:
            raise AnnotaskError("conflict", f"This project already runs {MAX_APPS} apps. Stop one first.")

    def _announce(self, app: SupervisedApp) -> None:
        self._project.events.emit("apps:updated", {"appId": app.describe().id})


def _check_port(request: StartApp, gateway: Gateway) -> ports.Address | None:
    """The address to attach to. A command's port must be free, or we would show some other program."""
    if request.port is None:
        return None
    if request.port in gateway.reserved_ports():
        raise AnnotaskError("validation_failed", f"port: {request.port} belongs to Jupyter or to a kernel")
    address = ports.answering(request.port)
    if request.command and address:
        raise AnnotaskError("conflict", f"port: {request.port} is in use already")
    if not request.command and not address:
        raise AnnotaskError("validation_failed", f"port: nothing listens on localhost:{request.port}")
    return address
