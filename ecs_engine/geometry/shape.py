"""The one record that stands for any shape.

A box, a sphere and a capsule are each a box with rounded edges: a core grown by a radius. The sum of two
of those is a third, so one test of a point against it serves every pairing. A polygon lists its corners.
So does a turned capsule, whose core is the line between its two. Half extents always include the radius.
"""

from typing import Annotated

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import I8, I32, Record, inline
from ecs_engine.geometry.tolerances import FLAT
from ecs_engine.geometry.vectors import Vector

Rectangle = tuple[float, float, float, float]
"""Left, bottom, right, top."""


class Shape(Record):
    """The centre and half extents of its bounds, how far it moves in this step, and what it is to physics."""

    x: float
    y: float
    z: float
    half_x: float
    half_y: float
    half_z: float
    radius: float
    move_x: float
    move_y: float
    move_z: float
    entity: int
    layer: int
    mask: int
    first_corner: I32
    corner_count: I32
    carrier: I32
    role: I8
    ball: bool
    sensor: bool
    one_way: bool
    ladder: bool
    has_body: bool
    follows: bool
    """Its entity has a Parent or is Attached."""


Shapes = Annotated[Array, Shape]


class Corner(Record):
    """A polygon's corner, from the centre of its bounds, and the outward normal of the edge that starts
    there.
    """

    x: float
    y: float
    normal_x: float
    normal_y: float


Corners = Annotated[Array, Corner]


@inline
def center_of(shape: Shape) -> Vector:
    return shape.x, shape.y, shape.z


@inline
def move_of(shape: Shape) -> Vector:
    return shape.move_x, shape.move_y, shape.move_z


@inline
def bounds_of(shape: Shape, margin: float) -> Rectangle:
    reach_x, reach_y = shape.half_x + margin, shape.half_y + margin
    return shape.x - reach_x, shape.y - reach_y, shape.x + reach_x, shape.y + reach_y


@inline
def joint_halves(a: Shape, b: Shape) -> Vector:
    return a.half_x + b.half_x, a.half_y + b.half_y, a.half_z + b.half_z


@inline
def extent_along(half: Vector, direction: Vector) -> float:
    return half[0] * abs(direction[0]) + half[1] * abs(direction[1]) + half[2] * abs(direction[2])


@inline
def height_of(shape: Shape, vector: Vector) -> float:
    """The upward part of a vector in a shape's world: y in 2D, z in 3D."""
    return vector[1] if shape.half_z == FLAT else vector[2]


@inline
def layers_meet(a: Shape, b: Shape) -> bool:
    return (a.layer & b.mask) != 0 and (b.layer & a.mask) != 0
