import nbformat
import pytest

from annotask_jupyter.codebase.bindings.model import Classification
from annotask_jupyter.core.errors import AnnotaskError

# The same list in each language. Line 3 has an element with literal text, and line 4 one in a loop.
LISTS = {
    "List.tsx": """const List = () => <ul>
  {/* <b>é</b> */}
  <li><b id="top">Fish &amp; chips</b></li>
  {users.map((user: User) => <Row title="Hi" size={3}
    name={user.name} {...rest}>Dear {user.name}</Row>)}
</ul>;
""",
    "List.vue": """<template><ul>
  <!-- <b>é</b> -->
  <li><b id="top" @click="a > b">Fish &amp; chips</b></li>
  <Row v-for="(user, i) in users" title="Hi" :size="3"
    :name="user.name" v-bind="rest">Dear {{ user.name }}</Row>
</ul></template>
""",
    "List.svelte": """<script>let a = '<b>é{';</script><ul>
  {#each other as one}{one}{/each}
  <li><b id="top" on:click={() => a > b}>Fish &amp; chips</b></li>
  {#each users as user, i (user.id)}<Row title="Hi" size={3}
    name={user.name} {...rest}>Dear {user.name}</Row>{/each}
</ul>
""",
    "app.py": """from dash import html
layout = html.Ul([
    html.Li(html.B("Fish &amp; chips", id="top")),
    *[Row(f"Dear {user.name}", title="Hi", size=3,
        name=user.name, **rest) for user in users],
])
""",
}


def classify(desk, file, line, **more):
    found = desk.agent("code.classify_binding", file=file, line=line, **more)
    Classification.model_validate(found)
    return found


def kinds(found):
    return [(prop["name"], prop["kind"], prop["source"]) for prop in found["props"]]


@pytest.mark.parametrize("file", LISTS)
@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")], ids=["plain", "windows"])
def test_props_text_and_loops(desk, file, start, line_end):
    desk.write(file, start + LISTS[file].replace("\n", line_end))
    assert classify(desk, file, 3)["text"] == {"kind": "none"}
    plain = classify(desk, file, 3, tag="b")
    assert kinds(plain) == [("id", "literal", "top")]
    assert (plain["text"], plain.get("loop")) == ({"kind": "literal", "source": "Fish &amp; chips"}, None)
    for line in (4, 5):
        row = classify(desk, file, line, tag="Row")
        assert kinds(row) == [
            *(("title", "literal", "Hi"), ("size", "literal", "3")),
            *(("name", "bound", "user.name"), ("...", "unknown", "rest")),
        ]
        assert [prop["name"] for prop in row["props"] if prop.get("expression_literal")] == ["size"]
        assert (row["text"]["kind"], row["loop"]) == ("mixed", {"iterable": "users", "alias": "user"})
    excerpt = desk.agent("code.excerpt", file=file, line=3, context_lines=5)
    assert plain["excerpt_hash"] == excerpt["excerpt_hash"]


def test_jinja_and_django(desk):
    page = """{# {% for a in b %} #}{% for user in users if user.age > 1 %}
<a href="{% url "user" user.id %}" class=row {% if user.new %}hidden{% endif %}>{{ user.name }}</a>
{% empty %}
<p>{% if late %}Nobody{% endif %}
{% endfor %}<p>{% trans "End" %}
"""
    desk.write("page.html", page)
    link = classify(desk, "page.html", 2)
    assert [prop[:2] for prop in kinds(link)] == [
        ("href", "bound"),
        ("class", "literal"),
        ("hidden", "unknown"),
    ]
    assert (link["text"], link["loop"]["alias"]) == ({"kind": "bound", "source": "{{ user.name }}"}, "user")
    empty = classify(desk, "page.html", 4)
    assert (empty["text"], empty.get("loop")) == ({"kind": "literal", "source": "Nobody"}, None)
    assert classify(desk, "page.html", 5)["text"]["kind"] == "bound"


def test_streamlit_in_a_cell_is_found_by_the_tag_on_the_page(desk):
    cell = nbformat.v4.new_code_cell(
        "import streamlit as st\nfor n in names:\n    keep(st.title(str(n)))", id="a"
    )
    desk.write("app.ipynb", nbformat.writes(nbformat.v4.new_notebook(cells=[cell])))
    found = classify(desk, "app.ipynb", 3, cell="a", tag="heading")
    assert (found["tag"], found["text"]["kind"], found["loop"]["iterable"]) == ("title", "bound", "names")
    with pytest.raises(AnnotaskError, match="cell: is required"):
        classify(desk, "app.ipynb", 3)


@pytest.mark.parametrize(
    ("file", "line", "tag", "said"),
    [
        ("List.vue", 3, "p", "line 3 has no p, only li, b"),
        ("List.vue", 99, None, "past the last, 6"),
        ("Gone.vue", 1, None, "is not a file"),
        ("notes.md", 1, None, "is not JSX"),
    ],
)
def test_a_miss_names_its_cause(desk, file, line, tag, said):
    desk.write("List.vue", LISTS["List.vue"])
    desk.write("notes.md", "<b>x</b>\n")
    found = classify(desk, file, line, tag=tag)
    assert said in found["error"]
    assert (found["props"], found["text"]) == ([], {"kind": "unknown"})


@pytest.mark.parametrize("file", [".env", "../outside.vue"])
def test_it_reads_no_secret_and_nothing_outside(desk, file):
    desk.write(".env", "KEY=1\n")
    with pytest.raises(AnnotaskError, match=r"secrets|outside the project"):
        classify(desk, file, 1)


@pytest.mark.parametrize(
    "call",
    [
        "read_sql('select 1', 'mysql://ann:p@ss/hunter@db/shop')",
        "create_engine('UID=ann;PWD=hunter')",
        "connect(user='ann', password='hunter')",
        "get('/shop', auth=('ann', 'hunter'))",
        "MySQLdb.connect('db', 'ann', 'hunter', 'shop')",
        "smtp.login(\n    'ann',\n    'hunter',\n)",
        "HTTPBasicAuth(environ.get('USER', 'ann'), 'hunter')",
        "st.text_input('ann', 'hunter', type='password')",
        "dcc.Input(id='ann', value='hunter', type='password')",
        "connect(**{'user': 'ann', 'password': 'hunter'})",
    ],
)
def test_a_password_is_left_out(desk, call):
    desk.write("app.py", call)
    found = str(classify(desk, "app.py", 1))
    assert "ann" in found
    assert "hunter" not in found


def test_a_password_fields_value_is_left_out(desk):
    desk.write("a.jsx", '<input type="password" onChange={(e) => set(e)} defaultValue="hunter" />')
    assert kinds(classify(desk, "a.jsx", 1))[-1] == ("defaultValue", "literal", "REDACTED")


def test_a_password_that_is_computed_is_still_named(desk):
    desk.write("app.py", "Field('Password:', type='password', password=form.password)")
    found = classify(desk, "app.py", 1)
    assert found["text"]["source"] == "Password:"
    assert kinds(found) == [("type", "literal", "password"), ("password", "bound", "form.password")]
