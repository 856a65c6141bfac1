"""The store's mirror: what `git clean -x` removes comes back."""

import errno
import os
import shutil
import subprocess
import sys
import threading

import pytest

from annotask_jupyter.core import documents
from annotask_jupyter.workflows.mirror import keeping
from annotask_jupyter.workflows.mirror.keeping import Mirror
from tests.support.projects import Desk, paths, png_url, refused
from tests.support.server import wait_for


@pytest.fixture
def repo(desk):
    desk.write("app.py", "old\n")
    desk.commit_all()
    return desk


def clean(desk):
    assert ".annotask/" in desk.git("clean", "-ffdx")


def lost(desk):
    return desk.user("mirror.list")["stores"]


def say(desk, task, content, **fields):
    return desk.agent("messages.post", task_id=task, role="assistant", content=content, **fields)


def said(desk, task):
    return [message["content"] for message in desk.user("messages.list", task_id=task)["messages"]]


def mirrored(desk):
    files = desk.project.private / "mirror/current/files"
    return {path.relative_to(files).as_posix() for path in files.rglob("*") if path.is_file()}


def annotask(desk, *args):
    command = [sys.executable, "-m", "annotask_jupyter.cli", *args]
    return subprocess.run(command, cwd=desk.root, capture_output=True, text=True)


@pytest.mark.parametrize("links", [True, False], ids=["one disk", "two disks"])
def test_git_clean_during_a_round_loses_nothing(repo, monkeypatch, links):
    def no_link(*paths):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    # Nothing is left to the background, where a write would also make git report a failure.
    monkeypatch.setattr(keeping, "DELAY_SECONDS", 600)
    monkeypatch.setattr("annotask_jupyter.tasks.store.CHECKPOINT_DELAY_SECONDS", 600)
    if not links:
        monkeypatch.setattr(os, "link", no_link)
    desk = Desk(repo.root)
    desk.write("notes.txt", "never committed\n")
    with desk.round(done := desk.create("done")):
        pass
    desk.accept(done)
    picture = desk.user("screenshots.upload", data=png_url())["filename"]
    task = desk.create("open", screenshot=picture)
    desk.write(".annotask/STYLE_GUIDE.md", "# Style")
    desk.claim(task)
    desk.write("app.py", "new\n")
    late = desk.create("made a moment before")
    message = say(desk, task, "Cleaning", usage={"inputTokens": 7, "outputTokens": 1})
    desk.agent("messages.patch", task_id=task, message_id=message["id"], content="Cleaning up")
    clean(desk)

    say(desk, task, "Done")
    desk.submit(task)
    assert (list(desk.tasks()), list(desk.tasks(archived=True))) == ([task, late], [done])
    assert said(desk, task) == ["Cleaning up", "Done"]
    assert desk.user("usage.summary")["totals"]["inputTokens"] == 7
    assert desk.read(".annotask/STYLE_GUIDE.md") == "# Style"
    assert (desk.project.store / "screenshots" / picture).is_file()
    assert paths(desk.review(task)) == ["app.py", "notes.txt"]
    assert desk.undo(task)["conflicts"] == []
    assert (desk.read("app.py"), desk.read("notes.txt")) == ("old\n", "never committed\n")
    assert (lost(desk), desk.user("store.check")["problems"]) == ([], [])
    assert desk.git("status", "--porcelain") == "?? notes.txt\n"
    desk.close()


def test_a_new_process_restores_it_too(repo):
    repo.claim(task := repo.create())
    repo.close()
    repo.write("app.py", "new\n")
    clean(repo)
    done = annotask(repo, "update-task", task, "--status=review")
    assert done.returncode == 0, done.stderr
    assert paths(repo.review(task)) == ["app.py"]


@pytest.mark.full
@pytest.mark.parametrize("first", ["store.id", "tasks.log", "conversations"])
def test_a_write_in_the_midst_of_the_removal_is_kept_with_the_rest(repo, first):
    repo.claim(task := repo.create())
    say(repo, task, "before")
    repo.close()
    store = repo.project.store
    (shutil.rmtree if (store / first).is_dir() else os.unlink)(store / first)
    rest = [path for path in store.iterdir() if path.name in ("snapshots", "reviews")]
    removal = threading.Thread(target=lambda: [shutil.rmtree(path) for path in rest])
    removal.start()
    say(repo, task, "meanwhile")
    removal.join()
    repo.write("app.py", "new\n")
    repo.submit(task)
    assert said(repo, task) == ["before", "meanwhile"]
    assert repo.undo(task)["reverted"] == ["app.py"]


def test_a_message_is_kept_when_its_file_goes_during_the_write(repo, monkeypatch):
    def write_and_lose(path, data, at, append=documents.append_bytes):
        append(path, data, at)
        monkeypatch.undo()
        path.unlink()

    repo.claim(task := repo.create())
    first = say(repo, task, "one")
    repo.close()  # no checkpoint is left to append meanwhile
    monkeypatch.setattr(documents, "append_bytes", write_and_lose)
    say(repo, task, "two")
    repo.agent("messages.patch", task_id=task, message_id=first["id"], content="One")
    assert said(repo, task) == ["One", "two"]


def test_outside_a_round_it_is_offered_and_joins_what_was_made_since(repo):
    with repo.round(old := repo.create("Old one")):
        repo.write("app.py", "new\n")
    say(repo, old, "before", usage={"inputTokens": 7, "outputTokens": 1})
    repo.write(".annotask/STYLE_GUIDE.md", "old style")
    repo.close()
    clean(repo)
    assert repo.tasks() == {}
    (offer,) = lost(repo)
    assert (offer["tasks"], offer["examples"]) == (1, ["Old one"])
    assert not repo.project.store.exists()

    with repo.round(new := repo.create("New one")):
        repo.write("other.py", "x\n")
    say(repo, old, "since", usage={"inputTokens": 5, "outputTokens": 1})
    repo.write(".annotask/STYLE_GUIDE.md", "new style")
    repo.close()
    assert lost(repo) == [offer]
    assert repo.user("mirror.restore", store_id=offer["id"]) == {"stores": []}
    assert (set(repo.tasks()), said(repo, old)) == ({old, new}, ["before", "since"])
    assert repo.user("usage.summary")["totals"]["inputTokens"] == 12
    assert (repo.undo(old)["reverted"], repo.undo(new)["reverted"]) == (["app.py"], ["other.py"])
    assert repo.read(".annotask/STYLE_GUIDE.md") == "new style"
    assert [path.read_text() for path in repo.project.store.glob("set-aside/*")] == ["old style"]
    with refused("not_found", "^store_id: "):
        repo.user("mirror.restore", store_id=offer["id"])


def test_doctor_says_how_to_restore_it(repo):
    task = repo.create("Old one")
    repo.close()
    clean(repo)
    report = annotask(repo, "doctor").stdout
    assert "open tasks: 1, newest 'Old one'" in report
    assert annotask(repo, *report.split("Run `annotask ")[1].split("`")[0].split()).returncode == 0
    assert list(repo.tasks()) == [task]


def test_another_project_at_the_same_path_is_not_given_the_tasks(repo):
    repo.claim(repo.create("Old one"))
    repo.close()
    shutil.rmtree(repo.root)
    repo.write("app.py", "old\n")
    repo.commit_all()
    assert repo.tasks() == {}
    task = repo.create()
    assert list(repo.tasks()) == [task]
    (offer,) = lost(repo)
    assert repo.user("mirror.discard", store_id=offer["id"]) == {"stores": []}
    assert [path.name for path in (repo.project.private / "mirror").glob("*/")] == ["current"]


def test_deletes_and_prune_reach_the_mirror(repo):
    picture = repo.user("screenshots.upload", data=png_url())["filename"]
    deleted, pruned, kept = repo.create(screenshot=picture), repo.create(), repo.create()
    for task in (deleted, pruned):
        say(repo, task, "private")
        with repo.round(task):
            repo.write("app.py", task)
    repo.accept(pruned)
    assert {f"screenshots/{picture}", f"conversations/{deleted}.jsonl"} < mirrored(repo)
    repo.user("tasks.delete", task_id=deleted)
    assert not [name for name in mirrored(repo) if deleted in name or picture in name]
    repo.user("store.prune", days=0, remove=True)
    assert mirrored(repo) == {"tasks.log", "reviews/open.json", "snapshots/HEAD"}

    repo.close()
    clean(repo)
    repo.user("mirror.restore", store_id=lost(repo)[0]["id"])
    with repo.round(kept):
        repo.write("app.py", "last")
    assert (list(repo.tasks()), repo.undo(kept)["reverted"]) == ([kept], ["app.py"])


def test_a_write_adds_to_the_copy_and_the_rest_follows_in_the_background(desk):
    desk.create()
    desk.close()
    copy = desk.project.private / "mirror/current/files/tasks.log"
    os.link(copy, witness := copy.parents[2] / "witness")
    task = desk.create()
    assert task in witness.read_text()
    desk.user("sidecars.write_html", task_id=task, html="<p>")
    wait_for(lambda: f"rendered-html/{task}.json" in mirrored(desk))


def test_a_mirror_that_cannot_be_written_stops_no_write(desk):
    desk.project.private.mkdir(parents=True)
    desk.project.service(Mirror).home.write_text("in the way")
    with desk.round(task := desk.create()):
        desk.write("a.txt", "a")
    assert paths(desk.review(task)) == ["a.txt"]
    assert "has no mirror" in desk.user("store.check")["problems"][0]


def test_a_project_that_holds_the_private_folder_does_not_snapshot_the_mirror(root, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(root / "share/jupyter"))
    desk = Desk(root)
    with desk.round(task := desk.create()):
        desk.write("a.txt", "a")
    assert paths(desk.review(task)) == ["a.txt"]
    desk.close()


def test_a_threads_first_message_survives_a_removal_as_it_is_written(desk, monkeypatch):
    desk.write("a.txt", "old")
    desk.claim(task := desk.create())
    write = documents.write_bytes

    def write_and_remove(path, *rest):
        write(path, *rest)
        if path.parent.name == "conversations":
            monkeypatch.undo()
            shutil.rmtree(desk.project.store)

    monkeypatch.setattr(documents, "write_bytes", write_and_remove)
    desk.agent("messages.post", task_id=task, role="assistant", content="First")
    assert [one["content"] for one in desk.user("messages.list", task_id=task)["messages"]] == ["First"]


def test_the_copies_are_synced(desk, monkeypatch):
    task, synced = desk.create(), set()
    desk.close()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    desk.agent("tasks.delete", task_id=task)
    desk.close()
    files = desk.project.private / "mirror/current/files"
    assert {
        (files / name).stat().st_ino for name in ("tasks.log", "archive", f"archive/{task}.json")
    } <= synced


def test_prune_removes_the_mirror_of_a_deleted_project_when_it_is_named(desk, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    (root := tmp_path / "deleted").mkdir()
    for one in (gone := Desk(root), desk):
        one.create()
        one.close()
    shutil.rmtree(root)
    assert "still have a mirror: 1." in desk.user("store.check")["notes"][0]
    assert (
        desk.user("store.prune")["mirrors"] == desk.user("store.prune", days=0, remove=True)["mirrors"] == []
    )
    assert mirrored(gone)
    assert f"The mirror of {root}" in annotask(desk, "prune", "--days=0", "--yes").stdout
    assert (mirrored(gone), "tasks.log" in mirrored(desk)) == (set(), True)


def test_tasks_can_be_made_after_the_store_went_during_a_write(repo, monkeypatch):
    def write_and_lose(path, data, at, append=documents.append_bytes):
        written = append(path, data, at)
        monkeypatch.undo()
        path.unlink()
        return written

    repo.create("One")
    repo.close()  # no checkpoint is left to append meanwhile
    monkeypatch.setattr(documents, "append_bytes", write_and_lose)
    repo.create("Two")
    assert repo.create("Three") in [task["id"] for task in repo.user("tasks.list")["tasks"]]
