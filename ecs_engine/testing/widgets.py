"""Works widgets as a player does: by moving the mouse and pressing buttons, and never by writing to them."""

from collections import deque

from ecs_engine.components.focus import Focus
from ecs_engine.components.menu import Menu
from ecs_engine.components.text import Text
from ecs_engine.components.widgets import Choice, ScrollList, Slider
from ecs_engine.core.world import World
from ecs_engine.graphics.fonts.layout import paragraphs_of
from ecs_engine.spatial.visibility import is_hidden
from ecs_engine.systems.ui.mouse import ROWS_PER_NOTCH
from ecs_engine.ui import shapes
from ecs_engine.ui.finding import find_widget, widget_rect
from ecs_engine.ui.focus import focus_order, is_solid, is_usable, neighbour, under
from ecs_engine.ui.menu_lines import middle_of_line
from ecs_engine.ui.node import Area, Node
from ecs_engine.ui.tree import WidgetTree, tree_of

D_PAD = {"pad:down": (0, 1), "pad:up": (0, -1), "pad:right": (1, 0), "pad:left": (-1, 0)}


def tap(world: World, control: str, player: int = 1) -> None:
    world.input.tap(control, player=player)
    world.step()
    world.step()


def hover(world: World, target: str | int, across: float, row: int | None) -> None:
    __tracebackhide__ = True
    world.step()
    if line := _menu_line(world, target):
        if (point := middle_of_line(world, *line)) is None:
            raise AssertionError(f"the mouse cannot reach {target!r}: its Menu is not on the screen")
        world.input.move_mouse(*point)
        world.step()
        return
    tree, node = _find(world, target)
    if row is not None and not (isinstance(node.widget, ScrollList) and 0 <= row < len(node.widget.items)):
        raise AssertionError(f"{target!r} has no row {row}")

    def area() -> Area:
        own = tree.on_screen(node)
        part = node.own_area if row is None else shapes.list_row(node, tree.skin, row)
        return part._replace(left=own.left + part.left, top=own.top + part.top)

    for above in reversed([*node.lineage()][row is None :]):
        if shapes.scroll_range(above, tree.skin):
            _wheel(world, tree, above, area().center[1])
    start, length = (
        shapes.slider_travel(node, tree.skin) if isinstance(node.widget, Slider) else (0.5, area().width - 1)
    )
    x, y = area().left + start + length * across, area().center[1]
    found = under(tree, x, y)
    if node not in found or any(
        is_solid(each) and node not in each.lineage() for each in found[: found.index(node)]
    ):
        raise AssertionError(f"the mouse cannot reach {target!r}: it is covered, or off the screen")
    world.input.move_mouse(x, tree.screen[1] - y)
    world.step()


def click(world: World, target: str | int, across: float, row: int | None) -> None:
    __tracebackhide__ = True
    if not _menu_line(world, target):
        _require_usable(*_find(world, target), target)
    hover(world, target, across, row)
    tap(world, "mouse:left")


def focus(world: World, target: str | int) -> int:
    """Returns the player whose pad did it."""
    __tracebackhide__ = True
    world.step()
    if line := _menu_line(world, target):
        menu = world.get(line[0], Menu)
        for _ in _lines(world, line[0]):
            if menu.selected == line[1]:
                return menu.player
            tap(world, "pad:down", menu.player)
        raise AssertionError(f"the d-pad cannot bring the Menu's selection to {target!r}")
    (tree, node), now = _find(world, target), world.resource(Focus)
    _require_usable(tree, node, target)
    route: list[tuple[str, Node]] = []
    for _ in range(10 * len(tree.nodes)):
        if now.entity == node.entity:
            return now.player
        if not (route := route or _route(tree, tree.nodes.get(now.entity), node)):
            break
        control, expected = route.pop(0)
        tap(world, control, now.player)
        if now.entity != expected.entity:
            route = []
    raise AssertionError(f"the d-pad cannot bring the focus to {target!r}")


def _lines(world: World, menu: int) -> list[str]:
    return paragraphs_of(str(world.get(menu, Text).text))


def _menu_line(world: World, target: str | int) -> tuple[int, int] | None:
    """The entity and the index of a line of an active Menu, unless a widget that shows has that name."""
    if not isinstance(target, str) or any(
        node.name == target for root in tree_of(world).roots for node in root.descent()
    ):
        return None
    for entity, (menu, text) in world.query(Menu, Text):
        if menu.active and text.visible and not is_hidden(world, entity) and target in _lines(world, entity):
            return entity, _lines(world, entity).index(target)
    return None


def _find(world: World, target: str | int) -> tuple[WidgetTree, Node]:
    entity = find_widget(world, target) if isinstance(target, str) else target
    widget_rect(world, entity)
    tree = tree_of(world)
    return tree, tree.nodes[entity]


def _require_usable(tree: WidgetTree, node: Node, target: str | int) -> None:
    __tracebackhide__ = True
    if not is_usable(tree, node):
        raise AssertionError(f"{target!r} is disabled, or behind a modal")


def _wheel(world: World, tree: WidgetTree, node: Node, y: float) -> None:
    """Turn the wheel over a scroll bar, until what is now at `y` is in view."""
    view = tree.on_screen(node)
    if abs(y - view.center[1]) > view.height / 2 - tree.skin.row_height / 2:
        world.input.move_mouse(view.right - 1, tree.screen[1] - view.center[1])
        world.input.scroll((view.center[1] - y) / (ROWS_PER_NOTCH * tree.skin.row_height))
        world.step()


def _route(tree: WidgetTree, start: Node | None, goal: Node) -> list[tuple[str, Node]]:
    """The fewest presses from one widget to another that change no value, and where each leads."""
    order = focus_order(tree)
    routes: dict[Node, list[tuple[str, Node]]] = {start: []} if start else {}
    queue = deque(routes)
    while queue and goal not in routes:
        node = queue.popleft()
        for control, direction in D_PAD.items():
            if not isinstance(node.widget, Slider | Choice if direction[0] else ScrollList):
                reached = neighbour(tree, order, node, direction)
                if reached not in routes:
                    routes[reached] = [*routes[node], (control, reached)]
                    queue.append(reached)
    return routes.get(goal, [])
