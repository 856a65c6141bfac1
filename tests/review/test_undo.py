import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.projects import Desk, numbered, paths, refused, tree

# Few names, so that files, folders and links keep landing on each other.
NAMES = st.sampled_from(["a", "b c", "é.txt", '"q"\n', "-x"])
PATHS = st.lists(NAMES, min_size=1, max_size=3).map("/".join)
LINES = st.lists(st.sampled_from([b"one\n", b"two\r\n", b"\xef\xbb\xbf", b"\xff", b"\r", b"end"]), max_size=8)
EDITS = st.lists(
    st.one_of(
        st.tuples(st.just("write"), PATHS, LINES.map(b"".join) | st.binary(max_size=20)),
        st.tuples(st.just("chmod"), PATHS, st.sampled_from([0o600, 0o640, 0o664, 0o700, 0o755, 0o775])),
        st.tuples(st.just("link"), PATHS, PATHS),
        st.tuples(st.just("move"), PATHS, PATHS),
        st.tuples(st.sampled_from(["remove", "mkdir"]), PATHS, st.none()),
    ),
    max_size=8,
)


def clear(path):
    if path.is_symlink() or path.is_file():
        path.unlink()
    elif path.exists():
        shutil.rmtree(path)


def make_way(root, name):
    for parent in reversed(Path(name).parents[:-1]):
        if (root / parent).is_symlink() or not (root / parent).is_dir():
            clear(root / parent)
            (root / parent).mkdir()
    return root / name


def perform(root, edits):
    for action, name, value in edits:
        path = make_way(root, name)
        if action == "chmod":
            if not path.is_symlink() and path.exists():
                path.chmod(value | (0o700 if path.is_dir() else 0))
        elif action == "move":
            if os.path.lexists(path) and not (
                Path(value).is_relative_to(name) or Path(name).is_relative_to(value)
            ):
                clear(make_way(root, value))
                path.rename(root / value)
        else:
            if action != "write" or path.is_symlink() or path.is_dir():
                clear(path)
            if action == "write":
                path.write_bytes(value)
            elif action == "link":
                path.symlink_to(value)
            elif action == "mkdir":
                path.mkdir()


@example(start=[("link", "a", "a")], rounds=[[("write", "a/a", b"")]])
@given(start=EDITS, rounds=st.lists(EDITS, min_size=1, max_size=3))
def test_any_edits_then_undo_restore_every_byte_and_mode_and_redo_brings_them_back(start, rounds):
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(Path(folder))
        try:
            perform(desk.root, start)
            before, task = tree(desk.root), desk.create()
            for edits in rounds:
                with desk.round(task):
                    perform(desk.root, edits)
                desk.deny(task)
            after = tree(desk.root)
            desk.review(task)
            assert desk.undo(task)["conflicts"] == []
            assert tree(desk.root) == before
            assert desk.user("review.redo", task_id=task)["conflicts"] == []
            assert tree(desk.root) == after
        finally:
            desk.close()


def edited(desk, before, after):
    desk.write("a.txt", before)
    task = desk.create()
    with desk.round(task):
        desk.write("a.txt", after)
    return task


def test_an_edit_that_keeps_size_and_time_is_still_seen(desk):
    desk.write("a.txt", "aaaa")
    stamp, task = (desk.root / "a.txt").stat(), desk.create()
    with desk.round(task):
        desk.write("a.txt", "bbbb")
        os.utime(desk.root / "a.txt", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert paths(desk.review(task)) == ["a.txt"]


@pytest.mark.parametrize("later", ["n4", "n9"], ids=["the next line", "a distant line"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_undo_merges_around_a_later_edit(desk, later, line_end):
    def text(**lines):
        return numbered(9, **lines).replace("\n", line_end)

    task = edited(desk, text(), text(n3="agent"))
    desk.write("a.txt", text(n3="agent", **{later: "user"}))
    (desk.root / "a.txt").chmod(0o600)
    assert desk.undo(task)["reverted"] == ["a.txt"]
    assert tree(desk.root)["a.txt"] == ("-rw-------", text(**{later: "user"}).encode())


@pytest.mark.parametrize(
    ("before", "after", "later", "reason"),
    [
        (b"old\n", b"agent\n", b"user\n", "same lines"),
        (b"\0old", b"\0agent", b"\0user", "not text"),
        (b"a\nb\nc\n", b"a\nB\nc\n", b"B\nc\nd\n", "same lines"),
    ],
)
def test_a_conflict_is_reported_and_the_file_is_left_alone(desk, before, after, later, reason):
    task = edited(desk, before, after)
    desk.write("a.txt", later)
    outcome = desk.undo(task)
    assert (outcome["reverted"], outcome["conflicts"], reason in outcome["reasons"]["a.txt"]) == (
        [],
        ["a.txt"],
        True,
    )
    assert ((desk.root / "a.txt").read_bytes(), paths(desk.review(task))) == (later, ["a.txt"])


def test_a_new_file_that_was_edited_since_is_kept_and_the_rest_is_undone(desk):
    task = desk.create()
    with desk.round(task):
        desk.write("new/kept.txt", "agent\n")
        desk.write("new/gone.txt", "agent\n")
    desk.write("new/kept.txt", "agent\nuser\n")
    outcome = desk.undo(task)
    assert (outcome["reverted"], outcome["conflicts"]) == (["new/gone.txt"], ["new/kept.txt"])
    assert desk.read("new/kept.txt") == "agent\nuser\n"


def test_undo_by_file_can_itself_be_undone(desk):
    task = desk.create()
    with desk.round(task):
        desk.write("a.txt", "a")
        desk.write("b.txt", "b")
    desk.undo(task, "b.txt")
    review = desk.review(task)
    assert (paths(review), paths(review, "undone"), list(tree(desk.root))) == (
        ["a.txt"],
        ["b.txt"],
        ["a.txt"],
    )
    with refused("validation_failed", "^paths: .* ../outside"):
        desk.undo(task, "../outside")
    desk.user("review.redo", task_id=task, paths=["b.txt"])
    assert (paths(desk.review(task)), desk.read("b.txt")) == (["a.txt", "b.txt"], "b")


def test_an_attempt_that_was_undone_is_not_in_the_next_diff(desk):
    task = edited(desk, "original\n", "first\n")
    desk.deny(task)
    desk.undo(task)
    with desk.round(task):
        desk.write("b.txt", "second\n")
    review = desk.review(task)
    assert (paths(review), review["undone"], paths(desk.review(task, round=1))) == (["b.txt"], [], ["a.txt"])


def test_an_agent_that_claims_the_moment_it_is_denied_finds_the_undo_done(desk):
    task, claims = edited(desk, "original\n", "first\n"), []
    with ThreadPoolExecutor(1) as eager:

        def claim_at_once(name, data):
            if name == "tasks:changed":
                claims.append(eager.submit(lambda: (desk.claim(task)["status"], desk.read("a.txt"))))

        stop = desk.project.events.subscribe(claim_at_once)
        assert desk.user("review.deny", task_id=task, feedback="No", revert=True)["reverted"] == ["a.txt"]
        stop()
    assert claims[0].result() == ("in_progress", "original\n")


def test_undo_never_writes_through_a_link_that_leads_out(desk, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    desk.write("src/a.txt", "old")
    task = desk.create()
    with desk.round(task):
        (desk.root / "src/a.txt").unlink()
    (desk.root / "src").rmdir()
    (desk.root / "src").symlink_to(outside)
    assert (desk.undo(task)["conflicts"], list(outside.iterdir())) == (["src/a.txt"], [])


def test_a_file_whose_name_is_not_utf8_is_left_out(desk):
    task = desk.create()
    with desk.round(task):
        desk.write(os.fsdecode(b"caf\xe9.txt"), "x")
        desk.write("a.txt", "x")
    review = desk.review(task)
    assert (paths(review), review["leftOut"]) == (
        ["a.txt"],
        [{"path": "caf\ufffd.txt", "reason": "unreadable"}],
    )
