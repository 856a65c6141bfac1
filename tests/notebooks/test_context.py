import pytest

from tests.support.notebooks import NB, markdown, save
from tests.support.projects import refused


def needs(desk, *cells, **options):
    save(desk, *cells, **options)
    task = desk.create(file=NB, cell={"id": chr(96 + len(cells))})
    context = desk.agent("code.context", task_id=task)
    assert (context["excerpt"], context["anchor"]) == (cells[-1], "exact")
    return context.get("depends_on") and {cell["id"]: cell["defines"] for cell in context["depends_on"]}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["import pandas as pd", "df = pd.read_csv('x')", "other = 1", "df.plot()"],
            {"a": ["pd"], "b": ["df"]},
        ),
        (["df = 1", "df = 2", "df"], {"b": ["df"]}),
        (
            ["df = 1", "df['x'] = 2", "df.dropna(inplace=True)", "df.head()", "df"],
            {"a": ["df"], "b": ["df"], "c": ["df"]},
        ),
        (["n = 1", "n += 1", "n"], {"a": ["n"], "b": ["n"]}),
        (["x = 1", "if False:\n    x = 2", "x"], {"a": ["x"], "b": ["x"]}),
        (["x = 1", "i = 1", "x = 2\nfor i in range(x):\n    print(i)"], []),
        (
            ["rate = 2", "v = 0", "def f(v):\n    return [v * rate for _ in 'a']", "f(1)"],
            {"a": ["rate"], "c": ["f"]},
        ),
        (
            ["%matplotlib inline\n!ls\nfiles = !ls\nlen?", "%%time\nn = len(files)", "%time m = n", "m"],
            {"a": ["files"], "b": ["n"], "c": ["m"]},
        ),
        (["x = 1", "%%bash\nx=2", markdown("x = 3"), "await x"], {"a": ["x"]}),
        (["from math import *", "len([]), sqrt(4)"], {"a": ["sqrt"]}),
        (["with open('f') as file:\n    text = file.read()", "print(text"], {"a": ["text"]}),
    ],
)
def test_context_has_the_cells_that_define_what_the_cell_reads(desk, cells, expected):
    assert needs(desk, *cells) == expected


def test_another_kernels_notebook_gets_all_but_the_analysis(desk):
    assert needs(desk, "x <- 1", "plot(x)", metadata={"kernelspec": {"name": "ir", "language": "R"}}) is None


def test_pinned_lines_are_followed_within_their_cell(desk):
    save(desk, "import os", "a = 1\nb = 2")
    task = desk.create(file=NB, line=2, cell={"id": "b", "kind": "lines", "end_line": 2})
    save(desk, "import os", "# one\n# two\na = 1\nb = 2")
    context = desk.agent("code.context", task_id=task)
    assert (context["line"], context["anchor"], context["cell"]["id"]) == (4, "moved", "b")


@pytest.mark.parametrize(
    ("class_name", "description", "expected"),
    [
        ("IntSlider", "Width", ("b", 2)),
        ("IntSlider", "Height", ("b", 3)),
        ("Checkbox", "", ("c", 1)),
        ("Text", "name", ("c", 2)),
    ],
)
def test_a_widget_leads_to_the_line_that_made_it(desk, class_name, description, expected):
    makers = "# controls\nw = W.IntSlider(description='Width')\nh = W.IntSlider(description='Height')"
    save(desk, "import ipywidgets as W", makers, "display(w, h, W.Checkbox())\nW.interact(print, name='x')")
    widget = {"class_name": class_name, "description": description}
    task = desk.task(desk.create(file=NB, cell={"id": "c", "kind": "widget", "widget": widget}))
    assert (task["cell"]["id"], task["line"]) == expected
    assert desk.user("code.anchors", file=NB)["anchors"][0]["cellId"] == "c"


def test_a_pin_must_name_a_cell_that_exists(desk):
    save(desk, "x")
    with refused("not_found", "^cell.id: .* Its ids: a$"):
        desk.create(file=NB, cell={"id": "nope"})
    with refused("validation_failed", "^file: "):
        desk.create(cell={"id": "a"})


def test_context_names_the_helper_files_that_the_cells_import(desk):
    for path in ("utils.py", "work/utils.py", "work/lib/plots.py", "work/unused.py"):
        desk.write(path, "")
    save(desk, "import unused", "import os, utils", "from lib import plots\nutils.f()", path="work/a.ipynb")
    task = desk.create(file="work/a.ipynb", cell={"id": "c"})
    assert desk.agent("code.context", task_id=task)["modules"] == ["work/lib/plots.py", "work/utils.py"]


def test_a_notebook_that_was_moved_outside_jupyter_is_followed(desk):
    save(desk, "x = 1", "x", path="old copy.ipynb")
    save(desk, "x = 1", "x")
    task = desk.create(file=NB, cell={"id": "b"})
    (desk.root / NB).rename(desk.root / "moved.ipynb")
    context = desk.agent("code.context", task_id=task)
    assert (context["file"], context["excerpt"]) == ("moved.ipynb", "x")
    assert desk.agent("tasks.get", task_id=task)["file"] == "moved.ipynb"


def test_an_agents_own_move_of_a_notebook_stays_a_change_to_undo(desk):
    save(desk, "x = 1", "x")
    task = desk.create(file=NB, cell={"id": "b"})
    with desk.round(task):
        (desk.root / NB).rename(desk.root / "moved.ipynb")
        assert desk.agent("code.context", task_id=task)["anchor"] == "lost"
    desk.user("review.revert", task_id=task)
    assert [file.name for file in desk.root.glob("*.ipynb")] == [NB]
