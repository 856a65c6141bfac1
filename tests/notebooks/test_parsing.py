"""A review and an agent often ask about the same notebook at the same moment."""

import gc
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

from annotask_jupyter.notebooks.analysis import parse


def test_cells_are_parsed_from_several_threads_at_once():
    def let_others_run(phase, details):
        time.sleep(0.0001)

    source, filters = "total = f(g(h([1, (2, {3: x})])))\n" * 200, list(warnings.filters)
    gc.callbacks.append(let_others_run)  # As the server's own callback can, in the middle of a parse.
    try:
        with ThreadPoolExecutor(4) as pool:
            trees = list(pool.map(parse, [source] * 12))
    finally:
        gc.callbacks.remove(let_others_run)
    assert [len(tree.body) for tree in trees] == [200] * 12
    assert warnings.filters == filters
