"""Stamps are checked in what a real interpreter renders, started the way an app is."""

import json
import zlib
from xml.etree import ElementTree

import pytest

from tests.apps.stamping import Elements, places, render, run, start, unstamped, write

SITE = {
    "page.html": (
        '{% extends "base.html" %}\n'
        '{% from "macros.html" import badge %}\n'
        "{% block body -%}\n"
        "\n"
        "  <ul\n"
        '     class="a>b">\n'
        "  {%- for n in [1, 2] %}\n"
        '    {% include "parts/row.html" %}\n'
        "  {% endfor %}</ul>{# <b>\n"
        "  #}{{ badge() }}<p>\f\u2028</p>\n"
        "<hr/>{% endblock %}\n"
    ),
    "base.html": "<!doctype html>\n<html><title>t</title>\n<body>{% block body %}{% endblock %}</body>",
    "parts/row.html": "\n<li>{{ n }}</li>",
    "macros.html": "{% macro badge() %}\n\n\n<span>new</span>{% endmacro %}",
}


@pytest.mark.parametrize(("bom", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
@pytest.mark.parametrize("options", ["", "trim_blocks=True, lstrip_blocks=True"])
def test_lines_are_exact_through_extends_include_macros_and_loops(tmp_path, bom, line_end, options):
    templates = {name: bom + text.replace("\n", line_end) for name, text in SITE.items()}
    assert places(render(tmp_path, templates, options)) == [
        ("html", "base.html", 2),
        ("body", "base.html", 3),
        ("ul", "page.html", 5),
        ("li", "parts/row.html", 2),
        ("li", "parts/row.html", 2),
        ("span", "macros.html", 4),
        ("p", "page.html", 10),
        ("hr", "page.html", 11),
    ]


def test_what_is_not_an_element_is_left_as_it_is(tmp_path):
    untouched = [
        '<script>el.innerHTML = "<b>x</b>"</script>',
        "<SCRIPT type=module>if (a <b && c> d) {}</SCRIPT>",
        '<style>a::after { content: "<i>" }</style>',
        "<!-- <div> -->",
        "<title>a <b> c</title>",
        "{% raw %}{{ a <b }} {{ a <b ? '<em>' : 2 }} <i>x</i>{% endraw %}",
        "{{ '{{' }} a <b {{ '}}' }}",
        """{{ {"a": {"b": "}} <u>"}}.a.b|safe }}""",
        "{% set tag = '<s>' %}{{ tag }} 1 < 2 > 0",
    ]
    page = render(tmp_path, {"page.html": "\n".join([*untouched, "<br>"])})
    before, last = page.rsplit("\n", 1)
    assert before == unstamped(tmp_path, "page.html").rsplit("\n", 1)[0]
    assert places(last) == [("br", "page.html", len(untouched) + 1)]


def test_the_text_of_a_textarea_or_an_attribute_is_left_as_it_is(tmp_path):
    page = render(tmp_path, {"page.html": """<textarea><b>x</b></textarea><a title="<i>" x='<u>'>"""})
    assert "><b>x</b></textarea>" in page
    assert page.endswith(""" title="<i>" x='<u>'>""")


def test_markup_that_another_template_puts_in_a_script_or_attribute_does_not_break_it(tmp_path):
    templates = {
        "page.html": '{% extends "base.html" %}{% block js %}show("<b>x</b>"){% endblock %}',
        "base.html": (
            '<script>{% block js %}{% endblock %}; a = "{% include "tip.html" %}"</script>\n'
            '<p title="{% include "tip.html" %}">{% include "tip.html" %}</p>\n'
            '{% filter forceescape %}{% include "tip.html" %}{% endfilter %}'
        ),
        "tip.html": "<i>a</i><u>b</u>",
    }
    script, paragraph, escaped = render(tmp_path, templates).split("\n")
    assert script == '<script>show("<b>x</b>"); a = "<i>a</i><u>b</u>"</script>'
    assert Elements(paragraph).found[0][1]["title"].endswith(">b</u>")
    assert places(paragraph) == [("p", "base.html", 2), ("i", "tip.html", 1), ("u", "tip.html", 1)]
    assert escaped == "&lt;i&gt;a&lt;/i&gt;&lt;u&gt;b&lt;/u&gt;"


def test_tags_with_template_syntax_in_them_keep_their_names_and_attributes(tmp_path):
    source = (
        '<li{% if 1 > 2 %} class="on"{% endif %}>\n'
        "<h{{ 1 + 1 }}>\n"
        "<h{% if true %}3{% else %}4{% endif %}>\n"
        '<ul{{ {"id": "u"}|xmlattr }}>\n'
        '<a href="{{ "/x" if 2 > 1 else "" }}" @click="go">\n'
        "<my-card x=/y/>"
    )
    page = render(tmp_path, {"page.html": source})
    assert [line for _, _, line in places(page)] == [1, 2, 3, 4, 5, 6]
    own = [
        (tag, {name: value for name, value in attributes.items() if "annotask" not in name})
        for tag, attributes in Elements(page).found
    ]
    assert own == Elements(unstamped(tmp_path, "page.html")).found


def test_other_delimiters_leave_vue_expressions_alone(tmp_path):
    options = "variable_start_string='[[', variable_end_string=']]', line_statement_prefix='%'"
    page = render(
        tmp_path, {"page.html": "% if 1 <2\n{{ a <b ? 1 : c> 2 }}[[ '<u>'|safe ]]<p>\n% endif"}, options
    )
    assert page.startswith("{{ a <b ? 1 : c> 2 }}<u><p ")
    assert places(page) == [("p", "page.html", 2)]


def test_translations_are_still_found(tmp_path):
    write(tmp_path, {"page.html": "{% trans %}<b>Hello</b>{% endtrans %}<p>"})
    code = """
jinja = environment(extensions=["jinja2.ext.i18n"])
jinja.install_gettext_callables({"<b>Hello</b>": "<b>Salut</b>"}.get, None)
show(jinja.get_template("page.html").render())
"""
    assert run(tmp_path, code)[0].startswith("<b>Salut</b><p data-annotask-file=")


def test_only_the_projects_own_html_is_stamped(tmp_path):
    root = tmp_path / "project"
    plain = ["feed.xml", "mail.txt", "app.js", "feed.xml.j2", "site-packages/lib/admin.html"]
    html = ["PAGE.HTM", "page.html.j2", "card.jinja"]
    write(root, dict.fromkeys(plain + html, "<div></div>") | {"site.j2": "<VirtualHost>"})
    write(tmp_path, {"outside.html": "<div></div>"})
    code = """
jinja = jinja2.Environment(loader=jinja2.FileSystemLoader(["templates", "../templates"]))
show(*[name for name in jinja.list_templates() if "annotask" in jinja.get_template(name).render()])
"""
    assert sorted(run(root, code)) == sorted(html)


def test_a_file_name_stays_text(tmp_path):
    name = """café "<script>' {{ 7*7 }} {% x & y.html"""
    [(_, attributes)] = Elements(render(tmp_path, {name: "<Nav>"})).found
    assert attributes == {
        "data-annotask-file": f"templates/{name}",
        "data-annotask-line": "1",
        "data-annotask-component": name.removesuffix(".html"),
        "data-annotask-sum": f"{zlib.crc32(b'<Nav>'):x}",
        "data-annotask-source-tag": "Nav",
    }


def test_a_broken_template_gives_jinjas_own_error(tmp_path):
    write(tmp_path, {"page.html": "<p>\n<b>{{ 'open }}</b>"})
    code = """
try:
    environment().get_template("page.html")
except jinja2.TemplateSyntaxError as error:
    show(error.lineno, error.message)
"""
    assert run(tmp_path, code) == run(tmp_path, code, stamped=False)


def test_edits_show_although_the_app_switched_reloading_off(tmp_path):
    templates = {
        "page.html": '{% from "outer.html" import outer %}{{ outer() }}',
        "outer.html": '{% from "inner.html" import inner %}{% macro outer() %}{{ inner() }}{% endmacro %}',
        "inner.html": "{% macro inner() %}old{% endmacro %}",
    }
    write(tmp_path, templates)
    code = """
import os
jinja = environment(auto_reload=False)
def edit(name, old, new):
    file = pathlib.Path("templates", name)
    file.write_text(file.read_text().replace(old, new))
    os.utime(file, (1, 1))
    return jinja.get_template("page.html").render()
first = jinja.get_template("page.html").render()
show(first, edit("page.html", "}}", "}}!"), edit("inner.html", "old", "new"))
"""
    assert run(tmp_path, code) == ["old", "old!", "new!"]


def test_a_bytecode_cache_neither_hides_stamps_nor_keeps_them(tmp_path):
    write(tmp_path, {"page.html": "<p>"})
    cache = "bytecode_cache=jinja2.FileSystemBytecodeCache('.')"
    code = f"show(environment({cache}).get_template('page.html').render())"
    for stamped in (True, False, True, False):
        assert ("data-annotask-line" in run(tmp_path, code, stamped=stamped)[0]) is stamped


def test_an_existing_sitecustomize_still_runs(tmp_path):
    write(tmp_path, {"page.html": "<p>"})
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/sitecustomize.py").write_text("import jinja2\nNAME = 'theirs'")
    code = "import sitecustomize\nshow(sitecustomize.NAME, environment().get_template('page.html').render())"
    name, page = run(tmp_path, code, PYTHONPATH=str(tmp_path / "lib"))
    assert (name, places(page)) == ("theirs", [("p", "page.html", 1)])


def test_a_template_that_makes_json_or_a_feed_still_makes_it(tmp_path):
    templates = {
        "reply.html": '{"html": "{% include "tip.html" %}"}',
        "feed.xml": "<feed>{% include 'tip.html' %}</feed>",
        "badge.html": "<svg xmlns='http://www.w3.org/2000/svg'><g/></svg>",
        "tip.html": "<i>a</i><br/>",
    }
    write(tmp_path, templates)
    code = f"show(*[environment().get_template(name).render() for name in {list(templates)}])"
    reply, feed, badge, _ = run(tmp_path, code)
    assert places(json.loads(reply)["html"]) == [("i", "tip.html", 1), ("br", "tip.html", 1)]
    assert feed == "<feed><i>a</i><br/></feed>"
    assert ElementTree.fromstring(badge)[0].get("data-annotask-line") == "1"


def test_what_the_app_posts_to_a_mail_service_has_no_stamps_unless_it_is_signed(tmp_path):
    write(tmp_path, {"café mail.html": '<p class="a">Olá</p>'})
    code = """
import httpx, json, requests, urllib.parse, urllib.request
page, url = environment().get_template("café mail.html").render(), "http://localhost/"
mail = {"content": [{"html": page}]}
bodies = [
    requests.Request("POST", url, json=mail).prepare().body,
    requests.Request("POST", url, data=json.dumps(mail)).prepare().body.encode(),
    httpx.Request("POST", url, json=mail).content,
    urllib.request.Request(url, json.dumps(mail).encode()).data,
]
form = requests.Request("POST", url, data={"html": page}).prepare().body
signed = httpx.Request("POST", url, content=page, headers={"x-ms-content-sha256": "..."})
show(
    page == mail["content"][0]["html"] == signed.content.decode() and "annotask" in page,
    urllib.parse.parse_qs(form)["html"][0],
    *(json.loads(body)["content"][0]["html"] for body in bodies),
)
"""
    assert run(tmp_path, code) == [True, *['<p class="a">Olá</p>'] * 5]


def test_mail_has_no_stamps(tmp_path):
    write(tmp_path, {"café mail.html": '<p class="a">Olá<br/></p>'})
    code = """
import email.message, email.mime.text
page = environment().get_template("café mail.html").render()
modern = email.message.EmailMessage()
modern.add_alternative(page, subtype="html", cte="base64")
classic = email.mime.text.MIMEText(page, "html", "utf-8")
show(page, modern.get_body().get_content().strip(), classic.get_payload(decode=True).decode())
"""
    page, *mails = run(tmp_path, code)
    assert len(places(page)) == 2
    assert mails == ['<p class="a">Olá<br/></p>'] * 2


def test_a_loader_that_changes_the_lines_gives_no_stamps(tmp_path):
    write(tmp_path, {"page.html": "\n\n<p>"})
    code = """
loader = jinja2.FunctionLoader(lambda name: ("<p>", "templates/page.html", None))
show(jinja2.Environment(loader=loader).get_template("page.html").render())
"""
    assert run(tmp_path, code) == ["<p>"]


def test_a_micro_frontends_id_is_in_its_stamps(tmp_path):
    write(tmp_path, {"page.html": "<p>"})
    [page] = run(tmp_path, "show(environment().get_template('page.html').render())", mfe='shop "1"')
    assert Elements(page).found[0][1]["data-annotask-mfe"] == 'shop "1"'


@pytest.mark.parametrize(
    ("version", "reason"),
    [("5.0.0rc1", "only versions from 2 and before 5 are known"), ("4.9.0", "AttributeError(")],
)
def test_a_framework_that_cannot_be_stamped_still_runs_and_says_so(tmp_path, version, reason):
    (tmp_path / "dash").mkdir()
    (tmp_path / "dash/__init__.py").write_text(f"__version__ = {version!r}")
    done = start(tmp_path, "import dash; print('running')")
    assert (done.returncode, done.stdout) == (0, "running\n")
    [line] = done.stderr.splitlines()
    assert line.startswith(f"annotask: dash {version} is not stamped: {reason}")


def test_the_users_own_package_may_have_a_frameworks_name(tmp_path):
    (tmp_path / "panel").mkdir()
    (tmp_path / "panel/__init__.py").write_text("NAME = 'mine'")
    assert run(tmp_path, "import panel; show(panel.NAME)") == ["mine"]
