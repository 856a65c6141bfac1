"""What the measure_*.py programs share."""

import os
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from tests.browser.studio import launch_chromium
from tests.support.server import JupyterServer


@contextmanager
def scratch_root():
    """An empty folder for a server, which will see none of the user's own Jupyter folders."""
    with TemporaryDirectory() as scratch:
        os.environ.update(
            {f"JUPYTER_{name}_DIR": f"{scratch}/{name}" for name in ("DATA", "CONFIG", "RUNTIME")}
        )
        (root := Path(scratch, "root")).mkdir()
        yield root


@contextmanager
def scratch_lab(*args, **options):
    """A browser, and a server on a scratch root."""
    expect.set_options(timeout=60_000)
    with (
        scratch_root() as root,
        sync_playwright() as playwright,
        JupyterServer(root, *args, **options) as server,
    ):
        yield launch_chromium(playwright), server
