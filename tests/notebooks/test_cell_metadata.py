"""What nbformat and nbclient let a cell's metadata say."""

import pytest

from tests.support.notebooks import NB, code, save, sources
from tests.support.projects import refused


def test_a_cell_tagged_skip_execution_runs_only_when_it_is_named(desk):
    save(desk, code("open('log', 'a').write('ran')", tags=["skip-execution"]), "1")
    assert desk.user("notebooks.run", path=NB, cell_ids=["b"])["status"] == "ok"
    assert not (desk.root / "log").exists()
    desk.user("notebooks.run", path=NB, cell_ids=["a"])
    assert desk.read("log") == "ran"


@pytest.mark.parametrize(
    ("lock", "operation", "fields"),
    [("editable", "edit", {"source": "new"}), ("editable", "delete", {}), ("deletable", "delete", {})],
)
def test_an_agent_leaves_a_locked_cell_alone(desk, lock, operation, fields):
    save(desk, code("locked", **{lock: False}))
    with refused("forbidden", f"{lock}: false"):
        desk.agent(f"notebooks.{operation}", path=NB, cell_id="a", **fields)
    assert sources(desk) == ["locked"]
    desk.user(f"notebooks.{operation}", path=NB, cell_id="a", **fields)
    assert sources(desk) != ["locked"]
