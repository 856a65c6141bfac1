"""The Errors tab, and the verdict on an error's fix."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.auditing import STORM, fix, row, verdict_of
from tests.browser.designing import (
    VITE_CARD,
    VITE_PAGE,
    assert_accessible,
    open_tab,
    source_bytes,
    undo_exactly,
)
from tests.browser.mounts import MOUNTS, use_mount
from tests.browser.studio import HOME

SCRIPT, BASE = "static/guide.js", "templates/base.html"
GUIDE_JS = """\
function greet(walker) {
  return walker.name;
}
fetch('/api/weather');
greet();
"""
END_OF_HOME = "</section>\n{% endblock %}"


def add_script(studio, text):
    (studio.root / SCRIPT).write_text(text, encoding="utf-8")
    studio.edit(BASE, "</body>", '<script src="/static/guide.js"></script></body>')


def test_an_error_goes_from_the_list_to_its_verdict_and_is_undone(studio):
    add_script(studio, GUIDE_JS)
    studio.open_app()
    studio.page.get_by_title("2 errors on this page").click()
    panel = studio.page.get_by_role("tabpanel", name="Errors")
    expect(row(panel, "reading 'name'")).to_contain_text(f"{SCRIPT}:2")
    expect(row(panel, "GET /api/weather failed: HTTP 404")).to_contain_text(f"{SCRIPT}:4")

    task = fix(studio, panel, "reading 'name'")
    assert (task["type"], task["file"], task["line"], task["precision"]) == ("error_fix", SCRIPT, 2, "exact")
    assert f"at greet ({SCRIPT}:2)" in task["context"]["stack"]
    assert task["screenshot"]

    original = source_bytes(studio)
    studio.do(task, (SCRIPT, "greet();", "greet({ name: 'Walker' });\nconsole.warn('No map yet');"))
    row(panel, "reading 'name'").get_by_role("button", name="Open task").click()
    verdict = studio.page.get_by_role("region", name="Verdict")
    expect(verdict).to_contain_text("The finding is gone")
    expect(verdict.get_by_role("listitem")).to_have_text([f"No map yet {SCRIPT}:6"])
    assert studio.tool("get_review", task_id=task["id"])["rounds"][0]["recheck"]["state"] == "gone"
    undo_exactly(studio, original)
    expect(verdict).to_contain_text("the files have changed since")


@pytest.mark.full
def test_a_failed_request_is_not_fixed_by_failing_in_another_way(studio):
    add_script(studio, "fetch('/api/weather').catch(() => {});\n")
    studio.open_app()
    task = fix(studio, open_tab(studio, "Audit", "Errors"), "/api/weather")
    assert (task["file"], task["line"]) == (SCRIPT, 1)
    studio.do(task, (SCRIPT, "'/api/weather'", "'/api/weather', { mode: 'cors', integrity: 'sha256-AAAA' }"))
    verdict = verdict_of(studio, task)
    expect(verdict).to_contain_text("The finding is still there")

    studio.edit(SCRIPT, "fetch(", "fetch((")
    verdict.get_by_role("button", name="Check again").click()
    expect(verdict).to_contain_text("It could not be checked")
    expect(verdict).to_contain_text("A new error may have stopped the page first: SyntaxError")


@pytest.mark.full
def test_an_error_that_needs_a_click_is_never_called_gone(studio):
    inline = """<button id="save">Save</button><img src="/static/gone.png" alt="">
<script src="/gone.js"></script><script>
  document.querySelector('#save').onclick = () => {
    Promise.reject(new Error('Nothing saved of {{ trails | length }}'));
  };
</script>
"""
    studio.edit(HOME, END_OF_HOME, inline + END_OF_HOME)
    studio.open_app()
    panel = open_tab(studio, "Audit", "Errors")
    expect(row(panel, "<img> could not load /static/gone.png")).to_contain_text(f"{HOME}:30")
    expect(row(panel, "gone.png")).not_to_contain_text("approximate", ignore_case=True)
    expect(row(panel, "<script> could not load /gone.js")).to_contain_text("approximate", ignore_case=True)
    studio.app.get_by_role("button", name="Save").click(click_count=2)
    expect(row(panel, "Nothing saved")).to_contain_text(f"2 times{HOME}:33")
    task = fix(studio, panel, "Nothing saved")
    assert task["context"]["happens_on_load"] is False
    studio.do(task, (HOME, "Save</button>", "Keep</button>"))
    expect(verdict_of(studio, task)).to_contain_text("It could not be checked")


@pytest.mark.full
def test_a_python_traceback_is_listed_at_its_line_and_checked(studio):
    studio.edit("app.py", 'GUIDE["packing"]', 'GUIDE["luggage"]')
    studio.open_app()
    panel = open_tab(studio, "Audit", "Errors")
    studio.app.get_by_role("link", name="Packing").click()
    expect(row(panel, "/packing answered with HTTP 500")).to_be_visible()
    finding = row(panel, "KeyError: 'luggage'")
    expect(finding).to_contain_text("app.py:28")
    studio.app.locator("body").evaluate("() => location.reload()")
    expect(finding).to_contain_text("2 times")
    task = fix(studio, panel, "KeyError")
    assert (task["file"], task["line"], task["route"]) == ("app.py", 28, "/packing")
    of_page = fix(studio, panel, "answered with HTTP 500")
    assert (of_page["line"], of_page["context"]["causes"]) == (28, ["KeyError: 'luggage'"])

    studio.do(task, ("app.py", "luggage", "packing"))
    verdict = verdict_of(studio, task)
    expect(verdict).to_contain_text("The finding is still there")
    expect(verdict).to_contain_text("restart it")
    studio.user.post(f"apps/{studio.get('apps')['apps'][0]['id']}/restart").raise_for_status()
    expect(verdict).to_contain_text("The finding is gone")


@pytest.mark.full
@pytest.mark.parametrize("mount", MOUNTS)
def test_a_vite_apps_error_is_mapped_fixed_and_undone(vite_studio, mount):
    studio = vite_studio
    use_mount(studio.page, mount)
    studio.edit(VITE_CARD, "  return (", "  console.error('No grade for %s', 'a trail');\n  return (")
    broken = "type Walk = { km: number };\n\nconst total = (walks?: Walk[]) => walks!.length;\n"
    studio.edit(VITE_PAGE, "export function App", f"{broken}setTimeout(total);\nexport function App")
    studio.open_app()
    panel = open_tab(studio, "Audit", "Errors")
    expect(row(panel, "No grade for a trail")).to_contain_text(f"times{VITE_CARD}:2")
    task = fix(studio, panel, "reading 'length'")
    assert (task["file"], task["line"], task["precision"]) == (VITE_PAGE, 6, "exact")

    original = source_bytes(studio)
    studio.do(task, (VITE_PAGE, "walks!.length", "walks?.length"))
    verdict = verdict_of(studio, task)
    expect(verdict).to_contain_text("The finding is gone")
    expect(verdict).not_to_contain_text("new finding")
    undo_exactly(studio, original)


def test_the_shell_stays_usable_in_a_storm_and_counts_every_error(studio):
    studio.open_app()
    panel, body = open_tab(studio, "Audit", "Errors"), studio.app.locator("body")
    body.evaluate(STORM, False)
    expect(row(panel, "has no total")).to_contain_text(re.compile(r"\d\d,\d\d\d times"))
    studio.button("Pause the list").click()
    expect(panel).to_contain_text("The list is paused")
    paused = row(panel, "has no total").text_content()
    open_tab(studio, "Audit", "Performance")
    open_tab(studio, "Audit", "Errors")
    body.evaluate("() => new Promise((resolve) => setTimeout(resolve, 400))")  # Two more batches.
    sent = body.evaluate("() => calm()")
    expect(row(panel, "has no total")).to_have_text(paused)
    studio.button("Pause the list").click()
    expect(row(panel, "has no total")).to_contain_text(f"{sent:,} times")


@pytest.mark.full
def test_a_storm_of_different_errors_fills_the_list_but_hides_none_of_the_next_load(studio):
    studio.open_app()
    panel, body = open_tab(studio, "Audit", "Errors"), studio.app.locator("body")
    body.evaluate(STORM, True)
    expect(panel).to_contain_text(re.compile(r"\d\d,\d\d\d more came than can be listed"))
    expect(panel.locator(".at-finding")).to_have_count(200)
    add_script(studio, "console.error('After the storm');\n")
    body.evaluate("() => (calm(), location.reload())")
    expect(panel.get_by_role("region", name="On this page")).to_contain_text("After the storm")
    expect(panel.locator(".at-finding")).to_have_count(200)
    studio.button("Clear the errors").click()
    expect(panel).to_contain_text("Nothing has gone wrong")


@pytest.mark.full
def test_messages_stay_text_and_keep_no_password(studio):
    script = """document.body.insertAdjacentHTML('afterbegin', '<input type="password" id="word">');
word.onchange = () => console.error('<img src=x> Wrong:', { word: word.value });
"""
    add_script(studio, script)
    studio.open_app()
    panel = open_tab(studio, "Audit", "Errors")
    studio.app.locator("#word").press_sequentially("open-sesame")
    studio.app.locator("#word").press("Enter")
    finding = row(panel, "<img src=x> Wrong: {word: ••••••••}")
    finding.get_by_role("button", name="Wrong").click()
    expect(finding.get_by_role("list", name="Stack")).to_contain_text(f"{SCRIPT}:2")
    assert "sesame" not in str(fix(studio, panel, "Wrong"))
    for scheme in ("light", "dark"):
        studio.page.emulate_media(color_scheme=scheme)
        assert_accessible(studio.page)
