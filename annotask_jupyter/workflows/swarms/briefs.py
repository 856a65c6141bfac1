"""What a worker is told, and what it says back."""

import re
from collections.abc import Iterable

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_text
from annotask_jupyter.deck import prompts
from annotask_jupyter.workflows import briefing
from annotask_jupyter.workflows.runs.task_job import MAX_RESOLUTION
from annotask_jupyter.workflows.swarms.records import Worker, coordinator_of

# "Done with the first file" is no report, so the word stands alone or has a colon, or else is in capitals.
_REPORT = re.compile(
    r"[\s*_`#>]*+((?i:done|blocked)(?=[*_`]*+\s*+(?::|\.?$))|(?:DONE|BLOCKED)\b)[*_`]*+(?:\s*+[:.—-][*_`]*+(?!\S)|:)?"
)
_WORKPLACES = {
    "worktree": (
        "You are in a git worktree of your own, which began as a copy of the user's files.",
        "Change nothing outside it. The reviewer's Accept carries your changes to the user's folder.",
    ),
    "shared": (
        "You are in the user's own folder, where they and other agents may be working too.",
        "Change only what your todo needs, and never reset, stash or revert what others have changed.",
    ),
}


def report_in(message: str, secrets: Iterable[str] = ()) -> Json:
    """The changes that a worker's message makes to its task."""
    if not (found := _REPORT.match(message)):
        advice = "Start it with `DONE: ` or `BLOCKED: `. The server reads it, and needs no other news."
        raise AnnotaskError("validation_failed", f"content: that is not a report. {advice}")
    words = redact_text(message[found.end() :], secrets).strip()[:MAX_RESOLUTION]
    if found[1].upper() == "DONE":
        return {"status": "review", "resolution": words or "The worker said only that it is done."}
    return {"status": "blocked", "blocked_reason": words or "The worker gave no reason."}


def first(project: Project, place: Project, worker: Worker, task: Json) -> str:
    intro, guidelines = _WORKPLACES["shared" if place is project else "worktree"]
    how_to_report = _how_to_report(worker)
    # Octogent's names, so that a template which was written for it works here.
    variables = {
        "tentacleId": worker.tentacleId,
        "todoItemText": worker.todoText,
        "terminalId": worker.terminalId,
        "swarmId": coordinator_of(worker.tentacleId),
        "parentSection": how_to_report,
        "workspaceContextIntro": intro,
        "workspaceGuidelines": guidelines,
        "workspaceReminder": guidelines,
        "commitGuidance": "Do not commit, merge or push: the reviewer is shown your changes as they lie.",
        "definitionOfDoneCommitStep": "Leave your changes uncommitted.",
    }
    text = prompts.filled(project, "swarm-worker", variables).strip()
    parts = (text, "" if how_to_report in text else how_to_report, briefing.first_prompt(place, task))
    return "\n\n".join(filter(None, parts))


def follow_up(place: Project, worker: Worker, task: Json) -> str:
    return f"{briefing.follow_up(place, task, worker.heardAt)}\n\n{_how_to_report(worker)}"


def _how_to_report(worker: Worker) -> str:
    return (
        "As your last step, call annotask_send_to_channel with `to` set to "
        f'"{coordinator_of(worker.tentacleId)}". Send `DONE: ` and a sentence or two for the review card, on '
        "what you changed and how you checked it. If you cannot finish, send `BLOCKED: ` and what you need. "
        "Your terminal is closed after that, and opened again if the reviewer sends the work back."
    )
