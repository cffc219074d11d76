"""Reading a world's outcome."""

import numpy as np

from benchmarks.trial import Numbers
from ecs_engine import World
from ecs_engine.components import Transform, Velocity


def motions(world: World) -> Numbers:
    """The x, y and velocity of all that moves, in spawn order."""
    with world.columns(Transform, Velocity) as (t, v):
        rows: Numbers = np.column_stack([t.x, t.y, v.x, v.y]).tolist()
    return rows
