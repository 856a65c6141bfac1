import json

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.support.projects import refused

PAGE = """import { useUsers } from './hooks';
import { useTheme } from './hooks';
export function Team() {
  const { data } = useUsers(params.team);
  const active = data.filter((one) => one.active);
  const [news, setNews] = useState([]);
  useEffect(() => {
    fetch('/api/news').then((answer) => answer.json()).then(setNews);
  }, []);
  const theme = useTheme();
  return (
    <ul className={theme}>
      {active.map((user) => (
        <li>{user.name} is here</li>
      ))}
      <li>{news.length}</li>
      <li>Static</li>
    </ul>
  );
}
"""
FILES = {
    "Team.tsx": PAGE,
    "hooks.ts": "import { getUsers } from './api';\n"
    "export const useUsers = () => useQuery({ queryFn: getUsers });\nexport const useTheme = () => 'dark';",
    "api.ts": "export const getUsers = () => fetch('/api/users');",
    "plain.ts": "export const one = 1;",
}


@pytest.fixture
def team(desk, indexed):
    indexed(FILES)
    return desk


def names(context):
    return [source["name"] for source in context["sources"]]


def test_the_source_that_feeds_a_line_is_first_and_leads_to_its_endpoint(team):
    found = team.agent("data.resolve", file="Team.tsx", line=14)
    assert names(found) == ["useUsers", "getUsers", "useTheme", "apiNews"]
    hook, request = found["sources"][:2]
    assert (hook["line"], hook["module"], hook["endpoint"]) == (4, "./hooks", "/api/users")
    assert (request["through"], request["file"], request["method"]) == ("useUsers", "api.ts", "GET")
    assert (found["rendered_identifiers"], found["route_bindings"]) == ("user", {"params": "team"})


def test_an_element_has_only_what_feeds_it(team):
    assert names(team.agent("data.element", file="./Team.tsx", line=14)) == ["useUsers", "getUsers"]
    assert names(team.agent("data.element", file="Team.tsx", line=16)) == ["apiNews"]
    assert names(team.agent("data.element", file="Team.tsx", line=17))[0] == "useTheme"


@pytest.mark.parametrize(
    ("file", "markup"),
    [
        ("A.vue", '<template><ul v-for="user in users">\n<li :title="user.name">theme</li></ul></template>'),
        ("A.svelte", "{#each $users as user (user.id)}\n<li>theme {user.name}</li>{/each}"),
    ],
)
def test_a_loop_in_markup_is_followed(team, file, markup):
    script = (
        "import { useUsers, useTheme } from './hooks';\nconst users = useUsers();\nconst theme = useTheme();"
    )
    team.write(file, f"<script>{script}</script>\n{markup}")
    found = team.agent("data.element", file=file, line=5)
    assert (names(found), found["rendered_identifiers"]) == (["useUsers", "getUsers"], "user")


def test_a_page_gets_what_its_layout_loads(desk):
    load = "const [user, news] = await Promise.all([fetch('/api/me'), fetch('/api/news')]);"
    desk.write("routes/+layout.ts", f"export async function load() {{ {load} return {{ user, news }} }}")
    desk.write("routes/a/+page.svelte", "<script>\nlet { data } = $props();\n</script>\n<p>{data.news}</p>")
    found = desk.agent("data.element", file="routes/a/+page.svelte", line=4)
    assert names(found) == ["load", "apiNews", "apiMe"]
    assert found["sources"][0]["endpoint"] == "/api/news"


def test_a_key_or_a_string_is_no_variable(team):
    team.write(
        "A.jsx", f"{HOOKS}const row = {{ theme: 'theme', all: users }};\nexport default <p>{{row}}</p>;"
    )
    assert names(team.agent("data.element", file="A.jsx", line=5)) == ["useUsers", "getUsers"]


def test_a_helper_function_is_followed(team):
    page = "function options() {\n  return { queryFn: getUsers };\n}\nconst users = useQuery(options());"
    team.write("B.jsx", f"import {{ getUsers }} from './api';\n{page}\nconst B = () => <p>{{users}}</p>;")
    found = team.agent("data.element", file="B.jsx", line=6)
    assert [source["endpoint"] for source in found["sources"]] == ["/api/users"]


def test_the_probe_and_files_that_are_not_served(team):
    assert team.agent("data.probe", file="plain.ts") == {"hasData": False}
    assert team.agent("data.probe", file="Team.tsx")["primaryName"] == "useUsers"
    team.write(".env", "KEY=1")
    for file, code in ((".env", "forbidden"), ("gone.ts", "not_found"), ("../a.ts", "forbidden_origin")):
        with refused(code):
            team.agent("data.resolve", file=file)


def test_a_task_is_followed_as_its_line_moves_and_names_the_calls_on_its_route(team):
    task = team.create(file="Team.tsx", line=16, route="/team")
    team.write("Team.tsx", "\n\n" + PAGE)
    calls = [{"method": "GET", "pathNoQuery": f"/api{page}/1", "route": page} for page in ("/team", "/home")]
    team.user("endpoints.ingest", calls=calls)
    found = team.agent("data.context", task_id=task)
    assert names(found)[0] == "apiNews"
    assert found["observed_calls"] == [{"method": "GET", "endpoint": "/api/team/{id}", "count": 1}]


def test_a_stored_context_is_kept_until_a_refresh(team):
    stored = {"sources": [{"kind": "fetch", "name": "old"}]}
    task = team.create(file="Team.tsx", line=16, data_context=stored)
    assert team.agent("data.context", task_id=task) == stored
    assert names(team.agent("data.context", task_id=task, refresh=True))[0] == "apiNews"
    with refused("validation_failed"):
        team.agent("data.context", task_id=team.create())


def test_an_endpoint_carries_its_response_schema_and_its_handler(team):
    users = {"type": "array", "items": {"$ref": "#/components/schemas/User"}}
    answer = {"200": {"description": "", "content": {"application/json": {"schema": users}}}}
    document = {
        "openapi": "3.1.0",
        "paths": {"/api/users": {"get": {"responses": answer}}},
        "components": {"schemas": {"User": {"type": "object", "properties": {"name": {"type": "string"}}}}},
    }
    team.write("openapi.json", json.dumps(document))
    team.write(
        "app.py", "import fastapi\napp = fastapi.FastAPI()\n@app.get('/api/users')\ndef users(): ...\n"
    )
    team.user("endpoints.ingest", calls=[{"method": "GET", "pathNoQuery": "/api/users", "route": "/"}])
    found = team.agent("data.context", task_id=team.create(file="Team.tsx", line=14, route="/"))
    for source in (found["sources"][0], found["observed_calls"][0]):
        assert (source["response_schema_ref"], source["schema_in_repo"]) == ("User[]", True)
        assert (source["handler"]["file"], source["handler"]["name"]) == ("app.py", "users")
    assert found["sources"][0]["response_schema"]["items"]["properties"] == {"name": {"type": "string"}}
    assert "response_schema" not in found["sources"][1]


def test_a_place_in_a_notebook_has_the_id_of_its_cell(desk):
    code = {"load": "import pandas as pd\nsales = pd.read_csv('sales.csv')", "show": "sales.head()"}
    cells = [new_code_cell(source, id=name) for name, source in code.items()]
    desk.write("a.ipynb", json.dumps(new_notebook(cells=cells)))
    assert desk.agent("data.sources")["project_entries"][0]["cell"] == "load"
    assert desk.agent("data.details", name="sales")["cell"] == "load"
    assert "show" in [one["cell"] for one in desk.agent("data.examples", name="sales")["examples"]]
    assert desk.agent("data.probe", file="a.ipynb")["hasData"]
    source = desk.agent("data.resolve", file="a.ipynb", cell="show")["sources"][0]
    assert (source["endpoint"], source["defined_cell"]) == ("sales.csv", "load")
    with refused("not_found"):
        desk.agent("data.resolve", file="a.ipynb", cell="gone")


HOOKS = (
    "import { useUsers, useTheme } from './hooks';\nconst users = useUsers();\nconst theme = useTheme();\n"
)


@pytest.mark.parametrize(
    "files",
    [
        {
            "Row.jsx": "export const Row = (props) => (\n<li>{props.user.name}</li>);",
            "List.jsx": "import { Row } from './Row';\nexport function List({ allUsers, look }) {\n"
            "return allUsers.map((one) =>\n<Row user={one} look={look} />);\n}",
            "App.jsx": f"import {{ List }} from './List';\n{HOOKS}"
            "export default <List allUsers={users} look={theme} />;",
        },
        {
            "Row.vue": "<script setup>defineProps(['allUsers', 'look'])</script><template>\n"
            "<li>{{ allUsers.length }}</li></template>",
            "App.vue": f"<script setup>import Row from './Row.vue';\n{HOOKS}</script>\n"
            '<template><Row :all-users="users" :look="theme" /></template>',
        },
        {
            "Row.svelte": "<script>let { users, theme } = $props();</script>\n<li>{users.length}</li>",
            "App.svelte": f"<script>import Row from './Row.svelte';\n{HOOKS}</script>\n"
            "<Row {users} {theme} />",
        },
    ],
    ids=["react", "vue", "svelte"],
)
def test_a_prop_is_followed_to_the_source_in_a_parent(team, files):
    for name, content in files.items():
        team.write(name, content)
    row, *_, app = files
    found = team.agent("data.element", file=row, line=2)
    assert names(found) == ["useUsers", "getUsers"]
    assert (found["sources"][0]["file"], found["sources"][0]["line"]) == (app, 3)


def test_an_element_of_a_shared_component_has_the_data_of_the_tag_that_led_to_it(team):
    team.write("Cell.tsx", "export const Cell = ({ children }) => <td>{children}</td>;")
    uses = [
        {"file": "gone.tsx", "line": 1},
        {"file": "plain.ts", "line": 1},
        {"file": "Team.tsx", "line": 16},
    ]
    task = team.create(file="Cell.tsx", line=1, context={"used_at": uses})
    first = team.agent("data.context", task_id=task)["sources"][0]
    assert (first["name"], first["file"]) == ("apiNews", "Team.tsx")


def test_a_hook_leads_through_a_function_that_makes_query_options(team):
    team.write(
        "hooks.ts",
        "import { getUsers } from './api';\n"
        "export const optionsFor = (page) => {\n"
        "  return queryOptions({ queryFn: () => getUsers(page) });\n};\n"
        "export const useUsers = () => useQuery({ ...optionsFor(1) });",
    )
    sources = team.agent("data.element", file="Team.tsx", line=14)["sources"]
    assert [one.get("endpoint") for one in sources if one.get("through") == "useUsers"] == ["/api/users"]
