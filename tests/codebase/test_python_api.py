"""`wb.components` and `wb.data_sources`."""

import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.core.errors import AnnotaskError

FILES = {
    "package.json": "{}",
    "src/Card.tsx": "/** A <b>card</b>. */\nexport function Card({ size = 2 }: { size?: number }) {\n"
    "  return <div />;\n}\n",
    "src/old/Card.tsx": "export const Card = () => <p />;\n",
    "src/App.tsx": "import { Card } from './Card';\nimport { loadUsers } from './api';\n"
    "export function App() {\n  loadUsers();\n  return <Card size={3} />;\n}\n",
    "src/api.ts": "export function loadUsers() {\n  return fetch('/api/users');\n}\n",
}


@pytest.fixture
def wb(tmp_path):
    for path, text in FILES.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    with Workbench(tmp_path) as opened:
        yield opened


def test_components_are_listed_read_and_framed(wb):
    frame = wb.components.to_frame(used_only=True)
    assert frame[["name", "sourceFile", "useCount", "props"]].values.tolist() == [
        ["Card", "src/Card.tsx", 1, ["size"]]
    ]
    assert wb.components.to_frame(search="nothing").columns.equals(frame.columns)
    card = wb.components.get("Card", file="src/Card.tsx")
    assert (card.location, card.props[0]["default"], card.cell) == ("src/Card.tsx:2", "2", None)
    assert "A &lt;b&gt;card&lt;/b&gt;." in card._repr_html_()
    with pytest.raises(AnnotaskError, match=r"file='src/old/Card\.tsx'"):
        wb.components.get("Card")
    examples = wb.components.examples("Card", file="src/Card.tsx")
    assert [example.location for example in examples] == ["src/App.tsx:5"]
    assert "&lt;Card size={3} /&gt;" in examples._repr_html_()
    assert "App" in wb.components._repr_html_()


def test_data_sources_are_listed_read_and_framed(wb):
    frame = wb.data_sources.to_frame()
    assert frame[["name", "method", "endpoint", "line"]].values.tolist() == [
        ["loadUsers", "GET", "/api/users", 1]
    ]
    assert "fetch(&#x27;/api/users&#x27;)" in wb.data_sources.details("loadUsers")._repr_html_()
    assert wb.data_sources.examples("loadUsers").to_frame()["line"].tolist() == [4]
    assert "src/api.ts:1" in wb.data_sources._repr_html_()
    with pytest.raises(AnnotaskError, match="no data source is called nothing"):
        wb.data_sources.details("nothing")


def test_a_call_is_joined_with_its_source(wb):
    wb._session.call("endpoints.ingest", calls=[{"method": "GET", "pathNoQuery": "/api/users"}])
    assert wb.endpoints.to_frame()["sources"].tolist() == [["loadUsers"]]
    assert "loadUsers" in wb.endpoints._repr_html_()
    with pytest.raises(AnnotaskError, match="serch: is not a field"):
        wb.endpoints.list(serch="orders")
    wb.endpoints.clear()
    assert wb.endpoints.list() == []


def test_a_frame_says_what_a_query_reads(wb, desk):
    desk.write("orders.py", "import pandas as pd\nrows = pd.read_sql('select id from orders', db)\n")
    frame = wb.data_sources.to_frame(search="orders")
    assert frame[["python_kind", "query"]].values.tolist() == [["sql", "select id from orders"]]
