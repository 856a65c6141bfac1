"""What holds for every stamper, on generated pages and on text that is no page at all."""

import re
import subprocess
import sys
from types import SimpleNamespace
from urllib.parse import unquote

import jinja2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotask_jupyter.apps.hooks.annotask_stamping import calls, jinja, markup
from annotask_jupyter.apps.hooks.annotask_stamping.templates import Saved
from annotask_jupyter.apps.hooks.annotask_stamping.unstamping import unstamp
from annotask_jupyter.apps.stamper import jsx, templates

FILE = "é {{a}} \"b'.html"
JINJA = jinja2.Environment()


def stamp_jinja(code, file, mfe):
    return jinja._stamp(SimpleNamespace(mfe=mfe), JINJA, code, Saved(file, "1f"))


# Each has its frame, then the text and the attributes that only it knows. No `<u>` in them is an element.
COMMENT = "<!-- <u> -->"
LANGUAGES = {
    "html": (markup.stamp_html, "%s", [COMMENT, "<script>'<u>'</script>", "a < b"], ["a=b", "t='<u>'"]),
    "jinja": (
        stamp_jinja,
        "%s",
        [COMMENT, "{# <u> #}", "{{ '<u>' }}", "{%- if 1 < 2 -%}\n{% endif %}", "{% raw %}<u>{% endraw %}"],
        ['t="{{ "<u>" }}"', "{% if 2 > 1 %}a{% endif %}"],
    ),
    "vue": (
        templates.stamp_vue,
        "<script>'<u>'</script><template>%s</template>",
        [COMMENT, "{{ '<u>' }}", "<template #a></template>", "a < b"],
        [':a="b > c"', """@a="b('<u>')" """],
    ),
    "svelte": (
        templates.stamp_svelte,
        "<script>'<u>{'</script>%s",
        [COMMENT, "{'<u>}'}", "{`${a}<u>`}", "{#if a <u}{/if}", "{a(/[}']<u>/)}"],
        ["a={() => b > c}", "{...a}", 't="{"<u>"}"'],
    ),
    "jsx": (
        jsx.stamp,
        "const a = '<u>', b = <>%s</>;",
        ["{/* <u> */}", "{'<u>'}", "{a <u && b > c}", "a & b"],
        ["a={() => b > c}", "{...a}", "/* <u> */"],
    ),
}
EVERY_LANGUAGE = pytest.mark.parametrize("language", LANGUAGES)
SCRAPS = [
    *"<>/=\"'`{}\\ \n\0é😀",
    "<a",
    "<b>",
    "</b>",
    "<br/>",
    "<!--",
    "-->",
    "{{",
    "}}",
    "<script>",
    "<svg ",
]


def pages(texts, attributes):
    inside_tag = st.lists(st.sampled_from([*attributes, 'title="a > b"', "hidden", "\n"]), max_size=3)

    def element(children):
        parts = st.tuples(st.sampled_from(["div", "b"]), inside_tag, st.lists(children, max_size=3))
        return parts.map(lambda one: f"<{' '.join([one[0], *one[1]])}>{''.join(one[2])}</{one[0]}>")

    leaves = st.sampled_from([*texts, "\n", "it's é😀", "<br/>"])
    return st.lists(st.recursive(leaves, element, max_leaves=8), max_size=4).map("".join)


def check_page(stamp, code):
    stamped = stamp(code, FILE, "shop")
    elements = [
        (str(code.count("\n", 0, tag.start()) + 1), tag[1]) for tag in re.finditer(r"<(div|br|b)\b", code)
    ]
    assert re.findall(r'(?s)-line="?(\d+).*?-source-tag="?(\w+)', stamped) == elements
    assert unstamp(stamped) == code
    return stamped


@EVERY_LANGUAGE
@given(st.data())
def test_each_element_gets_its_line_and_nothing_else_changes(language, data):
    stamp, frame, texts, attributes = LANGUAGES[language]
    code = frame % data.draw(pages(texts, attributes))
    stamped = check_page(stamp, code)
    if language == "jinja":
        assert unstamp(JINJA.from_string(stamped).render()) == JINJA.from_string(code).render()


@EVERY_LANGUAGE
@given(st.lists(st.sampled_from(SCRAPS), max_size=20).map("".join))
def test_removing_the_stamps_gives_any_text_back(language, text):
    stamp, frame, *_ = LANGUAGES[language]
    try:
        stamped = stamp(frame % text, FILE, "")
    except jinja2.TemplateSyntaxError:
        return
    assert re.sub(r' ref_key="annotask[^"]*"', "", unstamp(stamped)) == frame % text


@given(st.text(), st.text(), st.integers(0), st.text())
def test_a_python_stamp_is_one_word_that_gives_its_parts_back(file, mfe, line, tag):
    stamp = calls._encode(file, "Page.draw.<locals>.<lambda>", mfe, line, tag, "")
    assert re.fullmatch(r"[\w%/:.~-]+", stamp, re.ASCII)
    assert [*map(unquote, stamp.split(":"))] == ["annotask", file, "draw", mfe, str(line), tag, ""]


def test_half_written_and_deeply_nested_files_stall_no_reader():
    """Each took minutes when the work grew faster than the file. No signal stops a regular expression."""
    program = r"""
from annotask_jupyter.apps.hooks.annotask_stamping.templates import MARK, tidy
from annotask_jupyter.apps.stamper import jsx, templates
from annotask_jupyter.core import jsonc
tidy(MARK + "<script>" * 400_000, "a.html")
for scrap in ('\\"', "/* "):
    jsonc.plain(scrap * 200_000)
for start in ("", "<template>"):
    templates.stamp_vue(start + "<a" * 200_000, "a.vue", "")
for scrap in ('"\\', "(/["):
    templates.stamp_svelte("{" + scrap * 150_000, "a.svelte", "")
jsx.stamp("<A>" * 1200 + "</A>" * 1200, "a.jsx", "")
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)
