"""Components, their usage and their examples, as operations."""

from typing import Any

from annotask_jupyter.codebase.components.answers import (
    AmbiguousComponent,
    ComponentCatalog,
    ComponentDetails,
    ComponentExamples,
    ComponentPages,
    ComponentUsage,
    GetComponent,
    GetComponentExamples,
    GetComponentUsage,
    ListComponents,
    ProjectComponents,
    SearchComponents,
)
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation

_USES_FOR_AGENTS = 5


def _brief_pages(result: Json, args: Any) -> Json:
    def brief(found: Json) -> Json:
        return {key: value for key, value in found.items() if key != "endLine" and value is not False}

    pages = result["libraries"]
    return {"libraries": [brief(page) | {"components": [*map(brief, page["components"])]} for page in pages]}


def _few_uses(result: Json, args: Any) -> Json:
    return result | {"uses": result["uses"][:_USES_FOR_AGENTS]} if "uses" in result else result


@operation("components.list", access="agent", route=Route("GET", "components"))
def list_components(call: Call, args: ListComponents) -> Stored[ComponentCatalog]:
    """The whole catalog: the project's components, then those of its libraries."""
    raise NotImplementedError


@operation(
    "components.search",
    access="agent",
    route=Route("GET", "component-search"),
    tool=Tool("annotask_get_components", present=_brief_pages),
    command=Command("components", positional=("search",)),
)
def search_components(call: Call, args: SearchComponents) -> Stored[ComponentPages]:
    """Find a component to reuse, in the project and its libraries. Best matches and most used come first."""
    raise NotImplementedError


@operation(
    "components.get",
    access="agent",
    route=Route("GET", "component/{name}"),
    tool=Tool("annotask_get_component", present=_few_uses),
    command=Command("component", positional=("name",)),
)
def get_component(call: Call, args: GetComponent) -> Stored[ComponentDetails | AmbiguousComponent]:
    """A component's props, slots, events and uses. If several have the name, it lists them instead."""
    raise NotImplementedError


@operation("components.project", access="agent", route=Route("GET", "project-components"))
def get_project_components(call: Call, args: Empty) -> Stored[ProjectComponents]:
    """The components that the project and its workspace define, as one library."""
    raise NotImplementedError


@operation("components.usage", access="agent", route=Route("GET", "component-usage"))
def get_usage(call: Call, args: GetComponentUsage) -> Stored[ComponentUsage]:
    """Which files use each component, and where they import it from."""
    raise NotImplementedError


@operation(
    "components.examples",
    access="agent",
    route=Route("GET", "component-examples/{name}"),
    tool=Tool("annotask_get_component_examples"),
    command=Command("component-examples", positional=("name",)),
)
def get_examples(call: Call, args: GetComponentExamples) -> Stored[ComponentExamples]:
    """How the project really uses a component: snippets, the most telling first, and its import paths."""
    raise NotImplementedError


OPERATIONS = (
    list_components,
    search_components,
    get_component,
    get_project_components,
    get_usage,
    get_examples,
)
