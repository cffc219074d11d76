"""Moves one body of a heap toward its goal, sliding along the others where they now are."""

from typing import NamedTuple

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.grid import Pairs
from ecs_engine.geometry.shape import Corners, Shape
from ecs_engine.geometry.sweep import MISS, Strike, sweep, sweep_balls
from ecs_engine.geometry.tolerances import LEAST_RISE, SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, across, add, along, dot, length, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.cast import cast, push_body
from ecs_engine.physics.solver.context import (
    SolverBody,
    SolverContext,
    enqueue,
    is_walkable,
    position_of,
    set_position,
    set_velocity,
    up_of,
    velocity_of,
)
from ecs_engine.physics.solver.floor import find_floor
from ecs_engine.physics.solver.heaps.islands import Members, goal_of
from ecs_engine.physics.solver.heaps.push_out import REST_DEPTH, most_push
from ecs_engine.physics.solver.pairs import report_pair, sweep_one_way_bodies
from ecs_engine.physics.solver.penetration import CRUSH_DEPTH
from ecs_engine.physics.solver.response import along_crease, deflect, reverse
from ecs_engine.physics.solver.slide import LEAST_WEDGE

MAX_SLIDES = 5
"""Surfaces that a body follows in one step. One that meets more is wedged among them."""


class Obstacle(NamedTuple):
    other: int
    """The body or solid that was struck, or NO_ROW."""
    pair: int
    """NO_ROW for a solid."""
    time: float
    normal: Vector
    depth: float
    """How far inside it the body already was."""


@helper
def settle(context: SolverContext, members: Members, pairs: Pairs, index: int) -> None:
    body, member = context.bodies[index], members[index]
    start = position_of(body)
    move = sub(goal_of(member), start)
    hit = _first_body(context, pairs, index, move)
    if hit.other == NO_ROW and member.goal_is_free:
        set_position(body, goal_of(member))
    else:
        on_solid, body.ground = body.ground != NO_ROW, NO_ROW
        blocker = _slide(context, members, pairs, index, move, hit)
        if body.ground != NO_ROW and length(sub(position_of(body), start)) < min(TOUCH, length(move) / 2):
            set_position(body, start)
        if on_solid and body.ground == NO_ROW:
            body.ground = find_floor(context, index, position_of(body), TOUCH, 1.0).other
        if blocker.pair != NO_ROW and blocker.depth < CRUSH_DEPTH and body.ground != NO_ROW:
            _shove(context, index, across(move, up_of(body)), start, blocker.normal)
    member.settled = True


@inline
def _slide(
    context: SolverContext, members: Members, pairs: Pairs, index: int, move: Vector, hit: Obstacle
) -> Obstacle:
    """Follow what is in the way, starting with `hit`. Returns the last body that was met from the side."""
    body, lively = context.bodies[index], members[index].lively
    up, left = up_of(body), move
    last = blocker = Obstacle(NO_ROW, NO_ROW, 1.0, ZERO, 0.0)
    sinking, support = 0.0, NO_ROW
    for number in range(MAX_SLIDES):
        if hit.time > 0:
            solid = cast(context, index, position_of(body), scale(left, hit.time), 1.0, 0.0)
            if solid.other != NO_ROW:
                hit = Obstacle(solid.other, NO_ROW, solid.time * hit.time, solid.normal, 0.0)
            set_position(body, along(position_of(body), left, hit.time))
        if hit.other == NO_ROW:
            return blocker
        velocity = _meet(context, members, pairs, index, hit)
        if lively:
            return blocker
        _absorb(body, hit.normal, velocity)
        floor = is_walkable(body, hit.normal)
        if dot(hit.normal, up) > SLOP:
            support = hit.other
            if hit.pair != NO_ROW and members[support].settled:
                sinking = max(sinking, -dot(velocity, up))
        if floor and abs(dot(velocity_of(body), up)) < SLOP:
            body.ground = hit.other
        if hit.pair != NO_ROW and not floor:
            blocker = hit
        left = _turn(body, scale(left, 1 - hit.time), hit.normal)
        creased = dot(left, last.normal) < -SLOP
        if creased:
            left = _along_both(left, last.normal, hit.normal)
        stopped = dot(left, move) <= SLOP * length(move)
        if stopped or number == MAX_SLIDES - 1:
            if support != NO_ROW and not floor:
                _hold_up(body, support, sinking)
            break
        last, hit = hit, _first_body(context, pairs, index, left)
    return blocker


@helper
def _first_body(context: SolverContext, pairs: Pairs, index: int, move: Vector) -> Obstacle:
    """Find the first body in the way, or of several the one most underfoot. Queue a body that is in one."""
    shapes, corners, bodies = context.colliders.shapes, context.colliders.corners, context.bodies
    shape, body, best = shapes[index], bodies[index], Obstacle(NO_ROW, NO_ROW, 1.0, ZERO, 0.0)
    link: int = body.first_pair
    while link != NO_ROW:
        pair = pairs[link]
        other = pair.b if pair.a == index else pair.a
        strike = _sweep_past(shape, shapes[other], body, bodies[other], move, corners)
        if strike.time < MISS:
            if strike.depth > REST_DEPTH:
                enqueue(context.status, bodies, index)
            time = strike.time if strike.time * strike.time * dot(move, move) > SLOP * SLOP else 0.0
            lower = time == best.time and dot(sub(strike.normal, best.normal), up_of(body)) > 0
            if (time < best.time or lower) and dot(strike.normal, move) < -SLOP:
                best = Obstacle(other, link, time, strike.normal, strike.depth)
        link = pair.next_of_a if pair.a == index else pair.next_of_b
    return best


@inline
def _sweep_past(
    shape: Shape, other: Shape, a: SolverBody, b: SolverBody, move: Vector, corners: Corners
) -> Strike:
    offset = sub(position_of(a), position_of(b))
    if shape.one_way or other.one_way:
        return sweep_one_way_bodies(shape, other, a, b, offset, move, corners)
    if shape.ball and other.ball:
        radius = shape.radius + other.radius
        if dot(offset, move) >= 0 and dot(offset, offset) >= (radius - REST_DEPTH) ** 2:
            return Strike(MISS, ZERO, 0.0, False)
        return sweep_balls(radius, offset, move)
    return sweep(shape, other, offset, move, corners, SLOP)


@inline
def _meet(context: SolverContext, members: Members, pairs: Pairs, index: int, hit: Obstacle) -> Vector:
    """Report a meeting with a body, and return the velocity of what was met."""
    if hit.pair == NO_ROW:
        return ZERO
    body, other = context.bodies[index], context.bodies[hit.other]
    velocity = velocity_of(other)
    if not members[hit.other].settled:
        # It may yet prove to be held up, so this step's gravity does not count.
        fall = max(-dot(velocity, up_of(other)), 0.0)
        velocity = along(velocity, up_of(other), min(other.gravity * context.status.dt, fall))
        if reverse(other, scale(hit.normal, -1.0)):
            velocity = ZERO
    closing = dot(sub(velocity, velocity_of(body)), hit.normal)
    report_pair(context, pairs[hit.pair], index, hit.other, hit.normal, closing)
    pairs[hit.pair].time = hit.time
    return velocity


@inline
def _absorb(body: SolverBody, normal: Vector, other: Vector) -> None:
    """Take away the speed that closes on a surface moving at `other`.

    Upright and sideways speed are kept apart. With no friction, a fall that turned into sideways speed
    would never stop.
    """
    if reverse(body, normal):
        return
    velocity, up = velocity_of(body), up_of(body)
    rise, wall = dot(normal, up), across(normal, up)
    upright = scale(up, 1.0 if rise > 0 else -1.0)
    share = 1.0 if abs(rise) >= body.floor_cos else rise * rise
    velocity = along(velocity, upright, share * _closing(velocity, other, upright))
    if dot(wall, wall) > SLOP and not body.keeps_pushing:
        wall = scale(wall, 1 / length(wall))
        velocity = along(velocity, wall, _closing(velocity, other, wall))
    set_velocity(body, velocity)


@inline
def _closing(velocity: Vector, other: Vector, normal: Vector) -> float:
    """The part of a body's own speed that closes on a surface."""
    return max(min(dot(other, normal), 0.0) - dot(velocity, normal), 0.0)


@inline
def _turn(body: SolverBody, left: Vector, normal: Vector) -> Vector:
    """Turn a move along a surface. On a gentle one nothing creeps down, and only a character climbs."""
    up, depth = up_of(body), max(-dot(left, normal), 0.0)
    if body.gravity > 0 and is_walkable(body, normal):
        lift = depth / dot(normal, up)
        left = along(left, up, lift if body.keeps_pushing else min(lift, max(-dot(left, up), 0.0)))
        depth = -dot(left, normal)
    return deflect(body, left, normal, depth) if depth > SLOP / 2 else left


@inline
def _along_both(left: Vector, first: Vector, second: Vector) -> Vector:
    cosine = dot(first, second)
    return along_crease(left, first, 0.0, second, 0.0) if 1 - cosine * cosine > LEAST_WEDGE else ZERO


@inline
def _hold_up(body: SolverBody, support: int, sinking: float) -> None:
    """Let a wedged body fall no faster than what it is wedged in."""
    fall = -dot(velocity_of(body), up_of(body))
    if fall >= 0:
        set_velocity(body, along(velocity_of(body), up_of(body), max(fall - sinking, 0.0)))
        body.ground = support if sinking < SLOP else body.ground


@inline
def _shove(context: SolverContext, index: int, run: Vector, start: Vector, normal: Vector) -> None:
    """Let a walking body sink into one that blocked its `run`, so that `push_out` shares out the way."""
    body = context.bodies[index]
    wall = across(normal, up_of(body))
    if dot(wall, wall) < LEAST_RISE or body.reversed:
        return
    wall = scale(wall, 1 / length(wall))
    lost = -dot(sub(add(start, run), position_of(body)), wall)
    lost = min(lost, -dot(run, wall), most_push(context.colliders.shapes[index]))
    if lost > REST_DEPTH:
        push_body(context, index, scale(wall, -lost), 1.0)
        enqueue(context.status, context.bodies, index)
