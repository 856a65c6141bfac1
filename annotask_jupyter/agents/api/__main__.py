"""The agent program. `run` does a job and `models` lists a service's models. Both print JSON lines."""

import signal
import sys

from annotask_jupyter.agents.api import failures, output, protocols
from annotask_jupyter.agents.api.job import Endpoint, Job
from annotask_jupyter.agents.api.loop import Agent
from annotask_jupyter.agents.events import Problem
from annotask_jupyter.core.errors import explained


def _list_models(endpoint: Endpoint) -> None:
    try:
        output.emit({"models": protocols.connect(endpoint).models()})
    except failures.Failure as failure:
        raise failures.Stop(failures.problem(failure, endpoint, model="")) from None


def main(command: str) -> int:
    # Unwinding reports the tokens of a reply that is stopped half way.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    given = sys.stdin.buffer.read()
    try:
        if command == "models":
            _list_models(Endpoint.model_validate_json(given))
        else:
            Agent(Job.model_validate_json(given)).run()
    except failures.Stop as stop:
        output.emit(stop.problem)
    except OSError as error:
        output.emit(Problem("crashed", f"{explained(error)} Correct that, then retry."))
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
