"""Time zones, as requests name them."""

from zoneinfo import ZoneInfo

from annotask_jupyter.core.errors import AnnotaskError


def zone_named(name: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError):
        message = f"timeZone: {name!r} is not the name of a time zone, such as Europe/Paris"
        raise AnnotaskError("validation_failed", message) from None
