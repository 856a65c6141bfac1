"""Operations that record and read code intel."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import PurePath
from typing import Literal

from pydantic import Field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model, Ok, OpenModel, Stored, now_ms
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.code_intel.analysis import Analysis
from annotask_jupyter.insights.code_intel.log import EditLog, iso
from annotask_jupyter.insights.code_intel.model import (
    Acceptance,
    CodeIntel,
    Edit,
    EditEvent,
    EditEvents,
    FileIntel,
    Period,
    Work,
)
from annotask_jupyter.terminals import records
from annotask_jupyter.workflows.code_intel.recording import MAX_PATH, event_of, file_in, is_path
from annotask_jupyter.workflows.code_intel.works import Works

ROUND_TOOL = "review-round"
_MINUTE_MS, _DAY_MS = 60_000, 86_400_000


class RecordEdit(OpenModel):
    """The other fields are those of Claude Code's PostToolUse hook."""

    tool_name: str | None = None
    tool_input: Json | None = None
    """It names the file in `file_path`, `notebook_path` or `path`."""
    session_id: str | None = None
    terminalId: str = ""
    """Or the `X-Octogent-Session` header, or `?octogent_session=`. A terminal's key names its own."""


class Recorded(Ok):
    skipped: Literal[True] | None = None
    """Present if no file was named."""


class ListEdits(Model):
    limit: int | None = Field(default=None, ge=1, le=2**31)
    """Only the newest so many."""


class Summarise(Period):
    match: str = Field(default="", max_length=MAX_PATH)
    """Only files whose path holds this text, in any letter case. Acceptance ignores it."""
    files: int = Field(default=50, ge=0, le=1_000_000)
    pairs: int = Field(default=20, ge=0, le=1_000_000)


class AboutFile(Period):
    path: str = Field(min_length=1, max_length=MAX_PATH)
    """Relative to the project."""
    tasks: int = Field(default=50, ge=0, le=1_000_000)
    pairs: int = Field(default=10, ge=0, le=1_000_000)


class _Latest:
    """The last analysis, which serves a filter as it is typed and each file that is opened."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._guard = threading.Lock()
        self._analysis = Analysis([], 0)
        self._basis: object = None
        self._counted: list[Edit] = []

    @contextmanager
    def analysis(self, days: int | None) -> Iterator[tuple[Analysis, int]]:
        """With how many lines and files were skipped. New edits are added to it, so it is only lent."""
        since = now_ms() // _MINUTE_MS * _MINUTE_MS - days * _DAY_MS if days else 0
        with self._guard:
            edits, bad_lines = self._project.service(EditLog).edits()
            works, bad_files = self._project.service(Works).read()
            if self._basis != (works, since) or edits[: len(self._counted)] != self._counted:
                self._analysis, self._basis, self._counted = Analysis(works, since), (works, since), []
            self._analysis.add(edits[len(self._counted) :])
            self._counted = edits
            yield self._analysis, bad_lines + bad_files


@operation(
    "intel.record",
    access="agent",
    route=Route("POST", "code-intel/events", max_body_bytes=1024 * 1024, session_field="terminalId"),
)
def record(call: Call, args: RecordEdit) -> Stored[Recorded]:
    """Record that an agent's tool has edited a file."""
    payload, caller = dict(args), call.caller
    if not (file := file_in(payload)):
        return Stored(jsonio.encode({"ok": True, "skipped": True}))
    if not is_path(file):
        message = f"tool_input: a path has at most {MAX_PATH:,} characters, and no null character"
        raise AnnotaskError("validation_failed", message)
    named = caller.terminal if caller.run else args.terminalId
    terminal = records.read(call.project).get(named) if named else None
    task_id = caller.run.task_id if caller.run else None
    call.project.service(EditLog).add([event_of(call.project, payload, now_ms(), named, terminal, task_id)])
    return Stored(jsonio.encode({"ok": True}))


def _of_rounds(works: list[Work]) -> Iterator[tuple[int, EditEvent]]:
    for work in works:
        for round_ in work.rounds:
            ts = iso(round_.ended_at)
            for path in round_.paths:
                event = EditEvent(
                    ts=ts, sessionId=work.id, tool=ROUND_TOOL, file=path, path=path, taskId=work.id
                )
                yield round_.ended_at, event


@operation("intel.events", access="agent", route=Route("GET", "code-intel/events"))
def list_events(call: Call, args: ListEdits) -> Stored[EditEvents]:
    """Each edit that a hook reported, and each file that a review round changed."""
    works, skipped = call.project.service(Works).read()
    rows = []
    for found in chain(call.project.service(EditLog).events(), _of_rounds(works)):
        if found:
            rows.append((found[0], found[1].model_dump_json(exclude_none=True).encode()))
        else:
            skipped += 1
    rows.sort(key=lambda row: row[0])
    events = b",".join(data for _, data in rows[-(args.limit or 0) :])
    return Stored(b'{"events":[%b],"total":%d,"skipped":%d}' % (events, len(rows), skipped))


@operation("intel.summary", access="user", route=Route("GET", "code-intel"), command=Command("code-intel"))
def summary(call: Call, args: Summarise) -> CodeIntel:
    """The files that agents edit most, those that change together, and acceptance at the first attempt."""
    with call.project.service(_Latest).analysis(args.days) as (analysis, skipped):
        paths, by_type = analysis.matching(args.match), analysis.acceptance(lambda work: work.type)
        return CodeIntel(
            edits=sum(len(analysis.edits[path]) for path in paths),
            sessions=analysis.count_sessions(paths),
            totalFiles=len(paths),
            files=analysis.most_edited(paths, args.files),
            coupling=analysis.coupling(paths, args.pairs),
            acceptance=Acceptance(
                name="all",
                judged=sum(row.judged for row in by_type),
                firstAttempt=sum(row.firstAttempt for row in by_type),
            ),
            byProvider=analysis.acceptance(lambda work: work.outcome.provider if work.outcome else ""),
            byType=by_type,
            outside=analysis.outside,
            skipped=skipped,
            isEmpty=analysis.is_empty,
        )


@operation(
    "intel.file",
    access="user",
    route=Route("GET", "code-intel/file"),
    command=Command("file-intel", positional=("path",)),
)
def about_file(call: Call, args: AboutFile) -> FileIntel:
    """The tasks that changed a file, and the files that changed with it."""
    root = call.project.root
    # A link that a round changed is counted under its own name.
    plain = PurePath(os.path.normpath(root / args.path))
    if not plain.is_relative_to(root):
        raise AnnotaskError("validation_failed", f"path: {args.path} is outside the project")
    path = plain.relative_to(root).as_posix()
    with call.project.service(_Latest).analysis(args.days) as (analysis, _):
        tasks = analysis.tasks_of(path)
        return FileIntel(
            path=path,
            exists=os.path.lexists(plain),
            edits=len(analysis.edits.get(path, ())),
            totalTasks=len(tasks),
            tasks=tasks[: args.tasks],
            coupling=analysis.partners(path, args.pairs),
        )
