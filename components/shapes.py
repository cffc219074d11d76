"""Collision shapes. An entity has at most one; put others on children."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Annotated

import numpy as np

from ecs_engine.core.component import component
from ecs_engine.tables import Array, Stored

ALL_LAYERS = -1
"""A mask with every bit set."""


def _pack_offset(offset: tuple[float, ...]) -> tuple[float, ...]:
    if len(offset) not in (2, 3):
        raise ValueError("an offset is (x, y) or (x, y, z)")
    return (*offset, 0) if len(offset) == 2 else offset


def _unpack_offset(packed: Array) -> tuple[float, ...]:
    return tuple(packed.tolist() if packed[2] else packed[:2].tolist())


Offset = Annotated[tuple[float, ...], Stored(np.dtype((np.float64, 3)), _pack_offset, _unpack_offset)]


@component
class Shape:
    """What all shapes have. One is centred on its Transform plus `offset`.

    Two shapes meet only if each one's `mask` shares a bit with the other's `layer`. A `sensor` reports what
    enters it and never pushes. A `one_way` shape stops only what comes from above. A `ladder` is climbed by
    a `Controller`, and is solid only to one standing on its top.

    A shape ignores rotation and scale unless it is `oriented`, in 2D. Then it and its offset turn, scale and
    mirror with the entity's world transform.
    """

    _: KW_ONLY
    offset: Offset = (0, 0)
    sensor: bool = False
    one_way: bool = False
    ladder: bool = False
    layer: int = 1
    mask: int = ALL_LAYERS
    oriented: bool = False


@component
class AABB(Shape):
    """A box, with its full extents along x, y and z."""

    width: float
    height: float
    depth: float = 0


@component
class Sphere(Shape):
    """A ball, or in 2D a disc."""

    radius: float


@component
class Capsule(Shape):
    """An upright pill. `length` is the distance between the centres of its two round ends."""

    radius: float
    length: float


@component
class Polygon(Shape):
    """A convex outline, for slopes in 2D. Its points are measured from the Transform, in either winding."""

    points: Sequence[tuple[float, float]]


SHAPES = (AABB, Sphere, Capsule, Polygon)
