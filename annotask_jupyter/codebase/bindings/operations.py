"""Binding graphs and classification, as operations."""

from annotask_jupyter.codebase import places
from annotask_jupyter.codebase.bindings.model import BindingGraph, Classification, Classify, GetBindings
from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.core import jsonio, paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.project import Project


@operation(
    "data.bindings", access="agent", prefers_server=True, route=Route("GET", "data-source-bindings/{name}")
)
def get_bindings(call: Call, args: GetBindings) -> Stored[BindingGraph]:
    """The elements that show a data source's value, and the props that carry it there."""
    from annotask_jupyter.codebase.bindings.answers import graphs

    found = code_of(call.project).table(graphs)(args.name, args.kind, args.file, args.method, args.line)
    has_cells = any("cell" in site for site in found["sites"])
    return Stored(jsonio.encode(places.with_cell_ids(call.project, found) if has_cells else found))


def _code_at(project: Project, args: Classify) -> str:
    from annotask_jupyter.notebooks.store import Notebooks

    may_be_in_workspace = args.file.startswith("../") and not paths.is_secret(args.file)
    if may_be_in_workspace and (data := code_of(project).read(args.file)):
        return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    if not args.file.lower().endswith(".ipynb"):
        return paths.read_text(project, args.file, "file")
    if not args.cell:
        raise AnnotaskError("missing_field", "cell: is required for a notebook")
    return project.service(Notebooks).open(args.file).cell(args.cell).source.replace("\r\n", "\n")


@operation(
    "code.classify_binding",
    access="agent",
    route=Route("GET", "binding-classify"),
    tool=Tool("annotask_get_binding_classification"),
    command=Command("binding-classify"),
)
def classify_binding(call: Call, args: Classify) -> Stored[Classification]:
    """Whether each prop and the text of the element at a line are written out or computed.

    Ask before you edit one. Change a `literal` in place. For one that is `bound`, change what its
    expression reads. In a `loop`, an edit changes every item.
    """
    from annotask_jupyter.codebase.bindings.classify import element

    try:
        found = element.classify(args.file, _code_at(call.project, args), args.line, args.tag)
    except AnnotaskError as error:
        if error.code != "not_found":
            raise
        found = element.failed(error.message)
    return Stored(jsonio.encode(args.model_dump(exclude_none=True) | found))
