"""The scripted model's events are what the official SDKs' types say that a service sends."""

import pytest

from tests.agents.model import Call, Reply


@pytest.mark.full
def test_each_stream_passes_its_sdks_strict_validation(model):
    import anthropic
    import openai

    model.otherwise = Reply(["a", "b"], [Call("tool", {"x": 1})], thinking="Hmm")
    options = {"base_url": model.url, "api_key": "key", "_strict_response_validation": True}
    asked, said = (
        {"model": "m1", "tools": [{"name": "tool"}], "stream": True},
        [{"role": "user", "content": "Hi"}],
    )
    with anthropic.Anthropic(**options) as claude, openai.OpenAI(**options) as gpt:
        assert list(claude.messages.create(messages=said, max_tokens=9, **asked))[-1].type == "message_stop"
        assert list(gpt.responses.create(input=said, **asked))[-1].type == "response.completed"
        assert list(gpt.chat.completions.create(messages=said, **asked))[-1].usage.completion_tokens == 13
