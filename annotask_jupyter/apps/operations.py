"""Start, list, read and stop apps."""

from typing import TYPE_CHECKING

from annotask_jupyter.apps.models import App, AppId, AppList, AppLog, ListApps, ReadLog, StartApp
from annotask_jupyter.core.operations import Call, Command, Route, operation

if TYPE_CHECKING:
    from annotask_jupyter.apps.manager import Apps


def apps_of(call: Call) -> "Apps":
    # Every CLI call reads these declarations; only the server needs the process tools.
    from annotask_jupyter.apps.manager import Apps

    return call.project.service(Apps)


@operation("apps.list", access="user", live=True, route=Route("GET", "apps"), command=Command("apps"))
def list_apps(call: Call, args: ListApps) -> AppList:
    """List the project's apps, oldest first."""
    return AppList(apps=[app for app in apps_of(call).describe_all() if app.taskId == args.taskId])


@operation("apps.start", access="user", live=True, route=Route("POST", "apps"))
def start_app(call: Call, args: StartApp) -> App:
    """Start a command, or attach to a running app. It answers at once; `apps:updated` tells the rest."""
    return apps_of(call).start(args).describe()


@operation(
    "apps.stop",
    access="user",
    live=True,
    route=Route("DELETE", "apps/{app_id}"),
    command=Command("stop-app", positional=("app_id",)),
)
def stop_app(call: Call, args: AppId) -> App:
    """Stop an app with all its processes, and forget it. An attached app is left running."""
    return apps_of(call).stop(args.app_id)


@operation("apps.restart", access="user", live=True, route=Route("POST", "apps/{app_id}/restart"))
def restart_app(call: Call, args: AppId) -> App:
    """Stop an app and start it again, with the same environment and port. It gets a new id."""
    return apps_of(call).restart(args.app_id).describe()


@operation(
    "apps.log",
    access="user",
    live=True,
    route=Route("GET", "apps/{app_id}/log"),
    command=Command("app-log", positional=("app_id",)),
)
def read_log(call: Call, args: ReadLog) -> AppLog:
    """Read an app's latest output."""
    app = apps_of(call).get(args.app_id)
    # The state is read first: once it says that the app has ended, the log is complete.
    described = app.describe()
    text, end, truncated = app.log.since(args.after)
    return AppLog(app=described, text=text, next=end, truncated=truncated)
