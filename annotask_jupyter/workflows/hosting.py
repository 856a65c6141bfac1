"""What only the server knows: the projects that it holds, who is calling, and its address in a browser."""

import os
from collections.abc import Callable
from pathlib import Path

from annotask_jupyter.core import paths
from annotask_jupyter.core.models import Empty, Model
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.project import STORE_NAME, Project, nearest_project
from annotask_jupyter.workflows import keys


class Hosting:
    """Where the server that holds this project looks for projects. The server sets it."""

    def __init__(self, project: Project) -> None:
        self.server_root = project.root
        self.default_project = project.root
        self.browser_url: Callable[[], str] = lambda: ""
        self.local_url: Callable[[], str] = lambda: ""
        """How a program on this machine reaches the server, with no slash at the end."""


class Locate(Model):
    path: str = ""
    """A file or folder, relative to the server's root."""


class Located(Model):
    project: str
    """The value for `?project=`. It is empty for the default project."""
    name: str
    root: str
    serverPath: str | None
    """The project's folder relative to the server's root, or null if it lies outside."""


class ProjectList(Model):
    current: Located
    projects: list[Located]
    """The default project first, then by path."""


class Login(Model):
    name: str | None
    """The caller's name, where the login has one, as on a hub."""
    url: str
    """The server as a browser reaches it. Only a path, on a hub that no browser has come through yet."""


def _located(hosting: Hosting, root: Path) -> Located:
    server_root = hosting.server_root
    relative = root.relative_to(server_root).as_posix() if root.is_relative_to(server_root) else None
    return Located(
        project="" if root == hosting.default_project else relative or "",
        name=root.name,
        root=str(root),
        serverPath="" if relative == "." else relative,
    )


@operation("projects.locate", access="user", live=True, route=Route("GET", "projects/locate"))
def locate(call: Call, args: Locate) -> Located:
    """The project that a path belongs to: the nearest with a store or a repository, else the default."""
    hosting = call.project.service(Hosting)
    start = paths.inside(hosting.server_root, args.path, "path")
    return _located(hosting, nearest_project(start, stop=hosting.server_root) or hosting.default_project)


@operation("projects.list", access="user", live=True, route=Route("GET", "projects"))
def list_projects(call: Call, args: Empty) -> ProjectList:
    """The projects that have been used through Jupyter. No folder is searched for more."""
    hosting = call.project.service(Hosting)
    in_use = {
        root
        for root in keys.folders_with_keys()
        if root.is_relative_to(hosting.server_root) and os.path.isdir(root / STORE_NAME)
    }
    others = (in_use | {call.project.root}) - {hosting.default_project}
    roots = [hosting.default_project, *sorted(others, key=lambda root: str(root).casefold())]
    return ProjectList(
        current=_located(hosting, call.project.root), projects=[_located(hosting, root) for root in roots]
    )


@operation("login", access="user", live=True, route=Route("GET", "login"))
def login(call: Call, args: Empty) -> Login:
    """Who the server takes you for, and the address at which to open it."""
    return Login(name=call.caller.person or None, url=call.project.service(Hosting).browser_url())
