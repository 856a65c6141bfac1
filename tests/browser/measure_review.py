"""Times the review card on large notebooks: `python -m tests.browser.measure_review`."""

import io
import statistics
from base64 import b64encode

import numpy as np
from matplotlib.figure import Figure

from tests.browser.measuring import scratch_lab
from tests.browser.studio import Studio
from tests.browser.test_notebook_review import submitted
from tests.support.notebooks import code, printed, shown


def plot(seed):
    figure, file = Figure(), io.BytesIO()
    figure.subplots().plot(np.random.default_rng(seed).normal(size=300))
    figure.savefig(file)
    return shown({"image/png": b64encode(file.getvalue()).decode()})


CASES = {
    "50 changed plots": ("img", lambda side: [code(f"plot({n})", plot([side, n])) for n in range(50)]),
    "500 changed cells": (
        "mark",
        lambda side: [code(f"x{n} = {side}", printed(f"{side}")) for n in range(500)],
    ),
}
OPEN = """async (row, evidence) => {
  const start = performance.now();
  row.click();
  while (!document.querySelector(`.at-cell ${evidence}`)?.offsetWidth)
    await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000;
}"""


def seconds_to_open(studio, evidence):
    studio.open_shell()
    return studio.row("March").evaluate(OPEN, evidence)


def main():
    with scratch_lab() as (browser, server):
        page = browser.new_page()
        for name, (evidence, cells) in CASES.items():
            studio = Studio(server, page, name)
            submitted(studio, cells(0), cells(1))
            times = [seconds_to_open(studio, evidence) for _ in range(5)]
            print(f"{name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")


if __name__ == "__main__":
    main()
