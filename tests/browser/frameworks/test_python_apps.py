"""A reviewer pins elements in an app of each Python framework, started with its usual command."""

import shlex
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.designing import open_tab
from tests.browser.frameworks.driver import show, source_of, written_at
from tests.browser.frameworks.python_projects import add_app, frameworks  # noqa: F401
from tests.browser.mounts import MOUNTS, use_mount
from tests.support.ports import free_port

pytestmark = pytest.mark.full

STREAMLIT = "streamlit run app.py --server.headless=true --server.address=127.0.0.1 --server.port={port}"


class Review:
    def __init__(self, studio, programs, mount):
        self.studio, self.programs, self.mount = studio, programs, mount
        self.addresses = []
        use_mount(studio.page, mount)
        studio.page.on("request", lambda request: self.addresses.append(request.url))
        studio.page.on("websocket", lambda socket: self.addresses.append(socket.url))

    def start(self, name, command, **request):
        add_app(self.studio.root, name)
        self.port = free_port()
        program, *arguments = shlex.split(command.format(port=self.port))
        self.app = show(self.studio, command=[str(self.programs / program), *arguments], cwd="web", **request)
        return self.studio.app

    def text(self, text):
        return self.studio.app.get_by_text(text, exact=True).filter(visible=True)

    def button(self, name):
        return self.studio.app.get_by_role("button", name=name, exact=True)

    def check(self, element, file, text, precision="exact"):
        expect(element).to_be_visible()
        assert source_of(self.studio, element) == written_at(self.studio, f"web/{file}", text, precision)

    def use(self, element):
        """A click that reaches the app."""
        if self.studio.button("Pin").get_attribute("aria-pressed") == "true":
            self.studio.button("Pin").click()
        element.click()

    def reload_at(self, path):
        """The app is asked for its deep link itself, and not through its own router."""
        root = self.studio.app.locator("html")
        assert root.evaluate("() => location.pathname") == path
        root.evaluate("(page) => { page.dataset.old = 'yes'; location.reload(); }")
        expect(root).not_to_have_attribute("data-old", "yes")

    def check_an_edit_is_doubted(self, element, path="/"):
        """The app still runs the old code, whose lines are no longer the file's."""
        file = self.studio.root / "web/app.py"
        file.write_text("\n" + file.read_text())
        self.reload_at(path)
        expect(element).to_be_visible()
        assert source_of(self.studio, element)[::2] == ("web/app.py", "approximate")

    def assert_stamped_and_proxied(self):
        assert "is not stamped" not in self.studio.get(f"apps/{self.app['id']}/log")["text"]
        assert [url for url in self.addresses if urlsplit(url).port == self.port] == []


@pytest.fixture(params=MOUNTS)
def review(request, studio, frameworks):  # noqa: F811
    opened = Review(studio, frameworks, request.param)
    yield opened
    opened.assert_stamped_and_proxied()


@pytest.mark.parametrize(
    ("command", "has_static_pages"),
    [
        pytest.param("flask --app with_flask run --port {port}", True, id="flask"),
        pytest.param("uvicorn with_fastapi:app --port {port}", True, id="fastapi"),
        pytest.param("python with_django.py runserver {port}", False, id="django"),
    ],
)
def test_templates(review, command, has_static_pages):
    review.start("site", command)
    review.check(review.text("Fruit"), "templates/page.html", "<h1")
    review.check(review.button("Buy pear"), "templates/parts/row.html", "<button")
    review.check(review.text("All fruit"), "templates/base.html", "<nav>")
    expect(review.text("Eat daily")).to_be_visible()
    if has_static_pages:
        review.use(review.text("About"))
        review.check(review.text("About us"), "public/about.html", "<h2>")


def test_a_folder_of_html(review):
    review.start("static", "python -m http.server {port} --bind 127.0.0.1")
    review.check(review.text("Café"), "index.html", "<h1>")
    review.check(review.button("Buy").last, "index.html", "<button>")
    review.use(review.text("Guide"))
    review.check(review.text("How to order"), "guide/index.html", "How to order")


def test_dash(review):
    app = review.start("dash", "python app.py {port}", mfe="shop")
    review.check(review.text("Orchard"), "app.py", "html.H1")
    review.check(review.button("Buy pear"), "cards.py", "html.Button")
    review.check(app.get_by_placeholder("Search"), "pages/home.py", "dcc.Input")
    review.check(review.text("today"), "pages/home.py", "dcc.Markdown")
    review.check(review.text("Bushes"), "pages/home.py", "Bushes")
    task = review.studio.pin(review.button("Buy apple"), "Bigger")
    assert (task["component"], task["mfe"]) == ("card", "shop")

    review.use(review.text("Basket"))
    expect(review.text("Empty")).to_be_visible()
    review.reload_at("/shop/basket")
    review.check(review.text("Empty"), "pages/basket.py", "Empty")
    review.use(review.button("Add"))
    review.check(review.text("Filling"), "pages/basket.py", "Filling")
    review.check(review.text("A plum"), "pages/basket.py", "*items")
    review.check(review.text("A bag"), "pages/basket.py", "A bag")

    # It removes an equal component, which was made on another line.
    review.use(review.button("Remove"))
    expect(review.text("A plum")).to_be_hidden()
    review.check_an_edit_is_doubted(review.text("Orchard"), "/shop/basket")


def test_streamlit(review, browser):
    review.start("streamlit", STREAMLIT + " --browser.gatherUsageStats=false")
    review.check(review.text("Full price"), "views/home.py", "Full price")
    review.check(review.text("Open daily"), "app.py", "Open daily")
    review.check(review.button("Buy pear"), "cards.py", "st.button")
    review.check(review.text("Picked by hand"), "views/home.py", "Picked by hand")
    review.check(review.text("Origins"), "views/home.py", "st.expander")
    review.check(review.text("Prices are in"), "cards.py", "Prices are in")

    review.use(review.text("Sale"))
    expect(review.text("Half price")).to_be_visible()
    # Another session then puts something else at the same place.
    with browser.new_context() as other:
        visitor = other.new_page()
        visitor.goto(f"http://127.0.0.1:{review.port}")
        expect(visitor.get_by_text("Full price")).to_be_visible()
    review.check(review.text("Half price"), "views/home.py", "Half price")
    review.check(review.text("Prices are in"), "views/home.py", "prices()", "approximate")

    review.use(review.text("basket"))
    expect(review.text("No plums")).to_be_visible()
    review.reload_at("/basket")
    review.use(review.button("Add"))
    review.check(review.text("One plum"), "views/basket.py", "One plum")
    review.check(review.text("Your basket"), "views/basket.py", "st.title")
    review.use(review.button("Pay"))
    review.check(review.text("Nothing to pay"), "views/basket.py", "Nothing to pay")


def test_streamlits_calls_are_found_on_the_page(review, page):
    review.start("streamlit", STREAMLIT + " --browser.gatherUsageStats=false")
    expect(review.text("Full price")).to_be_visible()
    open_tab(review.studio, "Design", "Components")
    rows = page.locator(".at-catalog .at-row")
    expect(rows.filter(has_text="title")).to_have_count(1)
    page.get_by_label("On this page").check()
    expect(rows.filter(has_text="title")).to_have_count(0)
    expect(rows.filter(has_text="checkbox")).to_have_count(1)


def test_gradio(review):
    app = review.start("gradio", "python app.py {port}")
    review.check(review.text("Orchard"), "app.py", "# Orchard")
    review.check(review.button("Buy pear"), "app.py", "Buy {name}")
    review.check(app.get_by_label("Wish"), "app.py", "gr.Textbox")
    review.check(app.get_by_role("tab", name="Bushes"), "app.py", '"Bushes"')
    review.check(review.text("Old trees"), "app.py", "Old trees")
    review.use(review.button("Add"))
    review.check(review.text("One plum"), "app.py", "One plum")
    review.check(review.text("Busy orchard"), "app.py", "# Orchard")
    review.check_an_edit_is_doubted(review.text("Orchard"))


def test_panel(review):
    app = review.start("panel", "panel serve app.py --port {port}")
    review.check(app.get_by_role("heading", name="Orchard"), "app.py", "# Orchard")
    review.check(review.button("Buy pear"), "app.py", "Buy {name}")
    review.check(app.get_by_placeholder("Search"), "app.py", "TextInput")
    review.check(review.text("Trees"), "app.py", "pn.Tabs")
    review.check(review.text("No plums"), "app.py", "No plums")
    review.use(review.button("Add"))
    review.check(review.text("One plum"), "app.py", "One plum")
    review.check(review.text("One coin"), "app.py", "One coin")
    review.check_an_edit_is_doubted(review.text("Free"), "/app")
