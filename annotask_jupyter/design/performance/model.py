"""What a page measures, and what we make of it. Times are in milliseconds and sizes in bytes."""

from typing import Annotated, Literal

from pydantic import Field

from annotask_jupyter.core.models import Model

ENTRY_LIMIT = 5000

Amount = Annotated[float, Field(ge=0, le=1e15, allow_inf_nan=False)]
Words = Annotated[str, Field(max_length=2000)]
Rating = Literal["good", "needs-improvement", "poor"]
VitalName = Literal["LCP", "FCP", "CLS", "INP", "TTFB"]
ResourceType = Literal["document", "script", "css", "img", "font", "media", "fetch", "other"]


class Culprit(Model):
    """The element that a measurement is about."""

    text: Words
    file: Words | None = None
    line: int | None = None


class PageEvent(Model):
    kind: Literal["navigation", "action", "interaction", "long-task", "shift"]
    at: Amount
    """Since the start of the measurement."""
    value: Amount = 0
    """A duration, or a shift's score."""
    text: Words = ""
    element: Culprit | None = None


class PageResource(Model):
    url: Words
    type: ResourceType
    at: Amount
    duration: Amount
    size: Amount | None = None
    """Uncompressed. Another host need not tell."""
    failed: bool = False
    element: Culprit | None = None
    """The tag that shows it, for a large picture."""


class LoadTiming(Model):
    name: Literal["LCP", "FCP", "TTFB"]
    value: Amount
    element: Culprit | None = None


class PageNavigation(Model):
    domContentLoaded: Amount
    loadComplete: Amount
    ttfb: Amount


class Measurement(Model):
    mode: Literal["scan", "recording"]
    route: Words
    duration: Amount
    timings: list[LoadTiming] = Field(default=[], max_length=3)
    navigation: PageNavigation | None = None
    events: list[PageEvent] = Field(default=[], max_length=ENTRY_LIMIT)
    resources: list[PageResource] = Field(default=[], max_length=ENTRY_LIMIT)
    observed: list[Literal["interaction", "long-task", "shift"]] = Field(default=[], max_length=3)
    """The kinds of event that this browser reports."""
    blank: bool = False
    """The page showed no text and no picture."""
    cut: bool = False
    """The page had more entries than the limit."""


class Vital(Model):
    name: VitalName
    value: float
    rating: Rating
    element: Culprit | None = None


class HeavyResource(Model):
    name: str
    size: int
    duration: int


class PerfFinding(Model):
    findingId: str
    category: Literal["vital", "resource", "long-task", "bundle"]
    severity: Rating
    title: str
    detail: str
    value: float
    unit: Literal["ms", "bytes", ""]
    metric: str | None = None
    resources: list[HeavyResource] | None = None
    element: Culprit | None = None


class Weight(Model):
    count: int
    size: int


class ResourceSummary(Model):
    totalRequests: int
    totalTransferSize: int
    byType: dict[str, Weight]


class PerfSnapshot(Model):
    url: str
    route: str
    timestamp: int
    mode: Literal["scan", "recording"]
    vitals: list[Vital]
    navigation: PageNavigation | None = None
    resourceSummary: ResourceSummary
    packages: dict[str, Weight]
    """The scripts of each npm package, the heaviest first."""
    longTaskCount: int
    totalBlockingTime: int
    findings: list[PerfFinding]
