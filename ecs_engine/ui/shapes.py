"""The areas inside a widget that both the mouse and drawing go by, from its own top left."""

from ecs_engine.components.widgets import ScrollArea, ScrollList
from ecs_engine.ui.node import Area, Node
from ecs_engine.ui.skin import Skin


def viewport(node: Node, skin: Skin) -> Area:
    """Where the content of a ScrollArea or a ScrollList shows."""
    inset = skin.inset_y if isinstance(node.widget, ScrollList) else 0
    return node.own_area.inset(inset, inset)


def scroll_range(node: Node, skin: Skin) -> int:
    """How far a widget can scroll."""
    if isinstance(node.widget, ScrollList):
        return max(len(node.widget.items) * skin.row_height - viewport(node, skin).height, 0)
    return max(node.content_height - node.area.height, 0) if isinstance(node.widget, ScrollArea) else 0


def scrolled(node: Node, skin: Skin) -> int:
    """How far it has."""
    reach = scroll_range(node, skin)
    return reach and round(min(max(node.widget.scroll, 0), reach))


def scroll_bar(node: Node, skin: Skin) -> tuple[Area, Area] | None:
    """The track and the thumb, if there is anything to scroll."""
    if not (reach := scroll_range(node, skin)):
        return None
    view = viewport(node, skin)
    track = Area(view.right - skin.bar, view.top, skin.bar, view.height)
    length = min(max(view.height * view.height // (view.height + reach), skin.line), view.height)
    top = view.top + round((view.height - length) * scrolled(node, skin) / reach)
    return track, track._replace(top=top, height=length)


def list_row(node: Node, skin: Skin, index: int) -> Area:
    view = viewport(node, skin)
    width = view.width - (skin.bar + skin.scale if scroll_range(node, skin) else 0)
    return Area(view.left, view.top + index * skin.row_height - scrolled(node, skin), width, skin.row_height)


def slider_travel(node: Node, skin: Skin) -> tuple[int, int]:
    """Where the middle of a slider's knob is at the lowest value, and how far it goes."""
    margin = skin.inset_y + skin.part("knob").width // 2
    return margin, max(node.area.width - 2 * margin - skin.part("knob").width % 2, 1)


def text_area(node: Node, skin: Skin) -> Area:
    """Where a field's text shows."""
    return node.own_area.inset(skin.inset_x, 0)
