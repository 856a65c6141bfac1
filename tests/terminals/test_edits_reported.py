"""What the real CLIs' hooks tell code intel."""

import pytest

pytestmark = pytest.mark.full


@pytest.mark.parametrize("program", ["claude", "opencode", "copilot"])
def test_edits_are_counted_and_reads_and_failures_are_not(served, program):
    with served.project(program) as crew:
        asks, old, new = crew.asks, crew.root / "old.txt", crew.root / "new.txt"
        old.write_text("one\n")
        crew.model.script(
            asks.read(old),
            asks.replace_line(old, "absent", "never"),
            asks.replace_line(old, "one", "two"),
            asks.create(new),
            "It is done.",
        )
        terminal = crew.start(initialPrompt="Change the files")
        if program == "copilot":
            crew.trust(terminal)

        def edits():
            return {one["path"]: one["edits"] for one in crew.user.get("code-intel").json()["files"]}

        def is_counted():
            if crew.state(terminal) == "waiting_for_permission":
                crew.answer(terminal)
            return "new.txt" in edits()

        crew.wait(terminal, is_counted, "the edits")
        assert (edits(), old.read_text()) == ({"old.txt": 1, "new.txt": 1}, "two\n")
