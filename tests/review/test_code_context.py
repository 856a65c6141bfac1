import hashlib

import pytest

from tests.support.notebooks import as_lab, notebook
from tests.support.projects import numbered, paths, refused

PAGE = [
    '{% extends "base.html" %}',
    "{% block body %}",
    "<section>",
    "  <h2>Monthly</h2>",
    "  <button>Buy</button>",
    "</section>",
    "<section>",
    "  <h2>Yearly</h2>",
    "  <button>Buy</button>",
    "</section>",
    "{% endblock %}",
]
NEW = ["<p>1</p>", "<p>2</p>", "<p>3</p>"]


@pytest.mark.parametrize(
    ("line", "edited", "expected"),
    [
        (8, PAGE, (8, "exact")),
        (8, PAGE[:2] + NEW + PAGE[2:], (11, "moved")),
        (9, PAGE[:8] + NEW + PAGE[8:], (12, "moved")),
        (5, PAGE[:2] + PAGE[6:10] + PAGE[2:6] + PAGE[10:], (9, "approximate")),
        (8, ["    " + text for text in NEW + PAGE], (11, "moved")),
        (9, [*PAGE[:8], "  <button>Order</button>", *PAGE[9:]], (9, "approximate")),
        (8, [*PAGE[:7], *NEW, "  <h2>Yearly!</h2>", *PAGE[8:]], (11, "approximate")),
        (8, NEW, (3, "lost")),
    ],
    ids=[
        "same",
        "inserted above",
        "twin",
        "twins swapped",
        "indented",
        "edited twin",
        "edited and moved",
        "gone",
    ],
)
def test_code_context_follows_the_line(desk, line, edited, expected):
    desk.write("page.html", "\n".join(PAGE))
    task = desk.create(file="page.html", line=line, route="/")
    desk.write("page.html", "\n".join(edited))
    context = desk.agent("code.context", task_id=task, context_lines=0)
    assert (context["line"], context["anchor"]) == expected
    assert context["excerpt"] == edited[expected[0] - 1]
    assert desk.user("code.anchors", route="/")["anchors"][0]["state"] == expected[1]


def test_one_of_many_identical_blocks_is_followed_and_its_twin_is_never_called_exact(desk):
    card = ["<li>", "<h3>Title</h3>", "<button>Buy</button>", "</li>"]
    desk.write("cards.html", "\n".join(card * 30))
    task = desk.create(file="cards.html", line=43)
    for lines, expected in (
        (card * 30, (43, "exact")),
        (NEW + card * 30, (46, "moved")),
        (card * 29, (43, "approximate")),
    ):
        desk.write("cards.html", "\n".join(lines))
        context = desk.agent("code.context", task_id=task)
        assert (context["line"], context["anchor"]) == expected


def test_a_claim_hands_the_agent_the_line_as_it_is_now(desk):
    desk.write("page.html", "\n".join(PAGE))
    task = desk.create(file="page.html", line=8)
    desk.write("page.html", "\n".join(NEW + PAGE))
    assert desk.claim(task)["line"] == 11


@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_an_excerpt_is_the_same_however_the_file_was_saved(desk, mark, line_end):
    desk.write("my pagé.html", mark + line_end.join([*PAGE, ""]))
    excerpt = "\n".join(PAGE[:5])
    assert desk.agent("code.excerpt", file="my pagé.html", line=3, context_lines=2) == {
        "file": "my pagé.html",
        "line": 3,
        "symbol": "body",
        "imports": PAGE[:1],
        "excerpt": excerpt,
        "excerpt_start_line": 1,
        "excerpt_end_line": 5,
        "excerpt_hash": hashlib.sha256(excerpt.encode()).hexdigest()[:16],
    }


def test_a_task_with_no_fingerprint_is_approximate_however_its_line_was_typed(desk):
    desk.write("a.txt", numbered(9))
    desk.write(".annotask/tasks.json", '[{"file": "a.txt", "line": "7"}, {"file": "a.txt", "line": 7.0}]')
    found = [desk.agent("code.context", task_id=task, context_lines=0) for task in desk.tasks()]
    assert [(one["excerpt"], one["anchor"]) for one in found] == [("line 7", "approximate")] * 2


def test_a_missing_file_is_a_miss_and_a_task_with_no_file_is_an_error(desk):
    context = desk.agent("code.context", task_id=desk.create(file="gone.py", line=2))
    assert (context["excerpt"], context["anchor"], "gone.py" in context["error"]) == ("", "lost", True)
    with refused("validation_failed", "^file: "):
        desk.agent("code.context", task_id=desk.create())


@pytest.mark.parametrize(
    "path",
    [
        *("../secret.txt", "out/secret.txt", "leak.txt", "/etc/hostname", "innocent.txt"),
        *(".env", "api/.ENV.local", "prod.env", ".git/config", ".annotask/server.json", "a/../.env"),
    ],
)
def test_paths_that_leave_the_project_or_hold_secrets_are_refused(desk, path):
    for name in (
        "../secret.txt",
        ".env",
        "api/.ENV.local",
        "prod.env",
        ".git/config",
        ".annotask/server.json",
    ):
        desk.write(name, "hunter2\n" + numbered(3))
    (desk.root / "out").symlink_to(desk.root.parent)
    (desk.root / "leak.txt").symlink_to("../secret.txt")
    (desk.root / "innocent.txt").symlink_to(".env")
    task = desk.create(file=path, line=1)
    assert "anchor" not in desk.task(task)
    calls = {
        "code.read_file": {"path": path},
        "code.excerpt": {"file": path},
        "code.context": {"task_id": task},
    }
    for name, arguments in calls.items():
        with pytest.raises(Exception, match=r"outside the project|may hold secrets"):
            desk.agent(name, **arguments)


def test_logins_are_neither_served_nor_snapshotted_when_the_project_is_a_home_folder(desk, monkeypatch):
    monkeypatch.setenv("HOME", str(desk.root))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(desk.root / "runtime"))
    logins, task = ("runtime/jpserver-1.json", ".some-tool/login.json", ".netrc"), desk.create()
    with desk.round(task):
        for name in (*logins, "runtime-notes.txt", "site/.editorconfig"):
            desk.write(name, "hunter2")
    assert paths(desk.agent("review.get", task_id=task)) == ["runtime-notes.txt", "site/.editorconfig"]
    for name in logins:
        with refused("forbidden"):
            desk.agent("code.read_file", path=name)


def test_neither_a_task_nor_an_excerpt_holds_a_secret_and_lines_keep_their_numbers(desk):
    key = ['KEY = """-----BEGIN PRIVATE KEY-----', *["hunter"] * 20, '-----END PRIVATE KEY-----"""']
    lines = [*key, "smtp.login(", "    'ann',", "    'hunter',", ")", "mark = '-----BEGIN PRIVATE KEY-----'"]
    desk.write("a.py", "\n".join([*lines, "last = 1"]))
    task = desk.create(file="a.py", line=25)
    desk.write("a.py", "\n".join(["first = 1", *lines, "last = 1"]))
    context = desk.agent("code.context", task_id=task, context_lines=0)
    assert (context["line"], context["anchor"], context["excerpt"]) == (26, "moved", "    'REDACTED',")
    assert "Read the file" in context["redaction_note"]
    excerpt = desk.agent("code.excerpt", file="a.py", line=28, context_lines=10)["excerpt"]
    assert excerpt.split("\n")[11] == "last = 1"
    assert "hunter" not in f"{excerpt} {desk.task(task)}"


def test_a_redacted_cell_is_not_written_back(desk):
    desk.write("a.ipynb", as_lab(notebook("password = 'hunter'", "connect(password, pwd='hunter')")))
    task = desk.create(file="a.ipynb", cell={"id": "b"})
    context = desk.agent("code.context", task_id=task)
    assert context["depends_on"][0]["source"] == "password = 'REDACTED'"
    assert "hunter" not in str(context)
    with refused("validation_failed", "would replace a secret"):
        desk.agent("notebooks.edit", path="a.ipynb", cell_id="b", source=context["excerpt"] + " + 1")
    assert "hunter" not in str(desk.task(task))


def test_a_redacted_earlier_cell_comes_with_the_note(desk):
    desk.write("a.ipynb", as_lab(notebook("password = 'hunter'", "connect(password)")))
    context = desk.agent("code.context", task_id=desk.create(file="a.ipynb", cell={"id": "b"}))
    assert (context["excerpt"], "Read the file" in context["redaction_note"]) == ("connect(password)", True)


def test_an_anchor_keeps_no_part_of_a_secret_that_it_cuts_through(desk):
    desk.write("db.py", f"{'a = 1; ' * 18}url = 'postgres://shop:battery-staple@db/shop'\n")
    anchor = desk.task(desk.create(file="db.py", line=1))["anchor"]
    assert anchor["text"].endswith("url = '")
