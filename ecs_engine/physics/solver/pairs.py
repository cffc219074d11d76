"""Solves dynamic bodies against each other.

Each has already made its move alone. Two that then cross or overlap are pushed apart along the normal at
which they met. Support spreads outward from the solids: a body that stands on the ground, or is braced
against a wall, does not give way, so one pass settles a stack of any height.
"""

from typing import NamedTuple

from ecs_engine.core.kernels import Bools, Int32s, Ints, helper, inline, kernel, prefetch
from ecs_engine.geometry.grid import Pair, Pairs
from ecs_engine.geometry.shape import (
    Corners,
    Shape,
    Shapes,
    center_of,
    extent_along,
    height_of,
    joint_halves,
    layers_meet,
    move_of,
)
from ecs_engine.geometry.sweep import MISS, Strike, sweep, sweep_balls, sweep_one_way
from ecs_engine.geometry.tolerances import CONVERGED, LEAST_RISE, SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, along, dot, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.context import (
    BOUNCE,
    SolverBody,
    SolverContext,
    add_contact,
    dequeue,
    enqueue,
    is_walkable,
    position_of,
    up_of,
    velocity_of,
)
from ecs_engine.physics.solver.crush import find_crushed
from ecs_engine.physics.solver.pair_response import carry, push_apart, rest, stand, stick
from ecs_engine.physics.solver.penetration import CRUSH_DEPTH
from ecs_engine.physics.solver.wedged import part_wedged, walks
from ecs_engine.physics.surfaces import ONE_WAY

GENTLE = 0.75
"""In radii a step. However a ball this slow is deflected, it cannot pass through another within the step."""

AHEAD = 4
"""How many pairs early the bodies are prefetched."""


class Meeting(NamedTuple):
    time: float
    """When in the step two bodies met, or MISS."""
    normal: Vector
    depth: float
    """How far they have gone past that."""
    overlapped: bool
    """They began the step inside each other."""


@kernel
def drop_near_misses(shapes: Shapes, responses: Int32s, pairs: Pairs, struck: Bools) -> int:
    """Remove the pairs of gently bouncing balls of which neither touches any body. Returns how many are left.

    `struck` is scratch space, a flag for each row.
    """
    for pair in pairs:
        struck[pair.a] = struck[pair.b] = False
    for pair in pairs:
        first, second = pair.a, pair.b
        a, b = shapes[first], shapes[second]
        offset, move = sub(center_of(a), center_of(b)), sub(move_of(a), move_of(b))
        time = min(max(-dot(offset, move) / (dot(move, move) + CONVERGED), 0.0), 1.0)
        nearest, reach = along(offset, move, time), a.radius + b.radius + TOUCH
        bouncing = responses[first] == BOUNCE and responses[second] == BOUNCE
        gentle = bouncing and _is_gentle_ball(a) and _is_gentle_ball(b)
        meets = (dot(nearest, nearest) < reach * reach) | (not gentle)
        struck[first] |= meets
        struck[second] |= meets
    count = 0
    for pair in pairs:
        first, second = pair.a, pair.b
        pairs[count].a, pairs[count].b = first, second
        count += int(struck[first] | struck[second])
    return count


@inline
def _is_gentle_ball(shape: Shape) -> bool:
    return bool(shape.ball and dot(move_of(shape), move_of(shape)) < (GENTLE * shape.radius) ** 2)


@kernel
def solve_pairs(context: SolverContext, rows: Ints, pairs: Pairs) -> None:
    """Separate the pairs. `rows` are the bodies that can be held up: those with gravity or a solid near."""
    shapes, corners, bodies = context.colliders.shapes, context.colliders.corners, context.bodies
    for index in range(len(pairs)):
        pair, later = pairs[index], pairs[min(index + AHEAD, len(pairs) - 1)]
        _prefetch_body(context, later.a)
        _prefetch_body(context, later.b)
        a, b = bodies[pair.a], bodies[pair.b]
        pair.time, pair.reported = MISS, False
        if layers_meet(shapes[pair.a], shapes[pair.b]):
            link_pair(pair, index, a, b)
            pair.time = sweep_pair(shapes[pair.a], shapes[pair.b], a, b, corners).time
            a.first_impact, b.first_impact = min(a.first_impact, pair.time), min(b.first_impact, pair.time)
    # First impacts go first, so that a fast body is stopped before it reaches what lies behind.
    for pair in pairs:
        if 0 < pair.time < MISS and pair.time <= min(
            bodies[pair.a].first_impact, bodies[pair.b].first_impact
        ):
            _solve_pair(context, pair)
            pair.time = MISS
    for row in rows:
        if bodies[row].ground != NO_ROW:
            enqueue(context.status, bodies, row)
    _visit_queued(context, pairs)
    for pair in pairs:
        if pair.time < MISS:
            _solve_pair(context, pair)
    _visit_queued(context, pairs)
    for row in rows:
        if bodies[row].jostled:
            stick(context, row)
    for row in rows:
        if bodies[row].pusher != NO_ROW:
            find_crushed(context, pairs, row)
    if context.status.any_wedged:
        part_wedged(context, pairs)


@inline
def _prefetch_body(context: SolverContext, index: int) -> None:
    prefetch(context.colliders.shapes[index])
    prefetch(context.bodies[index])


@inline
def link_pair(pair: Pair, index: int, a: SolverBody, b: SolverBody) -> None:
    """Put the pair at `index` at the head of both its bodies' lists."""
    pair.next_of_a, pair.next_of_b = a.first_pair, b.first_pair
    a.first_pair = b.first_pair = index


@inline
def report_pair(
    context: SolverContext, pair: Pair, first: int, second: int, normal: Vector, closing: float
) -> None:
    """Record a contact for each body of a pair, once a step. The normal points toward `first`."""
    if not pair.reported:
        pair.reported = True
        status, contacts, bodies = context.status, context.contacts, context.bodies
        one, two = context.colliders.shapes[first].entity, context.colliders.shapes[second].entity
        back = scale(normal, -1.0)
        add_contact(status, contacts, bodies[first], (one, two), normal, closing, status.contact_count)
        add_contact(status, contacts, bodies[second], (two, one), back, closing, status.contact_count)


@helper
def _visit_queued(context: SolverContext, pairs: Pairs) -> None:
    shapes, corners = context.colliders.shapes, context.colliders.corners
    bodies, status = context.bodies, context.status
    while status.first_queued != NO_ROW:
        index = dequeue(status, bodies)
        body = bodies[index]
        link: int = body.first_pair
        while link != NO_ROW:
            pair = pairs[link]
            link = pair.next_of_a if pair.a == index else pair.next_of_b
            other = pair.b if pair.a == index else pair.a
            if body.ground != NO_ROW:
                carry(context, other, index)
            if (
                sweep_pair(shapes[pair.a], shapes[pair.b], bodies[pair.a], bodies[pair.b], corners).time
                < MISS
            ):
                _solve_pair(context, pair)
            elif body.ground != NO_ROW:
                rest(context, other, index)
            elif bodies[other].ground != NO_ROW:
                rest(context, index, other)
            pair.time = MISS


@helper
def _solve_pair(context: SolverContext, pair: Pair) -> None:
    shapes, bodies, status = context.colliders.shapes, context.bodies, context.status
    first, second = pair.a, pair.b
    a, b = bodies[first], bodies[second]
    meeting = sweep_pair(shapes[first], shapes[second], a, b, context.colliders.corners)
    normal, depth, overlapped = meeting.normal, meeting.depth, meeting.overlapped
    if meeting.time == MISS:
        return
    if dot(normal, up_of(b)) < 0:
        first, second, a, b, normal = second, first, b, a, scale(normal, -1.0)
    closing = dot(sub(velocity_of(b), velocity_of(a)), normal)
    report_pair(context, pair, first, second, normal, closing)
    if overlapped and depth > CRUSH_DEPTH:
        a.pinched = b.pinched = True
        status.any_wedged = status.any_wedged or not (walks(shapes[first], a) or walks(shapes[second], b))
    bouncing = a.response == BOUNCE and a.restitution * closing > 2 * a.gravity * status.dt
    if (
        a.gravity > 0
        and is_walkable(a, normal)
        and (b.ground != NO_ROW or b.inverse_mass == 0)
        and not bouncing
    ):
        stand(context, first, second, normal, depth)
    else:
        if a.gravity > 0 and LEAST_RISE < dot(normal, up_of(a)) < 1 - SLOP and not bouncing:
            a.support, b.jostled, a.jostled = second, True, True
        push_apart(context, first, second, normal, depth, 0.0 if overlapped or closing <= 0 else 1.0)


@inline
def sweep_pair(shape: Shape, other: Shape, a: SolverBody, b: SolverBody, corners: Corners) -> Meeting:
    """Sweep two bodies from where they began to where they are now."""
    offset = sub(center_of(shape), center_of(other))
    move = sub(sub(position_of(a), position_of(b)), offset)
    if shape.ball and other.ball and not (shape.one_way or other.one_way):
        strike = sweep_balls(shape.radius + other.radius, offset, move)
    else:
        strike = _sweep_any(shape, other, a, b, corners)
    depth = strike.depth - dot(move, strike.normal) * (1 - strike.time)
    return Meeting(strike.time if depth > SLOP else MISS, strike.normal, depth, strike.depth > 0)


@helper
def _sweep_any(shape: Shape, other: Shape, a: SolverBody, b: SolverBody, corners: Corners) -> Strike:
    offset = sub(center_of(shape), center_of(other))
    move = sub(sub(position_of(a), position_of(b)), offset)
    if shape.one_way or other.one_way:
        return sweep_one_way_bodies(shape, other, a, b, offset, move, corners)
    strike = sweep(shape, other, offset, move, corners, SLOP)
    if strike.time < MISS and a.gravity > 0 and abs(dot(strike.normal, up_of(a))) < SLOP:
        height = dot(offset, up_of(a))
        if abs(abs(height) - extent_along(joint_halves(shape, other), up_of(a))) < TOUCH:
            # One is crossing on to the other's top, and has sunk only because it is not yet held up.
            return Strike(0.0, scale(up_of(a), 1.0 if height > 0 else -1.0), 0.0, False)
    return strike


@helper
def sweep_one_way_bodies(
    shape: Shape, other: Shape, a: SolverBody, b: SolverBody, offset: Vector, move: Vector, corners: Corners
) -> Strike:
    """Sweep two bodies of which either is one-way."""
    if other.one_way and not a.ignored & ONE_WAY and height_of(shape, offset) > 0:
        return sweep_one_way(shape, other, offset, move, corners)
    if shape.one_way and not b.ignored & ONE_WAY:
        back = sweep_one_way(other, shape, scale(offset, -1.0), scale(move, -1.0), corners)
        return Strike(back.time, scale(back.normal, -1.0), back.depth, False)
    return Strike(MISS, ZERO, 0.0, False)
