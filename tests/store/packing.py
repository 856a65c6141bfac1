"""A project and its private folder as one JSON value, which git keeps whatever the files are.

A file is text, `{"base64": ...}` or `{"sameAs": path}`; a folder is null. Placeholders stand for what
differs from one machine to the next.
"""

import json
from base64 import b64decode, b64encode
from pathlib import Path

from annotask_jupyter.core.project import Project

KEPT = Path(__file__).with_name("kept")


def _folders(root):
    return {"project": root, "private": Project(root).private}


def placeholders(root):
    project = Project(root)
    return {"<private>": str(project.private), "<root>": str(project.root), "<project id>": project.id}


def pack(root):
    files, first = {}, {}
    for name, folder in _folders(root).items():
        for path in sorted(folder.rglob("*")):
            key = f"{name}/{path.relative_to(folder).as_posix()}"
            if path.is_dir():
                files |= {} if any(path.iterdir()) else {key: None}
            elif len(data := path.read_bytes()) > 80 and first.setdefault(data, key) != key:
                files[key] = {"sameAs": first[data]}
            else:
                is_text = b"\0" not in data and data == data.decode(errors="ignore").encode()
                files[key] = data.decode() if is_text else {"base64": b64encode(data).decode()}
    return files


def unpack(file, root):
    """Returns the whole record. `root` must be plain ASCII, since JSON may spell the rest in two ways."""
    text = file.read_text()
    for placeholder, value in placeholders(root).items():
        text = text.replace(placeholder, value)
    kept = json.loads(text)
    for key, content in kept["files"].items():
        name, _, relative = key.partition("/")
        (path := _folders(root)[name] / relative).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict) and "sameAs" in content:
            content = kept["files"][content["sameAs"]]
        if content is None:
            path.mkdir(exist_ok=True)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else b64decode(content["base64"]))
            path.chmod(0o644)
    return kept
