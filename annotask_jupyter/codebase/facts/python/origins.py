"""Which library a value comes from."""

from tree_sitter import Node

from annotask_jupyter.codebase.facts.python.outline import Outline, Place, dotted
from annotask_jupyter.codebase.facts.source import field, text

_MAX_STEPS = 12
_TRANSPARENT = ("await", "parenthesized_expression", "type", "subscript", "binary_operator")


def origin(outline: Outline, node: Node | None, at: Place) -> tuple[str, Node | None]:
    """A name such as `httpx.Client().get`, through aliases and variables, and the first call on the way."""
    tail, maker = "", None
    for _ in range(_MAX_STEPS):
        if not node:
            break
        name = dotted(node)
        if name and (binding := outline.binding(name, at)):
            node, at = binding.value, binding.place._replace(byte=binding.value.start_byte)
            tail = f"(){tail}" if binding.how == ":" else tail
        elif node.type == "identifier":
            return (
                (outline.imports[name] + tail, maker)
                if name in outline.imports
                else (f"?{name}{tail}", maker)
            )
        elif node.type == "attribute":
            node, tail = field(node, "object"), f".{text(field(node, 'attribute'))}{tail}"
        elif node.type == "call":
            node, tail, maker = field(node, "function"), f"(){tail}", node
        elif node.type in _TRANSPARENT:
            node = node.named_children[0]
        else:
            break
    return f"?{tail}", maker
