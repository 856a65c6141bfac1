"""What a task records of the page and of the steps before it, and where its mark shows."""

import sys

import pytest
from PIL import ImageChops
from playwright.sync_api import expect

from tests.browser.pointing import CARDS, note_box, open_page, save, screenshot_of
from tests.browser.studio import HOME
from tests.browser.test_pinning import await_mark_on
from tests.support.server import wait_for

LOGIN = """<h1>Sign in</h1>
<form style="padding: 30px 0">
  <input name="user" aria-label="User">
  <input name="pw" type="password" aria-label="Secret" oninput="this.setAttribute('value', this.value)">
  <button type="button" onclick="pw.type = 'text'; echo.textContent = 'It is ' + pw.value">Show</button>
  <button>Go</button><span id="echo"></span>
</form>
"""


def test_history_and_html_are_kept_without_passwords(studio, page):
    open_page(studio, LOGIN)
    secret, form = studio.app.get_by_label("Secret"), studio.app.locator("form")

    def pin_form(password):
        secret.fill(password)
        studio.app.get_by_role("button", name="Show").click()
        expect(secret).to_have_attribute("type", "text")
        studio.button("Pin").click()
        studio.click_in_app(form.locator("xpath=.."))

    studio.app.get_by_label("User").fill("walker")
    pin_form("hunter two")
    plain = save(studio, "Before signing in")
    assert "interaction_history" not in plain
    assert "rendered" not in plain["context"]

    studio.app.get_by_role("button", name="Go").click()
    expect(page.get_by_role("textbox", name="Address")).to_have_value("/?user=walker&pw=hunter+two")
    expect(secret).to_have_attribute("type", "password")
    studio.app.get_by_label("User").fill("walker")
    pin_form("a much longer swordfish")
    note_box(page).get_by_label("Recent actions").check()
    note_box(page).get_by_label("HTML").check()
    page.get_by_role("textbox", name="Note").focus()
    embedded = save(studio, "After")

    history = embedded["interaction_history"]
    assert history["navigation_path"] == ["/", "/?user=walker&pw="]
    assert history["current_route"] == embedded["route"] == "/?user=walker&pw="
    steps = [(step["event"], step["data"].get("text")) for step in history["recent_actions"]]
    assert steps[:6] == [
        ("change", "User"),
        ("change", "Secret"),
        ("click", "Show"),
        ("click", "Go"),
        ("submit", None),
        ("navigate", None),
    ]
    assert history["recent_actions"][0]["data"]["value"] == "walker"
    assert "It is ••••••••" in embedded["context"]["rendered"]
    store = studio.root / ".annotask"
    for folder in ("interaction-history", "rendered-html"):
        assert {path.stem for path in (store / folder).glob("*.json")} == {plain["id"], embedded["id"]}
    stored = b"".join(path.read_bytes() for path in store.rglob("*.json*"))
    assert b"hunter" not in stored
    assert b"swordfish" not in stored
    pictures = [screenshot_of(studio, task) for task in (plain, embedded)]
    assert ImageChops.difference(*pictures).getbbox() is None, "two passwords look the same"


@pytest.mark.full
def test_a_password_field_that_is_swapped_before_any_typing(studio, page):
    swap = "this.previousSibling.outerHTML = '<input name=key>'"
    inner = f'<input name="key" type="password"><button onclick="{swap}">Show</button>'
    open_page(studio, f'<h1>Key</h1><div><template shadowrootmode="open">{inner}</template></div>')
    studio.app.get_by_role("button", name="Show").click()
    studio.app.locator("input").fill("otter")
    studio.app.locator("h1").click()
    studio.app.locator("input").evaluate("input => { location.hash = '/enter?code=' + input.value; }")
    task = studio.pin(studio.app.locator("input"), "Wider")
    assert task["route"] == "/#/enter?code="
    actions = studio.get(f"tasks/{task['id']}/interaction-history")["recent_actions"]
    (change,) = [action["data"] for action in actions if action["event"] == "change"]
    assert change["redacted"]
    assert "otter" not in str(actions)


def test_a_password_that_the_next_page_repeats(studio, page):
    echo = '<h2 id="echo">Made with {{ request.args.pw }}</h2>'
    open_page(studio, f'<h1>Join</h1><form><input type="password" name="pw"></form>{echo}')
    pictures = []
    for password in ("otter & <stoat>", "a longer weasel"):
        studio.app.locator("input").fill(password)
        page.keyboard.press("Enter")
        expect(studio.app.locator("h2")).to_contain_text(password)
        task = studio.pin(studio.app.locator("h2"), "Do not say it")
        assert task["context"]["element_text"] == "Made with ••••••••"
        pictures.append(screenshot_of(studio, task))
    stored = b"".join(path.read_bytes() for path in (studio.root / ".annotask").rglob("*.*"))
    assert b"stoat" not in stored
    assert b"weasel" not in stored
    assert ImageChops.difference(*pictures).getbbox() is None


def test_a_viewport_is_scaled_to_fit_and_a_hash_route_has_its_own_marks(studio, page):
    open_page(studio, CARDS)
    card, address = studio.app.locator(".third"), page.get_by_role("textbox", name="Address")
    page.get_by_role("combobox", name="Viewport").select_option("Phone")
    wait_for(lambda: card.evaluate("() => [innerWidth, innerHeight]") == [390, 844])
    page.get_by_role("spinbutton", name="Width").fill("1600")
    page.keyboard.press("Enter")
    expect(page.get_by_role("combobox", name="Viewport")).to_have_value("Custom")
    assert page.locator("iframe").bounding_box()["width"] < page.locator(".at-stage").bounding_box()["width"]

    card.evaluate("() => { location.hash = '/walks'; }")
    expect(address).to_have_value("/#/walks")
    task = studio.pin(card, "Too wide")
    assert (task["viewport"], task["route"]) == ({"width": 1600, "height": 844}, "/#/walks")
    assert task["context"]["element_text"] == "Coast"
    mark = await_mark_on(studio, task, card)
    card.evaluate("() => { location.hash = '/maps'; }")
    expect(mark).to_have_count(0)
    card.evaluate("() => history.back()")
    expect(mark).to_be_visible()


@pytest.mark.full
def test_marks_show_only_in_their_own_app(studio, page):
    open_page(studio, CARDS)
    (own,) = studio.get("apps")["apps"]
    task = studio.pin(studio.app.locator("h1"), "Mine")
    anywhere = studio.create("Anywhere", route="/", file=HOME, line=task["line"])

    def mark(of):
        return studio.app.locator(f".mark[data-task='{of['id']}']")

    (studio.root / "twin.py").write_text(studio.read("app.py"), encoding="utf-8")
    twin = studio.user.post("apps", json={"command": [sys.executable, "twin.py"]}).raise_for_status().json()
    choice = page.get_by_role("combobox", name="App", exact=True)
    expect(choice).to_have_value(twin["id"])
    expect(mark(anywhere)).to_be_visible()
    expect(mark(task)).to_have_count(0)

    choice.select_option(own["id"])
    expect(mark(task)).to_be_visible()
    studio.button("Restart").click()
    expect(choice).not_to_have_value(own["id"])
    expect(mark(task)).to_be_visible()
