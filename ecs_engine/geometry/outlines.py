"""Turns a list of points into the corners of a convex polygon."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ecs_engine.geometry.tolerances import FAR, SLOP

Point = tuple[float, float]


class Outline(NamedTuple):
    center: Point
    halves: Point
    corners: tuple[tuple[float, float, float, float], ...]
    """Counter-clockwise, laid out as CORNER."""


def outline_of(points: Iterable[Iterable[float]]) -> Outline:
    """Raises ValueError, with a clause that says what is wrong, unless the points go round a convex area."""
    try:
        listed = tuple((float(x), float(y)) for x, y in points)
    except (TypeError, ValueError):
        raise ValueError("they must be (x, y) pairs of numbers") from None
    return _outline_of(listed)


@lru_cache(maxsize=4096)
def _outline_of(points: tuple[Point, ...]) -> Outline:
    if not all(abs(value) < FAR for point in points for value in point):
        raise ValueError("they must be finite numbers")
    ring = [a for a, b in _edges(list(points)) if math.dist(a, b) > SLOP]
    if len(ring) < 3:
        raise ValueError("a polygon needs three different points or more")
    xs, ys = zip(*ring, strict=True)
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    ring = [(px - x, py - y) for px, py in ring]
    area = sum(a[0] * b[1] - a[1] * b[0] for a, b in _edges(ring)) / 2
    corners = tuple(_corner(a, b) for a, b in _edges(ring if area > 0 else ring[::-1]))
    if any((px - cx) * nx + (py - cy) * ny > SLOP for cx, cy, nx, ny in corners for px, py in ring):
        raise ValueError("they must go round a convex outline: split it into several polygons")
    if abs(area) < SLOP * SLOP:
        raise ValueError("they lie on one line, and a polygon needs an area")
    return Outline((x, y), (max(xs) - x, max(ys) - y), corners)


def _edges(ring: list[Point]) -> Iterable[tuple[Point, Point]]:
    return zip(ring, ring[1:] + ring[:1], strict=True)


def _corner(start: Point, end: Point) -> tuple[float, float, float, float]:
    size = math.dist(start, end)
    return *start, (end[1] - start[1]) / size, (start[0] - end[0]) / size
