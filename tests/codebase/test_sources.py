"""Placing an element that has no stamp."""

import pytest

from annotask_jupyter.apps.hooks.annotask_stamping import markup
from tests.support.projects import refused

CARD = """\
export function Card({ trail }) {
  // Save this trail is the button's job
  return (
    <div className="card card-wide">
      <button
        className="primary"
      >
        Save this
        trail &amp; go
      </button>
      <p>{trail.name}</p>
    </div>
  );
}
"""
PATH = "web app/src/Carté.jsx"


def best(desk, **clues):
    found = desk.agent("code.resolve_fingerprint", **clues)["candidates"][0]
    return found["file"], found["line"], found["score"]


def settled(desk, **clues):
    found = desk.user("code.settle", **clues)
    return found["file"], found["line"], found["precision"]


@pytest.mark.parametrize("text", [CARD, "\ufeff" + CARD.replace("\n", "\r\n")], ids=["clean", "BOM and CRLF"])
def test_the_search_gives_the_line_on_which_the_element_opens(desk, text):
    desk.write(PATH, text)
    for copy in ("a/tests/card.test.jsx", "node_modules/x/index.js", ".env.js"):
        desk.write(copy, CARD)
    assert best(desk, tag="button", text="Save this trail & go", classes="primary") == (PATH, 5, 1)
    assert best(desk, classes="card,card-wide") == (PATH, 4, 1)
    assert desk.agent("code.resolve_fingerprint", classes=["wide", "trail"])["candidates"] == []


def test_text_that_ends_in_a_variable_is_found(desk):
    desk.write("home.html", "<main>\n<h1>Welcome back, {{ user }}</h1>")
    assert settled(desk, tag="h1", text="Welcome back, ann") == ("home.html", 2, "approximate")


def test_a_search_needs_a_clue(desk):
    with refused("validation_failed", "give classes, or text of at least 3"):
        desk.agent("code.resolve_fingerprint", text="ab", tag="p")


def test_a_frameworks_position_is_exact_only_if_the_source_confirms_it(desk):
    desk.write(PATH, CARD)
    for name in ("/src/Carté.jsx", "src/Carté.jsx", str(desk.root / PATH)):
        assert settled(desk, file=name, line=5, tag="button") == (PATH, 5, "exact")
    assert settled(desk, file=PATH, line=7, before_column=8, tag="button") == (PATH, 5, "exact")
    assert settled(desk, file=PATH, line=11, before_column=9, tag="button") == (PATH, None, "approximate")
    assert settled(desk, file=PATH, line=5, tag="button", doubt="Shifted") == (PATH, 5, "approximate")
    assert settled(desk, file=PATH, line=11, tag="button", classes=["primary"]) == (PATH, 5, "approximate")
    desk.write("other/src/Carté.jsx", CARD)
    assert settled(desk, file="src/Carté.jsx", line=5, tag="button", text="Save this")[2] == "approximate"


def test_a_stamp_is_exact_only_for_the_file_as_it_was_stamped(desk):
    page = "<main>\r\n<p>Welcome back</p>"
    stamp = {"file": "home.html", "line": 2, "checksum": markup.checksum_of(page.encode())}
    assert settled(desk, **stamp) == ("home.html", 2, "approximate")
    desk.write("home.html", page.encode())
    assert settled(desk, **stamp) == ("home.html", 2, "exact")
    desk.write("home.html", "\n\n" + page)
    assert settled(desk, **stamp, tag="p", text="Welcome back") == ("home.html", 4, "approximate")


def test_a_file_outside_the_project_is_not_taken_for_one_inside(desk, tmp_path):
    desk.write("App.jsx", CARD)
    (tmp_path / "App.jsx").write_text(CARD)
    assert settled(desk, file=str(tmp_path / "App.jsx"), line=5, tag="button") == (None, None, None)
