"""Each JavaScript set-up, started with `npm run dev` and pinned in the shell."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.auditing import row
from tests.browser.designing import VITE_PAGE, open_tab
from tests.browser.frameworks.driver import show, source_of, written_at
from tests.browser.frameworks.js_projects import add_app, node_modules  # noqa: F401
from tests.browser.mounts import MOUNTS, use_mount
from tests.browser.sketching import Sketch
from tests.support.ports import free_port

pytestmark = pytest.mark.full

# Each set-up's page, and the component that it repeats.
SET_UPS = {
    "vite-react": ("web/src/App.tsx", "web/src/Card.jsx"),
    "vite-vue": ("web/src/App.vue", "web/src/Card.vue"),
    "vite-svelte": ("web/src/App.svelte", "web/src/Card.svelte"),
    "vite-solid": ("web/src/App.tsx", "web/src/Card.jsx"),
    "vite-html": ("web/index.html", "web/index.html"),
    "webpack-react": ("web/src/App.tsx", "web/src/Card.jsx"),
    "webpack-vue": ("web/src/App.vue", "web/src/Card.vue"),
}


def show_app(studio, name, packages, **request):
    add_app(studio.root, name, packages)
    app = show(studio, command=["npm", "run", "dev", "--", "--port", str(free_port())], cwd="web", **request)
    expect(studio.app.locator("h2")).to_have_count(3)
    return app


@pytest.mark.parametrize("mount", MOUNTS)
@pytest.mark.parametrize("name", SET_UPS)
def test_pins_have_exact_lines_through_hot_reloads(studio, name, mount, node_modules):  # noqa: F811
    page, card = SET_UPS[name]
    find = studio.app.locator
    urls = []
    use_mount(studio.page, mount)
    studio.page.context.on("request", lambda request: urls.append(request.url))
    studio.page.on("websocket", lambda socket: urls.append(socket.url))
    app = show_app(studio, name, node_modules, mfe="@shop/cart")
    expect(find("h1")).to_have_attribute("data-annotask-mfe", "@shop/cart")

    assert source_of(studio, find("button").first) == written_at(studio, page, "<button")
    assert source_of(studio, find("em").nth(2)) == written_at(studio, page, "<em>")
    assert source_of(studio, find("h2").nth(1)) == written_at(studio, card, "<h2>")

    find("body").evaluate("() => location.assign('/trails/ridge')")
    expect(find("output")).to_have_text("/trails/ridge")

    find("body").evaluate("() => { window.isSamePage = true }")
    studio.edit(card, "<h2>", "<p>New</p>\n<h2>")
    expect(find("article p")).to_have_count(3)
    assert find("body").evaluate("() => window.isSamePage ?? false") == (name != "vite-html")
    assert source_of(studio, find("h2").nth(1)) == written_at(studio, card, "<h2>")

    # An edit that changes nothing but the lines.
    (studio.root / page).write_text("\n\n" + studio.read(page), encoding="utf-8")
    moved = written_at(studio, page, "<h1>")
    expect(find("h1")).to_have_attribute("data-annotask-line", str(moved[1]))
    assert source_of(studio, find("h1")) == moved

    ports = {urlsplit(url).port for url in urls if not url.endswith("/__annotask_probe__")} - {None}
    assert ports - {urlsplit(studio.server.url).port} == ({app["proxyPort"]} if mount == "port" else set())
    assert "not stamped" not in studio.get(f"apps/{app['id']}/log")["text"]


@pytest.mark.parametrize("name", ["vite-react", "vite-vue"])
def test_a_librarys_component_leads_to_the_users_line_and_mfe(studio, name, node_modules):  # noqa: F811
    warnings = []
    studio.page.on("console", lambda message: message.type == "warning" and warnings.append(message.text))
    show_app(studio, name, node_modules, mfe="@shop/cart")
    page = SET_UPS[name][0]
    # Or the click could land on one of the icon's paths.
    studio.app.locator(".library *").evaluate_all("parts => parts.forEach((part) => part.remove())")
    for element, text in ((".library", '"library"'), ("h1", "<h1>")):
        task = studio.pin(studio.app.locator(element), "Here")
        assert (task["file"], task["line"], task["precision"]) == written_at(studio, page, text)
        assert task["mfe"] == "@shop/cart"
    assert [text for text in warnings if "Vue warn" in text] == []


@pytest.mark.parametrize("name", ["vite-react", "vite-vue", "vite-svelte"])
def test_an_element_of_a_component_names_the_tag_that_led_to_it(studio, name, node_modules):  # noqa: F811
    show_app(studio, name, node_modules)
    file, line, _ = written_at(studio, SET_UPS[name][0], "<Card")
    use = {"tag": "Card", "file": file, "line": line}
    task = studio.pin(studio.app.locator("h2").nth(1), "Only this one")
    assert task["context"]["used_at"][0] == use
    assert studio.tool("get_tasks")["tasks"][0]["used_at"][0] == use
    studio.row("Only this one").click()
    expect(studio.page.get_by_role("list", name="What was pinned")).to_contain_text(f"{file}:{line}")

    if name == "vite-react":
        sketch = Sketch(studio).open().capture()
        sketch.blocks.first.click()
        sketch.page.keyboard.press("Delete")
        expect(sketch.directions).to_have_count(1)
        sketch.button("Implement this wireframe").click()
        expect(studio.page.get_by_role("article", name="Task")).to_contain_text("Implement the wireframe")
        (entry,) = studio.get("tasks")["tasks"][-1]["context"]["session"]["entries"]
        assert entry["change"]["used_at"] == [{"tag": "App", "file": "web/src/main.jsx", "line": 5}]


def test_reacts_warning_of_a_missing_key_is_at_its_tag(vite_studio):
    vite_studio.edit(VITE_PAGE, "<li key={name}>", "<li>")
    vite_studio.open_app()
    file, line, _ = written_at(vite_studio, VITE_PAGE, "<li>")
    expect(row(open_tab(vite_studio, "Audit", "Errors"), 'unique "key"')).to_contain_text(f"{file}:{line}")
