"""Times the shell during an error storm. Not a test: run it with `python -m tests.browser.measure_errors`."""

import statistics
from contextlib import closing

from tests.browser.auditing import STORM
from tests.browser.designing import open_tab
from tests.browser.measuring import scratch_lab
from tests.browser.studio import Studio

FRAMES = """async () => {
    const frames = [await new Promise(requestAnimationFrame)];
    while (frames.at(-1) - frames[0] < 5000) frames.push(await new Promise(requestAnimationFrame));
    return frames.slice(1).map((time, index) => time - frames[index]);
}"""


def measure(studio):
    studio.open_app()
    open_tab(studio, "Audit", "Errors")
    for label, is_varied in (("one message", False), ("all different", True)):
        studio.app.locator("body").evaluate(STORM, is_varied)
        gaps = studio.page.evaluate(FRAMES)
        sent = studio.app.locator("body").evaluate("() => calm()")
        rate = 1000 / statistics.mean(gaps)
        print(f"{sent:,} errors in 5 s, {label}: {rate:.0f} frames a second, longest {max(gaps):.0f} ms")
        studio.button("Clear the errors").click()


def main():
    with scratch_lab() as (browser, server):
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        with closing(Studio(server, page, "storm")) as studio:
            measure(studio)


if __name__ == "__main__":
    main()
