"""The rules that rate a measurement, and the judgement of a fix."""

import pytest

from annotask_jupyter.core.errors import AnnotaskError

OBSERVED = ["interaction", "long-task", "shift"]


def measured(**fields):
    return {"mode": "scan", "route": "/", "duration": 1000, "observed": OBSERVED, **fields}


def file(url, size, kind="script", **fields):
    return {"url": url, "type": kind, "at": 0, "duration": 5, "size": size, **fields}


def event(kind, at, value=0, **fields):
    return {"kind": kind, "at": at, "value": value, **fields}


def painted(value):
    return measured(timings=[{"name": "LCP", "value": value}])


def vitals(desk, *events):
    snapshot = desk.user("performance.assess", **measured(events=list(events)))
    return {vital["name"]: vital["value"] for vital in snapshot["vitals"]}


def judge(desk, finding_id, *loads, **fields):
    return desk.user("performance.judge", findingId=finding_id, before=900_000, loads=list(loads), **fields)


def test_the_snapshot_is_stored_in_the_specs_shape_with_the_worst_finding_first(desk):
    load = painted(3000) | {
        "events": [event("long-task", 0, 500), event("long-task", 600, 251)],
        "resources": [file("/a.png", 600_000, "img"), file("/b.png", 10, "img"), file("//cdn/c.js", None)],
    }
    desk.user("performance.assess", **load)
    stored = desk.agent("design.performance")
    assert stored["vitals"][0] == {"name": "LCP", "value": 3000, "rating": "needs-improvement"}
    assert (stored["longTaskCount"], stored["totalBlockingTime"]) == (2, 651)
    assert stored["resourceSummary"] == {
        "totalRequests": 3,
        "totalTransferSize": 600_010,
        "byType": {"img": {"count": 2, "size": 600_010}, "script": {"count": 1, "size": 0}},
    }
    found = [finding["findingId"] for finding in stored["findings"]]
    assert found == ["blocking:long-tasks", "vital:LCP", "resource:/a.png"]


def test_layout_shift_is_the_worst_burst_of_one_page(desk):
    assert vitals(desk, *(event("shift", at, 0.1) for at in (0, 900, 2000)))["CLS"] == 0.2
    assert vitals(desk, *(event("shift", at, 0.1) for at in range(0, 9000, 500)))["CLS"] == 1
    assert vitals(desk, event("shift", 0, 0.1), event("navigation", 5), event("shift", 9, 0.1))["CLS"] == 0.1


def test_one_interaction_in_fifty_is_an_outlier(desk):
    slow, quick = event("interaction", 0, 900), event("interaction", 0, 40)
    assert vitals(desk, slow, *[quick] * 48)["INP"] == 900
    assert vitals(desk, slow, *[quick] * 49)["INP"] == 40
    assert "INP" not in vitals(desk)


@pytest.mark.parametrize(
    ("url", "finding_id"),
    [
        ("/node_modules/.vite/deps/chart__js_auto.js", "bundle:chart.js"),
        ("/node_modules/.vite/deps/@mui_material_Button.js", "bundle:@mui/material"),
        ("/@fs/w/node_modules/.pnpm/three@1/node_modules/three/build/three.js", "bundle:three"),
        ("https://cdn.example/npm/@scope/pack@2.1/dist/a.js", "bundle:@scope/pack"),
        ("/static/main.3f9a1c22d0.js", "resource:/static/main.js"),
        ("/suites/plotly.v2_35m1712.min.js", "resource:/suites/plotly.min.js"),
        ("/node_modules/.vite/deps/react-dom_client.js", None),
        ("/node_modules/.vite/deps/react-KD50BloF.js", None),
        ("/node_modules/.vite/deps/date-fnsextra.js", "bundle:date-fnsextra"),
        ("/node_modules/.vite/deps/chunk-AB12CD34.js", None),
    ],
)
def test_a_heavy_script_is_named_by_what_survives_an_edit(desk, url, finding_id):
    snapshot = desk.user("performance.assess", **measured(resources=[file(url, 900_000)] * 2))
    found = [(finding["findingId"], finding["value"]) for finding in snapshot["findings"]]
    assert found == ([(finding_id, 900_000)] if finding_id else [])


@pytest.mark.parametrize(
    ("load", "recorded", "state"),
    [
        (measured(resources=[file("/a.js", 800_000)]), False, "still_there"),
        (measured(resources=[file("/a.js", 800)]), False, "gone"),
        (measured(resources=[file("/a.js", 800)]), True, "gone"),
        (measured(), False, "gone"),
        (measured(), True, "unchecked"),
        (measured(blank=True), False, "unchecked"),
        (measured(cut=True), False, "unchecked"),
        (measured(resources=[file("/a.js", None)]), False, "unchecked"),
        (measured(resources=[file("/a.js", 200, failed=True)]), False, "unchecked"),
    ],
)
def test_a_heavy_file_is_gone_only_when_the_load_could_have_shown_it(desk, load, recorded, state):
    judged = judge(desk, "resource:/a.js", load, recorded=recorded)
    assert (judged["state"], judged["settled"]) == (state, True)


def test_a_time_is_judged_by_most_of_the_loads(desk):
    quick, slow = painted(100), painted(5000)
    assert not judge(desk, "vital:LCP", quick)["settled"]
    assert not judge(desk, "vital:LCP", quick, slow)["settled"]
    assert judge(desk, "vital:LCP", quick, quick)["settled"]
    judged = judge(desk, "vital:LCP", slow, quick, quick)
    assert (judged["state"], judged["settled"], judged["findings"]) == ("gone", True, [])
    assert judge(desk, "vital:LCP", quick, slow, slow)["state"] == "still_there"


def test_what_the_browser_does_not_measure_is_never_gone(desk):
    for finding_id in ("vital:LCP", "vital:CLS", "vital:INP", "blocking:long-tasks", "resource:heavy-script"):
        assert judge(desk, finding_id, measured(observed=[]))["state"] == "unchecked"


def test_a_bad_measurement_is_refused_and_the_snapshot_kept(desk):
    desk.user("performance.assess", **painted(100))
    kept = desk.read(".annotask/performance.json")
    with pytest.raises(AnnotaskError, match=r"events\.0\.value"):
        desk.user("performance.assess", **measured(events=[event("shift", 0, -1)]))
    assert desk.read(".annotask/performance.json") == kept
