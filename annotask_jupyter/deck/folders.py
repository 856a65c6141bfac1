"""Where tentacles are. Octogent's are read in place, and copied into the store before the first change."""

import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.names import safe_name
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import files, records

FOLDER = "tentacles"
_OCTOGENT = ".octogent"


def _inside(parent: Path) -> dict[str, Path]:
    return {name: Path(entry.path) for name, entry in files.entries(parent).items() if entry.is_dir()}


def _waiting(project: Project) -> dict[str, Path]:
    theirs = _inside(files.home(project) / _OCTOGENT / FOLDER)
    imported = set(records.read(project).imported) if theirs else set()
    # A cloned repository's links could lead anywhere.
    return {name: path for name, path in theirs.items() if name not in imported and path.resolve() == path}


def everywhere(project: Project) -> dict[str, Path]:
    return _waiting(project) | _inside(project.store / FOLDER)


def is_imported(project: Project, folder: Path) -> bool:
    return folder.is_relative_to(project.store)


def is_own(project: Project, path: Path) -> bool:
    """Whether it lies in the deck, after links."""
    return path.resolve().is_relative_to(project.store.resolve() / FOLDER)


def locate(project: Project, tentacle_id: str) -> Path:
    """For reading."""
    folder = everywhere(project).get(tentacle_id)
    if folder is None or not files.named(folder, files.CONTEXT).is_file():
        raise AnnotaskError("not_found", f"tentacle_id: there is no tentacle {tentacle_id[:200]}")
    return folder


def writable(project: Project, tentacle_id: str) -> Path:
    if not is_imported(project, folder := locate(project, tentacle_id)):
        import_all(project)
        return locate(project, tentacle_id)
    return folder


def octogents_home(project: Project) -> Path | None:
    """Where Octogent keeps this project's colours and prompts."""
    with suppress(AnnotaskError, OSError, KeyError, TypeError, ValueError, AttributeError):
        name = safe_name(documents.read_json(files.home(project) / _OCTOGENT / "project.json")["projectId"])
        return (Path.home() / _OCTOGENT / "projects" / name).resolve()
    return None


def octogents_records(project: Project) -> records.Records:
    """A tentacle is whole without them."""
    with suppress(AnnotaskError, OSError):
        if home := octogents_home(project):
            return documents.read_model(home / "state" / records.FILE, records.Records)
    return records.Records()


def _copy(source: Path, target: Path) -> None:
    """It appears whole or not at all. Links stay links: the two folders are equally deep."""
    temp = target.with_name(documents.TEMP_PREFIX + secrets.token_hex(6))
    documents.make_folder(temp)
    try:
        for folder, copy in (queue := [(source, temp)]):
            for path in folder.iterdir():
                if path.is_symlink():
                    (copy / path.name).symlink_to(path.readlink())
                elif path.is_dir():
                    documents.make_folder(copy / path.name)
                    queue.append((path, copy / path.name))
                elif path.is_file():
                    with path.open("rb") as file, documents.staged(copy / path.name, file) as staged:
                        documents.publish(staged, copy / path.name)
        documents.publish(temp, target)
    finally:
        shutil.rmtree(temp, ignore_errors=True)


def import_all(project: Project) -> list[str]:
    """Copy the folders of `.octogent/tentacles/` that are new to us. Ours of the same name stays as it is."""
    if not _waiting(project):
        return []
    with records.editing(project) as known:
        ours, theirs, copied = _inside(project.store / FOLDER), octogents_records(project), []
        for name, source in sorted(_waiting(project).items()):
            if name not in ours:
                _copy(source, project.store / FOLDER / name)
                known.tentacles[name] = theirs.of(name)
                copied.append(name)
            known.imported.append(name)
    return copied


def remove(project: Project, tentacle_id: str) -> None:
    folder = writable(project, tentacle_id)
    import_all(project)  # or Octogent's folder of the same name would take its place
    with records.editing(project) as known:
        if folder.is_symlink():
            folder.unlink()
        else:
            for path in [path for path in folder.rglob("*") if not path.is_dir()]:
                project.remove(path)
            shutil.rmtree(folder)
        known.tentacles.pop(tentacle_id, None)
    project.events.emit(records.UPDATED)
