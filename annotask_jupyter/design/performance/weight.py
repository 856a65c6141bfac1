"""What a page's requests weigh, by type and by npm package."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from annotask_jupyter.design.performance.model import PageResource, Weight

_PREBUNDLED = re.compile(r"/node_modules/\.vite/deps/(?!chunk-)([^/]+?)(?:-(?=.{0,7}[A-Z])[\w-]{8})?\.js$")
_INSTALLED = re.compile(r".*/(?:node_modules|npm|unpkg\.com)/((?:@[^/]+/)?[^/@.][^/@]*)")
# Dash and webpack put a version or a hash into a file's name, which an edit changes.
_VERSION = re.compile(r"\.v\d\w*m\d+(?=\.)|[.-](?=[a-f]*\d)[0-9a-f]{8,}(?=\.)")


def path_of(resource: PageResource) -> str:
    """What names a file from one load to the next."""
    return _VERSION.sub("", resource.url)


def package_of(resource: PageResource) -> str | None:
    if resource.type != "script":
        return None
    if prebundled := _PREBUNDLED.search(path_of(resource)):
        # Vite writes a dot as two underscores, and a slash as one.
        parts = prebundled[1].replace("__", ".").split("_")
        return "/".join(parts[: 2 if parts[0].startswith("@") else 1])
    installed = _INSTALLED.match(path_of(resource))
    return installed[1] if installed else None


def grouped(
    resources: Iterable[PageResource], key: Callable[[PageResource], str | None]
) -> dict[str, list[PageResource]]:
    """The heaviest group comes first, and so does the heaviest of each."""
    groups: dict[str, list[PageResource]] = defaultdict(list)
    for resource in sorted(resources, key=lambda resource: -(resource.size or 0)):
        if name := key(resource):
            groups[name].append(resource)
    return dict(sorted(groups.items(), key=lambda group: -weigh(group[1]).size))


def weigh(resources: list[PageResource]) -> Weight:
    return Weight(count=len(resources), size=round(sum(resource.size or 0 for resource in resources)))
