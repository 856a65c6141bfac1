"""The framework and the libraries that a project declares or imports."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.design.scan.sources import Sources, is_aside, nearness

MAX_SCRIPTS = 300

# Of two that are equally near the root the first wins, so what builds on another comes before it.
_JS_FRAMEWORKS = {
    "astro": "astro",
    "@angular/core": "angular",
    "svelte": "svelte",
    "vue": "vue",
    "solid-js": "solid",
    "preact": "preact",
    "react": "react",
    "next": "next",
    "nuxt": "nuxt",
    "@sveltejs/kit": "sveltekit",
}
_PYTHON_FRAMEWORKS = (
    *("streamlit", "dash", "gradio", "panel", "shiny", "nicegui", "reflex", "solara", "voila", "marimo"),
    *("django", "flask", "quart", "fastapi"),
)
_FRAMEWORKS = _JS_FRAMEWORKS | {name: name for name in _PYTHON_FRAMEWORKS} | {"lit": "lit"}
_STYLING = {
    "tailwindcss": "tailwind",
    "sass": "scss",
    "less": "less",
    "bootstrap": "bootstrap",
    "styled-components": "styled-components",
    "@emotion/react": "emotion",
    "unocss": "unocss",
}
_ICONS = re.compile(
    r"@?(lucide|heroicons|fortawesome|phosphor|tabler(?=/icons)|iconify|react-icons|bootstrap-icons"
    r"|primeicons|mdi(?=/))|@mui/icons-material|@radix-ui/react-icons"
)
_COMPONENTS = re.compile(
    r"@mui/material|@chakra-ui/react|@mantine/core|antd|primevue|primereact|vuetify|element-plus|naive-ui"
    r"|quasar|@nuxt/ui|@angular/material|react-bootstrap|daisyui|bits-ui|radix-vue|reka-ui|@headlessui/\w+"
    r"|@radix-ui(?=/)|radix-ui|dash-(bootstrap|mantine)-components|panel-material-ui|bootstrap-flask"
)
_IMPORT = re.compile(rf"^(?:import|from) +({'|'.join(_PYTHON_FRAMEWORKS)})\b", re.MULTILINE)
_REQUIREMENT = re.compile(r"[ \t-]*+([A-Za-z][\w.-]*+)(?:\[[^\]]*\])? *(?:[=~>^]=* *(\d[\w.]*)|[<!@;#]|$)")


@dataclass(frozen=True)
class Package:
    version: str
    file: str


def _version(wanted: object) -> str:
    found = re.match(r"[\^~>=v ]*(\d[\w.-]*)", str(wanted))
    return found[1] if found else ""


def _from_package_json(path: str, text: str) -> dict[str, str]:
    manifest = as_object(jsonio.decode(text.encode()))
    groups = (as_object(manifest.get(group)) for group in ("devDependencies", "dependencies"))
    return {name: _version(wanted) for group in groups for name, wanted in group.items()}


def _toml_requirements(text: str) -> Iterator[str]:
    document = tomllib.loads(text)
    poetry = as_object(as_object(document.get("tool")).get("poetry"))
    listed: Any = as_object(document.get("project")).get("dependencies")
    yield from map(str, listed if isinstance(listed, list) else [])
    for name, wanted in (as_object(poetry.get("dependencies")) | as_object(document.get("packages"))).items():
        version = _version(as_object(wanted).get("version", wanted))
        yield f"{name}=={version}" if version else name


def _from_python_manifest(path: str, text: str) -> dict[str, str]:
    lines = _toml_requirements(text) if path.lower().endswith((".toml", "pipfile")) else text.split("\n")
    found = filter(None, map(_REQUIREMENT.match, lines))
    return {each[1].lower().replace("_", "-"): (each[2] or "").rstrip(".") for each in found}


def _from_script(path: str, text: str) -> dict[str, str]:
    return dict.fromkeys(_IMPORT.findall(text), "")


def _packages(sources: Sources) -> tuple[dict[str, Package], set[str]]:
    """Each package where it is named nearest to the root, and those that scripts import."""
    manifests = sources.named(r"requirements[\w.-]*\.(txt|in)|pyproject\.toml|pipfile|environment\.ya?ml")
    imports = list(sources.read(sources.named(r"(?!test_).*\.py")[:MAX_SCRIPTS], _from_script))
    python = [*sources.read(manifests, _from_python_manifest), *imports]
    # The two registries have unrelated packages of one name, such as `panel` and `react`.
    named = [(path, name, each[name]) for path, each in python for name in each if name not in _JS_FRAMEWORKS]
    for path, each in sources.read(sources.named(r"package\.json"), _from_package_json):
        named += [(path, name, each[name]) for name in each if name not in _PYTHON_FRAMEWORKS]
    found: dict[str, Package] = {}
    for path, name, version in sorted(named, key=lambda item: nearness(item[0])):
        first = found.get(name, Package(version, path))
        found[name] = Package(first.version or version, first.file)
    return found, {name for _, each in imports for name in each}


def _library(packages: dict[str, Package], pattern: re.Pattern[str]) -> Json | None:
    for name, package in packages.items():
        if found := pattern.match(name):
            version = {"version": package.version} if package.version else {}
            return {"library": found[0].lstrip("@").replace("fortawesome", "fontawesome"), **version}
    return None


def detect(sources: Sources) -> Json:
    """The spec's `framework`, `icons` and `components`."""
    packages, imported = _packages(sources)
    own = {name: package for name, package in packages.items() if not is_aside(package.file)}
    notebooks, pages = sources.named(r".*\.ipynb"), sources.named(r".*\.html?")
    if own.keys() & _FRAMEWORKS or not all(map(is_aside, notebooks)):
        packages = own
    # A frozen requirements file lists frameworks that the project never uses.
    unused = set(_PYTHON_FRAMEWORKS) - imported - {"voila"} if imported or notebooks else set()
    names = sorted(
        (name for name in _FRAMEWORKS if name in packages and name not in unused),
        key=lambda name: nearness(packages[name].file),
    )
    found = [(_FRAMEWORKS[name], packages[name]) for name in names]
    found += [("jupyter", Package("", path)) for path in notebooks[:1]]
    found = found or [("html", Package("", path)) for path in pages[:1]]
    framework = None
    if found:
        (name, package), *others = found
        framework = {
            "name": name,
            "version": package.version,
            "styling": [style for used, style in _STYLING.items() if used in packages],
            "sourceFile": package.file,
            "others": [other for other, _ in others],
        }
    libraries = {"icons": _library(packages, _ICONS), "components": _library(packages, _COMPONENTS)}
    return {"framework": framework, **libraries}
