"""Python runs this at start-up in an app whose PYTHONPATH we set. It adds our hooks, then steps aside."""

import importlib
import os
import sys


def _start() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    try:
        if root := os.environ.get("ANNOTASK_STAMP_ROOT"):
            importlib.import_module("annotask_stamping").install(root, os.environ.get("ANNOTASK_MFE", ""))
        if os.environ.get("ANNOTASK_YIELD_PORTS"):
            importlib.import_module("annotask_stamping.ports").yield_taken_ports()
    finally:
        sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
        _run_hidden_sitecustomize()


def _run_hidden_sitecustomize() -> None:
    ours = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


if __name__ == "sitecustomize":
    _start()
