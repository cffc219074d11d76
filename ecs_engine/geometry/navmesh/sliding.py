"""Kernels that keep a disc inside the border."""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import helper, kernel
from ecs_engine.geometry.navmesh.records import BORDER, Floor, FloorEdge
from ecs_engine.geometry.navmesh.surface import closest, gather, walk
from ecs_engine.geometry.navmesh.tolerances import ROUNDING, SQUEEZE

MIN_RADIUS = 2 * SQUEEZE
"""Pixels. A disc with no size could not tell which side of the border it is on."""

MAX_SLIDES = 12
"""Walls that one move may slide along. Whatever is left of it then is dropped."""

MAX_PUSHES = 16
"""Each push clears the deepest wall. A sharp corner takes several, and a gap too narrow is never cleared."""

STRIDE = 8.0
"""Pixels, or a radius if that is more. A move looks for walls this far ahead at a time, because a wide search
could go up a ramp and find the walls of a bridge overhead."""


class Slide(NamedTuple):
    """Where a move ended, and the inward normal of the last wall that it met: zero if none, or if `stuck`."""

    cell: int
    x: float
    y: float
    nx: float
    ny: float
    stuck: bool


@kernel
def push_out(floor: Floor, cell: int, x: float, y: float, radius: float) -> tuple[int, float, float]:
    """Move a disc whose centre is on the floor until all of it is."""
    for _ in range(MAX_PUSHES):
        depth, nx, ny = ROUNDING, 0.0, 0.0
        for queued in range(gather(floor, cell, x, y, radius)):
            near = floor.cells[floor.queue[queued]]
            for index in range(near.first, near.end):
                edge = floor.edges[index]
                if edge.to == BORDER and edge.nx * x + edge.ny * y - edge.offset <= 2 * ROUNDING:
                    px, py, squared = closest(edge, x, y)
                    distance = math.sqrt(squared)
                    if radius - distance > depth:
                        depth, nx, ny = radius - distance, -edge.nx, -edge.ny
                        if distance > SQUEEZE:
                            nx, ny = (x - px) / distance, (y - py) / distance
        if nx == 0 and ny == 0:
            break
        cell, x, y = walk(floor, cell, x, y, x + nx * depth, y + ny * depth)
    return cell, x, y


@kernel
def slide(floor: Floor, cell: int, x: float, y: float, dx: float, dy: float, radius: float) -> Slide:
    """Move a disc by (dx, dy), losing the part of the move that goes into each wall that it meets."""
    nx, ny, left, walls, stalls = 0.0, 0.0, 1.0, 0, 0
    stride = radius if radius > STRIDE else STRIDE
    while walls < MAX_SLIDES:
        # Each wall turns the move that was asked for, not the last slide, so nothing is ever sent backwards.
        into = dx * nx + dy * ny
        along_x, along_y = dx - into * nx, dy - into * ny
        speed = math.sqrt(along_x * along_x + along_y * along_y)
        if not speed * left > ROUNDING:
            break
        ux, uy = along_x / speed, along_y / speed
        length = speed * left if speed * left < stride else stride
        free, wall_x, wall_y = _cast(floor, cell, x, y, ux, uy, length, radius)
        to_x, to_y = x + ux * free, y + uy * free
        cell, x, y = walk(floor, cell, x, y, to_x, to_y)
        left -= free / speed
        stalls = stalls + 1 if free <= ROUNDING else 0
        if x != to_x or y != to_y or stalls == 3:
            return Slide(cell, x, y, 0.0, 0.0, True)
        if free < length:
            nx, ny, walls = wall_x, wall_y, walls + 1
    return Slide(cell, x, y, nx, ny, False)


@helper
def _cast(
    floor: Floor, cell: int, x: float, y: float, ux: float, uy: float, length: float, radius: float
) -> tuple[float, float, float]:
    """How far a disc can go in a direction, up to `length`, and the inward normal of what stops it."""
    best = length, 0.0, 0.0
    for queued in range(gather(floor, cell, x, y, length + radius)):
        near = floor.cells[floor.queue[queued]]
        for index in range(near.first, near.end):
            if floor.edges[index].to == BORDER:
                hit = _cast_at_edge(floor.edges[index], x, y, ux, uy, length, radius)
                if hit[0] < best[0]:
                    best = hit
    return best


@helper
def _cast_at_edge(
    edge: FloorEdge, x: float, y: float, ux: float, uy: float, length: float, radius: float
) -> tuple[float, float, float]:
    at_a = _cast_at_corner(edge.ax - x, edge.ay - y, ux, uy, radius)
    at_b = _cast_at_corner(edge.bx - x, edge.by - y, ux, uy, radius)
    at_corner = at_a if at_a[0] < at_b[0] else at_b
    gap, closing = edge.offset - edge.nx * x - edge.ny * y, edge.nx * ux + edge.ny * uy
    if gap < 0 or closing * length <= ROUNDING or gap - closing * length >= radius - ROUNDING:
        return at_corner
    free = (gap - radius) / closing if gap > radius else 0.0
    # A disc that grazes a corner too lightly to be stopped meets the edge as it draws level with it.
    drift = edge.nx * uy - edge.ny * ux
    to_a, to_b = (
        edge.nx * (edge.ay - y) - edge.ny * (edge.ax - x),
        edge.nx * (edge.by - y) - edge.ny * (edge.bx - x),
    )
    if drift * free < to_a:
        free = to_a / drift if drift > 0 else math.inf
    elif drift * free > to_b:
        free = to_b / drift if drift < 0 else math.inf
    return (free, -edge.nx, -edge.ny) if free < at_corner[0] and free * closing <= gap else at_corner


@helper
def _cast_at_corner(x: float, y: float, ux: float, uy: float, radius: float) -> tuple[float, float, float]:
    ahead, aside = x * ux + y * uy, abs(x * uy - y * ux)
    if ahead <= ROUNDING or aside >= radius - ROUNDING:
        return math.inf, 0.0, 0.0
    free = ahead - math.sqrt(radius * radius - aside * aside)
    free = free if free > 0 else 0.0
    nx, ny = ux * free - x, uy * free - y
    distance = math.sqrt(nx * nx + ny * ny)
    return free, nx / distance, ny / distance
