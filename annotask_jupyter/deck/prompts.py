"""Prompt templates: the user's files in the store, over the built-in ones in `builtin_prompts/`."""

import os
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

from annotask_jupyter.core import documents, paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.names import safe_name
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import folders, prompt_defaults, tentacles

MAX_FILLED_CHARACTERS = 1024 * 1024
CHANGED = "prompts:updated"
_BUILTIN_FOLDER = Path(__file__).with_name("builtin_prompts")
_PROPOSED, _IMPORTED = "proposed", ".octogent-imported"
_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
_NEW_NAME = re.compile(r"\w[\w.-]*")


class PromptName(Model):
    name: str
    source: Literal["user", "builtin"]


class Prompt(PromptName):
    content: str


def _files(folder: Path, only: str | None = None) -> dict[str, Path]:
    """By name. A file saved by hand may have spaces in its name, decomposed accents or `.MD`."""
    found, names = {}, os.listdir(folder) if os.path.isdir(folder) else []
    if only is not None:
        names = [name for name in names if only in unicodedata.normalize("NFC", name)]
    for name in sorted(names, key=lambda name: (name[:-3].casefold(), name)):
        with suppress(ValueError):
            if name[-3:].lower() == ".md" and os.path.isfile(path := folder / name):
                found[safe_name(name[:-3])] = path
    return found


def _own_file(project: Project, name: str) -> Path | None:
    return own_files(project, name).get(name)


def own_files(project: Project, only: str | None = None) -> dict[str, Path]:
    return _octogents_files(project) | _files(prompt_defaults.prompts_folder(project), only)


def _octogents_files(project: Project) -> dict[str, Path]:
    """They are read in place, and copied into the store before the first change."""
    home = folders.octogents_home(project)
    if not home or (prompt_defaults.prompts_folder(project) / _IMPORTED).exists():
        return {}
    return {name: path for name, path in _files(home / "prompts").items() if path.resolve() == path}


def _import_octogents(project: Project) -> None:
    if theirs := _octogents_files(project):
        with project.lock():
            folder = paths.inside(project.main.root, str(prompt_defaults.prompts_folder(project)), "name")
            for name in theirs.keys() - _files(folder):
                documents.write_bytes(folder / theirs[name].name, theirs[name].read_bytes())
            documents.write_bytes(folder / _IMPORTED, b"")


@cache
def builtins() -> Mapping[str, str]:
    return {name: path.read_text(encoding="utf-8") for name, path in _files(_BUILTIN_FOLDER).items()}


def listed(own: Mapping[str, Path]) -> list[PromptName]:
    """The user's first. A built-in that one of them hides is left out."""
    return [PromptName(name=name, source="user") for name in own] + [
        PromptName(name=name, source="builtin") for name in builtins() if name not in own
    ]


def read(project: Project, path: Path) -> str:
    """A link in a cloned store must not lead to a secret."""
    if os.path.realpath(path) == str(path):
        return paths.text_of(path, f"prompt: {path.name}")
    return paths.read_text(project.main, str(path.relative_to(project.main.root)), "prompt")


def find(project: Project, name: str) -> Prompt | None:
    name = unicodedata.normalize("NFC", name)
    if path := _own_file(project, name):
        return Prompt(name=name, source="user", content=read(project, path))
    content = builtins().get(name)
    return None if content is None else Prompt(name=name, source="builtin", content=content)


def get(project: Project, name: str) -> Prompt:
    if prompt := find(project, name):
        return prompt
    raise AnnotaskError("not_found", f"There is no prompt template named {name!r}.")


def save(project: Project, name: str, content: str, expected: str | None = None) -> Prompt:
    """With `expected`, it is refused unless that is still the prompt's text ("" for a new one)."""
    _import_octogents(project)
    if not _own_file(project, name) and not _NEW_NAME.fullmatch(name):
        raise AnnotaskError("validation_failed", "name: may hold only letters, digits, _, - and dots")
    with project.lock():
        if expected is not None and expected != (found.content if (found := find(project, name)) else ""):
            raise AnnotaskError("conflict", f"{name} has changed since you opened it. Nothing was saved.")
        own = own_files(project)
        # Where the disk ignores letter case, as on macOS, the new file would replace that one.
        if name not in own and (twins := [one for one in own if one.casefold() == name.casefold()]):
            raise AnnotaskError("conflict", f"name: there is a prompt {twins[0]}. Use that name, or another.")
        path = own.get(name, prompt_defaults.prompts_folder(project) / f"{name}.md")
        paths.inside(project.main.root, str(path.parent), "name")
        documents.write_bytes(path, content.encode())
        saved = get(project, name)
        if (file := proposal_files(project).get(name)) and read(project, file) == saved.content:
            dismiss(project, name)
    project.events.emit(CHANGED)
    return saved


def delete(project: Project, name: str) -> None:
    _import_octogents(project)
    if not (path := _own_file(project, name)):
        reason = "it is built in" if name in builtins() else "there is no such prompt"
        raise AnnotaskError("not_found", f"{name} cannot be deleted: {reason}.")
    paths.inside(project.main.root, str(path.parent), "name")
    with project.lock():
        project.remove(path)
        dismiss(project, name)


def proposal_files(project: Project) -> dict[str, Path]:
    return _files(prompt_defaults.prompts_folder(project) / _PROPOSED)


def _proposal_file(project: Project, name: str) -> Path:
    folder = prompt_defaults.prompts_folder(project) / _PROPOSED
    return paths.inside(project.main.root, str(folder), "name") / f"{name}.md"


def propose(project: Project, name: str, content: str) -> None:
    """An agent's text is used only once the user saves it: it may later go to an agent with more rights."""
    if not find(project, name):
        save(project, name, "", expected="")  # so that the library has a place to show it
    with project.lock():
        documents.write_bytes(_proposal_file(project, name), content.encode())
    project.events.emit(CHANGED)


def dismiss(project: Project, name: str) -> None:
    if (file := _proposal_file(project, name)).is_file():
        with project.lock():
            project.remove(file)
    project.events.emit(CHANGED)


def variables_in(content: str) -> list[str]:
    return list(dict.fromkeys(_PLACEHOLDER.findall(content)))


def _default(project: Project, name: str, given: Mapping[str, str]) -> str | None:
    if name == "promptContent":
        found = find(project, given.get("promptName", ""))
        return found.content.strip() if found else ""
    return prompt_defaults.value(project, name, given)


def values_for(project: Project, content: str, variables: Mapping[str, str]) -> dict[str, str]:
    """What each placeholder of `content` becomes. One with no value is left out."""
    found = {
        name: variables[name] if name in variables else _default(project, name, variables)
        for name in variables_in(content)
    }
    return {name: value for name, value in found.items() if value is not None}


def fill(content: str, values: Mapping[str, str]) -> str:
    """In one pass, so that a placeholder inside a value stays text."""
    parts = _PLACEHOLDER.split(content)
    parts[1::2] = [values.get(name, f"{{{{{name}}}}}") for name in parts[1::2]]
    if sum(map(len, parts)) > MAX_FILLED_CHARACTERS:
        message = f"The filled prompt would be over {MAX_FILLED_CHARACTERS:,} characters. Shorten it."
        raise AnnotaskError("validation_failed", message)
    return "".join(parts)


def filled(project: Project, name: str, variables: Mapping[str, str]) -> str:
    """The prompt to give an agent. It may block."""
    content = get(project, name).content
    if tentacle := prompt_defaults.named_tentacle(project, variables):
        tentacles.folder(project, tentacle.tentacleId)  # or the agent would edit Octogent's own copy
    return fill(content, values_for(project, content, variables))


def announce_edits(project: Project) -> None:
    """The library follows its files, whoever writes them."""

    def on_event(name: str, path: str) -> None:
        if name == "file:changed":
            is_ours = path.partition("/")[0] == prompt_defaults.FOLDER_NAME
            if is_ours or (not path and prompt_defaults.prompts_folder(project).is_dir()):
                project.events.emit(CHANGED)

    project.events.subscribe(on_event)
