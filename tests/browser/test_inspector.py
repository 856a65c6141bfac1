import re

import pytest
from playwright.sync_api import expect

from tests.browser.designing import (
    VITE_CARD,
    VITE_STYLE,
    assert_accessible,
    open_review,
    open_tab,
    source_bytes,
    undo_exactly,
)
from tests.browser.inspecting import Inspector
from tests.browser.pointing import NESTED, open_page
from tests.browser.studio import CARD, FIXED, HOME, STYLE, TYPO
from tests.support.server import wait_for

SPEC = """{"version": "1.0", "framework": {"name": "flask", "styling": ["css"]},
"themes": [{"id": "light"}], "defaultTheme": "light",
"colors": [{"role": "accent", "cssVar": "--accent", "values": {"light": "#17565a"}}],
"spacing": [{"role": "md", "values": {"light": "12px"}}]}"""


def inspect(studio):
    (studio.root / ".annotask/design-spec.json").write_text(SPEC)
    studio.open_app()
    return Inspector(studio)


def reported(studio):
    return [(change["type"], change["after"]) for change in studio.get("report")["changes"]]


def saved(studio):
    return [entry["change"]["after"] for entry in studio.get("design-session")["entries"]]


def verdict_of(studio, task):
    return open_review(studio, task).get_by_role("region", name="Verdict")


def test_an_edit_in_a_loop_becomes_a_task_that_is_checked_and_undone(studio):
    inspector, badges = inspect(studio), studio.app.locator(".badge")
    inspector.select(badges.first, "span.badge")
    expect(inspector.panel).to_contain_text("An edit affects all 6.")
    expect(inspector.panel).to_contain_text(re.compile(r"Bound to data: .*trail\.level"))

    inspector.field("padding-left").click()
    studio.page.keyboard.type("24")
    expect(badges.last).to_have_css("padding-left", "24px")
    inspector.field("padding-left").press("Control+z")
    expect(badges.last).to_have_css("padding-left", "10px")
    studio.button("Redo the edit").click()
    studio.button("Pick a token for color").click()
    studio.page.get_by_role("dialog").get_by_role("button", name="accent").click()
    expect(badges.last).to_have_css("color", "rgb(23, 86, 90)")
    wait_for(lambda: reported(studio) == [("style_update", "24px"), ("style_update", "var(--accent)")])
    wait_for(lambda: saved(studio) == ["24px", "var(--accent)"])

    task = inspector.send()
    place = {"file": CARD, "line": 7, "scope": "every_instance"}
    assert task["context"]["changes"] == [
        {"property": "padding-left", "before": "10px", "after": "24px", **place},
        {
            "property": "color",
            "before": "rgb(86, 103, 105)",
            "after": "var(--accent)",
            "token_role": "accent",
            **place,
        },
    ]
    assert (task["type"], task["context"]["template_instances"]) == ("style_update", 6)
    assert task["screenshot_meta"]["element_rect"]["w"] == pytest.approx(
        badges.first.bounding_box()["width"] - 14, abs=1
    )
    wait_for(lambda: reported(studio) == saved(studio) == [])
    expect(badges.last).to_have_css("padding-left", "24px")
    expect(inspector.label).to_be_visible()

    original = source_bytes(studio)
    studio.do(
        task,
        (STYLE, ".trail .landscape", ".badge { padding-left: 1.5rem; color: #17565a }\n.trail .landscape"),
    )
    expect(inspector.label).to_be_hidden()
    expect(verdict_of(studio, task)).to_contain_text("The page shows the change")
    undo_exactly(studio, original)


@pytest.mark.full
def test_edits_in_a_vite_app_outlast_hot_updates_and_are_checked(vite_studio):
    studio = vite_studio
    studio.open_app()
    inspector, cards = Inspector(studio), studio.app.locator("article")
    inspector.select(studio.app.locator("em").first, "em")
    expect(inspector.panel).to_contain_text(
        re.compile(r"It is in a loop over \['Ridge'.*Bound to data: .*name\.length")
    )
    inspector.select(cards.first, "article")
    inspector.set("Radius", "14")
    inspector.set("Classes", "walk")
    expect(inspector.panel).to_contain_text("An edit affects all 3.")
    studio.edit(VITE_CARD, "<h2>{name}</h2>", "<h2>{name}!</h2>")
    expect(cards.last).to_have_text("Forest!")
    expect(cards.last).to_have_css("border-radius", "14px")
    expect(cards.last).to_have_class("walk")
    task = inspector.send()
    assert (task["file"], task["line"], task["context"]["template_instances"]) == (VITE_CARD, 3, 3)

    original = source_bytes(studio)
    studio.tool("update_task", task_id=task["id"], status="in_progress")
    studio.edit(VITE_STYLE, "border-radius: var(--radius-md)", "border-radius: 14px")
    studio.edit(VITE_CARD, "<article>", '<article className="walk">')
    expect(inspector.panel.get_by_text("In the source", exact=True)).to_be_visible()
    expect(inspector.label).to_be_hidden()
    studio.tool("update_task", task_id=task["id"], status="review", resolution="Done.")
    expect(cards.last).to_have_class("walk")
    expect(verdict_of(studio, task)).to_contain_text("The page shows the change")
    undo_exactly(studio, original)


@pytest.mark.full
def test_a_preview_survives_reloads_and_never_passes_for_the_page(studio):
    inspector, heading = inspect(studio), studio.app.locator("h1")
    untouched = heading.evaluate("heading => heading.outerHTML")
    inspector.select(heading, "h1")
    inspector.set("Text", "<b>Walk</b> & *talk*")
    inspector.set("Classes", "eyebrow")
    inspector.set("Weight", "heavy")
    expect(studio.page.get_by_role("alert")).to_contain_text("“heavy” is not a value")
    wait_for(lambda: len(saved(studio)) == 2)

    studio.page.reload()
    inspector = Inspector(studio)
    expect(heading).to_have_text("<b>Walk</b> & *talk*")
    studio.page.get_by_role("navigation").get_by_role("button", name="Annotate").click()
    expect(heading).to_have_text(TYPO)
    assert heading.evaluate("heading => heading.outerHTML") == untouched

    inspector = Inspector(studio)
    inspector.select(heading, "h1.eyebrow")
    inspector.set("Text", FIXED)
    task = inspector.send()
    assert [(each["type"], each["before"]) for each in task["context"]["changes"]] == [
        ("text", TYPO),
        ("class", ""),
    ]
    studio.do(task, (HOME, TYPO, FIXED))
    expect(inspector.label).to_be_hidden()
    expect(heading).not_to_have_class("eyebrow")
    expect(verdict_of(studio, task)).to_contain_text("The page does not show all of it")


@pytest.mark.full
def test_one_instance_can_be_edited_alone_and_layouts_are_drawn(studio):
    inspector, cards = inspect(studio), studio.app.locator(".card")
    inspector.select(studio.app.locator(".card-body p").nth(1), "p")
    inspector.set("Text", "Short.")
    expect(studio.app.locator(".card-body p", has_text="Short.")).to_have_count(1)
    studio.button("article.card").click()
    inspector.expect_selected("article.card")
    inspector.field("Radius").press("Shift+ArrowUp")
    expect(cards.first).to_have_css("border-radius", "26px")
    inspector.field("Only this one").check()
    expect(cards.first).to_have_css("border-radius", "16px")
    expect(cards.nth(1)).to_have_css("border-radius", "26px")

    first, second = cards.evaluate_all(
        "cards => cards.slice(0, 2).map(card => card.getBoundingClientRect().toJSON())"
    )
    x, width = re.match(r"M([\d.]+) [-\d.]+h([\d.]+)", inspector.guide("gaps").get_attribute("d")).groups()
    assert (float(x), float(x) + float(width)) == pytest.approx((first["right"], second["left"]), abs=0.1)
    for scheme in ("light", "dark"):
        studio.page.emulate_media(color_scheme=scheme)
        assert_accessible(studio.page)
    studio.button("Grid overlay").click()
    expect(inspector.guide("gaps")).to_have_attribute("d", "")

    inspector.send("Create 2 tasks")
    text, radius = (task["context"]["changes"][0] for task in studio.get("tasks")["tasks"])
    assert "trail.summary" in text["bound_to"]
    assert text["scope"] == radius["scope"] == "this_instance"


@pytest.mark.full
def test_a_new_border_shows_and_is_not_done_until_the_source_has_it(studio):
    open_page(studio, '<h1 style="box-sizing: border-box; width: 200px; height: 80px; padding: 10px">Hi</h1>')
    inspector, heading = Inspector(studio), studio.app.locator("h1")
    inspector.select(heading, "h1")
    inspector.panel.get_by_text("For screen readers").click()
    expect(inspector.panel).to_contain_text("Role: heading. Name: “Hi”.")
    inspector.set("border-top-width", "4")
    expect(heading).to_have_css("border-top", re.compile("^4px solid"))
    expect(inspector.panel.get_by_role("region", name="Box model")).to_contain_text(re.compile("180 . 56"))
    assert_accessible(studio.page)
    studio.button("Undo the last edit").click()
    expect(inspector.label).to_be_hidden()
    studio.button("Redo the edit").click()
    task = inspector.send()
    studio.do(task, (STYLE, "--serif:", "--other: 0;\n  --serif:"))
    expect(verdict_of(studio, task)).to_contain_text("0 of 2 values")


@pytest.mark.full
def test_previews_reach_shadow_roots_frames_and_important_rules(studio):
    rule = "<style>h1:not(#x) { color: red !important; transition: color 100s }</style>"
    open_page(studio, rule + NESTED.replace("height: 150px", "height: 10px"))
    inspector = Inspector(studio)
    framed = studio.app.frame_locator("#own").get_by_role("button")
    for element, name in (
        (studio.app.locator("walk-card button"), "button"),
        (studio.app.locator("h1"), "h1"),
        (framed, "button"),
    ):
        inspector.select(element, name)
        inspector.set("Text colour", "#010203")
        expect(element).to_have_css("color", "rgb(1, 2, 3)")
    studio.button("flex").click()
    expect(framed).to_have_css("display", "flex")
    studio.button("Take back all").click()
    expect(studio.app.locator("h1")).to_have_css("color", "rgb(255, 0, 0)")


@pytest.mark.full
def test_an_edit_starts_from_the_sources_value_and_not_from_a_tokens_preview(studio):
    studio.edit(STYLE, ".page {", "h1 { color: var(--accent); transition: color 9s }\n.page {")
    inspector = inspect(studio)
    open_tab(studio, "Design", "Tokens").get_by_label("Choose accent").fill("#ff0000")
    expect(inspector.label).to_contain_text("1 token edit")
    open_tab(studio, "Design", "Inspector")
    inspector.select(studio.app.locator("h1"), "h1")
    expect(inspector.field("Text colour")).to_have_value("#ff0000")
    inspector.set("Text colour", "navy")
    (change,) = inspector.send()["context"]["changes"]
    assert (change["before"], change["after"]) == ("rgb(23, 86, 90)", "navy")


@pytest.mark.full
def test_text_that_is_being_typed_stays_with_its_element(studio):
    inspector = inspect(studio)
    inspector.select(studio.app.locator("h1"), "h1")
    inspector.field("Text").fill("New title")
    words = studio.app.locator(".eyebrow").text_content().strip()
    inspector.select(studio.app.locator(".eyebrow"), "p.eyebrow")
    expect(inspector.field("Text")).to_have_value(words)
    expect(studio.app.locator("h1")).to_have_text("New title")
