"""Several projects under one root, and the address that a person is given."""

from contextlib import closing

import pytest

from annotask_jupyter.workflows.session import Session
from tests.support.server import failure


def test_the_list_has_the_projects_in_use_and_touches_no_other_folder(site):
    unused = site.desk.root.with_name(f"{site.desk.root.name} unused")
    (unused / ".git").mkdir(parents=True)
    listing = site.user.get("projects").json()
    names = [project["project"] for project in listing["projects"]]
    assert (listing["current"]["project"], names[0]) == (site.name, "")
    assert site.name in names
    assert f"{site.name} unused" not in names
    assert [path.name for path in unused.iterdir()] == [".git"]
    assert not (site.server.root / ".annotask").exists()


def test_a_key_does_not_open_a_project_inside_its_own(site):
    site.desk.write("inner/.annotask/tasks.json", '{"version": "1.0", "tasks": []}')
    for name in (f"{site.name}/inner", "missing"):
        assert failure(site.agent.get("tasks", params={"project": name}))[:2] == (403, "forbidden")
    reply = site.agent.get("read-file", params={"path": "inner/.annotask/tasks.json"})
    assert failure(reply)[:2] == (403, "forbidden")
    assert not (site.desk.root / "inner/.annotask/server.json").exists()


def test_a_token_has_no_name(site):
    task = site.user.post("tasks", json={"type": "annotation", "description": "x"}).json()
    assert task["createdBy"] == {"role": "user"}


def test_the_address_for_a_person_is_the_one_that_their_browser_used(site):
    def visit(client, host, page):
        client.get("status", headers={"Host": host, "Referer": f"{page}/user/a/lab"}).raise_for_status()

    visit(site.user, "localhost:9443", "https://localhost:9443")
    visit(site.user, "localhost:9443", "https://elsewhere.example")
    visit(site.agent, "localhost:1", "http://localhost:1")
    with closing(Session(site.desk.root)) as session:
        assert session.shell_url(app="a").startswith(
            "https://localhost:9443/user/a/__annotask/?app=a&project="
        )


@pytest.mark.parametrize(("folder", "store"), [(0o755, 0o700), (0o2775, 0o2770)])
def test_a_new_store_is_closed_to_all_but_a_group_that_can_write_the_project(desk, folder, store):
    desk.root.chmod(folder)
    desk.create()
    assert desk.project.store.stat().st_mode & 0o7777 == store
