from playwright.sync_api import expect

from tests.browser.designing import assert_accessible
from tests.browser.studio import FIXED, HOME, TYPO


def test_the_map_leads_from_a_file_to_its_tasks(studio, page):
    studio.open_shell(page="activity", tab="Code intel")
    expect(page.get_by_text("No edits yet")).to_be_visible()
    task = studio.create("Fix the <b>typo</b>", file=HOME)
    studio.do(task, (HOME, TYPO, FIXED))
    studio.user.patch(f"tasks/{task['id']}", json={"status": "accepted"}).raise_for_status()
    for session, file in [
        ("a", HOME),
        ("a", "app.py"),
        ("b", HOME),
        ("b", "app.py"),
        ("c", HOME),
        ("d", "<i>.py"),
    ]:
        body = {"tool_name": "Edit", "tool_input": {"file_path": file}, "session_id": session}
        studio.user.post("code-intel/events", json=body).raise_for_status()

    treemap = page.get_by_role("listbox", name="Edits by file")
    tiles = treemap.get_by_role("option")
    expect(tiles).to_have_text(["home.html 4", "app.py 2", "<i>.py 1"])
    two, one = (box["width"] * box["height"] for box in (tiles.nth(at).bounding_box() for at in (1, 2)))
    assert round(two / one, 1) == 2
    expect(page.get_by_role("table", name="Files that change together")).to_contain_text("2 of 4")
    expect(page.get_by_role("table", name="by task type")).to_contain_text("Annotation100%1 of 1")

    treemap.press("ArrowRight")
    chosen = page.get_by_role("region", name="The chosen file")
    expect(chosen.get_by_role("list", name="Changes with")).to_contain_text("app.py")
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert_accessible(page)
    page.get_by_title("Show only templates/").click()
    expect(tiles).to_have_count(1)
    chosen.get_by_role("button", name="Fix the <b>typo</b>").click()
    expect(page.locator(".at-detail")).to_contain_text("Accepted")
    expect(page.locator(".at-detail")).to_contain_text(FIXED)
