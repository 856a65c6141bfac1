"""One task for each finding, and the verdict on its fix."""

from concurrent.futures import ThreadPoolExecutor

from annotask_jupyter.api.results import ReviewResult
from annotask_jupyter.workflows import briefing
from tests.support.projects import refused


def report(desk, key="label /", **fields):
    fields = {"type": "a11y_fix", "description": "Name the field", **fields}
    return desk.user("findings.create", key=key, **fields)


def reviewed(desk, **fields):
    task = report(desk, **fields)["task"]["id"]
    with desk.round(task):
        desk.write("page.html", "<label>")
    return task


def recheck(desk, task, state="gone", **fields):
    fields = {"round": 1, "message": "Seen.", **fields}
    return desk.user("review.add_recheck", task_id=task, state=state, **fields)


def test_a_finding_has_one_open_task_however_often_it_is_reported(desk):
    with ThreadPoolExecutor(4) as threads:
        made = list(threads.map(lambda _: report(desk), range(8)))
    assert [one["created"] for one in made].count(True) == 1
    assert {one["task"]["id"] for one in made} == set(desk.tasks())
    assert report(desk, key="label /other")["created"]
    assert report(desk, type="perf_fix")["created"]


def test_a_finding_that_comes_back_after_its_fix_was_accepted_gets_a_new_task(desk):
    task = reviewed(desk)
    assert not report(desk)["created"]
    desk.accept(task)
    assert report(desk)["created"]


def test_a_key_in_an_errors_message_is_not_stored(desk):
    key = "ghp_" + "a1" * 18
    task = report(desk, type="error_fix", description=f"Bad {key}", context={"message": key})["task"]
    assert key not in str(task)


def test_only_what_the_page_did_not_have_is_new(desk):
    found = [
        {"key": key, "title": key, "file": "a.js", "line": 3} for key in ("old", "label /", "new", "new")
    ]
    assert [one["key"] for one in recheck(desk, reviewed(desk, known=["old"]), found=found)["new"]] == ["new"]
    assert recheck(desk, reviewed(desk, key="with no list"), found=found)["new"] == []


def test_a_verdict_is_about_the_files_that_it_saw(desk):
    task = reviewed(desk)
    kept = recheck(desk, task)
    round_ = desk.review(task)["rounds"][0]
    assert (round_["recheck"], kept["snapshot"]) == (kept, round_["after"])
    assert (kept["laterEdits"], kept["changedSince"]) == (False, False)
    desk.write("page.html", "<p>")
    assert desk.review(task)["rounds"][0]["recheck"]["changedSince"]
    assert recheck(desk, task)["laterEdits"]


def test_a_late_verdict_is_not_put_on_the_next_round_and_an_agent_gives_none(desk):
    task = reviewed(desk)
    with refused("forbidden"):
        desk.agent("review.add_recheck", task_id=task, round=1, state="gone", message="Trust me")
    desk.deny(task)
    with desk.round(task), refused("conflict", "round"):
        recheck(desk, task, round=2)
    with refused("conflict", "round"):
        recheck(desk, task, round=1)


def test_the_next_attempt_and_python_are_told_what_is_left(desk):
    task = reviewed(desk)
    recheck(
        desk, task, "still_there", parts=[{"label": "<input>", "state": "still_there", "detail": "No name"}]
    )
    assert "- &lt;input&gt;: No name" in ReviewResult.model_validate(desk.review(task))._repr_html_()
    prompt = briefing.first_prompt(desk.project, desk.deny(task))
    assert "The finding is still there. Seen." in prompt
