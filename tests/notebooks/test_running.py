"""With real kernels."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest

from tests.server.test_mcp import call, error, over_stdio
from tests.support.notebooks import NB, as_lab, code, edit, load, markdown, picture, printed, read, save
from tests.support.projects import codes, refused
from tests.support.server import JupyterServer, failure, wait_for


def run(desk, *cell_ids, **options):
    return desk.user("notebooks.run", path=NB, cell_ids=list(cell_ids) or None, **options)


def texts(cell):
    return "".join("".join(output.get("text", "")) for output in cell["outputs"])


def test_a_fresh_kernel_runs_the_cells_above_and_saves_only_the_chosen_outputs(desk, monkeypatch):
    monkeypatch.setenv("JUPYTER_TOKEN", "hunter2")
    shows = "print(x, os.path.basename(os.getcwd()), os.environ.get('JUPYTER_TOKEN'))"
    shows += "\nprint('a', end='\\r')\nprint('b')\nx"
    save(desk, code("import os\nx = 'é'\nprint(x)", printed("old\n")), markdown("text"), shows, "1 / 0")
    result = run(desk, "c")
    assert (result["status"], result["kernel"], [cell["id"] for cell in result["cells"]]) == (
        "ok",
        "fresh",
        ["c"],
    )
    above, _, ran, below = load(desk)["cells"]
    assert (texts(above), texts(ran), ran["execution_count"], below["outputs"]) == (
        "old\n",
        "é café project None\nb\n",
        2,
        [],
    )
    assert desk.read(NB) == nbformat.writes(nbformat.reads(desk.read(NB), 4)) + "\n"


def test_a_run_stops_at_an_error_and_says_where(desk):
    save(desk, code("1 / 0", tags=["raises-exception"]), "undefined_name", "print('never')")
    result = run(desk)
    assert (result["status"], result["stopped_at"]) == ("error", "b")
    assert result["cells"][-1]["outputs"][0]["text"].endswith(
        "NameError: name 'undefined_name' is not defined"
    )
    assert [len(cell["outputs"]) for cell in load(desk)["cells"]] == [1, 1, 0]


def test_an_error_inside_a_widget_is_the_cells_error(desk):
    caught = code("import ipywidgets\nwith ipywidgets.Output():\n    [][0]", tags=["raises-exception"])
    save(desk, caught, "_ = ipywidgets.interact(lambda n=0: 1 / n)", "print('never')")
    result = run(desk)
    assert (result["status"], result["stopped_at"]) == ("error", "b")
    assert "ZeroDivisionError" in json.dumps(result["cells"][-1])
    errors = [[one["ename"] for one in cell["outputs"] if "ename" in one] for cell in load(desk)["cells"]]
    assert errors == [["IndexError"], ["ZeroDivisionError"], []]


def test_an_endless_stream_is_capped_and_interrupted(desk):
    save(desk, "import time\nwhile True:\n    print('x' * 100_000)\n    time.sleep(0.001)")
    result = run(desk, timeout_seconds=3)
    assert (result["status"], len(json.dumps(result)) < 20_000, len(desk.read(NB)) < 300_000) == (
        "timeout",
        True,
        True,
    )
    assert "dropped" in texts(load(desk)["cells"][0])


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        ("python3", "The kernel died in cell b"),
        ("fortran77", "fortran77 is not installed. Installed: .*python3"),
    ],
)
def test_a_kernel_that_dies_or_is_missing_is_named_and_the_file_is_untouched(desk, kernel, message):
    save(
        desk,
        "print(1)",
        "import os; os._exit(1)",
        metadata={"kernelspec": {"name": kernel, "display_name": ""}},
    )
    before = desk.read(NB)
    with refused("kernel_failed", message):
        run(desk)
    assert desk.read(NB) == before


def test_an_agent_runs_cells_only_with_the_users_grant(desk):
    save(desk, "open('ran', 'w')")
    desk.write(".annotask/run-cells.json", '{"allow": true}')
    with refused("forbidden", "needs the reviewer's leave"):
        desk.agent("notebooks.run", path=NB)
    assert desk.user("notebooks.grant") == {"allow": None, "requestedFor": NB}
    desk.user("notebooks.set_grant", allow=False)
    with refused("forbidden", "does not let agents"):
        desk.agent("notebooks.run", path=NB)
    assert not (desk.root / "ran").exists()
    desk.user("notebooks.set_grant")
    assert desk.agent("notebooks.run", path=NB)["status"] == "ok"


def test_an_edit_after_the_last_run_is_stale(desk):
    save(desk, code("x = 1", count=1), code("print(x)", printed("1\n"), count=2))
    task = desk.create(file=NB)
    with desk.round(task):
        edit(desk, "a", "x = 2")
        run(desk)
        assert codes(desk.review(task)) == []
        edit(desk, "a", "x = 3")
    assert [key for key, _ in desk.review(task)["files"][0]["notebook"]["stale"]] == ["a", "b"]


def test_a_later_tasks_runs_do_not_make_an_earlier_task_stale(desk):
    save(desk, code("x = 1", count=1), code("print(x)", printed("1\n"), count=2))
    tasks = desk.create(file=NB), desk.create(file=NB)
    for task, change in zip(tasks, (("a", "x = 2"), ("b", "print(x, x)")), strict=True):
        with desk.round(task):
            edit(desk, *change)
            run(desk)
    assert [codes(desk.review(task)) for task in tasks] == [[], []]


def test_a_cell_that_a_later_task_ran_is_no_longer_stale(desk):
    save(desk, code("x = 1", count=1), code("print(x)", printed("1\n"), count=2))
    first, second = desk.create(file=NB), desk.create(file=NB)
    with desk.round(first):
        edit(desk, "a", "x = 2")
    assert codes(desk.review(first)) == ["stale_outputs"]
    with desk.round(second):
        edit(desk, "b", "print(x, x)")
        run(desk)
    assert codes(desk.review(first)) == []


def test_an_agent_reads_a_traceback_without_the_source_of_libraries(desk):
    frames = [
        "Cell In[1], line 1\n----> 1 df['x']\n",
        "File /env/site-packages/pandas/frame.py:9, in get()\n      8 noise\n----> 9 noise\n",
        "File ~/utils.py:2, in mine()\n----> 2 ours\n",
        "KeyError: 'x'",
    ]
    save(
        desk,
        code("df['x']", {"output_type": "error", "ename": "KeyError", "evalue": "", "traceback": frames}),
    )
    text = read(desk)[0]["outputs"][0]["text"]
    assert [part in text for part in ("df['x']", "frame.py:9", "2 ours", "noise")] == [
        True,
        True,
        True,
        False,
    ]


def test_verify_reports_the_first_failing_cell_and_the_outputs_that_differ(desk):
    task = desk.create(file=NB)
    with desk.round(task):
        save(
            desk,
            code("print(1)", printed("1\n")),
            code("print(2)", picture(1)),
            "only_in_the_agents_kernel",
            "1 / 0",
        )
    before = desk.read(NB)
    found = desk.user("review.verify", task_id=task)["verification"]
    assert (found["state"], found["failure"]["id"], found["message"][:9]) == ("failed", "c", "NameError")
    assert [(cell["id"], cell["fresh"][0]["text"]) for cell in found["differing"]] == [("b", "2\n")]
    assert (desk.review(task)["rounds"][0]["verification"], desk.read(NB)) == (found, before)
    raised = {"output_type": "error", "ename": "KeyError", "evalue": "1", "traceback": []}
    save(desk, code("print(1)", printed("1\n")), code("{}[1]", raised, tags=["raises-exception"]))
    found = desk.user("review.verify", task_id=task)["verification"]
    assert (found["state"], found["expectedErrors"]) == ("passed", ["b"])


def test_verify_shows_progress_and_can_be_cancelled(desk, server):
    task = desk.create(file=NB)
    with desk.round(task):
        save(desk, "1", "import time; open('started', 'w'); time.sleep(600)")
    assert server.user.post(f"tasks/{task}/verify", json={"wait": False}).json() == {"verification": None}
    wait_for((desk.root / "started").exists)
    assert server.user.get(f"tasks/{task}/review").json()["verifying"] == {
        "taskId": task,
        "path": NB,
        "done": 1,
        "total": 2,
    }
    assert failure(server.user.post(f"tasks/{task}/verify"))[1] == "conflict"
    server.user.delete(f"tasks/{task}/verify")
    assert wait_for(lambda: desk.review(task)["rounds"][0]["verification"])["state"] == "cancelled"


@pytest.fixture(params=["ipc", pytest.param("tcp", marks=pytest.mark.full)])
def with_kernel(desk, request):
    save(
        desk,
        "counter = globals().get('counter', 0) + 1",
        "print(counter)",
        "import time; open('started', 'w'); time.sleep(600)",
        "import os; os._exit(1)",
    )
    session = {"path": NB, "type": "notebook", "kernel": {"name": "python3"}}
    with JupyterServer(desk.root, f"--KernelManager.transport={request.param}") as server:
        server.user.post(f"{server.url}api/sessions", json=session).raise_for_status()
        desk.user("notebooks.set_grant")
        yield server


def test_cells_run_in_the_notebooks_own_kernel_from_every_interface(desk, with_kernel):
    async def over_mcp(connection):
        async with connection as client:
            return await call(client, "run_cells", path=NB, cell_ids=["a", "b"])

    run(desk, "a")
    results = [
        asyncio.run(over_mcp(connect())) for connect in (with_kernel.mcp, lambda: over_stdio(desk.root))
    ]
    results += [run(desk, "b"), run(desk, "b", fresh=True)]
    assert [(one["kernel"], one["cells"][-1]["outputs"][0]["text"]) for one in results] == [
        ("own", "2\n"),
        ("own", "3\n"),
        ("own", "3\n"),
        ("fresh", "1\n"),
    ]


def test_the_own_kernel_gives_what_a_run_from_the_top_would(desk, with_kernel):
    def by_agent(*cell_ids):
        return with_kernel.agent.post("notebooks/run", json={"path": NB, "cell_ids": cell_ids})

    desk.write("helper.py", "def scaled(x):\n    return x * 2\n")
    slider = "import ipywidgets\n_ = ipywidgets.interact(lambda n=1: print('inside'))"
    save(desk, "from helper import scaled", "x = 1", "y = x", "print(scaled(y))", "x = y = 7", slider)
    run(desk)
    assert [output["output_type"] for output in load(desk)["cells"][5]["outputs"]] == ["display_data"]

    assert re.search("`y` is from cell e.* Add b, c to", by_agent("d").text)
    desk.write("helper.py", "def scaled(x):\n    return x * 3\n")
    by_agent("b", "c", "d").raise_for_status()
    assert texts(load(desk)["cells"][3]) == "3\n"
    desk.write("helper.py", "def scaled(")
    assert "helper.py: SyntaxError" in by_agent("d").text


def test_a_run_in_the_own_kernel_can_be_interrupted_and_its_death_is_noticed(desk, with_kernel):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run, desk, "a", "c")
        wait_for((desk.root / "started").exists)
        edit(desk, "a", "edited meanwhile")
        assert failure(with_kernel.agent.post("notebooks/run", json={"path": NB}))[1] == "conflict"
        assert desk.agent("notebooks.interrupt", path=NB) == {"was_running": True}
        assert (running.result()["status"], running.result()["stopped_at"]) == ("interrupted", "c")
    assert [cell["execution_count"] for cell in load(desk)["cells"]] == [None, None, 2, None]
    assert run(desk, "b")["cells"][0]["outputs"][0]["text"] == "1\n"
    with refused("kernel_failed", "died, or was restarted or shut down, in cell d"):
        run(desk, "d")


def test_the_tools_over_mcp(desk, server):
    save(desk, code("plot()", picture(9)))
    desk.create()

    async def work():
        async with server.mcp() as client:
            result = await client.call_tool("annotask_read_notebook", {"path": NB, "images": True})
            assert result.content[-1].data == picture(9)["data"]["image/png"]
            (cell,) = json.loads(result.content[0].text)["cells"]
            assert (cell["source"], "iVBOR" in result.content[0].text) == ("plot()", False)
            await call(client, "edit_cell", path=NB, cell_id="a", source="draw()", expected_hash=cell["hash"])
            new = await call(client, "insert_cell", path=NB, source="# Title", type="markdown", before="a")
            await call(client, "delete_cell", path=NB, cell_id=new["id"])
            assert "Its ids: a" in await error(client, "edit_cell", path=NB, cell_id="nope", source="")

    before = load(desk)
    asyncio.run(work())
    assert desk.read(NB) == as_lab(before).replace("plot()", "draw()")
