import threading
from codecs import BOM_UTF8
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.insights.logs import index, readers
from annotask_jupyter.insights.logs.folders import log_folders
from annotask_jupyter.widgets import UsagePanel
from tests.insights.agent_logs import append, codex_row, codex_usage, counted, encoded, said
from tests.support.projects import Desk, refused
from tests.support.server import wait_for


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def log(home):
    return home / ".claude/projects/-shop/s1.jsonl"


def output(desk, **options):
    return desk.user("usage.heatmap", **options)["totals"]["outputTokens"]


def skipped(desk):
    return {kind: count for kind, count in desk.user("usage.heatmap")["skipped"].items() if count}


def test_no_logs_give_an_empty_answer_and_create_nothing(desk, home):
    found = desk.user("usage.heatmap")
    assert (found["days"], found["projects"], found["models"], found["peakDate"]) == ([], [], [], None)
    assert not home.exists()
    assert list(desk.root.iterdir()) == []
    with refused("validation_failed", "scope"):
        output(desk, scope="mine")
    with refused("validation_failed", "timeZone"):
        output(desk, timeZone="Paris")
    with refused("forbidden", "reviewer"):
        desk.agent("usage.heatmap")


@pytest.mark.parametrize("in_processes", [False, True])
def test_a_message_counts_once_at_its_highest_figures(desk, log, monkeypatch, in_processes):
    if in_processes:
        monkeypatch.setattr(readers, "BYTES_PER_PROCESS", 1)
        monkeypatch.setattr(readers, "read", None)
    sums = {"type": "cost-state", "usage": {"output_tokens": 999}}
    append(log, said("a", 1), said("a", 7), said("a", 3), sums, said("error", model="<synthetic>"))
    append(log.with_name("fork.jsonl"), said("a", 2, session="fork") | {"requestSessionId": "s1"})
    append(log.parent / "s1/subagents/agent-1.jsonl", said("a", 9), said("b", 20, model="haiku"))
    [day] = desk.user("usage.heatmap")["days"]
    assert (day["date"], day["totalTokens"], day["sessions"], day["messages"]) == ("2026-03-10", 2249, 1, 2)
    assert day["models"] == [{"key": "haiku", "tokens": 1130}, {"key": "opus", "tokens": 1119}]
    assert day["projects"] == [{"key": "/shop", "tokens": 2249}]


@pytest.mark.parametrize("with_records", [False, True])
def test_codex_counters_are_not_summed_nor_counted_again_in_a_fork(desk, home, with_records):
    def request(number):
        record = codex_row("token_usage_record", response_id=f"r{number}", usage=codex_usage(1))
        return [record] * with_records + [counted(number), counted(number)]

    meta, turn = codex_row("session_meta", id="t1", cwd="/shop"), codex_row("turn_context", model="gpt")
    append(home / ".codex/archived_sessions/1.jsonl", meta, turn, *request(1), *request(2))
    own = codex_row("session_meta", id="t2", forked_from_id="t1", cwd="/shop")
    fork = append(home / ".codex/sessions/2026/2.jsonl", own, meta, turn, counted(1), counted(2))
    assert output(desk) == 2
    append(fork, *request(3))
    found = desk.user("usage.heatmap")
    assert list(found["totals"].values()) == [153, 60, 3, 90, 0, 3]
    assert (found["models"], found["projects"], found["sessions"]) == (["gpt"], ["/shop"], 2)


def test_logs_that_grow_are_read_onward_and_others_afresh(desk, log):
    append(log, said("a", 1), {"type": "user", "text": "x" * 5000})
    assert output(desk) == 1
    # A change this far back shows only if the start is read again.
    log.write_bytes(
        log.read_bytes().replace(b'"output_tokens":1', b'"output_tokens":2') + encoded(said("b", 10))
    )
    assert output(desk) == 11
    log.write_bytes(encoded(said("c", 100, text="y" * 9000)))
    fork = append(log.with_name("fork.jsonl"), said("c", 100), said("d", 1000))
    assert output(desk) == 1100
    fork.unlink()
    assert output(desk) == 100
    log.unlink()
    assert desk.user("usage.heatmap")["days"] == []


def test_bad_rows_are_skipped_and_counted(desk, log):
    half = encoded(said("last", 100))
    bad = [
        b"not json\n",
        b"[1]\n",
        said("minus", -1),
        said("when", at="soon"),
        said("late", at="9999-12-31T23:59:59Z"),
    ]
    append(
        log,
        said("a", 1),
        *bad,
        {"type": "new"},
        said("huge", text="x" * 50_000_000),
        said("b", 10),
        half[:40],
    )
    assert output(desk) == 11
    assert skipped(desk) == {"damaged": 5, "unknown": 1, "oversized": 1, "unfinished": 1}
    for part in (half[40:-1], b"\n"):
        append(log, part)
        assert output(desk) == 111
        assert skipped(desk) == {"damaged": 5, "unknown": 1, "oversized": 1}


def test_a_log_reads_the_same_however_it_was_saved_and_whatever_it_quotes(desk, log):
    quoting = said("b", 10, text="x" * 900)
    quoting["message"] = {"type": "user"} | quoting["message"]
    rows = encoded(said("a", 1), b"\n", quoting, said("c", 100, text="cut \ud83d"))
    append(log.with_name("café 1.jsonl"), BOM_UTF8 + rows.replace(b"\n", b"\r\n"))
    (log.parent / "circle").symlink_to(log.parent)
    assert (output(desk), skipped(desk)) == (111, {})


def test_a_project_has_its_subfolders_and_worktrees_but_not_its_neighbours(desk, log, tmp_path):
    desk.git("init")
    desk.git("commit", "--allow-empty", "-m", "First")
    desk.git("worktree", "add", str(tmp_path / "elsewhere"))
    ours = [
        desk.root,
        desk.root / "src",
        tmp_path / "elsewhere/src",
        desk.project.private / "worktrees/removed",
    ]
    append(log, *(said(str(cwd), 1, cwd=cwd) for cwd in ours), said("other", 10, cwd=f"{desk.root}-2"))
    assert (output(desk, scope="project"), output(desk)) == (4, 14)
    assert desk.user("usage.heatmap")["projects"] == [str(desk.root), f"{desk.root}-2"]


def test_days_follow_the_time_zone_with_their_peak_and_streak(desk, log):
    append(log, said("late", at="2020-03-10T18:20:00Z"))
    for zone, date in (
        (None, "2020-03-10"),
        ("Asia/Kolkata", "2020-03-10"),
        ("Asia/Kathmandu", "2020-03-11"),
    ):
        assert desk.user("usage.heatmap", timeZone=zone)["peakDate"] == date
    now = datetime.now(UTC)
    append(
        log,
        *(said(f"m{back}", 10 * back, at=(now - timedelta(back)).isoformat()) for back in (0, 1, 20, 21, 22)),
    )
    found = desk.user("usage.heatmap", days=7)
    assert (len(found["days"]), found["streak"], found["longestStreak"]) == (2, 2, 3)
    assert found["peakDate"] == found["days"][0]["date"]


def test_python_gives_frames_and_escapes_names(desk, log):
    with Workbench(desk.root) as wb:
        assert wb.usage.heatmap().to_frame("day").empty
        append(log, said("a", 1, model="<b>"), said("b", 10, cwd=desk.root))
        found = wb.usage.heatmap()
        assert sorted(found.to_frame().outputTokens) == [1, 10]
        assert list(found.to_frame("day").outputTokens) == [11]
        assert "&lt;b&gt;" in found._repr_html_()
    panel = UsagePanel(desk.root)
    assert list(panel.to_frame("model", scope="project").model) == ["opus"]
    panel.close()


def test_the_logs_are_read_on_a_thread_of_their_own(desk, log, monkeypatch):
    threads, read = [], readers.read
    monkeypatch.setattr(
        readers, "read", lambda *job: threads.append(threading.current_thread().name) or read(*job)
    )
    append(log, said("a"))
    assert output(desk) == output(desk, scope="all", days=3660) == 5
    assert threads == ["annotask-logs_0"]


def test_projects_with_one_host_read_the_logs_once(desk, log, tmp_path, monkeypatch):
    append(log, said("a"))
    (tmp_path / "other").mkdir()
    with closing(Desk(tmp_path / "other")) as other:
        other.project.host = desk.project
        assert output(desk, scope="all") == 5
        monkeypatch.delattr(readers, "read")
        assert output(other, scope="all") == 5


def test_a_new_process_reads_only_what_the_cache_lacks(desk, log, home, monkeypatch):
    def restarted():
        read.clear()
        found = index.LogIndex(log_folders())
        found.refresh()
        return sum(tally[1] for slot in found.slots.values() for tally in slot.values())

    monkeypatch.setenv("JUPYTER_DATA_DIR", str(home / "data"))
    monkeypatch.setattr(index, "UNSAVED_BYTES", 1)
    append(log, {"type": "user", "message": {"content": "private words"}}, said("a", 1))
    append(gone := log.with_name("gone.jsonl"), said("b", 20))
    append(log.with_name("same.jsonl"), said("c", 300))
    assert output(desk) == 321
    wait_for((cache := home / "data/annotask/agent-logs.cache").exists)
    assert b"private words" not in cache.read_bytes()

    read, plain = [], readers.read
    monkeypatch.setattr(readers, "read", lambda path, mark: read.append(path) or plain(path, mark))
    assert (restarted(), read) == (321, [])
    gone.unlink()
    append(log, said("d", 4000))
    assert (restarted(), read) == (4301, [str(log)])
    cache.write_bytes(cache.read_bytes()[:100])
    assert (restarted(), len(read)) == (4301, 2)
