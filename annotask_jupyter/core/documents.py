"""Files that are replaced whole and are on disk before the call returns."""

import os
import secrets
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError, invalid_input

M = TypeVar("M", bound=BaseModel)

Signature = tuple[int, int, int, int]
TEMP_PREFIX = ".annotask-tmp-"
# Each write to the system lets other threads in, and then waits for its turn again.
_BUFFER_BYTES = 1024 * 1024
_READERS_SECONDS = 2


def signature(path: str | Path) -> Signature | None:
    """A cheap value that differs whenever the file may have changed. None when it is missing."""
    try:
        return _signature_of(os.stat(path))
    except (FileNotFoundError, NotADirectoryError):
        return None


def _signature_of(found: os.stat_result) -> Signature:
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def content_signature(path: str | Path) -> tuple[int, int, int] | None:
    """Like `signature`, but the same after a rename or a new link to the file."""
    found = signature(path)
    return found and found[:3]


def sync(path: Path) -> None:
    """Make a file's content, or a folder's entries, survive a power cut. On Windows a reader cannot."""
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync(folder.parent)


@contextmanager
def staged(path: Path, chunks: Iterable[bytes], mode: int | None = None) -> Iterator[Path]:
    """A synced temporary file beside `path`, which is removed unless it is published."""
    make_folder(path.parent)
    temp = path.with_name(TEMP_PREFIX + secrets.token_hex(6))
    try:
        with open(
            temp, "xb", _BUFFER_BYTES, opener=lambda name, flags: os.open(name, flags, mode or 0o666)
        ) as file:
            file.writelines(chunks)
            file.flush()
            if mode is not None:
                temp.chmod(mode)
            os.fsync(file.fileno())
        yield temp
    finally:
        temp.unlink(missing_ok=True)


def publish(temp: Path, path: Path) -> None:
    # Windows refuses for as long as another has the file open, as a reader or a virus scanner does.
    deadline = time.monotonic() + (_READERS_SECONDS if sys.platform == "win32" else 0)
    while True:
        try:
            temp.replace(path)
            break
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.01)
    sync(path.parent)


def write_bytes(path: Path, data: bytes, mode: int | None = None) -> None:
    with staged(path, [data], mode) as temp:
        publish(temp, path)


def append_bytes(path: Path, data: bytes, at: int) -> Signature:
    """Make `data` the end of the file from byte `at`. A failure leaves the first `at` bytes alone.

    The signature is that of the file written, which may no longer be the one at `path`.
    """
    with open(path, "r+b", buffering=0) as file:
        try:
            if file.seek(0, os.SEEK_END) != at:
                file.truncate(file.seek(at))
            rest = memoryview(data)
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(at)
            raise
        return _signature_of(os.fstat(file.fileno()))


def write_json(path: Path, value: Any, mode: int | None = None) -> None:
    write_bytes(path, jsonio.encode(value, indent=2) + b"\n", mode)


def read_bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def damaged(path: Path | str, problem: object) -> AnnotaskError:
    return AnnotaskError(
        "damaged_file", f"{path} is damaged: {problem}. It was left untouched; correct it to go on."
    )


def parse(path: Path, data: bytes) -> Any:
    try:
        return jsonio.decode(data)
    except ValueError as problem:
        raise damaged(path, problem) from None


def read_json(path: Path) -> Any:
    """The file's value, or None when it is missing. A damaged file is an error, never an empty one."""
    data = read_bytes(path)
    return None if data is None else parse(path, data)


def read_model(path: Path, model: type[M]) -> M:
    """The file as a model. A missing file gives the model's defaults."""
    value = read_json(path)
    try:
        return model.model_validate({} if value is None else value)
    except ValidationError as problem:
        raise damaged(path, invalid_input(problem)) from None
