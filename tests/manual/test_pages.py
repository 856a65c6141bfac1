"""What the manual points at exists."""

import re

import click
import pytest

from annotask_jupyter.cli import annotask
from annotask_jupyter.workflows.registry import OPERATIONS
from tests.manual.pages import PAGES, anchors, examples, links, name, text

each_page = pytest.mark.parametrize("page", PAGES, ids=name)


@each_page
def test_links_and_anchors_resolve(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    assert [
        (name(path), anchor) for path, anchor in links(page) if anchor and anchor not in anchors(path)
    ] == []


def test_a_link_leads_to_every_page():
    reached = {path for page in PAGES for path, _ in links(page) if path != page}
    assert [name(page) for page in PAGES if "docs" in name(page) and page not in reached] == []


@each_page
def test_the_commands_flags_and_tools_that_are_named_exist(page):
    for line in re.findall(r"(?:`|^)annotask ([a-z][^`\n#]*)", text(page), re.MULTILINE):
        command, words = annotask, line.partition(" -- ")[0].split()
        while isinstance(command, click.Group) and words:
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", " ".join(words))) <= flags, line
    tools = {declared.tool.name for declared in OPERATIONS if declared.tool}
    assert set(re.findall(r"`(annotask_[a-z]+_\w+)`", text(page))) <= tools


def test_an_example_is_run_or_says_why_not():
    for example in examples():
        assert example.language in ("python", "sh", "json", ""), example.place
        assert re.fullmatch(r"|slow|not run: .{10,}", example.marker), example.place
