"""Times a style edit. Not a test: run `python -m tests.browser.measure_inspector`.

A real key press changes a value in the inspector. The clock starts at that press's time stamp.
It stops in the app, between the layout and the paint of the first frame that has the value.
The first frame after the press shows the field's new value; the app's frames are counted from that one.
The first case has no inspector: it is the least that a message from the shell to the app can take.
"""

from statistics import median, quantiles

from tests.browser.inspecting import Inspector
from tests.browser.measuring import scratch_lab
from tests.browser.pointing import open_page
from tests.browser.studio import Studio

EDITS = 100
ROWS = """<h1>Many</h1>
{% for n in range(1000) %}
<div><b>row {{ n }}</b><span><i>x</i></span><span><i>x</i></span><span><i>x</i></span><u>y</u><s>z</s></div>
{% endfor %}"""
# The page (None for the sample app), the element, and its name in the inspector.
CASES = {
    "a bare message": (None, "h1", None),
    "the sample app, one heading": (None, "h1", "h1"),
    "the sample app, 6 instances": (None, ".badge", "span.badge"),
    "10,000 elements, one heading": (ROWS, "h1", "h1"),
    "10,000 elements, 1,000 instances": (ROWS, "b", "b"),
}
SEND_BARE = """() => {
    let value = 3;
    addEventListener('keydown', () => frames[0].postMessage({padding: `${++value}px`}, '*'));
}"""
HEAR_BARE = "(element) => addEventListener('message', ({data}) => (element.style.paddingTop = data.padding))"
NOTE_PRESSES = """() => {
    window.presses = [];
    addEventListener('keydown', ({timeStamp}) => presses.push(performance.timeOrigin + timeStamp), true);
}"""
# A ResizeObserver is told after a frame's layout and just before its paint.
WATCH_FRAMES = """(element) => {
    const now = () => performance.timeOrigin + performance.now();
    const seen = (window.seen = {begun: [], shown: {}});
    const tick = () => (seen.begun.push(now()), requestAnimationFrame(tick));
    requestAnimationFrame(tick);
    const note = () => (seen.shown[getComputedStyle(element).paddingTop] ??= now());
    new ResizeObserver(note).observe(element, {box: 'border-box'});
}"""
AWAIT_VALUE = """(element, value) => new Promise((resolve) => {
    const pause = 60 + Math.random() * 17;
    const look = () => (seen.shown[value] ? setTimeout(resolve, pause) : setTimeout(look, 20));
    look();
})"""


def measure(browser, server, name):
    html, selector, called = CASES[name]
    studio = Studio(server, browser.new_page(viewport={"width": 1440, "height": 900}), name)
    if html:
        open_page(studio, "<style>b { display: inline-block }</style>\n" + html)
    else:
        studio.open_app()
    element = studio.app.locator(selector).first
    if called:
        inspector = Inspector(studio)
        inspector.select(element, called)
        inspector.set("padding-top", "3")
    else:
        studio.page.evaluate(SEND_BARE)
        element.evaluate(HEAR_BARE)
    element.evaluate(WATCH_FRAMES)
    studio.page.evaluate(NOTE_PRESSES)
    values = [f"{4 + step}px" for step in range(EDITS)]
    for value in values:
        studio.page.keyboard.press("ArrowUp")
        element.evaluate(AWAIT_VALUE, value)
    presses, seen = studio.page.evaluate("presses"), element.evaluate("() => seen")
    spans = [(press, seen["shown"][value]) for press, value in zip(presses, values, strict=True)]
    times = [end - start for start, end in spans]
    behind = [sum(start < begun <= end for begun in seen["begun"]) - 1 for start, end in spans]
    print(
        f"{name}: median {median(times):.1f} ms, 95th percentile {quantiles(times, n=20)[-1]:.1f} ms;"
        f" {sum(frames <= 1 for frames in behind)} of {EDITS} were at most one frame behind the field"
    )
    studio.close()
    studio.page.close()


def main():
    with scratch_lab() as (browser, server):
        for name in CASES:
            measure(browser, server, name)


if __name__ == "__main__":
    main()
