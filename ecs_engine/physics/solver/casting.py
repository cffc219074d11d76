"""Moves one body among the shapes that it cannot push."""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import Ints, helper, inline
from ecs_engine.geometry.shape import Shape, Shapes, center_of, joint_halves, layers_meet, move_of
from ecs_engine.geometry.sweep import MISS, bounds_miss, sweep, sweep_one_way
from ecs_engine.geometry.tolerances import SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, along, dot, length, precedes, scale, sub
from ecs_engine.physics.finding import find_shapes
from ecs_engine.physics.placing import is_carried_by
from ecs_engine.physics.records import MOVING, NO_ROW
from ecs_engine.physics.solver.context import SolverContext, place_of, set_place, up_of

LOOK_AROUND = 1.0
"""Pixels. Solids are gathered this far beyond a move, so that the small moves after it need no new search."""

SHOVE_SLIDES = 3
"""One for each axis."""


class Hit(NamedTuple):
    other: int
    """The shape that was struck, or NO_ROW."""
    time: float
    """The share of the move made before that, or 1."""
    normal: Vector


@inline
def look_around(context: SolverContext, index: int, start: Vector, move: Vector) -> int:
    """Have `colliders.found` list every solid that a move could meet, and return how many it lists."""
    shape, status = context.colliders.shapes[index], context.status
    left, right = start[0] + min(move[0], 0.0) - shape.half_x, start[0] + max(move[0], 0.0) + shape.half_x
    bottom, top = start[1] + min(move[1], 0.0) - shape.half_y, start[1] + max(move[1], 0.0) + shape.half_y
    covered = left >= status.left and right <= status.right and bottom >= status.bottom and top <= status.top
    if status.around != index or not covered:
        status.left, status.right = left - LOOK_AROUND, right + LOOK_AROUND
        status.bottom, status.top = bottom - LOOK_AROUND, top + LOOK_AROUND
        _gather(context, index)
    return int(status.near_count)


@inline
def _gather(context: SolverContext, index: int) -> None:
    shapes, found, status = context.colliders.shapes, context.colliders.found, context.status
    count, moving = 0, False
    box = status.left, status.bottom, status.right, status.top
    for place in range(find_shapes(context.colliders, status.solid_levels, box)):
        other = shapes[found[place]]
        solid = other.ladder or not other.sensor
        if solid and layers_meet(shapes[index], other) and not is_carried_by(shapes, found[place], index):
            found[count] = found[place]
            count += 1
            moving = moving or other.role == MOVING
    status.around, status.near_count, status.near_moving = index, count, moving


@helper
def cast(context: SolverContext, index: int, start: Vector, move: Vector, clock: float, span: float) -> Hit:
    """What a body strikes first on a move that lasts `span` of the step, from `clock` of the way through it.

    Of strikes at the same time, a face comes before a corner, which is what hides the seams between tiles.
    """
    shapes, corners, found = context.colliders.shapes, context.colliders.corners, context.colliders.found
    shape, body, count = shapes[index], context.bodies[index], look_around(context, index, start, move)
    best, best_rank, best_place = Hit(NO_ROW, 1.0, ZERO), (MISS, 0.0, 0.0), ZERO
    for place in range(count):
        other = shapes[found[place]]
        offset = sub(start, along(center_of(other), move_of(other), clock))
        relative = along(move, move_of(other), -span)
        if bounds_miss(offset, relative, joint_halves(shape, other), SLOP):
            continue
        if other.one_way or other.ladder:
            if body.dropping or (other.ladder and (body.climbing or _continues(shapes, found, count, other))):
                continue
            strike = sweep_one_way(shape, other, offset, relative, corners)
        else:
            strike = sweep(shape, other, offset, relative, corners, SLOP)
        if strike.time == MISS or (strike.depth > 0 and dot(strike.normal, relative) > -SLOP):
            continue
        late = 2 * SLOP / length(relative) if strike.corner else 0.0
        # Down to the place, since the order in which shapes are found must decide nothing.
        rank = strike.time + late, -dot(strike.normal, up_of(body)), float(other.entity)
        where = other.x, other.y, strike.normal[0]
        if precedes(rank, best_rank) or (not precedes(best_rank, rank) and precedes(where, best_place)):
            best, best_rank, best_place = Hit(found[place], strike.time, strike.normal), rank, where
    return best


@inline
def _continues(shapes: Shapes, found: Ints, count: int, ladder: Shape) -> bool:
    """Whether another ladder goes on up from this one, whose top is then nothing to stand on."""
    top = ladder.y + ladder.half_y
    for place in range(count):
        other = shapes[found[place]]
        above = other.y - other.half_y <= top + TOUCH < other.y + other.half_y
        if other.ladder and above and abs(other.x - ladder.x) < other.half_x + ladder.half_x - TOUCH:
            return True
    return False


@helper
def shove(context: SolverContext, index: int, push: Vector, clock: float) -> None:
    """Move a body as far as the solids let it, sliding along them, and leave its velocity alone."""
    body = context.bodies[index]
    place, left = place_of(body), push
    for _ in range(SHOVE_SLIDES):
        hit = cast(context, index, place, left, clock, 0.0)
        place = along(place, left, hit.time)
        if hit.other == NO_ROW:
            break
        left = scale(left, 1 - hit.time)
        left = along(left, hit.normal, -dot(left, hit.normal))
        if dot(left, push) <= SLOP * math.sqrt(dot(push, push)):
            break
    set_place(body, place)
