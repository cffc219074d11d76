"""Where a line in the x-y plane enters a shape, and where it comes out again."""

import math

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.shape import Corners, Shape

Pair = tuple[float, float]

SKIN = 0.001
"""Pixels by which boxes and polygons are grown, so that no line slips between two that touch."""


@inline
def ray_span(shape: Shape, corners: Corners, start: Pair, direction: Pair) -> Pair:
    """The two distances along a unit direction, which may be negative. On a miss the first is greater."""
    x, y = start[0] - shape.x, start[1] - shape.y
    if shape.radius > 0:
        return _capsule_span(shape, corners, (x, y), direction)
    span = _slab((-math.inf, math.inf), x, direction[0], shape.half_x + SKIN)
    span = _slab(span, y, direction[1], shape.half_y + SKIN)
    for number in range(shape.first_corner, shape.first_corner + shape.corner_count):
        corner = corners[number]
        gap = (x - corner.x) * corner.normal_x + (y - corner.y) * corner.normal_y
        span = _behind(span, gap - SKIN, direction[0] * corner.normal_x + direction[1] * corner.normal_y)
    return span


@helper
def _capsule_span(shape: Shape, corners: Corners, start: Pair, direction: Pair) -> Pair:
    """A capsule is two discs and the box between them. A sphere is one whose discs coincide."""
    radius = shape.radius
    tip_x, tip_y = shape.half_x - radius, shape.half_y - radius
    if shape.corner_count:
        tip_x, tip_y = corners[shape.first_corner].x, corners[shape.first_corner].y
    span = _disc((start[0] - tip_x, start[1] - tip_y), direction, radius)
    length = math.sqrt(tip_x * tip_x + tip_y * tip_y)
    if length == 0:
        return span
    span = _union(span, _disc((start[0] + tip_x, start[1] + tip_y), direction, radius))
    cos, sin = tip_x / length, tip_y / length
    along, across = direction[0] * cos + direction[1] * sin, direction[1] * cos - direction[0] * sin
    box = _slab((-math.inf, math.inf), start[0] * cos + start[1] * sin, along, length)
    box = _slab(box, start[1] * cos - start[0] * sin, across, radius)
    return _union(span, box) if box[0] <= box[1] else span


@inline
def _behind(span: Pair, gap: float, rate: float) -> Pair:
    """The part of a span behind a plane, where the line starts `gap` before it and moves away at `rate`."""
    if rate == 0:
        return (math.inf, -math.inf) if gap > 0 else span
    distance = -gap / rate
    return (span[0], min(span[1], distance)) if rate > 0 else (max(span[0], distance), span[1])


@inline
def _slab(span: Pair, at: float, rate: float, half: float) -> Pair:
    return _behind(_behind(span, at - half, rate), -at - half, -rate)


@inline
def _disc(start: Pair, direction: Pair, radius: float) -> Pair:
    middle = -(start[0] * direction[0] + start[1] * direction[1])
    squared = middle * middle - start[0] * start[0] - start[1] * start[1] + radius * radius
    if squared < 0:
        return math.inf, -math.inf
    return middle - math.sqrt(squared), middle + math.sqrt(squared)


@inline
def _union(a: Pair, b: Pair) -> Pair:
    return min(a[0], b[0]), max(a[1], b[1])
