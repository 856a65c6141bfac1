"""Which theme a selector or a media query stands for."""

import re
from dataclasses import replace

from annotask_jupyter.design.scan.model import ROOT, Scope, preferring

SCHEMES = ("light", "dark")
_THEME_WORDS = {"theme", "mode", "scheme", "skin", "palette", "appearance"}
_FILLERS = _THEME_WORDS | {"data", "color", "is", "true"}
_SELECTOR = re.compile(
    r"""(?P<host>:root|:host|html|body|\*)?
        (?: \.(?P<class>[\w-]+)
          | \[\ ?(?P<name>[\w-]+)\ ?(?:[~*]?=\ ?["']?(?P<value>[\w\ -]+?)["']?(?:\ [is])?\ ?)?\] )?
        (?:\ (?:body|\*))?""",
    re.VERBOSE | re.IGNORECASE,
)


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower())


def names_a_theme(scope: Scope) -> bool:
    """Whether its wording alone shows it to be a theme, as `.dark` does and `.theme-toggle` does not."""
    by_attribute = scope.kind == "attribute" and _THEME_WORDS & set(words(scope.name or ""))
    return scope.theme in SCHEMES or bool(by_attribute)


def _theme(selector: str) -> Scope | None:
    selector = re.sub(r":not\([^()]*\)", "", selector)
    selector = re.sub(r":(?:global|where|is|host)\(([^()]*)\)", r"\1", selector)
    if not selector or not (found := _SELECTOR.fullmatch(selector)):
        return None
    if not (name := found["class"] or found["name"]):
        return ROOT
    host = {":root": "html", "html": "html", "body": "body"}.get((found["host"] or "").lower())
    theme = "-".join(word for word in words(found["value"] or "") if word not in _FILLERS)
    theme = theme or "-".join(word for word in words(name) if word not in _FILLERS)
    if found["value"] == "false" or not theme:
        return None
    scope = Scope("class" if found["class"] else "attribute", theme, host, name, found["value"])
    return scope if host or theme in SCHEMES or _THEME_WORDS & set(words(name)) else None


def of_selector(selector: str, outer: Scope | None) -> Scope | None:
    """None for a component's rule. `outer` is the rule or query that this one is nested in."""
    if outer and selector.startswith("&"):
        selector = ":root" + selector[1:]
    inner = _theme(selector)
    if not inner or not outer or outer == ROOT:
        return inner
    # `[data-theme=auto]` inside a query for dark is the dark theme.
    follows = outer.kind == "media" and inner.theme in ("auto", "system", outer.theme)
    return outer if inner == ROOT or follows else None


def of_query(query: str) -> Scope | None:
    """None for a query about anything but the colour scheme."""
    found = re.fullmatch(
        r"(?:(?:only )?(?:screen|all) and )?\( ?prefers-color-scheme ?: ?(dark|light) ?\)", query.lower()
    )
    return preferring(found[1]) if found else None


def dark_variant(rule: str) -> Scope:
    """The theme that Tailwind's `dark:` follows, from a rule such as `&:where(.dark, .dark *)`."""
    found = re.search(r"\.[\w-]+|\[[^\]]+\]", rule)
    scope = _theme(f"html{found[0]}") if found else None
    return replace(scope, theme="dark") if scope else preferring("dark")
