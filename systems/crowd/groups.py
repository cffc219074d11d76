"""The ways to name many entities in one argument."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ecs_engine.core.world import World
from ecs_engine.tables import Rows, Selection

Group = type | Selection | int | Sequence[int] | NDArray[np.int64]
"""All that have a component, a selection, one entity or several."""


def rows_of_group(world: World, group: Group, *needed: type) -> Rows:
    """A group's rows in its own order, or an error for the first entity that lacks a needed component."""
    if isinstance(group, type):
        group = world.select(group)
    rows = group.rows if isinstance(group, Selection) else world.rows_of(np.ravel(group))
    for kind in needed:
        if not (present := world.table(kind).has(rows)).all():
            listed = world.row_entities[rows] if isinstance(group, Selection) else np.ravel(group)
            world.get(int(listed[present.argmin()]), kind)  # It raises, and says what the entity lacks.
    return rows
