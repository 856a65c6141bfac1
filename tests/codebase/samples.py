"""Small files that refer to each other, and the answers that cross them, for the index's property test."""

from annotask_jupyter.codebase.bindings.answers import graphs
from annotask_jupyter.codebase.components.uses import uses_by_file
from annotask_jupyter.codebase.data import catalog as data_sources
from annotask_jupyter.codebase.modules import Modules
from annotask_jupyter.codebase.python import handlers
from annotask_jupyter.codebase.schemas.catalog import Catalog

SAMPLES = {
    "package.json": '{"name": "shop", "workspaces": ["*"], "dependencies": {"react": "19"}}',
    "index.ts": "export * from './Card';\nexport { useCart } from './cart';\n",
    "Card.tsx": "export function Card({ title = 'A' }: { title?: string }) {\n  return <p>{title}</p>;\n}\n",
    "cart.ts": "export function useCart() {\n  return fetch('/api/cart');\n}\n",
    "Page.vue": "<script setup>\nimport { Card, useCart } from '.';\nconst cart = useCart();\n</script>\n"
    '<template><Card :title="cart.name" /></template>\n',
    "app.py": "import flask, pandas as pd\napp = flask.Flask(__name__)\n@app.get('/api/cart')\n"
    "def cart():\n    return pd.read_csv('cart.csv')\n",
    "openapi.yaml": "openapi: 3.0.0\npaths:\n  /api/cart:\n    get: {operationId: cart}\n",
}


def answers(code):
    modules = code.table(Modules)
    imports = code.of("imports").items()
    return {
        "data": data_sources.entries(code),
        "bindings": code.table(graphs)("useCart", None, None, None, None),
        "schemas": [
            (api.describe(), [one.describe() for one in api.entries]) for api in Catalog(code, {}).apis
        ],
        "handler": handlers.resolve(code, "GET", "/api/cart"),
        "origins": [modules.origin(file, name) for file, found in imports for name in found["names"]],
        "component uses": uses_by_file(code),
    }
