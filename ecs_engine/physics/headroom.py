"""Whether shapes have room to grow taller."""

import numpy as np

from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.world import World
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.placing import AT_REST
from ecs_engine.physics.probing import HEADROOM, probe


def has_headroom(world: World, rows: Rows, rises: Array) -> Array:
    """Whether the top of each row's shape can go up by so much. Ending flush with a ceiling will do."""
    clear = np.ones(len(rows), bool)
    growing = np.flatnonzero(rises > 0)
    space = collision_world_of(world)
    if len(growing) and space.update():
        space.place_movers(AT_REST)
        probes = space.colliders.shapes[rows[growing]]
        probes["move_y" if world.dimensions == 2 else "move_z"] = rises[growing]
        # What a shape carries is told by having that shape's row as its carrier.
        probes["carrier"] = rows[growing]
        hits = probe(space, probes, HEADROOM, np.zeros(0, np.int64), False)
        clear[growing[hits[:, 0].astype(np.intp)]] = False
    return clear
