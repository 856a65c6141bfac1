"""Gives an element its place in the project, and says how sure that is."""

import re
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Literal

from pydantic import Field

from annotask_jupyter.codebase import fingerprint
from annotask_jupyter.codebase.fingerprint import Likeness
from annotask_jupyter.core import paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Route, operation

MIN_SCORE = 0.3
_OUTDATED = "The page was made from an older version of this file. Reload it, or clear the app's own cache."


class Settle(Likeness):
    file: str | None = Field(default=None, max_length=4000)
    """As the framework's development data names it: an absolute path, or the end of one."""
    line: int | None = Field(default=None, ge=1)
    before_column: int | None = Field(default=None, ge=0)
    """Set if the position is not that of the tag, but of something just after it."""
    doubt: str | None = Field(default=None, max_length=500)
    checksum: str | None = Field(default=None, max_length=8)
    """From a stamp: the CRC-32, in hex, of the file as it was when the page was made."""


class Settled(Model):
    file: str | None = None
    line: int | None = None
    precision: Literal["exact", "approximate"] | None = None
    precision_note: str | None = None


def _files_named(root: Path, files: list[str], name: str) -> list[str]:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() and Path(path).exists():
        real = Path(path).resolve()
        return [file for file in files if root / file == real]
    ending = "/" + "/".join(part for part in path.parts if part not in ("/", ".."))
    return [file for file in files if f"/{file}".endswith(ending)]


def _confirmed_line(source: str, args: Settle) -> int | None:
    """The line, if the source really opens this tag there."""
    lines = source.split("\n")
    if not args.line or not args.tag or args.line > len(lines):
        return None
    opening = re.compile(rf"<{re.escape(args.tag)}(?![\w.-])", re.IGNORECASE)
    if args.before_column is None:
        return args.line if opening.search(lines[args.line - 1]) else None
    above = "\n".join([*lines[: args.line - 1], lines[args.line - 1][: args.before_column]])
    last = [*opening.finditer(above)][-1:]
    # Another tag in between means that the position is not this element's.
    if not last or re.search(r"<[A-Za-z][\w.-]*[\s>]", above[last[0].end() :]):
        return None
    return above.count("\n", 0, last[0].start()) + 1


def _approximate(file: str, line: int | None, note: str) -> Settled:
    return Settled(file=file, line=line, precision="approximate", precision_note=note)


@operation("code.settle", access="user", route=Route("POST", "settle-source"))
def settle(call: Call, args: Settle) -> Settled:
    """Place an element: by its stamp if that is current, by its framework's data, else by a search."""
    if not (args.file and args.checksum):
        return _find(call, args)
    with suppress(AnnotaskError, OSError):
        if f"{zlib.crc32(paths.readable(call.project, args.file, 'file').read_bytes()):x}" == args.checksum:
            return Settled(file=args.file, line=args.line, precision="exact")
    found = _find(call, args)
    return _approximate(args.file, (found.file == args.file and found.line) or args.line, _OUTDATED)


def _find(call: Call, args: Settle) -> Settled:
    root = call.project.root
    files = fingerprint.source_files(call.project) or []
    named = _files_named(root, files, args.file) if args.file else []
    lines = {file: _confirmed_line(fingerprint.read_source(root, file), args) for file in named}
    if len(confirmed := [file for file in named if lines[file]]) == 1:
        if args.doubt:
            return _approximate(confirmed[0], lines[confirmed[0]], args.doubt)
        return Settled(file=confirmed[0], line=lines[confirmed[0]], precision="exact")
    if len(named) == 1 and args.line and args.doubt and not args.tag:
        return _approximate(named[0], args.line, args.doubt)
    if args.words or args.classes:
        best, *others = [*fingerprint.search(root, confirmed or named or files, args, 2).candidates, None]
        if best and best.score >= MIN_SCORE:
            is_tie = others[0] and others[0].score == best.score
            rival = " Another place matches as well." if is_tie else ""
            return _approximate(best.file, best.line, f"Found by a search for its text and classes.{rival}")
    return _approximate(named[0], None, "Only the file is known.") if len(named) == 1 else Settled()
