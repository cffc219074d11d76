"""How far apart two shapes are, or how deep they overlap.

`offset` is the centre of `a` less that of `b`. Normals are unit vectors out of `b`, toward `a`.
"""

import math

from ecs_engine.core.kernels import helper, inline, kernel
from ecs_engine.geometry.shape import Corners, Shape, joint_halves
from ecs_engine.geometry.tolerances import CONVERGED
from ecs_engine.geometry.vectors import Vector, length, scale


@kernel
def separation(a: Shape, b: Shape, offset: Vector, corners: Corners) -> tuple[float, Vector]:
    """The gap, negative for an overlap, and the normal along which it is measured."""
    radius = a.radius + b.radius
    half = joint_halves(a, b)
    gap, normal = _from_box(offset, (half[0] - radius, half[1] - radius, half[2] - radius))
    if a.corner_count + b.corner_count == 0:
        return gap - radius, normal
    apart = gap > 0
    if apart:
        gap = -math.inf
    for edge in range(a.corner_count + b.corner_count):
        edge_gap, edge_normal = edge_plane(a, b, edge, offset, corners)
        if edge_gap + radius > gap:
            gap, normal = edge_gap + radius, edge_normal
    if apart or gap > 0:
        # The nearest points may be two corners, which no edge's normal joins.
        nearest = _nearest(a, b, offset, corners)
        back = _nearest(b, a, scale(offset, -1.0), corners)
        if length(back) < length(nearest):
            nearest = scale(back, -1.0)
        distance = length(nearest)
        if distance > max(gap + CONVERGED, 0.0):
            gap, normal = distance, scale(nearest, 1 / distance)
    return gap - radius, normal


@helper
def edge_plane(a: Shape, b: Shape, edge: int, offset: Vector, corners: Corners) -> tuple[float, Vector]:
    """The gap across one polygon edge, and its normal. The edges of `b` are counted first."""
    if edge < b.corner_count:
        corner, other, sign = corners[b.first_corner + edge], a, 1.0
    else:
        corner, other, sign = corners[a.first_corner + edge - b.corner_count], b, -1.0
    reach = -math.inf
    for index in range(other.corner_count or 4):
        x, y = _core_corner(other, index, corners)
        reach = max(reach, (corner.x - x) * corner.normal_x + (corner.y - y) * corner.normal_y)
    normal = sign * corner.normal_x, sign * corner.normal_y, 0.0
    return offset[0] * normal[0] + offset[1] * normal[1] - reach - (a.radius + b.radius), normal


@inline
def _from_box(point: Vector, half: Vector) -> tuple[float, Vector]:
    x, y, z = abs(point[0]) - half[0], abs(point[1]) - half[1], abs(point[2]) - half[2]
    sign_x = -1.0 if point[0] < 0 else 1.0
    sign_y = -1.0 if point[1] < 0 else 1.0
    sign_z = -1.0 if point[2] < 0 else 1.0
    outside = max(x, 0.0) * sign_x, max(y, 0.0) * sign_y, max(z, 0.0) * sign_z
    distance = length(outside)
    if distance > CONVERGED:
        return distance, (outside[0] / distance, outside[1] / distance, outside[2] / distance)
    # Ties go to x, so that bodies on one spot part sideways.
    if x >= y and x >= z:
        return x, (sign_x, 0.0, 0.0)
    if y >= z:
        return y, (0.0, sign_y, 0.0)
    return z, (0.0, 0.0, sign_z)


@inline
def _core_corner(shape: Shape, index: int, corners: Corners) -> tuple[float, float]:
    if shape.corner_count:
        corner = corners[shape.first_corner + index]
        return corner.x, corner.y
    x, y = shape.half_x - shape.radius, shape.half_y - shape.radius
    return (x if index < 2 else -x), (y if 0 < index < 3 else -y)


@helper
def _nearest(a: Shape, b: Shape, offset: Vector, corners: Corners) -> Vector:
    """The shortest vector from an edge of the core of `b` to a corner of the core of `a`."""
    best, best_squared = (0.0, 0.0, 0.0), math.inf
    edges = b.corner_count or 4
    start_x, start_y = _core_corner(b, edges - 1, corners)
    for edge in range(edges):
        end_x, end_y = _core_corner(b, edge, corners)
        run, rise = end_x - start_x, end_y - start_y
        squared = run * run + rise * rise
        for index in range(a.corner_count or 4):
            x, y = _core_corner(a, index, corners)
            x, y = x + offset[0] - start_x, y + offset[1] - start_y
            share = min(max((x * run + y * rise) / squared, 0.0), 1.0) if squared > 0 else 0.0
            x, y = x - run * share, y - rise * share
            if x * x + y * y < best_squared:
                best, best_squared = (x, y, 0.0), x * x + y * y
        start_x, start_y = end_x, end_y
    return best
