"""The project's Claude Code skills, which a tentacle can suggest to its agents."""

import re
from contextlib import suppress
from typing import Literal

from annotask_jupyter.core.colours import without_colours
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import context, files
from annotask_jupyter.deck.markdown import Document


class Skill(Model):
    name: str
    description: str
    source: Literal["project"] = "project"


def _front_matter(text: str) -> Json:
    import yaml

    document = Document(without_colours(text))
    head = "".join(document.lines[: document.after_front_matter()][1:-1])
    try:
        return as_object(yaml.load(head, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        # A colon in a description is common, and is not YAML.
        return dict(re.findall(r"^(\w+):(.*)", head, re.MULTILINE))


def _words(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def listed(project: Project) -> list[Skill]:
    found: dict[str, Skill] = {}
    parent = files.home(project) / ".claude" / "skills"
    for folder, entry in sorted(files.entries(parent).items()):
        text: str | None = ""  # one that we may not or cannot read still has its folder's name
        with suppress(AnnotaskError, OSError):
            text = files.read(project, files.named(parent / entry.name, "SKILL.md"))
        if text is not None:
            keys = _front_matter(text)
            name = _words(keys.get("name")) or context.parse(text).title or folder
            found.setdefault(name, Skill(name=name, description=_words(keys.get("description"))))
    return sorted(found.values(), key=lambda skill: skill.name.casefold())
