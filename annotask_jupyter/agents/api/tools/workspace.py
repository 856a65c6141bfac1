"""The folder that the local tools work in, and what in it they may touch."""

import inspect
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import ClassVar

from annotask_jupyter.agents.api.conversation import Result
from annotask_jupyter.core import paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import STORE_NAME

MAX_RESULT = 50_000


def refusal(message: str) -> AnnotaskError:
    return AnnotaskError("validation_failed", message)


def is_notebook(path: str | PurePath) -> bool:
    return str(path).lower().endswith(".ipynb")


def is_closed(path: str | PurePath) -> bool:
    return paths.is_secret(path) or STORE_NAME in (part.lower() for part in PurePath(path).parts)


@dataclass(frozen=True)
class Workspace:
    root: Path
    environment: Mapping[str, str]
    """For commands. It holds no provider's key."""

    def file(self, path: str) -> Path:
        """Where `path` leads after symlinks. It need not exist."""
        file = paths.inside(self.root, path, "path")
        named = os.path.relpath(self.root / path, self.root)
        is_login = f"{file}{os.sep}".startswith(paths.logins_under(self.root))
        if is_login or is_closed(named) or is_closed(file.relative_to(self.root)):
            raise refusal(f"{path} may hold secrets, or belongs to git or Annotask, so it is closed to you.")
        if is_notebook(named) or is_notebook(file):
            raise refusal(f"{path} is a notebook. Use annotask_read_notebook and the annotask_ cell tools.")
        return file


def content_of(file: Path, path: str) -> bytes:
    if not file.is_file():
        raise refusal(f"{path} is not a file. list_files shows what there is.")
    if file.stat().st_size > paths.MAX_TEXT_BYTES:
        raise refusal(f"{path} is over {paths.MAX_TEXT_BYTES >> 20} MiB.")
    return file.read_bytes()


def text_bytes(file: Path, path: str) -> bytes:
    if b"\0" in (data := content_of(file, path)):
        raise refusal(f"{path} is not a UTF-8 text file.")
    return data


class LocalTool(Model):
    """Its docstring and fields are what the model is told."""

    name: ClassVar[str]

    def run(self, workspace: Workspace) -> str | Result:
        raise NotImplementedError

    @classmethod
    def describe(cls) -> Json:
        schema = cls.model_json_schema()
        fields = {
            name: {key: value for key, value in field.items() if key != "title"}
            for name, field in schema["properties"].items()
        }
        parameters = {"type": "object", "properties": fields, "required": schema.get("required", [])}
        return {"name": cls.name, "description": inspect.getdoc(cls), "parameters": parameters}
