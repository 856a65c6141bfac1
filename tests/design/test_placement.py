"""The verdict on a sketch, from where its blocks were seen."""

import pytest


def box(x, y, width=100, height=50):
    return {"x": x, "y": y, "width": width, "height": height}


def captured(name, was, **changes):
    anchor = {"file": "a.html", "line": 1, "tag": name, "lookalikes": {"same": 1, "similar": 3}}
    block = {"id": name, "kind": "captured", "z": 1, "createdAt": 1, "anchor": anchor}
    return block | {"rect": was, "originalRect": was} | changes


def seen(rect=None, same=1, similar=3):
    return {"rect": rect, "lookalikes": {"same": same, "similar": similar}}


TOP, LOW = box(0, 0), box(0, 200)
BUTTON = {"kind": "palette", "anchor": None, "component": {"tag": "button"}, "rect": box(0, 300)}
COPY = {"duplicateOf": "nav", "rect": box(0, 300)}


def judged(desk, changes, header, nav):
    viewport = {"width": 800, "height": 600, "docWidth": 800, "docHeight": 600, "scale": 1}
    blocks = [captured("header", TOP, **changes), captured("nav", LOW)]
    canvas = {"capturedAt": 1, "viewport": viewport, "blocks": blocks}
    (part,) = desk.user("wireframes.judge", canvas=canvas, seen={"header": header, "nav": nav})["parts"]
    return part.get("holds")


@pytest.mark.parametrize(
    ("changes", "sight", "holds"),
    [
        ({"rect": box(0, 400)}, seen(box(0, 260)), True),
        ({"rect": box(0, 400)}, seen(TOP), False),
        ({"rect": box(0, 400)}, seen(None), None),
        ({"rect": box(0, 100)}, seen(box(0, 80)), True),
        ({"rect": box(0, 100)}, seen(box(0, 40)), False),
        ({"rect": box(0, 0, 300)}, seen(box(0, 0, 280)), True),
        ({"rect": box(0, 0, 300)}, seen(box(0, 0, 150)), False),
        ({"rect": box(0, 0, 106)}, seen(TOP), False),
        ({"deleted": True}, seen(None, 0, 2), True),
        ({"deleted": True}, seen(None, 0, 3), None),
        ({"deleted": True}, seen(TOP), False),
        ({"note": "Friendlier"}, seen(TOP), None),
        (COPY, seen(None, 1, 4), True),
        (COPY, seen(TOP), False),
        (BUTTON, seen(box(0, 270)), True),
        (BUTTON, seen(TOP), False),
        (BUTTON, seen(box(10, 210, 40, 20)), None),
        (BUTTON, seen(None, 0), False),
    ],
)
def test_a_direction_holds_only_when_the_page_shows_it(desk, changes, sight, holds):
    assert judged(desk, changes, sight, seen(LOW)) is holds


def test_a_page_without_the_other_blocks_proves_nothing(desk):
    missing = seen(None, 0, 0)
    assert judged(desk, {"deleted": True}, missing, missing) is None
    assert judged(desk, {"rect": box(0, 400)}, seen(box(0, 400)), missing) is None
