"""A notebook and the text that the real Jupytext pairs with it."""

import subprocess
import sys

import pytest

from annotask_jupyter.notebooks import pairing
from tests.conftest import installed_apart
from tests.support.notebooks import as_lab, notebook

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return installed_apart(tmp_path_factory, "jupytext")


@pytest.fixture
def pair(desk, installed, monkeypatch):
    monkeypatch.syspath_prepend(installed)
    monkeypatch.setenv("PYTHONPATH", str(installed))
    monkeypatch.setattr(pairing, "is_possible", lambda: True)
    desk.write("a.ipynb", as_lab(notebook("one = 1", "two = 2")))
    command = [sys.executable, "-m", "jupytext", "--set-formats", "ipynb,py:percent", "a.ipynb"]
    return lambda: subprocess.run(command, cwd=desk.root, check=True)


def test_an_agents_pairing_is_undone(desk, pair):
    before = desk.read("a.ipynb")
    with desk.round(task := desk.create()):
        pair()
    assert desk.undo(task)["reverted"] == ["a.ipynb", "a.py"]
    assert (desk.read("a.ipynb"), (desk.root / "a.py").exists()) == (before, False)


def test_the_text_keeps_its_line_ends(desk, pair):
    pair()
    desk.write("a.py", before := desk.read("a.py").replace("\n", "\r\n"))
    desk.agent("notebooks.edit", path="a.ipynb", cell_id="a", source="one = 11")
    assert desk.read("a.py") == before.replace("one = 1", "one = 11")
