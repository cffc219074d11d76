"""Joins convex polygons into a floor or a space, wherever their sides lie along the same seam."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import Floats, Ints, helper, inline, kernel
from ecs_engine.geometry.navmesh.polygons import Side, around
from ecs_engine.geometry.navmesh.records import (
    BORDER,
    BucketGrid,
    Floor,
    FloorCell,
    FloorEdge,
    FloorEdges,
    Piece,
    Pieces,
    Space,
    new_space,
)
from ecs_engine.geometry.navmesh.tolerances import CUT_WELD, ROUNDING, WELD


class Polygons(NamedTuple):
    """Convex polygons as arrays."""

    sides: Array
    """A row for each: ax, ay, bx, by, nx, ny and offset, as in an `Edge`."""
    seams: Array
    sizes: Array
    """How many sides each polygon has."""

    @staticmethod
    def of(polygons: list[list[Side]]) -> "Polygons":
        sides = [(a.x, a.y, b.x, b.y, *a.line) for polygon in polygons for a, b in around(polygon)]
        return Polygons(
            np.array(sides, np.float64).reshape(-1, 7),
            np.array([side.seam for polygon in polygons for side in polygon], np.int64),
            np.array(list(map(len, polygons)), np.int64),
        )


def stitch_floor(parts: list[Polygons]) -> Floor:
    """A level floor with a cell for each polygon."""
    # Cuts that nearly meet leave tiny sides. One left unjoined would stop bodies in the open.
    cells, edges = _stitch(parts, FloorCell.dtype, ROUNDING / 100)
    corners = np.column_stack([edges["ax"], edges["ay"]])
    low = np.minimum.reduceat(corners, cells["first"]) - WELD
    high = np.maximum.reduceat(corners, cells["first"]) + WELD
    origin, size = low.min(0), high.max(0) - low.min(0)
    side = max(math.sqrt(size.prod() / len(cells)), size.max() / len(cells))
    columns, rows = (size / side).astype(np.int64) + 1
    first, last = (((bound - origin) / side).astype(np.int64) for bound in (low, high))
    across, up = (last - first + 1).T
    listed = np.repeat(np.arange(len(cells)), across * up)
    row, column = np.divmod(np.arange(len(listed)) - listed.searchsorted(listed), across[listed])
    buckets = (first[listed, 1] + row) * columns + first[listed, 0] + column
    order = buckets.argsort(kind="stable")
    grid = np.array([(*origin, side, columns, rows)], BucketGrid.dtype)[0]
    starts = buckets[order].searchsorted(np.arange(columns * rows + 1))
    return Floor(cells, edges, grid, starts, listed[order], np.zeros(len(cells), np.int64))


def stitch_space(parts: list[Polygons], counts: Array) -> Space:
    """A space with a piece for each polygon. `counts` says how many of them lie in each cell of its floor."""
    pieces, edges = _stitch(parts, Piece.dtype, CUT_WELD)
    pieces["cell"], pieces["island"] = np.repeat(np.arange(len(counts)), counts), -1
    _number_islands(pieces, edges, np.empty(len(pieces), np.int64))
    return new_space(pieces, edges, np.append(0, counts.cumsum()))


def _stitch(parts: list[Polygons], kind: np.dtype[np.void], gap: float) -> tuple[Array, Array]:
    """A record of `kind` for each polygon, and their edges. Sides must share more than `gap` to be joined."""
    sides, seams, sizes = map(np.concatenate, zip(*parts, strict=True))
    owners, ends = np.repeat(np.arange(len(sizes)), sizes), np.zeros(len(sizes), np.int64)
    order = np.abs(seams).argsort(kind="stable")
    run_starts = np.empty_like(order)
    _find_runs(np.abs(seams), order, run_starts)
    # Two sides that meet add at most two edges to each, and a seam has fewer meetings than sides.
    edges = np.empty(5 * len(sides), FloorEdge.dtype)
    count = _split_sides(sides, seams, owners, order, run_starts, gap, edges, ends)
    records = np.zeros(len(sizes), kind)
    records["first"][1:], records["end"] = ends[:-1], ends
    return records, edges[:count]


@kernel
def _find_runs(seams: Ints, order: Ints, run_starts: Ints) -> None:
    """Give each side the place in `order` of the first side on its seam."""
    start = 0
    for place in range(len(order)):
        if seams[order[place]] != seams[order[start]]:
            start = place
        run_starts[order[place]] = start


@kernel
def _split_sides(
    sides: Floats,
    seams: Ints,
    owners: Ints,
    order: Ints,
    run_starts: Ints,
    gap: float,
    edges: FloorEdges,
    ends: Ints,
) -> int:
    """Write each side as a run of portals and borders, and each polygon's end. Returns how many edges."""
    count = 0
    for side in range(len(sides)):
        here, end, first = (sides[side, 0], sides[side, 1]), (sides[side, 2], sides[side, 3]), count
        while count == first or _along(sides, side, end) - _along(sides, side, here) > gap:
            other = _next_opposite(sides, seams, order, run_starts[side], side, here, gap)
            to, stop = BORDER, end
            if other >= 0:
                stop = sides[other, 2], sides[other, 3]
                if _along(sides, side, stop) - _along(sides, side, here) <= gap:
                    to, stop = owners[other], (sides[other, 0], sides[other, 1])
                if _along(sides, side, end) - _along(sides, side, stop) <= gap:
                    stop = end
            edge = edges[count]
            edge.ax, edge.ay, edge.bx, edge.by, edge.to = here[0], here[1], stop[0], stop[1], to
            edge.nx, edge.ny, edge.offset = sides[side, 4], sides[side, 5], sides[side, 6]
            here, count = stop, count + 1
        ends[owners[side]] = count
    return count


@inline
def _along(sides: Floats, side: int, point: tuple[float, float]) -> float:
    along: float = point[1] * sides[side, 4] - point[0] * sides[side, 5]
    return along


@helper
def _next_opposite(
    sides: Floats, seams: Ints, order: Ints, place: int, side: int, here: tuple[float, float], gap: float
) -> int:
    """The first side that lies against what is left of `side` from `here` on, or -1."""
    start, end = _along(sides, side, here), _along(sides, side, (sides[side, 2], sides[side, 3]))
    best, least = -1, math.inf
    while seams[side] != 0 and place < len(order):
        other = order[place]
        if seams[other] != seams[side]:
            if seams[other] != -seams[side]:
                break
            low = _along(sides, side, (sides[other, 2], sides[other, 3]))
            high = _along(sides, side, (sides[other, 0], sides[other, 1]))
            if min(high, end) - max(low, start) > gap and low < least:
                best, least = other, low
        place += 1
    return best


@kernel
def _number_islands(pieces: Pieces, edges: FloorEdges, waiting: Ints) -> None:
    for seed in range(len(pieces)):
        if pieces[seed].island >= 0:
            continue
        count = 0
        pieces[seed].island, waiting[count] = seed, seed
        while count >= 0:
            piece = pieces[waiting[count]]
            count -= 1
            for index in range(piece.first, piece.end):
                to = edges[index].to
                if to != BORDER and pieces[to].island < 0:
                    count += 1
                    pieces[to].island, waiting[count] = seed, to
