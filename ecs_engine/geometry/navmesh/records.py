"""The arrays that navigation kernels work on."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import Floats, Ints, Record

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


class FloorEdge(Record):
    ax: float
    ay: float
    bx: float
    by: float
    nx: float
    ny: float
    offset: float
    to: int


FloorEdges = Annotated[Array, FloorEdge]


class FloorCell(Record):
    """A convex part of the floor: its plane and its edges."""

    slope_x: float
    slope_y: float
    level: float
    first: int
    end: int
    queued: bool


FloorCells = Annotated[Array, FloorCell]


class Piece(Record):
    """A convex part of a cell where an agent's centre may be. Those of one island are all connected."""

    first: int
    end: int
    cell: int
    island: int


Pieces = Annotated[Array, Piece]


class Visit(Record):
    """What a search knows of a portal: where it crosses, its cost so far, and the portal before it."""

    x: float
    y: float
    cost: float
    estimate: float
    search: int
    parent: int
    slot: int
    piece: int
    """The piece that it leads out of. Only a shared search needs this, and the two sides of its funnel."""
    left_x: float
    left_y: float
    right_x: float
    right_y: float


Visits = Annotated[Array, Visit]


class BucketGrid(Record):
    left: float
    bottom: float
    side: float
    columns: int
    rows: int


class Floor(NamedTuple):
    """A mesh's cells, with a grid of buckets to find them by."""

    cells: FloorCells
    edges: FloorEdges
    grid: BucketGrid
    bucket_starts: Ints
    bucket_cells: Ints
    queue: Ints
    """Scratch: the cells that `gather` found."""


class Space(NamedTuple):
    """The floor less everything within one radius of its border. The last four are scratch."""

    pieces: Pieces
    edges: FloorEdges
    """They cover each piece's outline. Those that lead to other pieces are its portals."""
    piece_starts: Ints
    """The pieces of cell i are those from piece_starts[i] up to piece_starts[i + 1]."""
    visits: Visits
    heap: Ints
    route: Ints
    """The portals that a path goes through."""
    corners: Floats
    """The path that was last found, as (x, y, z) rows."""


def new_space(pieces: Array, edges: Array, piece_starts: Array) -> Space:
    room = len(edges) + 4
    heap, route = np.zeros((2, room), np.int64)
    return Space(pieces, edges, piece_starts, Visit.zeros(room), heap, route, np.zeros((room, 3)))


def pack_edges(polygons: Sequence[Sequence[Edge]], kind: np.dtype[np.void]) -> tuple[Array, Array]:
    """Records of `kind` with `first` and `end` filled in, and the edges that those index."""
    records = np.zeros(len(polygons), kind)
    counts = np.array([len(edges) for edges in polygons], np.int64)
    records["end"] = np.cumsum(counts)
    records["first"] = records["end"] - counts
    return records, np.array([tuple(edge) for edges in polygons for edge in edges], FloorEdge.dtype)
