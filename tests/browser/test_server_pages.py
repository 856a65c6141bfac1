"""Pages that a server renders: forms, lists, logins, and a page that is older than its template."""

import pytest
from playwright.sync_api import expect

from tests.browser.pointing import choose, drag, line_of, note_box, open_page, save, share_of
from tests.browser.studio import HOME

pytestmark = pytest.mark.full

PAGER = """<nav style="width: 200px; height: 40px; background: rgb(0, 200, 0)">Older</nav>\n"""
POSTS = """<h1>Posts</h1>
<main>
{% for post in ["Ridge", "Marsh", "Coast", "Moor"] %}
  <article style="height: 60px"><b>{{ post }}</b> <i>today</i></article>
{% endfor %}
</main>
<input type="submit" value="Send it">
"""


def test_a_button_that_is_an_input_has_its_label_and_an_outdated_page_is_not_exact(studio):
    open_page(studio, POSTS)
    task = studio.pin(studio.app.locator("input"), "Reword")
    assert (task["context"]["element_text"], task["precision"]) == ("Send it", "exact")

    studio.edit(HOME, "<h1>", "<h1>News</h1>\n<h1>")
    task = studio.pin(studio.app.locator("h1"), "Larger")
    assert task["precision"] == "approximate"
    assert "older version of this file" in task["precision_note"]


def test_a_region_round_part_of_a_wide_list_has_the_line_of_its_rows(studio, page):
    open_page(studio, POSTS)
    box = studio.app.locator("article").nth(1).bounding_box()
    choose(studio, "s", "region")
    drag(page, (box["x"] - 5, box["y"] - 5), (box["x"] + 200, box["y"] + 125))
    expect(note_box(page).get_by_text("approximate")).to_be_in_viewport(ratio=1)
    assert save(studio, "Closer together")["line"] == line_of(studio, "<article")


def test_the_after_picture_follows_a_target_that_has_partly_left_it(studio):
    open_page(studio, POSTS + PAGER)
    task = studio.pin(studio.app.locator("nav"), "Lower")
    studio.do(task, (HOME, "<nav", "<div style='height: 140px'></div><nav"))
    studio.row("Lower").click()
    before, after = (share_of(studio.picture(label), (0, 200, 0)) for label in ("Before", "After"))
    assert after == pytest.approx(before, rel=0.1)


def test_a_login_page_that_now_leads_elsewhere_asks_the_reviewer_to_log_out(studio, page):
    route = '@app.get("/login")\ndef login():\n    return "", 302, {"Location": "/"}\n\n\n@app.get("/")'
    studio.edit("app.py", '@app.get("/")', route)
    open_page(studio, POSTS)
    task = studio.create("Reword the button", file=HOME, line=3, route="/login")
    studio.do(task, (HOME, "Send it", "Log in"))
    studio.row("Reword the button").click()
    expect(page.get_by_role("figure", name="After")).to_contain_text("log out and try again")
