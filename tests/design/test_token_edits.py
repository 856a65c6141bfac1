"""The tokens that can be edited, how they follow the source, and the task that edits become."""

import json
import os

import pytest

from annotask_jupyter.core.errors import AnnotaskError

SHEET = ":root {\n  --accent: #111111;\n  --radius: 4px;\n}\n.dark {\n  --accent: #eeeeee;\n}\n"
SPEC = ".annotask/design-spec.json"
SAVED = {
    "framework": {"name": "flask", "styling": ["css-variables"]},
    "themes": [
        {"id": "day", "selector": {"kind": "default"}},
        {"id": "night", "selector": {"kind": "class", "name": "dark"}},
    ],
    "colors": [
        {"role": "brand", "cssVar": "--accent", "values": {"day": "red"}, "sourceFile": "app.css", "note": 1},
        {"role": "chart", "values": {"day": "blue"}, "sourceFile": "app.css"},
    ],
}


def write_last(desk, path, text):
    desk.write(path, text)
    latest = max(file.stat().st_mtime_ns for file in (desk.root / "app.css", desk.root / SPEC))
    os.utime(desk.root / path, ns=(latest + 1, latest + 10**9))


def commit(desk, *edits, **fields):
    return desk.user("design.commit_tokens", edits=[{"category": "colors"} | e for e in edits], **fields)


def test_with_no_spec_the_tokens_are_scanned_and_nothing_is_saved(desk):
    desk.write("app.css", SHEET)
    found = desk.user("design.tokens")
    assert found["scanned"]
    assert found["colors"][0]["values"] == {"light": "#111111", "dark": "#eeeeee"}
    assert not (desk.root / SPEC).exists()


@pytest.mark.parametrize("themes", [2, "dark", ["dark"]])
def test_a_spec_whose_themes_are_not_objects_is_named_as_damaged(desk, themes):
    desk.write(SPEC, json.dumps(SAVED | {"themes": themes, "defaultTheme": "day"}))
    with pytest.raises(AnnotaskError, match=r"design-spec\.json is damaged"):
        desk.user("design.spec")


@pytest.mark.parametrize("operation", ["design.tokens", "design.spec"])
def test_of_the_spec_and_the_source_the_later_holds(desk, operation):
    desk.write("app.css", SHEET)
    write_last(desk, SPEC, json.dumps(SAVED))
    assert desk.user(operation)["colors"] == SAVED["colors"]

    for colour in ("#222222", "#111111"):
        write_last(desk, "app.css", "\n" + SHEET.replace("#111111", colour))
        brand, chart = desk.user(operation)["colors"]
        assert brand["values"] == {"day": colour, "night": "#eeeeee"}
        assert (brand["role"], brand["note"], brand["sourceLine"]) == ("brand", 1, 3)
        assert chart == SAVED["colors"][1]
    assert json.loads(desk.read(SPEC)) == SAVED


def test_a_token_that_takes_anothers_value_names_it_for_each_theme(desk):
    desk.write("app.css", SHEET)
    write_last(desk, SPEC, json.dumps(SAVED))
    write_last(desk, "app.css", SHEET.replace("#eeeeee", "var(--moon); --moon: silver"))
    brand = desk.user("design.tokens")["colors"][0]
    assert (brand["values"]["night"], brand["follows"]) == ("silver", {"night": "--moon"})


def test_one_commit_is_one_task_with_each_themes_own_line(desk):
    desk.write("app.css", SHEET)
    task = commit(
        desk,
        {"role": "accent", "after": "red"},
        {"role": "accent", "after": " #123456 ", "theme_variant": "light"},
        {"role": "accent", "after": "#abcdef", "theme_variant": "dark"},
        {"role": "pill", "cssVar": "--pill", "after": "99px", "category": "borders.radius", "isNew": True},
        description="Warmer",
    )
    assert list(desk.tasks()) == [task["id"]]
    assert (task["type"], task["action"], task["file"], task["line"]) == (*["theme_update"] * 2, "app.css", 2)
    assert task["description"].startswith(
        "Warmer\n\nTokens: 3 changes\n\n- set `accent` to `#123456` (light)\n"
    )
    assert task["precision"] == "exact"
    edits = task["context"]["edits"]
    assert [(e["cssVar"], e["before"], e["after"], e["sourceLine"], e["isNew"]) for e in edits] == [
        ("--accent", "#111111", "#123456", 2, False),
        ("--accent", "#eeeeee", "#abcdef", 6, False),
        ("--pill", None, "99px", 3, True),
    ]
    assert edits[1]["theme_selector"].items() >= {"kind": "class", "name": "dark"}.items()


@pytest.mark.parametrize(
    ("edit", "field"),
    [
        ({"role": "unknown"}, "edits.1.role"),
        ({"theme_variant": "sepia"}, "edits.1.theme_variant"),
        ({"role": "new", "isNew": True}, "edits.1.cssVar"),
        ({"after": "red; top: 0"}, "after"),
        ({"after": " "}, "after"),
    ],
)
def test_a_bad_edit_refuses_the_whole_commit(desk, edit, field):
    desk.write("app.css", SHEET)
    good = {"role": "accent", "after": "red"}
    with pytest.raises(AnnotaskError, match=field):
        commit(desk, good, good | edit)
    assert desk.tasks() == {}
