"""Which widgets can be worked, which is under the mouse, and where a direction leads the focus."""

from collections.abc import Iterator, Sequence

from ecs_engine.components.widgets import CONTROLS, Panel, ScrollArea, ScrollList
from ecs_engine.ui.node import Area, Node
from ecs_engine.ui.shapes import scroll_range, scrolled
from ecs_engine.ui.skin import Skin
from ecs_engine.ui.tree import WidgetTree

Direction = tuple[int, int]
"""Right and down, one of them 0."""


def is_control(node: Node, skin: Skin) -> bool:
    """An area with more to read than fits counts too, if no control in it would lead the focus through."""
    if isinstance(node.widget, ScrollArea) and scroll_range(node, skin):
        return not any(isinstance(each.widget, CONTROLS) for each in node.descent())
    return isinstance(node.widget, CONTROLS)


def is_solid(node: Node) -> bool:
    """Whether it keeps the mouse from what is behind it."""
    return isinstance(node.widget, (Panel, ScrollArea, *CONTROLS)) or node.widget.style is not None


def is_usable(tree: WidgetTree, node: Node) -> bool:
    """Whether it shows, is enabled, and is not behind a modal."""
    in_reach = not node.hidden and tree.modal in (None, node.root)
    return in_reach and all(each.widget.enabled for each in node.lineage())


def is_focusable(node: Node) -> bool:
    return all(each.widget.focusable for each in node.lineage())


def focus_order(tree: WidgetTree) -> list[Node]:
    """The widgets that the focus can move to, in reading order."""

    def within(nodes: Sequence[Node]) -> Iterator[Node]:
        for node in nodes:
            if node.widget.enabled and node.widget.focusable:
                yield from [node] * is_control(node, tree.skin)
                yield from within(node.children)

    return list(within([tree.modal] if tree.modal else tree.roots))


def under(tree: WidgetTree, x: float, y: float) -> list[Node]:
    """The widgets at a point of the screen, from front to back, as far as the first root with a solid one."""
    found: list[Node] = []
    for root in [tree.modal] if tree.modal else reversed(tree.roots):
        left, top = tree.origin(root)
        found += _under(root, tree.skin, x - left, y - top)
        if any(map(is_solid, found)):
            break
    return found


def _under(node: Node, skin: Skin, x: float, y: float) -> list[Node]:
    """The point is measured as the node's area is."""
    if not node.area.holds(x, y):
        return []
    x, y = x - node.area.left, y - node.area.top + scrolled(node, skin)
    found: list[Node] = []
    for child in reversed(node.children):
        found += _under(child, skin, x, y)
        if found and any(map(is_solid, found)):
            break
    return [*found, node]


def neighbour(tree: WidgetTree, order: Sequence[Node], node: Node, direction: Direction) -> Node:
    """The nearest widget that way, or else the farthest straight behind. Failing both, the next in order.

    The rest of a ScrollArea comes before what is outside it.
    """
    others = [other for other in order if other is not node]
    for scope in [*(each for each in node.lineage() if isinstance(each.widget, ScrollArea)), None]:
        start = _turned(_within_view(tree, node, scope), direction)
        areas = {
            other: _turned(_within_view(tree, other, scope), direction)
            for other in others
            if scope is None or scope in other.lineage()
        }
        if ahead := [other for other, area in areas.items() if area.left >= start.right]:
            return min(
                ahead, key=lambda other: _distance(start, areas[other], areas[other].left - start.right)
            )
    in_line = [other for other, area in areas.items() if area.right <= start.left and _aside(start, area) < 0]
    if in_line:
        places = {other: _turned(tree.on_screen(other), direction) for other in in_line}
        return min(
            in_line,
            key=lambda other: (areas[other].left, _distance(start, places[other], places[other].left)),
        )
    stays = direction[0] and not isinstance(node.widget, ScrollList)
    return node if stays else next_in_order(order, node, sum(direction))


def next_in_order(order: Sequence[Node], node: Node, step: int) -> Node:
    if node not in order:
        return order[0] if order else node
    return order[(order.index(node) + step) % len(order)]


def _within_view(tree: WidgetTree, node: Node, scope: Node | None) -> Area:
    """Its area, moved inside each ScrollArea between it and the scope."""
    area = tree.on_screen(node)
    for above in node.lineage():
        if above is scope:
            break
        if above is not node and isinstance(above.widget, ScrollArea):
            view = tree.on_screen(above)
            height = min(area.height, view.height)
            area = area._replace(top=min(max(area.top, view.top), view.bottom - height), height=height)
    return area


def _turned(area: Area, direction: Direction) -> Area:
    """The area as it would be if the direction were to the right."""
    if direction[1]:
        area = Area(area.top, area.left, area.height, area.width)
    return area if sum(direction) > 0 else area._replace(left=-area.right)


def _aside(start: Area, other: Area) -> int:
    """The gap between two areas across the direction, which is negative if they are in line."""
    return max(other.top - start.bottom, start.top - other.bottom)


def _distance(start: Area, other: Area, ahead: int) -> tuple[float, float]:
    aside = _aside(start, other)
    return ahead + (0 if aside < 0 else 2 * aside + start.height), abs(other.top - start.top)
