import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible
from tests.support.server import wait_for


def test_a_prompt_is_written_previewed_and_kept_safe_from_another_writer(studio, page):
    studio.user.post("deck/tentacles", json={"name": "api"}).raise_for_status()
    studio.open_shell(page="prompts")
    studio.button("New").click()
    page.get_by_label("Name").fill("sandbox-init")
    expect(page.get_by_role("alert")).to_contain_text("There is a prompt named")
    page.get_by_label("Name").fill("look over")
    page.keyboard.press("Enter")
    editor, file = page.get_by_label("Text of the template"), studio.root / ".annotask/prompts/look-over.md"
    expect(editor).to_be_focused()
    editor.fill(text := "Look at <b>{{file}}</b> for {{tentacleName}}")
    expect(page.get_by_text("No value yet for tentacleId, file")).to_be_visible()
    variables = page.get_by_role("region", name="Variables")
    variables.get_by_role("combobox").select_option("api")
    variables.get_by_role("textbox").fill("app.py")
    expect(page.get_by_role("region", name="Preview")).to_contain_text("Look at <b>app.py</b> for api")

    file.write_text("An agent's text")
    expect(page.get_by_text("The file has changed since you began")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="look-over Unsaved").click()
    expect(editor).to_have_value(text)
    expect(page.locator(".at-callout pre")).to_have_text("An agent's text")
    assert_accessible(page)
    studio.button("Save mine over it").click()
    expect(page.get_by_role("button", name="look-over Yours")).to_be_visible()
    assert file.read_text() == text

    editor.fill(f"{text}.")
    studio.button("Save and start").click()
    expect(page.get_by_role("region", name="The prompt")).to_have_text("Look at <b>app.py</b> for api.")


@pytest.mark.full
def test_a_built_in_is_replaced_copied_and_restored_in_a_narrow_dark_view(studio, page):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 400, "height": 800})
    studio.open_shell(page="prompts")
    page.get_by_role("searchbox").fill("sandbox")
    page.get_by_role("button", name="sandbox-init").click()
    editor, file = (
        page.get_by_label("Text of the template"),
        studio.root / ".annotask/prompts/sandbox-init.md",
    )
    original = editor.input_value()
    editor.fill("Mine")
    editor.press("Control+s")
    wait_for(file.exists)
    studio.button("Restore the built-in").click()
    studio.button("Delete my version").click()
    expect(editor).to_have_value(original)
    assert not file.exists()
    assert_accessible(page)

    studio.button("Copy under another name").click()
    page.get_by_label("Name", exact=True).fill("mine")
    studio.button("Copy").click()
    expect(page.get_by_role("heading", name="mine")).to_be_visible()
    expect(editor).to_have_value(original)
    studio.button("Ask an agent").click()
    expect(page.get_by_role("region", name="The prompt")).to_contain_text("Its name is mine.")
    studio.button("Cancel").click()
    studio.user.put("prompts/mine/proposal", json={"content": "An agent's text"}).raise_for_status()
    expect(page.locator(".at-callout pre")).to_have_text("An agent's text")
    assert_accessible(page)
    studio.button("Use it").click()
    expect(editor).to_have_value("An agent's text")
    expect(page.get_by_text("An agent proposes")).to_be_hidden()


@pytest.mark.full
def test_a_prompt_is_saved_by_keyboard_in_lab(studio, page):
    studio.open_lab()
    expect(page.locator(".jp-BreadCrumbs")).to_contain_text(studio.name)
    page.locator(".jp-LauncherCard", has_text="Annotask").click()
    page.locator(".at-rail").get_by_role("button", name="Prompts").click()
    page.get_by_role("button", name="swarm-worker").click()
    editor = page.get_by_label("Text of the template")
    editor.fill("Mine: {{todoItemText}}")
    editor.press("Control+s")
    expect(page.get_by_role("button", name="swarm-worker Your version")).to_be_visible()
    assert (studio.root / ".annotask/prompts/swarm-worker.md").read_text() == "Mine: {{todoItemText}}"
