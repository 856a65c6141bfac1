"""What is written while the user's cells run."""

import os

from annotask_jupyter.core.models import now_ms
from annotask_jupyter.review.kernel_times import KernelClock
from tests.support.projects import paths


def test_only_results_written_while_a_cell_ran_are_in_doubt(desk):
    desk.write("page.html", "old")
    clock = desk.project.service(KernelClock)
    with desk.round(task := desk.create(file="page.html", line=1)):
        clock.note("k", is_busy=True)
        for name in ("page.html", "app.py", "templates/base.html", "plot.png"):
            desk.write(name, "new")
        clock.note("k", is_busy=False)
        clock.close()
        ended = now_ms()
        while not (later := desk.root / "later.json").exists() or later.stat().st_ctime * 1000 <= ended + 1:
            later.write_text("{}")
    review = desk.review(task)
    assert paths(review) == ["app.py", "later.json", "page.html", "templates/base.html"]
    assert paths(review, "unattributed") == ["plot.png"]


def test_a_cell_ends_with_its_server_though_the_next_has_the_same_process_id(desk):
    task = desk.create()
    desk.project.write_private("kernel-times.json", {"busy_since": {str(os.getpid()): now_ms() - 10**9}})
    with desk.round(task):
        desk.write("notes.md", "new")
    assert paths(desk.review(task)) == ["notes.md"]
