"""Times a delta from the model's line to the screen: `python -m tests.browser.measure_stream`."""

import statistics
import time
from threading import Event

from tests.agents.connecting import connect
from tests.agents.model import Reply, ScriptedModel
from tests.browser.measuring import scratch_lab
from tests.browser.running import messages, write_thread
from tests.browser.studio import Studio

DELTAS = 100
GAP_SECONDS = 0.03
# A task that is posted from a frame's callback runs once that frame has been painted.
WATCH = """(box, word) => {
  window.painted = new Promise((done) => {
    const changes = new MutationObserver(() => {
      if (!box.querySelector('.at-message:last-child')?.textContent.includes(word)) return;
      changes.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(Date.now())));
    });
    changes.observe(box, { childList: true, subtree: true, characterData: true });
  });
}"""


def milliseconds_to_screen(studio, model, earlier):
    page, gates = studio.page, [Event() for _ in range(DELTAS)]
    model.script(
        Reply(["Here goes. ", *(part for n, gate in enumerate(gates) for part in (gate, f"Word {n}. "))])
    )
    connect(studio.user, model)
    task = studio.create("Talk")
    write_thread(studio, task, earlier)
    studio.open_shell(task=task["id"])
    studio.button("Run").click()
    page.get_by_text("Here goes.").wait_for()
    box = messages(page).element_handle()
    for number, gate in enumerate(gates):
        box.evaluate(WATCH, f"Word {number}.")
        time.sleep(GAP_SECONDS)
        sent = time.time() * 1000
        gate.set()
        yield page.evaluate("window.painted") - sent


def main():
    with scratch_lab() as (browser, server), ScriptedModel() as model:
        page = browser.new_page()
        for earlier in (10, 10_000):
            times = list(milliseconds_to_screen(Studio(server, page, f"talk {earlier}"), model, earlier))
            median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"{earlier:,} earlier messages: median {median:.0f} ms, 95th percentile {high:.0f} ms")


if __name__ == "__main__":
    main()
