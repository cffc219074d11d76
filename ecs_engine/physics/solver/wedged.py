"""Parts bodies that rest inside each other because their shortest way out is blocked."""

import math

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.grid import Pairs
from ecs_engine.geometry.separation import separation
from ecs_engine.geometry.shape import Shape, center_of, extent_along, joint_halves, layers_meet, move_of
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import ZERO, Vector, across, add, dot, length, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.cast import cast, push_body
from ecs_engine.physics.solver.context import (
    SolverBody,
    SolverContext,
    carried_of,
    position_of,
    set_position,
    up_of,
)
from ecs_engine.physics.solver.crush import IN_LINE
from ecs_engine.physics.solver.penetration import CRUSH_DEPTH

PROGRESS = 0.02
"""The share of its depth that an overlap has to lose in a step, to count as on its way out."""

MAX_ROW = 256
"""How many bodies of a row are followed in search of the solid at its end."""


@helper
def part_wedged(context: SolverContext, pairs: Pairs) -> None:
    """Move one of each idle pair that stays as deep as it began clear of the other, if there is room."""
    shapes, corners, bodies = context.colliders.shapes, context.colliders.corners, context.bodies
    for pair in pairs:
        shape, other, a, b = shapes[pair.a], shapes[pair.b], bodies[pair.a], bodies[pair.b]
        if not (_is_idle(shape, a) and _is_idle(other, b)) or not layers_meet(shape, other):
            continue
        before = -separation(shape, other, sub(center_of(shape), center_of(other)), corners)[0]
        gap, normal = separation(shape, other, sub(position_of(a), position_of(b)), corners)
        if -gap <= CRUSH_DEPTH or abs(before + gap) > PROGRESS * before:
            continue
        back = scale(normal, -1.0)
        if not (_is_blocked(context, pairs, pair.a, normal) and _is_blocked(context, pairs, pair.b, back)):
            continue
        way_a, way_b = _way_out(context, pair.a, pair.b, normal), _way_out(context, pair.b, pair.a, normal)
        if length(way_a) > 0 and not 0 < length(way_b) < length(way_a):
            set_position(a, add(position_of(a), way_a))
            a.pinched = False
        elif length(way_b) > 0:
            set_position(b, add(position_of(b), way_b))
            b.pinched = False


@inline
def walks(shape: Shape, body: SolverBody) -> bool:
    """Whether a body's own move has a sideways part."""
    return bool(length(across(move_of(shape), up_of(body))) > SLOP)


@inline
def _is_idle(shape: Shape, body: SolverBody) -> bool:
    """Whether a body is in another, and neither walking, nor falling, nor squeezed by a moving solid."""
    if not body.pinched or body.traced_for != NO_ROW or body.crusher != NO_ROW or shape.one_way:
        return False
    if body.gravity == 0:
        return bool(length(move_of(shape)) < SLOP)
    held = length(sub(sub(position_of(body), center_of(shape)), carried_of(body))) < CRUSH_DEPTH
    return bool(held and not walks(shape, body))


@helper
def _is_blocked(context: SolverContext, pairs: Pairs, index: int, way: Vector) -> bool:
    """Whether a body is up against a solid, itself or through a row of bodies."""
    shapes, corners, bodies = context.colliders.shapes, context.colliders.corners, context.bodies
    for _ in range(MAX_ROW):
        position = position_of(bodies[index])
        if cast(context, index, position, scale(way, CRUSH_DEPTH), 1.0, 0.0).other != NO_ROW:
            return True
        ahead, best = NO_ROW, CRUSH_DEPTH
        link: int = bodies[index].first_pair
        while link != NO_ROW:
            pair = pairs[link]
            link = pair.next_of_a if pair.a == index else pair.next_of_b
            other = pair.b if pair.a == index else pair.a
            offset = sub(position_of(bodies[other]), position)
            gap, normal = separation(shapes[other], shapes[index], offset, corners)
            if gap < best and dot(normal, way) > IN_LINE and dot(offset, way) > 0:
                ahead, best = other, gap
        if ahead == NO_ROW:
            return False
        index = ahead
    return False


@helper
def _way_out(context: SolverContext, index: int, other: int, normal: Vector) -> Vector:
    """The shortest move along another axis than the normal's that gets a body clear, or ZERO."""
    shapes, body = context.colliders.shapes, context.bodies[index]
    start, inside, half = (
        position_of(body),
        position_of(context.bodies[other]),
        joint_halves(shapes[index], shapes[other]),
    )
    best, shortest = ZERO, math.inf
    for number in range(0 if body.inverse_mass == 0 else 4 if context.status.planar else 6):
        sign = 1.0 if number % 2 == 0 else -1.0
        way = sign if number < 2 else 0.0, sign if 2 <= number < 4 else 0.0, sign if number >= 4 else 0.0
        sinks = body.gravity > 0 and dot(way, up_of(body)) < -0.5
        distance = extent_along(half, way) - dot(sub(start, inside), way)
        if sinks or dot(way, normal) ** 2 > 0.5 or distance >= shortest:
            continue
        push_body(context, index, scale(way, distance), 1.0)
        offset = sub(position_of(body), inside)
        if separation(shapes[index], shapes[other], offset, context.colliders.corners)[0] > -CRUSH_DEPTH:
            best, shortest = sub(position_of(body), start), distance
        set_position(body, start)
    return best
