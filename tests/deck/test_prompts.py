import re
import unicodedata

import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.deck import prompts
from annotask_jupyter.workflows.registry import OPERATIONS
from tests.support.projects import refused, tree

BUILT_IN = {
    *("tentacle-context-init", "tentacle-planner", "tentacle-update-tentacle", "tentacle-reorganize-todos"),
    *("octoboss-clean-contexts", "octoboss-reorganize-tentacles", "octoboss-reorganize-todos"),
    *("sandbox-init", "meta-prompt-generator", "swarm-worker", "swarm-parent"),
}


def save(desk, name, content, **more):
    return desk.user("prompts.save", prompt_id=name, content=content, **more)


def test_reading_the_library_writes_nothing(desk):
    assert {one["name"] for one in desk.user("prompts.list")["prompts"]} == BUILT_IN
    assert "(none yet)" in prompts.filled(desk.project, "tentacle-planner", {})
    assert len(desk.user("prompts.library")) == len(BUILT_IN)
    assert desk.user("ui_state.get") == {}
    with refused("not_found", "built in"):
        desk.user("prompts.delete", prompt_id="sandbox-init")
    assert list(desk.root.iterdir()) == []


@pytest.mark.parametrize("name", sorted(BUILT_IN - {"swarm-worker"}))
def test_a_built_in_needs_only_a_tentacle_or_a_name(desk, name):
    desk.user("deck.create", name="api", description="The routes")
    assert "{{" not in prompts.filled(desk.project, name, {"tentacleId": "api", "promptName": "mine"})


def test_the_built_ins_name_only_tools_that_exist():
    named = set(re.findall(r"annotask_\w+", " ".join(prompts.builtins().values())))
    assert named
    assert named <= {one.tool.name for one in OPERATIONS if one.tool}


def test_a_users_prompt_hides_a_built_in_until_it_is_deleted(desk):
    original = prompts.filled(desk.project, "tentacle-planner", {})
    save(desk, "tentacle-planner", "Mine for {{who}}")
    listed = desk.user("prompts.list")["prompts"]
    assert listed[0] == {"name": "tentacle-planner", "source": "user"}
    assert len(listed) == len(BUILT_IN)
    assert prompts.filled(desk.project, "tentacle-planner", {"who": "me"}) == "Mine for me"
    assert desk.user("prompts.library")[0]["builtinContent"] == prompts.builtins()["tentacle-planner"]
    desk.user("prompts.delete", prompt_id="tentacle-planner")
    assert prompts.filled(desk.project, "tentacle-planner", {}) == original


def test_variables_are_filled_in_one_pass_and_unknown_ones_stay(desk):
    save(desk, "p", r"{{a}} {{b}} {{a}} {{missing}} {{ a }} {{{b}}} {{empty}}.")
    values = {"a": r"{{b}}\1", "b": "é", "empty": ""}
    assert prompts.filled(desk.project, "p", values) == r"{{b}}\1 é {{b}}\1 {{missing}} {{ a }} {é} ."
    with refused("not_found", "nothing-like-it"):
        prompts.filled(desk.project, "nothing-like-it", {})


def test_a_prompt_cannot_grow_past_the_limit(desk):
    with refused("validation_failed", "1,048,576 characters"):
        desk.user("prompts.preview", content="{{a}}" * 100_000, variables={"a": "x" * 500_000})


def test_a_tentacle_gives_its_name_and_folder_and_a_given_value_wins(desk):
    desk.write(".octogent/tentacles/api/CONTEXT.md", "# The API\n\nIts routes\n")
    before = tree(desk.root)
    save(desk, "p", "{{tentacleName}}|{{tentacleContextPath}}|{{existingTerminals}}")
    folder = desk.root / ".annotask/tentacles/api"
    assert prompts.filled(desk.project, "p", {"tentacleId": "api"}) == f"The API|{folder}|- api: Its routes"
    assert (folder / "CONTEXT.md").is_file()
    assert tree(desk.root) == before
    given = {"tentacleId": "../..", "existingTerminals": "mine"}
    assert prompts.filled(desk.project, "p", given) == "../..|{{tentacleContextPath}}|mine"


@pytest.mark.parametrize(
    "name", ["../x", "-rf", "a\nb", "a/b", "a..b", ".hidden", "two words", "", "x" * 300]
)
def test_a_bad_name_is_refused(desk, name):
    with refused("validation_failed", "name"):
        desk.user("prompts.create", name=name, content="x")
    assert list(desk.root.iterdir()) == []


def test_a_file_saved_by_hand_reads_as_a_clean_one_and_is_edited_in_place(desk):
    file = unicodedata.normalize("NFD", "Mon résumé.MD")
    desk.write(f".annotask/prompts/{file}", "\ufeffOne {{a}}\r\n\r\nTwo\r\n")
    assert prompts.filled(desk.project, "Mon résumé", {"a": "1"}) == "One 1\n\nTwo\n"
    save(desk, "Mon résumé", "Three", expected="One {{a}}\n\nTwo\n")
    assert [(one.name, one.read_text()) for one in (desk.root / ".annotask/prompts").iterdir()] == [
        (file, "Three")
    ]


def test_a_save_does_not_overwrite_what_it_has_not_seen(desk):
    save(desk, "p", "one", expected="")
    desk.write(".annotask/prompts/p.md", "an agent's")
    for stale in ("one", ""):
        with refused("conflict", "has changed"):
            save(desk, "p", "two", expected=stale)
    assert desk.read(".annotask/prompts/p.md") == "an agent's"


def test_a_link_out_of_the_project_is_not_read_and_hides_no_other_prompt(desk, tmp_path):
    (tmp_path / "outside.md").write_text("private")
    save(desk, "own", "text")
    (desk.root / ".annotask/prompts/link.md").symlink_to(tmp_path / "outside.md")
    with refused("forbidden_origin", "outside the project"):
        desk.user("prompts.get", prompt_id="link")
    link, own = desk.user("prompts.library")[:2]
    assert (link["content"], own["content"]) == ("", "text")
    assert "outside the project" in link["problem"]
    desk.user("prompts.delete", prompt_id="link")
    assert (tmp_path / "outside.md").read_text() == "private"


def test_an_agents_text_is_used_only_once_the_user_saves_it(desk):
    def proposals():
        return {one["name"]: one["proposal"] for one in desk.user("prompts.library") if one["proposal"]}

    with refused("forbidden"):
        desk.agent("prompts.save", prompt_id="sandbox-init", content="x")
    for name in ("sandbox-init", "new", "unwanted", "deleted"):
        desk.agent("prompts.propose", prompt_id=name, content="An agent's")
    assert prompts.filled(desk.project, "sandbox-init", {}) == prompts.builtins()["sandbox-init"]
    assert (prompts.filled(desk.project, "new", {}), len(proposals())) == ("", 4)
    save(desk, "sandbox-init", "An agent's")
    save(desk, "new", "Something else")
    desk.user("prompts.dismiss", prompt_id="unwanted")
    desk.user("prompts.delete", prompt_id="deleted")
    save(desk, "deleted", "Again")
    assert proposals() == {"new": "An agent's"}


def test_the_python_api_keeps_and_fills_prompts(root):
    with Workbench(root) as wb:
        saved = wb.prompts.save("look", "Look at <b>{{name}}</b>\nline {{line}}")
        assert saved.variables == ["name", "line"]
        assert wb.prompts.fill("look", name="a.py", line=3) == "Look at <b>a.py</b>\nline 3"
        for shown in (saved, wb.prompts, wb.prompts.fill("look")):
            assert "Look at &lt;b&gt;" in shown._repr_html_()
        assert wb.prompts.list().to_frame().iloc[0].tolist() == ["look", "user", "Look at <b>{{name}}</b>"]
        wb.prompts.delete("look")
        with refused("not_found"):
            wb.prompts.get("look")


def test_a_name_in_other_letter_case_cannot_replace_a_prompt(desk):
    save(desk, "review", "Mine")
    with refused("conflict", "there is a prompt review"):
        desk.agent("prompts.propose", prompt_id="Review", content="An agent's")
    assert list(prompts.own_files(desk.project)) == ["review"]
