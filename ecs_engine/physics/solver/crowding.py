"""Dynamic bodies against each other.

Each has already made its move alone. Two that then cross or overlap are pushed apart along the normal at
which they met. Support spreads outward from the solids: a body that stands on the ground, or is braced
against a wall, does not give way, so one pass settles a stack of any height.
"""

from ecs_engine.core.kernels import Ints, helper, kernel
from ecs_engine.geometry.shape import layers_meet
from ecs_engine.geometry.sweep import MISS
from ecs_engine.geometry.tolerances import LEAST_RISE, SLOP
from ecs_engine.geometry.vectors import dot, scale, sub
from ecs_engine.physics.records import NO_ROW, Pair, Pairs
from ecs_engine.physics.solver.context import BOUNCE, SolverContext, is_walkable, report, up_of, velocity_of
from ecs_engine.physics.solver.meeting import meet
from ecs_engine.physics.solver.overlaps import CRUSH_DEPTH
from ecs_engine.physics.solver.pushing import push_apart
from ecs_engine.physics.solver.squeezing import find_crushed
from ecs_engine.physics.solver.stacking import carry, rest, stand, stick
from ecs_engine.physics.solver.waking import next_awake, wake


@kernel
def solve_pairs(context: SolverContext, rows: Ints, pairs: Pairs) -> None:
    """`rows` are the bodies that have gravity or a solid nearby, which alone can be held up."""
    shapes, corners, bodies = context.colliders.shapes, context.colliders.corners, context.bodies
    for index in range(len(pairs)):
        pair = pairs[index]
        a, b = bodies[pair.a], bodies[pair.b]
        pair.time, pair.reported = MISS, False
        if layers_meet(shapes[pair.a], shapes[pair.b]):
            pair.next_of_a, pair.next_of_b = a.first_pair, b.first_pair
            a.first_pair = b.first_pair = index
            pair.time = meet(shapes[pair.a], shapes[pair.b], a, b, corners).time
            a.first_strike, b.first_strike = min(a.first_strike, pair.time), min(b.first_strike, pair.time)
    # First strikes go first, so that a fast body is stopped before it reaches what lies behind.
    for pair in pairs:
        if 0 < pair.time < MISS and pair.time <= min(
            bodies[pair.a].first_strike, bodies[pair.b].first_strike
        ):
            _settle(context, pair)
            pair.time = MISS
    for row in rows:
        if bodies[row].ground != NO_ROW:
            wake(context.status, bodies, row)
    _visit_waiting(context, pairs)
    for pair in pairs:
        if pair.time < MISS:
            _settle(context, pair)
    _visit_waiting(context, pairs)
    for row in rows:
        if bodies[row].jostled:
            stick(context, row)
    for row in rows:
        if bodies[row].pusher != NO_ROW:
            find_crushed(context, pairs, row)


@helper
def _visit_waiting(context: SolverContext, pairs: Pairs) -> None:
    shapes, corners, bodies, status = (
        context.colliders.shapes,
        context.colliders.corners,
        context.bodies,
        context.status,
    )
    while status.first_waiting != NO_ROW:
        index = next_awake(status, bodies)
        body = bodies[index]
        link: int = body.first_pair
        while link != NO_ROW:
            pair = pairs[link]
            link = pair.next_of_a if pair.a == index else pair.next_of_b
            other = pair.b if pair.a == index else pair.a
            if body.ground != NO_ROW:
                carry(context, other, index)
            if meet(shapes[pair.a], shapes[pair.b], bodies[pair.a], bodies[pair.b], corners).time < MISS:
                _settle(context, pair)
            elif body.ground != NO_ROW:
                rest(context, other, index)
            elif bodies[other].ground != NO_ROW:
                rest(context, index, other)
            pair.time = MISS


@helper
def _settle(context: SolverContext, pair: Pair) -> None:
    shapes, bodies, status = context.colliders.shapes, context.bodies, context.status
    first, second = pair.a, pair.b
    a, b = bodies[first], bodies[second]
    strike = meet(shapes[first], shapes[second], a, b, context.colliders.corners)
    normal, depth, overlapped = strike.normal, strike.depth, strike.corner
    if strike.time == MISS:
        return
    if dot(normal, up_of(b)) < 0:
        first, second, a, b, normal = second, first, b, a, scale(normal, -1.0)
    closing = dot(sub(velocity_of(b), velocity_of(a)), normal)
    if not pair.reported:
        pair.reported = True
        one, two = shapes[first].entity, shapes[second].entity
        report(status, context.contacts, a, (one, two), normal, closing, status.contact_count)
        report(status, context.contacts, b, (two, one), scale(normal, -1.0), closing, status.contact_count)
    if overlapped and depth > CRUSH_DEPTH:
        a.pinched = b.pinched = True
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
