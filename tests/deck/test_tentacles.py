import json
import shutil
import unicodedata

import pytest

from annotask_jupyter.deck import context, prompts, tentacles
from tests.deck.decks import CONTEXT, TODO, change, make_shop, shop
from tests.support.projects import refused, tree

BLOCK = context.with_skills("", ["pdf"])


def ids(desk):
    return [one["tentacleId"] for one in desk.user("deck.list")]


def test_reading_creates_nothing(desk):
    assert desk.user("deck.list") == desk.user("deck.skills") == []
    with refused("not_found"):
        desk.user("deck.addTodo", tentacle_id="shop", text="a")
    assert not list(desk.root.iterdir())


@pytest.mark.parametrize("name", ["../x", "-rf", "a\nb", "a/b", " ", "\t", "\xa0", ".git", "x" * 201, "SHOP"])
def test_a_bad_or_taken_name_is_refused(desk, name):
    desk.user("deck.create", name="shop")
    with refused("validation_failed", "name"):
        desk.user("deck.create", name=name)
    assert [path.name for path in (desk.root / ".annotask/tentacles").iterdir()] == ["shop"]


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("\ufeff# C# shop\r\n\r\n\r\n  The cart.  \r\nMore\r\n", "The cart."),
        ("C# shop\n===\nThe cart.", "The cart."),
        ("---\ntitle: x\n# no\n---\n```sh\n# no\n```\n#\tC# shop #\n<!-- note -->\nThe cart.\n", "The cart."),
        ("# C# shop\n\n## Scope\nx\n", ""),
        (f"# C# shop\n{BLOCK}", ""),
        (f"# C# shop\n{BLOCK}The cart.\n", "The cart."),
    ],
)
def test_the_name_and_description_come_from_the_context(text, description):
    assert context.parse(text)[:2] == ("C# shop", description)


def test_a_hand_made_folder_counts_if_it_has_a_title(desk):
    desk.write(f".annotask/tentacles/{unicodedata.normalize('NFD', 'café bar')}/context.md", "# Café\n")
    desk.write(".annotask/tentacles/untitled/CONTEXT.md", "## Not a title\n")
    desk.write(".annotask/tentacles/empty/notes.md", "# Notes\n")
    assert ids(desk) == ["café bar"]
    assert desk.user("deck.addTodo", tentacle_id="café bar", text="a")["total"] == 1


def test_skills_are_one_block_and_the_rest_keeps_its_bytes(desk):
    own = "\ufeff# Shop\r\n\r\n```\r\n<!-- octogent:suggested-skills:start -->\r\n```\r\nText  \r\n"
    make_shop(desk, context=own)

    def suggest(*names):
        return desk.user("deck.setSkills", tentacle_id="shop", suggestedSkills=names)["suggestedSkills"]

    assert suggest(" pdf ", "charts", "pdf", "") == ["charts", "pdf"]
    assert desk.read(CONTEXT).startswith(own)
    assert "\n" not in desk.read(CONTEXT).replace("\r\n", "")
    desk.write(CONTEXT, desk.read(CONTEXT) + "\r\nLater\r\n")
    assert suggest("sql") == ["sql"]
    assert suggest() == []
    assert desk.read(CONTEXT) == own + "\r\nLater\r\n"
    with refused("validation_failed", "backtick"):
        suggest("a`b")
    desk.write(CONTEXT, unclosed := "# Shop\n<!-- octogent:suggested-skills:start -->\nMine\n")
    with refused("damaged_file", "line 2"):
        suggest("pdf")
    assert desk.read(CONTEXT) == unclosed


def test_skills_are_named_by_front_matter_title_or_folder(desk):
    skills = {
        "z": "\ufeff---\r\nname: 'alpha'\r\ndescription: >\r\n  Two\r\n  lines\r\n---\r\n# No\r\n",
        "y": "---\nname: beta\ndescription: Use when: asked\n---\n",
        "x": "# Gamma\n",
        "omega": "Just text",
    }
    for folder, text in skills.items():
        desk.write(f".claude/skills/{folder}/SKILL.md", text)
    desk.write(".claude/skills/other/README.md", "# No")
    found = [(one["name"], one["description"]) for one in desk.user("deck.skills")]
    assert found == [("alpha", "Two lines"), ("beta", "Use when: asked"), ("Gamma", ""), ("omega", "")]


def test_a_file_is_replaced_only_by_who_has_read_it(desk):
    make_shop(desk, context="\ufeff# Shop\r\nOld\r\nMixed\n")
    file = {"tentacle_id": "shop", "filename": "CONTEXT.md"}
    seen = desk.agent("deck.readFile", **file)
    assert seen["content"] == "# Shop\nOld\nMixed\n"
    with refused("conflict", "exists already"):
        desk.agent("deck.writeFile", **file, content="# Mine\n")
    with refused("validation_failed", "Title"):
        desk.agent("deck.writeFile", **file, content="Mine\n", revision=seen["revision"])
    desk.agent("deck.writeFile", **file, content="# Shop\nNew\nMixed\n", revision=seen["revision"])
    with refused("conflict", "changed since"):
        desk.user("deck.writeFile", **file, content="# Late\n", revision=seen["revision"])
    with refused("validation_failed", "only with its tentacle"):
        desk.user("deck.deleteFile", **file)
    assert desk.read(CONTEXT) == "\ufeff# Shop\r\nNew\r\nMixed\n"
    for name in ("../../deck.md", "run.sh"):
        with refused("validation_failed", "filename"):
            desk.agent("deck.writeFile", tentacle_id="shop", filename=name, content="")


def test_a_link_leads_only_to_the_projects_markdown(desk, tmp_path):
    make_shop(desk)
    folder = (desk.root / TODO).parent
    (tmp_path / "outside.md").write_text("private")
    desk.write(".env", "KEY=1")
    for name, target in (("a.md", tmp_path / "outside.md"), ("b.md", desk.root / ".env")):
        (folder / name).symlink_to(target)
        with refused("forbidden", "is a link"):
            desk.agent("deck.file", tentacle_id="shop", filename=name)
    desk.write("TODO.md", "- [ ] a\n")
    (folder / "todo.md").unlink()
    (folder / "todo.md").symlink_to("../../../TODO.md")
    change(desk, "toggleTodo", 0, done=True)
    with refused("forbidden", "outside the deck"):
        desk.agent("deck.writeFile", tentacle_id="shop", filename="todo.md", content="")
    desk.user("deck.delete", tentacle_id="shop")
    assert desk.read("TODO.md") == "- [x] a\n"


def test_a_store_that_is_removed_during_a_round_brings_back_the_deck_as_it_was(desk):
    desk.write("app.py", "")
    desk.claim(desk.create())
    for name in ("shop", "gone"):
        desk.user("deck.create", name=name)
    desk.user("deck.addTodo", tentacle_id="shop", text="a")
    desk.user("deck.delete", tentacle_id="gone")
    shutil.rmtree(desk.root / ".annotask", ignore_errors=True)
    assert ids(desk) == ["shop"]
    assert shop(desk)["todoItems"] == [{"text": "a", "done": False}]


@pytest.fixture
def octogent(desk, scratch_home):
    for name in ("shop", "docs"):
        desk.write(f".octogent/tentacles/{name}/CONTEXT.md", f"# {name}\n")
        desk.write(f".octogent/tentacles/{name}/todo.md", "- [ ] a\r\n")
    desk.write(".octogent/tentacles/shop/vault/main.md", b"\xff deep")
    desk.write(".octogent/project.json", json.dumps({"projectId": "workspace-1"}))
    state = scratch_home / ".octogent/projects/workspace-1/state"
    state.mkdir(parents=True, exist_ok=True)
    (state / "deck.json").write_text(json.dumps({"tentacles": {"shop": {"color": "#123456"}}}))
    before = tree(desk.root / ".octogent")
    yield
    assert tree(desk.root / ".octogent") == before


def test_octogents_tentacles_are_copied_by_the_first_change(desk, octogent):
    assert ids(desk) == ["docs", "shop"]
    assert (shop(desk)["path"], shop(desk)["color"]) == (".octogent/tentacles/shop", "#123456")
    assert not (desk.root / ".annotask").exists()
    change(desk, "toggleTodo", 0, done=True)
    assert (shop(desk)["path"], shop(desk)["color"]) == (".annotask/tentacles/shop", "#123456")
    assert desk.read(TODO) == "- [x] a\r\n"
    assert (tentacles.folder(desk.project, "shop") / "vault/main.md").read_bytes() == b"\xff deep"
    desk.user("deck.delete", tentacle_id="docs")
    assert ids(desk) == ["shop"]


def test_octogents_prompts_are_read_in_place_and_copied_by_the_first_change(desk, octogent, scratch_home):
    def own():
        return {name: prompts.get(desk.project, name).content for name in prompts.own_files(desk.project)}

    (theirs := scratch_home / ".octogent/projects/workspace-1/prompts").mkdir()
    for name in ("tidy", "old"):
        (theirs / f"{name}.md").write_text(name.title())
    assert (own(), (desk.root / ".annotask").exists()) == ({"old": "Old", "tidy": "Tidy"}, False)
    prompts.delete(desk.project, "old")
    prompts.save(desk.project, "tidy", "Tidier", expected="Tidy")
    assert (own(), desk.read(".annotask/prompts/tidy.md")) == ({"tidy": "Tidier"}, "Tidier")
    assert sorted(file.read_text() for file in theirs.iterdir()) == ["Old", "Tidy"]


def test_an_import_never_replaces_ours(desk, octogent):
    make_shop(desk, "- [ ] ours\n")
    assert desk.user("deck.import") == {"imported": ["docs"]}
    assert desk.read(TODO) == "- [ ] ours\n"
    desk.user("deck.delete", tentacle_id="shop")
    assert ids(desk) == ["docs"]
