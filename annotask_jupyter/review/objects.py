"""Our private git object store. Bytes go in through fast-import, so no attribute or filter touches them."""

import hashlib
import io
import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from annotask_jupyter.core import documents, git
from annotask_jupyter.core.errors import AnnotaskError

_REFS = "refs/snapshots"
_SETTINGS = ("core.fsync=all", "core.compression=1", "gc.packRefs=false", f"core.hooksPath={os.devnull}")


def blob_id(data: bytes) -> str:
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


class Batch:
    """Objects on their way in. They wait in a file, so memory holds one at a time."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.names: list[str] = []
        self._stream = stream

    def add(self, data: bytes) -> None:
        self._stream.writelines([b"blob\ndata %d\n" % len(data), data, b"\n"])

    def hold(self, name: str, manifest: bytes, blobs: Iterable[str]) -> None:
        """Make a ref that keeps `blobs`. Its commit has no parent, so each can be pruned alone."""
        self.names.append(name)
        head = f"commit {_REFS}/{name}\ncommitter annotask <> 0 +0000\ndata 0\nM 644 inline manifest.json\n"
        self._stream.writelines([head.encode(), b"data %d\n" % len(manifest), manifest, b"\n"])
        # Entries are named by content: the manifest has the paths, which git could refuse or misread.
        self._stream.write("".join(f"M 644 {blob} {blob[:1]}/{blob[1:]}\n" for blob in blobs).encode())


class Objects:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @contextmanager
    def batch(self) -> Iterator[Batch]:
        if not (self.folder / "HEAD").exists():
            self._create()
        with tempfile.TemporaryFile(dir=self.folder) as stream:
            yield (batch := Batch(stream))
            # Writers hold the project's lock, so git's own can only be from a git that was killed.
            for name in batch.names:
                (self.folder / _REFS / f"{name}.lock").unlink(missing_ok=True)
            if stream.tell():
                stream.seek(0)
                self._import(stream)

    def keep(self, contents: list[bytes]) -> str:
        """Store contents that no snapshot holds. Returns the name of the ref that does."""
        with self.batch() as batch:
            for data in contents:
                batch.add(data)
            batch.hold(name := f"part-{secrets.token_hex(8)}", b"{}", set(map(blob_id, contents)))
        return name

    def has(self, name: str) -> bool:
        return (self.folder / _REFS / name).exists()

    def names(self) -> set[str]:
        return {path.name for path in (self.folder / _REFS).glob("*") if path.suffix != ".lock"}

    def manifest(self, name: str) -> bytes:
        request = f"{_REFS}/{name}:manifest.json"
        return self.read([request])[request]

    def read(self, blobs: Iterable[str]) -> dict[str, bytes]:
        wanted = list(dict.fromkeys(blobs))
        if not wanted:
            return {}
        if not self.folder.is_dir():
            raise documents.damaged(self.folder, "it is missing")
        replies = io.BytesIO(self._git("cat-file", "--batch", stdin="\n".join([*wanted, ""]).encode()))
        found = {}
        for blob in wanted:
            size = replies.readline().split()[-1]
            if not size.isdigit():
                raise documents.damaged(self.folder, f"object {blob} is {size.decode()}")
            found[blob] = replies.read(int(size))
            replies.read(1)
        return found

    def drop(self, names: Iterable[str]) -> None:
        for stale in (*self.folder.glob("*.lock"), *(self.folder / _REFS).glob("*.lock")):
            stale.unlink()
        self._git("update-ref", "--stdin", stdin="".join(f"delete {_REFS}/{n}\n" for n in names).encode())
        self._git("gc", "--quiet", "--prune=now")

    def _import(self, stream: IO[bytes]) -> None:
        try:
            self._git("fast-import", "--quiet", "--force", "--depth=0", stdin=stream)
        except AnnotaskError:
            # On a full disk, each attempt would otherwise keep the room that it had got.
            for pattern in ("fast_import_crash_*", "objects/*/tmp_*", "objects/pack/*.keep"):
                for leftover in self.folder.glob(pattern):
                    leftover.unlink()
            raise

    def _create(self) -> None:
        """HEAD comes last. `git init` writes it early, and cut short would leave a store that never works."""
        # Snapshots hold copies of private files, whatever mode those have.
        self.folder.mkdir(mode=0o700, exist_ok=True)
        for name in ("objects", "refs"):
            documents.make_folder(self.folder / name)
        documents.write_bytes(self.folder / "HEAD", b"ref: refs/heads/main\n")

    def _git(self, *args: str, stdin: bytes | IO[bytes] = b"") -> bytes:
        # A cloned repository can bring this folder along: as a link, or with settings that run programs.
        if self.folder.is_symlink():
            raise documents.damaged(self.folder, "it is a link, and must be a folder")
        for brought in filter(os.path.lexists, (self.folder / "config", self.folder / "commondir")):
            brought.unlink(missing_ok=True)
        env = {**git.ISOLATED, "GIT_DIR": str(self.folder)}
        settings = (part for setting in _SETTINGS for part in ("-c", setting))
        return git.output("--bare", *settings, *args, cwd=self.folder, stdin=stdin, env=env)
