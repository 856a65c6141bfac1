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
_NEIGHBOURS = 12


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


def _is_copy(shape: Shape | None) -> bool:
    return bool(shape and shape.block["kind"] == "captured" and shape.block.get("duplicateOf"))


def _shift(shape: Shape | None) -> tuple[float, float]:
    return (shape.now.x - shape.was.x, shape.now.y - shape.was.y) if shape and shape.was else (0, 0)


def _percent(new: float, old: float) -> int:
    return round(100 * new / max(old, 1))


class _Sketch:
    def __init__(self, canvas: Json) -> None:
        self.shapes = {block["id"]: Shape.of(block) for block in canvas["blocks"]}
        self._page_width = canvas["viewport"]["docWidth"]
        self._standing = [shape for shape in self.shapes.values() if not shape.block.get("deleted")]
        self._anchors = [shape for shape in self._standing if shape.was and shape.block["anchor"]["file"]]
        self._on_line: defaultdict[tuple[str, float], list[Shape]] = defaultdict(list)
        self._parts: defaultdict[Shape, list[Shape]] = defaultdict(list)
        for shape in sorted(self.shapes.values(), key=lambda one: _reading_order(one.was)):
            if shape.was and (anchor := shape.block["anchor"])["file"]:
                self._on_line[anchor["file"], anchor["line"]].append(shape)
            if parent := self._parent(shape):
                self._parts[parent].append(shape)
        copies = [shape for shape in self.shapes.values() if _is_copy(shape)]
        for copy in [one for one in copies if not _is_copy(self._parent(one))]:
            self._expect_parts(copy)

    def _parent(self, shape: Shape) -> Shape | None:
        return self.shapes.get(shape.block.get("parentId"))

    def _family(self, shape: Shape) -> set[Shape]:
        """Itself and all its parts."""
        found, waiting = {shape}, [shape]
        while waiting:
            parts = [part for part in self._parts[waiting.pop()] if part not in found]
            found.update(parts)
            waiting += parts
        return found

    def _expect_parts(self, copy: Shape) -> None:
        """The parts of a copied container come with it, so only a change to one is a direction."""
        source = Box.of(copy.block["originalRect"])
        for part in filter(_is_copy, self._family(copy) - {copy}):
            x, y, width, height = Box.of(part.block["originalRect"])
            part.was = Box(x + copy.now.x - source.x, y + copy.now.y - source.y, width, height)
            part.label = f"the copy of {part.label}"

    def operation(self, shape: Shape) -> str | None:
        parent, has_note = self._parent(shape), bool((shape.block.get("note") or "").strip())
        if shape.block.get("deleted"):
            goes_with_parent = parent and parent.block.get("deleted") and not has_note
            return "delete" if shape.was and not goes_with_parent else None
        if not shape.was:
            return "add"
        (dx, dy), (parent_dx, parent_dy) = _shift(shape), _shift(parent)
        if abs(dx) + abs(dy) > _MOVE_PX and max(abs(dx - parent_dx), abs(dy - parent_dy)) > _WITH_PARENT_PX:
            return "move"
        return "resize" if _is_resized(shape.was, shape.now) else "note" if has_note else None

    def _neighbours(self, shape: Shape) -> list[Shape]:
        """Its own parts and its containers say nothing about its place."""
        family, inner = self._family(shape), shape
        while (parent := self._parent(inner)) and parent not in family:
            family.add(inner := parent)
        return nearest(shape.now, [one for one in self._standing if one not in family], _NEIGHBOURS)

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
            "description": _sentence(shape, op, measured | (added or {}), note),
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
                "used_at": anchor.get("used_at"),
            }
        )

    def _measure(self, shape: Shape, op: str) -> Json:
        was, now = shape.was, shape.now
        measured: Json = {"before": was._asdict()} if was else {}
        if op in ("delete", "note"):
            return measured
        measured |= {
            "after": now._asdict(),
            "relations": relations(shape, self._neighbours(shape), self._page_width),
        }
        if was and op == "move":
            measured |= {"dx": round(now.x - was.x), "dy": round(now.y - was.y)}
        if was and _is_resized(was, now):
            measured |= {"wPct": _percent(now.width, was.width), "hPct": _percent(now.height, was.height)}
        return measured

    def _addition(self, shape: Shape) -> tuple[Shape | None, Json]:
        """The block whose source it goes beside or in, and what to put there."""
        block = shape.block
        if _is_copy(shape):
            target = self.shapes.get(block["duplicateOf"])
            copied = {part.block.get("duplicateOf") for part in self._parts[shape]}
            parts = self._parts[target] if target and block.get("shell") else []
            left_out = [part.label for part in parts if part.was and part.block["id"] not in copied]
            what = {"kind": "duplicate", "label": shape.label, "without": left_out}
        else:
            target = next(iter(nearest(shape.now, self._anchors, 1)), None)
            if target and target.holds(shape.now):
                # Between the parts of a split container, a part tells the place better than the whole.
                parts = [one for one in self._anchors if self._parent(one) is target]
                target = next(iter(nearest(shape.now, parts, 1)), target)
            what = (
                {**block["component"], "kind": "component", "componentName": shape.label}
                if block["kind"] == "palette"
                else {"kind": "placeholder", "label": block["label"]}
            )
        if not target or (target.holds(shape.now) and not _is_copy(shape)):
            position = "append"
        else:
            position = "before" if shape.now.side_of(target.now) in ("above", "left of") else "after"
        return target, _present(
            what | {"position": position, "md": block.get("md"), "data": block.get("data")}
        )


def _sentence(shape: Shape, op: str, details: Json, note: str) -> str:
    note = " ".join(note.split())
    if op == "note":
        return f"On {shape.label}: {note}"
    facts = list(details.get("relations", []))
    if op == "add":
        kind = {"captured": "a copy of ", "placeholder": "a section for "}.get(shape.block["kind"], "")
        start = f"Add {kind}{shape.label}"
        facts += [f"without {label}" for label in details.get("without", [])]
    elif op == "move":
        steps = ((details["dx"], "left", "right"), (details["dy"], "up", "down"))
        ways = [f"{abs(by)} px {back if by < 0 else on}" for by, back, on in steps if by]
        start = f"Move {shape.label} {' and '.join(ways)}"
    else:
        start = f"{op.capitalize()} {shape.label}"
    sizes = [(details.get("wPct", 100), "width"), (details.get("hPct", 100), "height")]
    if resized := [f"{share}% of its {side}" for share, side in sizes if share != 100]:
        facts.insert(0, " and ".join(resized))
    return f"{start}{': ' if facts else ''}{'; '.join(facts)}.{f' Note: {note}' if note else ''}"
