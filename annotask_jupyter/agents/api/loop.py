"""The agent loop: ask the model, run the tools that it calls, and go on until it only answers."""

import itertools
import os
import secrets
from time import sleep

from annotask_jupyter.agents.api import failures, protocols
from annotask_jupyter.agents.api.conversation import Prompt, Reply, Result, Use
from annotask_jupyter.agents.api.failures import Failure, Stop
from annotask_jupyter.agents.api.job import Job
from annotask_jupyter.agents.api.output import Progress, emit
from annotask_jupyter.agents.api.protocols.base import Question
from annotask_jupyter.agents.api.tools import Toolbox
from annotask_jupyter.agents.api.transcript import Transcript
from annotask_jupyter.agents.events import Notice, Problem, Session, ToolCall, ToolResult
from annotask_jupyter.core.redaction import REDACTED, secrets_in

MAX_REQUESTS = 100
MAX_CUT_REPLIES = 3
_CUT = (
    "Your reply hit the length limit, and none of its tool calls were made. "
    "Go on from there, in smaller steps."
)
_MASKED = (
    f"Secrets in the history above were replaced by {REDACTED}. Never copy that word into a file or cell."
)
_DROPPED = "(Removed to make room. Call the tool again if you need it.)"
_UNSEEN = "(There is a picture here, which you cannot be shown.)"


class Agent:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._transcript = Transcript(job.sessions, job.session, (*job.secrets, *secrets_in(os.environ)))
        entries = self._transcript.entries
        is_masked = any(REDACTED in entry.model_dump_json() for entry in entries)
        self._transcript.add(Prompt(text=f"{job.prompt}\n\n{_MASKED}" if is_masked else job.prompt))
        emit(Session(self._transcript.id))
        self._tools = Toolbox(job)
        self._protocol = protocols.connect(job.endpoint)
        self._question = Question(job.model, job.instructions, self._tools.offered, entries, job.effort)
        self._used_ids = {use.id for entry in entries if isinstance(entry, Reply) for use in entry.uses}
        self._shows_pictures = True

    def run(self) -> None:
        model, cut_replies = self._job.model, 0
        for number in range(MAX_REQUESTS):
            reply = self._ask()
            if reply.end == "refusal":
                raise Stop(Problem("model", f"{model} declined. Reword the task, or choose another model."))
            if reply.end == "length":
                self._go_on_after_cut(reply, cut_replies := cut_replies + 1)
                continue
            cut_replies = 0
            if number == 0 and not reply.uses and not reply.text.strip():
                raise Stop(
                    Problem("bad_output", f"{model} gave an empty reply. Retry, or choose another model.")
                )
            self._keep(reply)
            if not reply.uses:
                return
            for use in reply.uses:
                self._run_tool(use)
        advice = "Retry to let it go on, or split the task."
        raise Stop(Problem("timeout", f"The agent had not finished after {MAX_REQUESTS} requests. {advice}"))

    def _keep(self, reply: Reply) -> None:
        for use in reply.uses:
            # Small servers leave ids out, or count from 0 in every reply.
            if not use.id or use.id in self._used_ids:
                use.id = f"call_{secrets.token_hex(8)}"
            self._used_ids.add(use.id)
        self._transcript.add(reply)

    def _go_on_after_cut(self, reply: Reply, in_a_row: int) -> None:
        # A call that was cut can still be valid JSON, and would write half a file.
        self._transcript.add(Reply(text=reply.text))
        if in_a_row == MAX_CUT_REPLIES:
            cut = f"{in_a_row} replies in a row hit {self._job.model}'s length limit."
            raise Stop(Problem("model", f"{cut} Lower the effort, split the task or choose another model."))
        emit(Notice("The reply hit the model's length limit, so the agent was asked to go on."))
        self._transcript.add(Prompt(text=_CUT))

    def _run_tool(self, use: Use) -> None:
        emit(ToolCall(use.id, use.name, use.input))
        result = self._tools.run(use)
        if not self._shows_pictures:
            _hide_pictures(result)
        self._transcript.add(result)
        emit(ToolResult(use.id, result.text, result.is_error))

    def _ask(self) -> Reply:
        endpoint, attempts = self._job.endpoint, itertools.count()
        while True:
            try:
                return self._protocol.ask(self._question, Progress())
            except Failure as failure:
                if self._ask_for_less(failure):
                    continue
                if (wait := failure.wait(next(attempts))) is None:
                    raise Stop(self._problem(failure)) from None
                emit(Notice(f"{endpoint.service.label} {failure.summary}. Trying again in {wait:.2g} s."))
                sleep(wait)

    def _problem(self, failure: Failure) -> Problem:
        if failure.is_too_long and self._job.session:
            return Problem("session_lost", "The session has grown too long. Retry to start a new one.")
        return failures.problem(failure, self._job.endpoint, self._job.model)

    def _ask_for_less(self, failure: Failure) -> bool:
        """No protocol tells beforehand what a model takes, so leave out what it refuses. Each works once."""
        question, model = self._question, self._job.model
        results = [entry for entry in question.entries if isinstance(entry, Result)]
        if failure.is_too_long and (
            long := [one for one in results[:-1] if one.pictures or len(one.text) > 200]
        ):
            for result in long:
                result.text, result.pictures = _DROPPED, []
            emit(Notice(f"The conversation outgrew {model}, so older tool results were left out."))
        elif failure.status in (None, 401, 403, 429):
            return False
        elif failure.says(r"image|vision|multimodal") and any(result.pictures for result in results):
            self._shows_pictures = False
            for result in results:
                _hide_pictures(result)
            emit(Notice(f"{model} refused a picture, so the agent goes on without pictures."))
        elif (
            question.effort
            and failure.status in (400, 422)
            and failure.says("effort|reasoning|thinking|encrypted")
        ):
            if question.effort not in ("auto", "minimal"):
                emit(Notice(f"{model} refused the effort setting, so it uses its own."))
            question.effort = "low" if question.effort == "minimal" else None
        else:
            return False
        for entry in question.entries:
            if isinstance(entry, Reply):
                entry.native = None
        return True


def _hide_pictures(result: Result) -> None:
    if result.pictures:
        result.text, result.pictures = f"{result.text}\n{_UNSEEN}", []
