"""Wraps Jupyter's managers, which have no hooks for what we need."""

import asyncio
import inspect
import os
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

from annotask_jupyter.server.standby import Standby

WORKTREE_DRIVE = "Worktree:"
_PATH_PARAMETERS = ("path", "old_path", "new_path", "to_path")


def tell_of_user_saves(contents_manager: object, standby: Standby) -> None:
    """Jupyter's own save hooks run on the event loop, and miss renames and deletes."""
    for name in ("save", "delete_file", "rename_file", "restore_checkpoint", "_copy_dir"):
        if hasattr(contents_manager, name):
            setattr(contents_manager, name, _wrap(getattr(contents_manager, name), standby))


def _wrap(method: Callable[..., Any], standby: Standby) -> Callable[..., Any]:
    signature = inspect.signature(method)
    is_rename = {"old_path", "new_path"} <= signature.parameters.keys()

    def begin(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Callable[[bool], None] | None:
        """Returns what to call afterwards, with whether the method succeeded."""
        given = signature.bind(*args, **kwargs).arguments
        paths = [str(given[name]) for name in _PATH_PARAMETERS if name in given]
        if not standby.is_in_use(*paths):
            return None
        try:
            saves = standby.load().user_saves
        except Exception:
            return None  # it is in the log, and must not cost the user's save
        edits = saves.begin(standby.files_at(*paths))

        def end(succeeded: bool) -> None:
            try:
                if succeeded and is_rename:
                    saves.follow_rename(*paths)
            finally:
                saves.end(edits)

        return end if edits or is_rename else None

    @wraps(method)
    async def asynchronous(*args: Any, **kwargs: Any) -> Any:
        end, succeeded = await asyncio.to_thread(begin, args, kwargs), False
        try:
            result, succeeded = await method(*args, **kwargs), True
            return result
        finally:
            if end:
                await asyncio.to_thread(end, succeeded)

    @wraps(method)
    def synchronous(*args: Any, **kwargs: Any) -> Any:
        # A synchronous manager does all its own disk work on the loop; there is no other place.
        end, succeeded = begin(args, kwargs), False
        try:
            result, succeeded = method(*args, **kwargs), True
            return result
        finally:
            if end:
                end(succeeded)

    return asynchronous if inspect.iscoroutinefunction(method) else synchronous


def start_kernels_in_worktrees(manager: Any, standby: Standby) -> None:
    """Jupyter would start the kernel of a notebook on another drive in its own root folder."""
    start = manager.start_kernel

    async def start_kernel(*args: Any, **options: Any) -> Any:
        if (path := options.get("path") or "").startswith(WORKTREE_DRIVE):
            service, given = await asyncio.to_thread(standby.load), options.get("env") or dict(os.environ)
            options |= await asyncio.to_thread(
                service.kernel_options, path.removeprefix(WORKTREE_DRIVE), given
            )
        return await start(*args, **options)

    manager.start_kernel = start_kernel


def merge_into_rooms() -> None:
    """For jupyter-collaboration: see `rooms`."""
    from jupyter_server_ydoc.rooms import DocumentRoom

    initialize = DocumentRoom.initialize

    async def initialize_and_guard(room: Any) -> None:
        rooms = await asyncio.to_thread(import_module, "annotask_jupyter.server.rooms")
        is_new = not room.ready
        await initialize(room)
        if is_new and room.file_type == "notebook":
            rooms.Guard(room, await room._document.aget())

    DocumentRoom.initialize = initialize_and_guard
