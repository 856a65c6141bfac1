"""The wireframe editor, driven with a real pointer."""

import re

from playwright.sync_api import expect


class Sketch:
    def __init__(self, studio, page=None):
        self.studio, self.page = studio, page or studio.page
        self.stage = self.page.get_by_role("listbox", name="Sketch")
        self.blocks = self.stage.get_by_role("option")
        self.selected = self.stage.get_by_role("option", selected=True)
        self.directions = self.page.get_by_role("list", name="Directions").get_by_role("listitem")

    def button(self, name):
        return self.page.locator(".at-wf").get_by_role("button", name=name, exact=True)

    def open(self):
        self.page.get_by_role("navigation").get_by_role("button", name="Wireframe").click()
        return self

    def capture(self):
        self.button("Capture the page").click()
        expect(self.blocks.locator("img").first).to_be_visible()
        return self

    def block(self, name):
        return self.stage.get_by_role("option", name=re.compile(rf"^{re.escape(name)}(,|$)"))

    def zoom(self):
        return float(self.page.locator(".at-wf-sheet").evaluate("e => e.style.getPropertyValue('--zoom')"))

    def hold(self, element, dx, dy):
        """Presses in the middle of the element and moves, in the page's pixels."""
        element.scroll_into_view_if_needed()
        box, zoom = element.bounding_box(), self.zoom()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx * zoom, y + dy * zoom, steps=2)

    def drag(self, element, dx, dy):
        self.hold(element, dx, dy)
        self.page.mouse.up()

    def handle(self, x, y):
        return self.page.locator(f".at-wf-handle[data-x='{x}'][data-y='{y}']")

    def stored(self, route="/"):
        """The route's blocks on disk, by id, once this page has nothing left to save."""
        expect(self.page.locator(".at-wf[data-saved='true']")).to_be_attached()
        routes = {one["route"]: one for one in self.studio.get("wireframe")["routes"]}
        return {block["id"]: block for block in routes[route]["canvas"]["blocks"]}


def boxes(count, columns=3, width=200, height=100, gap=60):
    """Captured blocks in rows, named div.b0, div.b1 and so on."""
    for n in range(count):
        x, y = gap + n % columns * (width + gap), gap + n // columns * (height + gap)
        rect = {"x": x, "y": y, "width": width, "height": height}
        anchor = {"file": "templates/home.html", "line": n + 1, "tag": "div", "cssClass": f"b{n}"}
        block = {"id": f"b{n}", "kind": "captured", "z": n, "createdAt": 1, "anchor": anchor}
        yield block | {"rect": rect, "originalRect": rect}


def store_sketches(studio, sketches, width=900, height=600):
    """`sketches` has each route's blocks."""
    viewport = {"width": width, "height": height, "docWidth": width, "docHeight": height, "scale": 1}
    routes = [
        {
            "route": route,
            "instances": [],
            "canvas": {"capturedAt": 1, "viewport": viewport, "blocks": [*blocks]},
        }
        for route, blocks in sketches.items()
    ]
    studio.user.put("wireframe", json={"version": "1.0", "updatedAt": 1, "routes": routes}).raise_for_status()
