"""The review card for a notebook: cells, outputs, Verify and the run grant."""

import json
from urllib.parse import unquote

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import polars as pl
import pytest
from playwright.sync_api import expect

from tests.browser.studio import FIXED, HOME, TYPO
from tests.support.notebooks import NB, as_lab, code, markdown, notebook, picture, printed, shown
from tests.support.server import wait_for

PLOTLY = "application/vnd.plotly.v1+json"
VEGA_LITE = "application/vnd.vegalite.v5+json"
TAGGED = code("1 / 0") | {"metadata": {"tags": ["raises-exception"]}}


def write(studio, cells):
    (studio.root / NB).write_text(as_lab(notebook(*cells)), encoding="utf-8")


def sources(studio):
    return ["".join(cell["source"]) for cell in json.loads(studio.read(NB))["cells"]]


def submitted(studio, before, after, **target):
    """A task whose round turned one list of cells into the other."""
    write(studio, before)
    task = studio.create("Why is March doubled?", file=NB, cell={"id": "a"} | target)
    studio.tool("update_task", task_id=task["id"], status="in_progress")
    write(studio, after)
    studio.tool("update_task", task_id=task["id"], status="review", resolution="Done.")
    return task


def review_outputs(studio, *pairs):
    sides = ([code(f"show({index})", pair[side]) for index, pair in enumerate(pairs)] for side in (0, 1))
    studio.open_shell(task=submitted(studio, *sides)["id"])


def card(page, name):
    return page.get_by_role("group", name=name, exact=True)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def table(frame):
    return shown({"text/html": frame._repr_html_(), "text/plain": repr(frame)})


def figure(trace):
    return shown({PLOTLY: json.loads(go.Figure(trace).to_json())})


def plotly(last):
    return figure(go.Bar(y=np.array([1.0, 2.0, last])))


def altair(last, renderer="default"):
    walks = pd.DataFrame({"month": ["Feb", "Mar"], "y": [1, last]})
    chart = alt.Chart(walks, width="container").mark_bar().encode(x="month", y="y")
    with alt.renderers.enable(renderer, embed_options={"actions": {"source": False}}):
        bundle = chart._repr_mimebundle_()
    return shown(bundle if renderer == "default" else bundle[0])


def drawing(scope, name):
    """The SVG of a chart that the card drew, and that the browser can show."""
    image = scope.get_by_role("img", name=name, exact=True)
    image.evaluate("image => image.decode()")
    return unquote(image.get_attribute("src"))


def test_cells_are_kept_undone_and_redone_one_by_one(studio, page):
    a, b, c, d = (markdown(text) | {"id": text[0]} for text in ("a rate of 5 percent", "bee", "cat", "dog"))
    after = [d, a | {"source": "a rate of 7 percent"}, b, code("import new") | {"id": "n"}]
    studio.open_shell(task=submitted(studio, [a, b, c, d], after)["id"])
    expect(page.locator(".at-cell .at-badge")).to_have_text(
        ["Moved", "Edited", "Removed", "Added", "Not rerun"]
    )
    expect(card(page, "Cell 2").locator("mark")).to_have_text(["5", "7"])

    press(card(page, "Cell 2"), "Keep")
    expect(card(page, "Cell 2").get_by_role("button", name="Kept")).to_be_visible()
    press(card(page, "Old cell 3"), "Undo")
    undone = page.locator(".at-cell", has_text="Undone")
    expect(undone).to_contain_text("cat")
    assert "cat" in sources(studio)
    press(undone, "Redo")
    expect(undone).to_be_hidden()
    assert "cat" not in sources(studio)

    press(page.locator(".at-actions"), "Undo")
    expect(page.get_by_text("except 1 kept cell")).to_be_visible()
    studio.button("Undo 1 file").click()
    expect(undone).to_have_count(3)
    assert sources(studio) == ["a rate of 7 percent", "bee", "cat", "dog"]


def test_a_cell_that_cannot_be_undone_says_why(studio, page):
    studio.open_shell(task=submitted(studio, ["x = 1", "y = 1"], ["x = 2", "y = 2"])["id"])
    expect(card(page, "Cell 1")).to_be_visible()
    write(studio, ["x = 3", "y = 2"])
    press(card(page, "Cell 1"), "Undo")
    expect(card(page, "Cell 1").get_by_role("alert")).to_contain_text("has been edited")
    assert sources(studio) == ["x = 3", "y = 2"]


def test_an_undo_by_cell_names_the_cells_to_rerun(studio, page):
    def version(walks):
        return [code(f"walks = {walks}"), code("other = 1"), code("print(walks)", printed(f"{walks}\n"))]

    studio.open_shell(task=submitted(studio, version(44), version(22))["id"])
    note = page.locator(".at-callout", has_text="The kernel may still hold the agent's values")
    expect(card(page, "Cell 1")).to_be_visible()
    expect(note).to_be_hidden()
    press(card(page, "Cell 1"), "Undo")
    expect(note).to_contain_text("Rerun cell 1, cell 3 and")
    press(card(page, "Cell 1"), "Redo")
    expect(note).to_be_hidden()


def test_tables_mark_only_the_values_that_changed(studio, page):
    old = {"month": ["Feb", "Mar", "Apr"], "walks": [10, 44, 30]}
    new = {"month": ["Jan", "Feb", "Mar", "Apr"], "walks": [5, 10, 22, 30]}
    grouped = [
        pd.DataFrame({"year": 2025, **old, "walks": walks}).set_index(["year", "month"])
        for walks in ([10, 44, 30], [10, 44, 31])
    ]
    review_outputs(
        studio,
        [table(pd.DataFrame(data).set_index("month")) for data in (old, new)],
        [table(pl.DataFrame(data)) for data in (old, new)],
        [table(pd.DataFrame(data)) for data in (old, new)],
        [table(grouped[0]), table(grouped[1].assign(share=1)[["share", "walks"]])],
    )
    for name, removed, added in [
        ("Cell 1", ["44"], ["Jan", "5", "22"]),
        ("Cell 2", ["44"], ['"Jan"', "5", "22"]),
        ("Cell 3", ["44"], ["0", "Jan", "5", "22"]),
        ("Cell 4", ["30"], ["share", "1", "1", "1", "31"]),
    ]:
        card(page, name).scroll_into_view_if_needed()
        expect(card(page, name).locator("[data-change=removed]")).to_have_text(removed)
        expect(card(page, name).locator("[data-change=added]")).to_have_text(added)


@pytest.mark.full
def test_a_huge_chart_is_compared_by_its_values_alone(studio, page):
    review_outputs(studio, [figure(go.Scatter(y=np.arange(100_000.0) + shift)) for shift in (0.5, 1.5)])
    expect(page.get_by_text("it holds over 1 MB of data")).to_have_count(2)
    expect(page.get_by_text("The first 50 changed values")).to_be_visible()


def test_pictures_text_errors_markdown_and_charts_show_before_and_after(studio, page):
    def svg(width):
        return shown({"image/svg+xml": f'<svg width="{width}" height="9"><rect width="9" height="9"/></svg>'})

    def vega(text):
        mark = {"type": "text", "encode": {"enter": {"text": {"signal": f"upper('{text}')"}}}}
        return shown({"application/vnd.vega.v5+json": {"marks": [mark]}})

    error = {
        "output_type": "error",
        "ename": "KeyError",
        "evalue": "'x'",
        "traceback": ["\x1b[31mKeyError\x1b[0m: 'x'"],
    }
    review_outputs(
        studio,
        (picture(0), picture(255)),
        (svg(30), svg(40)),
        (printed("total 44\n"), printed("total 22\n")),
        (error, shown({"text/markdown": "**Mended**"})),
        (plotly(44), plotly(22)),
        (altair(44), altair(22)),
        (altair(44, "mimetype"), altair(22, "mimetype")),
        (vega("old"), vega("new")),
    )
    first = card(page, "Cell 1")
    before, after = (first.get_by_role("img", name=name) for name in ("Before", "After"))
    expect(after).to_have_attribute("src", "data:image/png;base64," + picture(255)["data"]["image/png"])
    assert before.bounding_box()["y"] == after.bounding_box()["y"]
    press(first, "Slider")
    first.get_by_role("slider").press("Home")
    expect(before).to_have_css("clip-path", "inset(0px 100% 0px 0px)")
    expect(card(page, "Cell 2").get_by_role("img", name="After")).to_have_js_property("naturalWidth", 40)
    for name, selector, texts in [
        ("Cell 3", "mark", ["44", "22"]),
        ("Cell 4", "summary, .at-markdown strong", ["KeyError: 'x'", "Mended"]),
        ("Cell 5", "td", ["data[0].y[2]", "44", "22"]),
        ("Cell 6", "td", ["datasets.data[1].y", "44", "22"]),
    ]:
        card(page, name).scroll_into_view_if_needed()
        expect(card(page, name).locator(selector)).to_have_text(texts)
    for name, old, new in [
        ("Cell 5", ">40<", ">15<"),
        ("Cell 6", "y: 44", "y: 22"),
        ("Cell 7", "y: 44", "y: 22"),
        ("Cell 8", ">OLD<", ">NEW<"),
    ]:
        card(page, name).scroll_into_view_if_needed()
        before, after = (drawing(card(page, name), side) for side in ("Before", "After"))
        assert (old in before, old in after, new in after) == (True, False, True), name


def test_in_lab_untrusted_outputs_run_nothing_load_nothing_and_stay_in_their_box(studio, page):
    """In Lab, because the shell's own policy would hide a fault here."""
    beacon, requests = f"{studio.server.url}beacon", []
    page.on("request", lambda request: "beacon" in request.url and requests.append(request.url))
    html = f"""<style>@import url({beacon}); body, .at-description {{ display: none }}
        p {{ color: rgb(1, 2, 3); background: url({beacon}) }}</style>
        <script>window.ran = 1</script><img src="{beacon}" onerror="window.ran = 1">
        <iframe src="{beacon}"></iframe>
        <p style="position: fixed; font-weight: 700; background-image: url({beacon})">Still here</p>"""
    svg = f'<svg width="9" height="9" onload="window.ran = 1"><image href="{beacon}"/></svg>'
    vega = {VEGA_LITE: {"data": {"url": beacon}, "mark": "bar"}}
    outputs = [{"text/html": html}, {"image/svg+xml": svg}, {"text/markdown": f"![]({beacon})"}, vega]
    pictured = {"data": {"values": [{"u": beacon}]}, "mark": "image", "encoding": {"url": {"field": "u"}}}
    outputs.append({VEGA_LITE: pictured})
    scripted = altair(7)
    scripted["data"]["text/html"] += "<script>window.ran = 1</script>"
    sankey = figure(go.Sankey(node={"label": ["a", "b"]}, link={"source": [0], "target": [1], "value": [1]}))
    charts = [code("fig", plotly(3)), code("chart", scripted), code("flow", sankey)]
    submitted(studio, ["x"], [code("x", *map(shown, outputs)), *charts])
    studio.open_lab(annotask="open")
    page.locator("#jp-main-dock-panel .at-row").click()
    text = page.get_by_text("Still here")
    for name, value in {"color": "rgb(1, 2, 3)", "font-weight": "700", "position": "static"}.items():
        expect(text).to_have_css(name, value)
    expect(page.get_by_role("img", name="Output")).to_have_js_property("naturalWidth", 9)
    expect(page.get_by_text("cannot be drawn here: it loads data or pictures")).to_have_count(2)
    expect(page.locator(".at-description")).to_be_visible()
    card(page, "Cell 2").scroll_into_view_if_needed()
    assert drawing(card(page, "Cell 2"), "Chart").count('class="point"') == 3
    card(page, "Cell 3").scroll_into_view_if_needed()
    assert "y: 7" in drawing(card(page, "Cell 3"), "Chart")
    assert page.evaluate("!window.Plotly || 'sankey' in Plotly.PlotSchema.get().traces"), "ours replaced it"
    card(page, "Cell 4").scroll_into_view_if_needed()
    expect(card(page, "Cell 4").locator(".sankey-link")).to_have_count(1)
    assert (page.evaluate("window.ran"), requests) == (None, [])


def test_a_long_review_draws_only_what_is_near(studio, page):
    review_outputs(studio, *[(picture(0), picture(255))] * 500)
    expect(card(page, "Cell 1").get_by_role("img", name="After")).to_be_visible()
    assert page.locator(".at-cell img").count() < 50
    studio.button("Show more (475 cells left)").click()
    card(page, "Cell 100").scroll_into_view_if_needed()
    expect(card(page, "Cell 100").get_by_role("img", name="After")).to_be_visible()


def test_outputs_too_large_for_the_review_are_fetched_when_they_are_shown(studio, page):
    def padded(word):
        return shown({"text/plain": word, "application/x-padding": word * 3_000_000})

    review_outputs(studio, (padded("old"), padded("new")))
    expect(card(page, "Cell 1").locator("mark")).to_have_text(["old", "new"])
    [task] = studio.get("tasks")["tasks"]
    assert studio.get(f"tasks/{task['id']}/review")["files"][0]["notebook"]["cells"][0]["outputsOmitted"]


def test_verify_shows_progress_cancels_and_names_what_a_fresh_kernel_does(studio, page):
    waits = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)"
    after = [code("print(22)", printed("44\n")), waits, TAGGED, "only_in_the_agents_kernel"]
    studio.open_shell(task=submitted(studio, ["x"], after)["id"])
    studio.button("Verify").click()
    expect(page.get_by_text("1 of 4 cells")).to_be_visible()
    studio.button("Cancel").click()
    expect(page.get_by_text("Verification was cancelled")).to_be_visible()

    (studio.root / "go").touch()
    studio.button("Verify again").click()
    result = page.get_by_role("region", name="Verification")
    expect(result).to_contain_text("Cell 4 fails in a fresh kernel")
    expect(result).to_contain_text("1 cell raised an error, which the tag raises-exception allows")
    expect(result.locator(".at-callout summary")).to_contain_text("NameError")
    expect(card(page, "Cell 1 in a fresh kernel").locator("mark")).to_have_text(["44", "22"])


def test_a_project_of_notebooks_shows_its_tasks_and_asks_for_the_grant(studio, page):
    write(studio, ["walks = 44", "other = 1", "walks * 2"])
    target = {"id": "c", "kind": "table", "table": {"row": "Mar", "column": "walks", "value": "88"}}
    studio.create("Too many", file=NB, cell=target)
    studio.open_shell()
    expect(studio.row("Too many")).to_contain_text(f"{NB}, cell 3")
    expect(page.get_by_text("Open your app here")).to_be_hidden()
    studio.row("Too many").click()
    expect(page.locator(".at-pinned dd")).to_have_text(["Mar", "walks", "88"])
    expect(page.locator(".at-upstream summary")).to_have_text(["Cell 1 defines walks"])

    with studio.server.client(studio.server.agent_key(studio.name), project=studio.name) as agent:
        assert agent.post("notebooks/run", json={"path": NB}).status_code == 403
    expect(page.get_by_text(f"An agent asks to run {NB}")).to_be_visible()
    studio.button("Allow").click()
    expect(studio.button("Allow")).to_be_hidden()
    assert studio.get("notebooks/grant")["allow"] is True
    studio.button("May agents run cells?").click()
    page.get_by_role("radio", name="Don't allow").click()
    wait_for(lambda: studio.get("notebooks/grant")["allow"] is False, "the grant to be withdrawn")

    page.keyboard.press("Escape")
    studio.button("Open an app").click()
    expect(page.get_by_text("Open your app here")).to_be_visible()


@pytest.mark.full
def test_a_file_that_is_not_ticked_stays_when_the_ticked_one_was_undone_meanwhile(studio, page):
    write(studio, [code("old") | {"id": "a"}])
    task = studio.create("Renew it", file=NB, cell={"id": "a"})
    studio.do(task, (NB, '"old"', '"new"'), (HOME, TYPO, FIXED))
    studio.open_shell(task=task["id"])
    press(page.locator(".at-actions"), "Undo")
    page.locator(".at-actions").get_by_role("checkbox", name=HOME).uncheck()
    studio.user.post(f"tasks/{task['id']}/revert", json={"paths": [NB]}).raise_for_status()
    expect(page.locator(".at-actions").get_by_role("checkbox")).to_have_count(1)
    page.locator(".at-actions [type=submit]").click()
    expect(page.locator(".at-actions [type=submit]")).to_be_hidden()
    assert FIXED in studio.read(HOME)
