"""A first style guide, from what the scan found. It names files, not values, which would go stale."""

from collections import Counter

from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.design.tokens import CATEGORIES, NAMES, tokens_of


def _switch(selector: Json) -> str:
    if selector["kind"] == "class":
        return f"under the class `{selector['name']}`"
    if selector["kind"] == "attribute":
        value = f'="{selector["value"]}"' if "value" in selector else ""
        return f"under the attribute `{selector['name']}{value}`"
    return f"under `@media {selector['media']}`" if selector["kind"] == "media" else ""


def first_draft(spec: Json) -> str:
    """Empty where there is nothing to say."""
    places = []
    for category in CATEGORIES:
        files = Counter(t["sourceFile"] for t in tokens_of(spec, category) if t.get("sourceFile"))
        if files:
            places.append(f"- {NAMES[category]}: " + ", ".join(f"`{f}`" for f, _ in files.most_common(3)))
    parts = []
    if places:
        parts += ["## Tokens", "Use an existing token before a new literal value. They are set in:"]
        parts += ["\n".join(places)]
    if len(spec["themes"]) > 1:
        parts += ["## Themes", "A change must read well in each:"]
        parts += [
            "\n".join(f"- {theme['name']} {_switch(theme['selector'])}".strip() for theme in spec["themes"])
        ]
    libraries = [
        f"- Take {name} from `{library}`."
        for name in ("components", "icons")
        if (library := as_object(spec[name]).get("library"))
    ]
    if libraries:
        parts += ["## Libraries", "\n".join(libraries)]
    return "\n\n".join(["# Style guide", *parts]) + "\n" if parts else ""
