"""Gives the sample app a page with an API behind it, a schema, and a file that does not parse."""

import json

from tests.browser.frameworks.driver import write

ROUTES = """
@app.get("/api/trails")
def list_trails():
    return GUIDE["trails"]


@app.get("/api/weather")
def weather():
    return {"sky": "clear"}


@app.get("/hours")
def hours():
    walks = load_walks()
    return render_template("hours.html", walks=walks)


def load_walks():
    with sqlite3.connect(":memory:") as db:
        db.execute("create table walks as select 'Ridge' as name union select 'Lake'")
        return db.execute("select name from walks").fetchall()


if __name__"""
HOURS = """<h1>Hours</h1>
<ul>
  {% for walk in walks %}
  <li>{{ walk[0] }}</li>
  {% endfor %}
</ul>
<script src="/static/trails.js"></script>
"""
SCRIPT = """async function loadTrails() {
  const response = await fetch('/api/trails');
  return response.json();
}
loadTrails();
"""
TRAIL = {
    "title": "Trail",
    "type": "object",
    "required": ["name"],
    "properties": {
        "name": {"type": "string", "description": "As on the <b>signpost</b>"},
        "level": {"enum": ["easy", "hard"]},
        "start": {"type": "object", "properties": {"latitude": {"type": "number"}}},
    },
}


def _json(schema):
    return {"description": "", "content": {"application/json": {"schema": schema}}}


def add_data(studio):
    trail = {"$ref": "#/components/schemas/Trail"}
    listing = {"operationId": "listTrails", "responses": {"200": _json({"type": "array", "items": trail})}}
    adding = {
        "summary": "Add a trail",
        "requestBody": _json(trail),
        "responses": {"204": {"description": ""}},
    }
    schema = {
        "openapi": "3.1.0",
        "info": {"title": "Ridgeline", "version": "1"},
        "paths": {"/api/trails": {"get": listing, "post": adding}},
        "components": {"schemas": {"Trail": TRAIL}},
    }
    studio.edit("app.py", "\nif __name__", ROUTES)
    studio.edit("app.py", "import os\n", "import os\nimport sqlite3\n")
    files = {"templates/hours.html": HOURS, "static/trails.js": SCRIPT, "openapi.json": json.dumps(schema)}
    write(studio, files | {"static/broken é.js": "fetch('/api/x'); \0\0"})
