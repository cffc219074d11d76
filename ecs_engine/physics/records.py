"""What the physics kernels share."""

from typing import Annotated, NamedTuple

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import I32, Ints, Record
from ecs_engine.geometry.grid import Grid
from ecs_engine.geometry.shape import Corners, Shapes

ABSENT, STATIC, MOVING, DYNAMIC = range(4)
"""A shape's role. MOVING ones go their own way, and only DYNAMIC ones are stopped and pushed."""

NO_ROW = -1


class Pair(Record):
    """Two dynamic bodies that may meet. Each body's pairs form a linked list."""

    a: int
    b: int
    next_of_a: I32
    next_of_b: I32
    time: float
    reported: bool


Pairs = Annotated[Array, Pair]


class Colliders(NamedTuple):
    """Every shape, and a grid to find them in. An entity's shape is at its row; a level's pieces follow."""

    shapes: Shapes
    corners: Corners
    grid: Grid
    found: Ints
    """Room for the result of any search."""
