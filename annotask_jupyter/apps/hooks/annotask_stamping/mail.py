"""Keeps stamps out of the mail that an app renders from its templates."""

from __future__ import annotations

import re
from functools import wraps

from .unstamping import MARK, unstamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from . import Hook

_ABOUT_THE_BODY = "(?i)content-length|digest|md5|sha256|signature"


def patch(message: Any, hook: Hook) -> None:
    # Text passes through one of these before it is encoded.
    _unstamp_argument(message.Message, "set_payload")
    _unstamp_argument(message.MIMEPart, "set_content")


def patch_client(client: Any, hook: Hook) -> None:
    """Mail services take HTML by HTTP, and their libraries make a `Request` of one of these clients."""
    original = client.Request.__init__

    @wraps(original)
    def init(self: Any, /, *args: Any, **kwargs: Any) -> None:
        with hook:
            # A body that has been measured or signed would be refused if it changed.
            if not re.search(_ABOUT_THE_BODY, str(kwargs.get("headers"))):
                args, kwargs = _unstamped((args, kwargs))
        original(self, *args, **kwargs)

    client.Request.__init__ = init


def _unstamped(value: Any) -> Any:
    """What has no stamp stays the same object."""
    if isinstance(value, str):
        return unstamp(value)
    if isinstance(value, bytes) and MARK.encode() in value:
        return unstamp(value.decode("latin-1")).encode("latin-1")
    if type(value) not in (dict, list, tuple):
        return value
    old = list(value.items() if type(value) is dict else value)
    new = [_unstamped(item) for item in old]
    return value if all(item is old[index] for index, item in enumerate(new)) else type(value)(new)


def _unstamp_argument(owner: Any, name: str) -> None:
    original = getattr(owner, name)

    @wraps(original)
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], str):
            args = (unstamp(args[0]), *args[1:])
        return original(self, *args, **kwargs)

    setattr(owner, name, method)
