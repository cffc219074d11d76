"""The one record that stands for any shape.

A box, a sphere and a capsule are each a box with rounded edges: a core grown by a radius. The sum of two
of those is a third, so one test of a point against it serves every pairing. A polygon lists its corners.
"""

from typing import Any, TypeAlias

import numpy as np

from ecs_engine.core.jit import kernel
from ecs_engine.geometry.vectors import Vector

Record: TypeAlias = Any
"""An element of an array made with `record`."""


def record(**names_by_type: str) -> np.dtype[np.void]:
    """A dtype whose fields read as attributes, compiled or not: `record(f8="x y", bool="seen")`."""
    fields = [(name, kind) for kind, names in names_by_type.items() for name in names.split()]
    if taken := [name for name, _ in fields if hasattr(np.record, name)]:
        raise TypeError(f"uncompiled, numpy's own attributes would hide these fields: {taken}")
    return np.dtype((np.record, np.dtype(fields, align=True)))


SHAPE = record(
    f8="x y z half_x half_y half_z radius move_x move_y move_z",
    i8="entity layer mask",
    i4="first_corner corner_count carrier",
    u1="role",
    bool="ball sensor one_way ladder has_body settled",
)
"""The centre and half extents of its bounds, how far it moves in this step, and what it is to physics."""

CORNER = record(f8="x y normal_x normal_y")
"""A polygon's corner, from the centre of its bounds, and the outward normal of the edge that starts there."""


@kernel(inline=True)
def center_of(shape: Record) -> Vector:
    return shape.x, shape.y, shape.z


@kernel(inline=True)
def move_of(shape: Record) -> Vector:
    return shape.move_x, shape.move_y, shape.move_z


@kernel(inline=True)
def joint_halves(a: Record, b: Record) -> Vector:
    return a.half_x + b.half_x, a.half_y + b.half_y, a.half_z + b.half_z


@kernel(inline=True)
def extent_along(half: Vector, direction: Vector) -> float:
    return half[0] * abs(direction[0]) + half[1] * abs(direction[1]) + half[2] * abs(direction[2])


@kernel(inline=True)
def layers_meet(a: Record, b: Record) -> bool:
    return bool((a.layer & b.mask) != 0 and (b.layer & a.mask) != 0)
