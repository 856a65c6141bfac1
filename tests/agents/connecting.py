"""Points a project at the scripted model."""

KEY = "scripted-key-5f0c2a9e71d4"


def connect(user, model, provider="openai-compatible", **settings):
    """`user` is the reviewer's HTTP client for the project. `settings` are further agent settings."""
    base_url = model.url if provider == "anthropic" else f"{model.url}/v1"
    user.put(f"agent/connections/{provider}", json={"baseUrl": base_url, "key": KEY}).raise_for_status()
    changes = {"providerId": provider, "models": {provider: "m1"}} | settings
    user.patch("agent/settings", json={"changes": changes}).raise_for_status()
