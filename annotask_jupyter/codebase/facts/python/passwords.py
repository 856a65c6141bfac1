"""Takes the passwords out of connection strings and calls, however short they are."""

import re

from annotask_jupyter.core.redaction import REDACTED, redact_text

# The last group of each is the password. No match crosses a line, so lines keep their numbers.
_PASSWORD = re.compile(
    r"""
    ://[^\s/:@"']{0,100}:(?!\d+/)([^\s"']{1,200})(?=@)
    | (?:passw(?:or)?d|pwd|secret|(?<![a-z])(?:pass|pw)
        | (?:api|secret)[_-]?key | access_key | (?:api|auth|access|refresh|private)[_-]?token
        )["']?\]?(?::\ ?str)?[ ]*[:=][ ]*
        (?:r?"([^"\n]+)(?=")|r?'([^'\n]+)(?='))
    | [;?&"'\ ](?:password|pwd)=(?![{%])([^\s;&"',()]+)(?=[;&"']|\ \w+=)
    | (?:getenv|get)\(["']\w{0,40}(?:passw(?:or)?d|pwd|pass|secret|(?:api|secret)_key|token)["'],
        [ ]*["']([^"'\n]+)
    | [?&][\w-]{0,20}(?:key|token|secret)=(?![{%])([^\s&"'\#]+)
    | ;\ ?pwd=(\{[^}\n]*\})
    | auth[ ]?(?:=[ ]?\w*)?\([ ]?[^,()\n]{1,100},[ ]?["']([^"'\n]+)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CUES = ("@", "pass", "pw", "secret", "auth", "key", "token")


def without_passwords(code: str) -> str:
    lower = code.lower()
    if any(cue in lower for cue in _CUES):
        code = _PASSWORD.sub(
            lambda found: found.string[found.start() : found.start(found.lastindex or 0)] + REDACTED, code
        )
    return redact_text(code)
