"""Takes secrets out of what is about to be stored."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import unquote_plus

REDACTED = "REDACTED"
_SECRET_NAME = re.compile(
    r"token|secret|passw|pwd|credential|signature|session|apikey|accesskey|bearer|csrf|xsrf"
    r"|(?<![a-z])(?:key|pass|auth|authorization|sig|code|sid|jwt|otp|pin|nonce|state|ticket|hmac)(?![a-z])"
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONG_RUN = re.compile(r"[A-Za-z0-9]{20,}|^eyJ[\w-]+\.|^[\w-]{32,}$")
_LOGIN = re.compile(r"(?<=//)[^/?#]*@")


def looks_secret(value: str) -> bool:
    """A long run of letters and digits. Words joined by hyphens are a name, and have one case."""
    found = _LONG_RUN.search(value)
    if not found or found[0].isalpha():
        return False
    return found[0].isalnum() or found[0] not in (found[0].lower(), found[0].upper())


def redact_path(path: str) -> str:
    return "/".join(REDACTED if looks_secret(part) else part for part in path.split("/"))


def _redact_pair(pair: str) -> str:
    name, equals, value = pair.partition("=")
    plain = unquote_plus(value if equals else name)
    is_named_secret = equals and _SECRET_NAME.search(_WORD_START.sub("_", unquote_plus(name)).lower())
    # A value can hold further values, as JSON or as another address.
    is_nested_secret = re.search(r"[=:]", plain) and _SECRET_NAME.search(plain.lower())
    if is_named_secret or is_nested_secret or looks_secret(plain) or _LOGIN.search(plain):
        return f"{name}={REDACTED}" if equals else REDACTED
    return pair


def redact_url(url: str) -> str:
    """Without its login and fragment, and with whatever is named or shaped like a secret replaced."""
    place, mark, query = url.partition("#")[0].partition("?")
    return redact_path(_LOGIN.sub("", place, 1)) + mark + "&".join(map(_redact_pair, query.split("&")))


_SHORTEST_SECRET = 8
_SECRET_VARIABLE = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$")
# The last group of each is the secret. Names alone prove little in source code, so most go by shape.
_SECRET_TEXT = re.compile(
    r"""
    (?<![\w-])(
        (?:sk-|[sr]k_(?:live|test)_|atk_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|pypi-|AIza)
            (?=[\w-]{0,80}[\dA-Z])[\w-]{20,}
        | (?:AKIA|ASIA)[A-Z\d]{16,}
        | eyJ[\w-]{8,}(?:\.[\w-]*){0,2}
    )
    | (-----BEGIN[ A-Z]{0,30}PRIVATE\ KEY-----(?s:.*?)(?:-----END[ A-Z]{0,30}PRIVATE\ KEY-----|\Z))
    | ://[^\s/:@]{0,100}:([^\s/@]{1,200})@
    | (?i:authorization)["']?\ ?[:=]\ ?["']?[A-Za-z]{3,10}\ ([\w.~+/=-]{8,})
    | (?:KEY|TOKEN|SECRET|PASSWORD|PASSWD)=["']?(?![$%{<])([^\s"'(\[]{8,}+)(?![(\[])
    | (?i:api[_-]?key|access[_-]?key|secret(?:[_-]?key)?|token|password|passwd)\\?["']?\ ?[:=]\ ?\\?["']?
        (?=[\w.~+/=!@#%^*-]{0,40}\d)([\w.~+/=!@#%^*-]{12,}+)(?![(\[])
    """,
    re.VERBOSE | re.ASCII,
)
# Scanning for these first is many times quicker, and most text has none.
_CUES = (
    *("sk-", "k_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "xox", "hf_", "npm_", "pypi-"),
    *("aiza", "akia", "asia", "eyj", "://", "authorization", "key", "token", "secret", "passw"),
)
_TAIL = 400
_PLACEHOLDER = re.compile(r"\$?\{\{? ?[A-Za-z_][\w.]* ?\}\}?")


def secrets_in(environment: Mapping[str, str]) -> tuple[str, ...]:
    """The values of the variables that are named like a secret."""
    return tuple(environment.get(name, "") for name in environment if _SECRET_VARIABLE.search(name.upper()))


def _masked(found: re.Match[str]) -> str:
    start, end = found.span(found.lastindex or 0)
    # After a semicolon, braces are ODBC's quotes.
    if _PLACEHOLDER.fullmatch(found.string, start, end) and not found[0].startswith(";"):
        return found[0]
    return found.string[found.start() : start] + REDACTED + found.string[end : found.end()]


def redact_text(text: str, secrets: Iterable[str] = ()) -> str:
    """Without the given values, and without keys, passwords and tokens in their usual forms."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, REDACTED)
    lower = text.lower()
    return _SECRET_TEXT.sub(_masked, text) if any(cue in lower for cue in _CUES) else text


# The quote that ends a label such as "Password:" starts no string.
_STRING = r"""(?:[rb]?"(?![ ,)\]}>;]|true"|false")([^"\n]+)(?=")|[rb]?'(?![ ,)\]}>;])([^'\n]+)(?='))"""
_ARGUMENT = r"(?:[^,()=]|\([^()]{0,100}\)){1,100}+,"
# In code, a name or a place in a call marks a password, however short. The last group of each is the secret.
_PASSWORD = r"""
    ://[^\s/:@"']{0,100}:(?!\d+/)([^\s"']{1,200})(?=@)
    | (?:passw(?:or)?d|pwd|secret|(?<![a-z])(?:pass|pw)
        | (?:api|secret)[_-]?key | access_key | (?:api|auth|access|refresh|private)[_-]?token
        )["']?\]?(?::\ ?str)?[ ]*[:=][ ]*STRING
    | [;?&"'\ ](?:password|pwd)=(?![{%])([^\s;&"',()]+)(?=[;&"']|\ \w+=)
    | (?:getenv|get)\(["']\w{0,40}(?:passw(?:or)?d|pwd|pass|secret|(?:api|secret)_key|token)["'],\s*STRING
    | [?&][\w-]{0,20}(?:key|token|secret)=(?![{%]|\$\{)([^\s&"'\#]+)
    | ;\ ?pwd=(\{[^}\n]*\})
    | (?: (?:auth[ ]?(?:=[ ]?\w*)?|log_?in|sign_?in|authenticate|credentials|oracle\w*\.connect)\(ARGUMENT
        | (?:connect|ftp(?:_tls)?)\(ARGUMENT ARGUMENT
        | (?:(?:set|check|make|hash|verify)_?password|generate_password_hash)\(
        | text_input\((?=[^()]{0,200}type=["']password)ARGUMENT
        )\s*STRING
    | (?:type=["']password["']|password\()[^<>()]{0,200}?(?<![:\w-])(?:default)?value=STRING
    | (?<![:\w-])(?:default)?value=STRING(?=[^<>()]{0,200}?type=["']password)
""".replace("STRING", _STRING).replace("ARGUMENT", _ARGUMENT)
_PASSWORD_CUES = re.compile(r"@|pass|pw|secret|auth|key|token|log_?in|sign_?in|credentials|connect|ftp")
_KEY_MARK = r"-----%s[ A-Z]{0,30}PRIVATE KEY-----"
_KEY_IN_SOURCE = re.compile(
    rf"{_KEY_MARK % 'BEGIN'}(?:(?s:.{{0,10000}}?){_KEY_MARK % 'END'}|(?:\s|\\n|[\w+/=]{{16,}})*)"
)
_LINES_IN_A_CALL, _LONGEST_LINE = 6, 4000


def _without_private_keys(code: str) -> str:
    return _KEY_IN_SOURCE.sub(lambda key: REDACTED + "\n" * key[0].count("\n"), code)


def redact_source(code: str) -> str:
    """Stricter than `redact_text`, and each line keeps its number."""
    if _PASSWORD_CUES.search(code.lower()):
        code = re.sub(_PASSWORD, _masked, _without_private_keys(code), flags=re.VERBOSE | re.IGNORECASE)
    return redact_text(code)


def redact_lines(code: str, first: int, last: int) -> list[str]:
    """Those lines of it, counted from 1. What marks a secret in them may stand outside them."""
    start = max(first - 1 - _LINES_IN_A_CALL, 0)
    lines = _without_private_keys(code).split("\n")[start : last + _LINES_IN_A_CALL]
    shown = redact_source("\n".join(line[:_LONGEST_LINE].removesuffix("\r") for line in lines))
    return shown.split("\n")[max(first - 1 - start, 0) : last - start]


def redact_json(value: Any, secrets: Sequence[str]) -> Any:
    if isinstance(value, dict):
        return {key: redact_json(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [redact_json(item, secrets) for item in value]
    return redact_text(value, secrets) if isinstance(value, str) else value


def held_back(text: str, secrets: Iterable[str] = ()) -> int:
    """How many characters at the end of a text that is still arriving could be the start of a secret."""
    tail, held = text[-_TAIL:], 0
    for secret in secrets:
        # Three characters give nothing away, and holding them would make ordinary words stutter.
        if len(secret) >= _SHORTEST_SECRET and (start := tail.find(secret[:4])) >= 0:
            starts = range(start, len(tail) - 3)
            held = max(held, next((len(tail) - at for at in starts if secret.startswith(tail[at:])), 0))
    for found in _SECRET_TEXT.finditer(f"{tail}{'A1' * 12}@"):
        start, end = found.span(found.lastindex or 0)
        if start < len(tail) < end:
            held = max(held, len(tail) - start)
    return held
