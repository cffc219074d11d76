"""What the physics kernels share."""

from typing import NamedTuple

from ecs_engine.core.fields import Array
from ecs_engine.geometry.grid import Grid
from ecs_engine.geometry.shape import record

ABSENT, STATIC, MOVING, DYNAMIC = range(4)
"""A shape's role. MOVING ones go their own way, and only DYNAMIC ones are stopped and pushed."""

NO_ROW = -1

NO_LADDER, ON_LADDER, ATOP_LADDER = range(3)

PAIR = record(i8="a b", i4="next_of_a next_of_b", f8="time", bool="reported")
"""Two dynamic bodies that may meet. Each body's pairs form a linked list."""


class Stage(NamedTuple):
    """Every shape, and a grid to find them in. An entity's shape is at its row; a level's pieces follow."""

    shapes: Array
    corners: Array
    grid: Grid
    found: Array
    """Room for the result of any search."""
