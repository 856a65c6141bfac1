import pytest


def listed(desk, files, **filters):
    for path, content in files.items():
        desk.write(path, content)
    return desk.agent("data.sources", **filters)["project_entries"]


def requests(entries):
    return {(one.get("method"), one.get("resolved_endpoint") or one.get("endpoint")) for one in entries}


def test_every_kind_is_found(desk):
    files = {
        "hooks.tsx": "export const useCart = () => null;\nexport function userName() {}\n",
        "pinia.ts": "export const useUser = defineStore('user', {});",
        "zustand.ts": "import { create as make } from 'zustand';\nexport const useBear = make<B>()(f);",
        "svelte.js": "import { writable } from 'svelte/store';\nexport const theme = writable('dark');",
        "solid.ts": "import { createSignal } from 'solid-js';\nexport const [count] = createSignal(0);",
        "queries.ts": "export const USERS = gql`\n  query Users($n: Int) { people: users(n: $n) { id } }`;",
        "save.graphql": "# mutation Old { old }\nmutation Save { saveUser { id } }\n",
        "routes/+page.ts": "export const load = () => ({});",
        "image.ts": "export const load = () => ({});",
        "List.tsx": "import { api } from '~/trpc/react';\nconst List = () => api.post.all.useQuery();",
        "rtk.ts": "const api = createApi({ baseQuery: fetchBaseQuery({ baseUrl: '/v1' }),\n"
        "  endpoints: (b) => ({ getPost: b.query({ query: (id) => `posts/${id}` }) }) });",
        "Page.astro": "---\nconst res = await fetch('/api/news');\n---\n<p>fetch('/api/text')</p>",
    }
    found = {
        one["name"]: (one["kind"], one.get("resolved_endpoint") or one.get("endpoint"))
        for one in listed(desk, files)
    }
    assert found == {
        "useCart": ("composable", None),
        "useUser": ("store", None),
        "useBear": ("store", None),
        "theme": ("store", None),
        "count": ("signal", None),
        "USERS": ("graphql", "users"),
        "Save": ("graphql", "saveUser"),
        "load": ("loader", None),
        "post.all": ("rpc", "post.all"),
        "useGetPostQuery": ("composable", "/v1/posts/{id}"),
        "apiNews": ("fetch", "/api/news"),
    }


CLIENT = """import axios from 'axios';
export const ROOT = 'http://localhost:8000';
export const PATHS = { team: '/api/team' };
export default axios.create({ baseURL: `${ROOT}/api/` });
"""
CALLS = {
    "fetch(`/api/users/${user.id}?full=${full}`, { method: 'delete' })": ("DELETE", "/api/users/{id}"),
    "fetch('/api/users/' + encodeURIComponent(name) + '/posts')": ("GET", "/api/users/{name}/posts"),
    "fetch(`${import.meta.env.API}/items`)": ("GET", "/items"),
    "fetch(ROOT + PATHS.team)": ("GET", "http://localhost:8000/api/team"),
    "const url = new URL('/find', location.origin); fetch(url.toString())": ("GET", "/find"),
    "http.put<User>('users/1', body)": ("PUT", "http://localhost:8000/api/users/1"),
    "http({ url: '/jobs', method: 'POST' })": ("POST", "http://localhost:8000/api/jobs"),
    "useSWR('/api/me', fetcher)": ("GET", "/api/me"),
    "xhr.open('POST', '/upload')": ("POST", "/upload"),
    "const api = treaty('x'); api.users({ id }).posts.get()": ("GET", "/users/{id}/posts"),
    "fetch('https://ann:hunter2@example.com/a?key=abc')": ("GET", "https://example.com/a"),
    "const url = '/a'; function f(url) { fetch(url) }": ("GET", None),
    "// fetch('/api/old')": None,
    "const help = \"call fetch('/api/x')\"": None,
    "app.get('/api/users', (request, response) => {})": None,
    "params.get('page'); cache.delete('/a'); router.push('/home'); refetch()": None,
}


def test_an_address_is_read_as_far_as_it_is_static(desk):
    files = {
        f"call{place}.ts": f"import http, {{ ROOT, PATHS }} from './client';\n{call}\n"
        for place, call in enumerate(CALLS)
    }
    entries = listed(desk, files | {"client.ts": CLIENT, "client.test.ts": "fetch('/api/mock')"})
    found = {
        call: requests(one for one in entries if one["file"] == file)
        for file, call in zip(files, CALLS, strict=True)
    }
    assert found == {call: {wanted} if wanted else set() for call, wanted in CALLS.items()}
    assert {one["file"] for one in entries} <= set(files)


def test_a_template_gives_its_htmx_attributes_and_its_scripts(desk):
    page = """<!-- <a hx-get="/old"> -->
<button hx-delete="/rows/{{ row.id }}">x</button>
<script>const n = {{ n }}; {% if a %}f(){% endif %}
fetch("/api/chart").then(draw);</script>"""
    entries = listed(desk, {"templates/page.html": page})
    assert {(one["line"], one["display_name"]) for one in entries} == {
        (2, "DELETE /rows/{id}"),
        (4, "GET /api/chart"),
    }


APP = {
    "package.json": '{"dependencies": {"axios": "^1.7", "swr": "2"}}',
    "src/api/é users.ts": """import axios from 'axios';
export async function getUsers(team: Team): Promise<User[]> {
  return axios.get('/api/users');
}
export const orders = { list: () => axios.get('/api/orders'), drop: (id) => axios.delete(`/api/ord/${id}`) };
""",
    "src/api/index.ts": "export * from './é users';",
    "src/A.vue": """<script setup>
import { getUsers as load, orders } from '@/api';
// load() again
const users = await load();
</script>
<template><p title="load" @click="orders.list()">load {{ load() }}</p><!-- {{ load() }} --></template>""",
    "src/B.tsx": "import * as api from './api';\nexport const B = () => api.getUsers();",
    "src/C.ts": "const getUsers = () => [];\ngetUsers();",
}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_uses_follow_imports_and_not_words(desk, saved):
    entries = listed(desk, {path: saved(text) for path, text in APP.items()})
    assert [(one["name"], one["used_count"]) for one in entries] == [
        ("getUsers", 3),
        ("orders.list", 1),
        ("orders.drop", 0),
    ]
    found = desk.agent("data.examples", name="getUsers", limit=2)
    assert [(one["file"], one["line"], one["import_path"]) for one in found["examples"]] == [
        ("src/A.vue", 4, "@/api"),
        ("src/B.tsx", 2, "./api"),
    ]
    assert (found["total_found"], found["truncated"]) == (3, True)
    assert found["examples"][1]["snippet"] == APP["src/B.tsx"]
    assert desk.agent("data.examples", name="axios.delete")["total_found"] == 1
    assert desk.agent("data.sources")["libraries"] == [
        {"name": "axios", "version": "^1.7", "detected_patterns": ["axios.get", "axios.delete"]}
    ]


def test_a_source_with_an_everyday_name_is_counted_too(desk):
    files = {
        "misc.js": "export function greet() { return fetch('/hello') }",
        "index.js": "export { greet as wave } from './misc';",
        "A.svelte": "<script>import { wave } from './index';</script>\n<p>wave {wave()}</p>",
    }
    assert [(one["name"], one["used_count"]) for one in listed(desk, files)] == [("greet", 1)]


def test_a_generated_client_is_followed_through_its_instance(desk):
    files = {
        "gen.ts": "export class Api { tags = { all: () => this.request({ path: `/tags`, method: 'GET' }) } }",
        "api.ts": "import { Api } from './gen';\nexport const api = new Api();",
        "tags.ts": "import { api } from './api';\nexport const useTags = () => api.tags.all().then(show);",
    }
    found = [(one["name"], one["endpoint"], one["used_count"]) for one in listed(desk, files)]
    assert found == [("Api.tags.all", "/tags", 1), ("useTags", "/tags", 0)]


def test_details_give_the_signature_or_say_why_not(desk):
    listed(desk, APP | {"other.ts": "export const getUsers = () => fetch('/v2/users', { method: 'POST' });"})
    assert desk.agent("data.details", name="nothing") == {"error": "not_found", "name": "nothing"}
    unsure = desk.agent("data.details", name="getUsers")
    assert (unsure["error"], len(unsure["candidates"])) == ("ambiguous", 2)
    found = desk.agent("data.details", name="getUsers", method="get", context_lines=0)
    assert found["signature"] == "async function getUsers(team: Team): Promise<User[]>"
    assert (found["return_type"], found["referenced_types"]) == ("Promise<User[]>", ["User", "Team"])
    assert (found["resolved_by"], found["excerpt_start_line"], found["excerpt_end_line"]) == (
        "tree-sitter",
        2,
        2,
    )
    assert found["imports"] == ["import axios from 'axios';"]
    assert [one["name"] for one in found["siblings"]] == ["orders.list", "orders.drop"]


def test_filters_and_the_calls_seen_at_run_time(desk):
    def names(**filters):
        return [one["name"] for one in listed(desk, {}, **filters)]

    cart = {"cart/package.json": '{"name": "cart"}', "cart/use.ts": "export function useCart() {}"}
    listed(desk, APP | cart)
    calls = [{"method": "GET", "pathNoQuery": path} for path in ("/api/users", "/api/ads/7")]
    desk.user("endpoints.ingest", calls=calls)
    assert names() == ["getUsers", "orders.list", "useCart", "orders.drop", "apiAds"]
    assert listed(desk, {})[-1]["discovered_by"] == "runtime"
    assert names(merge_runtime=False, used_only=True) == ["getUsers", "orders.list"]
    assert names(kind="composable") == names(mfe="cart") == names(offset=2, limit=1) == ["useCart"]
    assert names(search="API/ORD") == ["orders.list", "orders.drop"]
    assert len(desk.agent("data.sources", include_runtime=True)["runtime_endpoints"]) == 2


def test_a_method_is_found_without_its_class(desk):
    client = "export class Items {\n  static readAll() { return fetch('/api/items'); }\n}\n"
    listed(desk, {"sdk.ts": client, "page.ts": "import { Items } from './sdk';\nItems.readAll();\n"})
    assert desk.agent("data.examples", name="readAll")["total_found"] == 1
    assert desk.agent("data.details", name="readAll")["name"] == "Items.readAll"
    listed(desk, {"users.ts": "export function readAll() { return fetch('/api/users'); }"})
    assert desk.agent("data.details", name="readAll")["file"] == "users.ts"


def test_a_search_reads_what_the_list_shows_of_a_python_source(desk):
    files = {"a.py": "import pandas as pd\na = pd.read_sql('select 1 from t', db)\nb = pd.read_csv('b.csv')"}
    for search, name in {"sql": "a", "reader": "b"}.items():
        assert [one["name"] for one in listed(desk, files, search=search)] == [name]
