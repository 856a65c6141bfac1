"""What the tests of accessibility and performance findings share."""

from playwright.sync_api import expect

from tests.browser.designing import open_review
from tests.browser.studio import HOME

LEAD = '<p class="lead">'


def add_to_home(studio, markup):
    studio.edit(HOME, LEAD, f"{markup}{LEAD}")


def fix(studio, panel, title):
    row = panel.locator(".at-finding", has_text=title)
    row.get_by_role("button", name="Fix this").click()
    expect(row.get_by_role("button", name="Open task")).to_be_visible()
    return studio.get("tasks")["tasks"][-1]


def verdict_of(studio, task):
    return open_review(studio, task).get_by_role("region", name="Verdict")


def deny(studio, task):
    studio.user.patch(f"tasks/{task['id']}", json={"status": "denied", "feedback": "No"}).raise_for_status()
