"""Where keys come from and go, and the lists of models."""

import json

import pytest

from annotask_jupyter.agents.api import PROVIDERS, provider
from annotask_jupyter.agents.provider import Turn
from tests.agents.connecting import KEY
from tests.support.projects import refused

BY_ID = {one.id: one for one in PROVIDERS}
ELSEWHERE = "https://elsewhere.example/v1"


def save(desk, name, **fields):
    return desk.user("agents.set_connection", providerId=name, **fields)


def start(desk, name, model="m1"):
    return BY_ID[name].start(Turn(desk.project, desk.root, desk.root, "", "Go", "default", "", model=model))[
        0
    ]


def reached(desk, name):
    endpoint = json.loads(start(desk, name).stdin)["endpoint"]
    return endpoint["base_url"], endpoint["key"]


def test_a_key_is_kept_in_the_private_folder_and_shown_nowhere(desk, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "from-the-environment")

    answer = save(desk, "openai", key=f" {KEY}\n")

    listed = desk.user("agents.connections")["connections"]
    assert [one["keySource"] for one in listed] == ["environment", "saved", None, None, None]
    launch = start(desk, "openai")
    shown = json.dumps([answer, listed, launch.command, dict(launch.environment)])
    stored = "".join(file.read_text() for file in desk.root.rglob("*") if file.is_file())
    assert not any(secret in shown + stored for secret in launch.secrets)
    assert set(launch.secrets) == {KEY, "from-the-environment"}
    assert reached(desk, "openai") == ("https://api.openai.com/v1", KEY)
    assert (desk.project.private / "connections.json").stat().st_mode & 0o777 == 0o600
    assert not save(desk, "openai", key="")["hasKey"]


def test_a_saved_key_never_follows_a_change_of_address(desk, monkeypatch):
    save(desk, "openai", key=KEY)
    assert save(desk, "openai", baseUrl="https://api.openai.com/v1/")["hasKey"]
    assert not save(desk, "openai", baseUrl=ELSEWHERE)["hasKey"]
    assert not save(desk, "openai", baseUrl="")["hasKey"]

    save(desk, "openai", key=KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", ELSEWHERE)
    with refused("agent_not_ready", "The saved key is for https://api.openai.com/v1"):
        start(desk, "openai")


def test_the_environments_key_goes_only_to_the_environments_address(desk, monkeypatch):
    monkeypatch.setenv("OPENAI_COMPATIBLE_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_COMPATIBLE_BASE_URL", "https://gateway.example/v1/")
    assert reached(desk, "openai-compatible") == ("https://gateway.example/v1", KEY)

    assert "is not sent" in save(desk, "openai-compatible", baseUrl=ELSEWHERE)["note"]
    assert reached(desk, "openai-compatible") == (ELSEWHERE, "")


def test_a_pasted_endpoint_becomes_its_base(desk):
    assert save(desk, "paperclip", baseUrl=f" {ELSEWHERE}/chat/completions/ ")["baseUrl"] == ELSEWHERE
    assert save(desk, "anthropic", baseUrl=ELSEWHERE)["baseUrl"] == "https://elsewhere.example"


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"baseUrl": "localhost:8000"}, "baseUrl: must be an address"),
        ({"baseUrl": "http://a:port"}, "baseUrl: Port"),
        ({"baseUrl": "https://me:word@a.example"}, "baseUrl: must have no login"),
        ({"key": "two\nlines"}, "key: has a space"),
        ({"key": KEY}, "baseUrl: give the address"),
    ],
)
def test_a_bad_connection_is_refused(desk, fields, why):
    with refused("validation_failed", why):
        save(desk, "paperclip", **fields)
    assert not (desk.project.private / "connections.json").exists()


def test_a_provider_that_is_not_set_up_says_what_it_lacks(desk, monkeypatch):
    assert "start Jupyter with OPENROUTER_API_KEY set" in BY_ID["openrouter"].detect(desk.project).hint
    assert [model.source for model in BY_ID["anthropic"].models(desk.project)] == ["static"]
    with refused("agent_not_ready", "Set its base URL"):
        start(desk, "openai-compatible")
    save(desk, "openai-compatible", baseUrl=ELSEWHERE)
    with refused("agent_not_ready", "has no model"):
        start(desk, "openai-compatible", model="")

    monkeypatch.setattr(provider, "find_spec", lambda name: None)
    missing = BY_ID["openai-compatible"].detect(desk.project)
    assert not missing.found
    assert "needs the openai package. Run `pip install --upgrade 'annotask-jupyter[api]'`" in missing.hint


@pytest.mark.parametrize("name", ["openai-compatible", pytest.param("anthropic", marks=pytest.mark.full)])
def test_models_are_listed_by_the_service(desk, model, name):
    save(desk, name, baseUrl=f"{model.url}/v1", key=KEY)
    listed = BY_ID[name].models(desk.project)
    assert [(one.id, one.source) for one in listed] == [("m1", "discovered"), ("m2", "discovered")]


@pytest.mark.full
def test_a_listing_that_is_refused_does_not_repeat_the_key(desk, model):
    model.key = "another"
    save(desk, "openai", baseUrl=f"{model.url}/v1", key=KEY)
    with refused("agent_not_ready", r"refused the key \(Incorrect API key provided: REDACTED\)"):
        BY_ID["openai"].models(desk.project)
