"""The shapes of components and their uses. They are plain dicts, since a catalog has thousands."""

import re
from functools import lru_cache
from typing import Any, Literal, NamedTuple, NotRequired, cast

from typing_extensions import TypedDict

Extraction = Literal["cem", "dts", "dts-guessed", "source", "name-only"]

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_CATEGORIES = {
    "button": "button btn toggle fab",
    "form": "form input field textarea select combobox autocomplete checkbox radio switch slider picker "
    "datepicker calendar upload uploader label editor rating",
    "overlay": "dialog modal drawer sheet popover popup popconfirm tooltip dropdown menu overlay",
    "data": "table datatable list tree timeline dataframe metric",
    "container": "card panel tab tabs accordion collapse collapsible expander carousel splitter",
    "navigation": "nav navbar navigation link breadcrumb breadcrumbs sidebar menubar pagination stepper",
    "feedback": "alert toast toaster snackbar banner notification message badge tag chip",
    "display": "icon avatar image img logo skeleton spinner progress loader loading",
    "layout": "layout grid flex stack row col column columns box container section divider separator",
    "chart": "chart charts graph plot sparkline",
}
_CATEGORY_OF = {word: category for category, words in _CATEGORIES.items() for word in words.split()}


class ComponentProp(TypedDict):
    name: str
    type: str | None
    required: bool
    description: str | None
    default: str | None
    """As the source writes it."""


class ComponentSlot(TypedDict):
    name: str
    description: str | None
    scoped: bool


class ComponentEvent(TypedDict):
    name: str
    payloadType: str | None
    description: str | None


class ComponentHead(TypedDict):
    name: str
    module: str
    """What to import it from."""
    description: str | None
    category: str | None
    deprecated: bool
    sourceFile: str | None
    line: NotRequired[int]
    endLine: NotRequired[int]
    cell: NotRequired[str]
    framework: NotRequired[str]
    useCount: NotRequired[int]


class Component(ComponentHead):
    tags: list[str]
    props: list[ComponentProp]
    slots: list[ComponentSlot]
    events: list[ComponentEvent]
    extraction: Extraction
    inherits: NotRequired[list[str]]
    """Types that give it more props than are listed, such as those of an HTML element."""


class Library(TypedDict):
    name: str
    version: str
    components: list[Component]
    own: NotRequired[bool]
    """Its source is in the project or its workspace."""
    problem: NotRequired[str]
    """Why it could not be read. Only the components that the project uses are listed, by name."""
    icons: NotRequired[list[Component]]
    """All of an icon set, to be searched but never listed. `components` has those that are imported."""


class Use(NamedTuple):
    """A place where a component is rendered, called or passed on."""

    name: str
    """The component's name in the catalog."""
    library: str | None
    """The package's name, where it is not the project's own."""
    definition: str | None
    """Its `sourceFile`, where it is the project's own."""
    module: str | None
    """As `file` imports it, if it does."""
    file: str
    line: int
    end_line: int
    tag: str
    """As `file` writes it."""
    attributes: int = 0
    """How many it is given, or -1 where it is only passed on as a value."""
    cell: int | None = None
    """The cell's place in its notebook, from 0."""


@lru_cache(maxsize=1 << 15)
def category_of(name: str, module: str = "") -> str | None:
    """By the name's last telling word: an `IconButton` is a button, and a `ButtonIcon` is an icon."""
    if "icon" in module.rpartition("/")[0] or module.startswith("lucide") or module.endswith("icons"):
        return "display"
    words = (word.lower() for word in reversed(_WORD.findall(name)))
    return next((_CATEGORY_OF[word] for word in words if word in _CATEGORY_OF), None)


def component(name: str, module: str, **known: Any) -> Component:
    """One whose other keys are empty, but for those that are `known`."""
    blank: Component = {
        "name": name,
        "module": module,
        "description": None,
        "category": category_of(name, module),
        "tags": [],
        "deprecated": False,
        "props": [],
        "slots": [],
        "events": [],
        "sourceFile": None,
        "extraction": "source",
    }
    return cast(Component, blank | known)
