"""Commands that would probably start the project's app, from a look at its top two levels."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import as_object
from annotask_jupyter.core.models import Empty, Model
from annotask_jupyter.core.operations import Call, Route, operation

MAX_SUGGESTIONS, MAX_FOLDERS, MAX_SCRIPTS, READ_BYTES = 8, 60, 40, 128 * 1024
_NOT_APPS = re.compile(
    r"^[._]|^(?:node_modules|venv|env|tests?|docs?|dist|build|site|htmlcov|templates|pages)$"
)
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
# What marks a script as an app, and the arguments with which Python starts it.
_PYTHON_APPS = {
    "Streamlit": (r"^(?:import|from) streamlit\b", "-m streamlit run {file} --server.headless true"),
    "Dash": (r"^\w+ *= *(?:dash\.)?Dash\(", "{file}"),
    "FastAPI": (r"^(\w+)(?: *: *\w+)? *= *(?:fastapi\.)?FastAPI\(", "-m uvicorn {module}:{name} --reload"),
    "Flask": (r"^\s*\w+(?: *: *\w+)? *= *(?:flask\.)?Flask\(", "-m flask --app {module} run --debug"),
    "Gradio": (r"^(?:import|from) gradio\b", "{file}"),
    "Panel": (r"\.servable\(", "-m panel serve {file}"),
}


class Suggestion(Model):
    command: str
    """A line for a shell, in the project's folder."""
    framework: str


class Suggestions(Model):
    suggestions: list[Suggestion]


def _start_of(file: Path) -> bytes:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                return opened.read(READ_BYTES)
    return b""


def _names(folder: Path) -> list[str]:
    with suppress(OSError):
        return sorted(name for name in os.listdir(folder) if name.isprintable() and name[0] != "-")
    return []


def _python_for(folder: Path, root: Path) -> str:
    program = "bin/python" if os.name == "posix" else "Scripts/python.exe"
    homes = (place / name / program for place in (folder, root) for name in (".venv", "venv"))
    return next((os.path.relpath(python, folder) for python in homes if os.path.exists(python)), "python")


def _in_folder(folder: Path, root: Path) -> Iterator[tuple[str, str]]:
    names, python = _names(folder), _python_for(folder, root)
    with suppress(ValueError):
        scripts = as_object(as_object(jsonio.decode(_start_of(folder / "package.json"))).get("scripts"))
        locks = (tool for lock, tool in _LOCK_FILES.items() if lock in names or (root / lock).exists())
        if script := next((name for name in ("dev", "start", "serve") if name in scripts), None):
            yield str(scripts[script])[:40], f"{next(locks, 'npm')} run {script}"
    if "manage.py" in names:
        yield "Django", f"{python} manage.py runserver"
    for name in islice((name for name in names if re.fullmatch(r"(?!test_|_).*\.py", name)), MAX_SCRIPTS):
        text = _start_of(folder / name).decode("utf-8-sig", "replace")
        for framework, (mark, arguments) in _PYTHON_APPS.items():
            if found := re.search(mark, text, re.MULTILINE):
                parts = {"file": shlex.quote(name), "module": shlex.quote(name[:-3])}
                yield framework, f"{python} {arguments.format(**parts, name=found[found.lastindex or 0])}"
                break
    if "index.html" in names and "package.json" not in names:
        yield "Static HTML", f"{python} -m http.server --bind 127.0.0.1 0"


@operation("apps.suggest", access="user", route=Route("GET", "app-suggestions"))
def suggest(call: Call, args: Empty) -> Suggestions:
    """Commands that would probably start this project's app. Nothing is run."""
    root = call.project.root
    folders = (name for name in _names(root) if not _NOT_APPS.search(name) and os.path.isdir(root / name))
    found = (
        Suggestion(command=f"cd {shlex.quote(name)} && {line}" if name else line, framework=framework)
        for name in ("", *islice(folders, MAX_FOLDERS))
        for framework, line in _in_folder(root / name, root)
    )
    return Suggestions(suggestions=list(islice(found, MAX_SUGGESTIONS)))
