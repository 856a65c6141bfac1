"""Packages, MFE ids, and the way from an import to its file."""

import json

import pytest

from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.codebase.modules import Modules
from tests.support.projects import Desk

GLOBS = ["apps/*", "libs/**", "!libs/old"]
LAYOUTS = {
    "pnpm": {"pnpm-workspace.yaml": "\ufeffpackages:\r\n" + "".join(f"  - '{glob}'\r\n" for glob in GLOBS)},
    "npm": {"package.json": json.dumps({"workspaces": ["./apps/*/", "libs/{a,b}/*"]})},
    "yarn": {"package.json": json.dumps({"workspaces": {"packages": GLOBS}})},
    "lerna": {"lerna.json": json.dumps({"packages": GLOBS})},
    "uv": {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["apps/*", "libs/**"]\nexclude = ["libs/old"]'},
}
MEMBERS = {
    "apps/web/package.json": '{"name": "web"}',
    "apps/web/vite.config.ts": "export default { plugins: [annotask({ mfe: 'shop' })] };",
    "apps/api/pyproject.toml": '[project]\nname = "api"',
    "libs/a/ui/package.json": '{"name": "@x/ui", "main": "dist/index.js"}',
    "libs/old/package.json": '{"name": "old"}',
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_kind_of_workspace_lists_its_members(desk, indexed, layout):
    indexed(LAYOUTS[layout] | MEMBERS)
    found = desk.agent("code.workspace")
    assert (found["isWorkspace"], found["currentDir"]) == (True, ".")
    assert found["packages"][0] == {"name": "web", "dir": "apps/web", "mfe": "shop"}
    assert [package["dir"] for package in found["packages"][1:]] == [".", "apps/api", "libs/a/ui"]


def test_a_member_sees_its_siblings_and_any_other_folder_only_itself(desk, indexed):
    files = {"apps/web/a.ts": "import { B } from '@x/ui';", "libs/a/ui/src/index.ts": "export class B {}"}
    indexed(LAYOUTS["pnpm"] | MEMBERS | files)
    member, outsider = Desk(desk.root / "apps/web"), Desk(desk.root / "libs/old")
    try:
        assert member.agent("code.workspace")["currentDir"] == "apps/web"
        origin = code_of(member.project).table(Modules).origin("a.ts", "B")
        assert origin.file == "../../libs/a/ui/src/index.ts"
        assert code_of(outsider.project).paths == {"package.json"}
    finally:
        member.close()
        outsider.close()


def test_an_import_is_followed_through_aliases_barrels_and_cycles(indexed):
    modules = indexed(
        {
            "tsconfig.base.json": '{"compilerOptions": {"paths": {"ui/*": ["./kit/*"], // a note\n},}}',
            "tsconfig.json": '{"extends": "./tsconfig.base.json"}',
            "kit/all/index.ts": "export * from '../loop';\nexport { default as Card } from '../Card.vue';\n"
            "export { Button as Press } from 'lib';",
            "kit/loop.ts": "export * from './all';\nexport type * from './t';\n"
            "export const { a, b: c } = make();",
            "kit/Card.vue": "<template><p/></template>",
            "src/lib/store.ts": "export default 1;",
            "src/App.svelte": "<script lang='ts'>\nimport { Card, c, Press, nothing } from 'ui/all';\n"
            "import store from '$lib/store.js';\nimport * as R from 'react';\n</script>",
        }
    ).table(Modules)
    expected = {
        "Card": ("kit/Card.vue", "default", "../Card.vue"),
        "c": ("kit/loop.ts", "c", "ui/all"),
        "Press": (None, "Button", "lib"),
        "nothing": ("kit/all/index.ts", "nothing", "ui/all"),
        "store": ("src/lib/store.ts", "default", "$lib/store.js"),
        "R": (None, "*", "react"),
        "unknown": None,
    }
    assert {name: modules.origin("src/App.svelte", name) for name in expected} == expected
