"""The Python API's face on swarms."""

from collections.abc import Iterable
from typing import Any

from annotask_jupyter.api.listings import Listing
from annotask_jupyter.api.tentacles import Tentacles, WhichTodo, id_of
from annotask_jupyter.deck.model import Tentacle
from annotask_jupyter.workflows.session import Session
from annotask_jupyter.workflows.swarms.model import ShownWorker


class WorkerResults(Listing[ShownWorker]):
    noun = "workers"
    columns = {  # noqa: RUF012
        "state": "state",
        "todo": "todoText",
        "detail": "detail",
        "terminal": "terminalId",
        "task": "taskId",
    }


class Swarms:
    """Agents at work on a tentacle's todos. Each call returns all its workers, and needs the server."""

    def __init__(self, session: Session, tentacles: Tentacles) -> None:
        self._session, self._tentacles = session, tentacles

    def start(
        self, tentacle: Tentacle | str, todos: Iterable[WhichTodo] | None = None, **fields: Any
    ) -> WorkerResults:
        """By default for every open todo. `fields` are those of the swarm route, such as `agentProvider`."""
        if todos is not None:
            chosen = [self._tentacles.reference(tentacle, todo) for todo in todos]
            fields["todoItemIndices"] = [one["itemIndex"] for one in chosen]
            fields["expectedKeys"] = [one["expectedKey"] for one in chosen]
        self._session.call("swarms.start", tentacle_id=id_of(tentacle), **fields)
        return self.workers(tentacle)

    def workers(self, tentacle: Tentacle | str) -> WorkerResults:
        return self._workers("get", tentacle)

    def stop(self, tentacle: Tentacle | str) -> WorkerResults:
        """Their tasks, edits and conversations stay."""
        return self._workers("stop", tentacle)

    def resume(self, tentacle: Tentacle | str) -> WorkerResults:
        return self._workers("resume", tentacle)

    def __repr__(self) -> str:
        return "<Swarms: start, workers, stop, resume>"

    def _workers(self, action: str, tentacle: Tentacle | str) -> WorkerResults:
        found = self._session.call(f"swarms.{action}", tentacle_id=id_of(tentacle))
        return WorkerResults(map(ShownWorker.model_validate, found["workers"]))
