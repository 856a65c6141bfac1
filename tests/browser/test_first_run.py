import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible


@pytest.mark.full
def test_the_card_fits_under_the_app_in_lab_and_stays_dismissed(studio, page):
    page.set_viewport_size({"width": 1024, "height": 700})
    studio.open_lab(annotask="open")
    card = page.get_by_role("region", name="Getting started")
    expect(page.locator(".at-annotate")).to_have_attribute("data-stacked", "true")
    expect(card).to_be_in_viewport(ratio=0.95)
    expect(studio.button("Write a new task, with no pin")).to_be_in_viewport()

    page.set_viewport_size({"width": 380, "height": 700})
    studio.open_shell()
    expect(card).to_be_in_viewport(ratio=0.8)
    assert_accessible(page)
    studio.button("Hide these checks").click()
    expect(card).to_be_hidden()
    expect(page.get_by_text("No tasks yet")).to_be_visible()
    assert not studio.get("setup")["shouldShowSetupCard"]
    studio.open_shell(page="init")
    expect(card).to_be_visible()
