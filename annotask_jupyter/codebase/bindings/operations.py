"""Binding graphs and classification, as operations."""

from annotask_jupyter.codebase.bindings.model import BindingGraph, Classification, Classify, GetBindings
from annotask_jupyter.core.models import Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation


@operation("data.bindings", access="agent", route=Route("GET", "data-source-bindings/{name}"))
def get_bindings(call: Call, args: GetBindings) -> Stored[BindingGraph]:
    """The elements that show a data source's value, and the props that carry it there."""
    raise NotImplementedError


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
    raise NotImplementedError


OPERATIONS = (get_bindings, classify_binding)
