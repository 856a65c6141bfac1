"""One project, from Python."""

import os
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from annotask_jupyter import __version__
from annotask_jupyter.api.apps import Apps
from annotask_jupyter.api.channels import Channels
from annotask_jupyter.api.code_intel import Intel
from annotask_jupyter.api.components import Components
from annotask_jupyter.api.conversations import Conversations
from annotask_jupyter.api.data_sources import DataSources
from annotask_jupyter.api.design import DesignSession, Wireframes
from annotask_jupyter.api.endpoints import Endpoints
from annotask_jupyter.api.github import GitHub
from annotask_jupyter.api.limits import Limits
from annotask_jupyter.api.monitor import Monitor
from annotask_jupyter.api.notebooks import Notebooks
from annotask_jupyter.api.prompts import Prompts
from annotask_jupyter.api.runs import Runs
from annotask_jupyter.api.session import StrictSession
from annotask_jupyter.api.swarms import Swarms
from annotask_jupyter.api.tasks import Tasks
from annotask_jupyter.api.tentacles import Tentacles
from annotask_jupyter.api.terminals import Terminals
from annotask_jupyter.api.usage import Usage
from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import STORE_NAME
from annotask_jupyter.workflows.remote import SERVER_FILE


def _warn_of_another_version(root: Path) -> None:
    """A kernel in an environment of its own has a copy of its own, which is easily left behind."""
    with suppress(AnnotaskError, OSError, KeyError, TypeError):
        if (served := documents.read_json(root / STORE_NAME / SERVER_FILE)["version"]) != __version__:
            warnings.warn(
                f"{sys.executable} has annotask-jupyter {__version__}, but Jupyter's server runs {served}."
                " Install the same version in both, and restart them.",
                stacklevel=3,
            )


class Workbench:
    """One project. Apps, runs and terminals need a server. Shown in a cell, it is the live panels, as tabs.

    `root` defaults to the nearest folder, from the current one upward, that has `.annotask/` or `.git`.
    """

    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        self._session = StrictSession(root)
        _warn_of_another_version(self.root)
        self.tasks = Tasks(self._session)
        self.notebooks = Notebooks(self._session)
        self.apps = Apps(self._session)
        self.components = Components(self._session)
        self.data_sources = DataSources(self._session)
        self.code_intel = Intel(self._session)
        self.endpoints = Endpoints(self._session)
        self.wireframes = Wireframes(self._session)
        self.design_session = DesignSession(self._session)
        self.runs = Runs(self._session)
        self.usage = Usage(self._session)
        self.limits = Limits(self._session)
        self.github = GitHub(self._session)
        self.terminals = Terminals(self._session)
        self.channels = Channels(self._session)
        self.conversations = Conversations(self._session)
        self.tentacles = Tentacles(self._session)
        self.monitor = Monitor(self._session)
        self.swarms = Swarms(self._session, self.tentacles)
        self.prompts = Prompts(self._session)

    @property
    def root(self) -> Path:
        return self._session.project.root

    def close(self) -> None:
        """Bring tasks.json up to date now. It also happens by itself, within a second and at exit."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Workbench({str(self.root)!r})"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        from ipywidgets import Tab

        from annotask_jupyter.widgets import (
            EndpointsPanel,
            TasksPanel,
            TerminalPanel,
            UsagePanel,
            WireframePanel,
        )

        panels = {
            "Tasks": TasksPanel(self.root),
            "Wireframe": WireframePanel(self.root),
            "Endpoints": EndpointsPanel(self.root),
            "Terminal": TerminalPanel(self.root),
            "Usage": UsagePanel(self.root),
        }
        return Tab([*panels.values()], titles=[*panels])._repr_mimebundle_(**kwargs)
