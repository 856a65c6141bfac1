"""Times a notebook with marks beside plain Lab. Not a test: run `python -m tests.browser.measure_marks`."""

import json
import statistics

from playwright.sync_api import sync_playwright

from tests.browser.analyst import EXPOSE_APP
from tests.browser.measuring import scratch_root
from tests.browser.studio import launch_chromium
from tests.support.notebooks import as_lab, code, notebook, printed
from tests.support.server import JupyterServer

CELLS, MARKS, RUNS = 200, 100, 7
# Until the first cell is on screen. Nothing waits for a kernel, so none is started.
OPEN = """async () => {
    const start = performance.now();
    const kernelPreference = {shouldStart: false, canStart: false};
    const options = {path: 'long.ipynb', kernelPreference};
    const panel = await jupyterapp.commands.execute('docmanager:open', options);
    await panel.revealed;
    while (!panel.node.querySelector('.cm-line')) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""
# From top to bottom, 150 pixels a frame.
SCROLL = """async () => {
    const port = jupyterapp.shell.currentWidget.content.outerNode;
    const start = performance.now();
    while (port.scrollTop + port.clientHeight < port.scrollHeight - 2) {
        port.scrollTop += 150;
        await new Promise(requestAnimationFrame);
    }
    return performance.now() - start;
}"""
DRAWN = "() => window.jupyterapp?.shell.currentWidget.content.widgets.every(cell => !cell.isPlaceholder())"


def write_project(root):
    source = "total = 0\nfor value in range({0}):\n    total += value\nprint(total)"
    value = notebook(*[code(source.format(n), printed(f"{n}\n"), count=n + 1) for n in range(CELLS)])
    fields = {"type": "annotation", "status": "pending", "createdAt": 1, "updatedAt": 1, "file": "long.ipynb"}
    tasks = [
        fields | {"id": f"task-{n}", "description": f"Note {n}", "cell": {"id": cell["id"]}}
        for n, cell in enumerate(value["cells"][:: CELLS // MARKS])
    ]
    (root / ".annotask").mkdir(parents=True)
    (root / ".annotask/tasks.json").write_text(json.dumps({"version": "1.0", "tasks": tasks}))
    (root / "long.ipynb").write_text(as_lab(value))


def measure(browser, server, workspace, marked):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    if not marked:
        page.route("**/extensions/annotask-jupyter/**", lambda route: route.abort())
    page.goto(f"{server.url}lab/workspaces/{workspace}?token={server.token}")
    page.wait_for_selector(".jp-LauncherCard")
    page.wait_for_timeout(1500)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def work():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    start = work()
    opening = page.evaluate(OPEN)
    page.wait_for_function(DRAWN, polling=200, timeout=120_000)
    drawn = work()
    scrolling = page.evaluate(SCROLL)
    times = {
        "open, to the first cell": opening,
        "open, page CPU until all cells are drawn": drawn - start,
        "scroll to the end": scrolling,
        "scroll, page CPU": work() - drawn,
    }
    assert page.locator(".at-nb-mark").count() == (MARKS if marked else 0)
    page.close()
    return times


def main():
    with scratch_root() as root, sync_playwright() as playwright:
        browser, runs = launch_chromium(playwright), {False: [], True: []}
        write_project(root)
        with JupyterServer(root, *EXPOSE_APP, app="lab") as server:
            for run in range(RUNS):
                for marked in (run % 2 == 0, run % 2 == 1):
                    runs[marked].append(measure(browser, server, f"w{run}{marked}", marked))
    print(f"{CELLS} cells, {MARKS} marks, medians of {RUNS} runs in turn")
    for name in runs[True][0]:
        plain, ours = (statistics.median(times[name] for times in runs[marked]) for marked in (False, True))
        print(f"{name}: {plain:.0f} ms in plain Lab, {ours:.0f} ms with marks ({ours / plain - 1:+.0%})")


if __name__ == "__main__":
    main()
