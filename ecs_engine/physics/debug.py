"""What an overlay needs in order to draw the shapes and the grid."""

from typing import NamedTuple

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.core.world import World
from ecs_engine.geometry import grid
from ecs_engine.physics.collision_world import CollisionWorld, collision_world_of
from ecs_engine.physics.finding import find_shapes
from ecs_engine.physics.placing import AT_REST
from ecs_engine.physics.records import STATIC


class ShapeView(NamedTuple):
    """In world space. A box has no radius, and a sphere's equals each of its half extents."""

    centers: Array
    halves: Array
    """Those of the bounding box. In 2D the third is the radius."""
    radii: Array
    outlines: dict[int, Array]
    """The corners of those that are polygons, by index."""
    entities: Array
    sensor: Array
    one_way: Array
    ladder: Array
    moving: Array


def shapes_in_view(world: World, left: float, bottom: float, right: float, top: float) -> ShapeView:
    space = _filed(world)
    colliders, box = space.colliders, (float(left), float(bottom), float(right), float(top))
    count = (
        find_shapes(colliders, space.levels[-1], box) if space.levels[-1] and not np.isnan(box).any() else 0
    )
    shapes = colliders.shapes[np.sort(colliders.found[:count])]
    centers = np.column_stack([shapes[axis] for axis in "xyz"])
    depth = shapes["half_z"] if world.dimensions == 3 else shapes["radius"]
    outlines = {}
    for index in np.flatnonzero(shapes["corner_count"]).tolist():
        corners = colliders.corners[shapes["first_corner"][index] :][: shapes["corner_count"][index]]
        outlines[index] = np.column_stack([corners["x"], corners["y"]]) + centers[index, :2]
    halves = np.column_stack([shapes["half_x"], shapes["half_y"], depth])
    flags = shapes["sensor"], shapes["one_way"], shapes["ladder"], shapes["role"] != STATIC
    return ShapeView(centers, halves, shapes["radius"], outlines, shapes["entity"], *flags)


def occupied_cells(world: World) -> Array:
    """Rows of left, bottom, right and top."""
    space = _filed(world)
    return grid.occupied_cells(space.colliders.grid, space.levels[-1])


def _filed(world: World) -> CollisionWorld:
    space = collision_world_of(world)
    space.update()
    space.place_movers(AT_REST)
    space.insert_movers()
    return space
