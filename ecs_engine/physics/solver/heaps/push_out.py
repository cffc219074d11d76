"""Eases apart the bodies of a heap that overlap. It changes no velocity, so it cannot throw them."""

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.grid import Pairs
from ecs_engine.geometry.shape import Shape, center_of
from ecs_engine.geometry.tolerances import LEAST_RISE, SLOP
from ecs_engine.geometry.vectors import Vector, dot, length, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.cast import push_body
from ecs_engine.physics.solver.context import (
    MAX_VISITS,
    SolverBody,
    SolverContext,
    carried_of,
    dequeue,
    enqueue,
    position_of,
    set_position,
    up_of,
)
from ecs_engine.physics.solver.heaps.islands import gap_between
from ecs_engine.physics.solver.penetration import CRUSH_DEPTH
from ecs_engine.physics.solver.wedged import walks

REST_DEPTH = 0.02
"""Pixels. Bodies of a heap are left this deep in each other, so that the pushing ends."""

BUCKLING = 0.25
"""In half widths. A level row that stays this deep in itself has no room, and is lifted out of line."""


@inline
def most_push(shape: Shape) -> float:
    """The longest single push, which is too short to take a body past another of its size."""
    return float(min(shape.half_x, shape.half_y))


@helper
def push_out_queued(context: SolverContext, pairs: Pairs) -> None:
    """Push each queued body and its neighbours apart, and queue those that move."""
    shapes, corners, bodies = context.colliders.shapes, context.colliders.corners, context.bodies
    while context.status.first_queued != NO_ROW:
        index = dequeue(context.status, bodies)
        link: int = bodies[index].first_pair
        while link != NO_ROW:
            pair = pairs[link]
            link = pair.next_of_a if pair.a == index else pair.next_of_b
            shape, other, a, b = shapes[pair.a], shapes[pair.b], bodies[pair.a], bodies[pair.b]
            gap, normal = gap_between(shape, other, sub(position_of(a), position_of(b)), corners)
            if gap >= -REST_DEPTH or shape.one_way or other.one_way:
                continue
            if gap < -CRUSH_DEPTH:
                a.pinched = b.pinched = True
            depth = min(-gap, most_push(shape) + most_push(other))
            upper, lower = pair.a, pair.b
            if dot(normal, up_of(a)) < 0:
                upper, lower, normal = lower, upper, scale(normal, -1.0)
            stuck = bodies[index].visits > MAX_VISITS // 2 and depth > BUCKLING * most_push(shape)
            if stuck and _may_buckle(shapes[upper], bodies[upper], normal):
                _push(context, upper, up_of(bodies[upper]), depth)
            else:
                _push_apart(context, upper, lower, normal, depth)


@inline
def _may_buckle(shape: Shape, body: SolverBody, normal: Vector) -> bool:
    """Whether a body is pressed from the side, and not by its own walking."""
    return bool(body.gravity > 0 and dot(normal, up_of(body)) < LEAST_RISE and not walks(shape, body))


@inline
def _push_apart(context: SolverContext, upper: int, lower: int, normal: Vector, depth: float) -> None:
    """Share a push by mass, but the more upright it is, the more goes to the upper body, toward the room."""
    top, base = context.bodies[upper], context.bodies[lower]
    if top.inverse_mass == 0:
        share = 0.0
    else:
        share = top.inverse_mass / (top.inverse_mass + base.inverse_mass)
        share += (1 - share) * min(dot(normal, up_of(top)) / top.floor_cos, 1.0)
    depth -= _push(context, upper, normal, depth * share)
    depth -= _push(context, lower, scale(normal, -1.0), depth)
    _push(context, upper, normal, depth)


@helper
def _push(context: SolverContext, index: int, direction: Vector, distance: float) -> float:
    """Returns how far along `direction` the body went. Its lift in one step is capped."""
    body = context.bodies[index]
    if distance <= SLOP or body.inverse_mass == 0:
        return 0.0
    shape, start, rise = context.colliders.shapes[index], position_of(body), dot(direction, up_of(body))
    if rise > LEAST_RISE:
        lifted = dot(sub(sub(start, center_of(shape)), carried_of(body)), up_of(body))
        distance = min(distance, max(most_push(shape) - lifted, 0.0) / rise)
    push_body(context, index, scale(direction, distance), 1.0)
    moved = dot(sub(position_of(body), start), direction)
    if moved > SLOP:
        enqueue(context.status, context.bodies, index)
    return moved


@inline
def undo_shiver(context: SolverContext, index: int) -> None:
    """Put back a body that the pushes all but left in place, or a row that is a hair too long would shake."""
    body, start = context.bodies[index], center_of(context.colliders.shapes[index])
    still = length(sub(position_of(body), start)) < 2 * REST_DEPTH
    if still and body.ground != NO_ROW and not body.pushed_by_solid:
        set_position(body, start)
