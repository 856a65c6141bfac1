"""The pictures of a sketch's blocks, in `wireframe-snapshots/`."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Image, Model
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.design.revised import WireframeFile
from annotask_jupyter.design.wireframe_model import PICTURE_ID, PictureName
from annotask_jupyter.tasks import screenshots
from annotask_jupyter.tasks.model import Deleted

# A capture uploads its pictures before it saves the sketch that names them.
_GRACE_SECONDS = 3600


class UploadBlockPicture(screenshots.Upload):
    id: str = Field(pattern=f"^{PICTURE_ID}$")


class BlockPicture(Model):
    filename: PictureName


def folder(project: Project) -> Path:
    return project.store / "wireframe-snapshots"


def named_in(wireframe: Json) -> set[str]:
    canvases = [route["canvas"] for route in wireframe["routes"] if route.get("canvas")]
    names = [canvas.get("fullImage") for canvas in canvases]
    names += [block.get("image") for canvas in canvases for block in canvas["blocks"]]
    return set(filter(None, names))


def remove(project: Project, names: Iterable[str]) -> None:
    # A cloned project could link the folder to somebody's own pictures.
    if not folder(project).is_symlink():
        for name in names:
            project.remove(folder(project) / name)


def collect(project: Project) -> None:
    """Remove old pictures that no sketch names. A damaged wireframe may name any, so then none goes."""
    if not folder(project).is_dir():
        return
    with suppress(AnnotaskError, OSError), project.lock():
        used, cutoff = named_in(project.service(WireframeFile).read()), time.time() - _GRACE_SECONDS
        old = {path.name for path in folder(project).glob("*.png") if path.lstat().st_mtime < cutoff}
        remove(project, old - used)


@operation("wireframes.upload_snapshot", access="user", route=Route("POST", "wireframe-snapshots"))
def upload_snapshot(call: Call, args: UploadBlockPicture) -> BlockPicture:
    """Store a block's picture under its id, replacing any that has it."""
    png, filename = screenshots.decode(args.data), f"{args.id}.png"
    call.project.ensure_store()
    if folder(call.project).is_symlink():  # a cloned store could lead it over the user's own pictures
        raise AnnotaskError("conflict", f"{folder(call.project)} is a link. Remove it, and try again.")
    documents.write_bytes(folder(call.project) / filename, png)
    return BlockPicture(filename=filename)


@operation("wireframes.snapshot", access="agent", route=Route("GET", "/wireframe-snapshots/{filename}"))
def get_snapshot(call: Call, args: BlockPicture) -> Image:
    """A block's picture."""
    return screenshots.load(folder(call.project), args.filename)


@operation(
    "wireframes.delete_snapshot", access="user", route=Route("DELETE", "wireframe-snapshots/{filename}")
)
def delete_snapshot(call: Call, args: BlockPicture) -> Deleted:
    """Remove a block's picture, if it is there."""
    remove(call.project, [args.filename])
    return Deleted(deleted=args.filename)
