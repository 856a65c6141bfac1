import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotask_jupyter.core import documents
from annotask_jupyter.deck.todos import TodoFile
from tests.deck.decks import TODO, change, make_shop, shop, todos
from tests.support.projects import refused

AB = [("a", False), ("é b", True)]


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] a\n- [x] é b\n",
        "* [ ] a\n+ [X] é b",
        "1. [ ] a\n2) [x] é b\n",
        "\ufeff- [ ] a\r\n\r\n- [x] é b  \r\n",
        "- [ ] a\r- [x] é b\r",
        "-\t[]\ta\n\t•\xa0[x]\xa0é\xa0b\n",
        "> - [ ] a\n>   - [x] é b\n",
        "- [ ] a\n```md\n- [ ] no\n~~~\n- [ ] no\n```\n- [x] é b\n",
        "- [ ] a\n````\n```\n- [ ] no\n```\n````\n- [x] é b\n~~~\n- [ ] no\n",
        "- [ ] a\n    ```\n    - [ ] no\n    ```\n- [x] é b\n",
        "- [ ] a\n  ```\n  - [ ] no, and never closed\n- [x] é b\n",
        "- ```\n  - [ ] no\n  ```\n- [ ] a\n```inline``` code\n- [x] é b\n",
        "<!--\n- [ ] no\n-->\n- [ ] a\n<!-- - [ ] no -->\n- [x] é b\n",
        "---\ntags:\n- [x] no\n---\n- [ ] a\n- [x] é b\n",
        "---\n- [ ] a\n- [x] é b\n---\n",
        "- plain\n- [x](link)\n- [ ]\n- [ ] a\n[x] no\n- [x] é b\n",
    ],
)
def test_todos_are_read_as_people_write_them(text):
    assert [(todo.text, todo.done) for todo in TodoFile(text).items] == AB


def test_nesting_and_headings_are_shown(desk):
    make_shop(desk, "# Todo\n- [ ] a\n    - [ ] b\n\t\t- [ ] c\n  - [ ] d\n## Later ##\n  - [ ] e\n")
    placed = [(todo["depth"], todo["section"]) for todo in shop(desk)["todos"]]
    assert placed == [(0, ""), (1, ""), (2, ""), (1, ""), (0, "Later")]


def test_each_edit_changes_only_its_own_line(desk):
    text = "\ufeff# Todo\r\n\r\n1. [ ] a  \r\n   * [X] b\nnote\x0c\u2028\r\n2. [ ] c"
    make_shop(desk, text)
    (desk.root / TODO).chmod(0o640)
    for name, index, fields, old, new in [
        ("toggleTodo", 0, {"done": True}, "[ ] a", "[x] a"),
        ("toggleTodo", 1, {"done": True}, "", ""),
        ("editTodo", 1, {"text": r" \1 $& "}, "[X] b", r"[X] \1 $&"),
        ("deleteTodo", 0, {}, "1. [x] a  \r\n", ""),
    ]:
        change(desk, name, index, **fields)
        text = text.replace(old, new)
        assert desk.read(TODO) == text
    desk.user("deck.addTodo", tentacle_id="shop", text="d")
    assert desk.read(TODO) == text + "\r\n3. [ ] d\r\n"
    assert (desk.root / TODO).stat().st_mode & 0o777 == 0o640


_PIECES = ["- [ ] a", "  * [x] b", "1. [ ] c", "```", "  ```", "~~~", "<!--", "-->", "# h", "", "---", "k: v"]
_FILES = st.lists(st.tuples(st.sampled_from(_PIECES), st.sampled_from(["\n", "\r\n"]))).map(
    lambda lines: "".join(map("".join, lines))
)


@given(_FILES)
def test_an_added_todo_is_the_last_one_and_the_rest_stays(text):
    file = TodoFile(text)
    before = [todo.text for todo in file.items]
    file.add("new")
    assert [todo.text for todo in TodoFile(file.document.text()).items] == [*before, "new"]
    assert file.document.text().startswith(text)


@given(_FILES, st.integers(0, 9))
def test_an_edit_changes_only_its_own_todo(text, index):
    file = TodoFile(f"- [ ] first\n{text}")
    expected = [(todo.text, todo.done) for todo in file.items]
    index %= len(expected)
    file.reword(index, "new")
    file.tick(index, True)
    expected[index] = ("new", True)
    assert [(todo.text, todo.done) for todo in TodoFile(file.document.text()).items] == expected


@given(_FILES)
def test_a_list_pasted_from_a_terminal_reads_as_the_plain_one(text):
    plain = TodoFile(f"- [ ] first\n{text}")
    coloured = TodoFile("".join(f"\x1b[1;32m{line}\x1b[0m" for line in plain.document.lines))
    for file in (plain, coloured):
        file.tick(0, True)
    assert TodoFile(coloured.document.text()).items == plain.items
    assert coloured.notes(coloured.items[0]) == plain.notes(plain.items[0])


@pytest.mark.parametrize(
    ("name", "fields"),
    [("toggleTodo", {"done": True}), ("editTodo", {"text": "x"}), ("deleteTodo", {}), ("todoToTask", {})],
)
@pytest.mark.parametrize("known_by", ["list", "text", "key"])
def test_a_stale_index_is_refused(desk, name, fields, known_by):
    make_shop(desk, "- [ ] a\n- [ ] b\n")
    if known_by == "list":
        desk.user("deck.list")
    told = {"text": {"expectedText": "b"}, "key": {"expectedKey": shop(desk)["todos"][1]["key"]}}
    desk.write(TODO, edited := "- [ ] first\n- [ ] a\n- [ ] b\n")
    desk.user("deck.list", brief=True)  # as an open Deck page does
    with refused("conflict", "todo 1 is now “a”"):
        change(desk, name, 1, **fields, **told.get(known_by, {}))
    assert desk.read(TODO) == edited
    assert not desk.tasks()
    desk.user("deck.list")
    change(desk, name, 2, **fields, **told.get(known_by, {}))


def test_an_edit_elsewhere_leaves_an_index_good(desk):
    make_shop(desk, "- [ ] a\n- [ ] b\n")
    desk.user("deck.list")
    desk.write(TODO, "Intro\n\n- [x] a\n- [ ] b\n- [ ] c\n")
    assert change(desk, "toggleTodo", 1, done=True)["done"] == 2


def test_equal_texts_are_told_apart(desk):
    make_shop(desk, "## A\n- [ ] test\n## B\n- [ ] test\n")
    desk.user("deck.list")
    desk.write(TODO, "## A\n- [ ] new\n- [ ] test\n## B\n- [ ] test\n")
    with refused("conflict"):
        change(desk, "deleteTodo", 1, expectedText="test")


def test_an_editors_save_during_our_write_is_kept(desk, monkeypatch):
    make_shop(desk, "- [ ] a\n")
    desk.project.ensure_store()
    staged = documents.staged

    def overtaken(path, *args):
        if path.name == "todo.md":
            desk.write(TODO, "- [ ] theirs\n")
        return staged(path, *args)

    monkeypatch.setattr(documents, "staged", overtaken)
    with refused("conflict", "has just changed"):
        change(desk, "toggleTodo", 0, done=True)
    assert todos(desk) == [("theirs", False)]


def test_bad_input_changes_nothing(desk):
    make_shop(desk, "- [ ] a\n")
    for text in ("", "  ", "x\n- [x] y", "x\ry", "x\u2028y", "\x1b[0m", "x" * 4001, 5):
        with refused("validation_failed", "text"):
            desk.user("deck.addTodo", tentacle_id="shop", text=text)
    for index, done in (("0", True), (True, True), (0.5, True), (0, "yes")):
        with refused("validation_failed"):
            change(desk, "toggleTodo", index, done=done)
    for index in (-1, 1):
        with refused("not_found", "no todo"):
            change(desk, "deleteTodo", index)
    assert desk.read(TODO) == "- [ ] a\n"


def test_the_first_todo_makes_a_missing_file_and_other_cases_are_found(desk):
    make_shop(desk)
    (desk.root / TODO).unlink()
    with refused("not_found"):
        change(desk, "toggleTodo", 0, done=True)
    desk.user("deck.addTodo", tentacle_id="shop", text="a")
    upper = (desk.root / TODO).rename((desk.root / TODO).with_name("TODO.md"))
    change(desk, "toggleTodo", 0, done=True)
    assert upper.read_text() == "# Todo\n\n- [x] a\n"
    assert shop(desk)["vaultFiles"] == ["TODO.md"]


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (b"# T\n- [ ] caf\xe9\n", "damaged_file", "line 2 is not UTF-8"),
        (b"x" * 2**21, "body_too_large", "1 MiB"),
    ],
    ids=["latin-1", "large"],
)
def test_an_unreadable_file_is_named_and_left_alone(desk, content, code, cause):
    make_shop(desk, content)
    desk.user("deck.create", name="other")
    other, broken = desk.user("deck.list")
    assert other["problem"] is None
    assert cause in broken["problem"]
    with refused(code, cause):
        desk.user("deck.addTodo", tentacle_id="shop", text="a")
    assert (desk.root / TODO).read_bytes() == content
