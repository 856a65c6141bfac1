"""A copy of the sample app, a reviewer's page on it, and an agent that speaks MCP."""

import asyncio
import io
import json
import shutil
import sys
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlencode

from PIL import Image, ImageChops
from playwright.sync_api import Browser, Playwright, expect

from annotask_jupyter.demo import copy_sample
from tests.support.server import wait_for

HOME = "templates/home.html"
CARD = "templates/partials/trail_card.html"
STYLE = "static/style.css"
TYPO, FIXED = "Find your next trial", "Find your next trail"
SWITCHED_OFF = (
    # Chromium draws its own toolbar for each context, even headless, at 1.5 s of CPU each.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "WebUIReloadButton"),
    "PreloadTopChromeWebUI",
    # Playwright switches these off, and our switch replaces its own.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect", "PaintHolding"),
    *("DestroyProfileOnBrowserClose", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "MediaRouter"),
    *("ThirdPartyStoragePartitioning", "OptimizationHints", "NetworkTimeServiceQuerying", "LensOverlay"),
    *("AimEnabled", "PreconnectToSearch"),
)


def system_chromium() -> str | None:
    """The headless shell uses a fifth less CPU. With neither, Playwright takes the one that it installed."""
    return shutil.which("chromium-headless-shell") or shutil.which("chromium")


def launch_chromium(playwright: Playwright) -> Browser:
    switch = f"--disable-features={','.join(SWITCHED_OFF)}"
    return playwright.chromium.launch(executable_path=system_chromium(), args=[switch])


class Studio:
    def __init__(self, server, page, name):
        self.server, self.page, self.name = server, page, name
        self.root = server.root / name
        copy_sample(self.root)
        (self.root / ".annotask").mkdir()
        self.user = server.client(server.token, project=name)
        self.app = page.frame_locator("iframe[title='Your app']")

    def close(self):
        for app in self.get("apps")["apps"]:
            self.user.delete(f"apps/{app['id']}")
        self.user.close()

    def get(self, path):
        return self.user.get(path).raise_for_status().json()

    def start_app(self):
        self.user.post("apps", json={"command": [sys.executable, "app.py"]}).raise_for_status()
        return wait_for(lambda: [app for app in self.get("apps")["apps"] if app["state"] == "running"])[-1]

    def open_shell(self, **query):
        query = urlencode({"project": self.name, "token": self.server.token, **query})
        self.page.goto(f"{self.server.url}__annotask/?{query}")

    def open_app(self):
        self.open_shell(app=self.start_app()["id"])
        self.await_app()

    def await_app(self):
        expect(self.app.locator("h1")).to_be_visible()
        expect(self.page.locator(".at-stage")).to_have_attribute("aria-busy", "false")

    def open_lab(self, path="", **query):
        """In a workspace of its own, so that no other test's tabs come back."""
        workspace = self.name.split()[-1]
        query = urlencode({"token": self.server.token, **query})
        self.page.goto(f"{self.server.url}lab/workspaces/w{workspace}/tree/{quote(self.name)}{path}?{query}")

    def click_in_app(self, element):
        """With the mouse: in Pin mode the element is behind glass, where Playwright would not click."""
        expect(self.app.locator("annotask-overlay .glass")).to_be_visible()
        box = element.bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(self.page.get_by_role("textbox", name="Note")).to_be_focused()

    def pin(self, element, note):
        self.button("Pin").click()
        self.click_in_app(element)
        self.page.keyboard.type(note)
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("form", name="New task")).to_be_hidden()
        return self.get("tasks")["tasks"][-1]

    def button(self, name):
        return self.page.locator(".at-root").get_by_role("button", name=name, exact=True)

    def row(self, text):
        return self.page.locator(".at-row", has_text=text)

    def create(self, description, **fields):
        body = {"type": "annotation", "description": description, **fields}
        return self.user.post("tasks", json=body).raise_for_status().json()

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        assert old in self.read(path)
        (self.root / path).write_text(self.read(path).replace(old, new), encoding="utf-8")

    def tool(self, name, **arguments):
        """One MCP call with the agent key, in a thread because Playwright has this one's event loop."""

        async def call():
            async with self.server.mcp(self.server.agent_key(self.name), self.name) as client:
                return await client.call_tool(f"annotask_{name}", arguments)

        with ThreadPoolExecutor(1) as thread:
            result = thread.submit(asyncio.run, call()).result()
        assert not result.is_error, result.content
        return json.loads(result.content[0].text)

    def do(self, task, *edits, resolution="Done."):
        """A whole round by the agent. Each edit is (path, old, new)."""
        self.tool("update_task", task_id=task["id"], status="in_progress")
        for edit in edits:
            self.edit(*edit)
        self.tool("update_task", task_id=task["id"], status="review", resolution=resolution)

    def picture(self, label):
        image = self.page.get_by_role("img", name=label, exact=True)
        expect(image).to_be_visible()
        return Image.open(io.BytesIO(b64decode(image.get_attribute("src").split(",")[1]))).convert("RGB")

    def assert_only_the_target_differs(self, task):
        """The two pictures on screen differ, and only inside the pinned element."""
        before, after = self.picture("Before"), self.picture("After")
        assert before.size == after.size
        changed = ImageChops.difference(before, after).getbbox()
        assert changed, "the after picture is the same as the before picture"
        meta = task["screenshot_meta"]
        crop, target, scale = meta["crop_rect"], meta["element_rect"], meta["device_pixel_ratio"]
        left, top, right, bottom = (edge / scale for edge in changed)
        x, y = target["x"] - crop["x"], target["y"] - crop["y"]
        assert x - 1 <= left < right <= x + target["w"] + 1
        assert y - 1 <= top < bottom <= y + target["h"] + 1
