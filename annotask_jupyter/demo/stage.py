"""Sets the demo up: the sample and the tour, JupyterLab on them, the running app and the prepared tasks."""

import json
import os
import platform
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from annotask_jupyter.apps.log import Log
from annotask_jupyter.apps.process import ProcessGroup
from annotask_jupyter.core import documents
from annotask_jupyter.core.credentials import without_credentials
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.demo import copy_sample, tour
from annotask_jupyter.demo.jobs import JOBS
from annotask_jupyter.workflows.lookup import BY_NAME
from annotask_jupyter.workflows.remote import Server, running_servers, server_for
from annotask_jupyter.workflows.session import Session

START_SECONDS = 180
APP_GUIDE = "templates/tour.html"


@dataclass(frozen=True)
class Stage:
    root: Path
    server: Server
    jupyter: ProcessGroup
    log: Log
    opener: Path
    """A private page that leads to `url`, so that the token is on no browser's command line."""

    @property
    def url(self) -> str:
        return f"{self.server.url}/lab?token={self.server.token}"


@contextmanager
def staged(folder: Path | None, port: int | None) -> Iterator[Stage]:
    """On leaving, everything is stopped, and all but a folder that the user named is removed."""
    if missing := [name for name in ("flask", "jupyterlab", "matplotlib", "pandas") if not find_spec(name)]:
        message = f"The demo needs {', '.join(missing)}. Run: pip install {' '.join(missing)}"
        raise AnnotaskError("not_found", message)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="annotask-demo-"))).resolve()
        root = folder.resolve() if folder else scratch / "ridgeline"
        is_new = _copy(root)
        session = stack.enter_context(closing(Session(root)))
        if folder is None:
            stack.callback(shutil.rmtree, session.project.private, ignore_errors=True)
            stack.callback(session.close)  # or it would write its mirror after that
        _lay_out(scratch / "workspaces", scratch / "settings")
        log, token = Log(), secrets.token_hex(24)
        jupyter = ProcessGroup(_lab_command(root, port), root, _lab_environment(scratch, token), log)
        stack.callback(jupyter.stop)
        if is_new:
            _prepare_tasks(session)
        stage = Stage(root, _await_server(jupyter, token, log), jupyter, log, scratch / "open.html")
        _start_app(stage.server)
        stage.opener.write_text(f'<meta http-equiv="refresh" content="0;url={stage.url}">')
        yield stage


def prepare_image(root: Path) -> None:
    """For Binder, which starts JupyterLab itself. This replaces the user's saved layout."""
    from jupyterlab.commands import get_user_settings_dir, get_workspaces_dir

    if _copy(root):
        with closing(Session(root)) as session:
            _prepare_tasks(session)
    _lay_out(Path(get_workspaces_dir()), Path(get_user_settings_dir()))


def join_server(root: Path) -> Server:
    """Wait for the server that someone else is starting on `root`, and start the app there."""
    deadline = time.monotonic() + START_SECONDS
    while not ((server := server_for(root)) and server.root == root and _answers(server)):
        if time.monotonic() > deadline:
            raise AnnotaskError("server_unreachable", f"No Jupyter server started in {root}.")
        time.sleep(0.2)
    _start_app(server)
    return server


def _copy(root: Path) -> bool:
    """False for the folder of an earlier demo, which is taken up where it was left."""
    if (root / "guide.json").is_file() and (root / "app.py").is_file() and (root / ".annotask").is_dir():
        return False
    if root.exists() and any(root.iterdir()):
        raise AnnotaskError("conflict", f"{root} is not empty. Give --dir a new folder.")
    copy_sample(root)
    shutil.copyfile(Path(__file__).with_name("tour.html"), root / APP_GUIDE)
    notebook = nbformat.read(tour.SOURCE, as_version=4)
    # Lab would otherwise do this as it opens the tour, and show it as unsaved.
    notebook.metadata.language_info.version = platform.python_version()
    nbformat.write(notebook, root / tour.NOTEBOOK)
    return True


def _prepare_tasks(session: Session) -> None:
    for job in JOBS:
        if job.prepared_note:
            place = {"file": job.template, "line": job.line(session.project.root), "route": "/"}
            session.call("tasks.create", type="annotation", description=job.prepared_note, **place)
    # Another matplotlib draws other pixels, which the first review would show as the agent's work.
    session.call("notebooks.run", path=tour.NOTEBOOK, fresh=True, timeout_seconds=START_SECONDS)
    for cell_job in tour.CELL_JOBS:
        if cell_job.prepared_note:
            target = {"file": tour.NOTEBOOK, "cell": {"id": cell_job.shows_in}}
            session.call("tasks.create", type="annotation", description=cell_job.prepared_note, **target)


def _lay_out(workspaces: Path, settings: Path) -> None:
    """Lab opens on the tour, with the app in the next tab."""
    from jupyterlab_server.workspaces_handler import WorkspacesManager

    tabs = {
        f"notebook:{tour.NOTEBOOK}": {"data": {"path": tour.NOTEBOOK, "factory": "Notebook"}},
        "annotask:annotask-annotate-": {"data": {"cwd": "", "restoring": True}},
    }
    layout = {
        "main": {
            "dock": {"type": "tab-area", "currentIndex": 0, "widgets": [*tabs]},
            "current": next(iter(tabs)),
        },
        "left": {"collapsed": True, "visible": True},
    }
    workspace = {"data": {"layout-restorer:data": layout, **tabs}, "metadata": {"id": "default"}}
    WorkspacesManager(str(workspaces)).save("default", json.dumps(workspace))
    notifications = settings / "@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    documents.write_json(notifications, {"fetchNews": "false"})


def _lab_command(root: Path, port: int | None) -> list[str]:
    return [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *([] if port is None else [f"--port={port}", "--ServerApp.port_retries=0"]),
        f"--ServerApp.root_dir={root}",
        "--ServerApp.jpserver_extensions=annotask_jupyter=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]


def _lab_environment(scratch: Path, token: str) -> dict[str, str]:
    """The demo neither depends on the user's Jupyter settings nor changes their saved layout."""
    inherited = {name: value for name, value in os.environ.items() if name != "ANNOTASK_ROOT"}
    return without_credentials(inherited) | {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(scratch / "config"),
        "JUPYTERLAB_SETTINGS_DIR": str(scratch / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(scratch / "workspaces"),
    }


def _await_server(jupyter: ProcessGroup, token: str, log: Log) -> Server:
    deadline = time.monotonic() + START_SECONDS
    while jupyter.exit_code() is None and time.monotonic() < deadline:
        for server in running_servers().values():
            if server.token == token and _answers(server):
                return server
        time.sleep(0.1)
    last_lines = log.since(0)[0].replace(token, "…").splitlines()[-8:]
    raise AnnotaskError("server_unreachable", "\n".join(["JupyterLab did not start:", *last_lines]))


def _answers(server: Server) -> bool:
    try:
        return bool(server.call(BY_NAME["status"], {}, None))
    except AnnotaskError:
        return False


def _start_app(server: Server) -> None:
    # With PORT the sample would take that port, and not a free one.
    environment = without_credentials(os.environ) | {"PORT": "0"}
    request = {"command": [sys.executable, "app.py"], "env": environment, "waitSeconds": START_SECONDS}
    app = server.call(BY_NAME["apps.start"], request, None)
    while True:
        log = server.call(BY_NAME["apps.log"], {"app_id": app["id"]}, None)
        if log["app"]["state"] == "running":
            return
        if log["app"]["state"] != "starting":
            raise AnnotaskError("server_unreachable", f"{log['app']['error']}\n{log['text']}")
        time.sleep(0.1)
