"""Design > Components, beside the running app."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.designing import open_tab
from tests.browser.frameworks.driver import show, write
from tests.browser.frameworks.js_projects import add_app, node_modules  # noqa: F401
from tests.browser.highlights import await_outlines, on_page

TIP = "{# Shows a <b>tip</b>. #}\n{% macro tip(text, tone='calm') %}<aside>{{ text }}</aside>{% endmacro %}\n"
# For each framework: its app's file, and a component that writes no element of its own.
WRAPPERS = {
    "react": (
        "App.tsx",
        "Featured.jsx",
        "import { Card } from './Card';\nexport default function Featured() { return <Card />; }",
    ),
    "vue": (
        "App.vue",
        "Featured.vue",
        "<script setup>import Card from './Card.vue';</script>\n<template><Card name='Top' /></template>",
    ),
    "svelte": (
        "App.svelte",
        "Featured.svelte",
        "<script>import Card from './Card.svelte';</script>\n<Card name='Top' />",
    ),
}


def test_a_component_is_found_read_and_highlighted_in_the_app_that_annotate_shows(studio, page):
    studio.open_app()
    studio.app.locator("h1").evaluate("() => { window.unreloaded = true; }")
    open_tab(studio, "Design", "Components")
    expect(studio.row("landscape").first).to_be_visible()
    page.keyboard.press("/")
    expect(page.get_by_label("Search components")).to_be_focused()
    page.keyboard.type("card")
    expect(page.locator(".at-catalog .at-row")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Examples")).to_contain_text("templates/home.html:25")
    expect(on_page(page)).to_have_text("6 elements on this page")
    cards = studio.app.locator("article.card")
    await_outlines(studio, cards)
    top = cards.first.bounding_box()["y"]
    for _ in range(6):
        studio.button("Show next").click()
    expect(cards.last).to_be_in_viewport(ratio=0.99)
    assert cards.first.bounding_box()["y"] < top
    await_outlines(studio, cards)

    studio.button("Annotate").click()
    await_outlines(studio, studio.app.locator("nothing"))
    studio.button("Design").click()
    await_outlines(studio, cards)
    cards.first.evaluate("card => card.remove()")
    expect(on_page(page)).to_have_text("5 elements on this page")
    assert studio.app.locator("h1").evaluate("() => window.unreloaded")
    studio.app.get_by_role("link", name="Packing").click()
    expect(on_page(page)).to_have_text("None on this page")

    studio.button("Back to the list").click()
    page.get_by_label("On this page").check()
    expect(page.get_by_text("No component matches")).to_be_visible()
    studio.app.locator("a[href$='/']").first.click()
    expect(page.locator(".at-catalog .at-row")).to_have_count(1)
    page.get_by_label("On this page").uncheck()
    page.get_by_label("Search components").fill("tip")
    expect(page.get_by_text("No component matches")).to_be_visible()
    write(studio, {"templates/tip é.html": TIP})
    studio.row("tip").click()
    props = page.get_by_role("region", name="Props").get_by_role("listitem")
    expect(props).to_have_text([re.compile("text.*required"), re.compile("tone.*'calm'")])
    expect(page.get_by_role("article", name="tip")).to_contain_text("Shows a <b>tip</b>.")
    studio.edit("templates/tip é.html", "text, ", "text, icon, ")
    expect(props).to_have_count(3)


def test_with_no_app_a_long_list_has_the_whole_width_and_is_filtered(studio, page):
    many = "".join(f"export const Part{n} = () => <i />;\n" for n in range(1200))
    cart = "import { Chip } from 'kit';\nexport const Cart = () => <Chip />;\n"
    write(studio, {"package.json": '{"workspaces": ["apps/*"]}', "apps/parts/a.jsx": many})
    write(studio, {"apps/cart/Cart.jsx": cart, "apps/cart/broken é.js": "import 'a'; \0\0"})
    write(studio, {f"apps/{name}/package.json": f'{{"name": "{name}"}}' for name in ("parts", "cart")})
    studio.open_shell(page="design", tab="Components")
    rows = page.locator(".at-catalog .at-row-title")
    page.get_by_label("Search components").fill("Part")
    page.get_by_label("Micro-frontend or package").select_option("parts")
    expect(page.locator(".at-catalog footer")).to_contain_text("1,200 components")
    expect(page.get_by_role("region", name="App", exact=True)).to_be_hidden()
    assert rows.count() < 50

    page.get_by_label("Micro-frontend or package").select_option("cart")
    studio.button("Clear the filters").click()
    page.get_by_label("Micro-frontend or package").select_option("cart")
    expect(rows).to_have_text(["Chip", "Cart"])
    page.get_by_label("Used only").check()
    expect(rows).to_have_text(["Chip"])
    page.get_by_label("Used only").uncheck()
    page.get_by_label("Library").select_option("kit")
    expect(rows).to_have_text(["Chip"])
    rows.click()
    expect(page.get_by_role("region", name="Examples")).to_contain_text("<Chip />")
    expect(on_page(page)).to_have_text("Run your app to see this on the page.")
    studio.button("1 with problems").click()
    expect(page.get_by_role("dialog")).to_contain_text("apps/cart/broken é.js")


@pytest.mark.full
@pytest.mark.parametrize("framework", WRAPPERS)
def test_a_vite_apps_components_are_highlighted(studio, page, node_modules, framework):  # noqa: F811
    add_app(studio.root, f"vite-{framework}", node_modules)
    app, wrapper, text = WRAPPERS[framework]
    write(studio, {f"web/src/{wrapper}": text})
    studio.edit(f"web/src/{app}", "</main>", "<Featured /></main>")
    opening = "import {" if framework == "react" else "import Card"
    source = studio.read(f"web/src/{app}").replace(
        opening, f"import Featured from './{wrapper}';{opening}", 1
    )
    write(studio, {f"web/src/{app}": source})
    show(studio, command=["npm", "run", "dev"], cwd="web")
    open_tab(studio, "Design", "Components")
    expected = {"Card": ("4 elements", "article"), "Featured": ("1 element", "main > article")}
    if framework == "react":
        expected["Mountain"] = ("1 element", ".library")
    for name, (count, selector) in expected.items():
        page.get_by_label("Search components").fill(name)
        page.keyboard.press("Enter")
        expect(on_page(page)).to_have_text(f"{count} on this page")
        await_outlines(studio, studio.app.locator(selector))
        page.keyboard.press("Escape")


@pytest.mark.full
def test_a_place_opens_in_labs_editor(studio, page):
    studio.open_lab()
    page.wait_for_function("window.jupyterapp?.commands.hasCommand('annotask:open')")
    page.evaluate(
        "cwd => void jupyterapp.commands.execute('annotask:open', {cwd, page: 'design'})", studio.name
    )
    page.get_by_role("tab", name="Components").click()
    studio.row("trail_card").click()
    page.get_by_role("region", name="Examples").get_by_role("button").click()
    expect(page.locator(".jp-FileEditor")).to_contain_text("Six walks, one valley")
