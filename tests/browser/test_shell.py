"""The shell as a whole: commands, themes, what a reload keeps, narrow places and axe."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible, axe_violations
from tests.browser.studio import FIXED, HOME, TYPO

WHITE, BLACK, DARK = "rgb(255, 255, 255)", "rgb(0, 0, 0)", "rgb(23, 26, 33)"
BACKGROUNDS = {"light": WHITE, "dark": DARK}


def command(page, words):
    page.keyboard.press("Control+k")
    expect(page.get_by_role("combobox", name="Find a command")).to_be_focused()
    page.keyboard.type(words)
    page.keyboard.press("Enter")


def go(page, name):
    page.get_by_role("navigation", name="Annotask").get_by_role("button", name=name).click()


def reviewable(studio):
    task = studio.create("Fix the heading", file=HOME, line=1)
    studio.do(task, (HOME, TYPO, FIXED))
    return task


def sticking_out(page):
    """The controls that are cut off at a side of the view, with no way to scroll to them."""
    return page.locator(".at-workbench").evaluate(
        """(view) => {
          const { left, right } = view.getBoundingClientRect();
          const scrolls = (node) => node !== view && (
            /auto|scroll/.test(getComputedStyle(node).overflowX) || scrolls(node.parentElement));
          return [...view.querySelectorAll('button, input, select, textarea')].filter((control) => {
            const box = control.getBoundingClientRect();
            const isShown = control.checkVisibility({ visibilityProperty: true });
            return isShown && (box.left < left - 1 || box.right > right + 1) && !scrolls(control);
          }).map((control) => control.outerHTML.slice(0, 200));
        }"""
    )


def every_tab(scope):
    """Opens each tab in turn, and each of its own tabs."""
    expect(scope.locator(".at-loading:visible")).to_have_count(0)
    tabs = scope.locator(".at-subtabs:visible").first.get_by_role("tab")
    if not tabs.count():
        yield []
    for tab in tabs.all():
        tab.click()
        name = tab.evaluate("(tab) => tab.firstChild.textContent")
        panel = scope.get_by_role("tabpanel", name=name, exact=True)
        expect(panel).to_contain_text(re.compile(r"\w"))
        yield from ([name, *inner] for inner in every_tab(panel))


def every_view(page):
    """Opens all that the navigation offers, so that a new page or tab is among them."""
    for entry in page.locator(".at-rail button:not([aria-haspopup])").all():
        entry.click()
        expect(entry).to_have_attribute("aria-current", "page")
        front = page.locator(".at-workbench-page:not([inert])")
        expect(front).to_contain_text(re.compile(r"\w"))
        yield from (" / ".join([entry.get_attribute("title"), *tabs]) for tabs in every_tab(front))


def faults_of_every_view(page, schemes):
    faults = {}
    for view in every_view(page):
        expect(page.get_by_text(re.compile("This could not be (loaded|shown)"))).to_have_count(0)
        faults[view] = sticking_out(page)
        for scheme in schemes:
            page.emulate_media(color_scheme=scheme)
            expect(page.locator(".at-root")).to_have_css("background-color", BACKGROUNDS[scheme])
            faults[view] += [f"{scheme}: {violation}" for violation in axe_violations(page)]
    assert {"Annotate", "Design / Tokens", "Settings"} < faults.keys()
    assert any(view.startswith("Audit / Data / ") for view in faults)
    return "\n".join(f"{view}: {fault}" for view, found in faults.items() for fault in found)


def test_every_page_and_tab_fits_1024_px_and_has_no_axe_violations_in_light_and_dark(studio, page):
    page.set_viewport_size({"width": 1024, "height": 700})
    reviewable(studio)
    studio.open_app()
    cut_off = """(all) => all.filter(
      (one) => one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight + 1)"""
    assert page.locator(".at-rail, .at-rail-label").evaluate_all(cut_off) == []
    assert not (faults := faults_of_every_view(page, ["light", "dark"])), faults


@pytest.mark.full
def test_every_page_and_tab_fits_a_narrow_panel(studio, page):
    page.set_viewport_size({"width": 360, "height": 700})
    reviewable(studio)
    studio.open_app()
    assert not (faults := faults_of_every_view(page, ["light"])), faults


def test_commands_themes_and_all_that_a_reload_keeps(studio, page):
    task = reviewable(studio)
    studio.open_app()
    root = page.locator(".at-root")
    address = page.get_by_role("textbox", name="Address")
    address.fill("/packing?from=test")
    address.press("Enter")
    studio.await_app()

    command(page, "high contrast dark")
    expect(root).to_have_css("background-color", BLACK)
    command(page, "fix the heading")
    expect(studio.button("Accept")).to_be_enabled()
    command(page, "")
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    sheet = page.get_by_role("dialog", name="Keyboard shortcuts")
    expect(sheet).to_contain_text(re.compile("Deny, with feedbackD.*Pin an elementP.*Find a commandCtrl K"))
    page.keyboard.press("Escape")
    command(page, "deny")
    feedback = page.locator(".at-actions textarea")
    expect(feedback).to_be_focused()
    page.keyboard.type("Half a thou")
    splitter = page.get_by_role("separator")
    width = int(splitter.get_attribute("aria-valuenow")) + 32
    splitter.press("ArrowLeft")
    command(page, "audit data")
    expect(page).to_have_url(re.compile("page=audit&tab=Data"))

    page.reload()
    expect(page.get_by_role("tab", name="Data", exact=True)).to_have_attribute("aria-selected", "true")
    expect(root).to_have_css("background-color", BLACK)
    expect(address).to_have_value("/packing?from=test")
    go(page, "Annotate")
    expect(splitter).to_have_attribute("aria-valuenow", str(width))
    studio.button("Deny").click()
    expect(feedback).to_have_value("Half a thou")
    assert studio.get(f"tasks/{task['id']}")["status"] == "review"
    assert_accessible(page)


@pytest.mark.full
def test_a_task_is_written_with_no_pin_and_its_draft_outlasts_a_reload(studio, page):
    studio.open_shell()
    studio.button("Write a new task, with no pin").click()
    form = page.get_by_role("form", name="Task without a pin")
    expect(form.get_by_role("textbox")).to_be_focused()
    page.keyboard.type("Add a <b>sitemap")
    assert_accessible(page)
    page.reload()
    expect(page.get_by_text("No tasks yet")).to_be_visible()
    command(page, "new task")
    expect(form.get_by_role("textbox")).to_be_focused()
    page.keyboard.press("Enter")
    expect(studio.row("Add a <b>sitemap")).to_be_visible()
    expect(form).to_be_hidden()
    assert [task["description"] for task in studio.get("tasks")["tasks"]] == ["Add a <b>sitemap"]


@pytest.mark.full
def test_beside_audit_errors_are_counted_and_the_open_task_has_no_outline(studio, page):
    studio.open_app()
    studio.pin(studio.app.locator("h1"), "Larger")
    studio.row("Larger").click()
    open_mark = studio.app.locator("annotask-overlay [aria-current=true]")
    expect(open_mark).to_be_visible()
    command(page, "audit performance")
    expect(open_mark).to_be_hidden()
    studio.app.locator("h1").evaluate("() => console.error('No trails')")
    expect(page.get_by_role("tab", name="Errors").get_by_title("1 error on this page")).to_be_visible()
    go(page, "Annotate")
    expect(open_mark).to_be_visible()


@pytest.mark.full
def test_after_an_upgrade_a_part_that_is_gone_asks_for_a_reload(studio, page):
    studio.open_shell()
    expect(page.locator(".at-start")).to_be_visible()
    page.route("**/static/chunk-*", lambda route: route.fulfill(status=404))
    page.keyboard.press("?")
    sheet = page.get_by_role("dialog", name="Keyboard shortcuts")
    expect(sheet.get_by_role("alert")).to_contain_text("may have been upgraded")
    page.unroute("**/static/chunk-*")
    with page.expect_navigation():
        sheet.get_by_role("button", name="Reload").click()
    studio.button("Keys").click()
    expect(sheet).to_contain_text("Find a command")


@pytest.mark.full
def test_each_built_in_theme_colours_a_review_and_passes_axe(studio, page):
    studio.open_shell(task=reviewable(studio)["id"])
    expect(page.locator(".at-diff").first).to_be_visible()
    fills = set()
    editors = ("Dracula", "Gruvbox", "Monokai", "Nord")
    for theme in ("Light", "High contrast light", "High contrast dark", "Blue and orange", *editors):
        command(page, f"theme {theme}")
        assert_accessible(page)
        fills.add(studio.button("Accept").evaluate("(button) => getComputedStyle(button).backgroundColor"))
    assert len(fills) == 8


def test_the_first_screen_is_two_scripts_and_stays_small(studio, page):
    scripts, asked = [], []
    page.on("request", lambda request: asked.append(request.url.partition("/api/")[2]))
    page.on("response", lambda reply: reply.request.resource_type == "script" and scripts.append(reply))
    studio.open_app()
    ours = [script for script in scripts if "/__annotask" in script.url]
    assert len([script for script in ours if "/static/" in script.url]) == 2
    assert sum(len(script.body()) for script in ours) < 250_000
    expect(page).to_have_title(f"{studio.name} · Annotask")
    # The apps are asked for at once, and again when the socket is open.
    assert {path for path in asked if path and asked.count(path) > 1 + path.startswith("apps?")} == set()


@pytest.mark.full
def test_a_custom_theme_is_checked_saved_shared_among_tabs_and_deleted(studio, page):
    studio.open_shell(page="settings")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.get_by_role("radio", name="Automatic")).to_be_checked()
    root, editor = page.locator(".at-root"), page.get_by_role("form", name="Theme")
    studio.button("New theme").click()
    for name, background, refusal in (
        ("", "#fdf6e3", "needs a name"),
        ("Dark", "#fdf6e3", "already a theme named"),
        ("<b>Sand", "#222222", "hard to read"),
    ):
        editor.get_by_label("Name").fill(name)
        editor.get_by_label("background").fill(background)
        editor.get_by_role("button", name="Save").click()
        expect(editor.get_by_role("alert")).to_contain_text(refusal)
    expect(root).to_have_css("background-color", WHITE)

    editor.get_by_text("Copy or paste").click()
    box = editor.get_by_label("Theme as JSON")
    theme = json.loads(box.input_value())
    box.fill(json.dumps(theme | {"colors": theme["colors"] | {"background": "url(x)"}}))
    editor.get_by_role("button", name="Save").click()
    expect(editor.get_by_role("alert")).to_contain_text("colors.background must be a colour")
    box.fill(
        "\ufeff" + json.dumps(theme | {"name": "", "colors": theme["colors"] | {"background": "#FDF6E3"}})
    )
    editor.get_by_label("Name").fill(theme["name"])
    assert_accessible(page)
    editor.get_by_role("button", name="Save").click()
    for tab in (page, other):
        expect(tab.locator(".at-root")).to_have_css("background-color", "rgb(253, 246, 227)")

    page.reload()
    studio.button("Edit").click()
    editor.get_by_label("Name").fill("Dune")
    editor.get_by_role("button", name="Save").click()
    expect(page.get_by_role("radio", name="<b>Sand")).to_have_count(0)
    studio.button("Delete this theme").click()
    expect(root).to_have_css("background-color", WHITE)
    studio.button("Bring it back").click()
    expect(page.get_by_role("radio", name="Dune")).to_be_checked()


@pytest.mark.full
@pytest.mark.parametrize(("scheme", "width"), [("light", 1024), ("dark", 400)])
def test_a_note_a_review_and_the_dialogs_fit_and_pass_axe(studio, page, scheme, width):
    def check(shown):
        expect(shown).to_be_visible()
        assert_accessible(page)
        assert sticking_out(page) == []

    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 768})
    studio.open_shell()
    expect(page.locator(".at-root")).to_have_css("background-color", BACKGROUNDS[scheme])
    check(page.locator(".at-start"))
    studio.create("Make it blue")
    reviewable(studio)
    studio.open_app()
    studio.button("Pin").click()
    studio.click_in_app(studio.app.locator("h1"))
    check(page.get_by_role("form", name="New task"))
    page.keyboard.press("Escape")
    studio.row("Fix the heading").click()
    check(page.locator(".at-diff[data-split=false]").first)
    splitter, pane = page.get_by_role("separator"), page.get_by_role("region", name="Tasks")
    edge, before = splitter.bounding_box(), pane.bounding_box()
    page.mouse.move(edge["x"] + edge["width"] / 2, edge["y"] + edge["height"] / 2)
    page.mouse.down()
    page.mouse.move(edge["x"] + edge["width"] / 2 - 40, edge["y"] + edge["height"] / 2 - 40)
    page.mouse.up()
    side = "height" if width < 720 else "width"
    assert pane.bounding_box()[side] == pytest.approx(before[side] + 40, abs=2)
    for keys in ("?", "Control+k"):
        page.keyboard.press(keys)
        check(page.get_by_role("dialog").get_by_text("Pin an element"))
        page.keyboard.press("Escape")
    command(page, "make a theme")
    check(studio.button("New theme"))
    studio.button("New theme").click()
    check(page.get_by_role("form", name="Theme"))


@pytest.mark.full
def test_in_lab_it_follows_the_theme_until_one_is_chosen_and_comes_back_on_its_tab(studio, page):
    reviewable(studio)
    page.set_viewport_size({"width": 720, "height": 800})
    studio.open_lab(annotask="open")
    root = page.locator(".at-root:has(.at-workbench)")
    expect(root.locator(".at-workbench")).to_have_attribute("data-narrow", "true")
    page.evaluate("document.documentElement.style.setProperty('--jp-layout-color1', '#fafaf0')")
    expect(root).to_have_css("background-color", "rgb(250, 250, 240)")
    root.locator(".at-row").click()
    expect(root.locator(".at-diff").first).to_be_visible()
    assert sticking_out(page) == []
    command(page, "theme dark")
    expect(root).to_have_css("background-color", DARK)
    assert_accessible(page)
    with page.expect_response(lambda reply: '"tab":"Data"' in (reply.request.post_data or "")):
        command(page, "audit data")
    page.reload()
    expect(root.get_by_role("tab", name="Data", exact=True)).to_have_attribute("aria-selected", "true")


@pytest.mark.full
def test_a_link_opens_an_accepted_task_and_the_list_knows_of_the_archive(studio, page):
    task = reviewable(studio)
    studio.open_shell(task=task["id"])
    studio.button("Accept").click()
    expect(page.get_by_text("The archive has 1 task.")).to_be_visible()
    studio.open_shell(task=task["id"])
    expect(page.get_by_role("article", name="Task")).to_contain_text("Accepted")


@pytest.mark.full
@pytest.mark.parametrize(("width", "height"), [(380, 700), (700, 560)])
def test_the_rail_and_the_strip_keep_their_last_buttons_in_sight(studio, page, width, height):
    reviewable(studio)
    page.set_viewport_size({"width": width, "height": height})
    studio.open_shell(page="conversations")
    expect(page.locator(".at-strip-count")).to_be_visible()
    page.locator(".at-strip-count").evaluate("(count) => (count.style.width = '900px')")
    for name in ("Settings", "Commands", "Customise"):
        expect(studio.button(name)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("is_secure", [True, pytest.param(False, marks=pytest.mark.full)])
def test_a_task_is_shown_as_json_and_copied(studio, page, is_secure):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.add_init_script(f"Object.defineProperty(window, 'isSecureContext', {{value: {int(is_secure)}}})")
    task = studio.create("Add a <b>sitemap")
    studio.open_shell(task=task["id"])
    studio.button("Show the task as JSON").click()
    expect(page.get_by_role("group", name="JSON")).to_contain_text('"description": "Add a <b>sitemap"')
    studio.button("Copy").click()
    expect(studio.button("Copied")).to_be_focused()
    assert json.loads(page.evaluate("navigator.clipboard.readText()")) == studio.get(f"tasks/{task['id']}")
    assert_accessible(page)


@pytest.mark.full
def test_resizing_the_window_raises_no_error_in_the_app(studio, page):
    studio.open_app()
    heading = studio.app.locator("h1")
    heading.evaluate("() => { window.raised = []; addEventListener('error', (e) => raised.push(e.message)) }")
    for width, stacked in ((400, "true"), (1440, "false")):
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.locator(".at-annotate")).to_have_attribute("data-stacked", stacked)
        heading.evaluate("() => new Promise((drawn) => requestAnimationFrame(drawn))")
    assert heading.evaluate("() => raised") == []


@pytest.mark.full
def test_with_no_app_a_narrow_task_has_the_room_and_audit_leads_to_the_start(studio, page):
    page.set_viewport_size({"width": 400, "height": 800})
    studio.open_shell(task=studio.create("Make it blue")["id"])
    expect(page.get_by_role("article", name="Task")).to_be_visible()
    expect(page.locator(".at-start")).to_be_hidden()
    studio.button("Back to the list").click()
    command(page, "audit errors")
    studio.button("Start an app").click()
    expect(page.locator(".at-start")).to_be_visible()
