import pytest

from annotask_jupyter.core.redaction import held_back, redact_source, redact_text, secrets_in

BODY = "a1B2c3D4" * 4
SECRETS = [
    ("use {} now", f"sk-ant-{BODY}"),
    ("({})", f"ghp_{BODY}"),
    ("id {}.", "AKIA" + "A1" * 8),
    ("postgres://me:{}@db/x", "hunter2"),
    ('curl -H "Authorization: Bearer {}"', BODY),
    ("DB_PASSWORD={}\nDEBUG=1", "correct-horse"),
    ('{{"apiKey": "{}"}}', BODY),
    ("http://localhost:8888/?token={}", BODY),
    ("{}\nafter", f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----"),
    ("the key is {}!", "our own phrase"),
]


@pytest.mark.parametrize(("around", "secret"), SECRETS)
def test_a_secret_is_removed_from_whole_text_and_at_each_point_of_a_stream(around, secret):
    text, known = around.format(secret), ["our own phrase"]
    assert redact_text(text, known) == around.format("REDACTED")
    for end in range(len(text)):
        shown = redact_text(text[: end - held_back(text[:end], known)], known)
        assert not any(part in shown for part in (BODY[:4], "A1A1", "hunt", "corr", "our own"))


@pytest.mark.parametrize(
    "text",
    [
        "token = request.headers.get('token')",
        "password: str = Field(min_length=8)",
        'SECRET_KEY=os.environ["SECRET_KEY"]',
        "API_KEY=${API_KEY}",
        "task-1767366000000-ab12c at 3f2a9c1d4e5b6a7c8d9e0f1a2b3c4d5e6f7a8b9c",
        '<div class="sk-fading-circle-container-large">',
        "http://localhost:5173/@vite/client",
        "Done. 日本語",
    ],
)
def test_ordinary_text_and_code_stay_as_they_are(text):
    assert redact_text(text, ["1", "true"]) == text
    assert held_back(f"{text} Hello") == 0


def test_variables_named_like_secrets_give_their_values():
    assert secrets_in({"OPENAI_API_KEY": "a", "gh_token": "b", "PATH": "c", "KEYBOARD": "d"}) == ("a", "b")


@pytest.mark.parametrize(
    "code",
    [
        'url = f"postgresql://{user}:{password}@{host}/db"',
        "url: postgres://app:${DB_PASSWORD}@db/app",
        '<input type="password" value="{{ form.password }}">',
        'password: "${DB_PASSWORD}"',
        "token = next(tokens)",
    ],
)
def test_a_placeholder_in_source_is_no_secret(code):
    assert redact_source(code) == code
    assert "hunter" not in redact_source('password = "{hunter}2"; url = "x://a:{hunter}2@b"')
