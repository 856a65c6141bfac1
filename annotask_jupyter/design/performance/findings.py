"""The rules that say what is too slow or too heavy."""

from collections.abc import Iterator
from typing import Literal

from annotask_jupyter.design.performance.model import (
    HeavyResource,
    Measurement,
    PageResource,
    PerfFinding,
    Vital,
)
from annotask_jupyter.design.performance.vitals import THRESHOLDS, blocking_time, events_of, rate, vitals_of
from annotask_jupyter.design.performance.weight import grouped, package_of, path_of, weigh

LONG_TASKS = "blocking:long-tasks"
_KB = 1000
_BLOCKING_MS = (200, 600)
_PACKAGE_BYTES = 250 * _KB
_FILE_BYTES = {"script": 250 * _KB, "css": 150 * _KB, "font": 200 * _KB}
_OTHER_FILE_BYTES = 500 * _KB
_POOR_FACTOR = 4
_LISTED = 20
# A development server sends these with their warnings and tools, and no edit to the app makes them smaller.
_FRAMEWORKS = frozenset(("react", "react-dom", "vue", "svelte", "preact", "solid-js"))
_VITAL_TITLES = {
    "LCP": "The main content appears late",
    "FCP": "The page stays blank for long",
    "TTFB": "The server answers slowly",
    "CLS": "The layout jumps",
    "INP": "The page reacts slowly to input",
}
_NOUNS = {"document": "page", "css": "style sheet", "img": "image", "fetch": "response", "other": "file"}


def amount(value: float, unit: str) -> str:
    if unit == "bytes":
        return f"{value / _KB**2:.1f} MB" if value >= _KB**2 else f"{value / _KB:.0f} kB"
    if unit == "ms":
        return f"{value / 1000:.1f} s" if value >= 1000 else f"{value:.0f} ms"
    return f"{value:.3g}"


def _of_vital(vital: Vital) -> PerfFinding:
    unit: Literal["ms", ""] = "" if vital.name == "CLS" else "ms"
    limit = amount(THRESHOLDS[vital.name][0], unit)
    return PerfFinding(
        findingId=f"vital:{vital.name}",
        category="vital",
        severity=vital.rating,
        title=_VITAL_TITLES[vital.name],
        detail=f"{vital.name} is {amount(vital.value, unit)}; up to {limit} is good.",
        value=vital.value,
        unit=unit,
        metric=vital.name,
        element=vital.element,
    )


def _of_long_tasks(measured: Measurement) -> PerfFinding:
    blocked = blocking_time(measured)
    longest = max((task.value for task in events_of(measured, "long-task")), default=0)
    return PerfFinding(
        findingId=LONG_TASKS,
        category="long-task",
        severity=rate(blocked, _BLOCKING_MS),
        title="Scripts block the page",
        detail=f"Blocking time is {amount(blocked, 'ms')}; up to {_BLOCKING_MS[0]} ms is good."
        + (f" The longest task took {amount(longest, 'ms')}." if longest else ""),
        value=blocked,
        unit="ms",
        metric="TBT",
    )


def _of_files(
    category: Literal["resource", "bundle"], name: str, title: str, files: list[PageResource], size: int
) -> PerfFinding:
    limit = _PACKAGE_BYTES if category == "bundle" else _FILE_BYTES.get(files[0].type, _OTHER_FILE_BYTES)
    return PerfFinding(
        findingId=f"{category}:{name}",
        category=category,
        severity=rate(size, (limit, limit * _POOR_FACTOR)),
        title=title,
        detail=f"It weighs {amount(size, 'bytes')} uncompressed; up to {amount(limit, 'bytes')} is good.",
        value=size,
        unit="bytes",
        element=files[0].element,
        resources=[
            HeavyResource(name=file.url, size=round(file.size or 0), duration=round(file.duration))
            for file in files[:_LISTED]
        ],
    )


def ratings_of(measured: Measurement) -> Iterator[PerfFinding]:
    """Everything that was measured, the good too."""
    yield from map(_of_vital, vitals_of(measured))
    if "long-task" in measured.observed:
        yield _of_long_tasks(measured)
    # Each load of a recording asks for the same files again.
    known = [resource for resource in measured.resources if resource.size is not None]
    files = [same[0] for same in grouped(known, path_of).values()]
    for name, modules in grouped(files, package_of).items():
        if name not in _FRAMEWORKS:
            yield _of_files("bundle", name, f"Heavy package: {name}", modules, weigh(modules).size)
    for file in files:
        path = path_of(file)
        is_shared_chunk = "/node_modules/.vite/" in path
        # A video is fetched in pieces, as it plays.
        if not package_of(file) and not is_shared_chunk and file.type != "media":
            title = f"Heavy {_NOUNS.get(file.type, file.type)}: {path.rpartition('/')[2] or path}"
            yield _of_files("resource", path, title, [file], weigh([file]).size)


def findings_of(measured: Measurement) -> list[PerfFinding]:
    """The worst first."""
    found = [rated for rated in ratings_of(measured) if rated.severity != "good"]
    return sorted(found, key=lambda finding: finding.severity != "poor")
