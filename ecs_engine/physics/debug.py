"""What an overlay needs in order to draw the shapes and the grid."""

from typing import NamedTuple

import numpy as np

from ecs_engine.core.world import World
from ecs_engine.geometry import spatial_hash
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.finding import EVERY_SHAPE, find_shapes
from ecs_engine.physics.records import STATIC
from ecs_engine.tables import Array


class ShapeView(NamedTuple):
    """In world space. A box has no radius, and a sphere's equals each of its half extents."""

    centers: Array
    halves: Array
    """Those of the bounding box. In 2D the third is the radius."""
    radii: Array
    outlines: dict[int, Array]
    """The corners of those that are polygons, by index. A turned capsule has two, and a radius."""
    entities: Array
    sensor: Array
    one_way: Array
    ladder: Array
    moving: Array


def shapes_in_view(world: World, left: float, bottom: float, right: float, top: float) -> ShapeView:
    colliders, box = (
        collision_world_of(world).at_rest(),
        (float(left), float(bottom), float(right), float(top)),
    )
    count = find_shapes(colliders, EVERY_SHAPE, box)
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
    """The cells of the broadphase that hold a shape, as rows of left, bottom, right and top."""
    return spatial_hash.occupied_cells(collision_world_of(world).at_rest().broadphase)
