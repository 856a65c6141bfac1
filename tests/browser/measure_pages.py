"""Times the opening of each page and tab of the shell: `python -m tests.browser.measure_pages`."""

from playwright.sync_api import sync_playwright

from bench.operations import SCALES
from bench.operations.app_stories import SERVE
from bench.operations.project import filled_server
from tests.browser.studio import launch_chromium

# A page is open at its last change, once nothing is loading and it has been still for a while.
WATCH = """{
    let changed = 0, pending = 0;
    const note = () => (changed = performance.now()), plain = fetch;
    new MutationObserver(note).observe(document, { childList: true, subtree: true });
    window.fetch = (...args) => (pending++, plain(...args).finally(() => (pending--, note())));
    const isBusy = () => [...document.querySelectorAll('.at-loading')].some((one) => one.checkVisibility());
    window.opened = async (button) => {
        const start = button ? note() : 0;
        button?.click();
        while (pending || isBusy() || performance.now() - changed < 300) {
            if (performance.now() - start > 30000) return Infinity;
            await new Promise((resolve) => setTimeout(resolve, 50));
        }
        return changed - start;
    };
}"""


def open_all(browser, scale):
    """Milliseconds, by page. Each is opened for the first time, so its code and data load too."""
    with (
        filled_server(scale) as site,
        browser.new_context(viewport={"width": 1440, "height": 1000}) as context,
    ):
        app = site.session.call("apps.start", command=SERVE)["id"]
        page, token = context.new_page(), site.server.headers["Authorization"].split()[1]
        page.add_init_script(WATCH)
        page.goto(f"http://127.0.0.1:{site.server.port}/__annotask/?token={token}&app={app}")
        page.wait_for_selector(".at-row")
        times = {"The shell": page.evaluate("opened()")}
        for button in page.locator(".at-rail button:not([aria-haspopup])").all()[1:]:
            name = button.get_attribute("aria-label") or button.text_content()
            times[name] = button.evaluate("(button) => opened(button)")
            for tab in page.locator(".at-subtabs[data-minor=false]:visible").get_by_role("tab").all()[1:]:
                times[f"{name}, {tab.inner_text()}"] = tab.evaluate("(tab) => opened(tab)")
        return times


def main():
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        usual, large = (open_all(browser, scale) for scale in SCALES)
    print("| Page | Usual | Ten times |\n|---|---|---|")
    for name, ms in usual.items():
        print(f"| {name} | {ms:,.0f} ms | {large[name]:,.0f} ms |")


if __name__ == "__main__":
    main()
