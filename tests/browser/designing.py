"""What the tests of Design and Audit share: a Vite app, their tabs, an exact undo, and axe."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.frameworks.driver import show
from tests.browser.frameworks.js_projects import add_app
from tests.browser.studio import Studio
from tests.support.ports import free_port

AXE = Path(__file__).parents[2] / "labextension/node_modules/axe-core/axe.min.js"
VITE_PAGE, VITE_CARD, VITE_STYLE = "web/src/App.tsx", "web/src/Card.jsx", "web/src/style.css"
_VITE_CSS = """\
:root {
  --paper: #ffffff;
  --ink: #1b1f24;
  --primary: #0b5cad;
  --space-md: 16px;
  --radius-md: 6px;
}

.dark {
  --paper: #14171c;
  --ink: #eef1f5;
  --primary: #8ec2ff;
}

body { background: var(--paper); color: var(--ink); font-family: sans-serif; }
h1 { color: var(--primary); font-size: 32px; }
article { padding: var(--space-md); border: 1px solid; border-radius: var(--radius-md); }
"""
_NOT_SOURCE = {".annotask", "node_modules", "__pycache__"}


class ViteStudio(Studio):
    """Its app is the React one in web/, with a style sheet. Edit its files before `open_app`."""

    def add_vite_app(self, packages):
        add_app(self.root, "vite-react", packages)
        (self.root / VITE_STYLE).write_text(_VITE_CSS, encoding="utf-8")
        self.edit("web/src/main.jsx", "import { App }", "import './style.css';\nimport { App }")

    def open_app(self):
        show(self, command=["npm", "run", "dev", "--", "--port", str(free_port())], cwd="web")
        self.await_app()


def open_tab(studio, page_name, tab):
    """As in `open_tab(studio, "Design", "Tokens")`. Returns the tab's panel."""
    studio.page.get_by_role("navigation").get_by_role("button", name=page_name).click()
    studio.page.get_by_role("tab", name=tab, exact=True).click()
    panel = studio.page.get_by_role("tabpanel", name=tab, exact=True)
    expect(panel).to_be_visible()
    return panel


def open_review(studio, task):
    """Loads the shell at the task, as its link does. Returns the card."""
    studio.open_shell(task=task["id"])
    card = studio.page.get_by_role("article", name="Task")
    expect(card).to_be_visible()
    return card


def source_bytes(studio):
    """Every file of the project. Take it before the agent's edit, for `undo_exactly`."""
    files, folders = {}, [studio.root]
    while folders:
        for path in folders.pop().iterdir():
            if path.name in _NOT_SOURCE:
                continue
            if path.is_dir():
                folders.append(path)
            else:
                files[path.relative_to(studio.root).as_posix()] = path.read_bytes()
    return files


def undo_exactly(studio, original):
    """Undoes the task whose card is open. Every file is then as `source_bytes` found it."""
    assert source_bytes(studio) != original, "there is nothing to undo"
    card = studio.page.get_by_role("article", name="Task")
    card.get_by_role("button", name="Undo", exact=True).click()
    card.locator("[type=submit]", has_text="Undo").click()
    expect(studio.page.get_by_role("region", name="Undone")).to_be_visible()
    assert source_bytes(studio) == original


def axe_violations(page):
    """Our own views, as they are now. The user's app is not ours to judge."""
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    return page.evaluate(
        """async () => {
          const ends = ({ effect }) => effect.getTiming().iterations < Infinity;
          await Promise.allSettled(document.getAnimations().filter(ends).map(({ finished }) => finished));
          const options = { iframes: false, resultTypes: ['violations'], preload: false };
          const { violations } = await axe.run('.at-root', options);
          return violations.flatMap(({ id, nodes }) =>
            nodes.map((node) => `${id}: ${node.html.slice(0, 200)}\\n${node.failureSummary}`));
        }"""
    )


def assert_accessible(page):
    found = axe_violations(page)
    assert not found, "\n\n".join(found)
