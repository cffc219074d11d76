"""Slides one body along the solids. Other dynamic bodies come later."""

from typing import NamedTuple

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.shape import Shape, move_of
from ecs_engine.geometry.tolerances import SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, across, add, along, dot, scale
from ecs_engine.physics.records import MOVING, NO_ROW
from ecs_engine.physics.solver.cast import Impact, cast
from ecs_engine.physics.solver.context import (
    SolverBody,
    SolverContext,
    add_contact,
    is_walkable,
    position_of,
    set_position,
    set_velocity,
    up_of,
    velocity_of,
)
from ecs_engine.physics.solver.floor import Floor, find_floor, incline_of, is_floor, snap_to_floor
from ecs_engine.physics.solver.penetration import CRUSH_DEPTH, deepest_overlap, push_out
from ecs_engine.physics.solver.response import along_crease, bounce, deflect, land, reverse
from ecs_engine.physics.sweeps import MAX_CONTACT_POINTS

MAX_CONTACTS = MAX_CONTACT_POINTS + 3
"""Of one body with solids in a step: one at each point, an overlap before and after, and the ground."""

FLOOR_POINTS = MAX_CONTACT_POINTS // 2
MAX_FACETS = 256
"""After FLOOR_POINTS, a body crosses this many more facets of curved ground with no contact for each."""

LEAST_WEDGE = 1e-4
"""The squared sine of the angle within which two surfaces count as parallel: about half a degree."""


class Slide(NamedTuple):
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
def slide_body(context: SolverContext, index: int, move: Vector) -> None:
    """Take a body through a move. The character mover runs the same loop with more in it."""
    slide = begin_slide(context, index, move)
    impact = advance(context, index, slide)
    while impact.other != NO_ROW:
        slide = slide_along(context, index, impact, rest_of(slide, impact))
        impact = advance(context, index, slide)
    end_slide(context, index)


@inline
def free_slide(left: Vector, clock: float) -> Slide:
    """A move that follows no surface."""
    return Slide(left, clock, NO_ROW, ZERO, False)


@helper
def begin_slide(context: SolverContext, index: int, move: Vector) -> Slide:
    """Free a body from the solids that it is in, and add the motion of its floor to its move.

    The caller has gathered the solids for the move.
    """
    shapes, body, progress = context.colliders.shapes, context.bodies[index], context.progress
    progress.first_contact, progress.among_movers = context.status.contact_count, context.status.solids_move
    depenetrate(context, index, 0.0)
    progress.start_x, progress.start_y, progress.start_z = position_of(body)
    floor = Floor(NO_ROW, 0.0, ZERO)
    if body.gravity > 0:
        floor = find_floor(context, index, position_of(body), TOUCH, 0.0)
    if floor.other != NO_ROW:
        ride = move_of(shapes[floor.other])
        ride = across(ride, up_of(body)) if body.rising else ride
        body.carried_x, body.carried_y, body.carried_z = ride
        move = add(move, ride)
    progress.walking, progress.landed = floor.other != NO_ROW and not body.rising, False
    progress.incline = incline_of(body, floor.normal) if progress.walking else 0.0
    progress.point_count = progress.facets = 0
    return free_slide(move, 0.0)


@inline
def advance(context: SolverContext, index: int, slide: Slide) -> Impact:
    """Move a body up to its next impact, and note the point. After too many, it stays where it is."""
    body, progress, points = context.bodies[index], context.progress, context.points
    count = progress.point_count
    if count == MAX_CONTACT_POINTS:
        return Impact(NO_ROW, 0.0, ZERO)
    impact = cast(context, index, position_of(body), slide.left, slide.clock, 1 - slide.clock)
    set_position(body, along(position_of(body), slide.left, impact.time))
    if impact.other != NO_ROW:
        curved = slide.on_floor and count >= FLOOR_POINTS and progress.facets < MAX_FACETS
        progress.on_facet = curved and is_walkable(body, impact.normal)
        points[3 * count], points[3 * count + 1], points[3 * count + 2] = position_of(body)
        progress.point_count += int(not progress.on_facet)
        progress.facets += int(progress.on_facet)
    return impact


@inline
def rest_of(slide: Slide, impact: Impact) -> Slide:
    clock = slide.clock + (1 - slide.clock) * impact.time
    return Slide(scale(slide.left, 1 - impact.time), clock, slide.surface, slide.normal, slide.on_floor)


@inline
def slide_along(context: SolverContext, index: int, impact: Impact, slide: Slide) -> Slide:
    """Report an impact, and turn the body's velocity and the rest of its move."""
    body, progress, reported = context.bodies[index], context.progress, context.status.contact_count
    if context.colliders.shapes[impact.other].role == MOVING:
        progress.among_movers = body.pushed_by_solid = True
    slide = _respond(context, index, impact.other, impact.normal, slide)
    if progress.on_facet:
        context.status.contact_count = reported
    if slide.on_floor:
        progress.landed, progress.incline = True, max(progress.incline, incline_of(body, slide.normal))
    return slide


@helper
def end_slide(context: SolverContext, index: int) -> None:
    """Free a body from solids that moved into it, and find its ground."""
    body, progress = context.bodies[index], context.progress
    if progress.among_movers:
        depenetrate(context, index, 1.0)
    if body.rising and not progress.landed:
        return
    floor = find_floor(context, index, position_of(body), TOUCH, 1.0)
    if floor.other == NO_ROW and progress.walking and not body.rising:
        start = progress.start_x, progress.start_y, progress.start_z
        floor = snap_to_floor(context, index, start, progress.incline)
    if floor.other == NO_ROW:
        return
    if dot(velocity_of(body), up_of(body)) < 0 and not progress.landed:
        _respond(context, index, floor.other, floor.normal, free_slide(ZERO, 1.0))
    if progress.landed or not body.rising:
        body.ground = floor.other


@inline
def depenetrate(context: SolverContext, index: int, clock: float) -> None:
    """Push a body out of the solids that it is in, and report the deepest as a contact."""
    overlap = deepest_overlap(context, index, clock)
    if overlap.other != NO_ROW:
        push_out(context, index, overlap, clock)
        context.bodies[index].pushed_by_solid = True
        _respond(context, index, overlap.other, overlap.normal, free_slide(ZERO, 1.0))


@helper
def _respond(context: SolverContext, index: int, solid: int, normal: Vector, slide: Slide) -> Slide:
    shapes, body, status = context.colliders.shapes, context.bodies[index], context.status
    shape, other, left, since = shapes[index], shapes[solid], slide.left, context.progress.first_contact
    approach = dot(move_of(other), normal)
    surface_speed = approach / status.dt if status.dt > 0 else 0.0
    depth = max(approach * (1 - slide.clock) - dot(left, normal), 0.0)
    if approach > SLOP:
        body.pusher = solid
    closing = surface_speed - dot(velocity_of(body), normal)
    add_contact(status, context.contacts, body, (shape.entity, other.entity), normal, closing, since)
    rebound = bounce(body, normal, depth, closing, status.dt)
    if rebound.happened:
        body.rising = body.rising or dot(velocity_of(body), up_of(body)) > 0
        return free_slide(along(left, normal, depth + rebound.distance), slide.clock)
    if reverse(body, normal):
        return free_slide(scale(normal, max(approach, 0.0) * (1 - slide.clock)), slide.clock)
    on_floor = body.gravity > 0 and is_floor(body, shape, other, normal)
    if on_floor:
        land(body)
        left = along(left, up_of(body), depth / dot(normal, up_of(body)))
    else:
        inward = max(min(surface_speed, 0.0) - dot(velocity_of(body), normal), 0.0)
        set_velocity(body, deflect(body, velocity_of(body), normal, inward))
        body.brace_x, body.brace_y, body.brace_z = normal
        left = deflect(body, left, normal, depth)
    after = Slide(left, slide.clock, solid, normal, on_floor)
    if slide.surface == NO_ROW:
        return after
    return _follow_crease(body, shapes[slide.surface], other, slide, after)


@helper
def _follow_crease(body: SolverBody, first: Shape, second: Shape, before: Slide, after: Slide) -> Slide:
    """Stop a move that the second surface has turned from entering the first, or from leaving a floor."""
    first_rate = dot(move_of(first), before.normal) * (1 - after.clock)
    second_rate = dot(move_of(second), after.normal) * (1 - after.clock)
    squeeze, cosine = first_rate - dot(after.left, before.normal), dot(before.normal, after.normal)
    stays_down = before.on_floor and not after.on_floor and not body.rising
    if (squeeze <= SLOP and not stays_down) or cosine > 1 - LEAST_WEDGE:
        return after
    if 1 - cosine * cosine < LEAST_WEDGE:
        if first_rate + second_rate > CRUSH_DEPTH:
            body.crusher = after.surface if second_rate > first_rate else before.surface
        return free_slide(across(after.left, after.normal), 1.0)
    left = along_crease(after.left, before.normal, first_rate, after.normal, second_rate)
    velocity, up = velocity_of(body), up_of(body)
    if not before.on_floor and not after.on_floor and dot(velocity, before.normal) < 0:
        set_velocity(body, along_crease(velocity, before.normal, 0.0, after.normal, 0.0))
        facing = dot(across(before.normal, up), across(after.normal, up)) < 0
        if facing and dot(add(before.normal, after.normal), up) > 0:
            # Wedged between two slopes that are each too steep to stand on.
            body.ground = after.surface
    if before.on_floor and not after.on_floor:
        return Slide(left, after.clock, before.surface, before.normal, True)
    return Slide(left, after.clock, after.surface, after.normal, after.on_floor)
