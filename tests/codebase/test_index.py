"""The index follows edits, outlives a restart, and loses only the file that is bad."""

import json
import os
import shutil
import signal
from contextlib import suppress

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.sync.client import connect

from annotask_jupyter.codebase.facts.reading import read_facts
from annotask_jupyter.codebase.index import cache, listing, view, workers
from annotask_jupyter.codebase.index.service import Index, code_of
from tests.codebase.samples import SAMPLES, answers
from tests.support.projects import Desk
from tests.support.server import wait_for

IMPORT = "import { a } from 'one';\n"


def problems(call):
    return {one["file"]: one["reason"] for one in call("index.state")["problems"]}


def worker_processes():
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            found += [child] if "annotask_jupyter.codebase.facts" in child.cmdline() else []
    return found


def test_a_bad_file_costs_only_itself_and_is_listed_with_the_reason(desk, indexed):
    (desk.root / "loop.js").symlink_to("loop.js")
    (desk.root / "round").symlink_to(".")
    code = indexed(
        {
            "good.js": IMPORT,
            "broken.ts": IMPORT + "const = (;\n",
            "bundle.js": "import a from 'a';" + "a=1;" * 5000,
            "binary.js": b"\0\1\2",
            "huge.js": "// import\n" * 120_000,
            "deep.js": "import a from 'a';\n" + "[\n" * 50_000,
            "x/package.json": "{",
            "ignored/a.js": "import (",
            "node_modules/a/a.js": "import (",
            ".gitignore": "ignored\n",
        }
    )
    reasons = {"broken.ts": "line 2", "bundle.js": "minified", "binary.js": "binary", "huge.js": "1 MiB"}
    reasons |= {"deep.js": "", "x/package.json": "cannot be parsed", "loop.js": "link", "round": "link"}
    listed = problems(desk.agent)
    assert listed.keys() == reasons.keys()
    assert all(reason in listed[file] for file, reason in reasons.items())
    assert all("a" in code.of("imports")[file]["names"] for file in ("good.js", "broken.ts"))


def test_the_projects_code_is_never_run(desk, indexed, monkeypatch):
    trap = f"open({str(desk.root / 'ran')!r}, 'w')"
    monkeypatch.chdir(desk.root)
    monkeypatch.setenv("PYTHONPATH", f".:{os.environ.get('PYTHONPATH', '')}")
    assert indexed({"tree_sitter.py": trap, "sitecustomize.py": trap, "a.js": IMPORT}).of("imports")
    assert not (desk.root / "ran").exists()


def test_a_restart_parses_nothing_and_a_damaged_cache_is_thrown_away(root, monkeypatch):
    def reopened():
        desk = Desk(root)
        try:
            return desk.project, code_of(desk.project).facts
        finally:
            desk.close()

    (root / "a.js").write_text(IMPORT)
    # A file that has only just been written is read again.
    wait_for(lambda: cache.load(reopened()[0])["a.js"][0], "the file to settle")
    project, facts = reopened()
    with monkeypatch.context() as patch:
        patch.delattr(workers.Workers, "read")
        assert reopened()[1] == facts
    file = project.private / "code-index.cache"
    file.write_bytes(file.read_bytes().replace(b"one", b"two"))
    assert reopened()[1] == facts


def test_workers_end_when_idle_and_one_that_was_killed_is_replaced(desk, indexed, monkeypatch):
    others = worker_processes()
    indexed({"a.js": IMPORT})
    (worker,) = set(worker_processes()) - set(others)
    worker.send_signal(signal.SIGKILL)
    monkeypatch.setattr(workers, "IDLE_SECONDS", 0.01)
    assert list(indexed({"b.js": IMPORT}).of("imports")) == ["a.js", "b.js"]
    wait_for(lambda: not set(worker_processes()) - set(others), "the workers to end")


def test_the_server_follows_edits_and_new_folders_and_announces_them(root, server):
    def listed():
        return list(problems(lambda _: server.user.get("code-index").json()))

    assert server.user.get("code-index", params={"wait": False}).json()["state"] == "empty"
    assert list(root.iterdir()) == []
    (root / "a.js").write_text(IMPORT)
    assert listed() == []
    url = f"{server.url.replace('http', 'ws')}__annotask/ws"
    with connect(url, additional_headers=server.user.headers, proxy=None) as socket:
        for file in (root / "a.js", root / "new/deep/b.js", root / "new/deep/c.js"):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("import (")
            while json.loads(socket.recv(60))["event"] != "components:updated":
                pass
    wait_for(lambda: listed() == ["a.js", "new/deep/b.js", "new/deep/c.js"], "the edits")
    (root / ".gitignore").write_text("new\n")
    wait_for(lambda: listed() == ["a.js"], "the ignore file")


FOLDERS = st.sampled_from(["", "src/", "src/é b/", "lib/"])
STEPS = st.tuples(
    st.sampled_from(["write", "write", "write", "cut", "rename", "delete", "move folder", "ignore"]),
    FOLDERS,
    FOLDERS,
    st.sampled_from(sorted(SAMPLES)),
    st.booleans(),
)


def take_step(root, action, folder, other, name):
    file = root / folder / name
    with suppress(OSError):
        if action in ("write", "cut"):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(SAMPLES[name][: None if action == "write" else len(SAMPLES[name]) // 2])
        elif action == "rename":
            os.renames(file, root / other / name) if file.exists() else None
        elif action == "delete":
            file.unlink()
        elif action == "move folder" and folder and other:
            (root / folder).rename(root / other)
        elif action == "ignore":
            (root / ".gitignore").write_text(folder and f"{folder}\n")


@pytest.mark.parametrize("follows", [False, True], ids=["looking", "watching"])
def test_after_any_edits_renames_and_deletes_the_index_equals_a_fresh_one(desk, follows):
    index = desk.project.service(Index)
    index.follows = follows
    index.code()

    def fresh():
        found = listing.list_files(desk.root, desk.root)
        facts = {path: read_facts(str(desk.root / path), path) for path in sorted(found.readable)}
        return view.Code(desk.root, desk.root, found.paths, {path: one for path, one in facts.items() if one})

    @settings(max_examples=settings().max_examples // 4)
    @given(st.lists(STEPS, min_size=3, max_size=12))
    def check(steps):
        for entry in desk.root.iterdir():
            if entry.name != ".annotask":
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        for *step, asks in steps:
            if follows and asks:
                wait_for(lambda: index.code() and index._follower.is_watching, "the watch")
            take_step(desk.root, *step)
            if asks:
                answers(index.code())
        expected = fresh()
        wanted = expected.paths, expected.facts
        wait_for(lambda: ((code := index.code()).paths, code.facts) == wanted, "the index", 20 * follows)
        assert answers(index.code()) == answers(expected)

    check()


def test_an_edit_keeps_the_layout_unless_it_is_to_a_manifest(desk, indexed):
    layout = indexed({"a.js": IMPORT, "package.json": "{}"}).layout
    assert indexed({"a.js": IMPORT * 2}).layout is layout
    changed = indexed({"package.json": '{"name": "shop"}'}).layout
    assert changed.of("manifest")["package.json"]["name"] == "shop"
    assert "b.js" in indexed({"b.js": IMPORT}).layout.paths


def test_what_changed_before_the_watch_was_set_is_found_and_only_new_files_take_a_walk(desk):
    def after(change):
        known = wait_for(quiet_listing, "the files to settle")
        change()
        touched = listing.touched_since(known, desk.root)
        return sorted(map(os.path.basename, touched)), listing.edited(known, desk.root, touched) is None

    def quiet_listing():
        known = listing.list_files(desk.root, desk.root)
        return not listing.touched_since(known, desk.root) and known

    for name, text in {"src/a.js": IMPORT, "b.js": IMPORT, "app.log": "", ".gitignore": "*.log"}.items():
        desk.write(name, text)
    assert after(lambda: desk.write("src/a.js", "")) == (["a.js"], False)
    assert after(lambda: desk.write("app.log", "started")) == (["app.log"], False)
    assert after(lambda: desk.write("src/new.js", "")) == (["src"], True)
    assert after(lambda: desk.write("new.js", "")) == (["new.js"], True)
    assert after((desk.root / "b.js").unlink) == (["b.js"], True)
    assert after(lambda: desk.write(".gitignore", "")) == ([".gitignore"], True)
