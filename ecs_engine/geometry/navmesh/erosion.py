"""Shrinks the floor by an agent's radius, so that its path can be planned as a point's.

Testing the width of portals would be cheaper, but a gap is often narrowest somewhere else.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.geometry.navmesh.cells import Cell
from ecs_engine.geometry.navmesh.polygons import Line, Side, around, span_inside, subtract
from ecs_engine.geometry.navmesh.records import BORDER, Edge, Floor, Piece, Space, new_space, pack_edges
from ecs_engine.geometry.navmesh.tolerances import ROUNDING

CORNER_STEP = math.pi / 4
"""Radians. Paths round a corner by tangents at most this far apart: two turns for a right angle."""

CORNER_BULGE = 1 / math.cos(CORNER_STEP / 2)
"""Radii. How far from a corner two such tangents meet."""

STRAIGHT = 1e-9
"""Radians. A border that bends less has no corner."""


def erode(cells: list[Cell], floor: Floor, radius: float) -> Space:
    seams = count(1)
    parts = [[outline] for outline in _outlines(cells, seams)]
    for home, band in _bands(cells, floor, radius):
        for index in _cells_under(cells, home, band):
            parts[index] = [piece for part in parts[index] for piece in subtract(part, band, seams)]
    edges = _link([piece for part in parts for piece in part])
    pieces, packed = pack_edges(edges, Piece.dtype)
    counts = [len(part) for part in parts]
    pieces["cell"], pieces["island"] = np.repeat(np.arange(len(cells)), counts), _islands(edges)
    return new_space(pieces, packed, np.cumsum([0, *counts], dtype=np.int64))


def _outlines(cells: list[Cell], seams: Iterator[int]) -> list[list[Side]]:
    between: dict[tuple[int, int], int] = defaultdict(seams.__next__)

    def seam(here: int, there: int) -> int:
        if there == BORDER:
            return 0
        return between[here, there] if here < there else -between[there, here]

    return [
        [
            Side(edge.ax, edge.ay, Line(edge.nx, edge.ny, edge.offset), seam(index, edge.to))
            for edge in cell.edges
        ]
        for index, cell in enumerate(cells)
    ]


def _bands(cells: list[Cell], floor: Floor, radius: float) -> Iterator[tuple[int, list[Line]]]:
    """For each border edge: its cell, and the convex area in front of it that is too near to stand in."""
    if radius <= 0:
        return
    border = floor.edges[floor.edges["to"] == BORDER]
    starts = border["ax"] + 1j * border["ay"]
    spans = border["bx"] + 1j * border["by"] - starts
    for home, cell in enumerate(cells):
        for index, bends in cell.bends.items():
            edge = cell.edges[index]
            inward = math.atan2(-edge.ny, -edge.nx)
            band = [Line(-edge.nx, -edge.ny, radius - edge.offset), Line(edge.nx, edge.ny, edge.offset)]
            for x, y, bend, sign in ((edge.ax, edge.ay, bends[0], 1), (edge.bx, edge.by, bends[1], -1)):
                sweep = min(max(bend, 0), math.pi / 2)
                if bend > STRAIGHT:
                    gaps = sign * (_narrow_gaps(complex(x, y), starts, spans, radius) - inward) % math.tau
                    for angle in _tangent_angles(sweep, gaps.tolist()):
                        band.append(_facing(inward + sign * angle, x, y, radius))
                band.append(_facing(inward + sign * (sweep + math.pi / 2), x, y, 0))
            yield home, band


def _tangent_angles(sweep: float, gaps: list[float]) -> list[float]:
    steps = max(math.ceil(sweep / CORNER_STEP - STRAIGHT), 1)
    even = [sweep * step / steps for step in range(1, steps + 1)]
    return sorted(even + [angle for angle in gaps if angle < sweep])


def _narrow_gaps(corner: complex, starts: Array, spans: Array, radius: float) -> Array:
    """The directions in which an agent only just fits past a corner, so that a bulge would close the gap."""
    offsets = starts + np.clip(((corner - starts) / spans).real, 0, 1) * spans - corner
    widths = np.abs(offsets) / (2 * radius)
    angles: Array = np.angle(offsets[(widths >= 1) & (widths <= CORNER_BULGE)])
    return angles


def _facing(angle: float, x: float, y: float, distance: float) -> Line:
    nx, ny = math.cos(angle), math.sin(angle)
    return Line(nx, ny, nx * x + ny * y + distance)


def _cells_under(cells: list[Cell], home: int, band: list[Line]) -> list[int]:
    """Return the cells that a band covers, searching through portals to stay on one level."""
    found = [home]
    for index in found:
        for edge in cells[index].edges:
            if (
                edge.to != BORDER
                and edge.to not in found
                and span_inside(edge[:2], edge[2:4], band, ROUNDING)
            ):
                found.append(edge.to)
    return found


def _link(pieces: list[list[Side]]) -> list[list[Edge]]:
    """Each piece's outline, and a portal wherever two pieces lie along the same stretch of a seam."""
    edges: list[list[Edge]] = [[] for _ in pieces]
    on_seam: dict[int, list[tuple[int, Edge]]] = defaultdict(list)
    for index, piece in enumerate(pieces):
        for side, after in around(piece):
            edges[index].append(Edge(side.x, side.y, after.x, after.y, *side.line, BORDER))
            if side.seam:
                on_seam[side.seam].append((index, edges[index][-1]))
    for seam, sides in on_seam.items():
        for here, edge in sides:
            for there, opposite in on_seam.get(-seam, ()) if seam > 0 else ():
                if portal := _shared_stretch(edge, opposite):
                    edges[here].append(Edge(*portal, *edge[4:7], there))
                    edges[there].append(Edge(*portal[2:], *portal[:2], *opposite[4:7], here))
    return edges


def _shared_stretch(edge: Edge, opposite: Edge) -> tuple[float, float, float, float] | None:
    def along(point: tuple[float, float]) -> float:
        return point[1] * edge.nx - point[0] * edge.ny

    start, end = max(edge[:2], opposite[2:4], key=along), min(edge[2:4], opposite[:2], key=along)
    return (*start, *end) if along(end) - along(start) > 10 * ROUNDING else None


def _islands(edges: list[list[Edge]]) -> list[int]:
    islands = [-1] * len(edges)
    for seed in range(len(edges)):
        waiting = [seed]
        while waiting:
            index = waiting.pop()
            if islands[index] < 0:
                islands[index] = seed
                waiting += [edge.to for edge in edges[index] if edge.to != BORDER]
    return islands
