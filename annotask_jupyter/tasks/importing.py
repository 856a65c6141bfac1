"""Gives a task from someone else's `tasks.json` the types that our replies promise."""

from pydantic import ValidationError

from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.tasks.model import Task

ORIGINALS = "asImported"
REQUIRED = {"type": "annotation", "description": "", "status": "pending", "createdAt": 0, "updatedAt": 0}


def typed(fields: Json) -> Json:
    """Such as 3 for a line of "3". Raises ValidationError for a value that has no such reading."""
    checked = Task.model_validate({"id": "", **REQUIRED, **fields}).model_dump(exclude_unset=True)
    return {name: checked[name] for name in fields}


def fitted(task: Json) -> Json:
    """Each value that had to change or go is kept as it was, under ORIGINALS."""
    try:
        fit = typed(task)
    except ValidationError as error:
        unfit = {problem["loc"][0] for problem in error.errors()}
        fit = typed({name: value for name, value in task.items() if name not in unfit})
    if originals := {name: value for name, value in task.items() if name not in fit or fit[name] != value}:
        fit[ORIGINALS] = as_object(task.get(ORIGINALS)) | originals
    return fit | {name: value for name, value in REQUIRED.items() if name not in fit}
