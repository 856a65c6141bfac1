"""The variables that a prompt has without anyone giving them."""

from collections.abc import Mapping
from pathlib import Path

from annotask_jupyter.core import documents
from annotask_jupyter.core.project import Project

FOLDER_NAME = "prompts"


def prompts_folder(project: Project) -> Path:
    return project.store / FOLDER_NAME


def value(project: Project, name: str, given: Mapping[str, str]) -> str | None:
    match name:
        case "userPromptsDir":
            return str(prompts_folder(project))
        case "apiPort":
            server = documents.read_json(project.store / "server.json")
            return str(server["port"]) if isinstance(server, dict) and "port" in server else None
    return None
