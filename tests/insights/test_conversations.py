from contextlib import closing

import nbformat
import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.insights.conversations import transcript
from annotask_jupyter.insights.conversations.transcripts import Transcripts
from annotask_jupyter.tasks.threads import Threads
from annotask_jupyter.terminals import records
from annotask_jupyter.terminals.model import Record
from annotask_jupyter.workflows.terminals.recording import Recorder
from tests.insights.agent_logs import codex_row, encoded
from tests.support.projects import refused
from tests.support.transcripts import row, talk


def record(desk, log, *rows, start="1", state="running", provider="claude-code", name="T"):
    """What the server hears when a terminal's agent logs these rows and stops."""
    with (desk.root / log).open("ab") as file:
        file.writelines(rows)
    recorder, emit = Recorder(desk.project), desk.project.events.emit
    shown = {"terminalId": "t", "tentacleId": "t", "tentacleName": name, "agentProvider": provider}
    emit("terminal-updated", {"snapshot": shown | {"startedAt": start, "lifecycleState": "running"}})
    emit("agent-hook", {"terminalId": "t", "payload": {"transcript_path": str(desk.root / log)}})
    emit("terminal-updated", {"snapshot": shown | {"startedAt": start, "lifecycleState": state}})
    recorder.close()
    return desk.user("conversations.get", session_id="t")


def said(conversation):
    return [turn["content"] for turn in conversation["turns"]]


def test_turns_are_kept_across_a_fork_a_reused_id_and_a_delete(desk):
    call = {"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": "ls"}}
    first = [
        row("user", "<command-name>/clear</command-name>"),
        row("user", "Use \x1b[31mghp_" + "A1" * 18),
        row("assistant", [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Yes"}, call]),
        row("user", [{"type": "tool_result", "content": "a.py"}]),
    ]
    record(desk, "a.jsonl", *first)
    kept = ["Use REDACTED", "Yes\n\n`[Bash: ls]`\n\nDone"]
    assert said(record(desk, "a.jsonl", row("assistant", "Done"))) == kept
    assert said(record(desk, "fork.jsonl", *first, row("user", "Fork"), state="stopped")) == [*kept, "Fork"]
    reused = record(desk, "b.jsonl", row("user", "New"), start="2")
    assert said(reused) == [*kept, "Fork", "New"]
    assert [one["type"] for one in reused["events"]] == ["session_start", "session_end", "session_start"]

    desk.user("conversations.clear")
    assert desk.user("conversations.list") == []
    assert said(record(desk, "b.jsonl", row("user", "After"), start="2")) == ["After"]


def test_what_is_typed_while_claude_works_is_a_turn(desk):
    def queued(prompt):
        return row("attachment", None, repr(prompt), attachment={"type": "queued_command", "prompt": prompt})

    rows = [row("assistant", "Working"), queued("Use VAT"), queued("<task-notification>Done")]
    rows += [queued([{"type": "text", "text": "Like this"}, {"type": "image"}]), row("assistant", "Yes")]
    assert said(record(desk, "a.jsonl", *rows)) == ["Working", "Use VAT", "Like this\n\n[Image]", "Yes"]


def test_an_older_codex_log_gives_each_message_once(desk):
    rows = encoded(
        codex_row("response_item", type="message", role="user", content=[{"text": "Hi"}]),
        codex_row("event_msg", type="user_message", message="Hi"),
        codex_row(
            "response_item", type="function_call", name="shell", arguments='{"command":["ls","`pwd`"]}'
        ),
        codex_row("event_msg", type="agent_message", message="Done"),
        codex_row("event_msg", type="user_message", message="Hi") | {"timestamp": "2026-03-10T12:01:00Z"},
    )
    for log in ("a.jsonl", "fork.jsonl"):
        assert said(record(desk, log, rows, provider="codex")) == [
            "Hi",
            "``[shell: ls `pwd`]``\n\nDone",
            "Hi",
        ]


def test_bad_rows_are_skipped_and_counted_and_a_torn_one_waits(desk):
    last = row("user", "Late")
    bad = [b"{no\n", b"[]\n", row("novelty", "x"), row("user", "x" * 50_000_000, uuid="big")]
    read = record(desk, "a.jsonl", b"\xef\xbb\xbf" + row("user", "Hi"), b"\r\n", *bad, last[:20])
    assert (said(read), read["skippedRows"]) == (["Hi"], 4)
    read = record(desk, "a.jsonl", last[20:])
    assert (said(read), read["skippedRows"]) == (["Hi", "Late"], 4)


def test_what_was_logged_after_the_server_died_is_caught_up(desk):
    record(desk, "a.jsonl", row("user", "Hi"))
    with (desk.root / "a.jsonl").open("ab") as log:
        log.write(row("assistant", "Unheard") + b'{"half')
    names = dict.fromkeys(("terminalId", "tentacleId", "tentacleName", "folder", "createdAt"), "t")
    kinds = {"agentProvider": "claude-code", "workspaceMode": "shared", "permissionMode": "default"}
    with records.editing(desk.project) as known:
        known["t"] = Record(**names, **kinds, nameOrigin="user", lifecycleState="running", startedAt="1")
    with closing(Recorder(desk.project)) as recorder:
        recorder.catch_up()
    read = desk.user("conversations.get", session_id="t")
    assert (said(read), read["skippedRows"]) == (["Hi", "Unheard"], 1)
    assert read["events"][-1]["reason"] == "missing_process"


def test_search_takes_text_pages_and_covers_threads(desk, monkeypatch):
    monkeypatch.setattr(transcript, "_BLOCK_BYTES", 37)
    talk(desk.project, *(f"Straße {number}: a.*b\n CAFÉ a.*b" for number in range(30)), "axxb")
    task = desk.create("Fix the total")
    for content in ("One café", "None", "Two cafe\u0301s, café"):
        desk.project.service(Threads).append(task, {"role": "user", "content": content})

    def found(q, **options):
        return desk.user("conversations.search", q=q, **options)

    assert [hit["turnIndex"] for hit in found("A.*B café")["hits"]] == [*range(29, -1, -1)]
    page = found("a.*b", offset=10, limit=5)
    assert ([hit["turnIndex"] for hit in page["hits"]], page["nextOffset"]) == ([19, 18, 17, 16, 15], 15)
    assert [hit["match"] for hit in found("STRASSE 7:")["hits"]] == ["Straße 7:"]
    hits = [hit for hit in found("café")["hits"] if hit["taskId"]]
    assert [(hit["title"], hit["turnIndex"]) for hit in hits] == [("Fix the total", 2), ("Fix the total", 0)]
    assert found("role")["hits"] == []
    for name, fields in (
        ("search", {"q": " "}),
        ("search", {"q": "\u0301"}),
        ("get", {"session_id": "../x"}),
    ):
        with refused("validation_failed"):
            desk.user(f"conversations.{name}", **fields)
    with refused("conflict"):
        desk.user("conversations.delete", session_id=hits[0]["sessionId"])


@pytest.mark.parametrize(
    ("q", "matches"),
    [("ecole", ["École"]), ("RÉSUME", ["resumé"]), ("istanbul", ["İstanbul"]), ("a = b", []), ("か", [])],
)
def test_search_ignores_accents_but_not_marks_that_change_the_meaning(desk, q, matches):
    talk(desk.project, "Maße q\u0301\u0302 École, resume\u0301, İstanbul, a ≠ b, が", "Yes")
    assert [hit["match"] for hit in desk.user("conversations.search", q=q)["hits"]] == matches


def test_an_export_reads_as_it_was_typed(desk):
    answer = "$5 to $10, $a<b$\n\n`[Bash: cat <a | wc $X]`\n\nx | y\n-|-\n`a|<i>`"
    talk(desk.project, "__init__.py, a_b\n  2*3*4 `x*y`", answer)
    with desk.project.service(Transcripts).writing("terminal-1") as writer:
        writer.summary.taskId = "task-1"  # a terminal that works on a task is not its thread
    cells = desk.user("conversations.export", session_id="terminal-1", format="ipynb")["cells"]
    assert [cell["source"].split("\n\n")[1:] for cell in cells[1:]] == [
        ["\\_\\_init\\_\\_.py, a_b  \n&nbsp;&nbsp;2\\*3\\*4 `x*y`"],
        [r"\\$5 to \\$10, $a&lt;b$", "`[Bash: cat <a | wc $X]`", "x | y\n-|-\n`a|&lt;i>`"],
    ]


def test_a_damaged_transcript_is_named_and_hides_no_other(desk):
    for terminal in "ab":
        talk(desk.project, "Hello", "Hi", terminal=terminal)
    (desk.project.service(Transcripts).folder / "a/state.json").write_text("{")
    found = desk.user("conversations.search", q="hello")
    assert [hit["sessionId"] for hit in found["hits"]] == ["b"]
    assert "state.json is damaged" in found["problems"][0]


def test_exports_keep_text_as_text_and_python_as_cells(desk):
    talk(desk.project, "<img src=x> ![a](b) `<i>`", "So:\n```python\nx = 1 < 2\n```\nAnd\n```\nopen")
    with Workbench(desk.root) as wb:
        (summary,) = wb.conversations.list()
        text = wb.conversations.export(summary, desk.root / "a.md").read_text()
        notebook = nbformat.read(wb.conversations.export(summary, desk.root / "a.ipynb"), 4)
        assert "<img" not in wb.conversations.get(summary)._repr_html_()
        with refused("conflict"):
            wb.conversations.export(summary, desk.root / "a.md")
        (hit,) = wb.conversations.search("IMG SRC")
        wb.conversations.delete(hit)
        assert wb.conversations.list() == []
    assert "## User\n\n&lt;img src=x> !\\[a](b) `<i>`\n\n## Assistant" in text
    assert text.endswith("```\nopen\n```\n")
    nbformat.validate(notebook)
    assert [cell.source for cell in notebook.cells if cell.cell_type == "code"] == ["x = 1 < 2"]


@pytest.mark.full
@pytest.mark.parametrize("program", ["claude", "codex"])
def test_a_real_agent_is_recorded_across_a_resume(program):
    from tests.agents.model import Reply
    from tests.terminals.agents import agent_server

    with agent_server() as served, served.project(program) as crew:
        crew.model.script(Reply(["Let me see."], calls=crew.asks.command("ls").calls), "Done.", "Again.")
        terminal = crew.start(initialPrompt="Look")
        if program == "codex":
            crew.trust(terminal)

        def ends_with(text):
            turns = crew.user.get(f"conversations/{terminal}").json().get("turns")
            return turns and turns[-1]["content"].endswith(text) and [turn["content"] for turn in turns]

        crew.wait(terminal, lambda: ends_with("Done."), "the answer")
        crew.post(terminal, "stop")
        crew.send(terminal, "More")
        crew.post(terminal, "resume")
        tool = "Bash" if program == "claude" else "exec_command"
        assert crew.wait(terminal, lambda: ends_with("Again."), "the second answer") == [
            *("Look", f"Let me see.\n\n`[{tool}: ls]`\n\nDone."),
            *("[Channel message from user]: More", "Again."),
        ]


def test_a_token_saved_in_settings_is_not_kept(desk):
    desk.user("monitor.configure", credentials={"bearerToken": "battery-staple"}, validateCredentials=False)
    assert said(record(desk, "a.jsonl", row("user", "Try battery-staple"))) == ["Try REDACTED"]


def test_a_saved_token_is_not_kept_in_a_title_that_came_from_a_prompt(desk):
    desk.user("monitor.configure", credentials={"bearerToken": "battery-staple"}, validateCredentials=False)
    assert record(desk, "a.jsonl", row("user", "Hi"), name="Try battery-staple")["title"] == "Try REDACTED"
