from hypothesis import given
from hypothesis import strategies as st

from annotask_jupyter.design import directions
from annotask_jupyter.design.session_model import Direction
from tests.support.sketches import canvas, captured, placeholder, rect, swapped


def operations(*blocks):
    return [(one["blockId"], one["op"]) for one in directions.of(canvas(*blocks))]


def test_a_move_says_what_it_passed():
    [move] = directions.of(swapped())
    assert move["description"] == "Move footer 400 px up: now above header (was below it)."
    assert (move["id"], move["number"], move["file"], move["line"]) == ("wd-footer-move", 1, "page.html", 9)
    assert (move["measured"]["dx"], move["measured"]["dy"]) == (0, -400)


def test_a_slip_of_the_hand_is_no_direction():
    was = rect(0, 0, 400, 100)
    for now, expected in [
        (rect(4, 4), []),
        (rect(4, 5), [("a", "move")]),
        (rect(0, 0, 408, 104), []),
        (rect(0, 0, 409), [("a", "resize")]),
        (rect(0, 0, 400, 105), [("a", "resize")]),
    ]:
        assert operations(captured("a", was, now)) == expected


def test_each_block_gets_one_direction_from_top_to_bottom_and_keeps_its_note():
    found = directions.of(
        canvas(
            captured("noted", rect(0, 600), note="Shorter"),
            captured("gone", rect(0, 200), rect(0, 900), deleted=True, note="Unused"),
            captured("wide", rect(0, 0), rect(0, 0, 1000)),
            captured("same", rect(0, 400), note="  "),
            placeholder("dropped", rect(0, 50), deleted=True),
        )
    )
    assert [one["description"] for one in found] == [
        "Resize wide: 250% of its width; above same; as wide as the page.",
        "Delete gone. Note: Unused",
        "On noted: Shorter",
    ]


def test_parts_go_with_their_container():
    def family(**changes):
        box = captured("box", rect(0, 0, 900), rect(0, 300, 900), shell=True, **changes)
        left = captured("left", rect(0, 0), rect(1, 302), parentId="box", **changes)
        return box, left, captured("right", rect(450, 0), rect(450, 500), parentId="box", **changes)

    assert operations(*family()) == [("box", "move"), ("right", "move")]
    assert operations(*family(deleted=True)) == [("box", "delete")]


def test_an_addition_is_anchored_to_the_nearest_block_that_stays_and_has_a_source():
    page = [
        captured("top", rect(0, 0), line=1),
        captured("gone", rect(0, 200), line=2, deleted=True),
        captured("unknown", rect(500, 200), anchor={"file": "", "line": 0}),
        captured("bottom", rect(0, 600, 400, 300), line=3),
    ]
    for at, expected in [
        (rect(0, 200), (1, "after")),
        (rect(0, 480), (3, "before")),
        (rect(10, 700, 100, 50), (3, "append")),
        (rect(420, 0), (1, "after")),
    ]:
        [add] = [one for one in directions.of(canvas(*page, placeholder("new", at))) if one["op"] == "add"]
        assert (add["line"], add["added"]["position"]) == expected


def test_nothing_is_put_inside_a_picture_and_additions_do_not_line_up_in_a_circle():
    added = (placeholder("a", rect(50, 10, 80, 20)), placeholder("b", rect(50, 60, 80, 20)))
    first, second = directions.of(canvas(captured("img", rect(0, 0)), *added))
    assert (first["added"]["position"], first["measured"]["relations"]) == ("after", ["over img"])
    assert second["measured"]["relations"] == ["over img", "left edge in line with “a”"]


def test_a_component_carries_its_import_and_props():
    component = {"tag": "Card", "module": "./Card", "props": {"title": "Hi"}}
    block = placeholder("new", rect(0, 200), kind="palette", component=component)
    [add] = directions.of(canvas(captured("top", rect(0, 0)), block))
    assert add["added"] == component | {"kind": "component", "componentName": "Card", "position": "after"}


def test_a_copy_names_its_original_among_those_of_one_line_and_what_differs_in_it():
    rows = [captured(f"row{at}", rect(0, 200 * at), line=7, shell=at == 1) for at in range(3)]
    parts = [
        captured(name, rect(x, 200, 100), parentId="row1") for name, x in (("a", 0), ("b", 100), ("c", 200))
    ]
    copy = rows[1] | {"id": "copy", "duplicateOf": "row1", "rect": rect(0, 700)}
    same = parts[0] | {"id": "a2", "duplicateOf": "a", "parentId": "copy", "rect": rect(0, 700, 100)}
    wider = parts[1] | {"id": "b2", "duplicateOf": "b", "parentId": "copy", "rect": rect(100, 700, 200)}
    add, resize = directions.of(canvas(*rows, *parts, copy, same, wider))
    assert add["sharedAnchor"] == {"ordinal": 2, "of": 3}
    assert add["added"] == {"kind": "duplicate", "label": "row1", "without": ["c"], "position": "after"}
    assert resize["description"].startswith("Resize the copy of b: 200% of its width")


_NAMES = st.sampled_from("abcdef")
_RECTS = st.builds(rect, *[st.sampled_from([0, 0.5, 30, 900, 1e9])] * 4)
_LINKS = {"parentId": _NAMES, "duplicateOf": _NAMES, "deleted": st.booleans(), "shell": st.booleans()}


@given(st.dictionaries(_NAMES, st.tuples(_RECTS, _RECTS, st.fixed_dictionaries({}, optional=_LINKS))))
def test_any_valid_sketch_gives_valid_directions_even_with_parents_in_a_circle(shapes):
    blocks = [captured(name, was, now, **links) for name, (was, now, links) in shapes.items()]
    found = [
        Direction.model_validate(one)
        for one in directions.of(canvas(*blocks, placeholder("new", rect(0, 0))))
    ]
    assert [one.number for one in found] == list(range(1, len(found) + 1))
    assert len({one.blockId for one in found}) == len(found)
    assert "new" in {one.blockId for one in found}
