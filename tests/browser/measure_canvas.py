"""Times dragging on a sketch of 300 blocks. Not a test: run `python -m tests.browser.measure_canvas`."""

import io
import random
from base64 import b64encode
from itertools import pairwise
from time import perf_counter

from PIL import Image
from playwright.sync_api import expect

from tests.browser.measure_hover import COUNT_FRAMES, STOP
from tests.browser.measuring import scratch_lab
from tests.browser.sketching import Sketch, boxes, store_sketches
from tests.browser.studio import Studio

BLOCKS, MOVES = 300, 240
WIDTH, HEIGHT = 60, 32


def pictured_blocks(studio):
    """All on screen at once, each with a picture of its own."""
    noise = random.Random(7)
    for block in boxes(BLOCKS, columns=15, width=WIDTH, height=HEIGHT, gap=6):
        png = io.BytesIO()
        Image.frombytes("RGB", (WIDTH, HEIGHT), noise.randbytes(3 * WIDTH * HEIGHT)).save(png, "PNG")
        data = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
        studio.user.post("wireframe-snapshots", json={"id": block["id"], "data": data}).raise_for_status()
        yield block | {"image": f"{block['id']}.png"}


def sweep(sketch, name, element):
    """Drags with the real pointer, one move a frame, and then takes the edit back."""
    page = sketch.page
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def work():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    box = element.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    sketch.hold(element, 10, 10)
    page.evaluate(COUNT_FRAMES)
    start = work()
    for step in range(MOVES):
        page.mouse.move(x - abs(step * 3 % 240 - 120), y + 20 - abs(step * 2 % 120 - 60) / 2)
    spent, times = work() - start, page.evaluate(STOP)
    page.mouse.up()
    expect(sketch.directions.first).to_be_visible()
    page.keyboard.press("Control+z")
    expect(sketch.directions).to_have_count(0)
    rate = 1000 * (len(times) - 1) / (times[-1] - times[0])
    longest = max(later - earlier for earlier, later in pairwise(times))
    print(
        f"  {name}: {rate:.0f} frames a second, longest {longest:.0f} ms; {spent / MOVES:.1f} ms CPU a move"
    )


def measure(browser, server):
    studio = Studio(server, browser.new_page(viewport={"width": 1440, "height": 900}), "canvas")
    store_sketches(studio, {"/": pictured_blocks(studio)}, width=1000, height=770)
    studio.open_shell()
    sketch, start = Sketch(studio), perf_counter()
    sketch.open()
    expect(sketch.stage.locator("img")).to_have_count(BLOCKS)
    print(f"{BLOCKS} blocks with pictures, shown in {perf_counter() - start:.2f} s")
    middle = sketch.block("div.b157")
    sweep(sketch, "moving one", middle)
    sweep(sketch, "resizing one", sketch.handle(1, 1))
    studio.page.keyboard.press("Control+a")
    sweep(sketch, "moving all", middle)
    sweep(sketch, "resizing all", sketch.handle(1, 1))


def main():
    with scratch_lab() as (browser, server):
        measure(browser, server)


if __name__ == "__main__":
    main()
