"""Code intel with 100,000 reported edits and 2,000 reviewed tasks."""

import json
import random
import time
from functools import partial
from pathlib import Path

from annotask_jupyter.core.models import now_ms
from annotask_jupyter.insights.code_intel.log import FILE, iso
from annotask_jupyter.review.history import History, Step, StoredRound
from annotask_jupyter.workflows.session import Session
from bench.servers import running, task_id
from bench.timing import Work, medians, report

INTEL = "/__annotask/api/code-intel"
EDITS, TASKS, FILES = 100_000, 2000, 3000


def seed(store: Path, edits: int = EDITS, tasks: int = TASKS) -> None:
    noise, start = random.Random(1), now_ms() - edits * 60_000

    def some_file() -> str:
        number = int(FILES * noise.random() ** 3)
        return f"src/part{number % 40}/file{number}.py"

    with (store / FILE).open("w") as log:
        for index in range(edits):
            event = {"ts": iso(start + index * 60_000), "sessionId": f"s{index // 20}", "tool": "Edit"}
            print(json.dumps(event | dict.fromkeys(("file", "path"), some_file())), file=log)
    for folder in ("reviews", "archive"):
        (store / folder).mkdir(exist_ok=True)
    for index in range(tasks):
        key, at = task_id(50_000 + index), start + index * 3_000_000
        steps = [Step(path=some_file(), before=None, after=None) for _ in range(4)]
        round_ = StoredRound(number=1, startedAt=at, endedAt=at + 1, outcome="review", steps=steps)
        (store / "reviews" / f"{key}.json").write_text(History(rounds=[round_]).model_dump_json())
        decisions = [{"action": "accepted", "by": {"role": "user"}, "at": at + 2}]
        task = {"id": key, "status": "accepted", "archivedAt": at + 2, "decisions": decisions}
        (store / "archive" / f"{key}.json").write_text(json.dumps(task))


def run() -> None:
    with running(1) as server:
        seed(server.root / ".annotask")
        summary = partial(server.request, "GET", f"{INTEL}?files=120")
        edit = {"tool_name": "Edit", "tool_input": {"file_path": "a.py"}}
        record = partial(server.request, "POST", f"{INTEL}/events", edit)

        def timed_summary() -> float:
            start = time.perf_counter()
            summary()
            return time.perf_counter() - start

        def after_an_edit() -> float:
            record()
            return timed_summary()

        report("Code intel, the first time: 100,000 edits and 2,000 tasks", 1000 * timed_summary())
        (whole_log,) = medians(partial(server.request, "GET", f"{INTEL}/events"), repeats=5)
        session = Session(server.root)
        summaries: dict[str, Work] = {"again": summary, "after an edit": after_an_edit}
        for name, work in summaries.items():
            report(
                f"Code intel {name}, against fetching the whole log", medians(work, repeats=10)[0], whole_log
            )
        others: dict[str, Work] = {
            "A file's tasks and partners": partial(
                server.request, "GET", f"{INTEL}/file?path=src/part0/file0.py"
            ),
            "Code intel from Python": partial(session.call, "intel.summary"),
            "Recording an edit": record,
        }
        for name, other in others.items():
            report(name, medians(other, repeats=10)[0])
        session.close()
