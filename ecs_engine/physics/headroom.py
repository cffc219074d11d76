"""Whether shapes have room to grow taller."""

import numpy as np

from ecs_engine.core.kernels import Bools, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.shape import Shapes
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.probing import HEADROOM, Filter, cast_probe
from ecs_engine.physics.records import MOVING, Colliders
from ecs_engine.tables import NO_ROWS, Array, Rows


def has_headroom(world: World, rows: Rows, rises: Array) -> Array:
    """Whether the top of each row's shape can go up by so much. Ending flush with a ceiling will do."""
    clear, growing = np.ones(len(rows), bool), np.flatnonzero(rises > 0)
    if len(growing):
        colliders = collision_world_of(world).at_rest(MOVING)
        probes, free = colliders.shapes[rows[growing]], clear[growing]
        probes["move_y" if world.dimensions == 2 else "move_z"] = rises[growing]
        # What a shape carries is told by having that shape's row as its carrier.
        probes["carrier"] = rows[growing]
        _try_moves(colliders, probes, Filter(HEADROOM, False, NO_ROWS, 0), free)
        clear[growing] = free
    return clear


@kernel
def _try_moves(colliders: Colliders, probes: Shapes, rules: Filter, free: Bools) -> None:
    for number in range(len(probes)):
        free[number] = cast_probe(colliders, probes[number], rules).entity == 0
