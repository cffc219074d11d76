"""Which entities are on the HUD, and where."""

import numpy as np

from ecs_engine.components.placement import Parent
from ecs_engine.components.sprite import Pivot, ScreenAnchor
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.world import World, store_of
from ecs_engine.spatial.screen import Screen
from ecs_engine.spatial.tree import tree_of

_NONE = -1
_ACROSS = np.array([*(point.value[0] for point in Pivot), 0])
_UP = np.array([*(1 - point.value[1] for point in Pivot), 0])


def screen_anchors(world: World, rows: Rows) -> tuple[Array, Array, Array]:
    """For rows with a Transform: whether each is anchored, itself or by an ancestor, and at what x and y."""
    points, screen = anchor_points(world, rows), world.resource(Screen)
    return points != _NONE, _ACROSS[points] * screen.width, _UP[points] * screen.height


def anchor_points(world: World, rows: Rows) -> Array:
    """The place in `Pivot` of each row's anchor, or -1."""
    store = store_of(world)
    table = store.table(ScreenAnchor)
    if not len(table):
        return np.full(len(rows), _NONE, np.int8)

    def own(rows: Rows) -> Array:
        return np.where(table.has(rows), table["point"].take(rows, mode="clip"), np.int8(_NONE))

    points = own(rows)
    if not len(store.table(Parent)):
        return points
    tree = tree_of(world)
    # The spare last element is what a row without a parent reads, at -1.
    inherited = np.append(own(tree.branches), np.int8(_NONE))
    for lower, upper in tree.jumps:
        inherited[lower] = np.where(inherited[lower] == _NONE, inherited[upper], inherited[lower])
    return np.where(points == _NONE, inherited[tree.above[rows]], points)
