"""No request gets a 500, or a reply outside the schema that openapi.json gives for it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from annotask_jupyter.workflows.registry import OPERATIONS
from tests.agents import confine
from tests.agents.sandbox import Sandbox
from tests.spec.inputs import GENERATED, chosen


def test_each_operation_gets_generated_input_or_chosen_input():
    assert sorted([*GENERATED, *chosen("", 0, "")]) == sorted(one.name for one in OPERATIONS if one.route)
    starting = [one.name for one in OPERATIONS if one.runs_code or one.grants or one.own_origin]
    # Prompts grant, since an agent will read them, but saving one starts nothing.
    assert {name for name in set(starting) & set(GENERATED) if not name.startswith("prompts.")} == set()


@pytest.fixture
def sandbox():
    yield (made := Sandbox())
    made.close()


@pytest.mark.full
@pytest.mark.timeout(600)
def test_no_reply_is_a_500_or_outside_its_schema(sandbox):
    environment = {
        "HOME": str(sandbox.home),
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "PATH": os.defpath,
    }
    settings = {
        "base": str(sandbox.base),
        "programs": {"python": [sys.executable]},
        "ports": [],
        "passed": [],
        "needed": [str(Path(__file__).parents[2]), sys.prefix, sys.base_prefix],
    }
    (file := sandbox.base / "settings.json").write_text(json.dumps(settings | {"environment": environment}))
    python = [sys.executable, "-I", "-S", confine.__file__, file, "python"]
    command = [*python, "-m", "tests.spec.fuzzing", "4", "6"]
    done = subprocess.run(command, cwd=sandbox.home, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found["faults"] == {}, found["log"]
    assert len(found["succeeded"]) > len(OPERATIONS) / 2, "The seeded records are not being hit"
