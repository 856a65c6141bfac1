"""Times the task list in Chromium. Not a test: run it with `python -m tests.browser.measure_list`."""

import json
import statistics
import time

import psutil
from playwright.sync_api import sync_playwright

from tests.browser.measuring import scratch_root
from tests.browser.studio import launch_chromium
from tests.support.server import JupyterServer

TASKS = 10_000
# 300 pixels a frame, a fast flick: about five new rows each time.
SCROLL = """async (list) => {
    const frames = [await new Promise(requestAnimationFrame)];
    for (let step = 0; step < 600; step++) {
        list.scrollTop += 300;
        frames.push(await new Promise(requestAnimationFrame));
    }
    return frames.slice(1).map((time, index) => time - frames[index]);
}"""
SEARCH = """async (input) => {
    const times = [];
    for (let length = 1; length <= 9; length++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        input.value = 'note 4200'.slice(0, length);
        input.dispatchEvent(new Event('input'));
        await new Promise(setTimeout);
        input.getBoundingClientRect();
        times.push(performance.now() - start);
    }
    return times;
}"""


def write_tasks(folder, count):
    """Each is about 1 KB."""
    fields = {"type": "annotation", "status": "pending", "createdAt": 1, "updatedAt": 1, "file": "a.html"}
    tasks = [
        fields | {"id": f"task-{n}", "line": n, "description": f"Note {n}. " + f"Word {n:05}. " * 72}
        for n in range(count)
    ]
    (folder / ".annotask").mkdir(parents=True)
    (folder / ".annotask/tasks.json").write_text(json.dumps({"version": "1.0", "tasks": tasks}))


def renderer_megabytes(page):
    page.context.new_cdp_session(page).send("HeapProfiler.collectGarbage")
    processes = page.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")[
        "processInfo"
    ]
    return max(psutil.Process(p["id"]).memory_info().rss for p in processes if p["type"] == "renderer") / 1e6


def open_list(playwright, server, project, ready):
    server.user.get("tasks", params={"project": project})
    page = launch_chromium(playwright).new_page(viewport={"width": 1440, "height": 900})
    start = time.perf_counter()
    page.goto(f"{server.url}__annotask/?project={project}&token={server.token}")
    page.wait_for_selector(ready)
    return page, time.perf_counter() - start


def main():
    with scratch_root() as root, sync_playwright() as playwright:
        write_tasks(root / "none", 0)
        write_tasks(root / "many", TASKS)
        with JupyterServer(root) as server:
            empty, _ = open_list(playwright, server, "none", "text=No tasks yet")
            baseline = renderer_megabytes(empty)
            empty.context.browser.close()
            page, seconds = open_list(playwright, server, "many", ".at-row")
            extra = renderer_megabytes(page) - baseline
            frames = page.locator(".at-virtual").evaluate(SCROLL)
            keys = page.get_by_role("searchbox").evaluate(SEARCH)
            searched = renderer_megabytes(page) - baseline
            page.context.browser.close()
    print(f"{TASKS:,} tasks: first rows {seconds:.2f} s after the page is asked for")
    late = sum(frame > 25 for frame in frames)
    print(f"scrolling: {1000 / statistics.mean(frames):.0f} frames a second, {late} of {len(frames)} late")
    print(f"search: {statistics.median(keys):.0f} ms a key, {max(keys):.0f} ms at worst")
    print(f"page memory over an empty list: {extra:.0f} MB; {searched:.0f} MB after scrolling and searching")


if __name__ == "__main__":
    main()
