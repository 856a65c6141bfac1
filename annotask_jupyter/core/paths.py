"""Paths that come from a request: they stay inside the project, and name nothing secret."""

import os
from pathlib import Path, PurePath

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import STORE_NAME, Project

MAX_TEXT_BYTES = 16 * 1024 * 1024
_LOGINS = {
    ".git",
    ".ssh",
    ".aws",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".git-credentials",
    "secrets.toml",
}


def is_secret(path: str | PurePath) -> bool:
    """Whether a project-relative path holds logins, git's data, our key or an inner project's store."""
    parts = [part.lower() for part in PurePath(path).parts]
    name = parts[-1] if parts else ""
    dotenv = name in (".env", ".envrc", ".flaskenv") or name.startswith((".env.", ".env-", ".env_"))
    ours = STORE_NAME in parts and (name == "server.json" or "snapshots" in parts)
    return dotenv or name.endswith(".env") or bool(_LOGINS & {*parts}) or ours or STORE_NAME in parts[1:]


def inside(root: Path, path: str, field: str) -> Path:
    """`path` resolved against `root`, after symlinks. It is refused if it leaves `root`."""
    try:
        resolved = Path(os.path.realpath(root / path))
    except ValueError:
        raise AnnotaskError("validation_failed", f"{field}: is not a valid path") from None
    if not resolved.is_relative_to(root):
        raise AnnotaskError("forbidden_origin", f"{field}: {path} is outside the project")
    return resolved


def logins_under(root: Path) -> tuple[str, ...]:
    """How the paths start that hold tokens and saved logins, which a project that is a home folder contains.

    Test a path with a separator added to its end.
    """
    from jupyter_core.paths import jupyter_config_dir, jupyter_data_dir, jupyter_runtime_dir

    jupyter = (jupyter_data_dir(), jupyter_runtime_dir(), jupyter_config_dir())
    prefixes = [os.path.realpath(folder) + os.sep for folder in jupyter]
    prefixes.append(os.path.join(os.path.realpath(Path.home()), "."))
    return tuple(prefix for prefix in prefixes if prefix.startswith(os.path.join(root, "")))


def readable(project: Project, path: str, field: str) -> Path:
    """The file that `path` names, if we may serve it."""
    resolved = inside(project.root, path, field)
    is_login = f"{resolved}{os.sep}".startswith(logins_under(project.root))
    if (
        is_secret(path)
        or is_secret(relative := resolved.relative_to(project.root))
        or (is_login and relative.parts[:1] != (STORE_NAME,))
    ):
        raise AnnotaskError("forbidden", f"{field}: {path} may hold secrets, so it is not served")
    if not os.path.isfile(resolved):
        raise AnnotaskError("not_found", f"{field}: {path} is not a file in the project")
    return resolved


def read_text(project: Project, path: str, field: str) -> str:
    return text_of(readable(project, path, field), f"{field}: {path}")


def text_of(file: Path, name: str) -> str:
    """For a file that is known to be `readable`."""
    if file.stat().st_size > MAX_TEXT_BYTES:
        raise AnnotaskError("validation_failed", f"{name} is over {MAX_TEXT_BYTES >> 20} MiB")
    return file.read_text(encoding="utf-8-sig", errors="replace")
