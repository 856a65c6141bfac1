"""Turns the difference between a sketch and its page into numbered directions."""

from collections import defaultdict

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.design.layout import Box, Shape, nearest, relations

TYPE = "wireframe_direction"
# Less than these is a slip of the hand.
_MOVE_PX = 8
_RESIZE_PX = 4
_RESIZE_SHARE = 0.02
_WITH_PARENT_PX = 2


def of(canvas: Json) -> list[Json]:
    """At most one for each block, from top to bottom."""
    sketch = _Sketch(canvas)
    changed = [(shape, op) for shape in sketch.shapes.values() if (op := sketch.operation(shape))]
    changed.sort(key=lambda pair: _reading_order(pair[0].was if pair[1] == "delete" else pair[0].now))
    return [sketch.direction(shape, op, number) for number, (shape, op) in enumerate(changed, 1)]


def _reading_order(box: Box | None) -> tuple[float, float]:
    return (box.y, box.x) if box else (0, 0)


def _present(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}


def _is_resized(was: Box, now: Box) -> bool:
    sides = ((was.width, now.width), (was.height, now.height))
    return any(abs(new - old) > max(_RESIZE_PX, old * _RESIZE_SHARE) for old, new in sides)


def _percent(new: float, old: float) -> int:
    return round(100 * new / max(old, 1))


class _Sketch:
    def __init__(self, canvas: Json) -> None:
        self.shapes = {block["id"]: Shape.of(block) for block in canvas["blocks"]}
        self._page_width = canvas["viewport"]["docWidth"]
        self._ancestors = {shape: self._chain(shape) for shape in self.shapes.values()}
        self._standing = [
            shape
            for shape, above in self._ancestors.items()
            if not any(one.block.get("deleted") for one in (shape, *above))
        ]
        self._is_standing = set(self._standing)
        self._anchors = [shape for shape in self._standing if shape.was and shape.block["anchor"]["file"]]
        self._on_line: defaultdict[tuple[str, float], list[Shape]] = defaultdict(list)
        for shape in sorted(self.shapes.values(), key=lambda one: _reading_order(one.was)):
            if shape.was and (anchor := shape.block["anchor"])["file"]:
                self._on_line[anchor["file"], anchor["line"]].append(shape)

    def _chain(self, shape: Shape) -> list[Shape]:
        """Its parent first."""
        chain: dict[Shape, None] = {shape: None}
        while (parent := self.shapes.get(shape.block.get("parentId"))) and parent not in chain:
            chain[shape := parent] = None
        return list(chain)[1:]

    def _shift(self, shape: Shape) -> tuple[float, float]:
        return (shape.now.x - shape.was.x, shape.now.y - shape.was.y) if shape.was else (0, 0)

    def operation(self, shape: Shape) -> str | None:
        above = self._ancestors[shape]
        if shape not in self._is_standing:
            goes_with_parent = bool(above) and above[0] not in self._is_standing
            return "delete" if shape.was and not goes_with_parent else None
        if not shape.was:
            # The parts of a copied container come with it.
            return (
                "add"
                if not above or above[0].was or shape.block["kind"] != "captured"
                else self._noted(shape)
            )
        (dx, dy), (parent_dx, parent_dy) = self._shift(shape), self._shift(above[0]) if above else (0, 0)
        goes_with_parent = max(abs(dx - parent_dx), abs(dy - parent_dy)) <= _WITH_PARENT_PX
        if abs(dx) + abs(dy) > _MOVE_PX and not goes_with_parent:
            return "move"
        return "resize" if _is_resized(shape.was, shape.now) else self._noted(shape)

    def _noted(self, shape: Shape) -> str | None:
        return "note" if (shape.block.get("note") or "").strip() else None

    def direction(self, shape: Shape, op: str, number: int) -> Json:
        block, own = shape.block, shape.block.get("anchor") or {}
        target, added = self._addition(shape) if op == "add" else (shape, None)
        anchor = (target.block.get("anchor") if target else None) or own
        sharing = self._on_line.get((anchor.get("file", ""), anchor.get("line", 0)), [])
        measured, note = self._measure(shape, op), (block.get("note") or "").strip()
        return {
            "id": f"wd-{block['id']}-{op}",
            "type": TYPE,
            "number": number,
            "blockId": block["id"],
            "op": op,
            "description": _sentence(shape, op, measured, note),
            "file": anchor.get("file", ""),
            "line": int(anchor.get("line", 0)),
            "section": "template",
            "block": _present(
                {"label": shape.label, "component": own.get("component"), "tag": own.get("tag")}
            ),
        } | _present(
            {
                "component": anchor.get("component"),
                "mfe": anchor.get("mfe"),
                "measured": measured,
                "added": added,
                "note": note,
                "sharedAnchor": {"ordinal": sharing.index(target) + 1, "of": len(sharing)}
                if len(sharing) > 1 and target in sharing
                else None,
                "fingerprint": anchor.get("fingerprint"),
            }
        )

    def _measure(self, shape: Shape, op: str) -> Json:
        was, now = shape.was, shape.now
        measured: Json = {"before": was._asdict()} if was else {}
        if op in ("delete", "note"):
            return measured
        # Its own parts and its containers go where it goes, so they say nothing about its place.
        family = set(self._ancestors[shape])
        neighbours = [
            one for one in self._standing if one not in family and shape not in self._ancestors[one]
        ]
        measured |= {"after": now._asdict(), "relations": relations(shape, neighbours, self._page_width)}
        if was and op == "move":
            measured |= {"dx": round(now.x - was.x), "dy": round(now.y - was.y)}
        if was and _is_resized(was, now):
            measured |= {"wPct": _percent(now.width, was.width), "hPct": _percent(now.height, was.height)}
        return measured

    def _addition(self, shape: Shape) -> tuple[Shape | None, Json]:
        """The block whose source it goes beside or in, and what to put there."""
        block = shape.block
        if block["kind"] == "captured":
            target, what = self.shapes.get(block["duplicateOf"]), {"kind": "duplicate", "label": shape.label}
        else:
            target = nearest(shape.now, self._anchors)
            if target and target.now.holds(shape.now):
                # Between the parts of a split container, a part tells the place better than the whole.
                parts = [one for one in self._anchors if target in self._ancestors[one][:1]]
                target = nearest(shape.now, parts) or target
            what = (
                {**block["component"], "kind": "component", "componentName": shape.label}
                if block["kind"] == "palette"
                else {"kind": "placeholder", "label": block["label"]}
            )
        if not target or (target.now.holds(shape.now) and block["kind"] != "captured"):
            position = "append"
        else:
            position = "before" if shape.now.side_of(target.now) in ("above", "left of") else "after"
        return target, _present(
            what | {"position": position, "md": block.get("md"), "data": block.get("data")}
        )


def _sentence(shape: Shape, op: str, measured: Json, note: str) -> str:
    note = " ".join(note.split())
    if op == "note":
        return f"On {shape.label}: {note}"
    facts = list(measured.get("relations", []))
    if op == "add":
        kind = {"captured": "a copy of ", "placeholder": "a section for "}.get(shape.block["kind"], "")
        start = f"Add {kind}{shape.label}"
    elif op == "move":
        steps = ((measured["dx"], "left", "right"), (measured["dy"], "up", "down"))
        ways = [f"{abs(by)} px {back if by < 0 else on}" for by, back, on in steps if by]
        start = f"Move {shape.label} {' and '.join(ways)}"
    else:
        start = f"{op.capitalize()} {shape.label}"
    sizes = [(measured.get("wPct", 100), "width"), (measured.get("hPct", 100), "height")]
    if resized := [f"{share}% of its {side}" for share, side in sizes if share != 100]:
        facts.insert(0, " and ".join(resized))
    return f"{start}{': ' if facts else ''}{'; '.join(facts)}.{f' Note: {note}' if note else ''}"
