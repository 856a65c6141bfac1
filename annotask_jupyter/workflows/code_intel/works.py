"""Each task's finished rounds and how its first attempt was received, read from the review's own records."""

import os
import threading
from types import MappingProxyType

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.code_intel.model import Outcome, Round, Work
from annotask_jupyter.review.history import History, StoredRound
from annotask_jupyter.tasks.files import task_file
from annotask_jupyter.tasks.log import Entry
from annotask_jupyter.tasks.store import TaskStore

_TITLE_CHARACTERS = 200
_ATTEMPTS = ("review", "applied", "denied")
# A round has our label for a provider, or else the name that an outside agent's MCP client gives.
_CLIENTS = MappingProxyType(
    {
        "claude-code": "Claude Code",
        "codex-mcp-client": "Codex",
        "copilot-cli": "Copilot CLI",
        "github-copilot-developer": "Copilot CLI",
        "": "Not named",
    }
)


def _outcome(task: Json, rounds: list[StoredRound]) -> Outcome | None:
    """A question, a block or a stop is no attempt, and the agent cannot pass a verdict."""
    attempts = [round_ for round_ in rounds if round_.outcome in _ATTEMPTS]
    decisions = task.get("decisions")
    if not attempts or not isinstance(decisions, list):
        return None
    verdicts = [
        one
        for one in map(as_object, decisions)
        if one.get("action") in ("accepted", "denied")
        and as_object(one.get("by")).get("role") == "user"
        and isinstance(one.get("at"), int)
        and one["at"] >= attempts[0].startedAt
    ]
    was_denied = any(one["action"] == "denied" for one in verdicts)
    if not verdicts or not (was_denied or task.get("status") == "accepted"):
        return None
    # The round that follows the reviewer's answer may not know its agent.
    named = [round_.agent for round_ in rounds[: attempts[0].number] if round_.agent]
    agent = named[-1] if named else ""
    return Outcome(verdicts[0]["at"], _CLIENTS.get(agent, agent), not was_denied and len(attempts) == 1)


def _work(task: Json, history: History) -> Work:
    rounds = tuple(
        Round(one.startedAt, one.endedAt, tuple(sorted({step.path for step in one.work if not step.doubt})))
        for one in history.rounds
        if one.endedAt
    )
    return Work(
        id=str(task["id"]),
        type=str(task.get("type") or "annotation"),
        title=str(task.get("description") or "").strip()[:_TITLE_CHARACTERS].partition("\n")[0],
        status=str(task.get("status")),
        is_archived="archivedAt" in task,
        rounds=rounds,
        outcome=_outcome(task, history.rounds),
    )


class Works:
    """Nothing is copied out of those records, so a deleted task is gone from here too."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._guard = threading.Lock()
        self._known: dict[str, tuple[object, Work | None]] = {}
        self._names: dict[str, str] = {}

    def read(self) -> tuple[list[Work], int]:
        """With how many tasks' files are damaged. Only those that have changed are read again."""
        entries = self._project.service(TaskStore).read().entries.copy()
        with self._guard:
            self._names = {
                key: self._names.get(key) or task_file(self._project, "reviews", key).name for key in entries
            }
            open_tasks = {self._names[key]: entry for key, entry in entries.items()}
            reviews, archive = self._listing("reviews"), self._listing("archive")
            known = {}
            for name, signature in reviews.items():
                if source := open_tasks.get(name) or archive.get(name):
                    version, kept = (signature, source), self._known.get(name)
                    is_same = kept and kept[0] == version
                    known[name] = (
                        kept if kept and is_same else (version, self._load(name, open_tasks.get(name)))
                    )
            self._known = known
        works = [work for _, work in known.values() if work]
        return works, len(known) - len(works)

    def _listing(self, folder: str) -> dict[str, documents.Signature | None]:
        path = os.path.join(self._project.store, folder, "")
        names = os.listdir(path) if os.path.isdir(path) else ()
        return {name: documents.signature(path + name) for name in names}

    def _load(self, name: str, entry: Entry | None) -> Work | None:
        store = self._project.store
        try:
            task = entry.task() if entry else as_object(documents.read_json(store / "archive" / name))
            return (
                _work(task, documents.read_model(store / "reviews" / name, History)) if "id" in task else None
            )
        except AnnotaskError:
            return None
