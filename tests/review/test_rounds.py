"""Whose change is it, and what does the reviewer see?"""

from annotask_jupyter.review import snapshots
from tests.support.projects import changed_lines, codes, numbered, paths, png_url, refused


def test_done_with_no_edit_is_flagged(desk):
    task = desk.create()
    with desk.round(task, "All done!"):
        pass
    review = desk.review(task)
    assert (review["files"], codes(review)) == ([], ["no_changes"])


def test_a_second_attempt_that_edits_nothing_is_flagged_too(desk):
    task = desk.create()
    with desk.round(task):
        desk.write("a.txt", "first try")
    assert codes(desk.review(task)) == []
    desk.deny(task)
    with desk.round(task):
        pass
    assert codes(desk.review(task)) == ["no_changes"]


def test_two_denials_keep_both_feedbacks_and_diff_original_against_latest(desk):
    desk.write("page.html", numbered(9))
    task = desk.create(file="page.html", line=5)
    for attempt, feedback in (("red", "Too loud"), ("grey", "Too dull")):
        with desk.round(task, f"Made it {attempt}"):
            desk.write("page.html", numbered(9, n5=attempt))
        desk.deny(task, feedback)
    review = desk.review(task)
    assert [(one["resolution"], one["feedback"]) for one in review["rounds"]] == [
        ("Made it red", "Too loud"),
        ("Made it grey", "Too dull"),
    ]
    assert changed_lines(review["files"][0]) == ["-line 5", "+grey"]
    assert changed_lines(desk.review(task, round=2)["files"][0]) == ["-red", "+grey"]


def test_what_happens_between_rounds_is_not_in_the_diff_and_survives_undo(desk):
    desk.write("shared.txt", numbered(20))
    a, b = desk.create(), desk.create()
    with desk.round(a):
        desk.write("shared.txt", numbered(20, n2="A1"))
    desk.deny(a)
    with desk.round(b):
        desk.write("shared.txt", numbered(20, n2="A1", n10="B"))
        desk.write("other.txt", "B")
    with desk.round(a):
        desk.write("shared.txt", numbered(20, n2="A1", n10="B", n18="A2"))
    (file,) = desk.review(a)["files"]
    assert changed_lines(file) == ["-line 2", "+A1", "-line 18", "+A2"]
    assert desk.undo(a)["reverted"] == ["shared.txt"]
    assert (desk.read("shared.txt"), desk.read("other.txt")) == (numbered(20, n10="B"), "B")


def test_a_rewrite_of_the_same_line_between_rounds_is_not_credited_to_the_task(desk):
    desk.write("a.txt", "original\n")
    task = desk.create()
    with desk.round(task):
        desk.write("a.txt", "agent 1\n")
    desk.deny(task)
    desk.write("a.txt", "the user's\n")
    with desk.round(task):
        desk.write("a.txt", "agent 2\n")
    assert changed_lines(desk.review(task)["files"][0]) == [
        "-original",
        "+agent 1",
        "-the user's",
        "+agent 2",
    ]
    assert (desk.undo(task)["conflicts"], desk.read("a.txt")) == (["a.txt"], "agent 2\n")


def test_changes_in_overlapping_rounds_are_unattributed_and_undone_only_when_named(desk):
    a, b = desk.create(), desk.create()
    with desk.round(a):
        desk.write("alone.txt", "A")
        with desk.round(b):
            desk.write("either.txt", "?")
    review = desk.review(a)
    assert (paths(review), paths(review, "unattributed")) == (["alone.txt"], ["either.txt"])
    assert codes(review) == codes(desk.review(b)) == ["overlapping_rounds"]
    assert desk.undo(a)["reverted"] == ["alone.txt"]
    assert desk.read("either.txt") == "?"
    assert desk.undo(a, "either.txt")["reverted"] == ["either.txt"]
    assert not (desk.root / "either.txt").exists()


def test_an_undo_is_not_the_work_of_a_round_that_is_open(desk):
    a, b = desk.create(), desk.create()
    with desk.round(a):
        desk.write("new/a.txt", "A")
    with desk.round(b):
        desk.undo(a)
        desk.write("b.txt", "B")
    review = desk.review(b)
    assert (paths(review), review["unattributed"]) == (["b.txt"], [])


def test_after_an_answer_changes_are_unattributed_until_the_agent_looks(desk):
    task = desk.create()
    desk.claim(task)
    asked = desk.agent("tasks.update", task_id=task, questions=[{"id": "q", "text": "Which?"}])
    assert codes(desk.review(task)) == []
    answered = [asked["agent_feedback"][0] | {"answered_at": 1, "answers": [{"id": "q", "value": "That"}]}]
    desk.user("tasks.update", task_id=task, status="in_progress", agent_feedback=answered)
    desk.task(task)
    desk.write("meanwhile.txt", "someone")
    desk.agent("tasks.get", task_id=task)
    desk.write("work.txt", "agent")
    desk.submit(task)
    review = desk.review(task)
    assert (len(review["rounds"]), paths(review), paths(review, "unattributed")) == (
        2,
        ["work.txt"],
        ["meanwhile.txt"],
    )


def test_an_agent_sees_its_changes_so_far_and_they_cannot_be_undone_under_it(desk):
    task = desk.create()
    desk.claim(task)
    desk.write("a.txt", "so far")
    assert paths(desk.agent("review.get", task_id=task)) == ["a.txt"]
    with refused("conflict", "working on this task"):
        desk.undo(task)


def test_a_task_removed_in_mid_round_does_not_overlap_later_ones(desk):
    dropped, task = desk.create(), desk.create()
    desk.claim(dropped)
    desk.write("half.txt", "half")
    desk.agent("tasks.delete", task_id=dropped)
    with desk.round(task):
        desk.write("a.txt", "a")
    assert (paths(desk.review(task)), paths(desk.review(dropped))) == (["a.txt"], ["half.txt"])


def test_only_files_with_no_tie_to_the_target_are_called_unrelated(desk):
    desk.write("page.html", '{% include "card.html" %}\n<a class="cta">Go</a>\n')
    task = desk.create(
        "Darken it, and see notes.md.", file="page.html", line=2, context={"element_classes": "cta"}
    )
    with desk.round(task):
        for name, text in {
            "site.css": ".cta {}",
            "card.html": "x",
            "notes.md": "x",
            "billing.py": "x",
        }.items():
            desk.write(name, text)
    (warning,) = desk.review(task)["warnings"]
    assert warning == {
        "code": "unrelated_files",
        "message": "Changed with no clear tie to page.html: billing.py.",
    }


def test_a_page_is_tied_to_its_labels_and_through_its_view_to_forms_models_and_migrations(desk):
    desk.write("user.html", "<p>{{ form.send }}</p>")
    desk.write("labels.py", "send = Submit('Sign In')")
    desk.write(
        "views.py", "from app.forms import Profile\nfrom app.models import User\nrender('user.html')\n"
    )
    task = desk.create(file="user.html", line=1, context={"element_text": "Sign In"})
    with desk.round(task):
        for name in ("labels.py", "app/forms.py", "app/models.py", "migrations/0002.py", "billing.py"):
            desk.write(name, "location = 1")
        desk.write("views.py", (desk.root / "views.py").read_text() + "location = 1")
    (warning,) = desk.review(task)["warnings"]
    assert warning["message"] == "Changed with no clear tie to user.html: billing.py."


def test_a_database_that_the_app_writes_does_not_hide_that_the_agent_did_nothing(desk):
    desk.write(".gitignore", "app.db\n")
    desk.write("app.db", "seen at noon")
    task = desk.create()
    with desk.round(task):
        desk.write("app.db", "seen at one o'clock")
    review = desk.review(task)
    assert codes(review) == ["no_changes", "left_out_changed"]
    assert "may not be the agent's doing" in review["warnings"][1]["message"]


def test_a_task_made_outside_the_app_is_tied_to_the_classes_on_its_line(desk):
    desk.write("card.html", '<span class="badge {{ level }}">')
    task = desk.create(file="card.html", line=1)
    with desk.round(task):
        desk.write("site.css", ".badge.easy { color: green }")
    assert codes(desk.review(task)) == []


def test_gutting_a_file_or_deleting_many_is_a_mass_deletion_but_moving_them_is_not(desk):
    names = ["a.txt", "b.txt", "c.txt"]
    for name in names:
        desk.write(name, name + numbered(40))
    gutted, moved, deleted = desk.create(), desk.create(), desk.create()
    with desk.round(gutted):
        desk.write("a.txt", numbered(3))
    with desk.round(moved):
        for name in names:
            (desk.root / name).rename(desk.root / f"new-{name}")
    with desk.round(deleted):
        for name in names:
            (desk.root / f"new-{name}").unlink()
    assert [codes(desk.review(task)) for task in (gutted, moved, deleted)] == [
        ["mass_deletion"],
        [],
        ["mass_deletion"],
    ]


def test_a_diff_withholds_secrets_and_binaries_and_is_bounded(desk):
    task = desk.create()
    with desk.round(task):
        desk.write(".env", "KEY=hunter2\n")
        desk.write("huge.txt", numbered(50_000))
        desk.write("logo.png", b"\x89PNG\0")
        desk.write("tricky.txt", "diff --git a/a/0 b/b/0\n@@ -1 +1 @@\n")
    secret, huge, binary, tricky = desk.review(task)["files"]
    assert (secret["diff"], binary["diff"], binary["note"]) == ("", "", "Binary file, 0 → 5 bytes.")
    assert (len(huge["diff"]) <= 200_000, huge["added"], "too long" in huge["note"]) == (True, 50_000, True)
    assert changed_lines(tricky) == ["+diff --git a/a/0 b/b/0", "+@@ -1 +1 @@"]


def test_the_review_says_what_was_left_out_and_when_it_changed(desk, monkeypatch):
    monkeypatch.setattr(snapshots, "MAX_FILE_BYTES", 100)
    desk.write(".gitignore", "build/\n*.log\n")
    for name in ("big.csv", "big.ipynb", "build/out.js", "env/pyvenv.cfg", "node_modules/x.js", "app.log"):
        desk.write(name, "x" * 200)
    task = desk.create()
    with desk.round(task):
        for name in ("big.csv", "big.ipynb", "app.log", "__pycache__/x.pyc"):
            desk.write(name, "y" * 300)
    review = desk.review(task)
    assert {one["path"]: one["reason"] for one in review["leftOut"]} == {
        "big.csv": "too_large",
        "build": "ignored",
        "app.log": "ignored",
        "env": "environment",
        "node_modules": "environment",
    }
    assert (paths(review), codes(review)) == (["big.ipynb"], ["left_out_changed"])
    assert review["warnings"][0]["message"].endswith(": big.csv.")


def test_a_folder_with_too_many_files_is_reported_before_any_agent_starts(desk, monkeypatch):
    monkeypatch.setattr(snapshots, "MAX_FILES", 5)
    for index in range(6):
        desk.write(f"data/{index}", "x")
    task = desk.create()
    readiness = desk.user("review.readiness")
    assert (readiness["ready"], "more than 5 files" in readiness["message"]) == (False, True)
    with desk.round(task):
        desk.write("a.txt", "a")
    assert codes(desk.review(task)) == ["not_snapshotted"]
    assert not (desk.project.store / "snapshots").exists()
    desk.write(".gitignore", "data/\n")
    assert desk.user("review.readiness")["ready"]


def test_the_after_picture_names_the_snapshot_it_shows(desk):
    task = desk.create(route="/")
    with desk.round(task):
        desk.write("a.txt", "a")
    review = desk.review(task)
    assert review["needsPicture"]
    picture = desk.user("review.add_picture", task_id=task, data=png_url())
    assert (picture["snapshot"], picture["laterEdits"]) == (review["rounds"][0]["after"], False)
    assert (desk.review(task)["after"], desk.review(task)["needsPicture"]) == (picture, False)
    desk.write("a.txt", "edited since")
    assert desk.user("review.add_picture", task_id=task, data=png_url())["laterEdits"]
