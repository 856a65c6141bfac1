"""Times the hover on a page of 10,000 elements. Not a test: run `python -m tests.browser.measure_hover`."""

from playwright.sync_api import expect

from tests.browser.measuring import scratch_lab
from tests.browser.pointing import choose, open_page
from tests.browser.studio import HOME, Studio

MOVES, MARKS = 300, 50
# Rows of ten elements each. In the second page all are on screen at once.
ROW = "<div class=row><b>{{ n }}</b>" + "<span><i>x</i></span>" * 4 + "<a href=#>go</a></div>"
ROWS = "<h1>Many</h1>\n{% for n in range(1000) %}\n" + ROW + "\n{% endfor %}"
PAGES = {
    "a long list": "<style>.row { display: flex; justify-content: space-between }</style>" + ROWS,
    "a dense grid": "<style>.row { display: inline-block; width: 58px; font: 9px/11px serif }</style>" + ROWS,
}
COUNT_FRAMES = """() => {
    window.frameTimes = [];
    const tick = (time) => window.frameTimes && (frameTimes.push(time), requestAnimationFrame(tick));
    requestAnimationFrame(tick);
}"""
STOP = "() => { const times = frameTimes; window.frameTimes = null; return times; }"


def sweep(studio):
    """Moves the real pointer once a frame. Returns frames a second, and the page's CPU time for each move."""
    page, body = studio.page, studio.app.locator("body")
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def work():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    page.mouse.move(40, 140)
    body.evaluate(COUNT_FRAMES)
    start = work()
    for step in range(MOVES):
        page.mouse.move(40 + step * 37 % 950, 140 + step * 23 % 650)
    spent, times = work() - start, body.evaluate(STOP)
    return 1000 * (len(times) - 1) / (times[-1] - times[0]), spent / MOVES


def measure(browser, server, name):
    studio = Studio(server, browser.new_page(viewport={"width": 1440, "height": 900}), name)
    open_page(studio, PAGES[name])
    count = studio.app.locator("body").evaluate("body => body.querySelectorAll('*').length")
    for n in range(MARKS):
        target = {"element_tag": "b", "element_text": str(n * 3)}
        studio.create(f"Note {n}", route="/", file=HOME, line=5, context=target)
    expect(studio.app.locator(".mark:visible")).to_have_count(MARKS)
    print(f"{name}, {count:,} elements, {MARKS} marks")
    print("  no tool: {:.0f} frames a second, {:.1f} ms of CPU a move".format(*sweep(studio)))
    choose(studio, "p", "pin")
    print("  Pin: {:.0f} frames a second, {:.1f} ms of CPU a move".format(*sweep(studio)))
    expect(studio.app.locator("annotask-overlay .label")).to_contain_text(HOME)
    studio.close()
    studio.page.close()


def main():
    with scratch_lab() as (browser, server):
        for name in PAGES:
            measure(browser, server, name)


if __name__ == "__main__":
    main()
