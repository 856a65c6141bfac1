import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.core.workers import MAX_THREADS
from annotask_jupyter.insights.monitor import x_api
from annotask_jupyter.workflows.redacting import known_secrets
from tests.support.projects import refused
from tests.support.server import JupyterServer, wait_for
from tests.support.x import TOKEN, post, stand_in


@pytest.fixture(autouse=True)
def x(monkeypatch):
    with stand_in() as running:
        monkeypatch.setenv("OCTOGENT_X_API_BASE_URL", running.url)
        yield running


def turn_on(desk, *terms, token=TOKEN):
    return desk.user("monitor.configure", queryTerms=terms, credentials={"bearerToken": token})


def test_it_is_off_without_a_token_that_x_takes(desk, x):
    with refused("validation_failed", "X refused the token"):
        turn_on(desk, "jupyter", token="wrong")
    desk.user("monitor.configure", queryTerms=["jupyter"])
    assert (desk.user("monitor.refresh")["isConfigured"], x.searches) == (False, [])
    assert TOKEN not in str(turn_on(desk, "jupyter"))
    assert (desk.project.private / "monitor-config.json").stat().st_mode & 0o777 == 0o600


def test_pages_are_followed_and_posts_are_ranked_once_each_and_kept(desk, x):
    x.posts = [*map(post, range(1, 250)), {"id": "bad"}, post(250, "a &amp; b\u202e")]
    turn_on(desk, "jupyter", 'a" OR b')
    desk.user("monitor.configure", refreshPolicy={"maxPagesPerTerm": 5})
    feed = desk.user("monitor.feed")
    assert [one["likeCount"] for one in feed["posts"]] == list(range(250, 220, -1))
    assert (feed["posts"][0]["text"], feed["usage"]["remaining"]) == ("a & b", 750)
    assert r'"a\" OR b" lang:en -is:retweet' in {search["query"] for search in x.searches}
    assert (desk.user("monitor.feed"), len(x.searches)) == (feed, 7)
    desk.user("monitor.configure", credentials=None)
    assert desk.user("monitor.feed")["posts"] == []


@pytest.mark.parametrize(
    ("status", "body", "why", "tries"),
    [
        (503, {"detail": TOKEN}, "having trouble (HTTP 503: REDACTED)", 2),
        (429, {"title": "Too Many Requests"}, "rate limit", 1),
        (429, {"type": "https://api.x.com/2/problems/usage-capped"}, "its month", 2),
        (200, {"errors": [{"detail": "No"}]}, "not what its API describes", 2),
    ],
)
def test_a_failure_keeps_the_posts_and_a_rate_limit_is_waited_out(desk, x, status, body, why, tries):
    x.posts = [post(1)]
    turn_on(desk, "jupyter")
    [kept] = desk.user("monitor.feed")["posts"]
    x.searches, x.failure = [], (status, body, {"x-rate-limit-reset": str(int(time.time()) + 600)})
    desk.user("monitor.refresh")
    feed = desk.user("monitor.refresh")
    assert why in feed["lastError"]
    assert (feed["posts"], len(x.searches)) == ([kept], tries)


def test_by_default_one_page_is_paid_for(desk, x):
    x.posts = list(map(post, range(1, 250)))
    turn_on(desk, "jupyter")
    desk.user("monitor.feed")
    assert [search["max_results"] for search in x.searches] == ["10", "100"]


def test_a_shorter_window_is_searched_for_anew(desk, x):
    turn_on(desk, "jupyter")
    desk.user("monitor.feed")
    assert "start_time" not in x.searches[-1]
    for days in (1, 3):
        desk.user("monitor.configure", refreshPolicy={"searchWindowDays": days})
        earliest = datetime.now(UTC).replace(microsecond=0)
        desk.user("monitor.feed")
        start = datetime.fromisoformat(x.searches[-1]["start_time"])
        assert earliest <= start + timedelta(days) <= datetime.now(UTC)
    with refused("validation_failed", "searchWindowDays"):
        desk.user("monitor.configure", refreshPolicy={"searchWindowDays": 2})


def test_a_silent_x_is_given_up_on_and_the_posts_stay(desk, x, monkeypatch):
    x.posts = [post(1)]
    turn_on(desk, "jupyter")
    kept = desk.user("monitor.feed")["posts"]
    x.answering.clear()
    monkeypatch.setattr(x_api, "REQUEST_SECONDS", 0.05)
    feed = desk.user("monitor.refresh")
    assert (feed["lastError"], feed["posts"]) == ("X did not answer in 0.05 seconds.", kept)


@pytest.mark.full
def test_a_slow_x_delays_no_other_request_and_is_asked_once(root, x):
    x.posts, callers = [post(1)], 2 * MAX_THREADS
    config = {"queryTerms": ["jupyter"], "credentials": {"bearerToken": TOKEN}, "validateCredentials": False}
    with JupyterServer(root) as server, ThreadPoolExecutor(callers) as pool:
        user = server.user
        user.patch("monitor/config", json=config).raise_for_status()
        x.answering.clear()
        waiting = [pool.submit(user.get, "monitor/feed") for _ in range(callers)]
        wait_for(lambda: x.searches, "the search")
        user.post("tasks", json={"type": "annotation", "description": "Meanwhile"}).raise_for_status()
        user.patch("monitor/config", json={"refreshPolicy": {"maxPosts": 10}}).raise_for_status()
        assert user.get("monitor/feed", params={"cached": 1}).json()["posts"] == []
        assert not any(request.done() for request in waiting)
        x.answering.set()
        assert [len(request.result().json()["posts"]) for request in waiting] == [1] * callers
    assert len(x.searches) == 1


def test_from_python(root, x):
    x.posts = [post(1), post(2, "&lt;b&gt;Bold")]
    with Workbench(root) as wb:
        assert "The monitor is off" in wb.monitor._repr_html_()
        config = wb.monitor.configure("jupyter", token=TOKEN, days=3, pages=2, max_age_hours=0.5)
        assert list(config.refreshPolicy.model_dump().values()) == [1_800_000, 30, 3, 2]
        assert wb.monitor.config().queryTerms == ["jupyter"]
        assert [one.text for one in wb.monitor.posts()] == ["<b>Bold", "On jupyter"]
        assert "&lt;b&gt;Bold" in wb.monitor._repr_html_()
        x.failure = (503, {}, {})
        assert repr(wb.monitor.refresh()) == "<Posts: 2. X is having trouble (HTTP 503).>"
        wb.monitor.turn_off()
        assert len(wb.monitor.posts()) == 0


def test_damaged_settings_are_named_and_stop_nothing_else(desk):
    turn_on(desk, "jupyter")
    assert TOKEN in known_secrets(desk.project)
    (desk.project.private / "monitor-config.json").write_text("{")
    with refused("damaged_file", "monitor-config.json"):
        desk.user("monitor.feed")
    assert TOKEN not in known_secrets(desk.project)
