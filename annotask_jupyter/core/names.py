"""Names that users give to things that become a folder, a file or an argument."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator

MAX_NAME_BYTES = 200
_UNSAFE = re.compile(r"[/\\\x00-\x1f\x7f-\x9f\u2028\u2029]|\.\.|^[-.]")


def safe_name(text: str) -> str:
    name = unicodedata.normalize("NFC", text.strip(" "))
    if not name or len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"must be 1 to {MAX_NAME_BYTES} bytes long")
    if _UNSAFE.search(name):
        raise ValueError("may not start with - or a dot, or hold a slash, two dots or a control character")
    return name


Name = Annotated[str, AfterValidator(safe_name)]
