"""The variables that a prompt has without anyone giving them."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.names import safe_name
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import tentacles
from annotask_jupyter.deck.model import Tentacle

FOLDER_NAME = "prompts"


def prompts_folder(project: Project) -> Path:
    return project.store / FOLDER_NAME


def named_tentacle(project: Project, given: Mapping[str, str]) -> Tentacle | None:
    """A terminal's `tentacleId` need not be a tentacle's."""
    with suppress(AnnotaskError, ValueError):
        return tentacles.read_one(project, safe_name(given.get("tentacleId", ""))).tentacle
    return None


def _listing(project: Project) -> str:
    found = (reading.tentacle for reading in tentacles.read_all(project))
    lines = (f"- {one.tentacleId}: {one.description[:200]}".removesuffix(": ") for one in found)
    return "\n".join(lines) or "(none yet)"


def value(project: Project, name: str, given: Mapping[str, str]) -> str | None:
    match name:
        case "userPromptsDir":
            return str(prompts_folder(project))
        case "apiPort":
            server = documents.read_json(project.store / "server.json")
            return str(server["port"]) if isinstance(server, dict) and "port" in server else None
        case "existingTerminals":  # Octogent's name for the list of tentacles
            return _listing(project)
        case "tentacleName":
            tentacle = named_tentacle(project, given)
            return tentacle.displayName if tentacle else given.get("tentacleId")
        case "tentacleContextPath":
            tentacle = named_tentacle(project, given)
            return str(project.main.root / tentacle.path) if tentacle else None
    return None
