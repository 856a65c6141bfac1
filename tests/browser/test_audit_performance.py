"""Audit's Performance tab: scans, recordings, and tasks that check their own fix."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.auditing import add_to_home, deny, fix, verdict_of
from tests.browser.designing import (
    VITE_PAGE,
    assert_accessible,
    open_tab,
    source_bytes,
    undo_exactly,
)
from tests.browser.mounts import use_mount
from tests.browser.studio import HOME

HEAVY = "export const places = '" + "valley " * 60_000 + "';\n"
BUSY = "for (const end = performance.now() + 900; performance.now() < end; );"
JUMP = "document.querySelector('.hero').style.marginTop = '400px'"


def scan(studio):
    panel = open_tab(studio, "Audit", "Performance")
    panel.get_by_role("button", name="Scan").click()
    expect(panel.get_by_role("region", name="Timeline")).to_be_visible()
    return panel


def test_a_heavy_script_goes_from_scan_to_verdict_and_undo(studio):
    tag = '<script type="module" src="/static/places.js?key=hush"></script>'
    (studio.root / "static/places.js").write_text(HEAVY)
    add_to_home(studio, tag)
    studio.open_app()
    task = fix(studio, scan(studio), "Heavy script: places.js")

    stored = studio.get("performance")
    assert [vital["name"] for vital in stored["vitals"]] == ["LCP", "CLS", "FCP", "TTFB"]
    assert stored["resourceSummary"]["byType"]["script"] == {"count": 1, "size": len(HEAVY)}
    assert (task["type"], task["context"]["findingId"]) == ("perf_fix", "resource:/static/places.js")
    assert task["file"] == "static/places.js"
    assert "hush" not in str([task, stored])

    original = source_bytes(studio)
    studio.do(task, (HOME, tag, ""))
    expect(verdict_of(studio, task)).to_contain_text("The finding is gone")
    undo_exactly(studio, original)


@pytest.mark.full
def test_a_heavy_module_of_a_vite_app_is_still_there_and_then_gone(vite_studio):
    studio = vite_studio
    (studio.root / "web/src/places.js").write_text(HEAVY)
    (studio.root / VITE_PAGE).write_text(f"import './places.js';\n{studio.read(VITE_PAGE)}")
    studio.open_app()
    panel = scan(studio)
    expect(panel.get_by_role("region", name="Packages")).to_contain_text("react-dom")
    weights = [
        found["findingId"] for found in studio.get("performance")["findings"] if found["unit"] == "bytes"
    ]
    assert weights == ["bundle:lucide-react", "resource:/src/places.js"]
    task = fix(studio, panel, "places.js")
    assert task["file"] == "web/src/places.js"
    assert task["context"]["value"] == pytest.approx(len(HEAVY), abs=500), "its source map is not counted"

    original = source_bytes(studio)
    studio.do(task)
    expect(verdict_of(studio, task)).to_contain_text("The finding is still there")
    deny(studio, task)
    studio.do(task, (VITE_PAGE, "import './places.js';\n", ""))
    expect(verdict_of(studio, task)).to_contain_text("The finding is gone")
    undo_exactly(studio, original)


@pytest.mark.full
def test_a_heavy_picture_is_listed_at_its_tag(studio):
    Image.new("RGB", (500, 500)).save(studio.root / "static/map.bmp")
    add_to_home(studio, '<img src="/static/map.bmp" alt="Map">')
    studio.open_app()
    panel = open_tab(studio, "Audit", "Performance")
    panel.get_by_role("button", name="Measure this page").click()
    task = fix(studio, panel, "Heavy image: map.bmp")
    assert "map.bmp" in studio.read(task["file"]).splitlines()[task["line"] - 1]


@pytest.mark.full
def test_a_load_that_blocks_and_jumps_is_found_and_its_fix_is_measured(studio):
    jump = f"setTimeout(() => {JUMP}, 500);"
    add_to_home(
        studio, f"<script>addEventListener('load', () => setTimeout(() => {{ {BUSY} {jump} }}));</script>"
    )
    studio.open_app()
    panel = scan(studio)
    expect(panel).to_contain_text("Scripts block the page")
    task = fix(studio, panel, "The layout jumps")
    assert task["file"] == "templates/base.html", "the margin moves <main>"
    studio.do(task, (HOME, jump, ""))
    expect(verdict_of(studio, task)).to_contain_text("The finding is gone")


@pytest.mark.full
def test_a_recording_follows_steps_across_pages_and_is_never_called_fixed_by_a_load(studio):
    add_to_home(studio, f'<button onclick="{BUSY}">Sort</button>')
    studio.open_app()
    panel = open_tab(studio, "Audit", "Performance")
    panel.get_by_role("button", name="Record").click()
    studio.app.get_by_role("button", name="Sort").click()
    studio.app.get_by_role("link", name="Plan a walk").click()
    expect(panel).to_contain_text("3 steps")
    expect(studio.page.locator(".at-stage")).to_have_attribute("aria-busy", "false")
    studio.page.route("**/api/performance/assess*", lambda route: route.abort(), times=1)
    panel.get_by_role("button", name="Stop").click()
    panel.get_by_role("button", name="Try again").click()

    steps = panel.get_by_role("region", name="Timeline").get_by_role("listitem")
    expect(steps.filter(has_text="Click “Sort”")).to_contain_text("long task")
    expect(steps.filter(has_text="Click “Sort”")).to_contain_text("reacted in")
    expect(steps.filter(has_text="Open /packing")).to_contain_text("request")
    for scheme in ("dark", "light"):
        studio.page.emulate_media(color_scheme=scheme)
        assert_accessible(studio.page)
    task = fix(studio, panel, "The page reacts slowly to input")
    assert (task["file"], task["route"], task["context"]["steps"][0]) == (HOME, "/", "Click “Sort”")

    studio.do(task, (HOME, BUSY, ""))
    expect(verdict_of(studio, task)).to_contain_text("It was seen in a recording")
    expect(open_tab(studio, "Audit", "Performance")).to_contain_text("The page reacts slowly to input")


@pytest.mark.full
def test_both_audits_under_the_prefix_and_a_strict_policy(studio):
    strict = """@app.after_request
def protect(response):
    response.headers["Content-Security-Policy"] = "default-src 'self'"
    return response


if __name__"""
    studio.edit("app.py", "if __name__", strict)
    (studio.root / "static/places.js").write_text(HEAVY)
    add_to_home(studio, '<script type="module" src="/static/places.js"></script><button></button>')
    use_mount(studio.page, "prefix")
    studio.open_app()
    expect(open_tab(studio, "Audit", "Accessibility")).to_contain_text("Buttons must have discernible text")
    expect(studio.app.locator("annotask-overlay .audit > rect").first).to_be_visible()
    expect(scan(studio)).to_contain_text("Heavy script: places.js")
    stored = studio.get("performance")
    assert stored["route"] == "/"
    assert [vital["name"] for vital in stored["vitals"]] == ["LCP", "CLS", "FCP", "TTFB"]
    assert stored["resourceSummary"]["byType"]["script"] == {"count": 1, "size": len(HEAVY)}
    assert sorted(stored["resourceSummary"]["byType"]) == ["css", "document", "img", "script"]
    assert "resource:/static/places.js" in [finding["findingId"] for finding in stored["findings"]]
