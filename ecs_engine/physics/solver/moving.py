"""Takes one body through its move, past everything but the other dynamic bodies."""

from typing import NamedTuple

from ecs_engine.core.kernels import Floats, helper
from ecs_engine.geometry.shape import Shape, move_of
from ecs_engine.geometry.tolerances import SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, across, add, along, dot, scale
from ecs_engine.physics.records import MOVING, NO_ROW
from ecs_engine.physics.solver.casting import Hit, cast
from ecs_engine.physics.solver.context import (
    SolverBody,
    SolverContext,
    is_walkable,
    place_of,
    report,
    set_place,
    set_velocity,
    up_of,
    velocity_of,
)
from ecs_engine.physics.solver.footing import (
    dodge_corner,
    find_floor,
    incline_of,
    is_floor,
    keep_to_ground,
    step_up,
)
from ecs_engine.physics.solver.overlaps import CRUSH_DEPTH, deepest_overlap, push_out
from ecs_engine.physics.solver.response import LEAST_WEDGE, along_crease, bounce, deflect, land, turn_back
from ecs_engine.physics.travel import MAX_BENDS

MAX_CONTACTS = MAX_BENDS + 3
"""For one body with solids in a step: one a bend, an overlap before and after, and the ground."""

FLOOR_BENDS = MAX_BENDS // 2
MAX_FACETS = 256
"""After FLOOR_BENDS, a body crosses this many more facets of curved ground with no bend or event for each."""


class _Slide(NamedTuple):
    """A move in progress."""

    left: Vector
    """What remains of it."""
    clock: float
    """How much of the step has gone."""
    surface: int
    """The shape that it is sliding along, or NO_ROW."""
    normal: Vector
    on_floor: bool


@helper
def move_body(context: SolverContext, index: int, bends: Floats) -> int:
    """Returns how many `bends` its way has."""
    shapes, body, status = context.colliders.shapes, context.bodies[index], context.status
    since, move = status.contact_count, move_of(shapes[index])
    among_movers: bool = status.near_moving
    _free(context, index, 0.0, since)
    start, floor = place_of(body), Hit(NO_ROW, 0.0, ZERO)
    if body.gravity > 0:
        floor = find_floor(context, index, start, TOUCH, 0.0)
    if floor.other != NO_ROW:
        ride = move_of(shapes[floor.other])
        ride = across(ride, up_of(body)) if body.rising else ride
        body.carried_x, body.carried_y, body.carried_z = ride
        move = add(move, ride)
    walking = floor.other != NO_ROW and not body.rising
    incline = incline_of(body, floor.normal) if walking else 0.0
    slide, count, landed = _Slide(move, 0.0, NO_ROW, ZERO, False), 0, False
    facets = 0
    while count < MAX_BENDS:
        hit = cast(context, index, place_of(body), slide.left, slide.clock, 1 - slide.clock)
        set_place(body, along(place_of(body), slide.left, hit.time))
        if hit.other == NO_ROW:
            break
        facet = slide.on_floor and count >= FLOOR_BENDS and facets < MAX_FACETS
        facet = facet and is_walkable(body, hit.normal)
        bends[index, 3 * count], bends[index, 3 * count + 1], bends[index, 3 * count + 2] = place_of(body)
        count, facets, reported = count + int(not facet), facets + int(facet), status.contact_count
        clock = slide.clock + (1 - slide.clock) * hit.time
        slide = _Slide(scale(slide.left, 1 - hit.time), clock, slide.surface, slide.normal, slide.on_floor)
        if body.steered and _slip_past(context, index, hit, slide, walking):
            slide = _Slide(slide.left, clock, NO_ROW, ZERO, False)
            continue
        if shapes[hit.other].role == MOVING:
            among_movers = body.freed = True
        slide = _respond(context, index, hit, slide, since)
        if facet:
            status.contact_count = reported
        if slide.on_floor:
            landed, incline = True, max(incline, incline_of(body, slide.normal))
    if among_movers:
        _free(context, index, 1.0, since)
    _finish_on_ground(context, index, start, incline if walking else -1.0, landed, since)
    return count


@helper
def _free(context: SolverContext, index: int, clock: float, since: int) -> None:
    overlap = deepest_overlap(context, index, clock)
    if overlap.other != NO_ROW:
        push_out(context, index, overlap, clock)
        context.bodies[index].freed = True
        _respond(context, index, overlap, _Slide(ZERO, 1.0, NO_ROW, ZERO, False), since)


@helper
def _slip_past(context: SolverContext, index: int, hit: Hit, slide: _Slide, walking: bool) -> bool:
    """Move a steered body up a stair or round a ceiling's corner, where the rest of its move is free."""
    body = context.bodies[index]
    up = up_of(body)
    rise, shift = dot(hit.normal, up), ZERO
    if walking and body.step_height > 0 and -SLOP < rise < body.floor_cos:
        shift = scale(up, step_up(context, index, slide.left, slide.clock))
    elif body.rising and body.corner_reach > 0 and rise < -SLOP:
        shift = dodge_corner(context, index, hit.other, slide.left, slide.clock), 0.0, 0.0
    set_place(body, add(place_of(body), shift))
    return dot(shift, shift) > 0


@helper
def _respond(context: SolverContext, index: int, hit: Hit, slide: _Slide, since: int) -> _Slide:
    shapes, body, status = context.colliders.shapes, context.bodies[index], context.status
    shape, other, normal, left = shapes[index], shapes[hit.other], hit.normal, slide.left
    advance = dot(move_of(other), normal)
    surface_speed = advance / status.dt if status.dt > 0 else 0.0
    depth = max(advance * (1 - slide.clock) - dot(left, normal), 0.0)
    if advance > SLOP:
        body.pusher = hit.other
    closing = surface_speed - dot(velocity_of(body), normal)
    report(status, context.contacts, body, (shape.entity, other.entity), normal, closing, since)
    rebound = bounce(body, normal, depth, closing, status.dt)
    if rebound >= 0:
        body.rising = body.rising or dot(velocity_of(body), up_of(body)) > 0
        return _Slide(along(left, normal, depth + rebound), slide.clock, NO_ROW, ZERO, False)
    if turn_back(body, normal):
        return _Slide(scale(normal, max(advance, 0.0) * (1 - slide.clock)), slide.clock, NO_ROW, ZERO, False)
    on_floor = body.gravity > 0 and is_floor(body, shape, other, normal)
    if on_floor:
        land(body)
        left = along(left, up_of(body), depth / dot(normal, up_of(body)))
    else:
        inward = max(min(surface_speed, 0.0) - dot(velocity_of(body), normal), 0.0)
        set_velocity(body, deflect(body, velocity_of(body), normal, inward))
        body.brace_x, body.brace_y, body.brace_z = normal
        left = deflect(body, left, normal, depth)
    after = _Slide(left, slide.clock, hit.other, normal, on_floor)
    if slide.surface == NO_ROW:
        return after
    return _between(body, shapes[slide.surface], other, slide, after)


@helper
def _between(body: SolverBody, first: Shape, second: Shape, before: _Slide, after: _Slide) -> _Slide:
    """Keep a move that the second of two surfaces has turned from going into the first, or off a floor."""
    first_rate = dot(move_of(first), before.normal) * (1 - after.clock)
    second_rate = dot(move_of(second), after.normal) * (1 - after.clock)
    squeeze, cosine = first_rate - dot(after.left, before.normal), dot(before.normal, after.normal)
    stays_down = before.on_floor and not after.on_floor and not body.rising
    if (squeeze <= SLOP and not stays_down) or cosine > 1 - LEAST_WEDGE:
        return after
    if 1 - cosine * cosine < LEAST_WEDGE:
        if first_rate + second_rate > CRUSH_DEPTH:
            body.crusher = after.surface if second_rate > first_rate else before.surface
        return _Slide(across(after.left, after.normal), 1.0, NO_ROW, ZERO, False)
    left = along_crease(after.left, before.normal, first_rate, after.normal, second_rate)
    velocity, up = velocity_of(body), up_of(body)
    if not before.on_floor and not after.on_floor and dot(velocity, before.normal) < 0:
        set_velocity(body, along_crease(velocity, before.normal, 0.0, after.normal, 0.0))
        facing = dot(across(before.normal, up), across(after.normal, up)) < 0
        if facing and dot(add(before.normal, after.normal), up) > 0:
            # Wedged between two slopes that are each too steep to stand on.
            body.ground = after.surface
    if before.on_floor and not after.on_floor:
        return _Slide(left, after.clock, before.surface, before.normal, True)
    return _Slide(left, after.clock, after.surface, after.normal, after.on_floor)


@helper
def _finish_on_ground(
    context: SolverContext, index: int, start: Vector, incline: float, landed: bool, since: int
) -> None:
    """`incline` is the steepest that it walked on, or negative if it did not begin on the ground."""
    body = context.bodies[index]
    if body.rising and not landed:
        return
    floor = find_floor(context, index, place_of(body), TOUCH, 1.0)
    if floor.other == NO_ROW and incline >= 0 and not body.rising:
        floor = keep_to_ground(context, index, start, incline)
    if floor.other == NO_ROW:
        return
    if dot(velocity_of(body), up_of(body)) < 0 and not landed:
        _respond(context, index, floor, _Slide(ZERO, 1.0, NO_ROW, ZERO, False), since)
    if landed or not body.rising:
        body.ground = floor.other
