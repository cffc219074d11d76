"""One step of all the heaps."""

import numpy as np

from ecs_engine.core.kernels import Ints, inline, kernel
from ecs_engine.geometry.grid import Pair, Pairs
from ecs_engine.geometry.shape import center_of
from ecs_engine.geometry.tolerances import LEAST_RISE
from ecs_engine.geometry.vectors import ZERO, Vector, add, dot, length, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.cast import push_body
from ecs_engine.physics.solver.context import (
    BOUNCE,
    SolverBody,
    SolverContext,
    carried_of,
    position_of,
    set_position,
    set_velocity,
    up_of,
    velocity_of,
)
from ecs_engine.physics.solver.crush import find_crushed
from ecs_engine.physics.solver.heaps.islands import Heaps, Member, Members, find_heaps, gap_between, goal_of
from ecs_engine.physics.solver.heaps.push_out import push_out_queued, undo_shiver
from ecs_engine.physics.solver.heaps.rebound import is_lively, match_speed_to_height, rebound
from ecs_engine.physics.solver.heaps.settle import settle
from ecs_engine.physics.solver.pair_response import STICKING
from ecs_engine.physics.solver.penetration import CRUSH_DEPTH
from ecs_engine.physics.solver.wedged import part_wedged


class HeapSolver:
    """Holds only scratch space."""

    def __init__(self) -> None:
        self._reserve(0, 0)

    def _reserve(self, rows: int, pairs: int) -> None:
        self._heaps = Heaps(Member.zeros(rows), np.zeros(rows, np.int64), np.zeros(rows), Pair.zeros(pairs))

    def solve(self, context: SolverContext, rows: Ints, pairs: Pairs) -> Pairs:
        """Solve the heaps among bodies that have slid along the solids. Returns the pairs that are left."""
        if len(self._heaps.members) < len(context.bodies) or len(self._heaps.pairs) < len(pairs):
            self._reserve(len(context.bodies), 2 * len(pairs))
        heaps = self._heaps
        counts = find_heaps(context, rows, pairs, heaps)
        if counts.rows:
            order = heaps.rows[heaps.heights[: counts.rows].argsort(kind="stable")]
            _solve(context, heaps.members, order, heaps.pairs[: counts.pairs])
        return pairs[: counts.other_pairs]


@kernel
def _solve(context: SolverContext, members: Members, order: Ints, pairs: Pairs) -> None:
    """`order` lists the bodies from the bottom up."""
    bodies, dt, carried, bouncing = context.bodies, context.status.dt, False, False
    for row in order:
        _go_back(context, members[row], row)
        if carried and bodies[row].ground == NO_ROW and not bodies[row].rising:
            _ride(context, members[row], row, _ride_below(context, pairs, row))
        carried = carried or dot(carried_of(bodies[row]), carried_of(bodies[row])) > 0
        bouncing = bouncing or bodies[row].response == BOUNCE
    for row in order:
        settle(context, members, pairs, row)
    overlapping = context.status.first_queued != NO_ROW
    push_out_queued(context, pairs)
    for row in order:
        if bodies[row].visits:
            undo_shiver(context, row)
    if bouncing:
        for row in order:
            if bodies[row].response == BOUNCE:
                match_speed_to_height(bodies[row], members[row])
        for row in order:
            rebound(context, pairs, row)
    for row in order:
        _stop_if_slow(bodies[row], dt)
        if bodies[row].pusher != NO_ROW:
            find_crushed(context, pairs, row)
    if overlapping:
        part_wedged(context, pairs)
    # The solver of the other pairs must find nothing to do for these bodies.
    for row in order:
        bodies[row].first_pair = bodies[row].pusher = NO_ROW


@inline
def _go_back(context: SolverContext, member: Member, index: int) -> None:
    """Make a body's position its goal, and take back all of its move that no solid forced on it."""
    body, start = context.bodies[index], center_of(context.colliders.shapes[index])
    member.goal_x, member.goal_y, member.goal_z = position_of(body)
    member.settled, member.goal_is_free = False, True
    member.lively = body.response == BOUNCE and is_lively(body, length(velocity_of(body)), context.status.dt)
    if not (body.pushed_by_solid or dot(carried_of(body), carried_of(body)) > 0):
        set_position(body, start)
    elif body.ground == NO_ROW:
        fall = max(dot(sub(start, position_of(body)), up_of(body)), 0.0)
        push_body(context, index, scale(up_of(body), fall), 1.0)


@inline
def _ride_below(context: SolverContext, pairs: Pairs, index: int) -> Vector:
    """How far the body that this one began the step on has been carried."""
    shapes, corners, body = context.colliders.shapes, context.colliders.corners, context.bodies[index]
    ride, best = ZERO, LEAST_RISE
    link: int = body.first_pair
    while link != NO_ROW:
        pair = pairs[link]
        link = pair.next_of_a if pair.a == index else pair.next_of_b
        other = pair.b if pair.a == index else pair.a
        offset = sub(center_of(shapes[index]), center_of(shapes[other]))
        gap, normal = gap_between(shapes[index], shapes[other], offset, corners)
        if gap < CRUSH_DEPTH and dot(normal, up_of(body)) > best:
            ride, best = carried_of(context.bodies[other]), dot(normal, up_of(body))
    return ride


@inline
def _ride(context: SolverContext, member: Member, index: int, ride: Vector) -> None:
    if dot(ride, ride) > 0:
        body = context.bodies[index]
        start = center_of(context.colliders.shapes[index])
        push_body(context, index, sub(ride, sub(position_of(body), start)), 1.0)
        body.carried_x, body.carried_y, body.carried_z = ride
        member.goal_x, member.goal_y, member.goal_z = add(goal_of(member), ride)
        member.goal_is_free = False


@inline
def _stop_if_slow(body: SolverBody, dt: float) -> None:
    """Stop a supported body that only creeps, since no friction will."""
    least, velocity = STICKING * body.gravity * dt / 2, velocity_of(body)
    if body.ground != NO_ROW and not body.keeps_pushing and dot(velocity, velocity) < least * least:
        set_velocity(body, ZERO)
