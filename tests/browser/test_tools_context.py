"""What a task records of the page and of the steps before it, and where its mark shows."""

import sys

import pytest
from PIL import ImageChops
from playwright.sync_api import expect

from tests.browser.mounts import use_mount
from tests.browser.pointing import (
    CARDS,
    choose,
    drag_over,
    note_box,
    open_page,
    save,
    screenshot_of,
    words_box,
)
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
    stored = stored_by(studio)
    assert b"stoat" not in stored
    assert b"weasel" not in stored
    assert ImageChops.difference(*pictures).getbbox() is None


def stored_by(studio):
    return b"".join(path.read_bytes() for path in (studio.root / ".annotask").rglob("*.*"))


def test_an_earlier_password_beside_a_highlight_in_a_label_and_at_a_cut(studio, page):
    echo = """{% set pw = request.args.pw %}<h2>Made today by a walker {{ pw }}</h2>
    <p aria-label="For {{ pw }}">{{ 'x ' * 95 }}{{ pw }}</p>"""
    open_page(studio, f'<h1>Join</h1><form><input type="password" name="pw"></form>{echo}')
    studio.app.locator("input").fill("weasel-and-stoat")
    page.keyboard.press("Enter")
    expect(studio.app.locator("h2")).to_contain_text("stoat")
    cut = studio.pin(studio.app.locator("p"), "Shorter")
    assert cut["context"]["element_text"].endswith("x ••••••••")
    choose(studio, "h", "highlight")
    drag_over(page, words_box(studio.app.locator("h2"), "today"), margin=-1)
    quote = save(studio, "Reword")["visual"]["target"]["quote"]
    assert quote == {"before": "Made ", "text": "today", "after": " by a walker ••••••••"}
    assert b"weasel" not in stored_by(studio)


def test_the_after_picture_masks_a_password_that_the_app_has_kept(studio, page):
    keep = "localStorage.kept = shown.textContent = this.value; this.value = ''"
    show = "<p id=shown></p><script>shown.textContent = localStorage.kept ?? ''</script>"
    open_page(studio, f'<h1>Keys</h1><input type="password" onchange="{keep}">{show}')
    studio.app.locator("input").fill("weasel-and-stoat")
    studio.app.locator("h1").click()
    task = studio.pin(studio.app.locator("h1"), "Louder")
    studio.do(task, (HOME, "Keys", "KEYS"))
    studio.row("Louder").click()
    studio.assert_only_the_target_differs(task)


def test_a_password_in_a_request_as_a_form_spells_it(studio, page):
    send = "fetch('/enter?' + new URLSearchParams({p: this.value}))"
    open_page(studio, f'<h1>Join</h1><input type="password" onchange="{send}">')
    studio.app.locator("input").fill("weasel stoat!")
    studio.app.locator("h1").click()
    catalog = studio.root / ".annotask/runtime-endpoints.json"
    wait_for(lambda: catalog.exists() and b"/enter" in catalog.read_bytes())
    assert b"weasel" not in catalog.read_bytes()


def test_a_blank_placeholder_does_not_make_every_field_a_password(studio, page):
    fields = '<input type="password" placeholder=" "><input name="q" placeholder=" ">'
    open_page(studio, f"<h1>Find</h1>{fields}")
    studio.app.locator("[name=q]").fill("boots")
    studio.app.locator("h1").click()
    studio.app.locator("h1").evaluate("() => history.pushState(null, '', '/?q=boots')")
    assert studio.pin(studio.app.locator("h1"), "Count them")["route"] == "/?q=boots"


def test_under_the_prefix_a_router_that_saves_its_state_on_leaving_adds_no_step(studio, page):
    use_mount(page, "prefix")
    router = "<script>addEventListener('beforeunload', () => history.replaceState({y: scrollY}, ''))</script>"
    open_page(studio, f'<h1>Walks</h1><a href="/?page=2">Next</a>{router}')
    studio.app.get_by_role("link").click()
    expect(page.get_by_role("textbox", name="Address")).to_have_value("/?page=2")
    studio.await_app()
    task = studio.pin(studio.app.locator("h1"), "Number it")
    assert studio.get(f"tasks/{task['id']}/interaction-history")["navigation_path"] == ["/", "/?page=2"]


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
