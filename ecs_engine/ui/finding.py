"""Widgets by name, and where they are."""

from ecs_engine.core.errors import MissingError, did_you_mean
from ecs_engine.core.world import World


def find_widget(world: World, name: str) -> int:
    """The entity of the widget with this name or text.

    Of several it is one that shows, in the foremost root, and a control before a label.
    """
    from ecs_engine.ui.focus import is_control
    from ecs_engine.ui.tree import tree_of

    tree = tree_of(world)
    groups = [list(root.descent()) for root in reversed(tree.roots)]
    for nodes in [*groups, [node for _, node in sorted(tree.nodes.items())]]:
        if named := [node for node in nodes if node.name == name]:
            return max(named, key=lambda node: is_control(node, tree.skin)).entity
    names = sorted({node.name for node in tree.nodes.values()} - {""})
    raise MissingError(f"no widget is named {name!r}.{did_you_mean(name, names)}")


def widget_rect(world: World, entity: int) -> tuple[int, int, int, int]:
    """The (left, bottom, width, height) of a widget that is not hidden, in screen pixels."""
    from ecs_engine.ui.tree import tree_of

    tree = tree_of(world)
    if entity not in tree.nodes or tree.nodes[entity].hidden:
        cause = "is hidden" if entity in tree.nodes else "is not a widget"
        raise MissingError(f"entity {entity} has no place on the screen: it {cause}")
    area = tree.on_screen(tree.nodes[entity])
    return area.left, tree.screen[1] - area.bottom, area.width, area.height
