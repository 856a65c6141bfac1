"""The packages of a monorepo."""

from pathlib import Path


def enclosing_workspace(root: Path) -> Path:
    """The folder of the workspace that has `root` as a package, else `root`."""
    return root
