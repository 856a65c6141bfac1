"""The facts of each file, kept between runs. It is private, so that no repository can plant one."""

import marshal
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from annotask_jupyter.codebase import facts
from annotask_jupyter.core import documents
from annotask_jupyter.core.documents import Signature
from annotask_jupyter.core.project import Project

_FILE = "code-index.cache"

Entries = dict[str, tuple[Signature | None, bytes]]
"""For each path: the file's signature when it was read, and its marshalled facts."""


def _maker() -> bytes:
    """Facts that other extractors made are of no use."""
    modules = sorted(Path(facts.__file__).parent.rglob("*.py"))
    return repr((sys.version, [documents.signature(module) for module in modules])).encode()


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(_maker())).to_bytes(4)


def read(project: Project, name: str) -> bytes | None:
    with suppress(OSError):
        data = (project.private / name).read_bytes()
        if data[:4] == _checksum(data[4:]):
            return data[4:]
    return None


def write(project: Project, name: str, data: bytes) -> None:
    project.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    documents.write_bytes(project.private / name, _checksum(data) + data, 0o600)


def load(project: Project) -> Entries:
    return marshal.loads(data) if (data := read(project, _FILE)) else {}


def save(project: Project, entries: Entries) -> None:
    if project is project.main:  # a worktree is soon gone
        write(project, _FILE, marshal.dumps(entries))
