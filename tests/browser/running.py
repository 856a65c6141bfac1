"""What the tests and measures of runs share."""

import json

from playwright.sync_api import expect

from tests.agents.model import Call, Reply
from tests.browser.studio import FIXED, HOME, TYPO


def fix_typo(text=""):
    return Reply(text, [Call("edit_file", {"path": HOME, "old_text": TYPO, "new_text": FIXED})])


def write_thread(studio, task, count):
    lines = (
        json.dumps({"id": f"msg-{n}", "ts": n + 1, "role": "assistant", "content": f"Earlier words {n}."})
        for n in range(count)
    )
    file = studio.root / f".annotask/conversations/{task['id']}.jsonl"
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(f"{line}\n" for line in lines))


def messages(page):
    return page.get_by_role("log", name="Messages")


def expect_badge(page, text):
    expect(page.locator(".at-detail > header .at-badge")).to_have_text(text)
