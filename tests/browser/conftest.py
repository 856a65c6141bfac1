import itertools
import json
import os
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.analyst import EXPOSE_APP, Analyst
from tests.browser.designing import ViteStudio
from tests.browser.frameworks.js_projects import install_packages
from tests.browser.studio import Studio, launch_chromium
from tests.support.server import JupyterServer
from tests.terminals.stand_in import PROGRAM, StandIn

# Only a failing test waits this long; a loaded machine can take much of it to start a kernel.
PATIENCE_MS = int(os.environ.get("ANNOTASK_BROWSER_TIMEOUT_MS", "60000"))
expect.set_options(timeout=PATIENCE_MS)
_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def lab_server(tmp_path_factory):
    """One JupyterLab for all the tests. Each has a project of its own under its root."""
    settings = tmp_path_factory.mktemp("settings")
    notifications = settings / "@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    notifications.parent.mkdir(parents=True)
    notifications.write_text(json.dumps({"fetchNews": "false"}))
    root = tmp_path_factory.mktemp("lab")
    with JupyterServer(root, f"--LabApp.user_settings_dir={settings}", *EXPOSE_APP, app="lab") as server:
        yield server


# Not for the session: while Playwright runs, no other test in this thread can use asyncio.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


def pytest_runtest_makereport(item, call):
    """A failed test leaves a picture in test-results/, taken before its fixtures are torn down."""
    if call.when == "call" and call.excinfo and (page := item.funcargs.get("page")):
        with suppress(Error):
            page.screenshot(path=Path("test-results", f"{item.name}.png"))


@pytest.fixture
def page(browser):
    """A page whose uncaught errors fail the test."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(PATIENCE_MS)
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.stack or error.message))
    yield page
    context.close()
    assert [error for error in errors if "annotask" in error] == []


@pytest.fixture
def studio(lab_server, page):
    opened = Studio(lab_server, page, f"café trails {next(_numbers)}")
    yield opened
    opened.close()


@pytest.fixture
def vite_studio(lab_server, page, pytestconfig):
    opened = ViteStudio(lab_server, page, f"vite trails {next(_numbers)}")
    opened.add_vite_app(install_packages(pytestconfig.cache.mkdir("js-packages").parent))
    yield opened
    opened.close()


@pytest.fixture
def analyst(lab_server, page):
    opened = Analyst(lab_server, page, f"café sales {next(_numbers)}")
    yield opened
    opened.close()


@pytest.fixture
def stand_in(studio, scratch_home):
    """In one of the folders that are searched beside the server's PATH."""
    program = scratch_home / ".local/bin/claude"
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_text(PROGRAM)
    program.chmod(0o755)
    try:
        agent = StandIn(studio, name="Tidy")
    finally:
        program.unlink()
    # One that stays silent for three seconds is taken to be asking something.
    agent.hook("session-start")
    yield agent
    studio.user.post(f"terminals/{agent.id}/kill")
