import json
import marshal
import shutil

import pytest

from annotask_jupyter.codebase.facts.typings.library import read_library
from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.codebase.index.workers import Workers
from annotask_jupyter.codebase.libraries import service as libraries
from annotask_jupyter.codebase.libraries.service import Libraries

BUTTON = """
import * as React from 'react';
export interface ButtonProps extends React.ButtonHTMLAttributes<HTMLButtonElement> {
  /**
   * How it looks.
   * @default 'solid'
   */
  variant?: 'solid' | 'plain' | undefined;
  label: string;
}
/** Starts an action. */
export declare const Button: React.ForwardRefExoticComponent<ButtonProps & React.RefAttributes<Element>>;
"""


def install(folder, files, **manifest):
    manifest = {"version": "1.0.0", "peerDependencies": {"react": "*"}} | manifest
    for name, content in ({"package.json": manifest} | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())


@pytest.fixture
def read(tmp_path):
    def components(files, **manifest):
        install(tmp_path / "node_modules/kit", files, **manifest)
        found = read_library(str(tmp_path / "node_modules/kit"), "kit")
        return {one["name"]: one for one in found["components"]}

    return components


def names(items):
    return " ".join(one["name"] + "!" * one.get("required", False) for one in items)


def depend_on(*packages, **more):
    return json.dumps({"dependencies": dict.fromkeys(packages, "*")} | more)


def listed(desk):
    found = libraries.of(desk.project, code_of(desk.project))
    return {(one["name"], one["version"]): names(one["components"]) for one in found}


@pytest.mark.parametrize(
    "saved", [BUTTON, "\ufeff" + BUTTON.replace("\n", "\r\n")], ids=["clean", "bom-crlf"]
)
def test_a_react_component_has_its_props_and_docs(read, saved):
    button = read({"index.d.ts": "export * from './bouton é.js';", "bouton é.d.ts": saved})["Button"]
    assert (button["description"], button["module"], button["extraction"]) == (
        "Starts an action.",
        "kit",
        "dts",
    )
    assert button["inherits"] == ["ButtonHTMLAttributes"]
    assert [tuple(prop.values()) for prop in button["props"]] == [
        ("variant", "'solid' | 'plain'", False, "How it looks.", "'solid'"),
        ("label", "string", True, None, None),
    ]


def test_the_forms_of_react_components_and_what_only_looks_like_one(read):
    found = read(
        {
            "index.d.ts": """
import { Component as Base, Context, ComponentProps, JSX } from 'react';
interface Swappable<M extends { props: {} }> {
  <C>(props: { as: C } & M['props']): JSX.Element;
  (props: M['props']): JSX.Element | null;
}
export declare const Box: Swappable<{ props: { gap: number } }>;
export declare function List<T>(props: { items: T[] } & ComponentProps<typeof Box>): React.ReactNode;
export declare class Old extends Base<{ a?: 1 }> { static Part: React.FC<{ b: 1 }>; }
export declare const Menu: import('react').FC<import('./props').MenuProps> & { Box: typeof Box };
export declare const Theme: Context<{ dark: boolean }>;
export declare function Redirect(props: { to: string }): null;
export declare const Tabs: <T>(props: { tabs: T }) => ReturnType<typeof Menu>;
export declare class Store { size: number; }
export declare function Make(options: { a: 1 }): Store;
export declare enum Size { Small }
export type Alias = React.FC<{ a: 1 }>;
""",
            "props.d.ts": "export type MenuProps = { open?: boolean };",
        }
    )
    assert {name: names(one["props"]) for name, one in found.items()} == {
        "Box": "gap! as",
        "List": "items! gap! as",
        "Menu": "open",
        "Old": "a",
        "Old.Part": "b!",
        "Redirect": "to!",
        "Tabs": "tabs!",
    }
    assert found["Box"]["tags"] == ["Menu.Box"]


def test_subpaths_and_other_packages_are_followed(read, tmp_path):
    install(
        tmp_path / "node_modules/@kit/base", {"lib/main.d.mts": BUTTON}, exports={"types": "./lib/main.d.mts"}
    )
    card = "declare const _default: React.FC<import('@kit/base').ButtonProps>;\nexport default _default;"
    found = read({"dist/info-card/index.d.ts": card}, exports={"./*": {"types": "./dist/*/index.d.ts"}})
    assert (found["InfoCard"]["module"], names(found["InfoCard"]["props"])) == (
        "kit/info-card",
        "variant label!",
    )


def test_vue_declarations_are_filled_in_from_web_types(read):
    declared = """
import type { DefineComponent, ExtractPropTypes, PropType } from 'vue';
declare const options: { tone: { type: PropType<'a' | 'b'>; required: true }; maxWidth: NumberConstructor };
declare const base: DefineComponent<ExtractPropTypes<typeof options>, {}, {}, {}, {}, {}, {}, {
  close: (id: number) => void }>;
type WithSlots<T, S> = T & { new (): { $slots: S } };
export declare const KitTag: WithSlots<typeof base, { default?: (props: {}) => any; row(p: { id: 1 }): any }>;
"""
    width = {"name": "max-width", "description": "In pixels.", "default": "80"}
    documented = {"name": "kit-tag", "description": "A label.", "props": [width]}
    manifest = {"framework": "vue", "contributions": {"html": {"vue-components": [documented]}}}
    tag = read({"index.d.ts": declared, "web.json": manifest}, **{"web-types": "web.json"})["KitTag"]
    assert (tag["description"], tag["tags"], tag["framework"]) == ("A label.", ["kit-tag"], "vue")
    assert [tuple(prop.values()) for prop in tag["props"]] == [
        ("tone", "'a' | 'b'", True, None, None),
        ("maxWidth", "number", False, "In pixels.", "80"),
    ]
    assert [(slot["name"], slot["scoped"]) for slot in tag["slots"]] == [("default", False), ("row", True)]
    assert tag["events"] == [{"name": "close", "payloadType": "(id: number) => void", "description": None}]


def test_svelte_components_in_a_namespace(read):
    found = read(
        {
            "index.d.ts": "export * as Tabs from './tabs.js';",
            "tabs.d.ts": "export { default as Root } from './root.svelte';\nexport { Old } from './old';",
            "root.svelte.d.ts": "declare const A: import('svelte').Component<{ value: 1 }>;export default A;",
            "old.d.ts": """import { SvelteComponent } from 'svelte';
declare const def: { props: { a?: 1 }; events: { pick: CustomEvent<1> }; slots: { icon: {} } };
export class Old extends SvelteComponent<typeof def.props, typeof def.events, typeof def.slots> {}""",
        }
    )
    assert names(found["Tabs.Root"]["props"]) == "value!"
    assert [names(found["Tabs.Old"][key]) for key in ("props", "events", "slots")] == ["a", "pick", "icon"]


def test_shipped_source_is_read_and_gives_defaults_to_declarations(read):
    found = read(
        {
            "index.js": "export { default as Knob } from './Knob.vue'; export const Helper = {};\n"
            "export { default as Dial } from './Dial.svelte';",
            "Knob.vue": """<script setup lang="ts">
import type { Props } from './props';
withDefaults(defineProps<Props>(), { turn: 3 });
defineEmits(['spin']);
</script><template><slot name="label" /></template>""",
            "props.ts": "export interface Props { turn?: number }",
            "Dial.svelte": "<script>let { max = 10 } = $props();</script>",
            "Dial.svelte.d.ts": "declare const A: import('svelte').Component<{ max?: 1 }>;export default A;",
        }
    )
    assert {name: (one["extraction"], one["props"][0]["default"]) for name, one in found.items()} == {
        "Knob": ("source", "3"),
        "Dial": ("dts", "10"),
    }
    assert [names(found["Knob"][key]) for key in ("props", "events", "slots")] == ["turn", "spin", "label"]


def test_a_custom_elements_manifest(read):
    element = {
        "name": "KitAlert",
        "tagName": "kit-alert",
        "summary": "Warns.",
        "attributes": [{"name": "open", "type": {"text": "boolean"}, "default": "false"}, 7],
        "members": [{"kind": "field", "name": "timer", "privacy": "private", "description": "Ours."}],
        "superclass": {"name": "Base"},
        "events": [{"name": "kit-hide"}],
    }
    base = {"name": "Base", "slots": [{"name": ""}], "superclass": {"name": "Base"}}
    found = read({"custom-elements.json": {"modules": [{"declarations": [element, base]}]}})
    (alert,) = found.values()
    assert (alert["tags"], alert["description"], alert["extraction"]) == (["kit-alert"], "Warns.", "cem")
    assert [names(alert[key]) for key in ("props", "slots", "events")] == ["open", "default", "kit-hide"]


def test_a_custom_element_that_is_only_declared(read):
    declared = """
declare global { interface HTMLElementTagNameMap { 'kit-chip': KitChip } }
declare class Base { disabled: boolean; protected root: Node; static styles: 1; focus(): void }
export declare class KitChip extends Base { label: string; private timer; }
export declare class Helper extends Base {}
"""
    (chip,) = read({"index.d.ts": declared}).values()
    assert (chip["tags"], names(chip["props"])) == (["kit-chip"], "label disabled")


def test_a_bundle_without_types_gives_names(read):
    bundle = "const a=()=>1,b=2,c=3;export{a as Gauge,b as VERSION,c as useGauge};"
    found = read({"dist/kit.mjs": bundle}, module="dist/kit.mjs")
    assert {name: one["extraction"] for name, one in found.items()} == {"Gauge": "name-only"}


def test_declarations_may_come_from_a_types_package(read, tmp_path):
    install(tmp_path / "node_modules/@types/kit", {"index.d.ts": BUTTON})
    assert names(read({"index.js": "exports.Button = 1;"})["Button"]["props"]) == "variant label!"


def test_props_that_every_component_has_come_last_and_are_cut(read):
    styles = "".join(f"style{n}?: string;" for n in range(100))
    boxes = "".join(
        f"export const Box{n}: React.FC<Styles & Own{n}>; type Own{n} = {{ own{n}: 1 }};" for n in range(10)
    )
    box = read({"index.d.ts": f"interface Styles {{ {styles} }} {boxes}"})["Box3"]
    assert (names(box["props"][:2]), len(box["props"])) == ("own3! style0", 81)
    assert box["inherits"] == ["20 more common props, such as style80"]


def test_each_folder_may_be_an_entry_beside_a_bundle(read):
    files = {"all.js": "const a=1;export{a as Button};", "button/package.json": {"types": "b.d.ts"}}
    button = read(files | {"button/b.d.ts": BUTTON}, module="all.js")["Button"]
    assert (button["module"], button["extraction"]) == ("kit/button", "dts")


def test_generic_and_installable_vue_components(read):
    declared = """
import { CreateComponentPublicInstanceWithMixins as Instance, Plugin, VNode } from 'vue';
export declare const Plain: { new (): Instance<{ size: 1 }, 1, 2, 3, 4, 5, 6, 7, 8, { size: 1 }> } & Plugin;
export declare const Generic: <T>(props: any, context?: any, expose?: any,
  setup?: Promise<{ props: { value: T; onPick?: () => any }; slots: { row(p: T): any } }>) => VNode;
"""
    found = read({"index.d.ts": declared})
    assert names(found["Plain"]["props"]) == "size"
    assert [names(found["Generic"][key]) for key in ("props", "events", "slots")] == ["value!", "pick", "row"]


def test_loops_and_broken_files_cost_only_themselves(read):
    found = read(
        {
            "index.d.ts": "export * from './a'; export { Loop } from './a'; export * from './gone';",
            "a.d.ts": "export * from '.'; export { Loop } from '.'; export * from './bad';" + BUTTON,
            "bad.d.ts": "export declare const Self: typeof Self;\nexport declare const {{{ \0 <",
            "web.json": "{",
        },
        **{"web-types": "web.json", "customElements": 7},
    )
    assert list(found) == ["Button"]


def test_libraries_are_found_hoisted_and_linked_and_follow_installs(desk, indexed, monkeypatch):
    modules = desk.project.root / "node_modules"
    store = modules / ".pnpm/linked@2/node_modules/linked"
    install(modules / "@ui/hoisted", {"index.d.ts": BUTTON})
    install(modules / "indirect", {"index.d.ts": BUTTON})
    install(modules / "plain", {"index.d.ts": BUTTON}, peerDependencies={})
    install(store, {"index.d.ts": BUTTON}, version="2.0.0")
    install(desk.project.root / "own", {"index.d.ts": BUTTON})
    (modules / "own").symlink_to(desk.project.root / "own")
    (desk.project.root / "app/node_modules").mkdir(parents=True)
    (desk.project.root / "app/node_modules/linked").symlink_to(store)
    wanted = depend_on("@ui/hoisted", "linked", "plain", "own", "later")
    code = indexed({"package.json": depend_on(workspaces=["*"]), "app/package.json": wanted})
    assert listed(desk) == {("@ui/hoisted", "1.0.0"): "Button", ("linked", "2.0.0"): "Button"}
    assert libraries.of(desk.project, code) is libraries.of(desk.project, code)

    install(modules / "later", {"index.d.ts": BUTTON.replace("const Button", "const Chip")})
    shutil.rmtree(modules / "@ui/hoisted")
    assert listed(desk) == {("later", "1.0.0"): "Chip", ("linked", "2.0.0"): "Button"}

    monkeypatch.setattr(Workers, "read", lambda *_: pytest.fail("a restart parsed a library again"))
    assert Libraries(desk.project).of(code) == libraries.of(desk.project, code)


def test_a_package_seen_half_unpacked_is_read_again_when_the_install_ends(desk, indexed):
    modules = desk.project.root / "node_modules"
    install(modules / "kit", {})
    indexed({"package.json": depend_on("kit")})
    assert listed(desk) == {}
    (modules / "kit/index.d.ts").write_text(BUTTON)
    (modules / ".package-lock.json").write_text("{}")
    assert listed(desk) == {("kit", "1.0.0"): "Button"}


def test_only_the_catalog_waits_for_libraries(desk, indexed):
    install(desk.project.root / "node_modules/kit", {"index.d.ts": BUTTON})
    page = "import { Button } from 'kit';\nexport const Page = () => <Button label='a' />;"
    indexed({"package.json": depend_on("kit"), "Page.tsx": page})
    assert desk.agent("components.usage")["usage"]["Button"] == ["Page.tsx"]
    assert not (desk.project.private / "libraries").exists()
    button = desk.agent("components.get", name="Button")
    assert (button["library"], button["useCount"], names(button["props"])) == ("kit", 1, "variant label!")


def test_an_icon_set_lists_only_the_icons_in_use(desk, indexed):
    icons = "".join(f"export declare const Shape{n}: React.FC<{{ size?: 1 }}>;\n" for n in range(60))
    files = {"index.d.ts": icons + "export { Shape7 as Shape7Icon };" + BUTTON}
    install(desk.project.root / "node_modules/icons", files)
    code = indexed({"package.json": depend_on("icons"), "a.ts": "import { Shape7Icon } from 'icons';"})
    assert listed(desk) == {("icons", "1.0.0"): "Button Shape7"}
    assert len(libraries.of(desk.project, code)[0]["icons"]) == 60


def test_a_library_that_cannot_be_read_says_why(desk, monkeypatch):
    def fail(self, jobs, done):
        done(jobs[0][1], marshal.dumps({"problem": "took too long"}))

    install(desk.root / "node_modules/acme", {"index.d.ts": BUTTON})
    desk.write("package.json", depend_on("acme"))
    desk.write("a.jsx", "import { Button } from 'acme';\nexport default <Button />;")
    code_of(desk.project)
    monkeypatch.setattr(
        desk.project.service(Libraries), "_workers", type("Failing", (Workers,), {"read": fail})()
    )
    (acme,) = desk.user("components.search", library="acme")["libraries"]
    assert (acme["problem"], names(acme["components"])) == ("took too long", "Button")
    listed = {"file": "node_modules/acme/package.json", "reason": "took too long"}
    assert desk.user("index.state")["problems"] == [listed]
