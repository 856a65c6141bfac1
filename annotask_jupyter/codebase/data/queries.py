"""What may be asked about data sources."""

from pydantic import Field

from annotask_jupyter.codebase.data.model import Kind
from annotask_jupyter.core.models import Model
from annotask_jupyter.tasks.model import TaskRef


class ListSources(Model):
    kind: Kind | None = None
    library: str | None = None
    """It narrows only `libraries`."""
    search: str | None = None
    """Text in a name, an endpoint, a query or `python_kind`."""
    used_only: bool = False
    mfe: str | None = None
    """An MFE id, or the name of a package."""
    merge_runtime: bool = True
    """Also list the endpoints that the app was seen to call, and that no source explains."""
    include_runtime: bool = False
    """Add `runtime_endpoints`: all that the app was seen to call."""
    limit: int | None = Field(default=None, ge=1)
    """The most entries to give. The MCP tool gives 100 unless told otherwise."""
    offset: int = Field(default=0, ge=0)


class NamedSource(Model):
    name: str = Field(min_length=1, max_length=1024)
    kind: Kind | None = None
    file: str | None = None
    """The file that defines it, where several sources have the name."""


class GetExamples(NamedSource):
    limit: int = Field(default=3, ge=1, le=10)


class GetDetails(NamedSource):
    method: str | None = None
    line: int | None = Field(default=None, ge=0)
    context_lines: int = Field(default=15, ge=0, le=40)
    """How many lines to show on each side of the definition's first."""


class GetTaskContext(TaskRef):
    refresh: bool = False
    """Work it out from the code, even if the task has one stored."""


class InFile(Model):
    file: str = Field(min_length=1, max_length=1024)
    """Relative to the project."""


class AtLine(InFile):
    line: int = Field(default=0, ge=0)
    cell: str | None = None
    """For a notebook: the id of the cell that `line` counts in."""
