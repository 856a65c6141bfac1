"""The kinds of facts. Each is the module of that name in this package, with `extract(source)`.

`extract` returns plain lists, tuples, dicts, strings and numbers, or something false when it has nothing.
It sees only its own file, which is why a change to one file costs one parse.
"""

_JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro")

# The endings, in lower case, of the paths that each kind reads.
KINDS: dict[str, tuple[str, ...]] = {
    "imports": _JAVASCRIPT,
}
