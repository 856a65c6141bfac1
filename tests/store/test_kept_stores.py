"""Stores that earlier versions wrote open whole, and between them they have every kind of file."""

import ast
import json
import re
import shutil
from contextlib import closing
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

import annotask_jupyter
from annotask_jupyter.tasks.files import SUFFIXES
from tests.store import packing, writing
from tests.support import notebooks, x
from tests.support.projects import Desk, numbered
from tests.swarms import hive

STORES = sorted(packing.KEPT.glob("*.json"))
MANUAL = Path(__file__).parents[2] / "docs/store.md"
# These go by the clock, or by the files' times.
UNSTEADY = {"isStale", "staleAfter", "modifiedAt"}


def assert_holds(now, then, where):
    """A later version may add fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - UNSTEADY:
            assert_holds(now.get(key, "nothing"), then[key], f"{where}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{where}[{index}]")
    else:
        assert now == then, where


@pytest.mark.parametrize("file", STORES, ids=lambda file: file.stem)
def test_it_reads_as_it_did_and_its_work_goes_on(file, tmp_path):
    (root := tmp_path / "projects/shop").mkdir(parents=True)
    kept = packing.unpack(file, root)
    assert (root / "a.txt").read_text() == numbered(5), "an undo was killed half way"
    with (
        x.stand_in() as service,
        hive.serve(tmp_path, OCTOGENT_X_API_BASE_URL=service.url) as server,
        closing(Desk(root)) as desk,
    ):
        for name, arguments, answer in kept["reads"]:
            assert_holds(desk.user(name, **arguments), answer, f"{name} {arguments}")
        assert server.agent_key("shop") == json.loads(kept["files"]["private/agent-key.json"])["key"]
        assert desk.user("apps.mount", app_id=desk.user("apps.start", **writing.APP)["id"])["allowed"]
        assert not desk.user("setup.status")["shouldShowSetupCard"]
        found = desk.user("store.check")
        assert (found["problems"], "set-aside" in found["notes"][0]) == ([], True)

        assert (desk.read("a.txt"), desk.read("new/b.txt")) == (numbered(5, n2="two"), "b\r\n")
        assert desk.undo(kept["tasks"]["inReview"])["reverted"] == ["a.txt", notebooks.NB, "new/b.txt"]
        assert (desk.read("a.txt"), notebooks.sources(desk)) == (numbered(5), ["x = 1", "y = 1"])
        desk.accept(kept["tasks"]["inWorktree"])
        assert desk.read("apart.txt") == "from a worktree\n"


@pytest.mark.parametrize("file", STORES, ids=lambda file: file.stem)
def test_its_mirror_restores_it(file, tmp_path):
    kept = packing.unpack(file, tmp_path)
    shutil.rmtree(tmp_path / ".annotask")
    with closing(Desk(tmp_path)) as desk:
        [lost] = desk.user("mirror.list")["stores"]
        desk.user("mirror.restore", store_id=lost["id"])
        for name, arguments, answer in kept["reads"]:
            if name in ("tasks.list", "messages.list") or arguments == {"task_id": kept["tasks"]["inReview"]}:
                assert_holds(desk.user(name, **arguments), answer, f"{name} {arguments}")


def _joined_on(node):
    """What is put after `.store /`, `.state /` or `.private /`, or given to `write_private`."""
    match node:
        case ast.BinOp(ast.Attribute(attr="store" | "state" | "private"), ast.Div(), name):
            return name
        case ast.Call(ast.Attribute(attr="write_private"), [name, *_]):
            return name
    return None


def names_in_the_source():
    """Those that are given as a literal or a constant."""
    package = Path(annotask_jupyter.__file__).parent
    for file in package.rglob("*.py"):
        if re.search(r"\.(store|state|private) /|write_private", source := file.read_text()):
            module = import_module(".".join(file.relative_to(package.parent).with_suffix("").parts))
            for node in filter(None, map(_joined_on, ast.walk(ast.parse(source)))):
                if isinstance(node, ast.Constant):
                    yield node.value
                elif re.fullmatch(r"(\w+\.)?[A-Z_]+", constant := ast.unparse(node)):
                    yield reduce(getattr, constant.split("."), module)


def tops(paths):
    return {path.partition("/")[0] for path in paths}


def test_the_manual_and_the_kept_stores_have_every_kind_of_file():
    text = MANUAL.read_text()
    lasting = tops(re.findall("`(.+?)`", " ".join(re.findall(r"^\| (`.+?) \|", text, re.MULTILINE))))
    passing = tops(
        re.findall("`(.+?)`", re.search(r"^Locks, caches.+?\n\n", text, re.DOTALL | re.MULTILINE)[0])
    )
    places = [re.match("(?:private|project/.annotask)/(.+)", key) for file in STORES for key in _keys(file)]
    kept = tops(place[1] for place in places if place)
    written = tops([*names_in_the_source(), *SUFFIXES])
    assert {"tasks.log", "swarms.json", "app-consent.json"} <= written
    assert (written | kept) - lasting - passing == set(), "add these to docs/store.md"
    assert lasting - kept == set(), "add a store with these: see tests/store/writing.py"


def _keys(file):
    return json.loads(file.read_text())["files"]
