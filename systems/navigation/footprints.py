"""The disc on which an entity stands, from its shape in the collision world and its NavBody."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.navigation import NavBody
from ecs_engine.core.kernels import Bools, Floats, Ints, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.navmesh.sliding import MIN_RADIUS
from ecs_engine.geometry.navmesh.tolerances import MAX_COORDINATE
from ecs_engine.geometry.shape import Shapes
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.records import ABSENT
from ecs_engine.tables import Rows


class Footprints(NamedTuple):
    """An element for each of `rows`."""

    rows: Ints
    has_nav_body: Bools
    offsets: Floats
    """From the entity's position to the centre of its disc."""
    radii: Floats


def footprints_of(world: World, rows: Rows) -> Footprints:
    """A row of -1 counts as an entity with neither a shape nor a NavBody."""
    collision, bodies = collision_world_of(world), world.table(NavBody)
    found = Footprints(rows, bodies.has(rows), np.zeros((len(rows), 3)), np.empty(len(rows)))
    shapes, radii = collision.describe().shapes, bodies["radius"]
    if not _measure(shapes, collision.offsets, radii, world.dimensions == 3, found):
        rows = rows[found.has_nav_body]
        valid = (radii[rows] >= 0) & (radii[rows] <= MAX_COORDINATE)
        bodies.require("radius", rows, valid, f"it must be from 0 to {MAX_COORDINATE:,.0f}")
    return found


@kernel
def _measure(shapes: Shapes, offsets: Floats, radii: Floats, has_height: bool, found: Footprints) -> bool:
    """Fill in the offsets and radii. Returns False at a NavBody whose radius is out of range."""
    for i in range(len(found.rows)):
        row, radius = found.rows[i], 0.0
        if 0 <= row < len(offsets) and shapes[row].role != ABSENT:
            shape = shapes[row]
            found.offsets[i, 0], found.offsets[i, 1] = offsets[row, 0], offsets[row, 1]
            found.offsets[i, 2] = offsets[row, 2] - (shape.half_z if has_height else shape.radius)
            radius = min(max(shape.half_x, shape.half_y), MAX_COORDINATE)
        if found.has_nav_body[i] and radii[row] != 0:
            radius = radii[row]
            if not 0 < radius <= MAX_COORDINATE:
                return False
        found.radii[i] = max(radius, MIN_RADIUS)
    return True
