"""What to say of a name that the index does not have."""

from collections.abc import Iterable
from difflib import get_close_matches


def for_unknown(name: str, known: Iterable[str], listing_tool: str) -> str:
    by_lower = {one.lower(): one for one in known}
    near = [by_lower[one] for one in get_close_matches(name[:100].lower(), by_lower, cutoff=0.7)]
    return f"Did you mean {' or '.join(near)}?" if near else f"Search with {listing_tool}."
