import pytest

from annotask_jupyter.core.errors import AnnotaskError

BUTTON = """import type { Base } from './types';
const looks = cva('btn', { variants: { size: { sm: 'a', lg: 'b' } }, defaultVariants: { size: 'sm' } });
interface Props extends Omit<Base, 'secret'>, VariantProps<typeof looks>, React.HTMLAttributes<Element> {
  /** What it says. */
  label: string;
  tone?: 'calm' | 'loud';
  onPress?: (times: number) => void;
  children?: ReactNode;
}
/** The usual button.
 * @deprecated */
export const Button = React.forwardRef<HTMLElement, Props>(({ label, tone = 'calm' }, ref) => <b>{label}</b>);
"""
PAGE = """import { Button as Press } from '@/ui';
import * as Ui from './ui';
import { Form, type Rule, Client } from 'antd';
import { Home } from 'lucide-react';
const links: Rule[] = [{ icon: Home, client: new Client() }];
// <Press label="in a comment" />
export default function Page() {
  return (
    <Form.Item>
      <Ui.Button />
      <Press label="Pay" tone="loud">
        Now
      </Press>
    </Form.Item>
  );
}
"""
SHOP = {
    "package.json": '{"name": "shop", "dependencies": {"antd": "^5"}}',
    "src/ui/types.ts": "export type Base = { id: number; secret: string };\n",
    "src/ui/index.ts": "export * from './Button';\n",
    "src/ui/Button.tsx": BUTTON,
    "src/Page.tsx": PAGE,
    "src/Page.test.tsx": "import { Button } from './ui';\nrender(<Button a b c d />);\n",
}


def brief(found):
    return (
        {one["name"]: (one["type"], one["required"], one["default"]) for one in found["props"]},
        {one["name"]: one["scoped"] for one in found["slots"]},
        {one["name"]: one["payloadType"] for one in found["events"]},
    )


def names(answer):
    return {one["name"]: [found["name"] for found in one["components"]] for one in answer["libraries"]}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_react_component_has_its_props_from_every_file_and_its_uses(desk, indexed, saved):
    indexed({path: saved(text) for path, text in SHOP.items()})
    found = desk.agent("components.get", name="Button")
    assert brief(found) == (
        {
            "label": ("string", True, None),
            "tone": ("'calm' | 'loud'", False, "'calm'"),
            "onPress": ("(times: number) => void", False, None),
            "children": ("ReactNode", False, None),
            "id": ("number", True, None),
            "size": ("'sm' | 'lg'", False, "'sm'"),
        },
        {"default": False},
        {"onPress": "(times: number) => void"},
    )
    assert (found["description"], found["deprecated"], found["line"]) == ("The usual button.", True, 12)
    assert (found["module"], found["inherits"]) == ("@/ui", ["React.HTMLAttributes<Element>"])
    assert found["props"][0]["description"] == "What it says."
    assert [(use["line"], use["tag"]) for use in found["uses"]] == [
        (2, "Button"),
        (10, "Ui.Button"),
        (11, "Press"),
    ]

    examples = desk.agent("components.examples", name="Button", limit=2)
    assert [one["snippet"] for one in examples["examples"]] == [
        '<Press label="Pay" tone="loud">\n  Now\n</Press>',
        "<Ui.Button />",
    ]
    assert (examples["total_found"], examples["truncated"]) == (3, True)
    assert examples["import_paths"] == [{"path": "./ui", "count": 2}, {"path": "@/ui", "count": 1}]


def test_what_is_used_is_listed_though_it_is_not_installed(desk, indexed):
    indexed(SHOP)
    assert names(desk.agent("components.list")) == {
        "Project": ["Button", "Page"],
        "antd": ["Form.Item"],
        "lucide-react": ["Home"],
    }
    usage = desk.agent("components.usage")
    assert usage["usage"]["Button"] == ["src/Page.test.tsx", "src/Page.tsx"]
    assert usage["imports"]["src/Page.tsx"].keys() == {"Press", "Ui", "Form", "Home"}
    assert len(desk.agent("components.project")["library"]["components"]) == 2


def test_search_filters_and_pages(desk, indexed):
    indexed(SHOP)
    assert names(desk.agent("components.search", search="usual BUTTON")) == {"Project": ["Button"]}
    assert names(desk.agent("components.search", category="form")) == {"antd": ["Form.Item"]}
    assert names(desk.agent("components.search", library="project", used_only=True)) == {
        "Project": ["Button"]
    }
    (page,) = desk.agent("components.search", library="Project", limit=1, offset=1)["libraries"]
    assert (page["total"], [(one["name"], one["propCount"]) for one in page["components"]]) == (
        2,
        [("Page", 0)],
    )
    with pytest.raises(AnnotaskError, match="no component Buton"):
        desk.agent("components.get", name="Buton")


def test_edits_show_in_the_files_that_did_not_change(desk, indexed):
    indexed(SHOP)
    assert desk.agent("components.get", name="Button")["useCount"] == 3
    indexed({"src/ui/types.ts": "export type Base = { key: number };\n", "src/Page.test.tsx": "render();\n"})
    found = desk.agent("components.get", name="Button")
    assert (found["useCount"], "key" in brief(found)[0]) == (2, True)
    indexed({"src/ui/index.ts": "export { Button } from 'antd';\n"})
    assert desk.agent("components.get", name="Button", library="Project")["useCount"] == 0
    assert desk.agent("components.get", name="Button", library="antd")["useCount"] == 2


VUE_TYPED = """<script setup lang="ts">
const props = withDefaults(defineProps<{ size?: number; title: string }>(), { size: 2 });
const open = defineModel<boolean>('open', { default: false });
defineEmits<{ (e: 'close', id: number): void }>();
</script>
<template><!-- <slot name="old" /> --><slot /><slot name="row" :item="a > b" /><slot :name="any" /></template>
"""
VUE_OPTIONS = """<template><a @click="$emit('pick')" /></template>
<script lang="ts">
const shared = { id: [String, Number] };
const Options = { emits: ["close"],
  props: { ...shared, rows: { type: Array as PropType<Row[]>, required: true } } };
export default Options;
</script>
"""
SVELTE_4 = """<script context="module">export let shared = 1;</script>
<script lang="ts">
  export let title: string;
  export let size = 2;
  const dispatch = createEventDispatcher<{ close: number }>();
</script>
<button on:click on:focus={() => dispatch('close', 1)}><slot name="row" {size} /></button>
"""
SVELTE_5 = """<script lang="ts">
  interface Props { open?: boolean; row: Snippet<[number]>; onclose?: () => void }
  let { open = $bindable(false), row, onclose, children }: Props = $props();
</script>
{@render children?.()}
"""
ASTRO = "---\ninterface Props { title?: string }\nconst { title = 'A' } = Astro.props;\n---\n<slot />\n"
LIT = """/** @slot icon - Before the text. */
@customElement('my-thing')
export class Thing extends LitElement {
  @property({ type: Number }) size = 2;
  @state() hidden = true;
  close() { this.dispatchEvent(new CustomEvent<string>('close')); }
  render() { return html`<slot></slot>`; }
}
"""
PLAIN_ELEMENT = """customElements.define('the-thing', class extends HTMLElement {
  static get observedAttributes() { return ['size']; }
});
"""
CLASS = """export default class Thing extends React.Component {
  static defaultProps = { size: 2 };
  render() { return <p />; }
}
Thing.propTypes = { size: PropTypes.number, tone: PropTypes.oneOf(['a', 'b']).isRequired };
"""
SOLID = """import { mergeProps, type Component } from 'solid-js';
const Inner: Component<{ size?: number }> = (props) => {
  const all = mergeProps({ size: 2 }, props);
  return null;
};
export const Thing = memo(Inner);
"""
SIZE = {"size": ("number", False, "2")}
TITLE = {"title": ("string", True, None)}


@pytest.mark.parametrize(
    ("file", "source", "props", "slots", "events"),
    [
        (
            "thing/index.vue",
            VUE_TYPED,
            SIZE | TITLE | {"open": ("boolean", False, "false")},
            {"default": False, "row": True},
            {"update:open": "boolean", "close": "id: number"},
        ),
        (
            "thing.vue",
            VUE_OPTIONS,
            {"id": ("string | number", False, None), "rows": ("Row[]", True, None)},
            {},
            {"close": None, "pick": None},
        ),
        (
            "Thing.svelte",
            SVELTE_4,
            TITLE | {"size": (None, False, "2")},
            {"row": True},
            {"close": "number", "click": None},
        ),
        (
            "Thing.svelte",
            SVELTE_5,
            {
                "open": ("boolean", False, "false"),
                "row": ("Snippet<[number]>", True, None),
                "onclose": ("() => void", False, None),
                "children": (None, False, None),
            },
            {"row": True, "default": False},
            {"onclose": "() => void"},
        ),
        ("Thing.astro", ASTRO, {"title": ("string", False, "'A'")}, {"default": False}, {}),
        ("lit.ts", LIT, SIZE, {"default": False, "icon": False}, {"close": "string"}),
        ("plain.js", PLAIN_ELEMENT, {"size": (None, False, None)}, {}, {}),
        ("é e/class.jsx", CLASS, SIZE | {"tone": ("'a' | 'b'", True, None)}, {}, {}),
        ("solid.tsx", SOLID, SIZE, {}, {}),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_each_way_to_declare_a_component(desk, indexed, file, source, props, slots, events):
    indexed({file: source})
    name = "the-thing" if file == "plain.js" else "Thing"
    assert brief(desk.agent("components.get", name=name)) == (props, slots, events)


VUE_PAGE = """<script setup lang="ts">
import UserCard from './card.vue';
import Search from './card.vue';
const Later = defineAsyncComponent(() => import('./card.vue'));
const [Modal] = useModal();
</script>
<template>
  <user-card :rows="rows as Array<Row>">
    <UserCard />
  </user-card>
  <Later /><Modal /><search /><Transition />
  <LazyBaseInput /><el-button /><my-thing></my-thing>
</template>
"""


def test_a_vue_template_uses_imported_lazy_and_global_components(desk, indexed):
    others = ("card.vue", "components/Modal.vue", "components/base/Input.vue")
    indexed(dict.fromkeys(others, "<template><p /></template>") | {"Page.vue": VUE_PAGE, "lit.ts": LIT})
    indexed({"index.html": "<my-thing size='3'></my-thing>"})
    counts = {
        one["name"]: one["useCount"] for one in desk.agent("components.project")["library"]["components"]
    }
    assert counts == {"Card": 3, "Input": 1, "Modal": 0, "Page": 0, "Thing": 2}
    assert desk.agent("components.usage")["usage"]["ElButton"] == ["Page.vue"]
    (best,) = desk.agent("components.examples", name="user-card", limit=1)["examples"]
    assert (best["line"], best["snippet"].count("\n")) == (8, 2)


def test_a_name_in_two_packages_is_chosen_by_library_file_or_mfe(desk, indexed):
    card = "export const Card = () => <p />;\n"
    indexed(
        {
            "package.json": '{"workspaces": ["*"]}',
            "kit/package.json": '{"name": "kit", "version": "2.0.0"}',
            "kit/src/index.tsx": card,
            "cart/package.json": '{"name": "cart"}',
            "cart/Card.tsx": card,
            "shop/package.json": '{"name": "shop"}',
            "shop/App.svelte": "<script>import { Card } from 'kit';</script>\n<Card on={() => a > b} />\n",
        }
    )
    candidates = desk.agent("components.get", name="Card")["candidates"]
    assert [(one["library"], one["module"]) for one in candidates] == [
        ("kit", "kit"),
        ("cart", "./cart/Card"),
    ]
    for choice in ({"library": "kit"}, {"file": "kit/src/index.tsx"}, {"mfe": "shop"}):
        assert desk.agent("components.get", name="Card", **choice)["version"] == "2.0.0"
    assert names(desk.agent("components.search", mfe="cart")) == {"cart": ["Card"]}
    assert desk.agent("components.usage", mfe="cart")["usage"] == {}


def test_a_barrel_gives_the_name_to_import(desk, indexed):
    indexed(
        {
            "ui/tip.vue": "<template><p /></template>",
            "ui/index.ts": "export { default as KitTip } from './tip.vue';\n",
            "App.tsx": "import { KitTip } from '@/ui';\nrender(<KitTip />);\n",
        }
    )
    found = desk.agent("components.get", name="Tip")
    assert (found["name"], found["module"], found["tags"]) == ("KitTip", "@/ui", ["Tip"])


def test_no_examples_come_with_a_hint(desk):
    desk.write(
        "a.jsx", "export const UserCard = () => <p />;\nexport const getUsers = () => fetch('/users');"
    )
    hints = [desk.agent("components.examples", name=name)["hint"] for name in ("UserCard", "UsrCard", "Zed")]
    assert hints == [
        "Nothing uses it yet.",
        "The project uses no component UsrCard. Did you mean UserCard?",
        "The project uses no component Zed. Search with annotask_get_components.",
    ]
    assert desk.agent("data.examples", name="getUser")["hint"].endswith("Did you mean getUsers?")


@pytest.mark.parametrize(
    ("config", "aliases"),
    [
        ("vite.config.ts", "{ parts: fileURLToPath(new URL('./lib/ui', import.meta.url)) }"),
        ("vite.config.js", "[{ find: /^x/, replacement: 'y' }, { find: 'parts', replacement: '/lib/ui' }]"),
        ("webpack.config.js", "{ 'parts': path.resolve(__dirname, 'lib', 'ui/') }"),
        ("svelte.config.js", "{ 'parts/*': 'lib/ui/*' }"),
    ],
)
def test_an_alias_in_a_bundlers_config_is_followed(desk, config, aliases):
    desk.write(f"web/{config}", f"export default {{ resolve: {{ alias: {aliases} }} }};")
    desk.write("web/lib/ui/Tile.jsx", "export default function Tile() { return <p />; }")
    desk.write("web/src/a.jsx", "import Box from 'parts/Tile';\nexport default <Box />;")
    assert desk.agent("components.get", name="Tile")["useCount"] == 1


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_mdx_uses_components_but_not_in_the_code_that_it_shows(desk, line_end):
    page = "---\ntitle: Hi\n---\nimport {\n  Tile,\n} from './Tile'\n\nUse `<Tile />`:\n\n```jsx\n"
    page += "import (\n<Tile />\n```\n\n<Tile wide>\n  It's *here*\n</Tile>\n"
    desk.write("page.mdx", page.replace("\n", line_end))
    desk.write("Tile.jsx", "export const Tile = () => <p />;")
    (example,) = desk.agent("components.examples", name="Tile")["examples"]
    assert (example["line"], example["import_path"]) == (15, "./Tile")
    assert desk.agent("index.state")["problems"] == []
