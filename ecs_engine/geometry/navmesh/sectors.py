"""A rectangle of floor less convex solids, cut a square at a time, so that a change cuts few squares again.

The result depends on the solids alone, and never on the order in which they came or went.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import count, islice, product
from typing import NamedTuple

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.geometry.navmesh.erosion import CORNER_BULGE, CORNER_STEP, STRAIGHT
from ecs_engine.geometry.navmesh.polygons import Line, Side, around, line_through, subtract
from ecs_engine.geometry.navmesh.records import Floor, Space
from ecs_engine.geometry.navmesh.stitching import Polygons, stitch_floor, stitch_space
from ecs_engine.geometry.shape import Rectangle

Solid = tuple[tuple[float, float], ...]
"""A convex polygon, counter-clockwise."""

Recipe = tuple[Rectangle, float, Array, Array]
"""Sectors as plain data: the bounds, the side, the corners of all solids, and how many each solid has."""

SEAMS = 1 << 32
"""Each sector numbers its seams from its index times this. The first two are its right and top sides."""


class _Sector(NamedTuple):
    cells: list[list[Side]]
    polygons: Polygons
    next_seam: int
    solid_corners: Array
    solid_sizes: Array


class _Eroded(NamedTuple):
    polygons: Polygons
    counts: Array
    """How many of them each cell has."""


class _Hole(NamedTuple):
    bounds: Rectangle
    lines: list[Line]


class Sectors:
    """It never changes: `changed` makes another, which shares the squares that are the same."""

    def __init__(self, bounds: Rectangle, side: float) -> None:
        self.bounds, self.side = bounds, side
        self._columns = math.ceil((bounds[2] - bounds[0]) / side - STRAIGHT)
        self._rows = math.ceil((bounds[3] - bounds[1]) / side - STRAIGHT)
        self._indices = range(self._columns * self._rows)
        self._solids: dict[int, Counter[Solid]] = {}
        self._cut: dict[int, _Sector] = {}
        self._eroded: dict[float, dict[int, _Eroded]] = {}

    def changed(self, changes: Counter[Solid]) -> "Sectors":
        """The same with some solids added, and those whose count is negative taken away."""
        new = Sectors(self.bounds, self.side)
        new._solids, new._cut = copy(self._solids), copy(self._cut)
        new._eroded = {radius: copy(eroded) for radius, eroded in self._eroded.items()}
        by_sector: dict[int, Counter[Solid]] = {}
        for solid, number in changes.items():
            bounds = _bounds(solid)
            for index in self._under(bounds):
                by_sector.setdefault(index, Counter())[solid] = number
            for radius, eroded in new._eroded.items():
                for index in self._under(_widened(bounds, radius)):
                    eroded.pop(index, None)
        for index, change in by_sector.items():
            new._solids[index] = change + self._solids.get(index, Counter())
            new._cut.pop(index, None)
        return new

    def faces(self) -> tuple[Array, Array]:
        """The corners of every face as (x, y, z) rows, and where each face's end."""
        corners = np.concatenate([sector.polygons.sides[:, :2] for sector in self._sectors])
        ends = np.concatenate([sector.polygons.sizes for sector in self._sectors]).cumsum()
        return np.column_stack([corners, np.zeros(len(corners))]), ends

    def recipe(self) -> Recipe:
        corners = np.concatenate([sector.solid_corners for sector in self._sectors])
        return (
            self.bounds,
            self.side,
            corners,
            np.concatenate([sector.solid_sizes for sector in self._sectors]),
        )

    @staticmethod
    def from_recipe(bounds: Rectangle, side: float, corners: Array, sizes: Array) -> "Sectors":
        points = map(tuple, corners.tolist())
        return Sectors(bounds, side).changed(Counter(tuple(islice(points, size)) for size in sizes.tolist()))

    @cached_property
    def floor(self) -> Floor:
        return stitch_floor([sector.polygons for sector in self._sectors])

    def space(self, radius: float) -> Space:
        """The floor less everything within `radius` of a solid or of the bounds."""
        radius = max(radius, 0.0)
        eroded = self._eroded.setdefault(radius, {})
        eroded |= {index: self._erode(index, radius) for index in self._indices if index not in eroded}
        polygons, counts = zip(*map(eroded.__getitem__, self._indices), strict=True)
        return stitch_space(list(polygons), np.concatenate(counts))

    @cached_property
    def _sectors(self) -> list[_Sector]:
        self._cut |= {index: self._cut_sector(index) for index in self._indices if index not in self._cut}
        return list(map(self._cut.__getitem__, self._indices))

    def _cut_sector(self, index: int) -> _Sector:
        left, bottom, right, top = self._square(index)
        row, column = divmod(index, self._columns)
        own, seams = index * SEAMS, count(index * SEAMS + 3)
        square = [
            Side(left, bottom, Line(0.0, -1.0, -bottom), -(own - self._columns * SEAMS + 2) if row else 0),
            Side(right, bottom, Line(1.0, 0.0, right), own + 1),
            Side(right, top, Line(0.0, 1.0, top), own + 2),
            Side(left, top, Line(-1.0, 0.0, -left), -(own - SEAMS + 1) if column else 0),
        ]
        solids = sorted(self._solids.get(index, ()))
        cells = _less(square, _holes(solids, 0.0), seams)
        corners = np.array([corner for solid in solids for corner in solid]).reshape(-1, 2)
        return _Sector(
            cells, Polygons.of(cells), next(seams), corners, np.array(list(map(len, solids)), np.int64)
        )

    def _erode(self, index: int, radius: float) -> _Eroded:
        sector, reach = self._sectors[index], _widened(self._square(index), radius)
        near = {solid for other in self._under(reach) for solid in self._solids.get(other, ())}
        holes = self._margins(radius) + _holes([s for s in near if _overlap(_bounds(s), reach)], radius)
        seams = count(sector.next_seam)
        parts = [_less(cell, holes, seams) for cell in sector.cells]
        pieces = [piece for part in parts for piece in part]
        return _Eroded(Polygons.of(pieces), np.array(list(map(len, parts)), np.int64))

    def _margins(self, radius: float) -> list[_Hole]:
        left, bottom, right, top = self.bounds
        return [
            _Hole((left, bottom, left + radius, top), [Line(1.0, 0.0, left + radius)]),
            _Hole((left, bottom, right, bottom + radius), [Line(0.0, 1.0, bottom + radius)]),
            _Hole((right - radius, bottom, right, top), [Line(-1.0, 0.0, radius - right)]),
            _Hole((left, top - radius, right, top), [Line(0.0, -1.0, radius - top)]),
        ]

    def _square(self, index: int) -> Rectangle:
        (left, bottom, right, top), (row, column) = self.bounds, divmod(index, self._columns)
        return (
            left + column * self.side,
            bottom + row * self.side,
            min(left + (column + 1) * self.side, right),
            min(bottom + (row + 1) * self.side, top),
        )

    def _under(self, bounds: Rectangle) -> list[int]:
        """The sectors that share some area with a rectangle."""

        def span(axis: int, limit: int) -> range:
            low, high = ((bound - self.bounds[axis]) / self.side for bound in bounds[axis::2])
            return range(max(math.floor(low), 0), min(math.ceil(high), limit))

        return [r * self._columns + c for r, c in product(span(1, self._rows), span(0, self._columns))]


def _holes(solids: Iterable[Solid], radius: float) -> list[_Hole]:
    """The solids grown by a radius. The largest come first, as they make the best cuts."""

    def by_size(solid: Solid) -> tuple[float, Solid]:
        left, bottom, right, top = _bounds(solid)
        return (left - right) * (top - bottom), solid

    return [_Hole(_widened(_bounds(s), radius), _grown(s, radius)) for s in sorted(solids, key=by_size)]


def _grown(solid: Solid, radius: float) -> list[Line]:
    """The sides moved out, and then tangents round the corners, which so cut only small pieces."""
    sides, tangents = [line_through(a, b) for a, b in around(solid)], []
    for (before, after), (_, (x, y)) in zip(around(sides), around(solid), strict=True) if radius else ():
        start = math.atan2(before.ny, before.nx)
        sweep = math.remainder(math.atan2(after.ny, after.nx) - start, math.tau)
        steps = math.ceil(sweep / CORNER_STEP - STRAIGHT)
        for step in range(1, steps):
            nx, ny = math.cos(start + sweep * step / steps), math.sin(start + sweep * step / steps)
            tangents.append(Line(nx, ny, nx * x + ny * y + radius))
    return [Line(nx, ny, offset + radius) for nx, ny, offset in sides] + tangents


def _less(polygon: list[Side], holes: list[_Hole], seams: Iterator[int]) -> list[list[Side]]:
    """Convex pieces that cover a convex polygon less the holes."""
    pieces, waiting = [], [(polygon, holes)]
    while waiting:
        piece, holes = waiting.pop()
        left, bottom, right, top = _bounds(piece)
        holes = [
            h for h in holes if (b := h.bounds)[0] < right and b[2] > left and b[1] < top and b[3] > bottom
        ]
        for index, hole in enumerate(holes):
            parts = subtract(piece, hole.lines, seams)
            if not parts or parts[0] is not piece:
                waiting += [(part, holes[index + 1 :]) for part in parts]
                break
        else:
            pieces.append(piece)
    return pieces


def _bounds(points: Sequence[Side] | Solid) -> Rectangle:
    xs, ys, *_ = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _widened(bounds: Rectangle, radius: float) -> Rectangle:
    """Bounds that hold what is in `bounds` when it is grown by a radius."""
    reach = radius * CORNER_BULGE
    return bounds[0] - reach, bounds[1] - reach, bounds[2] + reach, bounds[3] + reach


def _overlap(a: Rectangle, b: Rectangle) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
