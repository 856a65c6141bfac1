"""A worker. It reads lists of files from its input, and answers with the facts of each in turn."""

import faulthandler
import gc
import marshal
import os
import sys
from contextlib import suppress

from annotask_jupyter.codebase.facts.kinds import LIBRARY
from annotask_jupyter.codebase.facts.reading import Facts, read_facts

FILE_SECONDS = 20
NICENESS = 5


def _library(folder: str, job: str) -> Facts:
    from annotask_jupyter.codebase.facts.typings.library import read_library

    gc.collect()  # the last library's trees are large, and cycles hold them
    return read_library(folder, job.removeprefix(LIBRARY))


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    gc.set_threshold(100_000)
    while True:
        for file, path in marshal.load(sys.stdin.buffer):
            # The parser cannot be interrupted from Python. If we exit, the index knows at which file.
            faulthandler.dump_traceback_later(FILE_SECONDS, exit=True)
            facts = _library(file, path) if path.startswith(LIBRARY) else read_facts(file, path)
            marshal.dump(marshal.dumps(facts) if facts else b"", sys.stdout.buffer)
            sys.stdout.buffer.flush()
        faulthandler.cancel_dump_traceback_later()


with suppress(EOFError, BrokenPipeError):
    main()
