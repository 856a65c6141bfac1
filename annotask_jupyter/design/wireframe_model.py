"""The shape of `wireframe.json`. Names and casing are upstream Annotask's."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import (
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    field_validator,
    model_validator,
)

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import OpenModel

MAX_BLOCKS = 2000
PICTURE_ID = r"[a-z0-9][a-z0-9-]{0,63}"

Number = Annotated[float, Field(ge=-1e15, le=1e15)]
Size = Annotated[float, Field(ge=0, le=1e15)]
Name = Annotated[str, Field(min_length=1)]
PictureName = Annotated[str, Field(pattern=rf"^{PICTURE_ID}\.png$")]
InsertPosition = Literal["before", "after", "append", "prepend"]
Fidelity = Literal["live", "isolated-preview", "placeholder"]


class Exact(OpenModel):
    """It is stored as it was sent, so no value is converted to fit."""

    model_config = ConfigDict(strict=True)


class Revised(Exact):
    """A document that is replaced whole."""

    version: Literal["1.0"] = "1.0"
    updatedAt: Number
    rev: int | None = None
    """Send the one that you read. The write is refused if another has landed since."""
    _sent: Json = PrivateAttr(default_factory=dict)

    @model_validator(mode="wrap")
    @classmethod
    def _keep_as_sent(cls, value: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        document = handler(value)
        document._sent = value
        return document

    def as_sent(self) -> Json:
        return {"version": self.version} | self._sent


def check_distinct(field: str, values: Iterable[str]) -> None:
    if repeated := [value for value, count in Counter(values).items() if count > 1]:
        raise ValueError(f"two have the {field} {repeated[0][:200]}")


class BlockRect(Exact):
    """In CSS pixels, from the document's top left corner."""

    x: Number
    y: Number
    width: Size
    height: Size


class BlockFingerprint(Exact):
    selector: str | None = None
    textHead: str | None = None
    htmlHead: str | None = None


class Lookalikes(Exact):
    """How many of the page's elements are like a block, itself included."""

    same: int
    """With its tag and text."""
    similar: int
    """With its tag and first class."""


class UsedAt(Exact):
    tag: str | None = None
    file: str
    line: int | None = None


class BlockAnchor(Exact):
    file: str
    """Empty when the source is not known."""
    line: Number
    component: str | None = None
    sourceTag: str | None = None
    tag: str | None = None
    cssClass: str | None = None
    role: str | None = None
    mfe: str | None = None
    fingerprint: BlockFingerprint | None = None
    fragmentUrl: str | None = None
    resolvedBy: str | None = None
    words: str | None = None
    """The start of its text as a person reads it. The fingerprint's runs on from one element to the next."""
    lookalikes: Lookalikes | None = None
    used_at: list[UsedAt] | None = None
    """The component tags that led to this element, innermost first."""


class BlockComponent(Exact):
    tag: Name
    componentName: str | None = None
    library: str | None = None
    module: str | None = None
    props: Json | None = None
    previewProps: Json | None = None
    """Stand-ins, used only for the picture."""
    mfe: str | None = None
    sourceFile: str | None = None
    """Where the project defines it."""
    framework: str | None = None


_NEEDED_BY_KIND = {
    "captured": ("originalRect", "anchor"),
    "palette": ("component",),
    "placeholder": ("label",),
}


class WireframeBlock(Exact):
    id: Name
    kind: Literal["captured", "palette", "placeholder"]
    rect: BlockRect
    z: Number
    createdAt: Number
    updatedAt: Number | None = None
    originalRect: BlockRect | None = Field(default=None, validate_default=True)
    """Where it was captured. A captured block needs it."""
    anchor: BlockAnchor | None = Field(default=None, validate_default=True)
    """A captured block needs it."""
    component: BlockComponent | None = Field(default=None, validate_default=True)
    """A palette block needs it."""
    label: str | None = Field(default=None, validate_default=True)
    """A placeholder needs it."""
    note: str | None = None
    image: PictureName | None = None
    deleted: bool | None = None
    duplicateOf: str | None = None
    parentId: str | None = None
    shell: bool | None = None
    """A container that was split into children, which name it as `parentId`."""
    clipped: bool | None = None
    captureError: str | None = None
    embedded: Literal["iframe"] | None = None
    fidelity: Fidelity | None = None
    md: str | None = None
    """What a placeholder should hold, in Markdown."""
    data: Json | None = None

    @field_validator("originalRect", "anchor", "component", "label")
    @classmethod
    def _needed_by_kind(cls, value: Any, info: Any) -> Any:
        if not value and info.field_name in _NEEDED_BY_KIND.get(info.data.get("kind"), ()):
            raise ValueError(f"a {info.data['kind']} block needs it")
        return value


class CanvasViewport(Exact):
    width: Number
    height: Number
    docWidth: Number
    docHeight: Number
    scale: Number


class WireframeCanvas(Exact):
    capturedAt: Number
    viewport: CanvasViewport
    blocks: list[WireframeBlock] = Field(max_length=MAX_BLOCKS)
    fullImage: PictureName | None = None
    background: str | None = None
    """The CSS colour behind the blocks."""
    truncated: bool | None = None
    appFingerprint: str | None = None
    """Which app it was captured from."""
    status: Literal["sketch", "building"] | None = None
    """The server sets it, and `taskId`, while a task builds the sketch."""
    taskId: str | None = None

    @field_validator("blocks")
    @classmethod
    def _distinct(cls, blocks: list[WireframeBlock]) -> list[WireframeBlock]:
        check_distinct("id", (block.id for block in blocks))
        return blocks


class InstanceAnchor(Exact):
    file: str
    line: Number
    position: InsertPosition
    component: str | None = None
    targetTag: str | None = None
    targetEid: str | None = None


class InstanceContent(Exact):
    tag: Name
    componentName: str | None = None
    library: str | None = None
    module: str | None = None
    props: Json | None = None
    classes: str | None = None
    text_content: str | None = None


class WireframeInstance(Exact):
    """Something to insert at a place in the source."""

    id: Name
    kind: Literal["component", "html", "layout-preset"]
    anchor: InstanceAnchor
    inserted: InstanceContent
    status: Literal["placed", "building", "applied"] | None = None
    taskId: str | None = None
    previewProps: Json | None = None


class WireframeRoute(Exact):
    route: str
    instances: list[WireframeInstance]
    canvas: WireframeCanvas | None = None
    updatedAt: Number | None = None


class Wireframe(Revised):
    routes: list[WireframeRoute]

    @field_validator("routes")
    @classmethod
    def _distinct(cls, routes: list[WireframeRoute]) -> list[WireframeRoute]:
        check_distinct("route", (one.route for one in routes))
        return routes
