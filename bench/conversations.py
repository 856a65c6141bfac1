"""A search of 100,000 turns over HTTP, beside ripgrep on the files that hold them."""

import json
import pydoc_data.topics
import random
import shutil
import subprocess
from contextlib import closing
from functools import partial
from urllib.parse import quote

from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.conversations.transcripts import Transcripts
from bench.servers import running
from bench.timing import medians, report

TERMINALS, TURNS = 200, 500
RARE = "Quarterly Rounding"


def seed(transcripts: Transcripts, terminals: int = TERMINALS, turns: int = TURNS) -> None:
    """Stretches of Python's own manual: prompts of 150 characters and answers of 1,000."""
    prose, chance = " ".join(pydoc_data.topics.topics.values()), random.Random(1)
    for terminal in range(terminals):
        with transcripts.writing(f"earlier-{terminal}") as writer:
            for turn in range(turns):
                start = chance.randrange(len(prose) - 1000)
                text = prose[start : start + (1000 if turn % 2 else 150)] + RARE * (chance.random() < 0.0003)
                writer.say("assistant" if turn % 2 else "user", text, "2027-01-04T10:00:00.000Z")


def run() -> None:
    with running(10) as server, closing(Project(server.root)) as project:
        transcripts = project.service(Transcripts)
        try:
            seed(transcripts)
            for label, query in (
                ("a rare phrase", RARE.lower()),
                ("3 letters", "qzx"),
                ("a common word", "class"),
            ):
                ours = partial(
                    server.request, "GET", f"/__annotask/api/conversations/search?q={quote(query)}"
                )
                assert bool(json.loads(ours())["hits"]) == (query != "qzx")
                name = f"Search 100,000 turns for {label}"
                if ripgrep := shutil.which("rg"):
                    command = [ripgrep, "-iF", "-g", "turns.jsonl", query, str(transcripts.folder)]
                    theirs = partial(subprocess.run, command, stdout=subprocess.PIPE, check=False)
                    mine, other = medians(ours, theirs, repeats=15)
                    report(f"{name}, beside ripgrep", mine, other, "0.5x")
                else:
                    report(name, medians(ours, repeats=15)[0])
        finally:
            shutil.rmtree(transcripts.folder, ignore_errors=True)
