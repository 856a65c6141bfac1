"""Judges whether a page has its blocks where a sketch put them."""

from math import hypot

from pydantic import Field

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.design import directions
from annotask_jupyter.design.layout import Box, Shape
from annotask_jupyter.design.wireframe_model import BlockRect, Lookalikes, WireframeCanvas

# A page flows, so it cannot match a sketch to the pixel.
_SLACK_PX = 8
_SLACK_SHARE = 0.25
"""Of the change that was asked for."""
_NOT_FOUND = "It could not be told from the page's other elements."


class BlockSeen(Model):
    """What a page shows of one block."""

    rect: BlockRect | None = None
    """Where it is, if just one element fits. For an added block, an element that has its text."""
    lookalikes: Lookalikes


class JudgeSketch(Model):
    canvas: WireframeCanvas
    seen: dict[str, BlockSeen]
    """By block id."""


class DirectionJudged(Model):
    label: str
    holds: bool | None = None
    """Null when the page cannot tell."""
    detail: str | None = None


class SketchJudged(Model):
    parts: list[DirectionJudged] = Field(description="One for each direction.")


Judgement = tuple[bool | None, str | None]


def _is_near(found: float, wanted: float, was: float) -> bool:
    slack = max(_SLACK_PX, abs(wanted - was) * _SLACK_SHARE)
    return abs(found - wanted) <= slack and abs(found - wanted) < abs(found - was)


def _span(was: Box, now: Box) -> tuple[float, float]:
    return min(was.y, now.y), max(was.y + was.height, now.y + now.height)


class _Page:
    def __init__(self, canvas: Json, seen: dict[str, BlockSeen]) -> None:
        self.shapes = {block["id"]: Shape.of(block) for block in canvas["blocks"]}
        self._seen = seen
        self._boxes = {
            shape: Box.of(rect.model_dump())
            for key, shape in self.shapes.items()
            if key in seen and (rect := seen[key].rect)
        }
        self._landmarks = [one for one in self._boxes if one.was and not one.block.get("deleted")]
        standing = (one for one in self.shapes.values() if not one.block.get("deleted"))
        self._spans = [(*_span(one.was, one.now), one, one.was) for one in standing if one.was]

    def judge(self, direction: Json) -> Judgement:
        shape, op = self.shapes[direction["blockId"]], direction["op"]
        if op == "note":
            return None, "Only you can judge a note."
        if not self._landmarks:
            return None, "None of the sketch's blocks is on the page."
        if op == "delete":
            return self._deleted(shape)
        if op == "add":
            return self._copied(shape) if shape.block["kind"] == "captured" else self._added(shape)
        if not (box := self._boxes.get(shape)) or not shape.was:
            return None, _NOT_FOUND
        fault = None
        if op == "move":
            passed = self._passed(shape, shape.was)
            if passed and not any(other in self._boxes for other in passed):
                return None, "The blocks that it should pass were not found."
            fault = self._out_of_order(box, passed) if passed else _too_far(shape.now, shape.was, box)
        fault = fault or _missized(shape.now, shape.was, box, direction["measured"])
        return not fault, fault

    def _counts(self, shape: Shape) -> tuple[Lookalikes, Lookalikes] | None:
        """As it was captured, and now."""
        before, seen = shape.block["anchor"].get("lookalikes"), self._seen.get(shape.block["id"])
        return (Lookalikes(**before), seen.lookalikes) if before and seen else None

    def _deleted(self, shape: Shape) -> Judgement:
        if not (counts := self._counts(shape)):
            return None, _NOT_FOUND
        before, now = counts
        if now.same >= before.same:
            return False, "It is still on the page."
        return (True, None) if now.similar < before.similar else (None, "It may only have other text now.")

    def _copied(self, shape: Shape) -> Judgement:
        if not (counts := self._counts(shape)):
            return None, _NOT_FOUND
        before, now = counts
        if now.same > before.same or now.similar > before.similar:
            return True, None
        # A copy with other text may have taken the place of a deleted one in the count.
        is_masked = any(one.block.get("deleted") for one in self.shapes.values())
        return None if is_masked else False, "The page has no more of these than before."

    def _added(self, shape: Shape) -> Judgement:
        if not (seen := self._seen.get(shape.block["id"])):
            return None, "It has no text to look for."
        if not seen.lookalikes.same:
            return False, "The page does not have its text."
        box = self._boxes.get(shape)
        old = [self._boxes[one] for one in self._landmarks if not one.block.get("shell")]
        if not box or any(one == box or one.holds(box) for one in old):
            return None, "The page has its text, but may have had it before."
        near = min(self._landmarks, key=lambda one: shape.now.gap(one.now))
        if (side := shape.now.side_of(near.now)) not in ("over", box.side_of(self._boxes[near])):
            return False, f"It is on the page, but not {side} {near.label}."
        return True, None

    def _passed(self, shape: Shape, was: Box) -> dict[Shape, str]:
        """The blocks of which the sketch has it on another side, and that side."""
        top, bottom = _span(was, shape.now)
        sides = (
            (one, was.side_of(old), shape.now.side_of(one.now))
            for start, end, one, old in self._spans
            if start <= bottom and end >= top  # on a long page, most stay wholly above or below
        )
        return {one: new for one, old, new in sides if old != new and "over" not in (old, new)}

    def _out_of_order(self, box: Box, passed: dict[Shape, str]) -> str | None:
        for other, side in passed.items():
            if other in self._boxes and box.side_of(self._boxes[other]) != side:
                return f"It is not {side} {other.label}."
        return None


def _too_far(wanted: Box, was: Box, box: Box) -> str | None:
    off, way = (hypot(one.x - wanted.x, one.y - wanted.y) for one in (box, was))
    return None if _is_near(off, 0, way) else f"It is {round(off)} px from where the sketch has it."


def _missized(wanted: Box, was: Box, box: Box, measured: Json) -> str | None:
    for side, share, word in (("width", "wPct", "wide"), ("height", "hPct", "high")):
        found, asked, old = (getattr(one, side) for one in (box, wanted, was))
        if abs(measured.get(share, 100) - 100) > 2 and not _is_near(found, asked, old):
            return f"It is {round(found)} px {word}, not {round(asked)}."
    return None


@operation("wireframes.judge", access="user", route=Route("POST", "wireframe/judgement"))
def judge_sketch(call: Call, args: JudgeSketch) -> SketchJudged:
    """Which of a sketch's directions a page follows, from where its blocks were seen. Nothing is stored."""
    canvas = args.canvas.model_dump(exclude_none=True)
    page, parts = _Page(canvas, args.seen), []
    for direction in directions.of(canvas):
        holds, detail = page.judge(direction)
        label = f"{direction['number']}. {direction['description']}"
        parts.append(DirectionJudged(label=label, holds=holds, detail=detail))
    return SketchJudged(parts=parts)
