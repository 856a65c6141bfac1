import json

import graphql
import pytest
import yaml

from annotask_jupyter.workflows.lookup import BY_NAME
from tests.support.projects import refused

PETS = """\
openapi: 3.0.3
info: {title: Pets, version: 1.10}
servers:
  - url: https://{region}.pets.example/shop
    variables: {region: {default: eu}}
paths:
  /pets:
    get: &listing
      operationId: listPets
      responses:
        200:
          content:
            text/csv: {schema: {type: string}}
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Pet'}}}
  /pets/mine:
    get: {<<: *listing, operationId: myPets}
  /pets/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: getPet
      responses: {'200': {$ref: '#/components/responses/One'}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
components:
  responses:
    One: {content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
  schemas:
    Pet:
      type: object
      properties:
        on: {type: string, example: 2024-01-02}
        mother: {$ref: '#/components/schemas/Pet'}
"""
PET = {
    "type": "object",
    "properties": {
        "on": {"type": "string", "example": "2024-01-02"},
        "mother": {"$ref": "#/components/schemas/Pet"},
    },
}


def openapi(response, **more):
    get = {"responses": {"200": {"content": {"application/json": {"schema": response}}}}}
    return json.dumps({"openapi": "3.1.0", "info": {}, "paths": {"/x": {"get": get}}, **more})


def operation(desk, path, **more):
    return desk.user("schemas.operation", path=path, **more)["operation"]


def locations(desk, **filters):
    return [schema["location"] for schema in desk.user("schemas.list", **filters)["schemas"]]


@pytest.mark.parametrize(
    ("name", "content"), [("api.yaml", PETS), ("mes données/Été.YML", "\ufeff" + PETS.replace("\n", "\r\n"))]
)
def test_an_openapi_file_is_listed_and_its_refs_are_expanded(desk, name, content):
    desk.write(name, content)
    listing = desk.user("schemas.list")
    assert listing["problems"] == []
    assert listing["schemas"] == [
        {"kind": "openapi", "source": "file", "location": name, "origin": "https://eu.pets.example"}
        | {"title": "Pets", "version": "1.10", "in_repo": True, "operation_count": 4, "operations": []}
    ]
    assert operation(desk, "/pets/{id}", method="get") == {
        "id": "getPet",
        "method": "GET",
        "path": "/pets/{id}",
        "file": name,
        "line": 19,
        "parameters": [{"name": "id", "place": "path", "required": True, "type": "integer"}],
        "response_schema": PET,
        "schema_refs": ["Pet"],
    }
    assert operation(desk, "myPets")["response_schema"] == {"type": "array", "items": PET}
    both = desk.user("schemas.operation", path="/pets/{id}")
    assert both["ambiguous"]
    assert both["candidates"][1]["operation"]["request_schema"] == PET
    with refused("not_found", "POST /pets"):
        operation(desk, "/pets", method="POST")


def test_an_address_resolves_to_its_operation(desk):
    desk.write("api.yaml", PETS)

    def found(url, method=None):
        match = desk.user("schemas.resolve", url=url, method=method)["match"]
        return match and (match["operation"].get("id"), match["confidence"], match["response_schema_ref"])

    assert found("https://eu.pets.example/shop/pets/?page=2#top") == ("listPets", 1, "Pet[]")
    assert found("/shop/pets/mine") == ("myPets", 1, "Pet[]")
    assert found("/shop/pets/7") == ("getPet", 0.85, "Pet")
    assert found("/shop/pets/7", "put") == (None, 0.85, "PUT /pets/{id}")
    assert found("/pets")[1] > found("/api/pets")[1] > 0.5 > found("/shop/pets", "DELETE")[1]
    assert found("/owners/3/pets") is found("https://other.example/shop/pets") is found("/") is None


def test_openapi_2_has_its_body_among_the_parameters(desk):
    pet = {"$ref": "#/definitions/Pet"}
    post = {
        "parameters": [{"name": "pet", "in": "body", "schema": pet}],
        "responses": {"201": {"schema": pet}},
    }
    document = {"host": "localhost:8080", "basePath": "/store", "paths": {"/pets": {"post": post}}}
    desk.write(
        "a.json", json.dumps(document | {"definitions": {"Pet": {"type": "object"}}, "swagger": "2.0"})
    )
    match = desk.user("schemas.resolve", url="http://127.0.0.1:8080/store/pets", method="POST")["match"]
    assert match["confidence"] == 1
    assert match["operation"]["request_schema"] == match["operation"]["response_schema"] == {"type": "object"}


def test_a_schema_may_be_split_over_files_and_follows_their_edits(desk):
    desk.write("api/main.yaml", "openapi: 3.1.0\npaths:\n  /x: {$ref: paths/x%20y.yaml}\n")
    response = {"content": {"application/json": {"schema": {"$ref": "../Pet.json"}}}}
    desk.write("api/paths/x y.yaml", yaml.dump({"get": {"responses": {200: response}}}))
    for field in ("name", "nickname"):
        pet = {"type": "object", "properties": {field: {"type": ["string", "null"]}}}
        desk.write("api/Pet.json", json.dumps(pet))
        found = operation(desk, "/x")
        assert (found["response_schema"], found["schema_refs"]) == (pet, ["Pet"])
    assert (found["file"], locations(desk)) == ("api/paths/x y.yaml", ["api/main.yaml"])


def test_settings_and_data_are_not_schemas(desk):
    desk.write("tsconfig.json", '{"$schema": "https://json.schemastore.org/tsconfig", "type": "object"}')
    desk.write("package.json", '{"dependencies": {"swagger": "2.0.1"}}')
    desk.write("map.json", '{"type": "Feature", "properties": {"type": "object"}}')
    desk.write("chart.yaml", "{{ not yaml")
    desk.write("query.graphql", "query Pets { pets { name } }")
    draft = "https://json-schema.org/draft/2020-12/schema"
    order = {"$schema": draft, "title": "Order", "items": {"$ref": "#/$defs/a"}, "$defs": {"a": {"const": 1}}}
    desk.write("order.json", json.dumps(order))
    assert (locations(desk), locations(desk, kind="trpc")) == (["order.json"], [])
    assert desk.user("schemas.list")["problems"] == []
    assert operation(desk, "Order")["response_schema"]["items"] == {"const": 1}


def test_a_bad_file_costs_only_itself_and_is_listed_with_the_reason(desk):
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
    multiplying = {f"t{n}": {"allOf": [{"$ref": f"#/t{n + 1}"}] * 9} for n in range(30)}
    bad = {
        "aliases.yaml": (f"openapi: 3.0.0\na0: &a0 [x]\n{aliases}", "aliases multiply"),
        "texts.yaml": (f"openapi: 3.0.0\na: &a {'x' * 100_000}\nb: [{'*a, ' * 100}]", "aliases multiply"),
        "itself.yaml": ("openapi: 3.0.0\npaths: &a {b: *a}", "inside its own anchor"),
        "deep.yaml": ("openapi: 3.0.0\npaths: " + "[" * 200_000, "nest"),
        "deep.json": ('{"openapi": "3.0.0", "paths": ' + "[" * 200_000, "nested deeper"),
        "cut.json": (openapi({})[:-5], "cannot be parsed"),
        "cut.graphql": ("type Query {\n  a: }", "at line 2"),
        "circle.json": (openapi({"$ref": "#/a"}, a={"$ref": "#/b"}, b={"$ref": "#/a"}), "circular $ref"),
        "ring.json": (openapi({"$ref": "link.json"}), "circular $ref"),
        "refs.json": (openapi({"$ref": "#/t0"}, **multiplying, t30={}), "$refs multiply"),
        "remote.json": (openapi({"$ref": "https://me:hunter2@types.invalid/a.json"}), "not fetched"),
        "nowhere.json": (openapi({"$ref": "#/gone"}), "leads nowhere: #/gone"),
        "outside.json": (openapi({"$ref": "../outside.json"}), "not a JSON or YAML file of the project"),
        "dotenv.json": (openapi({"$ref": ".env.yaml"}), "not a JSON or YAML file of the project"),
    }
    for name, (content, _) in bad.items():
        desk.write(name, content)
    for name in ("../outside.json", ".env.yaml"):
        desk.write(name, '{"password": "hunter2"}')
    desk.write("link.json", '{"$ref": "link.json"}')
    desk.write("good.yaml", PETS)
    listing = desk.user("schemas.list", detail=True)
    reasons = {problem["location"]: problem["reason"] for problem in listing["problems"]}
    assert {name: words in reasons.get(name, "") for name, (_, words) in bad.items()} == dict.fromkeys(
        bad, True
    )
    assert "hunter2" not in (text := json.dumps(listing))
    assert len(text) < 60_000
    assert operation(desk, "/x", schema_location="refs.json")["truncated"]
    assert operation(desk, "getPet")["response_schema"] == PET


def test_an_agent_gets_a_long_listing_as_a_table_of_contents(desk):
    item = json.loads(openapi({"description": "long " * 50}))["paths"]["/x"]
    desk.write("api.json", json.dumps({"openapi": "3.0.0", "paths": {f"/p{n}": item for n in range(900)}}))
    declared = BY_NAME["schemas.list"]
    shown = declared.tool.show(desk.user("schemas.list", detail=True), declared.parse({}))
    (schema,) = shown["schemas"]
    assert (schema["operation_count"], len(schema["operations"])) == (900, 400)
    assert schema["operations"][0] == {"method": "GET", "path": "/p0"}
    assert "Shortened" in shown["note"]


SDL = """schema { query: Root }
type Root {
  "Some pets"
  pets(first: Int! = 5, kind: Kind!): [Pet!]!
}
"""
TYPES = "enum Kind { CAT DOG }\ntype Pet { name: String! mother: Pet }\n"


def test_graphql_types_are_joined_across_files(desk):
    desk.write("schema.graphql", SDL)
    desk.write("types.gql", TYPES)
    desk.write(
        "more.js",
        "const a = 1;\nconst b = gql`\n  extend type Pet { age: Int }\n  type Mutation { feed: Pet }`;",
    )
    pets = operation(desk, "pets", method="query")
    assert (pets["summary"], pets["line"], pets["schema_refs"]) == ("Some pets", 4, ["Pet"])
    assert pets["request_schema"]["required"] == ["kind"]
    assert pets["request_schema"]["properties"]["kind"]["enum"] == ["CAT", "DOG"]
    assert pets["response_schema"]["$type"] == "[Pet!]!"
    assert set(pets["response_schema"]["items"]["properties"]) == {"name", "mother", "age"}
    assert [operation(desk, "feed")[key] for key in ("method", "file", "line")] == ["mutation", "more.js", 4]
    assert desk.user("schemas.resolve", url="pets", method="query")["match"]["response_schema_ref"] == "Pet[]"


def test_a_saved_introspection_is_a_graphql_schema(desk):
    answer = graphql.introspection_from_schema(graphql.build_schema(SDL + TYPES))
    desk.write("schema.json", json.dumps({"data": answer}))
    assert operation(desk, "pets")["response_schema"]["items"]["required"] == ["name"]


def test_trpc_procedures_have_their_full_names_and_their_validators(desk):
    desk.write(
        "root.ts",
        "import { router, lazy } from './trpc';\nimport { posts } from './posts';\n"
        "export const app = router({ blog: { posts }, late: lazy(() => import('./late')) });",
    )
    desk.write("late.ts", "export const late = t.router({ ping: t.procedure.query(() => db.query('x')) });")
    desk.write(
        "types.ts",
        "export const Post = z.object({ id: z.number().int(), tags: z.string().array().optional() });",
    )
    desk.write(
        "posts.ts",
        "import { Post } from './types';\n"
        "const add = protectedProcedure.input(Post.omit({ id: true }).extend({ kind: z.enum(['a', 'b']) }))\n"
        "  .output(Post).mutation(async ({ input }) => { return save({ input }); });\n"
        "export const posts = { add } satisfies TRPCRouterRecord;",
    )
    (schema,) = desk.user("schemas.list", detail=True)["schemas"]
    assert [one["path"] for one in schema["operations"]] == ["blog.posts.add", "late.ping"]
    match = desk.user("schemas.resolve", url="/api/trpc/blog.posts.add,late.ping?batch=1", method="POST")[
        "match"
    ]
    add, tags = match["operation"], {"type": "array", "items": {"type": "string"}}
    assert (add["method"], add["file"], add["line"], match["response_schema_ref"]) == (
        "mutation",
        "posts.ts",
        2,
        "Post",
    )
    assert add["request_schema"]["properties"] == {
        "tags": tags,
        "kind": {"type": "string", "enum": ["a", "b"]},
    }
    assert add["response_schema"]["properties"] == {"id": {"type": "integer"}, "tags": tags}
    assert add["response_schema"]["required"] == ["id"]
