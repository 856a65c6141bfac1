from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible
from tests.insights.agent_logs import append, said


def test_the_calendar_shows_a_projects_logs_and_a_day_is_chosen_by_keyboard(
    studio, page, scratch_home, request
):
    studio.open_shell(page="activity", tab="Tokens")
    studio.button("This project").click()
    expect(page.get_by_text("No tokens in this scope and period")).to_be_visible()

    def on(back, output, model):
        at = (datetime.now(UTC) - timedelta(back)).isoformat()
        return said(f"m{back}", output, at=at, cwd=studio.root, model=model)

    log = scratch_home / ".claude/projects/calendar/s1.jsonl"
    append(log, on(0, 1, "opus"), on(7, 890, "<b>haiku"), on(500, 2, "opus"), b"damaged\n")
    request.addfinalizer(log.unlink)
    studio.button("Read the logs again").click()
    models = page.get_by_role("table", name="Tokens by model").locator("tbody th")
    expect(models).to_have_text(["opus", "<b>haiku"])
    expect(page.get_by_role("group", name="Peak day")).to_contain_text("2K")
    expect(page.get_by_text("1 row with damage")).to_be_visible()

    calendar = page.get_by_role("slider", name="Calendar of tokens")
    calendar.press("ArrowLeft")
    expect(page.locator(".at-calendar-readout")).to_contain_text("2,000 tokens in 1 session")
    calendar.press("Enter")
    expect(models).to_have_text(["<b>haiku"])
    calendar.press("Home")
    expect(page.locator(".at-calendar-readout")).to_contain_text("1,112 tokens")
    expect(calendar.locator("rect:not([data-level='0'])")).to_have_count(1)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert_accessible(page)


@pytest.mark.full
def test_it_goes_on_looking_for_messages_after_a_request_fails(studio, page, scratch_home, request):
    page.clock.install()
    studio.open_shell(page="activity", tab="Tokens")
    studio.button("This project").click()
    expect(page.get_by_text("No tokens in this scope and period")).to_be_visible()
    page.route("**/usage-heatmap*", lambda route: route.fulfill(status=500), times=1)
    page.clock.fast_forward(15_000)
    expect(page.get_by_text("The logs cannot be read")).to_be_visible()
    log = append(scratch_home / ".claude/projects/later/s1.jsonl", said("later", cwd=studio.root))
    request.addfinalizer(log.unlink)
    page.clock.fast_forward(15_000)
    expect(page.get_by_role("group", name="Peak day")).to_be_visible()
