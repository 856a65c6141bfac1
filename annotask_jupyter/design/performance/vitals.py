"""The Web Vitals of a measurement, rated by the thresholds that web.dev publishes."""

from annotask_jupyter.design.performance.model import (
    Culprit,
    Measurement,
    PageEvent,
    Rating,
    Vital,
    VitalName,
)

THRESHOLDS: dict[VitalName, tuple[float, float]] = {
    "LCP": (2500, 4000),
    "CLS": (0.1, 0.25),
    "INP": (200, 500),
    "FCP": (1800, 3000),
    "TTFB": (800, 1800),
}
_LONG_TASK_MS = 50
_SHIFT_GAP_MS, _SHIFT_WINDOW_MS = 1000, 5000
_INTERACTIONS_PER_OUTLIER = 50


def rate(value: float, thresholds: tuple[float, float]) -> Rating:
    good, poor = thresholds
    return "good" if value <= good else "needs-improvement" if value <= poor else "poor"


def events_of(measured: Measurement, *kinds: str) -> list[PageEvent]:
    return sorted((event for event in measured.events if event.kind in kinds), key=lambda event: event.at)


def blocking_time(measured: Measurement) -> int:
    return round(sum(max(0, task.value - _LONG_TASK_MS) for task in events_of(measured, "long-task")))


def _worst_burst(measured: Measurement) -> list[PageEvent]:
    bursts: list[list[PageEvent]] = [[]]
    for event in events_of(measured, "shift", "navigation"):
        last = bursts[-1]
        is_over = last and (
            event.at - last[-1].at >= _SHIFT_GAP_MS or event.at - last[0].at >= _SHIFT_WINDOW_MS
        )
        if is_over or event.kind == "navigation":
            bursts.append([])
        if event.kind == "shift":
            bursts[-1].append(event)
    return max(bursts, key=lambda burst: sum(shift.value for shift in burst))


def vitals_of(measured: Measurement) -> list[Vital]:
    """CLS and INP come from the events, so that they cover the recorded stretch and not the page's life."""
    found: dict[VitalName, tuple[float, Culprit | None]] = {
        timing.name: (round(timing.value), timing.element) for timing in measured.timings
    }
    if "shift" in measured.observed:
        burst = sorted(_worst_burst(measured), key=lambda shift: -shift.value)
        found["CLS"] = (round(sum(shift.value for shift in burst), 3), burst[0].element if burst else None)
    if slowest := sorted(events_of(measured, "interaction"), key=lambda event: -event.value):
        typical = slowest[len(slowest) // _INTERACTIONS_PER_OUTLIER]
        found["INP"] = (round(typical.value), typical.element)
    return [
        Vital(name=name, value=found[name][0], rating=rate(found[name][0], limits), element=found[name][1])
        for name, limits in THRESHOLDS.items()
        if name in found
    ]
