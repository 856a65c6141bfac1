"""The task list and a task's detail."""

import json

from playwright.sync_api import expect

from annotask_jupyter.review.snapshots import MAX_FILES
from annotask_jupyter.tasks.log import TaskLog
from tests.browser.studio import HOME, TYPO

SCRIPT = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"


def test_answering_the_agents_questions(studio, page):
    task = studio.create("Recolour the badges", file=HOME, line=7)
    studio.open_shell(task=task["id"])
    expect(page.locator("tr[aria-current=true]")).to_contain_text(TYPO)
    studio.tool("update_task", task_id=task["id"], status="in_progress")
    questions = [
        {"id": "hue", "text": "Which hue?", "type": "choice", "options": ["Green", "Teal"]},
        {"id": "more", "text": "Anything else?", "type": "text"},
    ]
    studio.tool(
        "update_task", task_id=task["id"], questions=questions, question_context="Two *quick* things."
    )

    page.get_by_label("Teal").check()
    expect(studio.button("Send answer")).to_be_disabled()
    page.get_by_role("textbox", name="Anything else?").fill("Keep them round")
    studio.button("Send answer").click()
    expect(page.get_by_role("region", name="Questions and answers")).to_contain_text("Keep them round")
    seen = studio.tool("get_task", task_id=task["id"])
    assert seen["status"] == "in_progress"
    assert [answer["value"] for answer in seen["agent_feedback"][0]["answers"]] == ["Teal", "Keep them round"]

    studio.button("Release").click()
    expect(page.get_by_text("Waiting for an agent")).to_be_visible()


def test_thread_blocked_reason_edit_and_delete(studio, page):
    task = studio.create("Add a map")
    studio.tool("update_task", task_id=task["id"], status="in_progress")
    studio.tool("update_task", task_id=task["id"], blocked_reason="There is no map data.")
    studio.open_shell(task=task["id"])
    expect(page.get_by_text("There is no map data.")).to_be_visible()

    page.get_by_role("textbox", name="Reply").fill("Try guide.json")
    page.keyboard.press("Enter")
    expect(page.locator(".at-message")).to_have_count(1)
    assert studio.tool("conversation_read", task_id=task["id"])["messages"][0]["content"] == "Try guide.json"
    studio.tool("conversation_post", task_id=task["id"], role="assistant", content="It has no coordinates.")
    expect(page.locator(".at-message").last).to_contain_text("It has no coordinates.")

    studio.button("Edit the task").click()
    page.get_by_role("textbox", name="Description").fill("Add a sketch")
    studio.button("Save").click()
    expect(page.locator(".at-description")).to_have_text("Add a sketch")

    studio.button("Delete the task").click()
    studio.button("Delete").click()
    expect(page.get_by_text("No tasks yet")).to_be_visible()
    assert studio.get("tasks")["tasks"] == []


def test_script_stays_text_and_markdown_fetches_nothing(studio, page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    name = "<img src=x onerror=window.ran=1>.txt"
    picture = f"{studio.server.url}tracker.png"
    studio.edit(HOME, TYPO, SCRIPT.replace("<", "&lt;"))
    studio.open_app()
    task = studio.pin(studio.app.locator("h1"), SCRIPT)
    studio.tool("update_task", task_id=task["id"], status="in_progress")
    (studio.root / name).write_text(SCRIPT)
    resolution = f"{SCRIPT}\n\n![seen]({picture}) [run](javascript:window.ran=1) **end**"
    studio.tool("update_task", task_id=task["id"], status="review", resolution=resolution)

    expect(page.locator(".at-row-title")).to_have_text(SCRIPT)
    page.locator(".at-row").click()
    said = page.get_by_role("group", name="The agent says")
    expect(said.locator("strong")).to_have_text("end")
    expect(said).to_contain_text(SCRIPT)
    expect(page.locator(".at-description")).to_have_text(SCRIPT)
    expect(page.get_by_role("group", name=name)).to_contain_text(SCRIPT)
    expect(said.locator("a[href]")).to_have_attribute("href", picture)
    studio.picture("After")
    assert page.locator("body").locator("script, img:not([src^='data:image/png'])").count() == 0
    assert page.evaluate("window.ran") is None
    assert picture not in requested


def test_ten_thousand_tasks_scroll_filter_and_search(studio, page):
    base = {"type": "annotation", "createdAt": 1, "updatedAt": 1}
    tasks = [
        base | {"id": f"task-{n}", "description": f"Note {n}.", "status": "pending" if n % 100 else "review"}
        for n in range(10_000)
    ]
    (studio.root / ".annotask/tasks.json").write_text(json.dumps({"version": "1.0", "tasks": tasks}))
    studio.open_shell()
    expect(page.locator(".at-row-title").first).to_have_text("Note 9900.")
    page.locator(".at-virtual").evaluate("list => list.scrollTo(0, list.scrollHeight)")
    expect(studio.row("Note 1.")).to_be_in_viewport()
    assert page.locator(".at-row").count() < 50

    page.keyboard.press("/")
    page.keyboard.type("NOTE 420")
    expect(studio.row("Note 9420.")).to_be_in_viewport()
    page.get_by_role("group", name="Filter").get_by_role("button", name="Review").click()
    expect(page.locator(".at-row-title")).to_have_text(["Note 4200."])


def test_the_list_catches_up_after_the_socket_drops(studio, page):
    sockets, allowed = [], [True]

    def connect(socket):
        sockets.append(socket)
        socket.connect_to_server() if allowed[0] else socket.close()

    page.route_web_socket("**/__annotask/ws*", connect)
    studio.open_shell()
    studio.create("Before")
    expect(studio.row("Before")).to_be_visible()

    allowed[0] = False
    sockets[0].close()
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    studio.create("Meanwhile")
    allowed[0] = True
    expect(studio.row("Meanwhile")).to_be_visible()
    expect(page.get_by_text("The connection is lost")).to_be_hidden()


def test_too_many_files_are_announced_before_any_agent_starts(studio, page):
    (studio.root / "data").mkdir()
    for number in range(MAX_FILES):
        (studio.root / "data" / str(number)).touch()
    studio.open_shell()
    expect(page.get_by_text(f"more than {MAX_FILES:,} files")).to_be_visible()


def store_as_they_are(studio, *tasks):
    """An import would mend them, but a log may hold anything."""
    TaskLog(studio.root / ".annotask/tasks.log").create({"seq": 1, "task": task} for task in tasks)


def test_a_task_with_odd_values_leaves_the_rest_usable(studio, page):
    odd = {"id": "task-1", "status": "needs_info", "file": {"x": 1}, "route": 7, "agent_feedback": "oops"}
    plain = {"id": "task-2", "status": "pending", "description": "Plain"}
    store_as_they_are(studio, odd, plain)
    studio.open_app()
    studio.row("No description").click()
    expect(page.get_by_role("form", name="Answer the agent")).to_contain_text("oops")
    page.keyboard.press("j")
    expect(page.locator(".at-description")).to_have_text("Plain")


def test_a_task_typed_by_hand_reads_well(studio, page):
    bare = {"id": "task-1", "description": "Bare", "route": "/%C3%A9t%C3%A9", "screenshot": "gone.png"}
    bare["agent_feedback"] = [{"asked_at": 1}, {"questions": ["Which one?"]}]
    store_as_they_are(studio, bare)
    studio.open_shell()
    expect(studio.row("Bare")).to_contain_text("No status")
    expect(studio.row("Bare")).to_contain_text("/été")
    studio.row("Bare").click()
    expect(page.get_by_role("region", name="Questions and answers")).to_contain_text("Which one?")
    expect(page.get_by_text("This picture is not in the project any more.")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
