"""Checks a cell against nbformat's schema, with the validator that nbformat uses.

Importing nbformat itself takes two seconds where Jupyter is installed, which each CLI call would pay.
"""

from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import cast

import fastjsonschema

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json

NEWEST_MINOR = 5
_CELL_TYPES = ("code", "markdown", "raw")


@cache
def _validator(minor: int, kind: str) -> Callable[[Json], object]:
    file = distribution("nbformat").locate_file(f"nbformat/v4/nbformat.v4.{minor}.schema.json")
    schema = jsonio.decode(Path(str(file)).read_bytes())
    part = {key: schema[key] for key in ("$schema", "definitions")} | schema["definitions"][f"{kind}_cell"]
    return cast(Callable[[Json], object], fastjsonschema.compile(part))


def problem(cell: Json, minor: int) -> str | None:
    if not 0 <= minor <= NEWEST_MINOR:
        return None  # a later format may allow anything
    if (kind := cell.get("cell_type")) not in _CELL_TYPES:
        return f"cell_type must be one of {', '.join(_CELL_TYPES)}"
    try:
        _validator(minor, kind)({key: item for key, item in cell.items() if key != "id" or minor >= 5})
    except fastjsonschema.JsonSchemaValueException as error:
        return str(error.message).replace("data", "cell", 1)[:200]
    return None
