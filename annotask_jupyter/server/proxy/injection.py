"""Puts our scripts first in a page's head while the page streams past."""

import html
import re
import zlib
from collections.abc import AsyncIterator

from annotask_jupyter.server.proxy.policy import BridgeSource, admit_bridge

MAX_PROLOGUE_BYTES = 64 * 1024

# Atomic groups: before Python 3.11.5, `(...)*+` keeps what its last, failed turn had taken.
_ATTRIBUTES = rb"""(?>(?:[^>"']|"[^"]*"|'[^']*')*)"""
# What may come before the script. Put before the doctype, it would throw the page into quirks mode.
_PROLOGUE = re.compile(
    rb"(?>(?:\xef\xbb\xbf|\s|<!--.*?-->|<!doctype[^>]*>|<\?[^>]*>|<html(?=[\s>])%b>)*)"
    rb"(?P<head><head(?=[\s>])%b>)?" % (_ATTRIBUTES, _ATTRIBUTES),
    re.IGNORECASE | re.DOTALL,
)
_UNFINISHED = re.compile(rb"\xef\xbb?\Z|<?\Z|<[!?]|<h(?:tml\s|ead\s|[a-z]{0,3}\Z)", re.IGNORECASE)
_META_POLICY = re.compile(rb"""<meta\s[^<>]*http-equiv=["']?content-security-policy[^<>]*>""", re.IGNORECASE)
_CONTENT = re.compile(rb"""(?<=\scontent=)(["'])(.*?)\1""", re.IGNORECASE | re.DOTALL)


def script_tag(name: str, **data: str) -> str:
    attributes = (f' data-{key.replace("_", "-")}="{html.escape(value)}"' for key, value in data.items())
    return f'<script src="{html.escape(name)}"{"".join(attributes)}></script>'


async def inject(
    chunks: AsyncIterator[bytes], scripts: str, bridge: BridgeSource, policies: str
) -> AsyncIterator[bytes]:
    """Only the bytes before the script's place are ever held back, and they show nothing."""
    start = b""
    async for chunk in chunks:
        start += chunk
        prologue = _prologue(start)
        if (
            prologue["head"]
            or not _UNFINISHED.match(start, prologue.end())
            or len(start) > MAX_PROLOGUE_BYTES
        ):
            break
    if start:
        place = _prologue(start).end()
        rest = _META_POLICY.sub(lambda meta: _loosen(meta[0], bridge), start[place:])
        if bridge.nonce in policies or bridge.nonce.encode() in rest:
            scripts = scripts.replace("></script>", f' nonce="{bridge.nonce}"></script>')
        yield start[:place] + scripts.encode("ascii", "xmlcharrefreplace") + rest
    async for chunk in chunks:
        yield chunk


async def decompress(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """For an app that compresses its pages although it was asked not to."""
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
    async for chunk in chunks:
        while plain := stream.decompress(chunk, 1 << 20):
            yield plain
            chunk = stream.unconsumed_tail


def _prologue(start: bytes) -> re.Match[bytes]:
    found = _PROLOGUE.match(start)
    assert found  # The pattern matches the empty string too.
    return found


def _loosen(meta: bytes, bridge: BridgeSource) -> bytes:
    def content(found: re.Match[bytes]) -> bytes:
        policy = admit_bridge(html.unescape(found[2].decode("latin-1")), bridge)
        return b'"%b"' % html.escape(policy).encode("latin-1", "xmlcharrefreplace")

    return _CONTENT.sub(content, meta)
