"""Which entities are Hidden, themselves or by an ancestor. Every drawer asks here."""

import numpy as np

from ecs_engine.components.sprite import Hidden
from ecs_engine.core.world import World
from ecs_engine.spatial.hierarchy import SubtreeWatch, hierarchy_of
from ecs_engine.tables import Array, Rows


def are_hidden(world: World, rows: Rows) -> Array:
    """Whether each row is hidden. It costs those rows and their ancestors."""
    table = world.table(Hidden)
    if not table:
        return np.zeros(rows.size, np.bool_)
    return hierarchy_of(world).nearest(rows, table.has) >= 0


def is_hidden(world: World, entity: int) -> bool:
    """Whether an entity or any of its ancestors has `Hidden`."""
    return bool(world.table(Hidden)) and bool(are_hidden(world, world.rows_of([entity]))[0])


def watch_hiding(world: World) -> SubtreeWatch:
    """For a cache: its `poll` lists the rows that may have been hidden or shown since the last."""
    return SubtreeWatch(world, presence=(Hidden,))
