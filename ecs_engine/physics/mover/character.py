"""Moves one character, and finds the wall and the ladder that it touches."""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.shape import (
    center_of,
    move_of,
)
from ecs_engine.geometry.tolerances import SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, across, add, along, dot, length, precedes, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.cast import Impact, cast, gather_solids
from ecs_engine.physics.solver.context import (
    SolverBody,
    SolverContext,
    is_walkable,
    position_of,
    set_position,
    up_of,
)
from ecs_engine.physics.solver.floor import find_floor, is_box
from ecs_engine.physics.solver.slide import (
    Slide,
    advance,
    begin_slide,
    end_slide,
    free_slide,
    rest_of,
    slide_along,
)
from ecs_engine.physics.surfaces import LADDER_TOP, ONE_WAY

NO_LADDER, ON_LADDER, ATOP_LADDER = range(3)


class Character(NamedTuple):
    """What the mover does for a body beyond sliding it."""

    step_height: float
    corner_correction: float
    dropping: bool
    climbing: bool


class Ladder(NamedTuple):
    touch: int
    """NO_LADDER, ON_LADDER or ATOP_LADDER."""
    x: float
    """The middle of the nearest one."""


@inline
def make_character(body: SolverBody, character: Character) -> None:
    """Put a character's needs in the solver's terms. Call it after `reset_body`."""
    body.floor_snap, body.keeps_pushing = character.step_height, True
    body.ignored = (ONE_WAY if character.dropping else 0) | (LADDER_TOP if character.climbing else 0)


@helper
def slide_character(context: SolverContext, index: int, move: Vector, character: Character) -> None:
    """`slide_body`, but up stairs and round the corners of ceilings."""
    body = context.bodies[index]
    slide = begin_slide(context, index, move)
    impact = advance(context, index, slide)
    while impact.other != NO_ROW:
        slide = rest_of(slide, impact)
        shift = _way_round(context, index, impact, slide, character)
        set_position(body, add(position_of(body), shift))
        if dot(shift, shift) > 0:
            slide = free_slide(slide.left, slide.clock)
        else:
            slide = slide_along(context, index, impact, slide)
        impact = advance(context, index, slide)
    end_slide(context, index)


@inline
def _way_round(
    context: SolverContext, index: int, impact: Impact, slide: Slide, character: Character
) -> Vector:
    """The shift that takes a character past what it struck, or zero."""
    body, height, reach = context.bodies[index], character.step_height, character.corner_correction
    rise = dot(impact.normal, up_of(body))
    if context.progress.walking and height > 0 and -SLOP < rise < body.floor_cos:
        return scale(up_of(body), _step_up(context, index, slide.left, slide.clock, height))
    # Seen from above, a wall to the north is no ceiling.
    if body.gravity > 0 and body.rising and reach > 0 and rise < -SLOP:
        return _dodge_corner(context, index, impact.other, slide.left, slide.clock, reach), 0.0, 0.0
    return ZERO


@helper
def _step_up(context: SolverContext, index: int, move: Vector, clock: float, step_height: float) -> float:
    """How far to lift a body so that it gets on to the ledge that stops its move, or 0 if it cannot."""
    body = context.bodies[index]
    position, up = position_of(body), up_of(body)
    forward = across(move, up)
    lift = step_height * cast(context, index, position, scale(up, step_height), clock, 0.0).time
    raised = along(position, up, lift)
    ahead = scale(forward, cast(context, index, raised, forward, clock, 0.0).time)
    if length(ahead) < TOUCH:
        return 0.0
    # A long stride is judged near its start, or it would clear a low ledge without finding it.
    stride = scale(ahead, min(step_height / length(ahead), 1.0))
    floor = find_floor(context, index, add(raised, stride), lift, clock)
    if floor.other == NO_ROW:
        return 0.0
    height = lift - floor.distance
    if is_box(context.colliders.shapes[floor.other]):
        # A round body on an edge hangs below the top that it has to clear.
        height += context.colliders.shapes[index].radius * (1 - dot(floor.normal, up))
    return float(height) if SLOP < height <= lift + SLOP else 0.0


@helper
def _dodge_corner(
    context: SolverContext, index: int, ceiling: int, move: Vector, clock: float, reach: float
) -> float:
    """How far along x to nudge a rising body so that it clears a ceiling's corner, or 0 if it cannot."""
    shapes, body = context.colliders.shapes, context.bodies[index]
    other, position = shapes[ceiling], position_of(body)
    apart = position[0] - (other.x + other.move_x * clock)
    nudge = math.copysign(other.half_x + shapes[index].half_x - abs(apart), apart)
    if abs(nudge) > reach + SLOP or nudge * move[0] < 0:
        return 0.0
    sideways, upward = (nudge, 0.0, 0.0), sub(move, across(move, up_of(body)))
    if cast(context, index, position, sideways, clock, 0.0).other != NO_ROW:
        return 0.0
    return nudge if cast(context, index, add(position, sideways), upward, clock, 0.0).other == NO_ROW else 0.0


@helper
def find_wall(context: SolverContext, index: int) -> int:
    """1 if a body touches a wall on its +x side, -1 if only on its -x side, otherwise 0."""
    body, wall = context.bodies[index], 0
    for side in range(-1, 2, 2):
        impact = cast(context, index, position_of(body), (side * TOUCH, 0.0, 0.0), 1.0, 0.0)
        facing = impact.normal[0] * side < -body.floor_cos
        if impact.other != NO_ROW and facing and not is_walkable(body, impact.normal):
            wall = side
    return wall


@helper
def find_ladder(context: SolverContext, index: int) -> Ladder:
    """The ladders that a body is on or stands on top of. There are none in 3D."""
    shapes, body = context.colliders.shapes, context.bodies[index]
    shape, touch, nearest, middle = shapes[index], NO_LADDER, math.inf, 0.0
    for place in range(
        gather_solids(context, index, position_of(body), ZERO) if context.status.planar else 0
    ):
        other = shapes[context.colliders.found[place]]
        x, y, _ = add(center_of(other), move_of(other))
        apart, gap = abs(body.x - x), abs(body.y - y) - other.half_y - shape.half_y
        touches = gap < -TOUCH or (gap < TOUCH and body.y > y)
        if other.ladder and touches and apart <= max(other.half_x, shape.half_x):
            touch = ON_LADDER if gap < -TOUCH or touch == ON_LADDER else ATOP_LADDER
            if precedes((apart, x, 0.0), (nearest, middle, 0.0)):
                nearest, middle = apart, x
    return Ladder(touch, middle)
