"""Audit's Accessibility tab: findings, the tab order, and tasks that check their own fix."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser.auditing import add_to_home, deny, fix, row, verdict_of
from tests.browser.designing import VITE_PAGE, assert_accessible, open_tab, source_bytes, undo_exactly
from tests.browser.frameworks.driver import show
from tests.browser.studio import HOME
from tests.support.server import wait_for

NO_ALT, ALT = "valley.svg') }}\">", 'valley.svg\') }}" alt="">'
NEEDS_ALT = "Images must have alternative text"
CONTROLS = """
<button id="second" tabindex="2">b</button><button id="first" tabindex="1">a</button>
<div id="missed" role="button">Save</div>
<p style="display: flex; flex-direction: row-reverse">
<a id="right" href="#a">A</a><a id="left" href="#b">B</a></p>
<input type="radio" name="r" aria-label="x"><input id="checked" type="radio" name="r" aria-label="y" checked>
<button disabled>Off</button><button hidden>Away</button><a>No address</a><p inert><button>Inert</button></p>
<div role="tablist"><button id="tab" role="tab">1</button><button role="tab" tabindex="-1">2</button></div>
<details><summary id="summary">More</summary><a href="#c">Folded</a></details>
<p><template shadowrootmode="open"><slot></slot><button id="shadow">In</button></template>
<button id="slotted">Out</button></p>
"""
FOCUSED = "() => (document.activeElement.shadowRoot?.activeElement ?? document.activeElement).id"


def line_of(studio, path, text):
    return studio.read(path).partition(text)[0].count("\n") + 1


def outlines(studio):
    return studio.app.locator("annotask-overlay .audit > rect")


def test_a_missing_alt_goes_from_finding_to_verdict_and_undo(studio):
    studio.edit(HOME, ALT, NO_ALT)
    line = line_of(studio, HOME, NO_ALT)
    studio.open_app()
    panel = open_tab(studio, "Audit", "Accessibility")
    expect(panel.locator(".at-finding").first).to_contain_text(f"critical1 elementimage-alt{HOME}:{line}")
    panel.get_by_role("button", name=NEEDS_ALT).click()
    expect(outlines(studio)).to_have_count(1)
    drawn, image = outlines(studio).bounding_box(), studio.app.locator(".hero-art").bounding_box()
    assert drawn == pytest.approx(image, abs=8)

    task = fix(studio, panel, NEEDS_ALT)
    assert (task["type"], task["file"], task["line"]) == ("a11y_fix", HOME, line)
    [element] = task["context"]["elements"]
    assert element["html"] == '<img class="hero-art" src="/static/valley.svg">'
    assert (task["context"]["rule"], element["a11y"]["role"]) == ("image-alt", "img")

    original = source_bytes(studio)
    studio.do(task, (HOME, NO_ALT, ALT), (HOME, "<h2>Trails</h2>", "<h2>Trails</h2><button></button>"))
    verdict = verdict_of(studio, task)
    expect(verdict).to_contain_text("The finding is gone")
    expect(verdict).to_contain_text("1 new finding")
    expect(verdict).to_contain_text("Buttons must have discernible text")
    for scheme in ("dark", "light"):
        studio.page.emulate_media(color_scheme=scheme)
        assert_accessible(studio.page)
    undo_exactly(studio, original)


@pytest.mark.full
def test_a_nameless_button_of_a_vite_app(vite_studio):
    studio = vite_studio
    studio.edit(VITE_PAGE, "<h1", '<button className="close" />\n<h1')
    studio.open_app()
    task = fix(studio, open_tab(studio, "Audit", "Accessibility"), "Buttons must have discernible text")
    assert task["context"]["elements"][0]["fix"].endswith('role="presentation"'), "axe's advice is whole"
    assert (task["file"], task["line"]) == (VITE_PAGE, line_of(studio, VITE_PAGE, '"close"'))
    original = source_bytes(studio)
    studio.do(task, (VITE_PAGE, '"close"', '"close" aria-label="Close"'))
    expect(verdict_of(studio, task)).to_contain_text("The finding is gone")
    undo_exactly(studio, original)


@pytest.mark.full
def test_doing_nothing_or_hiding_the_element_is_no_fix(studio):
    add_to_home(studio, '<input class="search">')
    studio.open_app()
    task = fix(studio, open_tab(studio, "Audit", "Accessibility"), "Form elements must have labels")
    studio.do(task)
    expect(verdict_of(studio, task)).to_contain_text("label still fails on 1 element")
    deny(studio, task)
    studio.do(task, (HOME, 'class="search"', 'class="search" hidden'))
    expect(verdict_of(studio, task)).to_contain_text("It is hidden, so it was not tested")


@pytest.mark.full
def test_a_finding_that_needed_a_click_is_not_called_gone(studio):
    add_to_home(studio, "<button onclick=\"this.textContent = ''\">Clear</button>")
    studio.open_app()
    studio.app.get_by_role("button", name="Clear").click()
    task = fix(studio, open_tab(studio, "Audit", "Accessibility"), "Buttons must have discernible text")
    studio.do(task)
    expect(verdict_of(studio, task)).to_contain_text("It could not be checked")


@pytest.mark.full
def test_the_tab_order_is_the_one_that_the_tab_key_takes(studio):
    page = f'<!doctype html><html lang="en"><title>Keys</title><main><h1>Keys</h1>{CONTROLS}</main></html>'
    (studio.root / HOME).write_text(page)
    studio.open_app()
    panel = open_tab(studio, "Audit", "Accessibility")
    for title in ("reachable with the Tab key", "should not jump", "should follow the layout"):
        expect(panel).to_contain_text(title)
    panel.get_by_role("button", name="should not jump").click()
    expect(panel.get_by_title("Show on the page")).to_have_count(2)
    for scheme in ("dark", "light"):
        studio.page.emulate_media(color_scheme=scheme)
        assert_accessible(studio.page)

    panel.get_by_role("button", name="Tab order", exact=True).click()
    labels = ["1 tabindex", "2 tabindex", "3", "4 goes back", "5", "6", "7", "8", "9", "not reached"]
    expect(studio.app.locator("annotask-overlay .audit text")).to_have_text(labels)
    studio.app.locator("#first").focus()
    for number in range(9):
        focused = studio.app.locator(f"#{studio.app.locator('html').evaluate(FOCUSED)}")
        assert outlines(studio).nth(number).bounding_box() == pytest.approx(focused.bounding_box(), abs=8)
        studio.page.keyboard.press("Tab")

    task = fix(studio, panel, "reachable with the Tab key")
    assert (task["context"]["rule"], task["context"]["tab_order"]["flag"]) == (
        "tab-order:unreachable",
        "unreachable",
    )
    open_tab(studio, "Audit", "Performance")
    expect(outlines(studio)).to_have_count(0)
    studio.do(task, (HOME, '<div id="missed" role="button">Save</div>', '<button id="missed">Save</button>'))
    expect(verdict_of(studio, task)).to_contain_text("The finding is gone")


@pytest.mark.full
def test_a_finding_on_the_html_element_has_its_line_and_keeps_its_page(studio):
    base = "templates/base.html"
    studio.edit(base, '<html lang="en">', "<html>")
    studio.open_app()
    panel = open_tab(studio, "Audit", "Accessibility")
    finding = row(panel, "must have a lang")
    expect(finding).to_contain_text(f"{base}:{line_of(studio, base, '<html')}")

    # After a click, the fix first loads the page afresh. The reviewer moves on meanwhile.
    studio.app.locator("h1").click()
    held = []
    studio.page.route("**/ticket*", lambda route: held.append(route), times=1)
    with studio.page.expect_request("**/ticket*"):
        finding.get_by_role("button", name="Fix this").click()
    studio.app.locator("body").evaluate("() => history.pushState(null, '', '/elsewhere')")
    expect(studio.page.get_by_role("textbox", name="Address")).to_have_value("/elsewhere")
    held[0].continue_()
    assert wait_for(lambda: studio.get("tasks")["tasks"])[0]["route"] == "/"


@pytest.mark.full
def test_the_same_finding_in_another_app_gets_its_own_task(studio):
    studio.edit(HOME, ALT, NO_ALT)
    studio.open_app()
    first = fix(studio, open_tab(studio, "Audit", "Accessibility"), NEEDS_ALT)
    show(studio, command=[sys.executable, "-u", "app.py"])
    assert fix(studio, open_tab(studio, "Audit", "Accessibility"), NEEDS_ALT)["id"] != first["id"]
