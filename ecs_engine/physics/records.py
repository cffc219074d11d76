"""What the physics kernels share."""

from typing import NamedTuple

from ecs_engine.core.kernels import Ints
from ecs_engine.geometry.shape import Corners, Shapes
from ecs_engine.geometry.spatial_hash import SpatialHash

ABSENT, STATIC, MOVING, DYNAMIC = range(4)
"""A shape's role. MOVING ones go their own way, and only DYNAMIC ones are stopped and pushed."""

NO_ROW = -1


class Colliders(NamedTuple):
    """Every shape, and the means to find them. An entity's shape is at its row; a level's pieces follow."""

    shapes: Shapes
    corners: Corners
    broadphase: SpatialHash
    """A proxy for each shape, at the same index, in the group of its role."""
    found: Ints
    """Room for the result of any search."""
