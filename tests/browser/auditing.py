"""What the tests of accessibility, error and performance findings share."""

from playwright.sync_api import expect

from tests.browser.designing import open_review
from tests.browser.studio import HOME

LEAD = '<p class="lead">'

# 10,000 errors a second, until `calm()` says how many there were.
# As events: Playwright would read each real console message, and be the slowest part.
STORM = """(_, isVaried) => {
    const began = performance.now();
    const word = () => (isVaried ? Math.random().toString(36).replace(/[^g-z]/g, 'x') : 'total');
    let sent = 0;
    const timer = setInterval(() => {
        for (const due = Math.min((performance.now() - began) * 10, sent + 2000); sent < due; sent++) {
            const error = new TypeError(`Row ${sent} has no ${word()}`);
            dispatchEvent(new ErrorEvent('error', { message: String(error), error }));
        }
    }, 10);
    window.calm = () => (clearInterval(timer), sent);
}"""


def add_to_home(studio, markup):
    studio.edit(HOME, LEAD, f"{markup}{LEAD}")


def row(panel, title):
    return panel.locator(".at-finding", has_text=title)


def fix(studio, panel, title):
    row(panel, title).get_by_role("button", name="Fix this").click()
    expect(row(panel, title).get_by_role("button", name="Open task")).to_be_visible()
    return studio.get("tasks")["tasks"][-1]


def verdict_of(studio, task):
    return open_review(studio, task).get_by_role("region", name="Verdict")


def deny(studio, task):
    studio.user.patch(f"tasks/{task['id']}", json={"status": "denied", "feedback": "No"}).raise_for_status()
