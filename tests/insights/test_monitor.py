import time

import pytest

from tests.support.projects import refused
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
