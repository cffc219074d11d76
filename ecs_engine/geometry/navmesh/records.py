"""The arrays that navigation kernels work on."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ecs_engine.core.fields import Array

Record = Any
"""An element of an array made with `record`."""

BORDER = -1
"""Where an edge leads when there is no floor beyond it."""

NOWHERE = -1
"""In place of a cell or a piece."""


class Edge(NamedTuple):
    """From a to b with its polygon on the left, on the line x*nx + y*ny == offset. The normal points out."""

    ax: float
    ay: float
    bx: float
    by: float
    nx: float
    ny: float
    offset: float
    to: int


def record(floats: str = "", ints: str = "", bools: str = "") -> np.dtype[np.void]:
    """A dtype whose elements have their fields as attributes, in compiled code and out of it."""
    kinds = ((floats, np.float64), (ints, np.int64), (bools, np.bool_))
    fields = [(name, kind) for names, kind in kinds for name in names.split()]
    assert not any(hasattr(np.record, name) for name, _ in fields), "uncompiled, numpy's own name would win"
    return np.dtype((np.record, np.dtype(fields, align=True)))


EDGE = record("ax ay bx by nx ny offset", "to")
CELL = record("slope_x slope_y level", "first end", "queued")
"""A convex part of the floor: its plane and its edges."""
PIECE = record("", "first end cell island")
"""A convex part of a cell where an agent's centre may be. There is a way between any two on one island."""
VISIT = record("x y cost estimate", "search parent slot")
"""What a search knows of a portal: where it crosses, how far that is from the start, and from which one."""
GRID = record("left bottom side", "columns rows")


class Floor(NamedTuple):
    """A mesh's cells, with a grid of buckets to find them by."""

    cells: Array
    edges: Array
    grid: Array
    bucket_starts: Array
    bucket_cells: Array
    queue: Array
    """Scratch: the cells that `gather` found."""


class Space(NamedTuple):
    """The floor less everything within one radius of its border. The last three are scratch."""

    pieces: Array
    edges: Array
    """A piece's outline, leading nowhere, and then the stretches of it that are portals to other pieces."""
    piece_starts: Array
    """The pieces of cell i are those from piece_starts[i] up to piece_starts[i + 1]."""
    visits: Array
    heap: Array
    corners: Array
    """The path that was last found, as (x, y, z) rows."""


def pack_edges(polygons: Sequence[Sequence[Edge]], kind: np.dtype[np.void]) -> tuple[Array, Array]:
    """Records of `kind` with `first` and `end` filled in, and the edges that those index."""
    records = np.zeros(len(polygons), kind)
    counts = np.array([len(edges) for edges in polygons], np.int64)
    records["end"] = np.cumsum(counts)
    records["first"] = records["end"] - counts
    return records, np.array([tuple(edge) for edges in polygons for edge in edges], EDGE)
