"""Operations on data sources. A task's data context is in `workflows/data_context.py`."""

import posixpath
from typing import Any

from annotask_jupyter.codebase import places
from annotask_jupyter.codebase.data import context
from annotask_jupyter.codebase.data.examples import examples
from annotask_jupyter.codebase.data.listing import listing
from annotask_jupyter.codebase.data.model import DataContext, DataDetails, DataExamples, DataSources, Probe
from annotask_jupyter.codebase.data.queries import AtLine, GetDetails, GetExamples, InFile, ListSources
from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.core import jsonio, paths
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.project import Project


def _answer(project: Project, found: Json) -> Stored[Any]:
    return Stored(jsonio.encode(places.with_cell_ids(project, found)))


def indexed_path(project: Project, code: Code, file: str) -> str:
    """The index's name for a file that a caller names. It raises if there is none to serve."""
    if (path := posixpath.normpath(file.replace("\\", "/"))) in code.paths and not paths.is_secret(path):
        return path
    return paths.readable(project, file, "file").relative_to(project.root).as_posix()


@operation(
    "data.sources",
    access="agent",
    prefers_server=True,
    route=Route("GET", "data-sources"),
    tool=Tool("annotask_get_data_sources", defaults={"limit": 100}),
    command=Command("data-sources"),
)
def list_sources(call: Call, args: ListSources) -> Stored[DataSources]:
    """The project's hooks, stores, requests, queries and loaders, and the data libraries that it uses.

    Look here before you write a new request: reuse what exists.
    """
    return Stored(jsonio.encode(listing(call.project, code_of(call.project), args)))


@operation(
    "data.examples",
    access="agent",
    prefers_server=True,
    route=Route("GET", "data-source-examples/{name}"),
    tool=Tool("annotask_get_data_source_examples"),
    command=Command("data-source-examples", positional=("name",)),
)
def get_examples(call: Call, args: GetExamples) -> Stored[DataExamples]:
    """How the project imports and uses a data source, or a library's function such as `useQuery`."""
    return _answer(call.project, examples(code_of(call.project), args))


@operation(
    "data.details",
    access="agent",
    prefers_server=True,
    route=Route("GET", "data-source-details/{name}"),
    tool=Tool("annotask_get_data_source_details"),
    command=Command("data-source-details", positional=("name",)),
)
def get_details(call: Call, args: GetDetails) -> Stored[DataDetails]:
    """A data source's definition: its signature, its types, its code and the requests behind it."""
    from annotask_jupyter.codebase.data.details import details  # it brings in the parsers

    return _answer(call.project, details(code_of(call.project), args))


@operation("data.probe", access="agent", route=Route("GET", "data-context/probe"))
def probe(call: Call, args: InFile) -> Stored[Probe]:
    """Whether a file uses any data source."""
    code = code_of(call.project)
    return _answer(call.project, context.probe(code, indexed_path(call.project, code, args.file)))


def _at_line(project: Project, args: AtLine, *, focus: bool) -> Stored[DataContext]:
    code = code_of(project)
    file = indexed_path(project, code, args.file)
    return Stored(jsonio.encode(context.at_line(project, code, file, args.line, args.cell, focus=focus)))


@operation("data.resolve", access="agent", prefers_server=True, route=Route("GET", "data-context/resolve"))
def resolve(call: Call, args: AtLine) -> Stored[DataContext]:
    """A file's data sources: first those that feed a line, and then the others by their distance."""
    return _at_line(call.project, args, focus=False)


@operation("data.element", access="agent", prefers_server=True, route=Route("GET", "data-context/element"))
def element(call: Call, args: AtLine) -> Stored[DataContext]:
    """The data sources that feed the element at a line. If none is known to, all of the file's."""
    return _at_line(call.project, args, focus=True)
