"""What the component operations take and give."""

from typing import Literal, NotRequired

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from annotask_jupyter.codebase.components.model import Component, ComponentHead, Library
from annotask_jupyter.core.models import Model


class ComponentScope(Model):
    library: str | None = None
    """A package's name. `Project` is the project's own."""
    mfe: str | None = None
    """Only what this micro-frontend or workspace package defines, depends on or uses."""


class ListComponents(ComponentScope):
    search: str | None = None
    """Words to find in the name, category or description."""
    category: str | None = None
    """button, form, overlay, data, container, navigation, feedback, display, layout or chart."""
    used_only: bool = False
    """Only those that the project uses."""


class SearchComponents(ListComponents):
    model_config = ConfigDict(extra="forbid")

    detail: bool = False
    """Give props, slots and events, not only their counts."""
    limit: int = Field(default=50, ge=1, le=500)
    """For each library."""
    offset: int = Field(default=0, ge=0)


class NameComponent(ComponentScope):
    name: str = Field(min_length=1)
    file: str | None = None
    """Its `sourceFile`, where several have one name."""


class GetComponent(NameComponent):
    model_config = ConfigDict(extra="forbid")


class GetComponentExamples(NameComponent):
    limit: int = Field(default=3, ge=1, le=10)


class GetComponentUsage(Model):
    mfe: str | None = None


class ComponentCatalog(TypedDict):
    libraries: list[Library]
    scannedAt: int


class ProjectComponents(TypedDict):
    library: Library
    scannedAt: int


class ComponentSummary(ComponentHead):
    propCount: int
    slotCount: int
    eventCount: int


class LibraryPage(TypedDict):
    name: str
    version: str
    own: bool
    total: int
    """How many match, on all pages."""
    problem: NotRequired[str]
    """Why it could not be read. Only the components that the project uses are listed, by name."""
    components: list[ComponentSummary | Component]


class ComponentPages(TypedDict):
    libraries: list[LibraryPage]


class ComponentSite(TypedDict):
    file: str
    line: int
    tag: str
    cell: NotRequired[str]


class ComponentDetails(Component):
    library: str
    version: str
    uses: list[ComponentSite]
    """The first 1,000."""


class ComponentCandidate(TypedDict):
    library: str
    module: str
    sourceFile: str | None
    useCount: int


class AmbiguousComponent(TypedDict):
    ambiguous: Literal[True]
    message: str
    candidates: list[ComponentCandidate]


class ComponentUsage(TypedDict):
    usage: dict[str, list[str]]
    """For each name, the files that use it."""
    imports: dict[str, dict[str, list[str]]]
    """For each file and name, the modules that it comes from."""
    scannedAt: int


class ComponentExample(TypedDict):
    file: str
    line: int
    snippet: str
    import_path: NotRequired[str]
    cell: NotRequired[str]


class ImportPath(TypedDict):
    path: str
    count: int


class ComponentExamples(TypedDict):
    name: str
    total_found: int
    examples: list[ComponentExample]
    import_paths: list[ImportPath]
    truncated: bool
    hint: NotRequired[str]
    """Why there are none."""
