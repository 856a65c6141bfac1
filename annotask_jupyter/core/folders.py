"""Where our files lie. Jupyter imports this at every start, so it imports nothing of ours."""

from pathlib import Path

STORE_NAME = ".annotask"


def private_folders() -> Path:
    """Where we keep what a cloned repository or an agent's file tool must not be able to set."""
    from jupyter_core.paths import jupyter_data_dir

    return Path(jupyter_data_dir(), "annotask")
