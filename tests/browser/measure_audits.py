"""Times the accessibility scan beside axe's defaults. Run `python -m tests.browser.measure_audits`."""

import statistics
import time

from playwright.sync_api import expect

from tests.browser.auditing import add_to_home
from tests.browser.designing import AXE, open_tab
from tests.browser.measuring import scratch_lab
from tests.browser.studio import Studio

ROWS, RUNS = (0, 300), 3
ROW = '<tr><td style="color: #aaa; background: #fff">Row {0}</td><td><a href="#{0}">Open</a><input></td></tr>'
PLAIN = """async () => {
    const start = performance.now();
    await axe.run(document);
    return performance.now() - start;
}"""


def measure(studio, rows):
    add_to_home(studio, f"<table>{''.join(map(ROW.format, range(rows)))}</table>")
    studio.open_app()
    panel = open_tab(studio, "Audit", "Accessibility")
    expect(panel.get_by_role("status").first).to_contain_text("finding")
    ours = []
    for _ in range(RUNS):
        start = time.perf_counter()
        panel.get_by_role("button", name="Scan").dispatch_event("click")
        panel.locator("[aria-busy=true]").wait_for(state="detached")
        ours.append((time.perf_counter() - start) * 1000)
    open_tab(studio, "Audit", "Performance")
    app = studio.app.locator("html")
    app.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
    plain = [app.evaluate(PLAIN) for _ in range(RUNS)]
    print(f"{rows} rows: Scan {statistics.median(ours):.0f} ms, axe.run {statistics.median(plain):.0f} ms")


def main():
    with scratch_lab() as (browser, server):
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        for rows in ROWS:
            studio = Studio(server, page, f"rows {rows}")
            measure(studio, rows)
            studio.close()


if __name__ == "__main__":
    main()
