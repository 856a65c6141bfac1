import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotask_jupyter import Workbench
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.insights import lines
from annotask_jupyter.tasks.model import TokenUsage
from annotask_jupyter.workflows import spending
from tests.support.projects import Desk, refused

LEDGER = ".annotask/usage.jsonl"
DAY_MS = 86_400_000


def entry(tokens, ts=1_700_000_000_000, scope="task", **fields):
    return json.dumps({"ts": ts, "scope": scope, "inputTokens": tokens, "outputTokens": 1, **fields}) + "\n"


def spend(desk, tokens, scope="task", **fields):
    spending.record(desk.project, scope=scope, usage=TokenUsage(inputTokens=tokens), **fields)


def inputs(desk):
    """The input tokens by each of the three ways to read the ledger, which must agree."""
    found = {
        desk.user("usage.summary")["totals"]["inputTokens"],
        desk.user("usage.breakdown")["totals"]["inputTokens"],
        sum(one["inputTokens"] for one in desk.user("usage.recent", limit=500)["entries"]),
    }
    assert len(found) == 1
    return found.pop()


def test_reading_no_usage_makes_no_store(desk):
    summary = desk.user("usage.summary")
    assert (summary["firstAt"], summary["byProvider"], inputs(desk)) == (None, {}, 0)
    assert list(summary["byScope"]) == ["task", "init", "apply", "chat"]
    spend(desk, 0)
    assert list(desk.root.iterdir()) == []


def test_tokens_count_by_scope_provider_and_task_with_the_cache_apart(desk):
    task = desk.create()
    usage = TokenUsage(inputTokens=10, outputTokens=2, cacheReadTokens=300, cacheCreationTokens=40)
    spending.record(desk.project, scope="task", usage=usage, task_id=task, provider_id="anthropic", model="m")
    spending.record(desk.project, scope="init", usage=TokenUsage(inputTokens=5, estimated=True))
    summary, own = desk.user("usage.summary"), usage.model_dump() | {"turns": 1, "estimatedTurns": 0}
    assert summary["totals"] == own | {"inputTokens": 15, "turns": 2, "estimatedTurns": 1}
    assert summary["byScope"]["task"] == summary["byProvider"]["anthropic"] == own
    assert summary["byScope"]["init"] == summary["byProvider"]["unknown"]
    newest, oldest = desk.user("usage.recent")["entries"]
    assert (summary["firstAt"], summary["lastAt"]) == (oldest["ts"], newest["ts"])
    assert (oldest["taskId"], oldest["model"], newest["scope"]) == (task, "m", "init")
    assert desk.task(task)["tokenUsage"] == usage.model_dump() | {"turns": 1, "lastUpdated": oldest["ts"]}


def test_tokens_still_count_after_their_task_is_accepted_or_deleted(desk):
    accepted, deleted = desk.create("Kept"), desk.create("Gone")
    with desk.round(accepted):
        spend(desk, 1, task_id=accepted)
    desk.accept(accepted)
    desk.user("tasks.delete", task_id=deleted)
    spend(desk, 20, task_id=accepted)
    spend(desk, 300, task_id=deleted)
    assert desk.task(accepted)["tokenUsage"]["inputTokens"] == 21
    rows = desk.user("usage.breakdown")["byTask"]
    assert [(row["description"], row["inputTokens"]) for row in rows] == [(None, 300), ("Kept", 21)]
    top = desk.user("usage.breakdown", tasks=1)
    assert (top["byTask"], top["tasksLeftOut"]) == (rows[:1], 1)


def test_a_message_that_is_patched_as_it_streams_counts_once(desk):
    task = desk.create()
    first = {"inputTokens": 100, "outputTokens": 1}
    posted = desk.agent(
        "messages.post", task_id=task, role="assistant", content="", usage=first, providerId="x"
    )
    for _ in range(2):
        desk.agent("messages.patch", task_id=task, message_id=posted["id"], usage=first | {"outputTokens": 9})
    for counted in (desk.user("usage.summary")["byProvider"]["x"], desk.task(task)["tokenUsage"]):
        assert (counted["inputTokens"], counted["outputTokens"]) == (100, 9)


def test_totals_and_writes_read_no_earlier_entry_even_in_a_new_process(desk, monkeypatch):
    desk.write(LEDGER, entry(1) * 2000)
    desk.user("usage.summary")
    parsed, parse = [], lines.parse
    monkeypatch.setattr(lines, "parse", lambda line: parsed.append(line) or parse(line))
    fresh = Desk(desk.root)
    with monkeypatch.context() as patch:
        patch.delattr(lines, "begins_with")
        spend(fresh, 5)
        assert desk.user("usage.summary")["totals"]["inputTokens"] == 2005
    assert parsed == []
    desk.write(LEDGER, desk.read(LEDGER) + entry(7))
    assert fresh.user("usage.summary")["totals"]["inputTokens"] == 2012
    assert len(parsed) == 1
    assert len(desk.user("usage.recent", limit=9999)["entries"]) == 500


def test_outside_edits_are_followed(desk):
    spend(desk, 11)
    spend(desk, 200)
    assert inputs(desk) == 211
    desk.write(LEDGER, desk.read(LEDGER).replace('"inputTokens":11', '"inputTokens":122'))
    assert inputs(desk) == 322
    desk.write(LEDGER, desk.read(LEDGER).splitlines(keepends=True)[1])
    desk.write(".annotask/usage-totals.json", '{"scopes": {"task": [1]}')
    assert inputs(desk) == 200
    (desk.root / LEDGER).unlink()
    assert inputs(desk) == 0
    spend(desk, 3)
    assert inputs(desk) == 3


def test_bad_lines_are_skipped_counted_and_kept(desk):
    bad = [b"not json\n", b"[]\n", b"\xff\xfe\n", b"[" * 100_000 + b"\n", b'{"ts": 1, "sco']
    wrong = [entry(-1), entry("many"), entry(1, scope="other"), entry(1, ts=10**18), entry(float("nan"))]
    desk.write(LEDGER, written := "".join([entry(4), "\n", *wrong]).encode() + b"".join(bad))
    spend(desk, 30)
    assert (inputs(desk), desk.user("usage.summary")["skipped"]) == (34, 10)
    assert (desk.root / LEDGER).read_bytes().startswith(written)


@given(
    ending=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    mark=st.sampled_from(["", "\ufeff"]),
    cuts=st.lists(st.integers(0, 330), max_size=4),
)
def test_a_file_counts_the_same_however_it_is_saved_or_arrives(tmp_path_factory, ending, mark, cuts):
    desk = Desk(tmp_path_factory.mktemp("ledger"))
    data = (mark + ending.join(entry(10**power, model="é").strip() for power in range(4))).encode()
    for cut in sorted(cuts):
        desk.write(LEDGER, data[:cut])
        inputs(desk)
    desk.write(LEDGER, data)
    assert inputs(desk) == 1111
    spend(desk, 10_000)
    assert (inputs(desk), desk.user("usage.summary")["skipped"]) == (11_111, 0)


def test_days_begin_in_the_viewers_time_zone(desk):
    def at(*moment):
        return int(datetime(*moment, tzinfo=UTC).timestamp() * 1000)

    # Midnight in Kathmandu is 18:15 UTC, and New York's clocks go forward on this day.
    moments = [(2024, 3, 10, 4, 59), (2024, 3, 10, 18, 14), (2024, 3, 10, 18, 15), (2024, 3, 11, 4, 0)]
    desk.write(LEDGER, "".join(entry(10**power, at(*moment)) for power, moment in enumerate(moments)))

    def days(**period):
        return {row["day"][5:]: row["inputTokens"] for row in desk.user("usage.breakdown", **period)["byDay"]}

    assert days(timeZone="UTC") == {"03-10": 111, "03-11": 1000}
    assert days(timeZone="Asia/Katmandu") == {"03-10": 11, "03-11": 1100}
    assert days(timeZone="America/New_York") == {"03-09": 1, "03-10": 110, "03-11": 1000}
    desk.write(LEDGER, desk.read(LEDGER) + entry(2, now_ms() - 9 * DAY_MS) + entry(3, now_ms() - DAY_MS))
    assert list(days(days=7).values()) == [3]
    for zone in ("Mars/Olympus", "../UTC", "Europe", "a\0"):
        with refused("validation_failed", "timeZone"):
            days(timeZone=zone)


def test_python_gives_frames_and_tables(desk):
    with Workbench(desk.root) as wb:
        assert [len(wb.usage.to_frame(by)) for by in (None, "day", "provider", "task")] == [0] * 4
        assert "No tokens" in wb.usage._repr_html_()
        desk.write(LEDGER, entry(9))
        spend(desk, 1200, task_id=desk.create("<b>Bold</b>"), provider_id="openai")
        frame = wb.usage.to_frame()
        assert (list(frame.inputTokens), frame.ts[0].year, frame.cacheReadTokens.sum()) == (
            [9, 1200],
            2023,
            0,
        )
        assert list(wb.usage.to_frame(days=7, time_zone="Asia/Tokyo").providerId) == ["openai"]
        assert str(wb.usage.to_frame("day", time_zone="UTC").day[0].date()) == "2023-11-14"
        assert repr(wb.usage).startswith("<Usage: 1,209 input, 1 output")
        assert "&lt;b&gt;Bold" in wb.usage.breakdown()._repr_html_()
        assert wb.usage.recent(1)[0].providerId == "openai"
        with refused("validation_failed", "by: "):
            wb.usage.to_frame("week")
        assert list(wb.usage.to_frame("provider").providerId) == ["openai", "unknown"]


WRITER = """
import sys
from pathlib import Path
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.model import TokenUsage
from annotask_jupyter.workflows import spending
project = Project(Path.cwd())
for _ in range(40):
    spending.record(project, scope="task", usage=TokenUsage(inputTokens=1), task_id=sys.argv[1])
"""


@pytest.mark.full
def test_several_processes_write_at_once_and_the_cli_reads_the_sum(desk):
    task = desk.create()
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, task], cwd=desk.root) for _ in range(3)]
    while any(writer.poll() is None for writer in writers):
        assert desk.user("usage.breakdown")["skipped"] == 0
    command = [sys.executable, "-m", "annotask_jupyter.cli", "usage"]
    printed = json.loads(subprocess.run(command, cwd=desk.root, capture_output=True, check=True).stdout)
    assert printed["totals"]["turns"] == inputs(desk) == desk.task(task)["tokenUsage"]["inputTokens"] == 120
