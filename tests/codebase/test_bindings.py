"""Each line that must be a site says SHOWN, so a test also fails for a site too many."""

import pytest

from annotask_jupyter.codebase.bindings import graph
from annotask_jupyter.codebase.bindings.model import BindingGraph

API = "export async function getUsers() {\n  return (await fetch('/api/users')).json();\n}\n"
REACT = {
    "api.ts": API,
    "useUsers.ts": """import { getUsers } from './api';
export function useUsers() {
  const [users, setUsers] = useState([]);
  const [page, setPage] = useState(1);
  useEffect(() => { getUsers().then(setUsers); }, [page]);
  return { users, page };
}
""",
    "Page.tsx": """import { useUsers } from './useUsers';
import { Row } from './parts';
const shout = (words) => words.toUpperCase();
export function Page({ tags }) {
  const { users: people, page } = useUsers();
  const total = useMemo(() => people.length, [people]), dialog = useDialog({ modal: total });
  return <main>
    <h1 /* SHOWN */
      className="title">
      <>{shout(total)} users</>
    </h1>
    <h2>{shout('page')} {page}</h2>
    {total > 0 && <hr />}
    <button onClick={() => alert(total)}>people</button>
    {dialog.title}{tags.map((people) => <i>{people}</i>)}
    {people.map((person) => (
      <Row key={person.id} user={person} note="x" /* SHOWN */ />
    ))}
  </main>;
}
export const Other = ({ total }) => <p>{total}</p>;
""",
    "parts/index.ts": "export { default as Row } from './Row';\n",
    "parts/Row.tsx": """function Row({ user: { name }, note, ...rest }) {
  return <li {...rest}>
    <b>{name}</b> {/* SHOWN */}
    <i>{note}</i>
  </li>;
}
export default memo(Row);
""",
}
VUE = {
    "api.ts": API,
    "Page.vue": """<script setup lang="ts">
import { getUsers } from './api';
import UserCard from './Carte é.vue';
const state = reactive({ users: [], title: 'Users' });
const busy = ref(false);
onMounted(async () => { state.users = await getUsers(); });
const first = computed(() => state.users[0]);
</script>
<template>
  <h1 v-if="first" :aria-busy="busy">{{ state.title }} first</h1>
  <!-- <p>{{ first }}</p> -->
  <p><template v-if="1 < 2">{{ first.name }}</template></p> SHOWN
  <template v-for="({ id, ...user }, index) in state.users" :key="id">
    <user-card :the-user="user" /> SHOWN
    <i>{{ index }}</i>
  </template>
  <b v-for="first in 3">{{ first }}</b>
  <Menu #default="{ first }">{{ first }}</Menu>
  <Table :data="state.users"> SHOWN
    <template #cell="{ row }"><u v-text="row.name" /></template> SHOWN
  </Table>
  <code v-pre>{{ first }}</code>
</template>
""",
    "Carte é.vue": """<script>
export default { props: ['theUser', 'size'], computed: { label() { return this.theUser.name; } } };
</script>
<template>
  <b>{{ label }}</b> SHOWN
  <img :src="theUser.photo"> SHOWN
  <i>{{ size }}</i>
</template>
""",
}
SVELTE = {
    "api.ts": API,
    "stores.ts": """import { getUsers } from './api';
export const users = writable([]);
export const theme = writable('dark');
getUsers().then((found) => users.set(found));
""",
    "Page.svelte": """<script>
  import { users, theme } from './stores';
  import { getUsers } from './api';
  import Card from './Card.svelte';
  $: count = $users.length;
</script>
<h1 class={$theme}>count</h1>
<p title="{count} users">Users</p> SHOWN
{#each $users as user, index (user.id)}
  {@const name = user.name}
  <Card {user} /> SHOWN
  <b>{name}</b> SHOWN
  <i>{index}</i>
{:else}
  <i>{name}</i>
{/each}
{#await getUsers()}
  <i>Wait</i>
{:then found}
  <b>{@html found[0].bio}</b> SHOWN
{:catch count}
  <i>{count}</i>
{/await}
""",
    "Card.svelte": """<script lang="ts">
  let { user, size = 1 }: Props = $props();
  const initial = $derived(user.name[0]);
</script>
{#snippet badge(letter)}<b>{letter}</b>{/snippet} SHOWN
<p>{@render badge(initial)}</p> SHOWN
<i>{size}</i>
""",
}
ROUTES = {
    "routes/+layout.server.ts": "export async function load() {\n  return { posts: [] };\n}\n",
    "routes/blog/+page.svelte": """<script>export let data, form;</script>
<p>{data.posts}</p> SHOWN
<p>{form} {data.own}</p>
""",
}
INLINE = {
    "App.jsx": """export class App extends Component {
  async componentDidMount() {
    const [cart, news] = await Promise.all([
      fetch('/api/cart').then((response) => response.json()),
      fetch('/api/news'),
    ]);
    this.setState({ cart, news });
  }
  render() {
    return <p>
      <b>{this.state.cart.total}</b> SHOWN
      <i>{this.state.news}</i>
    </p>;
  }
}
"""
}
SHARED = {
    "api.ts": API,
    "store.ts": """export const useTeam = defineStore('team', {
  state: () => ({ members: [], name: '' }),
  getters: { size() { return this.members.length; } },
  actions: { setMembers(members) { this.members = members; } },
});
""",
    "Load.vue": """<script setup>
import { getUsers } from './api';
import { useTeam } from './store';
const team = useTeam();
getUsers().then((users) => { team.setMembers(users); provide('first', users[0]); });
</script>
""",
    "Team.vue": """<script setup>
import { inject } from 'vue';
import { useTeam } from './store';
const { size, name } = storeToRefs(useTeam());
const [first, last] = [inject('first'), inject('last')];
</script>
<template>
  <b>{{ size }}</b> SHOWN
  <b>{{ first }}</b> SHOWN
  <i>{{ name }} {{ last }}</i>
</template>
""",
    "Context.jsx": """import { getUsers } from './api';
const People = createContext();
export const usePeople = () => useContext(People);
export const Root = ({ theme }) => <People.Provider value={{ form: use(getUsers()), theme }} />;
""",
    "Count.jsx": """import { usePeople } from './Context';
export function Count() {
  const { form, theme } = usePeople();
  return <form className={theme}>
    <b>{form.length}</b> SHOWN
  </form>;
}
""",
}
STREAMLIT = {
    "app.py": "import pandas as pd, streamlit as st\nsales = pd.read_csv('sales.csv')\nst.title('Sales')\n"
    "st.dataframe(sales)\n"
}


def places(found):
    return {(site["file"], site["line"]) for site in found["sites"]}


def marked(files):
    lines = ((path, *line) for path, code in files.items() for line in enumerate(code.split("\n"), 1))
    return {(path, number) for path, number, line in lines if "SHOWN" in line}


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (REACT, "getUsers"),
        (VUE, "getUsers"),
        (SVELTE, "getUsers"),
        (ROUTES, "load"),
        (INLINE, "apiCart"),
        (SHARED, "getUsers"),
    ],
    ids=["react", "vue", "svelte", "loader", "inline", "stores and contexts"],
)
def test_the_sites_are_the_elements_that_show_the_value(desk, indexed, files, name):
    indexed({path: "\ufeff" + code.replace("\n", "\r\n") for path, code in files.items()})
    found = desk.user("data.bindings", name=name)
    assert places(found) == marked(files)
    assert not BindingGraph.model_validate(found).partial


def test_an_edge_names_the_prop_and_the_child(desk, indexed):
    indexed(REACT)
    found = desk.user("data.bindings", name="getUsers")
    edge = {"from_file": "Page.tsx", "from_line": 17, "to_hint": "Row", "to_file": "parts/Row.tsx"}
    assert found["prop_edges"] == [edge | {"prop_name": "user", "source_expr": "person"}]
    assert found["sites"][-1] == {"file": "parts/Row.tsx", "line": 3, "tag": "b", "tainted_symbols": ["name"]}
    indexed({"parts/Row.tsx": "export default ({ note }) => <i>{note}</i>;\n"})
    assert places(desk.user("data.bindings", name="getUsers")) == {("Page.tsx", 8), ("Page.tsx", 17)}


def test_an_app_does_not_feed_another_through_a_package_that_they_share(desk, indexed):
    page = "import { state } from 'shared';\nexport const Page = () => <p>{state.users}</p>;\n"
    indexed(
        {
            "package.json": '{"workspaces": ["*"]}',
            "shared/package.json": '{"name": "shared"}',
            "shared/index.ts": "export const state = defineStore({actions: {setAll(a) {this.users = a}}})",
            "a/api.ts": f"import {{ state }} from 'shared';\n{API}state().setAll(await getUsers());",
        }
        | {f"{app}/Page.jsx": page for app in "ab"}
        | {f"{app}/package.json": f'{{"name": "{app}", "dependencies": {{"shared": "*"}}}}' for app in "ab"}
    )
    assert places(desk.user("data.bindings", name="getUsers")) == {("a/Page.jsx", 2)}


def test_a_python_source_has_sites_too(desk, indexed):
    indexed(STREAMLIT)
    (entry,) = desk.user("data.sources")["project_entries"]
    sites = desk.user("data.bindings", name=entry["name"])["sites"]
    assert [(site["line"], site["tag"]) for site in sites if "tag" in site] == [(4, "dataframe")]


def test_it_says_where_it_stopped_and_keeps_the_rest(desk, indexed):
    page = """<script setup>
import { getUsers } from './api';
const users = await getUsers();
provide('users', users);
</script>
<template><i :title="(((" /><b>{{ users }}</b></template>
"""
    indexed({"api.ts": API, "Page.vue": page})
    found = desk.user("data.bindings", name="getUsers")
    assert [site["tag"] for site in found["sites"]] == ["b"]
    assert found["partial"]
    notes = [one["note"] for one in found["diagnostics"]]
    assert notes == [
        "It has a syntax error in the markup.",
        "It is provided as users, whose readers were not found.",
    ]


def test_a_component_that_holds_itself_ends(desk, indexed):
    tree = """import { getUsers } from './api';
const Tree = ({ node }) => <Tree node={{ up: node, down: node }} />;
export const App = () => <Tree node={getUsers()} />;
"""
    indexed({"api.ts": API, "Tree.jsx": tree})
    found = desk.user("data.bindings", name="getUsers")
    assert (places(found), found["partial"]) == ({("Tree.jsx", 2), ("Tree.jsx", 3)}, False)


@pytest.mark.parametrize(
    ("limit", "value", "said"),
    [("MOST_FILES", 2, "over 2 files"), ("MOST_CPU_SECONDS", -1, "seconds of work")],
)
def test_the_work_is_bounded(desk, indexed, monkeypatch, limit, value, said):
    monkeypatch.setattr(graph, limit, value)
    indexed(REACT)
    found = desk.user("data.bindings", name="getUsers")
    assert found["partial"]
    assert said in found["diagnostics"][0]["note"]


def test_an_unknown_source_has_no_sites(desk, indexed):
    indexed(REACT)
    expected = {"source_name": "page", "sites": [], "prop_edges": [], "partial": False}
    assert desk.user("data.bindings", name="page") == expected
