"""Audit > Data: from the screen to the source, the schema and the handler."""

from playwright.sync_api import expect

from tests.browser.data_app import add_data
from tests.browser.frameworks.driver import written_at
from tests.browser.highlights import await_outlines, on_page


def place(studio, path, text):
    return f"{path}:{written_at(studio, path, text)[1]}"


def test_sources_schemas_and_endpoints_lead_to_the_page_and_the_handler(studio, page):
    add_data(studio)
    studio.open_shell(app=studio.start_app()["id"], route="/hours", page="audit", tab="Data")
    studio.await_app()
    studio.row("load_walks").click()
    expect(page.get_by_role("region", name="Definition")).to_contain_text("select name from walks")
    expect(page.get_by_role("region", name="Feeds")).to_contain_text("templates/hours.html:4")
    expect(on_page(page)).to_have_text("2 elements on this page")
    await_outlines(studio, studio.app.locator("li"))

    page.get_by_role("tab", name="Sources").press("ArrowRight")
    await_outlines(studio, studio.app.locator("nothing"))
    schemas = page.get_by_role("tabpanel", name="Schemas")
    expect(schemas.locator(".at-row")).to_have_count(2)
    page.keyboard.press("j")
    response = schemas.get_by_role("region", name="Response")
    expect(response).to_contain_text('"easy" | "hard"')
    expect(response).to_contain_text("As on the <b>signpost</b>")
    response.get_by_text("start").click()
    expect(response).to_contain_text("latitude")
    page.keyboard.press("j")
    expect(schemas.get_by_role("region", name="Request")).to_contain_text("level")

    page.get_by_role("tab", name="Endpoints").click()
    endpoints = page.get_by_role("tabpanel", name="Endpoints")
    studio.app.locator("h1").evaluate("() => fetch('/api/weather')")
    expect(endpoints.locator(".at-row-title")).to_have_text(["/api/trails", "/api/weather"])
    endpoints.get_by_label("Orphans only").check()
    expect(endpoints.locator(".at-row-title")).to_have_text(["/api/weather"])
    endpoints.get_by_label("Orphans only").uncheck()
    endpoints.locator(".at-row", has_text="/api/trails").click()
    handler = place(studio, "app.py", "def list_trails")
    studio.button("Show the app's requests").click()
    for shown in (endpoints.get_by_role("article"), page.locator(".at-endpoints tr", has_text="/api/trails")):
        for joined in ("loadTrails", "static/trails.js:", "listTrails", handler):
            expect(shown).to_contain_text(joined)

    studio.create("Sort the walks", file="templates/hours.html", line=4, route="/hours")
    studio.button("Annotate").click()
    studio.row("Sort the walks").click()
    data = page.get_by_role("region", name="Data", exact=True)
    expect(data).to_contain_text("load_walks")
