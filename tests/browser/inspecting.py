"""A reviewer's hand on the inspector."""

from playwright.sync_api import expect

from tests.browser.designing import open_tab


class Inspector:
    def __init__(self, studio):
        self.studio, self.page = studio, studio.page
        self.panel = open_tab(studio, "Design", "Inspector")
        self.label = studio.app.locator("annotask-overlay .previewing")

    def select(self, element, name):
        """With the mouse, since the element is behind glass."""
        expect(self.studio.app.locator("annotask-overlay .glass:visible")).to_have_count(1)
        element.evaluate("element => element.scrollIntoView({block: 'nearest'})")
        box = element.bounding_box()
        self.page.mouse.click(box["x"] + min(8, box["width"] / 2), box["y"] + box["height"] / 2)
        self.expect_selected(name)

    def expect_selected(self, name):
        expect(self.panel.get_by_role("group", name="Around it").locator("strong")).to_have_text(name)

    def field(self, label):
        return self.panel.get_by_label(label, exact=True)

    def set(self, label, value):
        self.field(label).fill(value)
        self.field(label).press("Enter")

    def guide(self, layer):
        return self.studio.app.locator(f"annotask-overlay .inspected .{layer}").last

    def send(self, button="Create task"):
        self.studio.button(button).click()
        expect(self.panel.get_by_role("form", name="Edits")).to_be_hidden()
        return self.studio.get("tasks")["tasks"][-1]
