"""Which shapes stop a body, and from which side. This is all that the solver knows of their kinds."""

from ecs_engine.core.kernels import Ints, inline
from ecs_engine.geometry.shape import Shape, Shapes
from ecs_engine.geometry.tolerances import TOUCH

ONE_WAY = 1
LADDER_TOP = 2
"""The bits of a filter, which names the surfaces that a body passes through. A ladder's top has both."""


@inline
def is_obstacle(shape: Shape) -> bool:
    return bool(shape.ladder or not shape.sensor)


@inline
def is_one_way(shape: Shape) -> bool:
    """Whether an obstacle stops only what comes from above."""
    return bool(shape.one_way or shape.ladder)


@inline
def lets_through(shape: Shape, ignored: int, shapes: Shapes, neighbours: Ints, count: int) -> bool:
    """Whether a one-way shape is open even from above: to a body's filter, or as the middle of a ladder."""
    if ignored & (ONE_WAY | LADDER_TOP if shape.ladder else ONE_WAY):
        return True
    top = shape.y + shape.half_y
    for place in range(count if shape.ladder else 0):
        other = shapes[neighbours[place]]
        above = other.y - other.half_y <= top + TOUCH < other.y + other.half_y
        if other.ladder and above and abs(other.x - shape.x) < other.half_x + shape.half_x - TOUCH:
            return True
    return False
