"""Which entities are on the HUD, and where."""

import numpy as np

from ecs_engine.components.sprite import Pivot, ScreenAnchor
from ecs_engine.core.world import World
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.spatial.screen import Screen
from ecs_engine.tables import Array, Rows

_NONE = -1
_ACROSS = np.array([*(point.value[0] for point in Pivot), 0])
_UP = np.array([*(1 - point.value[1] for point in Pivot), 0])


def screen_anchors(world: World, rows: Rows) -> tuple[Array, Array, Array]:
    """For rows with a Transform: whether each is anchored, itself or by an ancestor, and at what x and y."""
    points, screen = anchor_points(world, rows), world.resource(Screen)
    return points != _NONE, _ACROSS[points] * screen.width, _UP[points] * screen.height


def anchor_points(world: World, rows: Rows) -> Array:
    """The place in `Pivot` of each row's anchor, or -1."""
    table = world.table(ScreenAnchor)
    if not table:
        return np.full(rows.size, _NONE, np.int8)
    anchors = hierarchy_of(world).nearest(rows, table.has)
    return np.where(anchors >= 0, table["point"][anchors], np.int8(_NONE))
