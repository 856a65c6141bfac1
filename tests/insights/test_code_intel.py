import json
import random
from itertools import combinations

import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.insights.code_intel.analysis import MAX_COUPLED_FILES
from annotask_jupyter.insights.code_intel.log import FILE, iso
from annotask_jupyter.workflows.session import Session
from tests.support.projects import refused
from tests.support.server import failure
from tests.support.worktrees import done_in_worktree

LOG = f".annotask/{FILE}"


def line(path, session="one", days_ago=0, **more):
    ts = iso(now_ms() - days_ago * 86_400_000)
    return (
        json.dumps({"ts": ts, "sessionId": session, "tool": "Edit", "file": path, "path": path} | more) + "\n"
    )


def report(desk, path, session="one", **more):
    desk.agent(
        "intel.record", tool_name="Edit", tool_input={"file_path": str(path)}, session_id=session, **more
    )


def edits(desk, **options):
    return {file["path"]: file["edits"] for file in desk.user("intel.summary", **options)["files"]}


def rates(desk, group):
    return {row["name"]: (row["firstAttempt"], row["judged"]) for row in desk.user("intel.summary")[group]}


def pairs(found):
    return [tuple(pair.values()) for pair in found["coupling"]]


def test_reading_makes_no_store(desk):
    assert desk.user("intel.summary")["isEmpty"]
    assert desk.user("intel.events") == {"events": [], "total": 0, "skipped": 0}
    assert desk.user("intel.file", path="a.py")["tasks"] == []
    assert not list(desk.root.iterdir())


def test_the_routes_have_octogents_shapes(site):
    def post(headers=None, **body):
        return site.agent.post("code-intel/events", json=body, headers=headers)

    inside = str(site.desk.root / "src/é a.py")
    for headers, fields in [
        ({"X-Octogent-Session": "terminal-9"}, {"session_id": "own", "tool_input": {"file_path": inside}}),
        (None, {"session_id": "own", "tool_input": {"notebook_path": "./b.ipynb"}}),
        (None, {"tool_input": {"file_path": "../elsewhere.py"}}),
    ]:
        assert post(headers, tool_name="Edit", **fields).json() == {"ok": True}
    for nothing in (None, {}, {"file_path": " "}, {"file_path": 3}):
        assert post(tool_name="Bash", tool_input=nothing).json() == {"ok": True, "skipped": True}
    for bad in ("a\0b", "a" * 5000):
        assert failure(post(tool_input={"file_path": bad}))[:2] == (400, "validation_failed")
    assert post(tool_input={"file_path": "a", "content": "x" * 2**20}).status_code == 413

    events = site.user.get("code-intel/events").json()["events"]
    assert [(one["sessionId"], one["tool"], one["file"], one.get("path")) for one in events] == [
        ("terminal-9", "Edit", inside, "src/é a.py"),
        ("own", "Edit", "./b.ipynb", "b.ipynb"),
        ("unknown", "Edit", "../elsewhere.py", None),
    ]
    assert site.desk.user("intel.events", limit=1) == {"events": events[-1:], "total": 3, "skipped": 0}
    found = site.user.get("code-intel").json()
    assert (found["edits"], found["outside"]) == (2, 1)
    with refused("validation_failed", "outside the project"):
        site.desk.user("intel.file", path="../elsewhere.py")


def test_each_round_counts_once_for_a_file_and_leads_to_its_task(desk):
    task = desk.create("Fix the title\nIt is wrong.")
    with desk.round(task):
        for text in "123":
            desk.write("a.py", text)
            report(desk, desk.root / "a.py")
        desk.write("by a script.py", "")
        assert edits(desk) == {"a.py": 3}
    assert edits(desk) == {"a.py": 1, "by a script.py": 1}
    desk.deny(task)
    with desk.round(task):
        desk.write("a.py", "4")
    desk.accept(task)
    report(desk, "a.py")
    found = desk.user("intel.file", path="./a.py")
    assert (found["edits"], found["exists"]) == (3, True)
    assert [(one["id"], one["title"], one["archived"], one["edits"]) for one in found["tasks"]] == [
        (task, "Fix the title", True, 2)
    ]
    of_rounds = [one for one in desk.user("intel.events")["events"] if one["tool"] == "review-round"]
    assert [(one["sessionId"], one["file"]) for one in of_rounds] == [
        (task, path) for path in ("a.py", "by a script.py", "a.py")
    ]
    desk.user("tasks.delete", task_id=task)
    assert (desk.user("intel.file", path="a.py")["tasks"], rates(desk, "byType")) == ([], {})


def test_a_round_does_not_stand_for_edits_made_elsewhere_meanwhile(desk):
    with desk.round(task := desk.create()):
        desk.write("a.py", "")
        whose = [{"taskId": task, "worktreeId": "own"}, {"taskId": "task-other"}, {"worktreeId": "apart"}]
        desk.write(LOG, "".join(line("a.py", **fields) for fields in whose))
    assert edits(desk) == {"a.py": 3}


def test_a_change_of_unknown_author_is_no_tasks(desk):
    with desk.round(desk.create()), desk.round(desk.create()):
        desk.write("a.py", "whose?")
    assert edits(desk) == {}


def test_a_task_in_a_worktree_counts_once_before_and_after_accept(desk):
    desk.write("a.txt", "old\n")
    desk.commit_all()
    task = done_in_worktree(desk, {"a.txt": "new\n"})
    assert edits(desk) == {"a.txt": 1}
    desk.accept(task)
    assert (edits(desk), rates(desk, "byType")) == ({"a.txt": 1}, {"annotation": (1, 1)})


def test_acceptance_at_the_first_attempt(desk):
    def attempt(task, agent, **end):
        session = Session(desk.root, Caller("agent", agent))
        session.call("tasks.update", task_id=task, status="in_progress")
        session.call("tasks.update", task_id=task, **end or {"status": "review"})
        session.close()

    at_once, asked, second, reopened, waiting, unwanted = (desk.create() for _ in range(6))
    style = desk.user("tasks.create", type="style_update", description="Bolder")["id"]
    attempt(at_once, "claude-code")
    attempt(asked, "Claude Code", questions=[{"id": "q", "text": "Which?"}])
    attempt(asked, "Claude Code")
    attempt(second, "Codex")
    desk.deny(second)
    attempt(second, "Claude Code")
    attempt(reopened, "Codex")
    attempt(waiting, "Codex")
    desk.deny(unwanted)
    attempt(style, "")
    for task in (at_once, asked, second, reopened, style):
        desk.accept(task)
    assert rates(desk, "byProvider") == {"Claude Code": (2, 2), "Codex": (1, 2), "Not named": (1, 1)}
    desk.user("tasks.reopen", task_id=reopened)
    assert rates(desk, "byProvider")["Codex"] == (0, 1)
    desk.deny(reopened)
    assert rates(desk, "byType") == {"annotation": (2, 4), "style_update": (1, 1)}


def test_coupling_periods_and_the_filter(desk):
    sweep = ["a.py", "c.py", *(f"bulk/{number}" for number in range(MAX_COUPLED_FILES))]
    sessions = {"1": ["a.py", "a.py", "B.py"], "2": ["a.py", "B.py", "c.py"], "unknown": ["a.py", "c.py"]}
    rows = [line(path, name) for name, paths in (sessions | {"sweep": sweep}).items() for path in paths]
    rows += [line(path, "1", agentSession="after clearing") for path in ("a.py", "d.py")]
    rows += [line(path, "old", days_ago=8) for path in ("a.py", "B.py")]
    desk.write(LOG, "".join(rows))
    assert pairs(desk.user("intel.summary")) == [("B.py", "a.py", 3, 4)]
    assert pairs(desk.user("intel.summary", days=7)) == [("B.py", "a.py", 2, 3)]
    assert pairs(desk.user("intel.file", path="a.py", pairs=2)) == [
        ("a.py", "B.py", 3, 4),
        ("a.py", "c.py", 1, 4),
    ]
    assert edits(desk, files=2) == {"a.py": 7, "B.py": 3}
    assert (edits(desk, match="b.PY"), edits(desk, match=".*")) == ({"B.py": 3}, {})


@pytest.mark.parametrize("limit", [0, 1, 7, 10_000])
def test_the_strongest_pairs_are_those_that_counting_all_of_them_gives(desk, limit):
    noise = random.Random(limit)
    sessions = [{f"{int(40 * noise.random() ** 2)}.py" for _ in range(5)} for _ in range(80)]
    desk.write(LOG, "".join(line(path, str(key)) for key, paths in enumerate(sessions) for path in paths))
    for match in ("", "3"):
        counted = [
            (
                a,
                b,
                sum({a, b} <= paths for paths in sessions),
                sum(bool({a, b} & paths) for paths in sessions),
            )
            for a, b in combinations(sorted(set().union(*sessions)), 2)
            if match in a + b
        ]
        expected = sorted((row for row in counted if row[2] > 1), key=lambda row: (-row[2], row[3]))
        assert pairs(desk.user("intel.summary", match=match, pairs=limit)) == expected[:limit]


def test_bad_lines_are_counted_and_an_edited_log_is_read_again(desk):
    bad = f'\n[]\n{line("a.py", ts="yesterday")}{line("a" * 17 * 2**20)}{{"ts": "20'
    desk.write(LOG, "\ufeff" + line("a.py").replace("\n", "\r\n") + bad)
    assert (edits(desk), desk.user("intel.summary")["skipped"]) == ({"a.py": 1}, 4)
    report(desk, "b.py")
    assert (edits(desk), desk.user("intel.events")["skipped"]) == ({"a.py": 1, "b.py": 1}, 4)
    desk.write(LOG, line("c.py"))
    assert edits(desk) == {"c.py": 1}
    desk.write(LOG, line("d.py") * 2)
    with desk.round(task := desk.create()):
        desk.write("e.py", "")
    desk.write(f".annotask/reviews/{task}.json", "{")
    assert (edits(desk), desk.user("intel.summary")["skipped"]) == ({"d.py": 2}, 1)


def test_from_python(desk):
    with Workbench(desk.root) as wb:
        assert wb.code_intel.to_frame("provider").empty
        with desk.round(task := desk.create("Make it <b>bold</b>")):
            desk.write("<i>.py", "")
        desk.accept(task)
        assert repr(wb.code_intel) == "<Code intel: 1 edits of 1 files, 1 of 1 accepted at once>"
        assert "&lt;i&gt;.py" in wb.code_intel._repr_html_()
        assert "&lt;b&gt;bold" in wb.code_intel.file("<i>.py")._repr_html_()
        assert [event.taskId for event in wb.code_intel.events()] == [task]
        assert wb.code_intel.to_frame()[["path", "edits", "tasks"]].values.tolist() == [["<i>.py", 1, 1]]
        assert wb.code_intel.to_frame("type")["share"].tolist() == [1.0]
        with refused("validation_failed", "by: must be one of"):
            wb.code_intel.to_frame("day")


def test_a_full_log_loses_its_older_half_and_the_figures_follow(desk, monkeypatch):
    desk.write(LOG, line("old.py") * 50 + line("new.py") * 50)
    assert edits(desk) == {"old.py": 50, "new.py": 50}
    monkeypatch.setattr("annotask_jupyter.insights.code_intel.log.MAX_BYTES", len(desk.read(LOG)))
    report(desk, "a.py")
    assert (edits(desk), desk.user("intel.summary")["skipped"]) == ({"new.py": 49, "a.py": 1}, 0)


def test_edits_that_come_one_by_one_add_up_as_they_do_when_read_at_once(desk):
    chance = random.Random(1)
    for _ in range(30):
        report(desk, f"{chance.randrange(5)}.py", session=str(chance.randrange(4)))
        followed = desk.user("intel.summary")
    fresh = Session(desk.root)
    assert followed["coupling"]
    assert followed == fresh.call("intel.summary")
    fresh.close()
