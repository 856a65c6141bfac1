import json
import subprocess
import tracemalloc
from contextlib import closing
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.agents.clis import status_line
from annotask_jupyter.insights.limits import codex
from annotask_jupyter.insights.limits.claude import Keeper, StatusLine
from tests.support.limits import claude_run, codex_log, codex_row, iso, soon
from tests.support.projects import Desk, tree

RESET = soon(86_400)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "my hôme").mkdir()
    for name in ("CODEX_HOME", "CLAUDE_CONFIG_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(folder))
    return folder


def saved(desk):
    desk.project.service(Keeper).close()
    return desk.user("limits.claude")


def status(waited, used, session="a", reset=RESET):
    windows = {"five_hour": {"used_percentage": used, "resets_at": reset}}
    return {"session_id": session, "cost": {"total_api_duration_ms": waited}, "rate_limits": windows}


def test_with_no_figure_each_source_says_why_and_nothing_is_written(desk, home):
    for name, why in {
        "claude": "reported no limits yet",
        "claude_cli": "reported no limits yet",
        "claude_oauth": "saved login",
        "codex": "has no sessions in",
    }.items():
        found = desk.user(f"limits.{name}")
        assert (found["status"], found["source"], found["primaryUsedPercent"]) == (
            "unavailable",
            "none",
            None,
        )
        assert why in found["message"]
    assert tree(home) == tree(desk.root, skipped=()) == {}


def test_a_redraw_does_not_make_an_old_figure_new(desk):
    idle, busy, heard = StatusLine(desk.project), StatusLine(desk.project), []
    desk.project.events.subscribe(lambda name, data: heard.append(name))
    idle.hear("status", status(50, 10))
    busy.hear("status", status(70, 35.5))
    first = saved(desk)
    assert (first["status"], first["source"], first["primaryUsedPercent"]) == ("ok", "status-line", 35.5)
    assert "limits:updated" in heard

    # A redraw, /clear, and /resume of a session that had waited longer.
    for again in (status(50, 10), status(0, 10, "b"), status(900, 10, "c")):
        idle.hear("status", again)
    assert saved(desk) == first

    busy.hear("status", status(95, 35.5))
    assert datetime.fromisoformat(saved(desk)["fetchedAt"]) > datetime.fromisoformat(first["fetchedAt"])


@pytest.mark.parametrize("used", [None, "most", -1, [], float("nan")])
def test_a_figure_that_makes_no_sense_is_left_out(desk, used):
    line = StatusLine(desk.project)
    for nonsense in (status(1, used), status(2, 5, reset=1e300), {}, {"rate_limits": [], "cost": 1}):
        line.hear("status", nonsense)
    assert saved(desk)["windows"] == []


def test_figures_hold_for_all_projects_of_a_login_until_their_window_ends(desk, tmp_path, monkeypatch):
    claude_run(desk.project, five_hour=(0.9, soon(-5)), seven_day=(0.07, week := soon(9000)), other=(1, 1))
    found = saved(desk)
    assert (found["primaryUsedPercent"], found["primaryResetAt"]) == (None, None)
    assert (found["secondaryUsedPercent"], found["secondaryResetAt"]) == (7, iso(week))
    assert [(one["label"], one["hasReset"]) for one in found["windows"]] == [
        ("5 hours", True),
        ("Week", False),
    ]

    with closing(Desk(tmp_path)) as other:
        one_window = {"rateLimitType": "seven_day_sonnet", "utilization": 1.04, "resetsAt": week}
        other.project.events.emit("claude-limits", one_window)
        both = saved(other)
    assert (both["sonnetUsedPercent"], both["secondaryUsedPercent"]) == (100, 7)
    assert both["fetchedAt"] == found["fetchedAt"]
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "work login"))
    assert desk.user("limits.claude")["windows"] == []


def test_a_damaged_file_is_named_and_left(desk, home):
    claude_run(desk.project, five_hour=(0.9, soon(-5)))
    assert "have reset since" in saved(desk)["message"]
    (file,) = home.glob("annotask/claude-limits-*.json")
    file.write_text("{")
    claude_run(desk.project, five_hour=(0.1, soon()))
    found = saved(desk)
    assert (found["status"], str(file) in found["message"], file.read_text()) == ("error", True, "{")


def test_the_users_status_line_gets_the_same_input_and_the_nearest_setting_wins(desk, home, tmp_path):
    (scratch := tmp_path / "it's here").mkdir()
    turn = SimpleNamespace(folder=desk.root, scratch=scratch)
    given = b'{"cwd": "caf\xc3\xa9 %s $HOME \\n"}\n'

    def shown():
        command = status_line.setting(turn)["command"]
        assert "echo" not in command
        done = subprocess.run(["sh", "-c", command], input=given, capture_output=True)
        assert (scratch / "status").read_bytes() == b"status " + given.strip() + b"\x1e"
        return done.stdout, done.returncode

    def entry(command):
        return json.dumps({"statusLine": {"type": "command", "command": command}}, indent=1)

    assert shown() == (b"", 0)
    (home / "settings.json").write_text("\ufeff" + entry("cat # it's all"), newline="\r\n")
    assert shown() == (given, 0)
    desk.write(".claude/settings.json", entry("echo 'é'; exit 3"))
    desk.write(".claude/settings.local.json", "{ broken")
    assert shown() == ("é\n".encode(), 3)
    desk.write(".claude/settings.local.json", entry("echo local"))
    assert shown() == (b"local\n", 0)


def test_codex_gives_its_newest_row_with_the_rows_own_time(desk, home):
    then, reset = soon(-600), soon()
    credits = {"unlimited": False, "balance": "12.50"}
    newest = codex_row(then, 12.5, reset, credits=credits, plan_type="plus")
    codex_log(home, "a", codex_row(then - 50, 5), newest, changed=then)
    # Touched later, but with older figures, another allowance's, and none.
    others = codex_row(then + 9, 99, limit_id="spark"), codex_row(then + 9, 0, primary=None, secondary=None)
    codex_log(home, "b", codex_row(then - 900, 3), *others, json.dumps({"text": newest}) + "\n")
    wanted = {
        "status": "ok",
        "source": "session-log",
        "fetchedAt": iso(then),
        "planType": "plus",
        "skipped": 0,
        "primaryUsedPercent": 12.5,
        "primaryResetAt": iso(reset),
        "secondaryUsedPercent": 40,
        "creditsBalance": 12.5,
        "creditsUnlimited": False,
    }
    assert desk.user("limits.codex").items() >= wanted.items()
    codex_log(home, "b", codex_row(soon(0), 80, secondary=None))
    found = desk.user("limits.codex")
    assert (found["primaryUsedPercent"], found["secondaryUsedPercent"]) == (80, None)


def test_rows_that_are_torn_unknown_or_huge_are_skipped_and_counted(desk, home):
    good, later = codex_row(soon(-60), 21), codex_row(soon(0), 99)
    huge = later.replace('"info": null', f'"info": "{"x" * 50_000_000}"')
    unknown = later.replace("token_count", "something_new")
    log = codex_log(home, "a", "\ufeff" + good.replace("\n", "\r\n"), "\n", huge, unknown, later[:-40])
    desk.user("limits.claude")
    tracemalloc.start()
    found = desk.user("limits.codex")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found["primaryUsedPercent"], found["skipped"], peak < 10_000_000) == (21, 3, True)
    codex_log(home, "a", later[-40:])
    assert desk.user("limits.codex")["primaryUsedPercent"] == 99
    log.unlink()
    assert desk.user("limits.codex")["status"] == "unavailable"


def test_a_row_is_found_wherever_a_block_ends(home, monkeypatch):
    codex_log(home, "a", codex_row(soon(0), 21, secondary=None))
    for size in range(1, 120):
        monkeypatch.setattr(codex, "_BLOCK_BYTES", size)
        assert codex.CodexLogs(None).read().primaryUsedPercent == 21


def test_a_window_with_no_reset_time_ends_after_its_length(desk, home):
    window = {"used_percent": 50, "window_minutes": 90}
    codex_log(home, "a", codex_row(soon(-5500), 0, primary=window, secondary=None))
    found = desk.user("limits.codex")
    assert (found["status"], found["windows"][0]["label"]) == ("unavailable", "90 min")
    assert datetime.fromisoformat(found["fetchedAt"]) <= datetime.now(UTC)


def test_python_shows_both_plans(root, home):
    codex_log(home, "a", codex_row(soon(0), 12.5))
    limits = Workbench(root).limits
    assert limits.codex().primaryUsedPercent == 12.5
    assert "Codex limits: 5 hours 12.5%, Week 40%" in repr(limits)
    assert "reported no limits yet" in limits._repr_html_()
    assert ">12.5%<" in limits._repr_html_()
