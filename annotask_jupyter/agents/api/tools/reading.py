"""Reading, listing and searching the project's files."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from stat import S_ISREG

from pydantic import Field

from annotask_jupyter.agents.api.conversation import Picture, Result
from annotask_jupyter.agents.api.tools.workspace import (
    MAX_RESULT,
    LocalTool,
    Workspace,
    content_of,
    is_closed,
    is_notebook,
    refusal,
    text_bytes,
)
from annotask_jupyter.core import jsonio, walk
from annotask_jupyter.core.errors import AnnotaskError

MAX_FILES, MAX_LISTED, MAX_MATCHES = 50_000, 1000, 200
MAX_PICTURE_BYTES = 3 * 1024 * 1024
_MATCH_CHARACTERS = 240
_PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp"}


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def _files(workspace: Workspace, pattern: str) -> list[str]:
    """Without symlinks, which may lead out of the project."""
    try:
        files = walk.walk(workspace.root, MAX_FILES).files
    except walk.TooManyFiles:
        raise refusal(f"The project has over {MAX_FILES:,} files. Read files by their paths.") from None
    pattern = pattern.removeprefix(str(workspace.root)).removeprefix("./").strip("/").replace("**/", "*")
    globs = ("*",) if pattern in ("", ".") else (pattern, f"{pattern}/*", f"*/{pattern}")
    return sorted(
        path
        for path, found in files.items()
        if S_ISREG(found.st_mode)
        and (path == pattern or any(fnmatchcase(path, glob) for glob in globs))
        and not is_closed(path)
    )


def _limited(lines: Iterable[str], limit: int) -> str:
    found = list(islice(lines, limit + 1))
    more = [f"(Only the first {limit} are shown. Narrow it down.)"] if len(found) > limit else []
    return "\n".join(found[:limit] + more) or "Nothing matches."


class ReadFile(LocalTool):
    """Read a text file or a picture in the project. The first line of the answer is not part of the file."""

    name = "read_file"
    path: str
    """Relative to the project's folder."""
    start_line: int = Field(default=1, ge=1)
    lines: int = Field(default=2000, ge=1)

    def run(self, workspace: Workspace) -> str | Result:
        file = workspace.file(self.path)
        if mime_type := _PICTURES.get(file.suffix.lower()):
            if len(data := content_of(file, self.path)) > MAX_PICTURE_BYTES:
                raise refusal(f"{self.path} is over {MAX_PICTURE_BYTES >> 20} MiB.")
            return Result(
                text=self.path, pictures=[Picture(mime_type=mime_type, data=b64encode(data).decode())]
            )
        lines = _text(text_bytes(file, self.path)).removesuffix("\n").split("\n")
        if self.start_line > len(lines):
            raise refusal(f"start_line: {self.path} has {len(lines)} lines.")
        text, cut = "\n".join(lines[self.start_line - 1 :][: self.lines]), ""
        if len(text) > MAX_RESULT:
            whole_lines = text[:MAX_RESULT].rpartition("\n")[0]
            text, cut = (whole_lines, "") if whole_lines else (text[:MAX_RESULT], ", cut short")
        last = self.start_line + text.count("\n")
        return f"{self.path}, lines {self.start_line} to {last} of {len(lines)}{cut}:\n{text}"


class ListFiles(LocalTool):
    """List the project's files, but for those that git ignores."""

    name = "list_files"
    pattern: str = ""
    """A folder, or a glob such as *.css."""

    def run(self, workspace: Workspace) -> str:
        return _limited(_files(workspace, self.pattern), MAX_LISTED)


def _sources(file: Path, path: str) -> Iterator[tuple[str, str]]:
    """Each searchable text in a file, with its name. A notebook's outputs are left out."""
    with suppress(AnnotaskError, OSError, ValueError, KeyError, TypeError):
        data = text_bytes(file, path)
        if is_notebook(path):
            for index, cell in enumerate(jsonio.decode(data)["cells"]):
                yield f"{path} (cell {cell.get('id') or f'at index {index}'})", "".join(cell["source"])
        else:
            yield path, _text(data)


class Search(LocalTool):
    """Find the lines that match a regular expression, in text files and in notebooks' saved cells."""

    name = "search"
    pattern: str
    """In Python's syntax. Start it with (?i) to ignore case."""
    files: str = ""
    """A folder, or a glob such as *.py."""

    def run(self, workspace: Workspace) -> str:
        try:
            pattern = re.compile(self.pattern, re.MULTILINE)
        except (re.error, OverflowError, RecursionError) as error:
            raise refusal(f"pattern: {error}") from None
        return _limited(self._matches(workspace, pattern), MAX_MATCHES)

    def _matches(self, workspace: Workspace, pattern: re.Pattern[str]) -> Iterator[str]:
        for path in _files(workspace, self.files):
            for name, text in _sources(workspace.root / path, path):
                for number, line in enumerate(text.split("\n") if pattern.search(text) else (), 1):
                    if found := pattern.search(line):
                        start = max(found.start() - _MATCH_CHARACTERS // 2, 0)
                        yield f"{name}:{number}: {line[start : start + _MATCH_CHARACTERS]}"


TOOLS = (ReadFile, ListFiles, Search)
