"""Kernels that find places on the floor and move a point across it."""

import math

from ecs_engine.core.kernels import helper, inline, kernel
from ecs_engine.geometry.navmesh.records import BORDER, NOWHERE, Floor, FloorCell, FloorEdge, FloorEdges
from ecs_engine.geometry.navmesh.tolerances import LEVEL, ROUNDING, WELD

OVERHEAD_WEIGHT = 8.0
"""A level above a point counts as this many times farther than one below, so feet sunk a little into a ramp
are on the ramp, and feet in the air under a bridge are over the floor."""


@inline
def height(cell: FloorCell, x: float, y: float) -> float:
    z: float = cell.slope_x * x + cell.slope_y * y + cell.level
    return z


@inline
def closest(edge: FloorEdge, x: float, y: float) -> tuple[float, float, float]:
    """The nearest point of an edge, and the square of its distance."""
    dx, dy = edge.bx - edge.ax, edge.by - edge.ay
    along, length = (x - edge.ax) * dx + (y - edge.ay) * dy, dx * dx + dy * dy
    t = 0.0 if along <= 0 else 1.0 if along >= length else along / length
    px, py = edge.ax + dx * t, edge.ay + dy * t
    return px, py, (px - x) * (px - x) + (py - y) * (py - y)


@inline
def nearest_in(edges: FloorEdges, first: int, end: int, x: float, y: float) -> tuple[float, float, float]:
    """The nearest point of a convex polygon, and the square of its distance."""
    best = x, y, math.inf
    for index in range(first, end):
        edge = edges[index]
        if not edge.nx * x + edge.ny * y - edge.offset <= ROUNDING:
            found = closest(edge, x, y)
            if not found[2] >= best[2]:
                best = found
    return (x, y, 0.0) if best[2] == math.inf else best


@kernel
def locate(floor: Floor, x: float, y: float, z: float) -> int:
    """The cell that a vertical line through a point meets, at the level that the point belongs to."""
    grid = floor.grid
    column, row = (x - grid.left) / grid.side, (y - grid.bottom) / grid.side
    if not (0 <= column < grid.columns and 0 <= row < grid.rows):
        return NOWHERE
    bucket = int(row) * grid.columns + int(column)
    best, least = NOWHERE, math.inf
    for place in range(floor.bucket_starts[bucket], floor.bucket_starts[bucket + 1]):
        cell = floor.cells[floor.bucket_cells[place]]
        miss = nearest_in(floor.edges, cell.first, cell.end, x, y)[2]
        drop = z - height(cell, x, y)
        score = (drop if drop >= 0 else -drop * OVERHEAD_WEIGHT) + (WELD if miss else 0.0)
        if miss <= WELD * WELD and score < least:
            best, least = floor.bucket_cells[place], score
    return best


@kernel
def place(floor: Floor, x: float, y: float, z: float) -> tuple[int, float, float]:
    """The cell and the spot for a point: straight below it, or else the nearest that there is."""
    found = locate(floor, x, y, z)
    first, end = (0, len(floor.cells)) if found == NOWHERE else (found, found + 1)
    return nearest_among(floor, first, end, x, y, z)


@helper
def nearest_among(
    floor: Floor, first: int, end: int, x: float, y: float, z: float
) -> tuple[int, float, float]:
    best, least = (first, x, y), math.inf
    for index in range(first, end):
        cell = floor.cells[index]
        px, py, miss = nearest_in(floor.edges, cell.first, cell.end, x, y)
        drop = z - height(cell, px, py)
        if miss + drop * drop < least:
            best, least = (index, px, py), miss + drop * drop
    return best


@kernel
def nearest_clear_point(
    whole: Floor, clear: Floor, point: tuple[float, float, float]
) -> tuple[float, float, float]:
    """The nearest place on the `clear` floor for a point on a part that was cut from it. Others stay put."""
    x, y, z = point
    on_whole, on_clear = locate(whole, x, y, z), locate(clear, x, y, z)
    if on_whole == NOWHERE:
        return point
    z = height(whole.cells[on_whole], x, y)
    if on_clear != NOWHERE and abs(height(clear.cells[on_clear], x, y) - z) <= LEVEL:
        return point
    cell, x, y = nearest_among(clear, 0, len(clear.cells), x, y, z)
    return x, y, height(clear.cells[cell], x, y)


@helper
def walk(floor: Floor, cell: int, x: float, y: float, to_x: float, to_y: float) -> tuple[int, float, float]:
    """Move a point straight from cell to cell, as far as the border lets it."""
    for _ in range(len(floor.edges)):
        first, end = floor.cells[cell].first, floor.cells[cell].end
        t = 1.0
        for index in range(first, end):
            edge = floor.edges[index]
            after = edge.nx * to_x + edge.ny * to_y - edge.offset
            if after > ROUNDING:
                before = edge.offset - edge.nx * x - edge.ny * y
                reached = before / (before + after) if before > 0 else 0.0
                t = reached if reached < t else t
        if t == 1:
            return cell, to_x, to_y
        x, y = x + (to_x - x) * t, y + (to_y - y) * t
        # Several edges may lie on the line that was reached.
        beyond, least = BORDER, math.inf
        for index in range(first, end):
            edge = floor.edges[index]
            if edge.nx * to_x + edge.ny * to_y - edge.offset > ROUNDING:
                miss = closest(edge, x, y)[2] + (ROUNDING * ROUNDING if edge.to == BORDER else 0.0)
                if miss < least:
                    beyond, least = edge.to, miss
        if beyond == BORDER:
            break
        cell = beyond
    return cell, x, y


@helper
def gather(floor: Floor, cell: int, x: float, y: float, reach: float) -> int:
    """List in `floor.queue` the cells within reach of a point, on its own level. Returns how many."""
    cells, queue = floor.cells, floor.queue
    count, done = 1, 0
    queue[done] = cell
    cells[cell].queued = True
    while done < count:
        for index in range(cells[queue[done]].first, cells[queue[done]].end):
            edge = floor.edges[index]
            if edge.to != BORDER and not cells[edge.to].queued and closest(edge, x, y)[2] <= reach * reach:
                cells[edge.to].queued = True
                queue[count] = edge.to
                count += 1
        done += 1
    for index in range(count):
        cells[queue[index]].queued = False
    return count
