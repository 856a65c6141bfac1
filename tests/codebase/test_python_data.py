import json
import threading
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent
from types import SimpleNamespace

import nbformat
import pytest

from annotask_jupyter.codebase.python import bindings, components, data
from annotask_jupyter.codebase.python.tracing import Tracer
from tests.codebase.in_process import read_in_process
from tests.support import notebooks


def notebook(*cells):
    made = [nbformat.v4.new_code_cell(code, id=f"cell{index}") for index, code in enumerate(cells)]
    return nbformat.writes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# A"), *made]))


FILES = {
    "config.py": "BASE = 'https://shop.test/v1'\n",
    "loaders.py": """\
        import httpx, polars as pl, streamlit as st
        from requests import Session as Web
        from config import BASE

        @st.cache_data(ttl=60)
        def load_sales(year: int) -> pl.DataFrame:
            return pl.scan_parquet(f"sales/{year}.parquet")

        class Stock:
            def __init__(self):
                self.web = Web()

            def order(self, key):
                return self.web.post(BASE + "/orders/%d" % key).json()

        async def rates():
            async with httpx.AsyncClient(base_url="https://fx.test") as client:
                return await client.request("GET", "/rates?apikey=abc")

        def staff(cursor, settings):
            settings.get("/not/a/request")
            settings.session.get("history").append("You")
            cursor.execute("PRAGMA optimize")
            return cursor.execute('''SELECT name
                FROM staff''')
        """,
    "tests/test_board.py": "import streamlit as st\nst.balloons()\n",
    "board.py": """\
        import streamlit as st
        from loaders import load_sales as sales, staff
        frame = sales(2024)
        people = staff(None, None)
        left, right = st.columns(2)
        left.metric(
            "Total", frame.sum(), help="All of it")
        right.metric("Staff", len(people))
        st.title("Sales")
        """,
    "dash_app.py": """\
        import pandas as pd
        from dash import Input, Output, callback, dcc, html
        cities = pd.read_csv("cities.csv")
        layout = html.Div([
            dcc.Dropdown(["a"], id="pick"),
            dcc.Graph(id="map"),
        ])
        @callback(Output("map", "figure"), Input("pick", "value"))
        def draw(value):
            return cities[value]
        """,
    "web/app.py": """\
        from flask import Flask, render_template
        import requests
        app = Flask(__name__)
        @app.get("/orders")
        def orders():
            rows = Order.query.all()
            weather = requests.get("https://sky.test/now").json()
            return render_template("orders.html", rows=rows, sky=weather)
        """,
    "web/templates/orders.html": """\
        {% from "parts/forms.html" import badge as pill %}
        <h1>{{ sky.text }}</h1>
        {% for order in rows %}
          {% include "parts/row.html" with item=order %}
          {{ pill(order.state, tone="red") }}
        {% endfor %}
        {# {% include "parts/row.html" %} #}
        """,
    "web/templates/parts/row.html": "{# One order. #}\n<td>{{ item.total|round }}</td>\n",
    "web/templates/parts/forms.html": """\
        {# A small label. #}
        {% macro badge(text, tone="grey, light", sizes=(1, 2)) -%}
          <b>{{ text }}{{ caller() }}</b>
        {%- endmacro %}
        """,
}
NOTEBOOK = notebook(
    "%pip install pandas\nimport pandas as pd\nimport ipywidgets as w\npath = 'a.csv'",
    "df = pd.read_csv(path)\ntop = df.head()",
    "path = 'b.csv'\ndf = pd.read_csv(path)",
    "w.IntSlider(max=len(top))\ndf.plot()",
)


CLEAN = {path: dedent(text) for path, text in FILES.items()} | {"é tude.ipynb": NOTEBOOK}


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    return read_in_process(tmp_path_factory.mktemp("python"), CLEAN)


def entry(code, name):
    return next(one for one in data.entries(code) if one["name"] == name)


def behind(code, *place):
    return [(one["name"], one["defined_at"]) for one in data.context(code, *place)["sources"]]


def reached(code, name):
    return [(one["file"].rpartition("/")[2], one["line"]) for one in bindings.sites(code, entry(code, name))]


def test_requests_readers_and_queries_are_found_through_aliases_and_clients(code):
    keys = ("kind", "python_kind", "method", "endpoint", "query", "cached")
    found = {
        one["name"]: [one[key] for key in keys if key in one]
        for one in data.entries(code)
        if one["file"] == "loaders.py"
    }
    assert found == {
        "load_sales": ["loader", "reader", "sales/{year}.parquet", True],
        "Stock.order": ["fetch", "http", "POST", "https://shop.test/v1/orders/{key}"],
        "rates": ["fetch", "http", "GET", "https://fx.test/rates"],
        "staff": ["loader", "sql", "SELECT name FROM staff"],
    }
    sales = entry(code, "load_sales")
    assert (sales["used_count"], data.uses(code, sales)) == (1, [("board.py", 3, "loaders", None)])
    assert data.details(code, sales, 0)["signature"] == "def load_sales(year: int) -> pl.DataFrame"


def test_a_streamlit_or_dash_line_names_what_feeds_it_and_nothing_else(code):
    assert behind(code, "board.py", 6) == [("load_sales", 7)]
    assert behind(code, "board.py", 8) == [("staff", 24)]
    assert behind(code, "board.py", 9) == []
    assert behind(code, "dash_app.py", 6) == [("draw", 9), ("cities", 3)]
    assert behind(code, "dash_app.py", 5) == []
    assert reached(code, "load_sales") == [("board.py", 3), ("board.py", 6)]
    assert ("dash_app.py", 6) in reached(code, "cities")


def test_a_template_line_names_its_view_and_the_query_behind_the_name(code):
    assert behind(code, "web/templates/orders.html", 2) == [("orders", 8), ("weather", 7)]
    assert behind(code, "web/templates/parts/row.html", 2) == [("orders", 8), ("rows", 6)]
    assert behind(code, "web/templates/parts/forms.html", 3) == [("orders", 8), ("rows", 6)]
    assert data.context(code, "web/templates/orders.html", 2)["sources"][0]["handler"]["route"] == "/orders"
    assert {("orders.html", 3), ("row.html", 2), ("forms.html", 3)} <= set(reached(code, "rows"))
    assert ("orders.html", 2) not in reached(code, "rows")


def test_a_cell_reads_the_value_that_the_cells_above_it_left(desk):
    desk.write("é tude.ipynb", NOTEBOOK)

    def source(line):
        answer = desk.agent("data.resolve", file="é tude.ipynb", cell="cell3", line=line)
        return [(one["endpoint"], one["defined_cell"]) for one in answer["sources"]]

    assert (source(1), source(2)) == ([("a.csv", "cell1")], [("b.csv", "cell2")])
    sites = desk.agent("data.bindings", name="df", line=1)["sites"]
    assert (sites[-1]["cell"], sites[-1]["tag"]) == ("cell3", "IntSlider")


def test_the_page_picks_among_views_that_share_a_template(tmp_path):
    other = "@app.get('/old')\ndef old():\n    return render_template('orders.html', sky=saved)\n"
    code = read_in_process(tmp_path, CLEAN | {"web/app.py": CLEAN["web/app.py"] + other})
    place = "web/templates/orders.html", 2, None
    assert [name for name, _ in behind(code, *place)] == ["orders", "weather", "old"]
    assert behind(code, *place, "/old?page=2") == [("old", 11)]


def test_macros_includes_and_widgets_are_components(code):
    found = {one["name"]: one for library in components.libraries(code) for one in library["components"]}
    assert set(found) == {
        "badge",
        "row",
        "Div",
        "Dropdown",
        "Graph",
        "IntSlider",
        "columns",
        "metric",
        "title",
    }
    defaults = {prop["name"]: prop["default"] for prop in found["badge"]["props"]}
    assert defaults == {"text": None, "tone": '"grey, light"', "sizes": "(1, 2)"}
    assert (found["badge"]["description"], found["badge"]["slots"][0]["name"]) == ("A small label.", "caller")
    assert [[prop["name"] for prop in found[name]["props"]] for name in ("row", "metric")] == [
        ["item"],
        ["help"],
    ]
    used = [(use.name, use.line, use.cell) for use in components.uses(code)]
    assert [one for one in used if one[0] in ("badge", "row", "IntSlider")] == [
        ("badge", 5, None),
        ("row", 4, None),
        ("IntSlider", 1, 4),
    ]


def test_a_bom_and_crlf_change_no_answer(tmp_path):
    def answers(code):
        found = data.entries(code)
        more = [(data.details(code, one, 3), bindings.sites(code, one)) for one in found]
        return found, more, components.libraries(code), components.uses(code)

    clean = answers(read_in_process(tmp_path, CLEAN))
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in CLEAN.items()}
    assert answers(read_in_process(tmp_path, saved)) == clean


CONNECTIONS = [
    "'postgresql://ann:hunter@db/shop'",
    "'mysql://ann:p@ss/hunter@db/shop'",
    "'DRIVER={x};UID=ann;PWD=hunter;'",
    "'host=db password=hunter user=ann'",
    "connect(user='ann', password='hunter')",
    "{'password': 'hunter'}",
    "f'postgresql://ann:{PASSWORD}@db'; PASSWORD = 'hunter'",
    "'''-----BEGIN PRIVATE KEY-----\nhunter\n-----END PRIVATE KEY-----'''",
    "requests.get('https://shop.test/a?page=1&api_key=hunter')",
    "environ.get('DB_PASSWORD', 'hunter')",
    "environ.get('SECRET_KEY', 'hunter')",
    "app.secret_key = 'hunter'",
    "{'X-Api-Key': 'hunter'}",
    "Client(access_token='hunter')",
    "requests.get('https://ann:hunter@shop.test/a', auth=('ann', 'hunter'))",
]


def test_no_answer_and_no_fact_holds_a_password(tmp_path):
    source = "import pandas, requests\ndb = {}\nrows = pandas.read_sql('SELECT 1', db)\n"
    code = read_in_process(
        tmp_path, {f"{index}.py": source.format(one) for index, one in enumerate(CONNECTIONS)}
    )
    answers = [[one, data.details(code, one, 5)] for one in data.entries(code)]
    assert sum(one.get("query") == "SELECT 1" for one, _ in answers) == len(CONNECTIONS)
    assert "hunter" not in json.dumps([answers, code.of("python")])


def test_a_file_that_is_nested_too_deeply_costs_only_itself(tmp_path):
    deep = {
        "a.py": "import streamlit as st\n" + "st.write(" * 900 + ")" * 900,
        "a.html": "{% for a in b %}" * 900,
    }
    code = read_in_process(tmp_path, CLEAN | deep)
    assert [code.facts[path] for path in deep] == [{"problem": "nested too deeply"}] * 2
    assert behind(code, "board.py", 6) == [("load_sales", 7)]


def test_two_requests_that_trace_at_once_share_one_flow():
    together = threading.Barrier(2, timeout=30)

    def read(path):
        together.wait()
        return b"x = 1\n"

    tracer = Tracer(SimpleNamespace(read=read, table=lambda kind: SimpleNamespace(facts={"a.py": {}})))
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(tracer.flow, ["a.py", "a.py"])
    assert first is second


def test_sql_magics_are_sources_that_later_cells_lead_back_to(desk):
    cells = (
        "%load_ext sql\n%sql postgresql://ann:hunter@db/shop\n"
        "top = %sql SELECT 1 \\\n  FROM a\n%sql --save s SELECT 2",
        '%%sql sqlite:// rows <<\r\nSELECT "name"\r\nFROM pets WHERE name LIKE\r\n"%a\\"',
        "frame = rows.DataFrame()\nframe.plot()",
    )
    desk.write("a.ipynb", notebooks.as_lab(notebooks.notebook(*cells)))
    found = desk.agent("data.sources")["project_entries"]
    assert {(one["name"], one["cell"], one["line"], one["query"]) for one in found} == {
        ("top", "a", 3, "SELECT 1 FROM a"),
        ("ipython.sql", "a", 5, "SELECT 2"),
        ("rows", "b", 1, 'SELECT "name" FROM pets WHERE name LIKE "%a\\"'),
    }
    assert desk.agent("data.resolve", file="a.ipynb", cell="c", line=2)["sources"][0]["name"] == "rows"
    excerpt = desk.agent("data.details", name="top")["body_excerpt"]
    assert excerpt == cells[0].replace("hunter", "REDACTED")
