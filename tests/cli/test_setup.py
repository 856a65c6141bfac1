"""`init-mcp` and `init-skills`."""

import json
import os
import re
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotask_jupyter.cli.config_text import parse_toml, set_json
from annotask_jupyter.cli.editors import EDITORS
from annotask_jupyter.cli.setup import SKILLS
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonc import parse_object
from annotask_jupyter.workflows.registry import OPERATIONS

ENTRY = {"command": "ours", "args": ["é"]}
JSON_CONFIGS = [
    "",
    "// nothing yet",
    "{}",
    '{"servers":{"other":{"url":"http://a//b /* c */ ,}"}}}',
    '{\n\t// "servers": {},\n\t"inputs": [1, 2,], /* } */\n}\n',
    '{\n    "servers": {\n        "other": {"big": 1.10e400} // mine\n    }\n}\n',
    '{\n  "servers": { // none\n  },\n  "x": {"servers": 1}\n}',
    '{"servers": {"a": {}}, "servers": {"b": {},},}',
]
TOML_CONFIGS = [
    "model = 'x' # mine",
    '# top\n[mcp_servers.other]\ncommand   = "a"\n\n[tui]\nx = 1\n\n[mcp_servers.third]\nurl = "b"\n',
    'mcp_servers = { other = { command = "a" } }\n',
    'mcp_servers.other.command = "a"\nmodel = "x"\n',
]


def connect(root, name, text=None, *, force=False):
    file = EDITORS[name].config_file(root)
    if text is not None:
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
    EDITORS[name].connect(root, ENTRY, force=force)
    return file.read_bytes().decode()


def only_adds(before, after):
    remaining = iter(after)
    return all(character in remaining for character in before)


def test_each_editor_gets_its_own_shape_and_a_second_run_changes_nothing(cli, root, tmp_path):
    environment = os.environ | {"HOME": str(tmp_path)}
    cli("init-mcp", "--editor=all", env=environment)

    def entry(path, section):
        return (tomllib if path.suffix == ".toml" else json).loads(path.read_text())[section]["annotask"]

    args = ["-P", "-m", "annotask_jupyter.cli", "mcp"]
    launch = {"command": sys.executable, "args": args}
    in_workspace = launch | {"type": "stdio", "args": [*args, "--root=${workspaceFolder}"]}
    assert entry(root / ".mcp.json", "mcpServers") == launch | {"type": "stdio"}
    assert entry(root / ".cursor/mcp.json", "mcpServers") == in_workspace
    assert entry(root / ".vscode/mcp.json", "servers") == in_workspace
    assert entry(root / ".codex/config.toml", "mcp_servers") == launch
    assert entry(root / "opencode.json", "mcp") == {"type": "local", "command": [sys.executable, *args]}
    assert entry(tmp_path / ".codeium/windsurf/mcp_config.json", "mcpServers")["args"][-1] == f"--root={root}"
    again = cli.json("init-mcp", "--editor=all", "--mcp", env=environment)["files"]
    assert {file["result"] for file in again} == {"unchanged"}


@pytest.mark.parametrize(("bom", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    ("name", "config"),
    [*(("vscode", text) for text in JSON_CONFIGS), *(("codex", text) for text in TOML_CONFIGS)],
)
def test_all_that_a_config_holds_is_kept(root, name, config, bom, line_end):
    before = bom + config.replace("\n", line_end)
    after = connect(root, name, before)
    parse, section = parse_toml if name == "codex" else parse_object, EDITORS[name].section
    held = parse(before)
    assert parse(after) == held | {section: held.get(section, {}) | {"annotask": ENTRY}}
    assert after.startswith(bom)
    assert only_adds(before.replace(" ", ""), after)
    assert all(comment in after for comment in re.findall(r"(?:// |# )[^\r\n]*|/\*.*\*/", before))
    if "\n" in before:
        assert set(re.findall(r"\r?\n", after)) == {line_end}


JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*,}{ \n'),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text('a"/,}', max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(JSON_VALUES, JSON_VALUES, st.sampled_from([None, 1, "\t"]))
def test_plain_json_stays_plain_json(other, server, indent):
    config = {"other": other, "servers": {"theirs": server}}
    after = set_json(json.dumps(config, indent=indent), ("servers", "annotask"), ENTRY)
    assert json.loads(after) == {"other": other, "servers": {"theirs": server, "annotask": ENTRY}}


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("claude", b'{\n// fine\n"a": 1 "b": 2}', "line 3 column 8"),
        ("claude", b"{,}", "line 1 column 2"),
        ("claude", b"[]", "a JSON object"),
        ("claude", b'{"mcpServers": []}', "mcpServers should hold"),
        ("claude", "{}".encode("utf-16"), "utf-8"),
        ("codex", b"a = 1\n[broken", "end of document"),
    ],
)
def test_a_damaged_config_is_refused_untouched_even_with_force(root, name, text, reason):
    with pytest.raises(AnnotaskError, match=reason):
        connect(root, name, text, force=True)
    assert EDITORS[name].config_file(root).read_bytes() == text


def test_another_annotask_entry_is_replaced_only_with_force(cli, root):
    config = root / ".mcp.json"
    before = '{"mcpServers": {"annotask": {"command": "npx"} /* mine */, "b": {}}}'
    config.write_text(before)
    assert "--force" in cli("init-mcp", "--editor=claude,cursor", code=1).stderr
    assert config.read_text() == before
    assert (root / ".cursor/mcp.json").exists()
    cli("init-mcp", "--force")
    assert "npx" not in config.read_text()
    assert config.read_text().endswith(' /* mine */, "b": {}}}')


def test_force_replaces_a_toml_entry_and_keeps_its_neighbours(root):
    rest = '[mcp_servers.other] # mine\r\ncommand = "b"\r\n'
    ours = '[mcp_servers.annotask]\r\ncommand = "npx"\r\n[mcp_servers.annotask.env]\r\nA = "1"\r\n\r\n'
    after = connect(root, "codex", ours + rest, force=True)
    assert tomllib.loads(after) == {"mcp_servers": {"annotask": ENTRY, "other": {"command": "b"}}}
    assert after.endswith(rest)


def test_a_linked_private_config_stays_linked_and_private(root, tmp_path):
    target = tmp_path / "dotfile.json"
    target.write_text("{}")
    target.chmod(0o600)
    (root / ".mcp.json").symlink_to(target)
    connect(root, "claude")
    assert ("ours" in target.read_text(), target.stat().st_mode & 0o777) == (True, 0o600)


def test_opencodes_newer_shape_and_other_file_name_are_followed(root):
    (root / "opencode.jsonc").write_text('{"mcp": {"servers": {}}}')
    assert json.loads(connect(root, "opencode")) == {"mcp": {"servers": {"annotask": ENTRY}}}
    assert not (root / "opencode.json").exists()


def test_skills_are_installed_and_an_edited_one_is_kept(cli, root):
    cli("init-skills")
    ours = (SKILLS / "annotask-apply/SKILL.md").read_text()
    edited = root / ".claude/skills/annotask-apply/SKILL.md"
    assert edited.read_text() == (root / ".agents/skills/annotask-apply/SKILL.md").read_text() == ours
    edited.write_text("mine")
    cli("init-skills", "--target=claude,own folder", code=1)
    assert edited.read_text() == "mine"
    assert (root / "own folder/annotask-apply/SKILL.md").exists()
    cli("init-skills", "--force")
    assert edited.read_text() == ours


def test_the_skill_names_only_tools_and_commands_that_exist(cli):
    skill = (SKILLS / "annotask-apply/SKILL.md").read_text()
    assert set(re.findall(r"annotask_\w+", skill)) <= {each.tool.name for each in OPERATIONS if each.tool}
    listing = cli("help").stdout
    assert all(f"\n  {name} " in listing for name in re.findall(r"^annotask (\S+)", skill, re.MULTILINE))


def test_a_folder_that_all_users_write_to_is_not_the_project_of_those_inside_it(cli, root):
    (root.parent / ".git").mkdir()
    root.parent.chmod(0o1777)
    cli("init-mcp")
    assert (root / ".mcp.json").exists()
