"""Ground, stairs, ceiling corners, walls and ladders."""

import math

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.shape import Shape, center_of, move_of
from ecs_engine.geometry.tolerances import LEAST_RISE, SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, across, add, along, dot, length, precedes, scale, sub
from ecs_engine.physics.records import ATOP_LADDER, NO_LADDER, NO_ROW, ON_LADDER
from ecs_engine.physics.solver.casting import Hit, cast, look_around
from ecs_engine.physics.solver.context import (
    SolverBody,
    SolverContext,
    is_walkable,
    place_of,
    set_place,
    up_of,
)

MAX_HALVINGS = 12
"""Of a move, in search of a ledge. One that is still not found is under a thousandth of the move high."""


@inline
def _is_box(shape: Shape) -> bool:
    return bool(shape.corner_count == 0 and shape.radius == 0)


@helper
def is_floor(body: SolverBody, shape: Shape, other: Shape, normal: Vector) -> bool:
    """A gentle slope, or the edge of a stair under a round body that can step as high."""
    rise = dot(normal, up_of(body))
    edge = _is_box(other) and rise > LEAST_RISE
    return bool(rise >= body.floor_cos or (edge and shape.radius * (1 - rise) < body.step_height))


@inline
def incline_of(body: SolverBody, normal: Vector) -> float:
    """Rise over run."""
    rise = max(dot(normal, up_of(body)), LEAST_RISE)
    return math.sqrt(max(1 - rise * rise, 0.0)) / rise


@helper
def find_floor(context: SolverContext, index: int, place: Vector, reach: float, clock: float) -> Hit:
    """The floor within `reach` below a place. Its `time` is the distance down to it."""
    shapes, body = context.colliders.shapes, context.bodies[index]
    hit = cast(context, index, place, scale(up_of(body), -reach), clock, 0.0)
    if hit.other != NO_ROW and is_floor(body, shapes[index], shapes[hit.other], hit.normal):
        return Hit(hit.other, hit.time * reach, hit.normal)
    return Hit(NO_ROW, 0.0, ZERO)


@helper
def keep_to_ground(context: SolverContext, index: int, start: Vector, incline: float) -> Hit:
    """Bring a body that began on the ground down to it, if a slope or a stair explains the gap."""
    body = context.bodies[index]
    run = length(across(sub(place_of(body), start), up_of(body)))
    steepest = incline_of(body, scale(up_of(body), body.floor_cos))
    stair = body.step_height + TOUCH
    floor = find_floor(context, index, place_of(body), stair + run * (incline + steepest), 1.0)
    if floor.other == NO_ROW:
        return floor
    end = along(place_of(body), up_of(body), -floor.time)
    if floor.time > stair + run * (incline + incline_of(body, floor.normal)):
        start = add(start, (body.carried_x, body.carried_y, body.carried_z))
        if _has_ledge(context, index, start, end, steepest):
            return Hit(NO_ROW, 0.0, ZERO)
    set_place(body, end)
    return floor


@inline
def _has_ledge(context: SolverContext, index: int, high: Vector, low: Vector, steepest: float) -> bool:
    """Whether the ground drops off between two places on it. A slope may be shorter than one step's move.

    It keeps to the half that drops more, until the drop is too steep for a slope or too small to matter.
    """
    body = context.bodies[index]
    up, stair = up_of(body), body.step_height + TOUCH
    for _ in range(MAX_HALVINGS):
        drop, run = dot(sub(high, low), up), across(sub(low, high), up)
        if drop <= stair:
            break
        if drop > stair + length(run) * steepest:
            return True
        middle = along(high, run, 0.5)
        floor = cast(context, index, middle, scale(up, -drop), 1.0, 0.0)
        middle = along(middle, up, -drop * floor.time)
        high, low = (high, middle) if floor.time > 0.5 else (middle, low)
    return False


@helper
def step_up(context: SolverContext, index: int, move: Vector, clock: float) -> float:
    """How far to lift a body so that it gets on to the ledge that stops its move, or 0 if it cannot."""
    body = context.bodies[index]
    place, up = place_of(body), up_of(body)
    forward = across(move, up)
    lift = body.step_height * cast(context, index, place, scale(up, body.step_height), clock, 0.0).time
    raised = along(place, up, lift)
    ahead = scale(forward, cast(context, index, raised, forward, clock, 0.0).time)
    if length(ahead) < TOUCH:
        return 0.0
    # A long stride is judged near its start, or it would clear a low ledge without finding it.
    stride = scale(ahead, min(body.step_height / length(ahead), 1.0))
    floor = find_floor(context, index, add(raised, stride), lift, clock)
    if floor.other == NO_ROW:
        return 0.0
    height = lift - floor.time
    if _is_box(context.colliders.shapes[floor.other]):
        # A round body on an edge hangs below the top that it has to clear.
        height += context.colliders.shapes[index].radius * (1 - dot(floor.normal, up))
    return float(height) if SLOP < height <= lift + SLOP else 0.0


@helper
def dodge_corner(context: SolverContext, index: int, ceiling: int, move: Vector, clock: float) -> float:
    """How far along x to nudge a rising body so that it clears a ceiling's corner, or 0 if it cannot."""
    shapes, body = context.colliders.shapes, context.bodies[index]
    other, place = shapes[ceiling], place_of(body)
    apart = place[0] - (other.x + other.move_x * clock)
    nudge = math.copysign(other.half_x + shapes[index].half_x - abs(apart), apart)
    if abs(nudge) > body.corner_reach + SLOP or nudge * move[0] < 0:
        return 0.0
    sideways, upward = (nudge, 0.0, 0.0), sub(move, across(move, up_of(body)))
    if cast(context, index, place, sideways, clock, 0.0).other != NO_ROW:
        return 0.0
    return nudge if cast(context, index, add(place, sideways), upward, clock, 0.0).other == NO_ROW else 0.0


@helper
def feel_around(context: SolverContext, index: int) -> None:
    """Note the wall and the ladder that a steered body touches."""
    shapes, body = context.colliders.shapes, context.bodies[index]
    shape, place = shapes[index], place_of(body)
    for side in range(-1, 2, 2):
        hit = cast(context, index, place, (side * TOUCH, 0.0, 0.0), 1.0, 0.0)
        if (
            hit.other != NO_ROW
            and not is_walkable(body, hit.normal)
            and hit.normal[0] * side < -body.floor_cos
        ):
            body.wall = side
    nearest = math.inf
    for found in range(look_around(context, index, place, ZERO) if context.status.planar else 0):
        other = shapes[context.colliders.found[found]]
        x, y, _ = add(center_of(other), move_of(other))
        gap = abs(place[1] - y) - other.half_y - shape.half_y
        if other.ladder and abs(place[0] - x) <= max(other.half_x, shape.half_x) and gap < TOUCH:
            touch = ON_LADDER if gap < -TOUCH else ATOP_LADDER if place[1] > y else NO_LADDER
            if touch != NO_LADDER and body.ladder != ON_LADDER:
                body.ladder = touch
            if touch != NO_LADDER and precedes((abs(place[0] - x), x, 0.0), (nearest, body.ladder_x, 0.0)):
                nearest, body.ladder_x = abs(place[0] - x), x
