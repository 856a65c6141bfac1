"""Pictures of what the reviewer pointed at."""

import binascii
from base64 import b64decode
from pathlib import Path

from annotask_jupyter.core import documents, paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import MAX_BODY_BYTES
from annotask_jupyter.core.models import Image, Model, new_id
from annotask_jupyter.core.operations import Call, Route, Tool, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.model import ScreenshotName, TaskRef
from annotask_jupyter.tasks.store import TaskStore

_DATA_URL = "data:image/png;base64,"
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


class Upload(Model):
    data: str
    """A PNG as a base64 data URL."""


class Screenshot(Model):
    filename: ScreenshotName


def folder(project: Project) -> Path:
    return project.store / "screenshots"


def decode(data_url: str) -> bytes:
    try:
        png = b64decode(data_url.removeprefix(_DATA_URL), validate=True)
    except (binascii.Error, ValueError):
        png = b""
    if not data_url.startswith(_DATA_URL) or not png.startswith(_PNG_SIGNATURE):
        raise AnnotaskError("validation_failed", f"data: must be a PNG, as {_DATA_URL}…")
    if len(png) > MAX_BODY_BYTES:
        raise AnnotaskError("body_too_large", f"data: a picture may not exceed {MAX_BODY_BYTES >> 20} MiB")
    return png


def save(project: Project, data_url: str) -> str:
    png, filename = decode(data_url), new_id("screenshot", 16) + ".png"
    project.ensure_store()
    documents.write_bytes(folder(project) / filename, png)
    return filename


def load(pictures: Path, filename: str) -> Image:
    png = documents.read_bytes(paths.inside(pictures.resolve(), filename, "filename"))
    if png is None or not png.startswith(_PNG_SIGNATURE):
        raise AnnotaskError("not_found", f"filename: there is no screenshot {filename}")
    return Image(png)


@operation("screenshots.upload", access="agent", route=Route("POST", "screenshots"))
def upload(call: Call, args: Upload) -> Screenshot:
    """Store a PNG. Put its filename in a task's `screenshot`."""
    return Screenshot(filename=save(call.project, args.data))


@operation("screenshots.get", access="agent", route=Route("GET", "/screenshots/{filename}"))
def get(call: Call, args: Screenshot) -> Image:
    """A stored PNG."""
    return load(folder(call.project), args.filename)


@operation(
    "screenshots.of_task",
    access="agent",
    route=Route("GET", "tasks/{task_id}/screenshot"),
    tool=Tool("annotask_get_screenshot"),
)
def of_task(call: Call, args: TaskRef) -> Image:
    """See what the reviewer saw, with their mark drawn on it."""
    filename = call.project.service(TaskStore).get(args.task_id, archived=True).task().get("screenshot")
    if not filename:
        raise AnnotaskError("not_found", f"task_id: {args.task_id} has no screenshot")
    return load(folder(call.project), str(filename))
