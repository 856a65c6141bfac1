"""Components, their usage and their examples, as operations."""

from typing import Any

from annotask_jupyter.codebase.components import queries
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
    NameComponent,
    ProjectComponents,
    SearchComponents,
)
from annotask_jupyter.codebase.components.examples import examples
from annotask_jupyter.codebase.components.service import used_catalog, whole_catalog
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation

_USES_FOR_AGENTS = 5


def _filter(args: ListComponents) -> queries.Filter:
    return queries.Filter(args.library, args.mfe, args.search, args.category, args.used_only)


def _named(args: NameComponent) -> queries.Named:
    return queries.Named(args.name, args.library, args.mfe, args.file)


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
    catalog, wanted = whole_catalog(call.project), _filter(args)
    etag = catalog.answer(queries.listing_digest, wanted).hex()
    return Stored(catalog.answer(queries.listing, wanted), etag=etag)


@operation(
    "components.search",
    access="agent",
    route=Route("GET", "component-search"),
    prefers_server=True,
    tool=Tool("annotask_get_components", present=_brief_pages),
    command=Command("components", positional=("search",)),
)
def search_components(call: Call, args: SearchComponents) -> Stored[ComponentPages]:
    """Find a component to reuse, in the project and its libraries. Best matches and most used come first."""
    page = args.offset, args.offset + args.limit
    return Stored(whole_catalog(call.project).answer(queries.pages, _filter(args), *page, args.detail))


@operation(
    "components.get",
    access="agent",
    route=Route("GET", "component/{name}"),
    prefers_server=True,
    tool=Tool("annotask_get_component", present=_few_uses),
    command=Command("component", positional=("name",)),
)
def get_component(call: Call, args: GetComponent) -> Stored[ComponentDetails | AmbiguousComponent]:
    """A component's props, slots, events and uses. If several have the name, it lists them instead."""
    return Stored(whole_catalog(call.project).answer(queries.details, _named(args)))


@operation("components.project", access="agent", route=Route("GET", "project-components"))
def get_project_components(call: Call, args: Empty) -> Stored[ProjectComponents]:
    """The components that the project and its workspace define, as one library."""
    return Stored(used_catalog(call.project).answer(queries.own))


@operation("components.usage", access="agent", route=Route("GET", "component-usage"))
def get_usage(call: Call, args: GetComponentUsage) -> Stored[ComponentUsage]:
    """Which files use each component, and where they import it from."""
    return Stored(used_catalog(call.project).answer(queries.usage, args.mfe))


@operation(
    "components.examples",
    access="agent",
    route=Route("GET", "component-examples/{name}"),
    prefers_server=True,
    tool=Tool("annotask_get_component_examples"),
    command=Command("component-examples", positional=("name",)),
)
def get_examples(call: Call, args: GetComponentExamples) -> Stored[ComponentExamples]:
    """How the project really uses a component: snippets, the most telling first, and its import paths."""
    catalog, named = used_catalog(call.project), _named(args)
    if args.library and not queries.find(catalog, named):
        catalog = whole_catalog(call.project)  # the library may know it by another name than its users do
    return Stored(catalog.answer(examples, named, args.limit))
