"""Calls that draw something with Dash, Streamlit or ipywidgets."""

import re

from tree_sitter import Node

from annotask_jupyter.codebase.facts.python.expressions import Reader, arguments, spelled
from annotask_jupyter.codebase.facts.python.origins import origin
from annotask_jupyter.codebase.facts.python.outline import Outline, Place, dotted
from annotask_jupyter.codebase.facts.source import field

LIBRARIES = ("streamlit", "dash", "ipywidgets")
_CONTAINERS = "columns|tabs|container|expander|empty|form|popover|status|chat_message"
_WIDGET = re.compile(
    rf"(streamlit)(?:\.sidebar|\.(?:{_CONTAINERS})\(\))*\.([a-z]\w*)"
    r"|(dash\.(?:html|dcc|dash_table)|dash_[a-z_]+)\.([A-Z]\w*)"
    r"|(ipywidgets)(?:\.widgets)?\.([A-Z]\w*|interact\w*)"
)
_NOT_DRAWN = re.compile(
    r"cache.*|experimental_.*|set_\w+|get_option|stop|rerun|connection|fragment|switch_page|login|logout"
    r"|Layout|\w+Style"
)
# After `from ipywidgets import *`, only its name tells a widget from any other class.
_IPYWIDGETS = re.compile(
    r"\?(?:\w*(?:Slider|Progress|Text|Box|Picker|Buttons?)|Dropdown|Checkbox|Select\w*|Textarea|Label|Output"
    r"|Tab|Accordion|interact\w*)"
)

Widget = tuple[str, str, int, int, int, list[str], str]
"""Its module, name, cell, first and last line, keywords, and Dash id."""


def of_call(outline: Outline, call: Node, at: Place) -> Widget | None:
    name = origin(outline, field(call, "function"), at)[0]
    if "ipywidgets" in outline.stars and _IPYWIDGETS.fullmatch(name):
        name = f"ipywidgets.{name[1:]}"
    if not (found := _WIDGET.fullmatch(name)):
        return None
    module, name = filter(None, found.groups())
    if _NOT_DRAWN.fullmatch(name):
        return None
    keywords = arguments(call)[1]
    key = spelled(Reader(outline).read(keywords["id"], at)) if "id" in keywords else ""
    if not key and call.parent and call.parent.type == "assignment":
        key = f"{{{dotted(field(call.parent, 'left'))}}}"  # a callback may be given the component itself
    lines = call.start_point.row + 1, call.end_point.row + 1
    return module, name, at.cell, *lines, list(keywords), "" if key == "{}" else key
