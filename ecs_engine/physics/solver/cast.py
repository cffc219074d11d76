"""Casts one body against the solids around it."""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.shape import (
    Rectangle,
    Shape,
    center_of,
    joint_halves,
    layers_meet,
    move_of,
)
from ecs_engine.geometry.spatial_hash import count_proxies
from ecs_engine.geometry.sweep import MISS, Strike, bounds_miss, slope_at, sweep, sweep_one_way
from ecs_engine.geometry.tolerances import SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, along, dot, ends_of, length, precedes, scale, sub
from ecs_engine.physics.finding import find_shapes, is_carried_by
from ecs_engine.physics.records import MOVING, NO_ROW
from ecs_engine.physics.solver.context import (
    SolverContext,
    Status,
    position_of,
    set_position,
    up_of,
)
from ecs_engine.physics.solver.nearby import find_nearby
from ecs_engine.physics.surfaces import is_obstacle, is_one_way, lets_through

GATHER_MARGIN = 1.0
"""Pixels. Solids are gathered this far beyond a move, so that the small moves after it need no new search."""

PUSH_SLIDES = 3
"""One for each axis."""

FEW_SOLIDS = 32
"""Among more solids than this, one empty rectangle would hold too few of the bodies to be worth finding."""


class Impact(NamedTuple):
    other: int
    """The shape that was struck, or NO_ROW."""
    time: float
    """The share of the move made before that, or 1."""
    normal: Vector


@inline
def _bounds(shape: Shape, start: Vector, move: Vector) -> Rectangle:
    left, right = ends_of(start[0], move[0])
    bottom, top = ends_of(start[1], move[1])
    return left - shape.half_x, bottom - shape.half_y, right + shape.half_x, top + shape.half_y


@inline
def is_gathered(status: Status, shape: Shape, index: int, start: Vector, move: Vector) -> bool:
    """Whether the last search covers a move."""
    left, bottom, right, top = _bounds(shape, start, move)
    covered = left >= status.left and right <= status.right and bottom >= status.bottom and top <= status.top
    return bool(covered and status.gathered_for == index)


@helper
def gather_solids(context: SolverContext, index: int, start: Vector, move: Vector) -> int:
    """List in `colliders.found` every solid that a move could meet, and return how many there are."""
    shapes, found, status = context.colliders.shapes, context.colliders.found, context.status
    if is_gathered(status, shapes[index], index, start, move):
        return int(status.solid_count)
    left, bottom, right, top = _bounds(shapes[index], start, move)
    box = left - GATHER_MARGIN, bottom - GATHER_MARGIN, right + GATHER_MARGIN, top + GATHER_MARGIN
    count, moving, listed = 0, False, 0
    if not _is_clear(status, (left, bottom, right, top)):
        listed = find_nearby(context.colliders, context.nearby, index, box, move)
    for place in range(listed):
        near = found[place]
        other = shapes[near]
        own = near == index or is_carried_by(shapes, near, index)
        if is_obstacle(other) and layers_meet(shapes[index], other) and not own:
            found[count] = near
            count += 1
            moving = moving or other.role == MOVING
    status.left, status.bottom, status.right, status.top = box
    status.gathered_for, status.solid_count, status.solids_move = index, count, moving
    return count


@helper
def cast(
    context: SolverContext, index: int, start: Vector, move: Vector, clock: float, span: float
) -> Impact:
    """Find the first impact of a move that starts at `clock` and lasts `span`, both shares of the step.

    At the same time of impact, a face comes before a corner. That hides the seams between tiles.
    """
    shapes, corners, found = context.colliders.shapes, context.colliders.corners, context.colliders.found
    shape, body = shapes[index], context.bodies[index]
    if not is_gathered(context.status, shape, index, start, move):
        gather_solids(context, index, start, move)
    count = context.status.solid_count
    best, best_rank, best_where = Impact(NO_ROW, 1.0, ZERO), (MISS, 0.0, 0.0), ZERO
    for place in range(count):
        other = shapes[found[place]]
        offset = sub(start, along(center_of(other), move_of(other), clock))
        relative = along(move, move_of(other), -span)
        if bounds_miss(offset, relative, joint_halves(shape, other), SLOP):
            continue
        if is_one_way(other):
            if lets_through(other, body.ignored, shapes, found, count):
                continue
            strike = sweep_one_way(shape, other, offset, relative, corners)
        else:
            strike = sweep(shape, other, offset, relative, corners, SLOP)
        if strike.time == MISS or (strike.depth > 0 and dot(strike.normal, relative) > -SLOP):
            continue
        late = 2 * SLOP / length(relative) if strike.corner else 0.0
        if strike.corner and body.gravity == 0:
            # Seen from above there is no top to land on, and a diagonal wall must not catch at its joints.
            slope = slope_at(shape, other, along(offset, relative, strike.time), relative, corners)
            if length(slope) > 0:
                strike, late = Strike(strike.time, slope, 0.0, True), late / 2
        # Ties are broken down to the position, so that the order in which shapes are found decides nothing.
        rank = strike.time + late, -dot(strike.normal, up_of(body)), float(other.entity)
        where = other.x, other.y, strike.normal[0]
        if precedes(rank, best_rank) or (not precedes(best_rank, rank) and precedes(where, best_where)):
            best, best_rank, best_where = Impact(found[place], strike.time, strike.normal), rank, where
    return best


@helper
def push_body(context: SolverContext, index: int, push: Vector, clock: float) -> None:
    """Move a body as far as the solids let it, sliding along them, and leave its velocity alone."""
    body = context.bodies[index]
    position, left = position_of(body), push
    for _ in range(PUSH_SLIDES):
        impact = cast(context, index, position, left, clock, 0.0)
        position = along(position, left, impact.time)
        if impact.other == NO_ROW:
            break
        left = scale(left, 1 - impact.time)
        left = along(left, impact.normal, -dot(left, impact.normal))
        if dot(left, push) <= SLOP * math.sqrt(dot(push, push)):
            break
    set_position(body, position)


@helper
def find_clearing(context: SolverContext, x: float, y: float) -> None:
    """Note in the status a large rectangle around a point, with no solid in or near it.

    A body that stays within it needs no search, and in a crowd most do.
    """
    left, bottom, right, top = -math.inf, -math.inf, math.inf, math.inf
    if count_proxies(context.colliders.broadphase, MOVING) > FEW_SOLIDS:
        return
    for place in range(find_shapes(context.colliders, MOVING, (left, bottom, right, top))):
        solid = context.colliders.broadphase.proxies[context.colliders.found[place]]
        widest = max(x - solid.right, solid.left - x, y - solid.top, solid.bottom - y)
        if widest == x - solid.right:
            left = max(left, solid.right)
        elif widest == solid.left - x:
            right = min(right, solid.left)
        elif widest == y - solid.top:
            bottom = max(bottom, solid.top)
        else:
            top = min(top, solid.bottom)
    status, margin = context.status, GATHER_MARGIN + TOUCH
    status.clear_left, status.clear_bottom = left + margin, bottom + margin
    status.clear_right, status.clear_top = right - margin, top - margin


@inline
def stays_clear(status: Status, shape: Shape) -> bool:
    reach_x, reach_y = shape.half_x + abs(shape.move_x), shape.half_y + abs(shape.move_y)
    return _is_clear(status, (shape.x - reach_x, shape.y - reach_y, shape.x + reach_x, shape.y + reach_y))


@inline
def _is_clear(status: Status, box: Rectangle) -> bool:
    return bool(
        (box[0] > status.clear_left)
        & (box[1] > status.clear_bottom)
        & (box[2] < status.clear_right)
        & (box[3] < status.clear_top)
    )
