"""A scripted stand-in for a coding agent. It works through the real MCP endpoint, with the agent key."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp import Client, types

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.demo.jobs import JOBS, Fix, Job
from annotask_jupyter.demo.tour import CELL_JOBS, NOTEBOOK, QUIET_CELL, CellJob

NAME = "Scripted demo agent"
POLL_SECONDS = 0.5
# So that the reviewer sees the task being worked on.
WORK_SECONDS = 1.0
_LABEL = "(A scripted edit, with no model behind it.)"
_QUESTION_ID = "scripted-choice"
_FOR_A_REAL_AGENT = (
    "I have left this task for a real agent: press Run, or connect one with `annotask init-mcp`."
)
_UNKNOWN = (
    "I am a script, and know only the sample's planted flaws. Pin the headline with “Fix the typo”, "
    f"or the faint button with “Hard to read”. {_FOR_A_REAL_AGENT}"
)
_UNKNOWN_CELL = (
    "I am a script, and know only the tour's planted mistakes. Pin the monthly chart with “Why is March "
    f"doubled?”, or the table with “These are minutes, not hours”. {_FOR_A_REAL_AGENT}"
)
_UNSEEN = "I will start once this task has its before picture, which is taken when you open it."
_WAITING = "I will start once you have said whether I may run cells. You need not press Run."


class _NotYetError(Exception):
    """The task is to be looked at again, though it has not changed."""


def _signed(text: str) -> str:
    return f"{NAME}: {text}"


class ScriptedAgent:
    """What it has asked and tried is read back from the task, so a restart loses nothing."""

    def __init__(self, client: Client, root: Path, tell: Callable[[str], None]) -> None:
        self._client = client
        self._root = root
        self._tell = tell

    async def work(self, should_go_on: Callable[[], bool]) -> None:
        seen: dict[str, Json] = {}
        while should_go_on():
            try:
                tasks = (await self._call("get_tasks", detail=True)).get("tasks", [])
            except AnnotaskError:
                tasks = []  # The store is damaged, and the UI says so.
            for task in tasks:
                if task != seen.get(task["id"]) and task["status"] in ("pending", "denied", "in_progress"):
                    try:
                        await self._consider(task)
                    except _NotYetError:
                        continue
                    except (AnnotaskError, OSError, UnicodeError) as refusal:
                        self._tell(_signed(f"gave up on {task['id']}: {refusal}"))
                seen[task["id"]] = task
            await asyncio.sleep(POLL_SECONDS)

    async def _consider(self, task: Json) -> None:
        job = await self._job_for(task)
        if job is None:
            await self._say_once(task, _UNKNOWN_CELL if task.get("cell") else _UNKNOWN)
            return
        rounds = (await self._call("get_review", task_id=task["id"])).get("rounds", [])
        if task["status"] == "in_progress":
            if isinstance(job, Job) and (fix := _chosen_fix(job, task, rounds)):
                await self._fix(task, job, fix)
            return
        said = [round_["resolution"] for round_ in rounds if round_.get("resolution")]
        if not all(text.endswith(_LABEL) for text in said):
            return  # A real agent has worked on it.
        untried = [fix for fix in job.fixes if not any(fix.resolution in text for text in said)]
        if not untried:
            await self._say_once(task, f"I have tried every fix in my script. {_FOR_A_REAL_AGENT}")
        elif isinstance(job, CellJob):
            await self._fix_cell(task, job, untried[0])
        elif task["description"] == job.prepared_note and not (task.get("screenshot") or rounds):
            await self._say_once(task, _UNSEEN)
        elif job.edited(self._root, untried[0]) is None:
            await self._say_once(
                task, f"That part of {job.file} has been changed already. {_FOR_A_REAL_AGENT}"
            )
        else:
            await self._update(task, status="in_progress")
            if job.question and not said:
                await self._ask(task, job)
            else:
                await self._fix(task, job, untried[0])

    async def _job_for(self, task: Json) -> Job | CellJob | None:
        if task.get("file") == NOTEBOOK:
            return next((job for job in CELL_JOBS if job.matches(task)), None)
        if not any(task.get("file") == job.template for job in JOBS):
            return None
        line = (await self._call("get_code_context", task_id=task["id"], context_lines=0))["line"]
        return next((job for job in JOBS if job.matches(task, line, self._root)), None)

    async def _ask(self, task: Json, job: Job) -> None:
        options = [fix.label for fix in job.fixes]
        question = {"id": _QUESTION_ID, "text": job.question, "type": "choice", "options": options}
        await self._update(task, questions=[question], question_context=_signed("choose, and I will edit."))
        self._tell(_signed(f"asked: {job.question}"))

    async def _fix(self, task: Json, job: Job, fix: Fix) -> None:
        # Naming the task also tells the server that changes from here on are ours.
        await self._call("get_task", task_id=task["id"])
        await asyncio.sleep(WORK_SECONDS)
        if (await self._call("get_task", task_id=task["id"]))["status"] != "in_progress":
            return
        edited = job.edited(self._root, fix)
        if edited is None:
            await self._update(task, blocked_reason=_signed(f"that part of {job.file} has been changed."))
            return
        (self._root / job.file).write_text(edited, encoding="utf-8", newline="\n")
        await self._submit(task, fix)

    async def _fix_cell(self, task: Json, job: CellJob, fix: Fix) -> None:
        [cell] = (await self._call("read_notebook", path=NOTEBOOK, cell_id=job.cell))["cells"]
        edited = job.edited(cell["source"], fix)
        if edited is None:
            await self._say_once(task, f"That cell has been changed already. {_FOR_A_REAL_AGENT}")
            return
        # Asked before the claim: a round left open for the answer would overlap every other task's.
        if "being asked" in await self._refusal_to_run(cell_ids=[QUIET_CELL]):
            await self._say_once(task, _WAITING)
            raise _NotYetError
        await self._update(task, status="in_progress")
        edit = {"path": NOTEBOOK, "cell_id": job.cell, "source": edited, "expected_hash": cell["hash"]}
        try:
            await self._call("edit_cell", task_id=task["id"], **edit)
        except AnnotaskError as refusal:
            await self._update(task, blocked_reason=_signed(str(refusal)))
            return
        refused = await self._refusal_to_run(task_id=task["id"])
        await self._submit(task, fix, " I could not rerun the notebook." if refused else "")

    async def _refusal_to_run(self, **arguments: Any) -> str:
        """Run the tour's cells. The result is empty if they ran, and else says why not."""
        try:
            ran = await self._call("run_cells", path=NOTEBOOK, **arguments)
        except AnnotaskError as refusal:
            return str(refusal)
        return "" if ran["status"] == "ok" else str(ran["status"])

    async def _submit(self, task: Json, fix: Fix, remark: str = "") -> None:
        excuse = " I cannot read feedback, so this is my other fix." if task["status"] == "denied" else ""
        await self._update(task, status="review", resolution=f"{fix.resolution}{excuse}{remark} {_LABEL}")
        self._tell(_signed(fix.resolution))

    async def _say_once(self, task: Json, reason: str) -> None:
        """In the thread. The task is not claimed, so any other agent can take it."""
        if task["status"] == "in_progress":
            return
        thread = (await self._call("conversation_read", task_id=task["id"])).get("messages", [])
        if all(message["content"] != _signed(reason) for message in thread):
            await self._call(
                "conversation_post", task_id=task["id"], role="assistant", content=_signed(reason)
            )
            self._tell(_signed(reason))

    async def _update(self, task: Json, **changes: Any) -> None:
        await self._call("update_task", task_id=task["id"], **changes)

    async def _call(self, tool: str, **arguments: Any) -> Any:
        result = await self._client.call_tool(f"annotask_{tool}", arguments)
        text = "".join(block.text for block in result.content if isinstance(block, types.TextContent))
        if result.is_error:
            raise AnnotaskError("conflict", text)
        return jsonio.decode(text.encode())


def _chosen_fix(job: Job, task: Json, rounds: list[Json]) -> Fix | None:
    """The fix that the reviewer has just chosen. None if the task is in progress for another reason."""
    if [round_.get("outcome") for round_ in rounds[-2:]] != ["needs_info", None]:
        return None
    exchange = (task.get("agent_feedback") or [{}])[-1]
    answers = [answer["value"] for answer in exchange.get("answers", []) if answer["id"] == _QUESTION_ID]
    return next((fix for fix in job.fixes if fix.label in answers), job.fixes[0]) if answers else None
