"""Sketches and session entries, as the browser would store them."""

PAGE = "page.html"


def rect(x, y, width=400, height=100):
    return {"x": x, "y": y, "width": width, "height": height}


def captured(name, was, now=None, line=1, **fields):
    anchor = {"file": PAGE, "line": line, "tag": name}
    block = {"id": name, "kind": "captured", "originalRect": was, "rect": now or was, "anchor": anchor}
    return block | {"z": 0, "createdAt": 1} | fields


def placeholder(name, at, **fields):
    return {"id": name, "kind": "placeholder", "label": name, "rect": at, "z": 1, "createdAt": 1} | fields


def canvas(*blocks, **fields):
    viewport = {"width": 1000, "height": 800, "docWidth": 1000, "docHeight": 800, "scale": 1}
    return {"capturedAt": 1, "viewport": viewport, "blocks": list(blocks)} | fields


def swapped(**fields):
    """The footer has been dragged above the header."""
    header = captured("header", rect(0, 200), line=1)
    return canvas(header, captured("footer", rect(0, 400), rect(0, 0), line=9), **fields)


def wireframe(sketch, route="/", instances=(), **fields):
    routes = [{"route": route, "instances": list(instances), "canvas": sketch}]
    return {"version": "1.0", "updatedAt": 1, "routes": routes} | fields


def entry(name, after="red", file=PAGE, **fields):
    change = {"type": "style_update", "description": f"Make it {after}", "property": "color", "after": after}
    place = {"route": "/", "anchor": {"file": file, "line": 1}}
    return (
        {"id": name, "ordinal": 1, "ts": 1, "change": change, "live": {"status": "pending"}} | place | fields
    )


def instance(name):
    anchor = {"file": PAGE, "line": 2, "position": "after"}
    return {"id": name, "kind": "html", "anchor": anchor, "inserted": {"tag": "hr"}}
