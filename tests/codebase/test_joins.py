import asyncio
import json
import threading
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import graphql

from tests.cli.program import Cli
from tests.codebase.test_endpoints import rows, seen
from tests.codebase.test_schemas import PET, PETS, SDL, TYPES
from tests.server.test_mcp import call
from tests.support.server import wait_for

FILES = {
    "api.yaml": PETS,
    "pets.ts": "export function getPet(id: number) {\n  return fetch(`/shop/pets/${id}`);\n}\n"
    "export function getMine() {\n  return fetch('/shop/pets/mine');\n}\n"
    "export function getRates(): Promise<Rate[]> {\n  return fetch('https://rates.example/today');\n}\n",
    "all.ts": "export const all = () => fetch('/shop/pets');",
    "useAll.ts": "import { getPet, getMine } from './pets';\n"
    "export function useAll() {\n  return [getPet(1), getMine()];\n}\n",
    "server/mirror.ts": "export const copy = (base) => fetch(`${base}/pets/mine`);",
    "app.py": "import flask\napp = flask.Flask(__name__)\n\n@app.get('/shop/pets/<int:id>')\n"
    "def pet(id):\n    return {}\n",
}


def test_a_call_is_joined_with_its_source_its_operation_and_its_handler(desk):
    for name, content in FILES.items():
        desk.write(name, content)
    calls = [
        seen("/shop/pets/7"),
        seen("/shop/pets/mine"),
        seen("/shop/pets/7", "PUT"),
        seen("/shop/pets", origin="https://other.example"),
        seen("/today", origin="https://rates.example"),
        seen("/today"),
    ]
    desk.user("endpoints.ingest", calls=[one | {"startedAt": 9 - at} for at, one in enumerate(calls)])
    pet, mine, put, other, rates, today = rows(desk, enrich=True)
    assert (pet["matchedSources"], pet["matchedPlaces"][0]["file"]) == (["getPet"], "pets.ts")
    assert (pet["matchedSchemaLocation"], pet["matchedOperationId"]) == ("api.yaml", "getPet")
    assert [pet["handler"][key] for key in ("name", "file", "line")] == ["pet", "app.py", 5]
    assert (mine["matchedSources"], mine["matchConfidence"], mine["handler"]) == (["getMine"], 1, None)
    assert (put["matchedSources"], put["matchedOperationMethod"], put["handler"]) == (None, "PUT", None)
    assert (other["matchedSources"], other["matchedOperationId"], other["handler"]) == (None, None, None)
    assert (rates["matchedSources"], today["matchedSources"]) == (["getRates"], None)
    assert rows(desk, orphans_only=True, merge_static=True) == [put, other, today]
    assert [row["path"] for row in rows(desk, orphans_only=True)] == ["/shop/pets/7", "/shop/pets", "/today"]
    assert desk.user("schemas.resolve", url="http://localhost:5000/shop/pets/7")["handler"]["name"] == "pet"
    desk.user("endpoints.ingest", calls=calls)
    assert "matched" not in desk.read(".annotask/runtime-endpoints.json")


def test_a_source_has_its_schema_as_its_shape_or_else_its_types(desk):
    for name, content in FILES.items():
        desk.write(name, content)
    pet, rates, missing = (desk.user("data.shape", name=name) for name in ("getPet", "getRates", "nothing"))
    assert (pet["shape_source"], pet["response_schema"]) == ("api-schema", PET)
    assert (rates["shape_source"], rates["return_type"]) == ("source-details", "Promise<Rate[]>")
    assert desk.user("data.shape", name="useAll")["shape_source"] == "source-details"
    assert missing == {"name": "nothing", "shape_source": "none"}


@contextmanager
def app_with(answers):
    """A server on loopback that answers from a dict, and notes what it was asked."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = answers.get(self.path, (200, {"Content-Type": "text/html"}, "<p>openapi: 3"))
            status, headers, body = answer() if callable(answer) else answer
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(body.encode())

        do_POST = do_GET

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        try:
            yield http.server_port, asked
        finally:
            http.shutdown()


def test_a_running_app_is_asked_for_its_schemas_and_every_interface_has_them(server, root):
    def listed():
        found = server.agent.get("api-schemas").json()
        return {schema["location"]: schema for schema in found["schemas"]}, found["problems"]

    async def over_mcp():
        async with server.mcp() as client:
            return await call(client, "get_runtime_endpoints"), await call(
                client, "resolve_endpoint", url="/pets"
            )

    (root / "app.py").write_text(FILES["app.py"])
    introspection = json.dumps({"data": graphql.introspection_from_schema(graphql.build_schema(SDL + TYPES))})
    may_answer = threading.Event()
    with ExitStack() as servers:
        elsewhere, asked_elsewhere = servers.enter_context(app_with({}))
        answers = {
            "/openapi.json": (302, {"Location": f"http://127.0.0.1:{elsewhere}/openapi.json"}, ""),
            "/openapi.yaml": (200, {}, PETS),
            "/graphql": lambda: may_answer.wait() and (200, {}, introspection),
        }
        port, asked = servers.enter_context(app_with(answers))
        huge, _ = servers.enter_context(app_with({"/openapi.json": (200, {}, '{"openapi"' + " " * 2**24)}))
        servers.callback(may_answer.set)
        apps = [server.user.post("apps", json={"port": one}).json()["id"] for one in (port, huge)]
        assert asked == []
        served, fields = f"http://localhost:{port}/openapi.yaml", f"http://localhost:{port}/graphql"
        wait_for(lambda: list(listed()[0]) == [served])  # an answer does not wait for the slow one
        may_answer.set()
        wait_for(lambda: fields in listed()[0] and listed()[1])
        schemas, (problem,) = listed()
        assert (schemas[served]["source"], schemas[served]["operation_count"]) == ("dev-server", 4)
        assert (schemas[served]["in_repo"], schemas[fields]["in_repo"]) == (True, False)
        assert (problem["reason"], asked_elsewhere) == ("larger than 16 MiB", [])

        server.user.post("runtime-endpoints", json={"calls": [seen("/shop/pets/7")]})
        endpoints, resolved = asyncio.run(over_mcp())
        assert resolved["match"]["schema_location"] == served
        for catalog in (endpoints, json.loads(Cli(root)("runtime-endpoints").stdout)):
            assert catalog["endpoints"][0]["matchedOperationId"] == "getPet"
        assert not server.agent.get("runtime-endpoints").json()["endpoints"][0]["matchedOperationId"]

        answers["/openapi.yaml"] = 200, {}, PETS.replace("title: Pets", "title: Animals")
        (root / "app.py").write_text(FILES["app.py"] + "# edited\n")
        wait_for(lambda: listed()[0][served]["title"] == "Animals")
        for app in apps:
            server.user.delete(f"apps/{app}")
        assert listed() == ({}, [])
