"""Checks faces as they were given, and makes them flat, convex and joined corner to corner."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.geometry.navmesh.polygons import Point, area, around, is_convex, triangulate
from ecs_engine.geometry.navmesh.tolerances import LEVEL, WELD

Plane = tuple[float, float, float]
"""A height is plane[0]*x + plane[1]*y + plane[2]."""


class MeshError(ValueError):
    """Faces do not make a floor."""


NameFace = Callable[[int], str]
"""Says what to call a face in an error."""


@dataclass(slots=True)
class Patch:
    """A flat convex polygon of welded vertices, counter-clockwise from above."""

    ring: list[int]
    plane: Plane
    face: int


def height_on(plane: Plane, point: Point) -> float:
    return plane[0] * point[0] + plane[1] * point[1] + plane[2]


def lies_on(plane: Plane, points: Sequence[Point]) -> bool:
    return all(abs(height_on(plane, point) - point[2]) <= WELD for point in points)


def format_point(point: Point) -> str:
    return "(" + ", ".join(f"{value + 0.0:g}" for value in point) + ")"


def weld(vertices: Array, gap: float) -> tuple[list[Point], list[int]]:
    """The distinct points, and which of them each vertex became."""
    distinct, inverse = np.unique(vertices, axis=0, return_inverse=True)
    # Boxes a pixel wide, centred on whole numbers, leave most points with one box to search.
    boxes = np.floor(distinct[:, None] + [[-LEVEL], [0], [LEVEL]] + 0.5)
    points: list[Point] = []
    became = []
    by_box: dict[tuple[float, ...], list[int]] = {}
    for point, (low, own, high) in zip(distinct.tolist(), boxes.tolist(), strict=True):
        near = (i for box in product(*map(set, zip(low, high, strict=True))) for i in by_box.get(box, ()))
        index = min((i for i in near if _is_same(points[i], point, gap)), default=len(points))
        if index == len(points):
            points.append(point)
            by_box.setdefault(tuple(own), []).append(index)
        became.append(index)
    return points, np.array(became)[inverse.ravel()].tolist()


def _is_same(a: Point, b: Point, gap: float) -> bool:
    return math.dist(a[:2], b[:2]) <= gap and abs(a[2] - b[2]) <= LEVEL


def patches_of(points: list[Point], ring: list[int], face: int, name: NameFace) -> list[Patch]:
    """One face as patches, whichever way it winds."""
    given = [points[index] for index in ring]
    ring = [index for index, after in around(ring) if index != after]
    corners = [points[index] for index in ring]
    size = area(corners) if len(ring) > 2 else 0.0
    if size < 0:
        ring, corners = ring[::-1], corners[::-1]
    if size and is_convex(corners) and lies_on(plane := _plane_through(corners), corners):
        return [Patch(ring, plane, face)]
    triangles = triangulate(corners) if len(ring) > 2 else []
    if not triangles:
        shown = ", ".join(map(format_point, given[:4])) + (", ..." if len(given) > 4 else "")
        raise MeshError(f"{name(face)}, with corners {shown}, {_fault(corners, triangles is None)}")
    is_flat = lies_on(plane := _plane_through(corners), corners)
    return [
        Patch(
            [ring[i] for i in three], plane if is_flat else _plane_through([corners[i] for i in three]), face
        )
        for three in triangles
    ]


def join_t_junctions(points: list[Point], patches: list[Patch], gap: float) -> list[Patch]:
    """Give each side the corners of its neighbours that lie along it. May add to `points`."""
    sides = {side for patch in patches for side in around(patch.ring)}
    loose = [(a, b) for a, b in sides if (b, a) not in sides]
    ends = sorted({index for side in loose for index in side}, key=lambda index: (points[index][0], index))
    places = np.array([points[index] for index in ends]).reshape(-1, 3)
    xs = places[:, 0].copy()
    between = {}
    for a, b in loose:
        low, high = sorted((points[a][0], points[b][0]))
        first, last = xs.searchsorted((low - gap, high + gap)).tolist()
        if last - first > 2:
            found = [ends[first + i] for i in _along(points[a], points[b], places[first:last], gap)]
            between[a, b] = [index for index in found if index not in (a, b)]
    joined = []
    for patch in patches:
        ring = []
        for side in around(patch.ring):
            ring += [side[0], *(index for index in between.get(side, ()) if index not in patch.ring)]
        joined += [patch] if len(ring) == len(patch.ring) else _convex_parts(points, ring, patch)
    return joined


def _along(a: Point, b: Point, places: Array, gap: float) -> list[int]:
    """Which places lie on a segment, in order."""
    offsets, direction = places - a, np.subtract(b, a)
    t = offsets[:, :2] @ direction[:2] / (direction[:2] @ direction[:2])
    x, y, z = (offsets - t[:, None] * direction).T
    found = np.flatnonzero((t > 0) & (t < 1) & (np.hypot(x, y) <= gap) & (abs(z) <= LEVEL))
    return sorted(found.tolist(), key=t.item)


def _convex_parts(points: list[Point], ring: list[int], patch: Patch) -> list[Patch]:
    """Return a ring as one patch or, if an added corner dents it, as a fan round its middle."""
    if is_convex([points[index] for index in ring]):
        return [Patch(ring, patch.plane, patch.face)]
    points.append(np.mean([points[index] for index in patch.ring], axis=0).tolist())
    return [Patch([a, b, len(points) - 1], patch.plane, patch.face) for a, b in around(ring)]


def _normal(corners: Sequence[Point]) -> tuple[float, float, float]:
    """Return a polygon's normal, whose length is its area."""
    return area([(y, z) for _, y, z in corners]), area([(z, x) for x, _, z in corners]), area(corners)


def _plane_through(corners: Sequence[Point]) -> Plane:
    x, y, z = corners[0]
    if all(corner[2] == z for corner in corners):
        return 0.0, 0.0, z
    nx, ny, nz = _normal(corners)
    return -nx / nz, -ny / nz, z + (nx * x + ny * y) / nz


def _fault(corners: Sequence[Point], is_tangled: bool) -> str:
    if is_tangled:
        return "crosses itself. List its corners in order round its outline."
    if len(corners) > 2 and math.hypot(*_normal(corners)) > WELD**2:
        return "stands upright. A navigation mesh is only the floor: leave the walls out."
    return "has no area. Remove it, or move its corners apart."
