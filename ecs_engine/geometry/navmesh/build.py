"""From faces to the arrays that kernels walk on."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.geometry.navmesh.cells import Cell, make_cells, overlap_error
from ecs_engine.geometry.navmesh.faces import NameFace, height_on, join_t_junctions, patches_of, weld
from ecs_engine.geometry.navmesh.polygons import Line, span_inside
from ecs_engine.geometry.navmesh.records import BORDER, BucketGrid, Edge, Floor, FloorCell, pack_edges
from ecs_engine.geometry.navmesh.tolerances import WELD

MAX_BUCKETS_A_SIDE = 256
"""Keeps the grid small under a floor that is very long and thin."""


def build_cells(vertices: Array, faces: Sequence[Sequence[int]], name: NameFace, gap: float) -> list[Cell]:
    """Turn faces into convex cells, joining corners within `gap` of one another or of a side."""
    points, welded = weld(vertices, gap)
    patches = [
        patch
        for index, face in enumerate(faces)
        for patch in patches_of(points, [welded[vertex] for vertex in face], index, name)
    ]
    cells = make_cells(points, join_t_junctions(points, patches, gap), name)
    _refuse_overlaps(cells, name)
    return cells


def build_floor(cells: list[Cell]) -> Floor:
    records, edges = pack_edges([cell.edges for cell in cells], FloorCell.dtype)
    records["slope_x"], records["slope_y"], records["level"] = np.transpose([cell.plane for cell in cells])
    grid = _Grid(cells)
    return Floor(
        records,
        edges,
        np.array([(grid.left, grid.bottom, grid.size, grid.columns, grid.rows)], BucketGrid.dtype)[0],
        np.cumsum([0, *map(len, grid.buckets)], dtype=np.int64),
        np.array([index for bucket in grid.buckets for index in bucket], np.int64),
        np.zeros(len(cells), np.int64),
    )


def cells_of(floor: Floor) -> list[Cell]:
    """The cells of a floor made without them. Their bends are 0, so they cannot be eroded."""
    edges, cells = list(map(Edge._make, floor.edges.tolist())), []
    for face, (slope_x, slope_y, level, first, end, _) in enumerate(floor.cells.tolist()):
        bends = {index: (0.0, 0.0) for index, edge in enumerate(edges[first:end]) if edge.to == BORDER}
        cells.append(Cell((slope_x, slope_y, level), face, edges[first:end], bends))
    return cells


class _Grid:
    """About one bucket for each cell, listing the cells whose bounds reach it."""

    def __init__(self, cells: list[Cell]) -> None:
        xs, ys = ([edge[axis] for cell in cells for edge in cell.edges] for axis in (0, 1))
        self.left, self.bottom = min(xs) - 2 * WELD, min(ys) - 2 * WELD
        width, height = max(xs) + 2 * WELD - self.left, max(ys) + 2 * WELD - self.bottom
        self.size = max(math.sqrt(width * height / len(cells)), max(width, height) / MAX_BUCKETS_A_SIDE)
        self.columns, self.rows = int(width / self.size) + 1, int(height / self.size) + 1
        self.buckets: list[list[int]] = [[] for _ in range(self.columns * self.rows)]
        for index, cell in enumerate(cells):
            for bucket in self.under([edge.ax for edge in cell.edges], [edge.ay for edge in cell.edges]):
                bucket.append(index)

    def under(self, xs: Sequence[float], ys: Sequence[float]) -> list[list[int]]:
        rows, columns = self._span(ys, self.bottom), self._span(xs, self.left)
        return [self.buckets[row * self.columns + column] for row, column in product(rows, columns)]

    def _span(self, values: Sequence[float], origin: float) -> range:
        low, high = min(values) - WELD - origin, max(values) + WELD - origin
        return range(int(low / self.size), int(high / self.size) + 1)


def _refuse_overlaps(cells: list[Cell], name: NameFace) -> None:
    """Refuse a border that crosses another cell at its own height, as it would be an invisible wall."""
    grid = _Grid(cells)
    outlines = [[Line(edge.nx, edge.ny, edge.offset) for edge in cell.edges] for cell in cells]
    for cell in cells:
        for ax, ay, bx, by, *_ in (cell.edges[index] for index in cell.bends):
            for other in sorted({index for bucket in grid.under((ax, bx), (ay, by)) for index in bucket}):
                if span := span_inside((ax, ay), (bx, by), outlines[other], WELD):
                    middle = ax + (bx - ax) * sum(span) / 2, ay + (by - ay) * sum(span) / 2
                    z = height_on(cell.plane, middle)
                    if abs(height_on(cells[other].plane, middle) - z) <= WELD:
                        raise overlap_error(name, cell.face, cells[other].face, (*middle, z))
