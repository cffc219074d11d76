"""Flat polygons as lists of points, for building meshes. Counter-clockwise unless said otherwise."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from ecs_engine.geometry.navmesh.tolerances import ROUNDING

T = TypeVar("T")
Point = Sequence[float]


class Line(NamedTuple):
    """The points where x*nx + y*ny == offset. The unit normal points to its outside."""

    nx: float
    ny: float
    offset: float

    def reversed(self) -> "Line":
        return Line(-self.nx, -self.ny, -self.offset)


class Side(NamedTuple):
    """A side of a convex polygon: where it starts, and the line that it lies on.

    Sides that may touch have the same `seam`, one of them negated. A seam of 0 touches nothing.
    """

    x: float
    y: float
    line: Line
    seam: int


def around(ring: Sequence[T]) -> Iterator[tuple[T, T]]:
    """Each item with the next, and the last with the first."""
    return zip(ring, [*ring[1:], ring[0]], strict=True)


def line_through(a: Point, b: Point) -> Line:
    """The line whose inside is on the left, going from `a` to `b`."""
    length = math.hypot(b[0] - a[0], b[1] - a[1])
    nx, ny = (b[1] - a[1]) / length, (a[0] - b[0]) / length
    return Line(nx, ny, nx * a[0] + ny * a[1])


def cross(a: Point, b: Point, c: Point) -> float:
    """Twice the area of a triangle, negative if it is clockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def area(points: Sequence[Point]) -> float:
    """Return the signed area, which is negative if the points run clockwise."""
    return sum(cross(points[0], a, b) for a, b in around(points)) / 2


def turn(a: Point, b: Point, c: Point) -> float:
    """Radians to the left that a walk from `a` to `c` turns at `b`."""
    return math.atan2(cross(a, b, c), (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]))


def bulge(a: Point, b: Point, c: Point) -> float:
    """How far `b` stands out of the straight way from `a` to `c`: negative for a dent."""
    return cross(a, b, c) / max(math.hypot(c[0] - a[0], c[1] - a[1]), ROUNDING)


def is_convex(points: Sequence[Point]) -> bool:
    corners = [(points[i - 2], points[i - 1], points[i]) for i in range(len(points))]
    if any(bulge(*corner) < -ROUNDING for corner in corners):
        return False
    # A star turns left at every corner too, but goes round more than once.
    return len(points) < 5 or sum(turn(*corner) for corner in corners) < 3 * math.pi


def crosses_itself(points: Sequence[Point]) -> bool:
    sides = list(around(points))
    return any(
        bulge(a, c, b) * bulge(a, d, b) < -ROUNDING and bulge(c, a, d) * bulge(c, b, d) < -ROUNDING
        for index, (a, b) in enumerate(sides)
        for c, d in sides[index + 2 :]
    )


def triangulate(points: Sequence[Point]) -> list[list[int]] | None:
    """Cut a polygon into triangles of indices by clipping ears, or return None if it is tangled."""
    if crosses_itself(points):
        return None
    ring = list(range(len(points)))
    triangles: list[list[int]] = []
    while len(ring) > 2:
        corners = [[ring[i - 2], ring[i - 1], ring[i]] for i in range(len(ring))]
        corners.sort(key=lambda corner: math.dist(points[corner[0]][:2], points[corner[2]][:2]))
        ear = next((corner for corner in corners if _is_ear(points, ring, corner)), None)
        if ear is None:
            is_flat = all(abs(bulge(*(points[i] for i in corner))) <= ROUNDING for corner in corners)
            return triangles if is_flat else None
        triangles.append(ear)
        ring.remove(ear[1])
    return triangles


def _is_ear(points: Sequence[Point], ring: list[int], corner: list[int]) -> bool:
    a, b, c = (points[index] for index in corner)
    return bulge(a, b, c) > ROUNDING and not any(
        max(bulge(a, p, b), bulge(b, p, c), bulge(c, p, a)) <= ROUNDING
        for p in (points[index] for index in ring)
        if p[:2] not in (a[:2], b[:2], c[:2])
    )


def span_inside(a: Point, b: Point, lines: Sequence[Line], margin: float) -> tuple[float, float] | None:
    """The fractions of a segment between which it is at least `margin` inside all the lines, if ever."""
    enter, leave = 0.0, 1.0
    for nx, ny, offset in lines:
        start, end = nx * a[0] + ny * a[1] - offset + margin, nx * b[0] + ny * b[1] - offset + margin
        if start > 0 and end > 0:
            return None
        if start > 0:
            enter = max(enter, start / (start - end))
        elif end > 0:
            leave = min(leave, start / (start - end))
    return (enter, leave) if enter <= leave else None


def subtract(polygon: list[Side], hole: Sequence[Line], seams: Iterator[int]) -> list[list[Side]]:
    """Convex pieces that cover what is left of a convex polygon. Each cut takes a number from `seams`."""
    pieces, rest = [], polygon
    for line in hole:
        nx, ny, offset = line
        heights = [nx * side[0] + ny * side[1] - offset for side in rest]
        if min(heights) >= -ROUNDING:
            return [polygon]
        if max(heights) > ROUNDING:
            seam = next(seams)
            pieces.append(_clip(rest, [-height for height in heights], line.reversed(), -seam))
            rest = _clip(rest, heights, line, seam)
    return pieces


def _clip(polygon: list[Side], heights: list[float], line: Line, seam: int) -> list[Side]:
    kept = []
    side, height = polygon[-1], heights[-1]
    for after, after_height in zip(polygon, heights, strict=True):
        if height <= ROUNDING:
            leaves_here = height >= -ROUNDING and after_height > ROUNDING
            kept.append(Side(side.x, side.y, line, seam) if leaves_here else side)
        if height < -ROUNDING < ROUNDING < after_height or after_height < -ROUNDING < ROUNDING < height:
            t = height / (height - after_height)
            x, y = side.x + (after.x - side.x) * t, side.y + (after.y - side.y) * t
            kept.append(Side(x, y, line, seam) if height < 0 else Side(x, y, side.line, side.seam))
        side, height = after, after_height
    return kept
