"""Which entities are on the HUD, and where."""

import numpy as np

from ecs_engine.components.sprite import Pivot, ScreenAnchor
from ecs_engine.core.world import World
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.spatial.screen import Screen
from ecs_engine.tables import Array, Rows

PIVOT_FRACTIONS = np.array([pivot.value for pivot in Pivot])
"""By place in `Pivot`: the fractions of a width and a height, from the top left."""


def screen_anchors(world: World, rows: Rows) -> tuple[Array, Array, Array]:
    """For rows with a Transform: whether each is anchored, itself or by an ancestor, and at what x and y."""
    points, screen = anchor_points(world, rows), world.resource(Screen)
    anchored, (across, down) = points >= 0, PIVOT_FRACTIONS[points].T
    return anchored, anchored * across * screen.width, anchored * (1 - down) * screen.height


def anchor_points(world: World, rows: Rows) -> Array:
    """The place in `Pivot` of each row's anchor, or -1."""
    table = world.table(ScreenAnchor)
    if not table:
        return np.full(rows.size, -1, np.int8)
    anchors = hierarchy_of(world).nearest(rows, table.has)
    return np.where(anchors >= 0, table["point"][anchors], np.int8(-1))
