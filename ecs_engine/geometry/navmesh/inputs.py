"""Turns what games have (lists, grids, footprints) into checked points and faces."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from operator import index as whole_number

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.core.fields import Array
from ecs_engine.geometry.navmesh.cells import Cell
from ecs_engine.geometry.navmesh.faces import MeshError, NameFace, format_point, height_on, patches_of
from ecs_engine.geometry.navmesh.polygons import Line, Point, Side, area, around, line_through, subtract
from ecs_engine.geometry.navmesh.tolerances import CUT_WELD, MAX_COORDINATE, WELD

STANDING_GAP = 1.0
"""Pixels. A footprint stands on a level if it comes this near to it in height."""


def as_points(points: ArrayLike, what: str) -> Array:
    """A new array of (x, y, z) rows."""
    try:
        array = np.array(points, np.float64)
    except (TypeError, ValueError):
        array = np.zeros(1)
    if not array.size:
        return np.zeros((0, 3))
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise MeshError(f"{what} must be a list of points, all (x, y) or all (x, y, z)")
    return array if array.shape[1] == 3 else np.column_stack([array, np.zeros(len(array))])


def as_faces(faces: Iterable[Sequence[int]] | Array, points: Array, name: NameFace) -> list[list[int]]:
    is_usable = (np.abs(points).max(axis=1) <= MAX_COORDINATE).tolist()
    rings: list[list[int]] = []
    for number, face in enumerate(faces):
        try:
            rings.append(list(map(whole_number, face)))
        except TypeError:
            raise MeshError(f"{name(number)} must be a list of vertex indices, not {face!r}") from None
        if len(rings[-1]) < 3:
            raise MeshError(f"{name(number)} has {len(rings[-1])} corners, but needs at least 3")
        for vertex in rings[-1]:
            if not 0 <= vertex < len(points):
                raise MeshError(f"{name(number)} uses vertex {vertex}, but there are {len(points)}, from 0")
            if not is_usable[vertex]:
                raise MeshError(
                    f"{name(number)} has a corner at {format_point(points[vertex])}, but every coordinate "
                    f"must be a number within {MAX_COORDINATE:,.0f}"
                )
    return rings


def as_indexed(polygons: Sequence[ArrayLike]) -> tuple[Array, list[range]]:
    """Convert outlines to vertices and faces."""
    outlines = [as_points(points, f"face {index}") for index, points in enumerate(polygons)]
    ends = np.cumsum([0, *map(len, outlines)]).tolist()
    return np.concatenate([np.zeros((0, 3)), *outlines]), list(map(range, ends, ends[1:]))


def grid_rectangles(walkable: ArrayLike, size: float, origin: tuple[float, float]) -> list[list[Point]]:
    """Each run of walkable squares in a row, stacked with the same runs in the rows above."""
    grid = np.asarray(walkable)
    if grid.ndim != 2 or grid.dtype.kind not in "biuf":
        raise MeshError("a grid must be rows of equal length, of True for floor and False for wall")
    if not 0 < size < math.inf:
        raise MeshError(f"the size of a grid's squares must be above 0, not {size!r}")
    rectangles: list[list[Point]] = []
    bottoms: dict[tuple[int, int], int] = {}
    for y, row in enumerate(np.pad(grid[::-1] != 0, ((0, 1), (1, 1)))):
        changes = np.flatnonzero(row[1:] != row[:-1]).tolist()
        going_on = {run: bottoms.pop(run, y) for run in zip(changes[::2], changes[1::2], strict=True)}
        for (left, right), bottom in bottoms.items():
            corners = (left, bottom), (right, bottom), (right, y), (left, y)
            rectangles.append([(origin[0] + u * size, origin[1] + v * size) for u, v in corners])
        bottoms = going_on
    return rectangles


def cut_out(cells: list[Cell], footprints: Sequence[ArrayLike]) -> list[list[Point]]:
    """Outlines that cover the cells less the footprints."""
    holes = [hole for index, given in enumerate(footprints) for hole in _holes(given, f"footprint {index}")]
    outlines: list[list[Point]] = []
    for cell in cells:
        pieces = [[Side(edge.ax, edge.ay, Line(edge.nx, edge.ny, edge.offset), 0) for edge in cell.edges]]
        for lines, feet in holes:
            gaps = [foot[2] - height_on(cell.plane, foot) for foot in feet] or [0.0]
            if min(gaps) <= STANDING_GAP and max(gaps) >= -STANDING_GAP:
                pieces = [part for piece in pieces for part in subtract(piece, lines, count())]
        for piece in pieces:
            if corners := _without_slivers([side[:2] for side in piece]):
                outlines.append([(x, y, height_on(cell.plane, (x, y))) for x, y in corners])
    return outlines


def _holes(footprint: ArrayLike, what: str) -> list[tuple[list[Line], list[Point]]]:
    """Convex parts, each with the points that say which level it is on, if the footprint has heights."""
    parts, has_heights = _convex_parts(footprint, what), np.shape(footprint)[1] == 3
    return [([line_through(a, b) for a, b in around(part)], part if has_heights else []) for part in parts]


def parts_on_ground(footprints: Sequence[ArrayLike]) -> Iterator[tuple[tuple[float, float], ...]]:
    """The convex parts of footprints that stand on a floor of height 0."""
    for index, footprint in enumerate(footprints):
        for part in _convex_parts(footprint, f"footprint {index}"):
            if min(z for *_, z in part) <= STANDING_GAP and max(z for *_, z in part) >= -STANDING_GAP:
                yield tuple((x, y) for x, y, _ in part)


def _convex_parts(footprint: ArrayLike, what: str) -> list[list[Point]]:
    array = as_points(footprint, what)
    (ring,) = as_faces([range(len(array))], array, lambda _: what)
    points: list[Point] = array.tolist()
    ring = [a for a, b in around(ring) if math.dist(points[a], points[b]) > WELD] or ring
    return [[points[i] for i in patch.ring] for patch in patches_of(points, ring, 0, lambda _: what)]


def _without_slivers(corners: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Return the corners, or none if the piece is so thin that welding would flatten it."""
    longest = max(math.dist(corners[0], corner) for corner in corners)
    return corners if area(corners) > CUT_WELD * longest else []
