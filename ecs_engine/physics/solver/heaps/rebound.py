"""Bounces the bodies of a heap off each other, once all have moved. It never adds energy."""

import math

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.grid import Pairs
from ecs_engine.geometry.sweep import MISS
from ecs_engine.geometry.vectors import Vector, along, dot, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.context import (
    AT_REST_SPEED,
    BOUNCE,
    SolverBody,
    SolverContext,
    position_of,
    set_velocity,
    up_of,
    velocity_of,
)
from ecs_engine.physics.solver.heaps.islands import Member, gap_between, goal_of


@inline
def is_lively(body: SolverBody, speed: float, dt: float) -> bool:
    """Whether a body would come away from a blow at this speed for longer than a step."""
    return bool(body.response == BOUNCE and body.restitution * speed > body.gravity * dt + AT_REST_SPEED)


@inline
def match_speed_to_height(body: SolverBody, member: Member) -> None:
    """Give a body that ended above or below its goal the speed that gravity would leave it there."""
    velocity, height = velocity_of(body), dot(sub(position_of(body), goal_of(member)), up_of(body))
    squared = dot(velocity, velocity)
    if squared > 0 and (height > 0 or (height < 0 and member.lively)):
        set_velocity(body, scale(velocity, math.sqrt(max(1 - 2 * body.gravity * height / squared, 0.0))))


@helper
def rebound(context: SolverContext, pairs: Pairs, index: int) -> None:
    """Trade speed between a body and each that it met, unless that has been done."""
    shapes, corners, bodies = context.colliders.shapes, context.colliders.corners, context.bodies
    link: int = bodies[index].first_pair
    while link != NO_ROW:
        pair = pairs[link]
        link = pair.next_of_a if pair.a == index else pair.next_of_b
        if pair.time == MISS:
            continue
        jammed, pair.time = pair.time == 0, MISS
        a, b = bodies[pair.a], bodies[pair.b]
        normal = gap_between(shapes[pair.a], shapes[pair.b], sub(position_of(a), position_of(b)), corners)[1]
        back = scale(normal, -1.0)
        closing = dot(sub(velocity_of(b), velocity_of(a)), normal)
        give_a, give_b = _give(a, normal), _give(b, back)
        if closing > 0 and give_a + give_b > 0:
            _kick(a, normal, closing, give_a / (give_a + give_b), context.status.dt)
            _kick(b, back, closing, give_b / (give_a + give_b), context.status.dt)
        if jammed and closing <= context.status.dt * a.gravity:
            # In a ring of bodies that each wait for the next, no blow would ever take their speed.
            _damp(a)
            _damp(b)


@inline
def _damp(body: SolverBody) -> None:
    if body.response == BOUNCE and body.restitution < 1:
        set_velocity(body, scale(velocity_of(body), body.restitution))


@inline
def _give(body: SolverBody, direction: Vector) -> float:
    """How readily a body takes speed: not at all if it slides, or into the ground that it rests on."""
    still = body.ground != NO_ROW and dot(velocity_of(body), velocity_of(body)) < AT_REST_SPEED**2
    resting = still and dot(direction, up_of(body)) <= -body.floor_cos
    return 0.0 if resting or body.response != BOUNCE else float(body.inverse_mass)


@inline
def _kick(body: SolverBody, normal: Vector, closing: float, share: float, dt: float) -> None:
    spring = 1 + body.restitution if body.restitution >= 1 or is_lively(body, closing, dt) else 1.0
    set_velocity(body, along(velocity_of(body), normal, closing * spring * share))
