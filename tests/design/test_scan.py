"""What the scan finds with no agent."""

import json
import os

import pytest

from annotask_jupyter.design.scan import frameworks, tokens
from annotask_jupyter.design.scan.sources import Sources
from annotask_jupyter.design.tokens import every_token, key_of


class Scan:
    def __init__(self, desk, files):
        for path, content in files.items():
            desk.write(path, content)
        sources = Sources(desk.project)
        self.spec = frameworks.detect(sources) | tokens.detect(sources)[0]
        self.notes = "\n".join(sources.notes)
        self.themes = {theme["id"]: theme["selector"] for theme in self.spec["themes"]}
        self.tokens = {key_of(token): token for _, token in every_token(self.spec)}
        self.kinds = {key_of(token): (category, token["role"]) for category, token in every_token(self.spec)}
        self.values = {key: token["values"] for key, token in self.tokens.items()}

    def place(self, key):
        return self.tokens[key]["sourceFile"], self.tokens[key]["sourceLine"]


SHEET = """\
/* :root { --commented: red } */
:root {
  --blue: #0af;
  --color-link: var(--blue);
  --ring: rgb(from var(--blue) r g b / var(--unset, 50%));
  --font-body: "Söhne", sans-serif;
  --text-lg: 1.25rem;
  --space-2: 8px !important;
  --radius: 6px;
  --font-weight-bold: 700;
  --shadow: 0 1px 2px #0003;
}
.dark { --blue: #036 }
.btn-dark, .card { --blue: red; --local: red }
.theme-toggle { --knob: red }
@media (min-width: 600px) { :root { --space-2: 16px } }
"""


@pytest.mark.parametrize(
    "saved",
    [SHEET, "\ufeff" + SHEET.replace("\n", "\r\n"), SHEET.replace(":root", ":ROOT").replace("  ", "\t")],
    ids=["clean", "windows", "typed"],
)
def test_variables_are_sorted_resolved_by_theme_and_placed(desk, saved):
    scan = Scan(desk, {"static/my thème.css": saved})
    assert scan.themes == {"light": {"kind": "default"}, "dark": {"kind": "class", "name": "dark"}}
    assert scan.kinds == {
        "--blue": ("colors", "blue"),
        "--color-link": ("colors", "link"),
        "--ring": ("colors", "ring"),
        "--font-body": ("typography.families", "body"),
        "--text-lg": ("typography.scale", "lg"),
        "--space-2": ("spacing", "2"),
        "--radius": ("borders.radius", "default"),
    }
    assert scan.values["--color-link"] == {"light": "#0af", "dark": "#036"}
    assert scan.values["--ring"]["dark"] == "rgb(from #036 r g b / 50%)"
    assert scan.values["--space-2"] == {"light": "8px", "dark": "8px"}
    assert scan.place("--color-link") == ("static/my thème.css", 4)
    assert scan.tokens["--blue"]["themeSources"]["dark"]["sourceLine"] == 13
    assert (scan.spec["typography"]["weights"], scan.spec["breakpoints"]) == (["700"], {"600px": "600px"})


DARK = {"light": "white", "dark": "black"}
MEDIA = {"kind": "media", "media": "(prefers-color-scheme: dark)"}
ATTRIBUTE = {"kind": "attribute", "name": "data-theme", "value": "dark"}


@pytest.mark.parametrize(
    ("rule", "selector"),
    [
        ("[data-theme='dark'] { --a: black }", ATTRIBUTE),
        ("body.dark-mode { --a: black }", {"kind": "class", "host": "body", "name": "dark-mode"}),
        ("@media (prefers-color-scheme:dark) { :root:not(.light) { --a: black } }", MEDIA),
        (":root { @media (prefers-color-scheme: dark) { --a: black } }", MEDIA),
        ("@layer base { html { &[data-theme=dark] { --a: black } } }", ATTRIBUTE | {"host": "html"}),
        ("@media (prefers-color-scheme:dark){html{--a:black}}[data-theme=dark]{--a:black}", ATTRIBUTE),
        (":root { --a: light-dark(white, black) }", MEDIA),
    ],
)
def test_ways_to_write_a_dark_theme(desk, rule, selector):
    scan = Scan(desk, {"a.css": f":root {{ --a: white }} {rule}"})
    assert (scan.values["--a"], scan.themes["dark"]) == (DARK, selector)


def test_the_root_takes_the_name_of_the_theme_that_repeats_it(desk):
    scan = Scan(desk, {"a.css": ":root, .dark { --a: black } .light { --a: white } .theme-sea { --a: teal }"})
    assert (scan.spec["defaultTheme"], scan.values["--a"]) == ("dark", DARK | {"sea": "teal"})


def test_a_theme_may_be_a_sheet_of_its_own(desk):
    scan = Scan(desk, {"theme-dark.css": ":root { --a: black }", "vars.css": ":root { --a: white }"})
    assert (scan.values["--a"], scan.notes) == (DARK, "")


def test_scss_less_and_style_elements(desk):
    scss = """\
// it's a comment; $old: red;
$logo: url(//example.invalid/a.png);
$brand: #c00 !default;
$brand: blue !default;
@mixin night { --accent: black; }
:root { --accent: #{$brand}; }
.dark { @include night; }
.card { $local: red; }
"""
    page = "<!-- <style>:root{--old:red}</style> -->\n<style>\n{% block a %}\n:root {\n --ink: navy }</style>"
    scan = Scan(desk, {"a.scss": scss, "b.less": "@gap: 4px;\n@card-gap: @gap;", "templates/base.html": page})
    assert set(scan.values) == {"$brand", "--accent", "@gap", "@card-gap", "--ink"}
    assert scan.values["--accent"] == {"light": "#c00", "dark": "black"}
    assert scan.values["@card-gap"]["light"] == "4px"
    assert (scan.place("$brand"), scan.place("--ink")) == (("a.scss", 3), ("templates/base.html", 5))


def test_tailwind_3_is_read_and_never_run(desk):
    config = """\
const colors = require('tailwindcss/colors')
const brand = { DEFAULT: '#123456', 'soft': `#abcdef` }
const config = {
  darkMode: ['class', '[data-mode="night"]'],
  theme: {
    screens: { tablet: '640px' },
    extend: {
      colors: { brand, link: brand.soft, primary: 'hsl(var(--primary) / <alpha-value>)', gray: colors.zinc },
      fontFamily: { sans: ['Inter', 'sans-serif', ...defaults.sans] },
      fontSize: { huge: ['4rem', { lineHeight: '1' }] },
    },
  },
} satisfies Config
export default withPlugin(config)
"""
    scan = Scan(desk, {"tailwind.config.ts": config, "a.css": ":root { --primary: 222 47% 11% }"})
    assert {token["role"]: token["values"]["light"] for token in scan.tokens.values()} == {
        "primary": "222 47% 11%",
        "brand": "#123456",
        "brand-soft": "#abcdef",
        "link": "#abcdef",
        "sans": "Inter, sans-serif",
        "huge": "4rem",
    }
    assert scan.place("tailwind:colors.brand.soft") == ("tailwind.config.ts", 2)
    assert (scan.themes["dark"]["value"], scan.spec["breakpoints"]) == ("night", {"tablet": "640px"})
    assert "only running it would give colors.gray" in scan.notes


def test_tailwind_4(desk):
    sheet = """\
@import "tailwindcss";
@custom-variant dark (&:where(.dark, .dark *));
:root { --page: white; @variant dark { --page: black } }
@theme inline {
  --color-*: initial;
  --color-page: var(--page);
  --color-mint-500: oklch(0.72 0.11 178);
  --text-xl: 2rem;
  --text-xl--line-height: 2.5rem;
  --breakpoint-3xl: 120rem;
}
"""
    scan = Scan(desk, {"app.css": sheet})
    assert [role for _, role in scan.kinds.values()] == ["page", "mint-500", "xl"]
    assert (scan.values["--page"], scan.themes["dark"]["name"]) == (DARK, "dark")
    assert (scan.place("--color-mint-500"), scan.spec["breakpoints"]) == (("app.css", 7), {"3xl": "120rem"})


def test_streamlit_gives_its_theme_and_nothing_else_even_when_it_is_ignored(desk):
    config = """\
[server]
cookieSecret = "hush"
[theme]
base = "brand.toml"
# textColor = "red"
textColor = "#111"
baseFontSize = 15
sidebar.backgroundColor = "#eee"
chartCategoricalColors = ["red", "blue"]
[theme.dark]
textColor = "#fff"
"""
    base = '[theme]\nprimaryColor = "#f40"\ntextColor = "#999"'
    scan = Scan(desk, {".gitignore": ".streamlit/", ".streamlit/config.toml": config, "brand.toml": base})
    assert {t["role"]: (*t["values"].values(), t["sourceLine"]) for t in scan.tokens.values()} == {
        "primary": ("#f40", "#f40", 2),
        "text": ("#111", "#fff", 6),
        "base": ("15px", "15px", 7),
        "sidebar-background": ("#eee", "#eee", 8),
        "chart-categorical-1": ("red", "red", 9),
        "chart-categorical-2": ("blue", "blue", 9),
    }
    assert "hush" not in json.dumps(scan.spec) + scan.notes


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"package.json": '{"dependencies": {"next": "15", "react": "^19.1"}}'}, ("react", "19.1", ["next"])),
        (
            {"requirements.txt": "Flask==3.1\r\ndash[x]>=2.9 # ui\r\n", "app.py": "from dash import Dash"},
            ("dash", "2.9", []),
        ),
        (
            {
                "pyproject.toml": '[tool.poetry.dependencies]\nDjango = "^5.0"',
                "docs/package.json": '{"dependencies": {"vue": "3"}}',
                "explore.ipynb": "{}",
                "manage.py": "import django",
            },
            ("django", "5.0", ["jupyter"]),
        ),
        ({"a.ipynb": "{}", "requirements.txt": "flask==3"}, ("jupyter", "", [])),
        ({"index.html": "<p>"}, ("html", "", [])),
    ],
)
def test_frameworks(desk, files, expected):
    framework = Scan(desk, files).spec["framework"]
    assert (framework["name"], framework["version"], framework["others"]) == expected


def test_a_bad_file_costs_only_itself(desk, tmp_path):
    (tmp_path / "outside.css").write_text(":root { --outside: red }")
    os.symlink(tmp_path / "outside.css", desk.root / "link.css")
    bad = {
        "huge.css": ":root { --huge: red }" + " " * 2**20,
        "deep.css": ":root { --deep: red;" + "a{" * 5000,
        "wide.css": ":root { --wide: red }".encode("utf-16"),
        "package.json": "{",
        "tailwind.config.js": "const a = { ...a }; module.exports = a",
        ".streamlit/config.toml": "[theme",
    }
    doubling = "".join(f"--d{n}: var(--d{n + 1}) var(--d{n + 1});" for n in range(200))
    quiet = {
        "good.css": f":root {{ --good: red; --loop: var(--loop); {doubling} --d200: red }} a {{ color: ",
        "dist/built.css": ":root { --built: red }",
        "docs/site.css": ":root { --docs: red }",
        "lib.min.css": ":root { --library: red }",
    }
    scan = Scan(desk, bad | quiet)
    assert set(scan.values) == {"--good", "--d200"}
    assert {note.split()[0] for note in scan.notes.split("\n")} == {*bad, "link.css"}
