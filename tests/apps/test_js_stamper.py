"""What the stamper does to JSX, Vue, Svelte and HTML, and what it leaves alone."""

import html
import re
from urllib.parse import parse_qsl

import pytest

from annotask_jupyter.apps.stamper.sources import MAX_CHARACTERS, stamp_file

STAMP = re.compile(r' data-annotask-([\w-]+)="([^"]*)"| ref_key="annotask\?([^"]*)"')


@pytest.fixture
def stamp(root):
    def stamped(name, code, mfe=""):
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(code.encode())
        result = stamp_file(str(root), str(path), code, mfe)
        assert result is None or STAMP.sub("", result) == code, "only stamps are added"
        return result or code

    return stamped


def tags(stamped):
    """Each stamped tag with its line, which must be the line that the tag is on."""
    found = re.findall(r'-line="(\d+)"[^>]*?-source-tag="([^"]*)"', stamped)
    for line, tag in found:
        assert f"<{html.unescape(tag)}" in stamped.split("\n")[int(line) - 1]
    return " ".join(f"{html.unescape(tag)}:{line}" for line, tag in found)


JSX = """\
const same = <T,>(value: T) => value; // <b>no</b>
const text = "<i>no</i>", less = a <b && c > d;
export const App = () => (
  <>
    <ul
      title="a > b" // why
    >
      {names.map((name) => <li key={name} {...rest}>é{name}</li>)}
    </ul>
    <Card icon=<svg><path d="M0"/></svg> />
    <my-widget/>
  </>
);
"""
VUE = """\
<!-- <template><b>no</b></template> -->
<script setup lang="ts" generic="T extends Map<a, b>">
const text = "<template><b>no</b></template>";
</script>
<docs><p>no</p></docs>
<template>
  <div :class="a > b ? '<template>' : ''">
    {{ a <b ? "<em>" : "</template>" }}
    <template v-for="one in all"><li/></template>
    <Transition><slot name="a"/></Transition>
    <textarea><b>no</b></textarea>
    <p>é</p>
  </div>
</template>
<i18n>{"a": "<b>no</b>"}</i18n>
"""
SVELTE = """\
<script>const open = "{", text = "<b>no</b>";</script>
<svelte:head><title>{a}</title></svelte:head>
<!-- { -->
{#if a <b && c > d}
  <button onclick={() => { if (a > b) say(`}${ {a: "<i>"}.a }`) }} title="it's {a}">é</button>
{/if}
<p{...rest}>{@html "<em>}</em>"} {text.replace(/[}']/g, "") /* } */}</p>
<Card><svelte:element this={tag}/></Card>
<style>p { color: red }</style>
"""
HTML = """\
<!doctype html>
<html><head><title>a <b></title></head>
<body>
<H1>é</H1>
<script>el.innerHTML = "<b>x</b>"</script>
</body></html>
"""
SAMPLES = {
    "App.tsx": (JSX, "ul:5 li:8 svg:10 path:10 my-widget:11"),
    "App.vue": (VUE, "div:7 li:9 textarea:11 p:12"),
    "App.svelte": (SVELTE, "button:5 p:7 svelte:element:8"),
    "index.html": (HTML, "html:2 body:3 H1:4"),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "saved", [str, lambda code: "\ufeff" + code.replace("\n", "\r\n")], ids=["", "windows"]
)
def test_elements_get_their_lines_and_all_else_stays(stamp, name, saved):
    code, expected = SAMPLES[name]
    assert tags(stamp(name, saved(code))) == expected


@pytest.mark.parametrize("ending", ["jsx", "js", "svelte", "html"])
def test_names_stay_text_and_the_mfe_is_carried(stamp, ending):
    name = f'src/café {{a}} "b"/Ca&rd.{ending}'
    stamped = stamp(name, "<p></p>", "@shop/cart")
    values = {key: html.unescape(value) for key, value, _ in STAMP.findall(stamped)}
    assert values == {"file": name, "line": "1", "component": "Ca&rd", "source-tag": "p", "mfe": "@shop/cart"}
    assert "{" not in stamped


def test_a_vue_component_is_marked_with_a_prop_that_it_never_receives(stamp):
    stamped = stamp("é & b.vue", "<template>\n<v-btn/>\n<TresMesh/></template>")
    marks = [dict(parse_qsl(html.unescape(mark))) for _, _, mark in STAMP.findall(stamped)]
    assert marks == [
        {"file": "é & b.vue", "line": "2", "tag": "v-btn"},
        {"file": "é & b.vue", "line": "3", "tag": "TresMesh"},
    ]


def test_only_components_that_are_known_to_take_a_stamp_get_one(stamp):
    code = """\
import Button from "@mui/material/Button"; import { Fade, ThemeProvider as Theme } from "@mui/material";
import * as Menu from "@radix-ui/react-menu"; import { Slot } from "@radix-ui/react-slot";
import { Link as Go, Route } from "react-router"; import { Listbox } from "@headlessui/react";
import { Mine } from "./Mine"; export const Title = styled.h1`color: red`;
function App({ asChild, as }) {
  const Comp = asChild ? Slot : "button", Any = as ? as : "a";
  return <Theme><Fade><Button/></Fade><Menu.Portal><Menu.Item/></Menu.Portal>
    <Route/><Go/><Listbox/><Mine/><React.Fragment/><item.label/>
    <Title/><Comp/><Any/><motion.div/></Theme>;
}"""
    assert tags(stamp("App.jsx", code)) == "Button:7 Menu.Item:7 Go:8 Title:9 Comp:9 motion.div:9"


@pytest.mark.parametrize(
    "code",
    [
        'const a = b && <p title="?a=1&b=2">Q & A</p>;',
        "const A = styled.div<{ a: Set<string> }>`color: red`; <p/>",
        'export type * from "a"; const a = load<typeof import("a")>(); <p/>',
        '<p class="a" for="b" on:click={c} use:d/>',
    ],
)
def test_valid_code_that_the_grammars_stumble_on_is_stamped(stamp, code):
    assert tags(stamp("App.tsx", code)) == tags(stamp("App.jsx", code)) == "p:1"


def test_a_scene_of_react_three_fiber_is_left_alone(stamp):
    code = "<div><Canvas><mesh><boxGeometry/></mesh><line/><audio/><primitive/></Canvas></div>"
    assert tags(stamp("Scene.jsx", code)) == "div:1"
    assert tags(stamp("Chart.jsx", "<svg><line/></svg>")) == "svg:1 line:1"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("App.jsx", "const a = <div><p>{b</p></div>;"),
        ("App.vue", "<template><div></div>"),
        ("App.vue", '<template lang="pug">\n<p>a</p>\n</template>'),
        ("App.svelte", "<p>{a</p>"),
        ("node_modules/library/App.jsx", "<p/>"),
        ("../App.jsx", "<p/>"),
        ("App.jsx", "<p/>" + " " * MAX_CHARACTERS),
    ],
    ids=lambda value: value[:30],
)
def test_broken_foreign_and_huge_files_are_served_unstamped(stamp, name, code):
    assert stamp(name, code) == code


def test_code_that_another_plugin_has_changed_is_not_stamped(root):
    (root / "App.jsx").write_text("<p/>")
    assert stamp_file(str(root), str(root / "App.jsx"), "import 'a';\n<p/>") is None
