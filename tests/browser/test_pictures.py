"""A task's screenshot, held against what the browser really drew."""

import io

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat
from playwright.sync_api import expect

from tests.browser.studio import HOME

AWKWARD = """<!doctype html>
<style>
  body { margin: 0; font: 16px sans-serif; background: #eef; }
  header { position: sticky; top: 0; padding: 30px; background: navy; color: white; }
  aside { position: fixed; top: 120px; left: 330px; width: 90px; height: 90px; background: orange; }
  section p { margin: 40px 0; background: teal; }
  .pane { width: 300px; height: 120px; overflow: auto; background: pink; }
  .pane b { display: block; height: 40px; border-top: 8px solid black; }
</style>
<header>Sticks to the top</header><aside></aside>
{% for n in range(6) %}<section><p>Margins that collapse {{ n }}</p></section>{% endfor %}
<div class="pane">{% for n in range(9) %}<b id="b{{ n }}">Row {{ n }}</b>{% endfor %}</div>
<h1 style="height: 2000px">Far below</h1>
"""


def assert_true_to_the_screen(studio, page, element):
    frame = page.locator("iframe").bounding_box()
    page.mouse.move(0, 0)
    screen = Image.open(io.BytesIO(page.screenshot(clip=frame))).convert("RGB")
    task = studio.pin(element, "Here")
    studio.row("Here").click()
    meta = task["screenshot_meta"]
    x, y, w, h = (meta["crop_rect"][side] for side in "xywh")
    picture = studio.picture("Screenshot").resize((w, h))

    target = meta["element_rect"]
    red, green, blue = picture.getpixel((target["x"] - x + target["w"] / 2, target["y"] - y - 4))
    assert red > 200 > blue > green, "the mark is drawn above the element"
    # Blurring forgives the smoothing of text.
    blur = ImageFilter.BoxBlur(2)
    difference = ImageChops.difference(picture.filter(blur), screen.crop((x, y, x + w, y + h)).filter(blur))
    left, top = target["x"] - x, target["y"] - y
    mark = (left - 9, top - 9, left + target["w"] + 9, top + target["h"] + 9)
    ImageDraw.Draw(difference).rectangle(mark, outline="black", width=12)
    assert max(ImageStat.Stat(difference).mean) < 2


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_sample_app(studio, page, scheme):
    page.emulate_media(color_scheme=scheme)
    studio.open_app()
    assert_true_to_the_screen(studio, page, studio.app.locator("h1"))
    assert studio.get("tasks")["tasks"][0]["color_scheme"]["scheme"] == scheme


def test_sticky_fixed_and_scrolled_parts(studio, page):
    (studio.root / HOME).write_text(AWKWARD)
    studio.open_app()
    row = studio.app.locator("#b4")
    row.evaluate("row => { row.parentElement.scrollTop = 170; scrollTo(0, 360); }")
    assert_true_to_the_screen(studio, page, row)

    studio.do(studio.get("tasks")["tasks"][0])
    expect(page.get_by_text("The two pictures are the same.")).to_be_visible()


@pytest.mark.full
def test_lists_shadow_roots_and_a_modal_dialog(studio, page):
    block = '<p style="margin: 30px 0; background: teal">Text</p>'
    (studio.root / HOME).write_text(f"""<!doctype html><h1>Parts</h1>
        <ul><li><em>One</em>{block}</li><li><em>Two</em>{block}<script></script></li></ul>
        <div><template shadowrootmode="open"><style></style>{block}</template></div>
        <iframe srcdoc="<body bgcolor=gold><h2>Framed</h2>"></iframe>{block}
        <dialog style="padding: 40px"><b>In front</b></dialog>
        <script>document.querySelector('dialog').showModal()</script>""")
    studio.open_app()
    assert_true_to_the_screen(studio, page, studio.app.locator("dialog b"))


def test_far_down_a_long_page(studio, page):
    rows = "{% for n in range(1500) %}<tr><td>Row {{ n }}</td><td><b>{{ n * n }}</b></td></tr>{% endfor %}"
    (studio.root / HOME).write_text(f"{AWKWARD}<table border=3>{rows}</table>")
    studio.open_app()
    cell = studio.app.locator("b", has_text=str(1201 * 1201))
    cell.evaluate("cell => cell.scrollIntoView({block: 'center'})")
    assert_true_to_the_screen(studio, page, cell)


def test_an_app_with_a_strict_content_security_policy(studio, page):
    strict = """@app.after_request
def protect(response):
    response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
    return response


if __name__"""
    studio.edit("app.py", "if __name__", strict)
    studio.open_app()
    assert_true_to_the_screen(studio, page, studio.app.locator("h1"))


@pytest.mark.full
@pytest.mark.parametrize("layout", ["grid; grid-template-columns: repeat(5, 1fr)", "flex; flex-wrap: wrap"])
def test_only_what_shows_of_thousands_of_siblings_is_copied(studio, page, layout):
    cell = '<b id="n{{ n }}" style="margin:3px;padding:20px;background:hsl({{ n * 47 }} 50% 70%)">{{ n }}</b>'
    cells = "{% for n in range(4000) %}" + cell + "{% endfor %}"
    (studio.root / HOME).write_text(
        "<!doctype html><h1>Many</h1>"
        f'<div style="display:{layout};gap:9px;padding:7px;border:4px solid">{cells}'
    )
    studio.open_app()
    page.evaluate(
        "() => addEventListener('message', ({ data }) => (window.svg ||= data.annotask?.result?.svg))"
    )
    target = studio.app.locator("#n2502")
    target.evaluate("cell => cell.scrollIntoView({block: 'center'})")
    assert_true_to_the_screen(studio, page, target)
    assert 10 < page.evaluate("() => svg.split('<b ').length") < 300
