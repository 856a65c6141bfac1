"""The workspace's packages, as an operation."""

from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.codebase.workspace import Workspace
from annotask_jupyter.core.models import Empty, Model, Stored
from annotask_jupyter.core.operations import Call, Command, Route, operation


class PackageEntry(Model):
    name: str
    dir: str
    """Relative to the workspace."""
    mfe: str | None = None


class Packages(Model):
    root: str
    isWorkspace: bool
    packages: list[PackageEntry]
    """Those with an MFE id first."""
    currentDir: str


@operation("code.workspace", access="agent", route=Route("GET", "workspace"), command=Command("workspace"))
def get_workspace(call: Call, args: Empty) -> Stored[Packages]:
    """The packages of the project's workspace, and their micro-frontend ids."""
    code = code_of(call.project)
    workspace = code.layout.table(Workspace)
    entries = [
        PackageEntry(name=package.name, dir=workspace.from_base(package.folder), mfe=package.mfe)
        for package in workspace.packages.values()
        if package.is_member or package.mfe or package.folder == "."
    ]
    packages = Packages(
        root=str(code.base),
        isWorkspace=workspace.is_workspace,
        packages=sorted(entries, key=lambda entry: (not entry.mfe, entry.dir)),
        currentDir=workspace.from_base("."),
    )
    return Stored(packages.model_dump_json(exclude_none=True).encode())
