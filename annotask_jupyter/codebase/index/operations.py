"""How far the index is, and which files it could not use."""

from typing import Literal

from annotask_jupyter.codebase.index.service import Index
from annotask_jupyter.codebase.libraries.service import Libraries
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Command, Route, operation

MAX_PROBLEMS = 500


class GetIndex(Model):
    wait: bool = True
    """Bring the index up to date first. Otherwise only say how far it is."""


class FileProblem(Model):
    file: str
    reason: str


class IndexState(Model):
    state: Literal["empty", "scanning", "ready"]
    done: int = 0
    total: int = 0
    """While it scans: the files to parse."""
    files: int = 0
    scannedAt: int | None = None
    problems: list[FileProblem]
    """The first 500 of the files that were left out, or read only in part."""
    problemCount: int


@operation("index.state", access="agent", route=Route("GET", "code-index"), command=Command("code-index"))
def get_state(call: Call, args: GetIndex) -> IndexState:
    """The code index's progress, and the files that it could not use, with the reasons."""
    index = call.project.service(Index)
    code = index.code() if args.wait else index.latest
    progress, problems = index.progress, code.of("problem") if code else {}
    problems = call.project.service(Libraries).problems | problems
    done, total = progress or (0, 0)
    return IndexState(
        state="scanning" if progress else "ready" if code else "empty",
        done=done,
        total=total,
        files=len(code.paths) if code else 0,
        scannedAt=code.scanned_at if code else None,
        problems=[FileProblem(file=file, reason=problems[file]) for file in list(problems)[:MAX_PROBLEMS]],
        problemCount=len(problems),
    )
