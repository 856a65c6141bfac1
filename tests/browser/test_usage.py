import json
import time

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.studio import FIXED, HOME, TYPO


def report(studio, task, provider, **usage):
    body = {"role": "assistant", "content": "Done", "providerId": provider, "usage": usage}
    studio.user.post(f"tasks/{task['id']}/messages", json=body).raise_for_status()


def test_the_usage_page_follows_the_ledger_and_reads_by_keyboard(studio, page):
    studio.open_shell(page="activity", tab="Runs")
    expect(page.get_by_text("No tokens used yet")).to_be_visible()
    old = {"ts": int(time.time() - 40 * 86_400) * 1000, "scope": "init", "inputTokens": 7, "outputTokens": 1}
    (studio.root / ".annotask/usage.jsonl").write_text(json.dumps(old) + "\nnot an entry\n")
    expect(page.get_by_text("No tokens used in the last 30 days")).to_be_visible()
    expect(page.get_by_text("Not counted: 1 line")).to_be_visible()

    task = studio.create("Make the <b>title</b> bold")
    report(studio, task, "claude-local", inputTokens=1200, outputTokens=300, cacheReadTokens=45_000)
    providers = page.get_by_role("table", name="Tokens by provider").locator("tbody tr")
    expect(providers.locator("th, [data-figure]")).to_have_text(
        ["Claude Code", "1,200", "300", "45,000", "0"]
    )
    chart = page.get_by_role("slider", name="Tokens by day")
    expect(chart.locator("rect[data-series]")).to_have_count(3)
    expect(page.locator(".at-usage-readout")).to_contain_text("Cache read 45,000")

    studio.button("All").click()
    tasks = page.get_by_role("table", name="Tokens by task").locator("tbody th")
    expect(tasks).to_have_text([task["description"], "Setting up the project"])
    chart.press("Home")
    expect(page.locator(".at-usage-readout")).to_contain_text("Input 7")
    chart.press("ArrowRight")
    expect(page.locator(".at-usage-readout")).to_contain_text("Input 0")
    tasks.get_by_role("button").click()
    expect(page.locator(".at-detail")).to_contain_text("Make the")


def test_the_review_card_shows_the_check_and_runs_it_again(studio, page, tmp_path):
    command = (
        f"until [ -e '{tmp_path}/go' ]; do sleep 0.02; done; echo '<b>1 failed</b>'; grep -q Hike {HOME}.txt"
    )
    (studio.root / f"{HOME}.txt").touch()
    studio.user.patch("agent/settings", json={"changes": {"checkCommand": command}}).raise_for_status()
    task = studio.create("Fix the typo", file=HOME)
    studio.do(task, (HOME, TYPO, FIXED))
    studio.open_shell(task=task["id"])
    check = page.get_by_role("region", name="Check", exact=True)
    expect(check).to_contain_text("Check running")
    (tmp_path / "go").touch()
    expect(check).to_contain_text("Check failed")
    expect(check.locator("pre")).to_have_text("<b>1 failed</b>")

    (studio.root / f"{HOME}.txt").write_text("Hike")
    page.reload()
    expect(check).to_contain_text("Check failed, but the files have changed since")
    studio.button("Run again").click()
    expect(check.locator("strong")).to_have_text("Check passed")


@pytest.mark.full
def test_usage_is_a_tab_of_the_workbench_in_a_notebook(studio, page):
    report(studio, studio.create("Fix it"), "openai", inputTokens=1234, outputTokens=5)
    cell = nbformat.v4.new_code_cell("import annotask_jupyter as a\na.Workbench()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), studio.root / "usage.ipynb")
    studio.open_lab("/usage.ipynb")
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    page.locator(".jp-OutputArea").get_by_role("tab", name="Usage").click()
    page.locator(".jp-OutputArea").get_by_role("tab", name="Runs").click()
    expect(page.get_by_role("table", name="Tokens by task")).to_contain_text("1,234")
    expect(page.locator(".at-usage-chart rect[data-series]")).to_have_count(2)
