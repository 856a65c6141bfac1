"""What a snapshot omits reaches a worktree through the set-up, and never its diff."""

import sys
import venv
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.core import redirection
from annotask_jupyter.workflows.isolation.omissions import COPIED_BYTES
from tests.support import notebooks
from tests.support.projects import Desk, codes, paths, refused
from tests.support.server import wait_for
from tests.support.worktrees import done_in_worktree, files, folder_of, isolated_task, tidied, worktree_round


@pytest.fixture
def desk(desk):
    desk.write(".gitignore", ".env\n.venv/\nnode_modules/\ndist/\ndata/\n*.csv\n")
    desk.write(".env", "MODE=mine\n")
    desk.write(".venv/pyvenv.cfg", "")
    desk.write("node_modules/left/index.js", "left")
    (desk.root / "node_modules/own").symlink_to("../b.txt")
    desk.write("dist/bundle.js", "built")
    desk.write("data/é 1.txt", "measured")
    for number in range(5):
        desk.write(f"tables/{number}.csv", "a,b")
    return desk


def choices(offer):
    return {one["path"]: one["how"] for one in offer["omitted"]}


def test_it_suggests_a_way_for_each_thing_and_does_nothing_until_confirmed(desk):
    with (desk.root / "model.bin").open("wb") as large:
        large.truncate(COPIED_BYTES + 1)
    offer = desk.user("isolation.setup")
    assert choices(offer) == {
        **dict.fromkeys((".env", "node_modules", "data", "tables/*.csv"), "copy"),
        **dict.fromkeys(("dist", "model.bin"), "skip"),
        ".venv": "link",
    }
    assert (offer["isConfirmed"], offer["command"], offer["unavailable"]) == (False, "", None)
    assert not (desk.root / ".annotask").exists()
    assert not (folder_of(desk, task := isolated_task(desk)) / ".env").exists()
    assert not desk.user("isolation.readiness", task_id=task)["isCurrent"]

    desk.write("uv.lock", "")
    offer = desk.user("isolation.setup")
    assert (choices(offer)[".venv"], offer["command"]) == ("skip", "uv sync")


def test_what_it_brings_or_changes_is_in_no_diff_and_never_reaches_the_folder(desk):
    command = 'echo "$ANNOTASK_SOURCE" > made.txt; echo locked >> b.txt'
    desk.user("isolation.confirm_setup", suggested=True, paths={"data": "link"}, command=command)
    desk.write("tables/later.csv", "c,d")
    before = files(desk.root)
    task = isolated_task(desk)
    with worktree_round(desk, task) as there:
        assert there.read("made.txt") == f"{desk.root}\n"
        assert [there.read(path) for path in ("data/é 1.txt", "tables/later.csv")] == ["measured", "c,d"]
        assert (there.root / "data").is_symlink()
        assert (there.root / "node_modules/own").resolve() == there.root / "b.txt"
        assert not (there.root / "dist").exists()
        there.write("node_modules/left/index.js", "upgraded")
        there.write("a.txt", "fixed")
    review = desk.review(task)
    assert (paths(review), review["worktree"]["strays"]) == (["a.txt"], [])
    assert "outside_rounds" not in codes(review)

    desk.accept(task)
    tidied(desk)
    assert not there.root.exists()
    assert files(desk.root) == before | {"a.txt": (before["a.txt"][0], b"fixed")}


def test_a_failure_is_shown_and_the_set_up_can_be_run_again(desk):
    desk.user("isolation.confirm_setup", command="echo no network; exit 3")
    task = done_in_worktree(desk, {"a.txt": "fixed"})
    command = desk.user("isolation.readiness", task_id=task)["command"]
    assert (command["state"], command["exitCode"], command["output"]) == ("failed", 3, "no network")

    (folder_of(desk, task) / ".env").write_text("MODE=theirs\n")
    offer = desk.user(
        "isolation.confirm_setup", paths={".env": "copy", "data": "link"}, command="ls data > seen"
    )
    assert (choices(offer)["data"], choices(offer)["node_modules"]) == ("link", "skip")
    assert not desk.user("isolation.readiness", task_id=task)["isCurrent"]
    ready = desk.user("isolation.set_up", task_id=task)
    assert (ready["isCurrent"], ready["command"]["state"], ready["problems"]) == (True, "passed", [])
    assert (folder_of(desk, task) / ".env").read_text() == "MODE=theirs\n"
    assert (paths(review := desk.review(task)), review["worktree"]["strays"]) == (["a.txt"], [])

    desk.deny(task)
    with worktree_round(desk, task), refused("conflict", "an agent is working"):
        desk.user("isolation.set_up", task_id=task)


def test_deleting_the_task_ends_its_set_up_command(desk):
    desk.user("isolation.confirm_setup", command='echo $$ > "$ANNOTASK_SOURCE/../pid"; exec sleep 600')
    task, file = desk.create(), desk.root.parent / "pid"
    with ThreadPoolExecutor(1) as thread:
        thread.submit(desk.user, "isolation.create", task_id=task)
        pid = int(wait_for(lambda: file.exists() and file.read_text()))
        folder = folder_of(desk, task)
        assert desk.user("isolation.readiness", task_id=task)["isUnderWay"]
        desk.user("tasks.delete", task_id=task)
        wait_for(lambda: not psutil.pid_exists(pid), "the command to end")
    tidied(desk)
    assert not folder.exists()


def test_from_python(desk):
    runs = Workbench(desk.root).runs
    assert not runs.worktree_setup().isConfirmed
    assert "tables/*.csv" in runs.confirm_setup({"data": "link"}, suggested=True)._repr_html_()
    assert (folder_of(desk, isolated_task(desk)) / "data").is_symlink()


def test_bad_input(desk, tmp_path):
    for path in ("../x", "/etc", ".git", ".annotask", "a.txt", "-rf", "a\nb"):
        with refused("validation_failed", "is not among what a snapshot omits"):
            desk.user("isolation.confirm_setup", paths={path: "copy"})
    with refused("forbidden"):
        desk.agent("isolation.confirm_setup", command="true")
    assert not desk.user("isolation.setup")["isConfirmed"]
    with refused("conflict", "has no worktree"):
        desk.user("isolation.set_up", task_id=desk.create())
    (tmp_path / "plain").mkdir()
    assert "git init" in Desk(tmp_path / "plain").user("isolation.setup")["unavailable"]


def test_an_editable_install_imports_the_worktrees_code(desk):
    venv.create(desk.root / ".venv", symlinks=True)
    [library] = desk.root.glob(".venv/lib/*/site-packages")
    (library / "shop.pth").write_text(f"{desk.root / 'src'}\n")
    desk.write("src/shop.py", "price = 1")
    desk.user("isolation.confirm_setup", suggested=True)
    check = ".venv/bin/python -B -c 'import shop; print(shop.price)'; echo $UV_NO_SYNC"
    desk.user("agents.set_settings", changes={"checkCommand": check})
    task = done_in_worktree(desk, {"src/shop.py": "price = 2"})
    assert desk.user("review.check", task_id=task)["check"]["output"] == "2\n1"


@pytest.mark.full
def test_a_fresh_kernel_runs_in_the_worktree_with_its_code(desk, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(desk.root / "src"))
    desk.write("src/shop.py", "price = 1")
    notebooks.save(desk, "import shop; assert shop.price == 2; open('only here').close()")
    task = done_in_worktree(desk, {"src/shop.py": "price = 2", "only here": ""}, file=notebooks.NB)
    assert desk.user("review.verify", task_id=task)["verification"]["state"] == "passed"


def test_a_command_names_the_worktrees_files_but_the_users_environment(desk, tmp_path):
    root, there = desk.root, tmp_path / "there"
    moved = {
        f"{root}/app.py": f"{there}/app.py",
        f"cd '{root}' && x --in={root}/src:{root}-2/src": f"cd '{there}' && x --in={there}/src:{root}-2/src",
    }
    kept = [f"{root}/.venv/bin/python", f"/mnt{root}/app.py", sys.executable]
    assert {text: redirection.moved(text, root, there) for text in moved} == moved
    assert [redirection.moved(text, root, there) for text in kept] == kept
