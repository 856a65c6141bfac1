"""The API agent's own file and shell tools."""

import os
from codecs import BOM_UTF8

import psutil
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from annotask_jupyter.agents.api.tools.editing import DeleteFile, EditFile, WriteFile
from annotask_jupyter.agents.api.tools.reading import ListFiles, ReadFile, Search
from annotask_jupyter.agents.api.tools.shell import RunCommand
from annotask_jupyter.agents.api.tools.workspace import MAX_RESULT, Workspace
from annotask_jupyter.core.errors import AnnotaskError
from tests.support.projects import tree
from tests.support.server import wait_for


@pytest.fixture
def use(root):
    return lambda tool, **arguments: tool(**arguments).run(Workspace(root, dict(os.environ)))


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())


def test_closed_paths_can_be_neither_read_nor_changed_nor_found(use, root, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(root / "data"))
    closed = [
        ".env",
        "app/.env.local",
        ".git/config",
        ".annotask/tasks.json",
        ".Annotask/a",
        "data/keys.json",
    ]
    write(root, dict.fromkeys([*closed, "../outside.txt"], "hidden"))
    for link, target in {"out.txt": "../outside.txt", "up": "..", "env.txt": ".env", "g": ".git"}.items():
        (root / link).symlink_to(target)
    before = tree(root.parent)
    outside = ["../outside.txt", str(root.parent / "outside.txt"), "out.txt", "up/outside.txt", "up/new.txt"]

    for path in [*closed, *outside, "env.txt", "g/config", "g/hooks/pre-commit", "a/../.env", "a\0"]:
        for tool in ReadFile, EditFile, WriteFile, DeleteFile:
            with pytest.raises(AnnotaskError, match=r"closed to you|outside the project|not a valid path"):
                use(tool, path=path, old_text="hidden", new_text="x", content="x")

    assert use(Search, pattern="hidden") == use(ListFiles) == "Nothing matches."
    assert tree(root.parent) == before


def test_notebooks_are_searched_by_cell_and_left_to_the_cell_tools(use, root):
    cell = '{"id": "c1", "source": ["a = 1\\n", "total = 2"], "outputs": [{"text": "total"}]}'
    write(root, {"Report.IPYNB": f'{{"cells": [{cell}]}}', "broken.ipynb": "total"})
    (root / "link.json").symlink_to("Report.IPYNB")

    assert use(Search, pattern="total") == "Report.IPYNB (cell c1):2: total = 2"
    for path in "Report.IPYNB", "link.json", "new.ipynb":
        for tool in ReadFile, EditFile, WriteFile, DeleteFile:
            with pytest.raises(AnnotaskError, match="annotask_read_notebook"):
                use(tool, path=path, old_text="a", new_text="x", content="x")


@given(
    lines=st.lists(st.text("ab é\\1.$", max_size=4), min_size=1, max_size=5),
    new=st.text("xé\n\\1", max_size=6),
    newline=st.sampled_from(["\n", "\r\n"]),
    bom=st.sampled_from([b"", BOM_UTF8]),
)
def test_a_file_keeps_its_form_through_either_way_of_changing_it(tmp_path_factory, lines, new, newline, bom):
    workspace = Workspace(tmp_path_factory.mktemp("form"), {})
    file, old = workspace.root / "a b.py", "\n".join(lines)
    assume(old)
    edit = EditFile(path=file.name, old_text=f"<{old}>", new_text=new)
    for change in edit, WriteFile(path=file.name, content=f"top\n{new}\nend"):
        file.write_bytes(bom + f"top\n<{old}>\nend".replace("\n", newline).encode())
        file.chmod(0o751)
        assert ReadFile(path=file.name).run(workspace).partition("\n")[2] == f"top\n<{old}>\nend"

        change.run(workspace)

        assert file.read_bytes() == bom + f"top\n{new}\nend".replace("\n", newline).encode()
        assert file.stat().st_mode & 0o777 == 0o751


def test_an_edit_changes_nothing_that_it_did_not_name(use, root):
    write(
        root, {"mixed.txt": b"a\r\nb\nc\r\nb\n", "latin.txt": b"caf\xe9 one", "a.bin": b"\0one", "ro": "one"}
    )
    (root / "ro").chmod(0o444)
    for path, old, new, why in [
        ("mixed.txt", "b", "x", "occurs 2 times"),
        ("mixed.txt", "z", "x", "is not in"),
        ("latin.txt", "one", "é", "not in UTF-8"),
        ("a.bin", "one", "two", "not a UTF-8 text file"),
        ("ro", "one", "two", "read-only"),
        (".", "one", "two", "is not a file"),
    ]:
        with pytest.raises(AnnotaskError, match=why):
            use(EditFile, path=path, old_text=old, new_text=new)

    use(EditFile, path="mixed.txt", old_text="b", new_text="x\ny", replace_all=True)
    use(EditFile, path="latin.txt", old_text="one", new_text="two")

    assert (root / "mixed.txt").read_bytes() == b"a\r\nx\ny\nc\r\nx\ny\n"
    assert (root / "latin.txt").read_bytes() == b"caf\xe9 two"


def test_a_link_is_written_through_and_deleted_alone(use, root):
    use(WriteFile, path="deep/er/a.txt", content="one")
    (root / "link").symlink_to("deep/er/a.txt")

    use(WriteFile, path="link", content="two")
    use(DeleteFile, path="link")

    assert use(ListFiles) == "deep/er/a.txt"
    assert (root / "deep/er/a.txt").read_text() == "two"


def test_listing_and_search_take_folders_and_globs(use, root):
    files = ["app.py", "src/[id].py", "src/ui/a.css", "build/b.css", "node_modules/c.css"]
    write(root, dict.fromkeys(files, "one\r\nTwo\r\n") | {".gitignore": "build/"})

    for pattern in "*.css", "**/*.css", "src/**/*.css", "./src/ui/", "a.css", str(root / "src/ui"):
        assert use(ListFiles, pattern=pattern) == "src/ui/a.css"
    assert use(Search, pattern="(?i)^two$", files="src/[id].py") == "src/[id].py:2: Two"
    with pytest.raises(AnnotaskError, match="pattern: missing"):
        use(Search, pattern="(")


def test_long_answers_are_cut_and_say_so(use, root):
    write(root, {"long.txt": f"{'x' * 99}\n" * 1000, "line.js": f"{'x' * 100_000}needle{'x' * 100_000}"})

    assert use(ReadFile, path="long.txt").startswith("long.txt, lines 1 to 500 of 1000:\n")
    assert (
        use(ReadFile, path="long.txt", start_line=1000)
        == f"long.txt, lines 1000 to 1000 of 1000:\n{'x' * 99}"
    )
    assert use(ReadFile, path="line.js").startswith("line.js, lines 1 to 1 of 1, cut short:\n")
    assert use(Search, pattern="x", files="*.txt").endswith("(Only the first 200 are shown. Narrow it down.)")
    assert use(Search, pattern="needle") == f"line.js:1: {'x' * 120}needle{'x' * 114}"


def test_a_command_gives_the_end_of_its_output_and_is_stopped_with_its_children(use, root):
    failed = use(RunCommand, command="seq 100000; pwd >&2; exit 3")
    assert failed.is_error
    assert failed.text.endswith(f"100000\n{root}\n\nExit code 3.")
    assert len(failed.text) < MAX_RESULT + 100

    stopped = use(RunCommand, command="sleep 600 & sleep 600; echo late", timeout_seconds=0.3)
    assert stopped.text == "\nStopped after 0.3 seconds."
    wait_for(lambda: all(one.info["cwd"] != str(root) for one in psutil.process_iter(["cwd"])))
