"""The deck over HTTP and from Python, with few todos and with many."""

from functools import partial
from itertools import cycle
from pathlib import Path

from annotask_jupyter.workflows.session import Session
from bench.servers import Server, running
from bench.timing import Work, medians, report

TENTACLES = "/__annotask/api/deck/tentacles"


def seed(root: Path, tentacles: int, todos: int) -> None:
    lines = (f"{'  ' * (number % 3)}- [ ] Look into case {number} of the import\n" for number in range(todos))
    text = "# Todo\n\n" + "".join(lines)
    for number in range(tentacles):
        folder = root / f".annotask/tentacles/area-{number}"
        folder.mkdir(parents=True)
        (folder / "CONTEXT.md").write_text(f"# Area {number}\n\n" + "What an agent should know.\n" * 100)
        (folder / "todo.md").write_text(text)


def _measure(server: Server, size: str) -> None:
    ticks, session = cycle((True, False)), Session(server.root)
    works: dict[str, Work] = {
        "Listing the deck over HTTP": partial(server.request, "GET", TENTACLES),
        "The Deck page's list": partial(server.request, "GET", f"{TENTACLES}?brief=1"),
        "Listing the deck from Python": partial(session.call, "deck.list"),
        "Ticking a todo over HTTP": lambda: server.request(
            "PATCH", f"{TENTACLES}/area-0/todo/toggle", {"itemIndex": 5, "done": next(ticks)}
        ),
    }
    for name, work in works.items():
        report(f"{name}, {size}", medians(work, repeats=25)[0])
    session.close()


def run() -> None:
    for tentacles, todos in ((5, 20), (50, 200)):
        with running(0) as server:
            seed(server.root, tentacles, todos)
            _measure(server, f"{tentacles} tentacles of {todos} todos")
