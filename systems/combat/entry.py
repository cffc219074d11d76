"""When a moving point first comes within reach of a shape, and where. Points are from the shape's centre.

`geometry.sweep` gives the time too, but not the point on the shape, which a `Hit` needs.
"""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.shape import Corners, Shape
from ecs_engine.geometry.sweep import MAX_ADVANCES, MISS
from ecs_engine.geometry.tolerances import CONVERGED
from ecs_engine.geometry.vectors import ZERO, Vector, along, dot, length, scale, sub


class Entry(NamedTuple):
    time: float
    """From 0 to 1, or MISS."""
    normal: Vector
    """Out of the shape. It is zero if the point began inside the shape's core."""


@helper
def find_entry(
    start: Vector, way: Vector, reach: float, shape: Shape, core: Vector, corners: Corners
) -> Entry:
    """Newton's method. The distance to a convex shape is convex in time, so no step passes the entry."""
    time, normal = 0.0, ZERO
    for _ in range(MAX_ADVANCES):
        point = along(start, way, time)
        outward = sub(point, _nearest(shape, core, corners, point))
        distance = length(outward)
        if distance > CONVERGED:
            normal = scale(outward, 1 / distance)
        gap, closing = distance - shape.radius - reach, -dot(normal, way)
        if gap <= CONVERGED:
            break
        if not gap <= closing * (1 - time):
            return Entry(MISS, ZERO)
        time += gap / closing
    return Entry(time, normal)


@helper
def closest_point(shape: Shape, core: Vector, corners: Corners, point: Vector) -> Vector:
    """The point of a shape's surface that is nearest to a point outside it. One inside stays where it is."""
    nearest = _nearest(shape, core, corners, point)
    outward = sub(point, nearest)
    distance = length(outward)
    return along(nearest, outward, 1.0 if distance <= shape.radius else shape.radius / distance)


@inline
def _clamp(value: float, limit: float) -> float:
    return -limit if value < -limit else limit if value > limit else value


@helper
def _nearest(shape: Shape, core: Vector, corners: Corners, point: Vector) -> Vector:
    """The nearest point within a shape's corners, or else of a box with the half extents `core`."""
    x, y, z = point
    if shape.corner_count == 0:
        return _clamp(x, core[0]), _clamp(y, core[1]), _clamp(z, core[2])
    best, least, is_inside = point, math.inf, True
    for edge in range(shape.corner_count):
        a = corners[shape.first_corner + (edge if edge else shape.corner_count) - 1]
        b = corners[shape.first_corner + edge]
        run, rise = b.x - a.x, b.y - a.y
        squared = run * run + rise * rise
        share: float = ((x - a.x) * run + (y - a.y) * rise) / squared if squared > 0 else 0.0
        share = 0.5 + _clamp(share - 0.5, 0.5)
        on_edge = a.x + run * share, a.y + rise * share, z
        # Corners that lie on one line, as a capsule's two do, have no inside.
        is_inside = is_inside and run * (y - a.y) - rise * (x - a.x) > 0
        if dot(sub(on_edge, point), sub(on_edge, point)) < least:
            best, least = on_edge, dot(sub(on_edge, point), sub(on_edge, point))
    return point if is_inside and shape.corner_count > 2 else best
