"""A view in a widget.

Where the Lab extension is on the page, the view talks to the Jupyter server, and stays live while
the kernel is busy. Elsewhere it sends each operation over the widget's comm, and this runs it.
"""

import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anywidget import AnyWidget
from traitlets import Unicode

from annotask_jupyter import __version__
from annotask_jupyter.api.endpoints import Endpoints
from annotask_jupyter.api.heatmap import HeatmapGrouping
from annotask_jupyter.api.usage import Usage
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.events import INTERNAL
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.operations import plain_result
from annotask_jupyter.workflows.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

_STATIC = Path(__file__).parent.parent / "static"


class Panel(AnyWidget):
    """Its state is saved with the notebook, so it holds no token and no task."""

    _esm = (_STATIC / "widget.js").read_text(encoding="utf-8")
    _views_version = Unicode(__version__).tag(sync=True)
    view = Unicode(read_only=True).tag(sync=True)
    root = Unicode(read_only=True).tag(sync=True)
    app = Unicode(read_only=True).tag(sync=True)
    terminal = Unicode(read_only=True).tag(sync=True)
    height = Unicode().tag(sync=True)

    _stop_events: Callable[[], object] | None = None
    _session: Session | None = None

    def __init__(self, view: str, root: str | os.PathLike[str] | None, height: str) -> None:
        self._session = Session(root)
        # A snapshot or a diff can take seconds, and the user's cells must not wait for it.
        self._workers = ThreadPoolExecutor(4, thread_name_prefix="annotask-panel")
        self.set_trait("view", view)
        self.set_trait("root", str(self._session.project.root))
        super().__init__(height=height)
        self.on_msg(lambda _, request, buffers: self._workers.submit(self._reply, request))

    def close(self) -> None:
        super().close()
        if session := self._session:
            self._session = None
            self._workers.shutdown(wait=False, cancel_futures=True)
            if self._stop_events:
                self._stop_events()
            session.close()

    def _reply(self, request: Json) -> None:
        try:
            reply = {"result": self._answer(request)}
        except AnnotaskError as error:
            reply = error.envelope()
        except Exception as error:
            # The view would otherwise wait for ever.
            logging.getLogger(__name__).exception("A panel's request failed")
            reply = AnnotaskError("internal_error", f"{type(error).__name__}: {error}").envelope()
        self.send({"id": request.get("id"), **reply})

    def _open_session(self) -> Session:
        if not (session := self._session):
            raise AnnotaskError("not_found", "This panel has been closed.")
        return session

    def _answer(self, request: Json) -> Any:
        session = self._open_session()
        match request:
            case {"kind": "call", "name": str(name), "input": dict(arguments)}:
                return session.call(name, **arguments)
            case {"kind": "views", "part": "chart-vega" | "chart-plotly" as part}:
                return (_STATIC / f"{part}.js").read_text(encoding="utf-8")
            case {"kind": "views"}:
                return (_STATIC / "widget-views.js").read_text(encoding="utf-8")
            case {"kind": "watch"}:
                self._stop_events = self._stop_events or session.project.events.subscribe(self._forward)
                session.project.watch()
                return None
        raise AnnotaskError("validation_failed", "kind: must be call, views or watch")

    def _forward(self, name: str, data: Any) -> None:
        if name not in INTERNAL:
            self.send({"event": name, "data": plain_result(data)})


class TasksPanel(Panel):
    """The project's tasks and their reviews: read, answer, accept, deny and undo.

    `root` is the project's folder; by default it is the one that `Workbench()` would choose.
    `height` is a CSS length.
    """

    def __init__(self, root: str | os.PathLike[str] | None = None, *, height: str = "620px") -> None:
        super().__init__("tasks", root, height)


class WireframePanel(Panel):
    """The wireframe editor: capture a page of the running app, rearrange it, and have it implemented.

    It takes the arguments of `TasksPanel`.
    """

    def __init__(self, root: str | os.PathLike[str] | None = None, *, height: str = "720px") -> None:
        super().__init__("wireframe", root, height)


class EndpointsPanel(Panel):
    """The requests that the app was seen to make, with the code that makes and serves each.

    It takes the arguments of `TasksPanel`.
    """

    def __init__(self, root: str | os.PathLike[str] | None = None, *, height: str = "420px") -> None:
        super().__init__("endpoints", root, height)

    def to_frame(self, **filters: Any) -> "DataFrame":
        return Endpoints(self._open_session()).to_frame(**filters)


class UsagePanel(Panel):
    """The tokens that agents have used, by day, project and model. It takes the arguments of `TasksPanel`."""

    def __init__(self, root: str | os.PathLike[str] | None = None, *, height: str = "620px") -> None:
        super().__init__("usage", root, height)

    def to_frame(self, by: HeatmapGrouping | None = None, **options: Any) -> "DataFrame":
        """The calendar's figures. `options` are those of `wb.usage.heatmap`."""
        return Usage(self._open_session()).heatmap(**options).to_frame(by)


class TerminalPanel(Panel):
    """A live terminal of the Jupyter server. Its output is not saved with the notebook.

    `terminal` is an id. Without one it shows the newest that runs, or offers to start one.
    """

    def __init__(
        self, root: str | os.PathLike[str] | None = None, *, terminal: str = "", height: str = "480px"
    ) -> None:
        self.set_trait("terminal", terminal)
        super().__init__("terminal", root, height)


class AppPanel(Panel):
    """A running app beside its tasks, ready to be pinned. `app` is an id; the default is the newest."""

    def __init__(
        self, root: str | os.PathLike[str] | None = None, *, app: str = "", height: str = "720px"
    ) -> None:
        self.set_trait("app", app)
        super().__init__("annotate", root, height)
