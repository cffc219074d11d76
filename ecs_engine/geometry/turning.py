"""Turns, scales and mirrors a 2D shape.

A box becomes four corners, unless its sides stay level. A capsule becomes two corners with a radius. A round
shape that is stretched more one way than another becomes a polygon that fits closely around it.
"""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import Floats, helper, inline
from ecs_engine.geometry.angles import cos_sin_of
from ecs_engine.geometry.shape import Corners, Shape

OVAL_CORNERS = 32
"""They stand out from the true curve by under half a percent of the radius."""

NEGLIGIBLE = 1e-9
"""A share of a scale that only rounding explains."""


class Matrix(NamedTuple):
    """It takes (u, v) to (xx*u + xy*v, yx*u + yy*v)."""

    xx: float
    xy: float
    yx: float
    yy: float


@inline
def corners_needed(local: Shape) -> int:
    """The most corners that `turn_shape` writes for a shape."""
    return OVAL_CORNERS if local.radius > 0 else max(int(local.corner_count), 4)


@helper
def turn_shape(local: Shape, m: Matrix, shape: Shape, corners: Corners, sines: Floats) -> tuple[float, float]:
    """Give `shape` the form of `local` under a matrix, and return where the centre of its bounds goes.

    There must be room for `corners_needed` at `shape.first_corner`. `sines` is `angles.SINES`.
    """
    x, y = m.xx * local.x + m.xy * local.y, m.yx * local.x + m.yy * local.y
    shape.corner_count, shape.radius, shape.ball = 0, 0.0, False
    if local.radius > 0 and _keeps_circles(m):
        _turn_round(local, m, shape, corners)
        return x, y
    is_level = (m.xy == 0 and m.yx == 0) or (m.xx == 0 and m.yy == 0)
    if local.radius == 0 and local.corner_count == 0 and (is_level or local.half_x + local.half_y == 0):
        shape.half_x = abs(m.xx) * local.half_x + abs(m.xy) * local.half_y
        shape.half_y = abs(m.yx) * local.half_x + abs(m.yy) * local.half_y
        return x, y
    _turn_outline(local, m, shape, corners, sines)
    shift_x, shift_y = _fit_bounds(shape, corners)
    return x + shift_x, y + shift_y


@inline
def _size_of(m: Matrix) -> float:
    return abs(m.xx) + abs(m.xy) + abs(m.yx) + abs(m.yy)


@inline
def _keeps_circles(m: Matrix) -> bool:
    from_turn, from_mirror = abs(m.xx - m.yy) + abs(m.xy + m.yx), abs(m.xx + m.yy) + abs(m.xy - m.yx)
    return bool(min(from_turn, from_mirror) <= NEGLIGIBLE * _size_of(m))


@helper
def _turn_round(local: Shape, m: Matrix, shape: Shape, corners: Corners) -> None:
    scale, spine = math.sqrt(m.xy * m.xy + m.yy * m.yy), local.half_y - local.radius
    shape.radius, shape.ball = local.radius * scale, local.ball
    shape.half_x, shape.half_y = abs(m.xy) * spine + shape.radius, abs(m.yy) * spine + shape.radius
    if spine * scale > 0:
        shape.corner_count = 2
        for end in range(2):
            corner, sign = corners[shape.first_corner + end], 2.0 * end - 1
            corner.x, corner.y = sign * m.xy * spine, sign * m.yy * spine
            corner.normal_x, corner.normal_y = -sign * m.yy / scale, sign * m.xy / scale


@helper
def _turn_outline(local: Shape, m: Matrix, shape: Shape, corners: Corners, sines: Floats) -> None:
    """A mirror takes the edges backwards, to stay counter-clockwise. One scaled to nothing is left out."""
    count: int = OVAL_CORNERS if local.radius > 0 else local.corner_count or 4
    mirrored = m.xx * m.yy < m.xy * m.yx
    for step in range(count):
        edge: int = count - 1 - step if mirrored else step
        u, v, normal_u, normal_v = _local_corner(local, edge, corners, sines)
        if mirrored:
            u, v, _, _ = _local_corner(local, edge + 1 if step else 0, corners, sines)
            normal_u, normal_v = -normal_u, -normal_v
        normal_x, normal_y = m.yy * normal_u - m.yx * normal_v, m.xx * normal_v - m.xy * normal_u
        stretch = math.sqrt(normal_x * normal_x + normal_y * normal_y)
        if stretch > NEGLIGIBLE * _size_of(m):
            corner = corners[shape.first_corner + shape.corner_count]
            corner.x, corner.y = m.xx * u + m.xy * v, m.yx * u + m.yy * v
            corner.normal_x, corner.normal_y = normal_x / stretch, normal_y / stretch
            shape.corner_count += 1


@helper
def _local_corner(
    local: Shape, index: int, corners: Corners, sines: Floats
) -> tuple[float, float, float, float]:
    """A corner of any shape's outline, laid out as a Corner."""
    if local.corner_count:
        corner = corners[local.first_corner + index]
        return corner.x, corner.y, corner.normal_x, corner.normal_y
    if local.radius == 0:
        x, y = 1.0 if index < 2 else -1.0, 1.0 if 0 < index < 3 else -1.0
        return x * local.half_x, y * local.half_y, (x - y) / 2, (x + y) / 2
    cos, sin = cos_sin_of(sines, (index + 0.5) / OVAL_CORNERS)
    normal_x, normal_y = cos_sin_of(sines, (index + 1.0) / OVAL_CORNERS)
    reach = local.radius / (cos * normal_x + sin * normal_y)
    return reach * cos, reach * sin + math.copysign(local.half_y - local.radius, sin), normal_x, normal_y


@helper
def _fit_bounds(shape: Shape, corners: Corners) -> tuple[float, float]:
    """Measure a polygon's corners from the centre of their bounds, and return where that centre was."""
    if shape.corner_count == 0:
        shape.half_x, shape.half_y = 0.0, 0.0
        return 0.0, 0.0
    left, bottom, right, top = math.inf, math.inf, -math.inf, -math.inf
    for index in range(shape.corner_count):
        corner = corners[shape.first_corner + index]
        left, right = min(left, corner.x), max(right, corner.x)
        bottom, top = min(bottom, corner.y), max(top, corner.y)
    x, y = (left + right) / 2, (bottom + top) / 2
    for index in range(shape.corner_count):
        corner = corners[shape.first_corner + index]
        corner.x, corner.y = corner.x - x, corner.y - y
    shape.half_x, shape.half_y = right - x, top - y
    return x, y
