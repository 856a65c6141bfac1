"""What the measure_*.py programs share."""

import os
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from tests.browser.studio import launch_chromium
from tests.support.server import JupyterServer


@contextmanager
def scratch_lab(*args, **options):
    """A browser, and a server that sees none of the user's own Jupyter folders."""
    expect.set_options(timeout=60_000)
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.environ.update(
            {f"JUPYTER_{name}_DIR": f"{scratch}/{name}" for name in ("DATA", "CONFIG", "RUNTIME")}
        )
        root, browser = Path(scratch, "root"), launch_chromium(playwright)
        root.mkdir()
        with JupyterServer(root, *args, **options) as server:
            yield browser, server
