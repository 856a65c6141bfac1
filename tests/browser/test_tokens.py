"""Design > Tokens, from an edit to its task's verdict."""

import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.designing import (
    VITE_STYLE,
    assert_accessible,
    open_review,
    open_tab,
    source_bytes,
    undo_exactly,
)
from tests.browser.frameworks.driver import show, write
from tests.browser.frameworks.python_projects import frameworks  # noqa: F401
from tests.browser.inspecting import Inspector
from tests.browser.pointing import open_page
from tests.browser.studio import STYLE
from tests.support.ports import free_port

SHOWN, NOT_SHOWN = "The page shows the change", "The page does not show all of it"


def token(panel, role):
    return panel.get_by_role("listitem", name=role, exact=True)


def value(panel, role):
    return panel.get_by_label(f"Value of {role}", exact=True)


def commit(studio):
    studio.button("Commit").click()
    expect(studio.page.get_by_role("form", name="Commit token edits")).to_be_hidden()
    return studio.get("tasks")["tasks"][-1]


def verdict(studio):
    return studio.page.get_by_role("region", name="Verdict")


def test_edits_in_two_themes_are_previewed_committed_checked_and_undone(studio, page):
    studio.open_app()
    panel, body = open_tab(studio, "Design", "Tokens"), studio.app.locator("body")
    expect(token(panel, "text")).to_contain_text("13.8 AAA")
    value(panel, "text").fill("#aaaaaa")
    expect(token(panel, "text")).to_contain_text("2.1 Low")
    expect(body).to_have_css("color", "rgb(170, 170, 170)")
    value(panel, "text").fill("#330066")

    studio.button("Dark").click()
    expect(body).to_have_css("color", "rgb(233, 241, 238)")
    value(panel, "page").fill("navy")
    expect(body).to_have_css("background-color", "rgb(0, 0, 128)")
    task = commit(studio)
    edits = [(e["cssVar"], e["theme_variant"], e["after"], e["sourceLine"]) for e in task["context"]["edits"]]
    assert edits == [("--text", "light", "#330066", 5), ("--page", "dark", "navy", 14)]
    expect(token(panel, "page")).to_contain_text("PreviewThe source has #0d1719")
    expect(studio.app.get_by_text("Preview: 2 token edits not in the source")).to_be_visible()

    original = source_bytes(studio)
    studio.do(task, (STYLE, "--text: #16292c", "--text: #306"), (STYLE, "--page: #0d1719", "--page: #000080"))
    expect(value(panel, "page")).to_have_value("#000080")
    expect(panel).not_to_contain_text("Preview")
    expect(studio.app.get_by_text("Preview:")).to_be_hidden()

    open_review(studio, task)
    expect(verdict(studio)).to_contain_text(SHOWN)
    undo_exactly(studio, original)


@pytest.mark.full
def test_on_vite_a_value_put_in_the_wrong_theme_is_not_done(vite_studio, page):
    studio, heading = vite_studio, vite_studio.app.locator("h1")
    studio.open_app()
    panel = open_tab(studio, "Design", "Tokens")
    studio.edit(VITE_STYLE, "--ink: #1b1f24", "--ink: #222222")
    expect(value(panel, "ink")).to_have_value("#222222")
    studio.app.locator("html").evaluate("root => root.classList.add('dark')")
    expect(studio.button("Dark")).to_have_attribute("aria-pressed", "true")
    panel.get_by_label("Choose primary").fill("#ffcc00")
    expect(heading).to_have_css("color", "rgb(255, 204, 0)")
    studio.button("Light").click()
    expect(heading).to_have_css("color", "rgb(11, 92, 173)")
    panel.get_by_role("region", name="Spacing").get_by_label("Value of md").press("Shift+ArrowUp")
    expect(studio.app.locator("article").first).to_have_css("padding-top", "26px")
    task, original = commit(studio), source_bytes(studio)

    studio.do(task, (VITE_STYLE, "#0b5cad", "#ffcc00"), (VITE_STYLE, "16px", "1.625rem"))
    open_review(studio, task)
    expect(verdict(studio)).to_contain_text(NOT_SHOWN)
    expect(verdict(studio)).to_contain_text("not done--primary: #ffcc00 (dark) The page has #8ec2ff.")
    expect(verdict(studio)).to_contain_text("1 of 2 values")

    studio.user.patch(f"tasks/{task['id']}", json={"status": "denied", "feedback": "Dark"}).raise_for_status()
    studio.do(task, (VITE_STYLE, "#ffcc00", "#0b5cad"), (VITE_STYLE, "#8ec2ff", "rgb(255 204 0)"))
    open_review(studio, task)
    expect(verdict(studio)).to_contain_text(SHOWN)
    undo_exactly(studio, original)


@pytest.mark.full
def test_the_list_follows_the_spec_and_keeps_edits_in_their_notation(studio, page):
    def save(*colors):
        write(studio, {".annotask/design-spec.json": json.dumps({"colors": colors})})

    studio.edit(STYLE, "--serif:", "--brand: 0 0% 10%;\n  --serif:")
    studio.edit(STYLE, ".hero h1 {", ".hero h1 { color: hsl(var(--brand));")
    brand = {"role": "brand", "cssVar": "--brand", "value": "0 0% 10%"}
    save(brand)
    studio.open_app()
    panel, heading = open_tab(studio, "Design", "Tokens"), studio.app.locator("h1")
    value(panel, "brand").fill("not a colour")
    expect(token(panel, "brand")).to_contain_text("This is not a colour.")
    expect(studio.button("Commit")).to_be_disabled()
    panel.get_by_label("Choose brand").fill("#ff8000")
    expect(value(panel, "brand")).to_have_value("30.1 100% 50%")
    expect(heading).to_have_css("color", "rgb(255, 128, 0)")

    # Compiled into the sheet, as a Sass variable is.
    save(
        brand, {"role": "eyebrow", "source": "$eyebrow", "value": "#FFD596"}, {"role": "bg", "value": "#fff"}
    )
    value(panel, "eyebrow").fill("lime")
    expect(studio.app.locator(".eyebrow")).to_have_css("color", "rgb(0, 255, 0)")
    studio.button("Add to Spacing").click()
    expect(page.get_by_role("form", name="New token").get_by_label("Name")).to_be_focused()
    page.keyboard.type("gutter")
    page.keyboard.press("Tab")
    page.keyboard.type("2rem\n")
    value(panel, "gutter").fill("")
    value(panel, "gutter").fill("3rem")
    expect(token(panel, "gutter")).to_contain_text("The source does not have it")
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": 1024 if scheme == "dark" else 400, "height": 760})
        assert_accessible(page)

    page.reload()
    expect(heading).to_have_css("color", "rgb(255, 128, 0)")
    studio.button("Annotate").click()
    expect(heading).to_have_css("color", "rgb(26, 26, 26)")
    expect(studio.app.locator(".eyebrow")).to_have_css("color", "rgb(255, 213, 150)")
    open_tab(studio, "Design", "Tokens")
    task = commit(studio)

    studio.do(task, (STYLE, "0 0% 10%", "#ff8000"), (STYLE, "#ffd596", "#0f0"))
    open_review(studio, task)
    states = ["not done--brand", "not done--gutter", "doneeyebrow"]
    expect(verdict(studio).get_by_role("listitem")).to_have_text([re.compile(f"^{each}") for each in states])


@pytest.mark.full
def test_token_and_element_previews_share_a_label_and_stay_out_of_pictures(studio, page):
    def colours_in(task):
        picture = Image.open(studio.root / ".annotask/screenshots" / task["screenshot"])
        found = {colour for _, colour in picture.convert("RGB").getcolors(2**24)}
        return found & {red, green, blue}

    red, green, blue = (255, 0, 0), (0, 255, 0), (0, 0, 255)
    sheet = """:root { --primary: #f00; --link: var(--primary); --radius: 0px }
    h1 { background: var(--link); border-radius: var(--radius); transition: background 100s }"""
    (studio.root / STYLE).write_text(sheet)
    open_page(studio, f'<link rel="stylesheet" href="/{STYLE}">\n<h1>Head</h1>\n<p>Text</p>')
    panel, heading = open_tab(studio, "Design", "Tokens"), studio.app.locator("h1")
    value(panel, "primary").fill("#0f0")
    value(panel, "default").fill("9")
    expect(heading).to_have_css("border-radius", "9px")
    expect(value(panel, "link")).to_have_value("#0f0")
    expect(token(panel, "link")).to_contain_text("PreviewIt follows --primary")
    heading.evaluate("heading => heading.getAnimations().forEach(each => each.finish())")

    inspector = Inspector(studio)
    inspector.select(studio.app.locator("p"), "p")
    inspector.set("Background", "#00f")
    expect(inspector.label).to_have_text("Preview: 2 token edits and 1 element edit not in the source")
    studio.button("Pick a token for color").click()
    expect(page.get_by_role("dialog").get_by_role("button", name="link")).to_contain_text("#0f0")
    page.keyboard.press("Escape")
    assert colours_in(inspector.send()) == {red}
    studio.button("Original").click()
    expect(heading).to_have_css("border-radius", "0px")
    expect(inspector.label).to_be_hidden()

    open_tab(studio, "Design", "Tokens")
    expect(heading).to_have_css("border-radius", "9px")
    heading.evaluate("heading => heading.getAnimations().forEach(each => each.finish())")
    task = commit(studio)
    assert colours_in(task) == {red}
    assert [edit["after"] for edit in task["context"]["edits"]] == ["#0f0", "9px"]
    expect(studio.app.locator("p")).to_have_css("background-color", "rgb(0, 0, 255)")


@pytest.mark.full
def test_streamlits_theme_is_previewed_by_value(studio, frameworks):  # noqa: F811
    config = "web/.streamlit/config.toml"
    app = 'import streamlit as st\nst.button("Buy", type="primary")\n'
    write(studio, {config: '[theme]\nprimaryColor = "#aa3366"\n', "web/app.py": app})
    (studio.root / STYLE).unlink()
    flags = ["--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    command = [str(frameworks / "streamlit"), "run", "app.py", f"--server.port={free_port()}", *flags]
    show(studio, command=command, cwd="web")
    button = studio.app.get_by_role("button", name="Buy")
    expect(button).to_have_css("background-color", "rgb(170, 51, 102)")
    value(open_tab(studio, "Design", "Tokens"), "primary").fill("#006644")
    expect(button).to_have_css("background-color", "rgb(0, 102, 68)")
    studio.page.reload()
    expect(button).to_have_css("background-color", "rgb(0, 102, 68)")
    task = commit(studio)
    assert (task["file"], task["context"]["edits"][0]["source"]) == (config, "streamlit:primaryColor")

    studio.do(task, (config, "#aa3366", "#006644"))
    open_review(studio, task)
    expect(verdict(studio)).to_contain_text(SHOWN)


@pytest.mark.full
def test_a_style_for_every_instance_is_not_done_by_the_first(studio):
    studio.open_app()
    pinned = studio.pin(studio.app.locator(".card h3").first, "Here")
    changes = [
        {"property": "letter-spacing", "after": "2px", "scope": "every_instance"},
        {"property": "color", "after": "var(--undefined)"},
        {"property": "letter-spacing", "after": "2px", "scope": "this_instance"},
    ]
    place = {name: pinned[name] for name in ("file", "line", "route", "visual")}
    task = studio.create("Wider", type="style_update", context={"changes": changes}, **place)
    studio.do(task, (STYLE, ".grid {", ".grid > :first-child h3 { letter-spacing: 2px; }\n.grid {"))
    open_review(studio, task)
    parts = [re.compile(each) for each in ("^not done.* in 5 of 6 instances", "^not donecolor", "^done")]
    expect(verdict(studio).get_by_role("listitem")).to_have_text(parts)
