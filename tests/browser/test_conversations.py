import re
from contextlib import closing

import nbformat
from playwright.sync_api import expect

from annotask_jupyter.core.project import Project
from tests.browser.designing import assert_accessible
from tests.support.transcripts import talk


def test_a_hit_opens_at_its_turn_and_the_conversation_is_exported_and_deleted(studio, page):
    texts = [f"Step **{number}**: <img src=x> check the total" for number in range(120)]
    texts[83] = "The rounding (a.*b) is wrong:\n```python\nround(total, 2)\n```"
    with closing(Project(studio.root)) as project:
        talk(project, *texts)
    exported = studio.user.get(
        "conversations/terminal-1/export", params={"format": "md", "project": studio.name}
    )
    assert (exported.headers["Content-Type"], exported.text[:10]) == (
        "text/markdown; charset=utf-8",
        "# Checkout",
    )
    studio.open_shell(page="conversations")
    page.get_by_role("searchbox").fill("ROUNDING (a.*b")
    page.get_by_role("button", name="The rounding").click()
    turns = page.get_by_role("group", name="Turns")
    expect(turns.locator("strong", has_text="81")).to_be_attached()
    expect(turns.get_by_text("Step **82**")).to_be_attached()
    expect(turns.locator("mark")).to_be_in_viewport()
    expect(page.get_by_text("Turns 51\N{EN DASH}100 of 120")).to_be_visible()
    expect(turns.locator("img")).to_have_count(0)
    assert_accessible(page)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 400, "height": 800})
    assert_accessible(page)

    studio.button("Export").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="As a notebook").click()
    cells = nbformat.read(download.value.path(), 4).cells
    assert [cell.source for cell in cells if cell.cell_type == "code"] == ["round(total, 2)"]
    studio.button("Delete this conversation").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    studio.button("Clear the filters").click()
    expect(page.get_by_text("No conversations yet")).to_be_visible()

    task = studio.user.post("tasks", json={"type": "annotation", "description": "Fix the tax"}).json()["id"]
    studio.user.post(f"tasks/{task}/messages", json={"role": "user", "content": "Use VAT"}).raise_for_status()
    expect(page.get_by_role("button", name="Fix the tax")).to_be_visible()
    page.get_by_role("searchbox").fill("THE TÀX")
    expect(page.get_by_text("1 result")).to_be_visible()
    page.get_by_role("searchbox").fill("vat")
    page.locator(".at-row mark").click()
    expect(turns.locator("mark")).to_have_text("VAT")
    studio.button("Open its task").click()
    expect(page).to_have_url(re.compile(task))
