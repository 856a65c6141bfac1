"""Finds the path templates, such as `/users/{id}`, that the end of a concrete address fits."""

import re
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar
from urllib.parse import unquote

T = TypeVar("T")
Segments = tuple[str, ...]

_ORIGIN = re.compile(r"(?:([a-z][a-z\d+.-]*):)?//(?:[^/?#]*@)?([^/?#]*)", re.IGNORECASE)
_LOOPBACK = re.compile(r"^(?:(?:[\w.-]+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])(?=:|$)")
_PLACEHOLDER = re.compile(r"\$?\{[^{}]*\}|^:\w+$")
_MOUNT_POINT = re.compile(r"(?:[\w-]+[-_])?api|v\d[\w.]*|rest|backend", re.IGNORECASE)


class Address(NamedTuple):
    origin: str
    """In lower case, without a login. Empty for a bare path."""
    segments: Segments

    @property
    def host(self) -> str:
        """With its port. The names of this machine count as one."""
        return _LOOPBACK.sub("localhost", self.origin.partition("//")[2])

    @property
    def is_local(self) -> bool:
        return not self.origin or self.host.partition(":")[0] == "localhost"


def split(url: str) -> Address:
    url, origin = url.strip(), ""
    if found := _ORIGIN.match(url):
        url, origin = url[found.end() :], f"{found[1] or 'https'}://{found[2]}".lower()
    path = url.partition("#")[0].partition("?")[0]
    return Address(origin, tuple(unquote(part) for part in path.split("/") if part not in ("", ".")))


def is_mount_point(prefix: Segments) -> bool:
    """Like `/api/v1`: what a dev server's proxy or a client's base address puts in front of a path."""
    return all(map(_MOUNT_POINT.fullmatch, prefix))


class Fit(NamedTuple, Generic[T]):
    value: T
    prefix: Segments
    """What the address has in front of the template."""
    literal: float
    """How many of the template's segments are spelled out. One like `{name}.csv` counts half."""


class Templates(Generic[T]):
    """A tree of segments, read from the last, so that a lookup does not depend on how many there are."""

    def __init__(self) -> None:
        self._values: list[T] = []
        self._literal: dict[str, Templates[T]] = {}
        self._variable: dict[tuple[str, str], Templates[T]] = {}
        """By the text before the first placeholder and after the last."""

    def add(self, template: Segments, value: T) -> None:
        node = self
        for segment in reversed(template):
            if len(around := _PLACEHOLDER.split(segment)) == 1:
                node = node._literal.get(segment) or node._literal.setdefault(segment, Templates())
            else:
                node = node._variable.setdefault((around[0], around[-1]), Templates())
        node._values.append(value)

    def fits(self, segments: Segments) -> Iterator[Fit[T]]:
        pending = [(self, segments, 0.0)]
        for node, rest, literal in pending:
            # A template that spells nothing out would fit the end of any address.
            if literal or not rest:
                yield from (Fit(value, rest, literal) for value in node._values)
            if rest:
                last, before = rest[-1], rest[:-1]
                if last in node._literal:
                    pending.append((node._literal[last], before, literal + 1))
                pending += [
                    (inner, before, literal + (0.5 if head or tail else 0))
                    for (head, tail), inner in node._variable.items()
                    if last.startswith(head) and last.endswith(tail) and len(last) > len(head + tail)
                ]
