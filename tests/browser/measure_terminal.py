"""Times a long output until its last line is there, on the Agents page and in Lab's own terminal.

python -m tests.browser.measure_terminal
"""

import statistics
import time

from tests.browser.analyst import EXPOSE_APP
from tests.browser.measuring import scratch_lab

ROUNDS, MEGABYTES = 3, 10
OURS = "text => document.querySelector('.xterm-rows')?.textContent.includes(text)"
# Lab draws on a canvas, so this reads its buffer, which is a frame ahead of the screen.
LABS = """text => {
  const { active } = jupyterapp.shell.currentWidget.content._term?.buffer ?? {};
  const line = (back) => active.getLine(active.baseY + active.cursorY - back)?.translateToString();
  return active && [0, 1].some((back) => line(back)?.includes(text));
}"""


def seconds(page, has_text, command, number):
    page.locator(".xterm-helper-textarea").focus()
    page.keyboard.insert_text(f"{command}; echo; echo end$(({number}))")
    start = time.perf_counter()
    page.keyboard.press("Enter")
    page.wait_for_function(f"() => ({has_text})('end{number}')", timeout=120_000)
    return time.perf_counter() - start


def main():
    with scratch_lab(*EXPOSE_APP, app="lab") as (browser, server):
        server.user.post("terminals", json={"agentProvider": "shell"}).raise_for_status()
        ours, labs = browser.new_page(bypass_csp=True), browser.new_page()
        ours.goto(f"{server.url}__annotask/?page=agents&terminal=terminal-1&token={server.token}")
        labs.goto(f"{server.url}lab?token={server.token}")
        labs.locator(".jp-LauncherCard", has_text="Terminal").click()
        flood = f"yes $(seq -s' ' 20) | head -c {MEGABYTES}000000"
        for name, page, has_text in (("Agents page", ours, OURS), ("Lab's terminal", labs, LABS)):
            seconds(page, has_text, "true", 0)
            times = [seconds(page, has_text, flood, number + 1) for number in range(ROUNDS)]
            print(f"{name}: {MEGABYTES / statistics.median(times):.1f} MB/s")


if __name__ == "__main__":
    main()
