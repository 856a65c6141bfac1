"""Capturing a page as blocks, and what the palette adds to them."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible, open_review
from tests.browser.frameworks.driver import show, write, written_at
from tests.browser.frameworks.js_projects import add_app, node_modules  # noqa: F401
from tests.browser.mounts import use_mount
from tests.browser.sketching import Sketch
from tests.browser.studio import HOME
from tests.support.ports import free_port
from tests.support.server import wait_for

RED, GREEN, BLUE = (255, 0, 0), (0, 128, 0), (0, 0, 255)
STRIPES = """<!doctype html><body style="margin:0;background:#eee">
<header class="top" style="height:100px;background:red"><h1 style="margin:0">Top</h1></header>
<main>
<p class="gap" style="height:2000px;margin:0">Far</p>
<section class="pair" style="display:flex;gap:40px;padding:20px;background:green">
<div class="left" style="flex:1;height:80px;background:blue">Left</div><style>
p { color: black }</style><div class="right" style="flex:1;height:80px;background:red">Right</div>
</section>
</main>"""
ROW = f'<p style="height:2px;margin:0;display:flex">{"<i>a</i>" * 9}</p>'


def picture(studio, block):
    response = studio.user.get(f"{studio.server.url}__annotask/wireframe-snapshots/{block['image']}")
    return Image.open(io.BytesIO(response.raise_for_status().content)).convert("RGB")


def middle(image):
    return image.getpixel((image.width // 2, image.height // 2))


def by_class(sketch):
    return {one["anchor"].get("cssClass"): one for one in sketch.stored().values() if "anchor" in one}


def added(sketch):
    return [block for block in sketch.stored().values() if block["kind"] == "palette"]


def captured(studio, html):
    write(studio, {HOME: html})
    studio.open_app()
    return Sketch(studio).open().capture()


def item(sketch, name):
    return sketch.page.get_by_role("region", name="Palette").get_by_text(name, exact=True).first


def add(sketch, name):
    """Returns the editor of its props."""
    sketch.button("Add").click()
    expect(sketch.page.get_by_role("searchbox", name="Search the palette")).to_be_focused()
    sketch.page.keyboard.insert_text(name)
    item(sketch, name).click()
    props = sketch.page.get_by_role("region", name="Props")
    expect(props).to_be_visible()
    return props


def set_prop(sketch, control, value):
    """Returns the block once it has been drawn again."""
    before = added(sketch)[-1].get("image")
    control.fill(value)
    return wait_for(lambda: (block := added(sketch)[-1]).get("image") != before and block)


def test_blocks_keep_their_lines_and_pictures_and_the_palette_adds_one(studio):
    sketch = captured(studio, STRIPES)
    blocks = by_class(sketch)
    assert list(blocks) == ["top", "gap", "pair"]
    assert blocks["pair"]["rect"] == {"x": 0, "y": 2100, "width": 1280, "height": 120}
    assert [middle(picture(studio, blocks[name])) for name in ("top", "pair")] == [RED, GREEN]

    sketch.block("section.pair").click()
    sketch.page.get_by_label("Note on the block").fill("Wider")
    expect(sketch.directions).to_contain_text(["On section.pair “Left Right”: Wider"])
    sketch.button("Split").click()
    expect(sketch.block("div.left")).to_be_visible()
    blocks = by_class(sketch)
    for name, block in blocks.items():
        assert (block["anchor"]["file"], block["anchor"]["line"]) == written_at(studio, HOME, f'"{name}"')[:2]
    assert blocks["right"]["rect"] == {"x": 660, "y": 2120, "width": 600, "height": 80}
    assert [middle(picture(studio, blocks[name])) for name in ("left", "right")] == [BLUE, RED]
    assert picture(studio, blocks["pair"]).getcolors() == [(1280 * 120, GREEN)]

    props = add(sketch, "Button")
    expect(props).to_contain_text("Live")
    (short,) = added(sketch)
    long = set_prop(sketch, props.get_by_label("text"), "<b>Book this trail now</b>")
    assert long["component"]["props"] == {"text": "<b>Book this trail now</b>"}
    assert long["rect"]["width"] > 2 * short["rect"]["width"]


@pytest.mark.full
@pytest.mark.parametrize(
    ("body", "height"),
    [
        ('<p style="height:20000px">Tall</p>', 8000),
        ('{% for n in range(1000) %}<p style="height:10px;margin:0">{{ n }}</p>{% endfor %}', 3020),
        # The body's first 2,500 elements end in the 250th row.
        (f"<article>{ROW * 400}</article>", 30 + 249 * 2),
    ],
    ids=["tall", "many blocks", "many elements"],
)
def test_a_page_past_a_limit_is_cut_and_says_so(studio, body, height):
    sketch = captured(
        studio, f'<!doctype html><body style="margin:0"><h1 style="height:30px;margin:0">A</h1>{body}'
    )
    expect(studio.page.get_by_text("its end is cut off")).to_be_visible()
    assert max(one["rect"]["y"] + one["rect"]["height"] for one in sketch.stored().values()) == height


@pytest.mark.full
def test_a_split_past_the_limit_says_so(studio):
    rows = '<p style="height:4px;margin:0"></p>' * 310
    sketch = captured(studio, f"<!doctype html><h1>A</h1><article>{rows}</article>")
    sketch.block("article").click()
    sketch.button("Split").click()
    expect(studio.page.get_by_text("Only the first 300 parts became blocks")).to_be_visible()
    assert len(sketch.stored()) == 302


@pytest.mark.full
def test_a_page_that_scrolls_inside_itself_is_captured_whole(studio):
    sketch = captured(
        studio, STRIPES.replace("<main>", '<main style="height:calc(100vh - 100px);overflow:auto">')
    )
    assert middle(picture(studio, by_class(sketch)["pair"])) == GREEN

    studio.edit(HOME, "padding:20px", "padding:50px")
    sketch.block("section.pair").click()
    sketch.button("Split").click()
    expect(studio.page.get_by_text("has changed in the app since it was captured")).to_be_visible()


@pytest.mark.full
def test_the_verdict_tells_which_directions_the_page_follows(studio):
    sketch = captured(studio, STRIPES.replace("2000px", "100px"))
    sketch.drag(sketch.block("header.top"), 0, 330)
    sketch.block("p.gap").click()
    sketch.button("Delete").click()
    expect(sketch.directions).to_have_count(2)
    sketch.button("Implement this wireframe").click()
    (task,) = wait_for(lambda: studio.get("tasks")["tasks"])

    header, gap = (studio.read(HOME).splitlines()[index] for index in (1, 3))
    studio.do(task, (HOME, gap, ""))
    verdict = open_review(studio, task).get_by_role("region", name="Verdict")
    expect(verdict).to_contain_text("has 1 of 2 changes")
    expect(verdict).to_contain_text("It is not below section.pair")

    studio.user.patch(
        f"tasks/{task['id']}", json={"status": "denied", "feedback": "Move it"}
    ).raise_for_status()
    studio.do(task, (HOME, header, ""), (HOME, "</main>", f"</main>{header}"))
    expect(open_review(studio, task).get_by_role("region", name="Verdict")).to_contain_text(
        "The page shows the change"
    )


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "mount", "label"),
    [
        ("vite-vue", "prefix", "Live"),
        ("vite-svelte", "port", "Live, alone"),
        ("webpack-react", "port", "Live"),
        ("webpack-vue", "port", "Live"),
    ],
)
def test_a_component_is_drawn_by_its_app_with_the_props_given(studio, name, mount, label, node_modules):  # noqa: F811
    use_mount(studio.page, mount)
    add_app(studio.root, name, node_modules)
    show(studio, command=["npm", "run", "dev", "--", "--port", str(free_port())], cwd="web")
    studio.await_app()
    sketch = Sketch(studio).open().capture()
    props = add(sketch, "Card")
    expect(props.locator(".at-badge")).to_have_text(label)
    (short,) = added(sketch)
    long = set_prop(sketch, props.get_by_label("name"), "A name that needs several lines of the card " * 2)
    assert long["rect"]["height"] > short["rect"]["height"]


@pytest.mark.full
def test_react_components_get_the_apps_context_and_failures_become_placeholders(vite_studio):
    studio = vite_studio
    swatch = """import { useContext } from 'react';
import { Theme } from './theme';
export default function Swatch({ size = 40 }: { size?: number }) {
  if (size < 0) throw new Error('size is negative');
  return <div style={{ height: size, background: useContext(Theme) }} />;
}"""
    theme = "import { createContext } from 'react';\nexport const Theme = createContext('red');"
    solid = "import 'solid-js';\nexport function Gauge() { return <meter />; }"
    write(studio, {"web/src/mes couleurs/Swatch.tsx": swatch, "web/src/mes couleurs/theme.js": theme})
    write(studio, {"web/src/Gauge.jsx": solid})
    studio.edit(
        "web/src/main.jsx", "import { App }", "import { Theme } from './mes couleurs/theme';\nimport { App }"
    )
    studio.edit("web/src/main.jsx", "<App />", '<Theme value="blue"><App /></Theme>')
    studio.edit("web/package.json", '"private"', '"dependencies": {"lucide-react": "*"}, "private"')
    studio.open_app()
    sketch = Sketch(studio).open().capture()

    props = add(sketch, "Swatch")
    block = set_prop(sketch, props.get_by_label("size"), "90")
    assert (block["rect"]["height"], middle(picture(studio, block))) == (90, BLUE)
    assert set_prop(sketch, props.get_by_label("size"), "-1")["fidelity"] == "placeholder"
    expect(props).to_contain_text("size is negative")
    expect(sketch.selected).to_contain_text("Placeholder")
    assert_accessible(studio.page)

    expect(add(sketch, "Gauge")).to_contain_text("Only React, Vue and Svelte")
    expect(add(sketch, "Mountain").locator(".at-badge")).to_have_text("Live")
    sketch.button("Add").click()
    item(sketch, "Heading").drag_to(sketch.block("h1"))
    expect(sketch.directions.filter(has_text="Add h1")).to_be_visible()
    sketch.button("Add").click()
    expect(item(sketch, "Card")).to_be_visible()
    for scheme in ("light", "dark"):
        studio.page.emulate_media(color_scheme=scheme)
        assert_accessible(studio.page)


@pytest.mark.full
def test_a_page_is_captured_once_its_data_has_come_and_without_its_empty_layers(studio):
    studio.page.context.route("**/slow", lambda _: None)  # never answered
    page = """<!doctype html><body style="margin:0;background:white">
    <div class="toasts" style="position:fixed;inset:0"></div>
    <main style="height:100vh;background:rgb(0 0 255 / 20%)"><h1 class="wait">Loading</h1></main><script>
    const show = () => (document.querySelector('main').innerHTML = '<h1 class="data">Here</h1>');
    fetch('/slow', { signal: AbortSignal.timeout(1500) }).catch(show);
    </script>"""
    sketch = captured(studio, page)
    assert list(by_class(sketch)) == ["data"]
    assert studio.get("wireframe")["routes"][0]["canvas"]["background"] == "rgb(204, 204, 255)"

    sketch.button("Capture the page again").click()
    expect(sketch.stage).to_be_hidden()
    expect(sketch.block("h1.data")).to_be_visible()
