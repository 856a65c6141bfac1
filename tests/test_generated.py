from pathlib import Path

import pytest

from annotask_jupyter.server.extension import Annotask
from annotask_jupyter.workflows.lookup import BY_NAME
from annotask_jupyter.workflows.registry import OPERATIONS
from scripts import generate

DOCS = "".join(path.read_text(encoding="utf-8") for path in (Path(__file__).parents[1] / "docs").glob("*.md"))


@pytest.mark.parametrize(("path", "text"), generate.outputs().items(), ids=["types", "reference", "places"])
def test_generated_files_are_current(path, text):
    assert path.read_text(encoding="utf-8") == text, "run `make generate`"


def test_each_operation_is_found_by_its_name():
    assert dict(BY_NAME) == {declared.name: declared for declared in OPERATIONS}


def test_every_operation_and_setting_is_documented():
    assert [declared.name for declared in OPERATIONS if not declared.description] == []
    settings = [
        name for name, trait in Annotask.class_traits(config=True).items() if trait.this_class is Annotask
    ]
    assert settings
    assert [name for name in settings if f"c.Annotask.{name}" not in DOCS] == []
