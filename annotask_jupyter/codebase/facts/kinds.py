"""The kinds of facts. Each is the module of that name in this package, with `extract(source)`.

`extract` returns plain lists, tuples, dicts, strings and numbers, or something false when it has nothing.
It sees only its own file, which is why a change to one file costs one parse.
"""

SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
JAVASCRIPT = (*SCRIPTS, ".vue", ".svelte", ".astro")
PYTHON = (".py", ".ipynb")
SCHEMA_FILES = (".json", ".yaml", ".yml", ".graphql", ".graphqls", ".gql")
TEMPLATES = (".html", ".htm", ".jinja", ".jinja2", ".j2", ".djhtml")
WORKSPACE_FILES = ("pnpm-workspace.yaml", "package.json", "lerna.json", "pyproject.toml")
ALIAS_FILES = ("tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json")
BUNDLER_FILES = tuple(
    f"{tool}.config{ending}" for tool in ("vite", "webpack", "astro", "svelte") for ending in SCRIPTS
)
LIBRARY = "/library:"
"""In front of a package's name, it asks a worker for the components in a folder, not the facts of a file."""

# How the paths end that each kind reads, in lower case. A slash in front asks for the whole name.
KINDS: dict[str, tuple[str, ...]] = {
    "manifest": tuple(
        f"/{name}" for name in (*WORKSPACE_FILES, *ALIAS_FILES, *BUNDLER_FILES, "requirements.txt")
    ),
    "imports": (*JAVASCRIPT, ".mdx"),
    "tags": (*JAVASCRIPT, ".html", ".mdx"),
    "components": JAVASCRIPT,
    "schemas": (*SCRIPTS, *SCHEMA_FILES),
    "python": PYTHON,
    "templates": TEMPLATES,
    "data": (*JAVASCRIPT, *TEMPLATES, ".graphql", ".gql"),
}
