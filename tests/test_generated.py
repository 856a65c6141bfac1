import re
from collections import Counter
from pathlib import Path

import pytest

from annotask_jupyter.server.extension import Annotask
from annotask_jupyter.workflows.lookup import BY_NAME
from annotask_jupyter.workflows.registry import OPERATIONS
from scripts import generate

DOCS = "".join(path.read_text(encoding="utf-8") for path in (generate.ROOT / "docs").rglob("*.md"))
SOURCES = {path: path.read_text(encoding="utf-8") for path in generate.ROOT.glob("annotask_jupyter/**/*.py")}


@pytest.mark.parametrize(("path", "text"), generate.outputs().items(), ids=["types", "reference", "places"])
def test_generated_files_are_current(path, text):
    assert path.read_text(encoding="utf-8") == text, "run `make generate`"


def test_each_declared_operation_is_registered_under_a_name_of_its_own():
    written = Counter({path: text.count("\n@operation(") for path, text in SOURCES.items()})
    registered = Counter(Path(one.run.__code__.co_filename) for one in OPERATIONS)
    assert written - registered == {}, "list the module in workflows/registry.py"
    assert tuple(BY_NAME.values()) == OPERATIONS


def test_every_operation_and_setting_is_documented():
    assert [declared.name for declared in OPERATIONS if not declared.description] == []
    settings = [
        name for name, trait in Annotask.class_traits(config=True).items() if trait.this_class is Annotask
    ]
    assert settings
    assert [name for name in settings if f"c.Annotask.{name}" not in DOCS] == []


def test_every_environment_variable_is_documented():
    named = set(re.findall(r'"((?:ANNOTASK|OCTOGENT)_[A-Z_]+)"', "".join(SOURCES.values())))
    assert "ANNOTASK_ROOT" in named
    assert named - set(re.findall(r"\w+", DOCS)) == set()
