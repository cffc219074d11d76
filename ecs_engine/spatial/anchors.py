"""Which entities are on the HUD, and where."""

import numpy as np

from ecs_engine.components.camera import Camera
from ecs_engine.components.sprite import Pivot, ScreenAnchor
from ecs_engine.core.world import World
from ecs_engine.spatial.cameras import area_of, cameras_of
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.spatial.screen import Screen
from ecs_engine.tables import Array, Rows

PIVOT_FRACTIONS = np.array([pivot.value for pivot in Pivot])
"""By place in `Pivot`: the fractions of a width and a height, from the top left."""


def screen_anchors(world: World, rows: Rows) -> tuple[Array, Array, Array]:
    """For rows with a Transform: whether each is anchored, itself or by an ancestor, and at what x and y."""
    points, screen = anchor_points(world, rows), world.resource(Screen)
    anchored, (across, down) = points >= 0, PIVOT_FRACTIONS[points].T
    areas = np.tile((0, 0, screen.width, screen.height), (rows.size, 1))
    if anchored.any() and (others := cameras_of(world)[1]):
        table = world.table(ScreenAnchor)
        cameras = table["camera"][hierarchy_of(world).nearest(rows, table.has)]
        for entity in others:
            areas[cameras == entity] = area_of(world, entity, world.get(entity, Camera))
    left, bottom, width, height = areas.T
    return anchored, anchored * (left + across * width), anchored * (bottom + (1 - down) * height)


def anchor_points(world: World, rows: Rows) -> Array:
    """The place in `Pivot` of each row's anchor, or -1."""
    table = world.table(ScreenAnchor)
    if not table:
        return np.full(rows.size, -1, np.int8)
    anchors = hierarchy_of(world).nearest(rows, table.has)
    return np.where(anchors >= 0, table["point"][anchors], np.int8(-1))
