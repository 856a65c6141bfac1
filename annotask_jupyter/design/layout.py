"""Where the blocks of a sketch lie, in the words that a person would use."""

from dataclasses import dataclass
from math import hypot
from typing import NamedTuple

from annotask_jupyter.core.jsonio import Json

_ALIGNED_PX = 4
_FULL_WIDTH = 0.95
_MAX_RELATIONS = 3
_FIRST_REACH_PX = 300
_LABEL_CHARACTERS = 40
_CHILDLESS = {
    "audio",
    "canvas",
    "hr",
    "iframe",
    "img",
    "input",
    "picture",
    "select",
    "svg",
    "textarea",
    "video",
}


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def of(cls, rect: Json) -> "Box":
        return cls(rect["x"], rect["y"], rect["width"], rect["height"])

    def gap(self, other: "Box") -> float:
        x, y, width, height = self
        left, top, other_width, other_height = other
        return hypot(
            max(left - x - width, x - left - other_width, 0),
            max(top - y - height, y - top - other_height, 0),
        )

    def holds(self, other: "Box") -> bool:
        """It is the larger, and the other's centre is in it."""
        return (
            self.x <= other.x + other.width / 2 <= self.x + self.width
            and self.y <= other.y + other.height / 2 <= self.y + self.height
            and self.width * self.height > other.width * other.height
        )

    def side_of(self, other: "Box") -> str:
        """Boxes that share over half of the shorter one's height are in one row."""
        x, y, width, height = self
        left, top, other_width, other_height = other
        if min(y + height, top + other_height) - max(y, top) > min(height, other_height) / 2:
            if min(x + width, left + other_width) - max(x, left) > min(width, other_width) / 2:
                return "over"
            return "left of" if x + width / 2 < left + other_width / 2 else "right of"
        return "above" if y + height / 2 < top + other_height / 2 else "below"


@dataclass(eq=False, slots=True)
class Shape:
    block: Json
    label: str
    now: Box
    was: Box | None
    """None for a block that was added."""

    @classmethod
    def of(cls, block: Json) -> "Shape":
        is_original = block["kind"] == "captured" and not block.get("duplicateOf")
        was = Box.of(block["originalRect"]) if is_original else None
        return cls(block, _label(block), Box.of(block["rect"]), was)

    def holds(self, box: Box) -> bool:
        """What lies on a picture or a field cannot be written inside it."""
        element = self.block.get("anchor") or self.block.get("component") or {}
        return self.now.holds(box) and element.get("tag") not in _CHILDLESS


def _label(block: Json) -> str:
    if block["kind"] == "palette":
        return str(block["component"].get("componentName") or block["component"]["tag"])
    if block["kind"] == "placeholder":
        return _quoted(block["label"])
    anchor = block["anchor"]
    name = str(anchor.get("sourceTag") or anchor.get("tag") or anchor.get("component") or "block")
    if classes := (anchor.get("cssClass") or "").split():
        name += f".{classes[0]}"
    text = anchor.get("words", (anchor.get("fingerprint") or {}).get("textHead")) or ""
    return f"{name} {_quoted(text)}" if text.strip() else name


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"“{line[:_LABEL_CHARACTERS].rstrip()}…”" if len(line) > _LABEL_CHARACTERS else f"“{line}”"


def nearest(box: Box, shapes: list[Shape], count: int) -> list[Shape]:
    """The nearest first. Of several that it touches, the smallest comes first."""
    reach = _FIRST_REACH_PX
    while True:
        # Comparing is far quicker than measuring, and on a long page most blocks are far above or below.
        top, bottom = box.y - reach, box.y + box.height + reach
        band = [one for one in shapes if (now := one.now).y <= bottom and now.y + now.height >= top]
        gaps = {one: box.gap(one.now) for one in band}
        found = sorted(band, key=lambda one: (gaps[one], one.now.width * one.now.height))[:count]
        if len(band) == len(shapes) or (len(found) == count and gaps[found[-1]] <= reach):
            return found
        reach *= 4


def relations(shape: Shape, neighbours: list[Shape], page_width: float) -> list[str]:
    """What changed in how it lies among `neighbours`, the nearest first; failing that, what it is next to."""
    now, was, found = shape.now, shape.was, []
    for other in neighbours:
        if was and other.was and (side := now.side_of(other.now)) != (old := was.side_of(other.was)):
            found.append(f"now {_place(now, other)} (was {old} it)" if side != "over" else _place(now, other))
            if len(found) == _MAX_RELATIONS - 1:
                break
    if not found and neighbours:
        found.append(_place(now, neighbours[0]))
    if now.width >= page_width * _FULL_WIDTH > (was.width if was else 0):
        found.append("as wide as the page")
    elif not was or abs(now.x - was.x) > _ALIGNED_PX:
        # An addition further down lines up with this one, and not the other way round.
        settled = (one for one in neighbours if one.was or one.now.y < now.y)
        aligned = next((one for one in settled if abs(one.now.x - now.x) <= _ALIGNED_PX), None)
        found += [f"left edge in line with {aligned.label}"] if aligned else []
    return found


def _place(box: Box, other: Shape) -> str:
    side = box.side_of(other.now)
    return f"{'inside' if side == 'over' and other.holds(box) else side} {other.label}"
