"""Django and Dash, from an environment that has nothing of ours."""

import pytest

from tests.apps.stamping import places, run, write
from tests.browser.frameworks.python_projects import frameworks  # noqa: F401

DJANGO = """
import django, django.conf
django.conf.settings.configure(
    DEBUG=True,
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": ["templates"]}]
)
django.setup()
from django.template.loader import render_to_string
"""


@pytest.fixture
def django(tmp_path, frameworks):  # noqa: F811
    return lambda code, **options: run(tmp_path, DJANGO + code, python=frameworks / "python", **options)


@pytest.mark.full
@pytest.mark.parametrize(("bom", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_django_stamps_elements_and_nothing_else(tmp_path, django, bom, line_end):
    lines = [
        "{% load i18n %}{% comment %}<script>{% endcomment %}{# <style> #}",
        "{% blocktrans\ttrimmed %}<b>Hello</b>{% endblocktrans %}",
        "{% verbatim %}{{ a <b }} <i>{% endverbatim %}",
        '<script>el.innerHTML = "<b>x</b>{% include "tip.html" %}"</script>',
        "{% filter force_escape %}{% include 'tip.html' %}{% endfilter %}",
        '<li{% if 2 > 1 %} class="on"{% endif %}>{% include "tip.html" %}',
    ]
    write(tmp_path, {"page.html": bom + line_end.join(lines), "tip.html": "<u>tip</u>"})
    code = "page = render_to_string('page.html')\nshow(page, type(page).__name__)"
    (page, kind), (plain, _) = django(code), django(code, stamped=False)
    assert (page.split("\n")[:-1], kind) == (plain.split("\n")[:-1], "SafeString")
    assert places(page.split("\n")[-1]) == [("li", "page.html", 6), ("u", "tip.html", 1)]


@pytest.mark.full
def test_django_shows_an_edit_at_once_and_sends_mail_without_stamps(tmp_path, django):
    write(tmp_path, {"page.html": "{% include 'tip.html' %}", "tip.html": "<p>old"})
    code = """
import os, django.core.mail
render_to_string("page.html")
pathlib.Path("templates/tip.html").write_text("\\n<p>new")
os.utime("templates/tip.html", (1, 1))
page = render_to_string("page.html")
mail = django.core.mail.EmailMultiAlternatives(alternatives=[(page, "text/html")])
show(page, mail.message().as_string())
"""
    page, mail = django(code)
    assert places(page) == [("p", "tip.html", 2)]
    assert "<p>new" in mail


@pytest.mark.full
def test_a_field_that_django_draws_has_the_line_that_asks_for_it(tmp_path, django):
    write(tmp_path, {"page.html": "<form>\n{{ form.name.label_tag }}\n{{ form.as_p }}"})
    code = """
from django import forms
class Order(forms.Form):
    name = forms.CharField()
show(render_to_string("page.html", {"form": Order()}), str(Order()))
"""
    page, outside_a_template = django(code)
    lines = [("form", 1), ("label", 2), ("p", 3), ("label", 3), ("input", 3)]
    assert places(page) == [(tag, "page.html", line) for tag, line in lines]
    assert "annotask" not in outside_a_template


@pytest.mark.full
def test_a_broken_template_gives_djangos_own_error(tmp_path, django):
    write(tmp_path, {"page.html": "<p>\n<b class=a>{% nope %}<br/></b>"})
    code = """
try:
    render_to_string("page.html")
except django.template.TemplateSyntaxError as error:
    show(str(error), *map(error.template_debug.get, ("line", "before", "during", "after", "source_lines")))
"""
    assert django(code) == django(code, stamped=False)


@pytest.mark.full
def test_dash_components_keep_their_props_and_stay_equal(tmp_path, frameworks):  # noqa: F811
    (tmp_path / "parts.py").write_text("from dash import html\nA = html.P('x')\nB = html.P('x')")
    code = """
from parts import A, B
show(repr(A), A.to_plotly_json()["props"], A.to_plotly_json() == B.to_plotly_json())
"""
    python = frameworks / "python"
    assert run(tmp_path, code, python=python) == run(tmp_path, code, python=python, stamped=False)


@pytest.mark.full
def test_a_field_that_wtforms_draws_has_the_line_that_asks_for_it(tmp_path, frameworks):  # noqa: F811
    write(
        tmp_path,
        {
            "page.html": "{% import 'parts.html' as parts %}<form>\n{{ form.name.label }}\n{{ form.name }}\n"
            "{{ parts.button(form.send) }}\n{{ library.draw(form.name) }}",
            "parts.html": "{% macro button(field) %}\n\n{{ field(class='wide') }}{% endmacro %}",
        },
    )
    code = """
import wtforms
class Order(wtforms.Form):
    name = wtforms.StringField(default="<b>")
    send = wtforms.SubmitField()
templates = environment()
library = templates.from_string("{% macro draw(field) %}{{ field() }}{% endmacro %}").module
show(templates.get_template("page.html").render(form=Order(), library=library), str(Order().name))
"""
    page, outside_a_template = run(tmp_path, code, python=frameworks / "python")
    assert places(page) == [
        ("form", "page.html", 1),
        ("label", "page.html", 2),
        ("input", "page.html", 3),
        ("input", "parts.html", 3),
        ("input", "page.html", 5),
    ]
    assert 'value="&lt;b&gt;"' in page
    assert "annotask" not in outside_a_template
