"""Finds rows of bodies that a moving solid squeezes against another solid."""

import math

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.grid import Pairs
from ecs_engine.geometry.separation import separation
from ecs_engine.geometry.shape import (
    Corners,
    Shape,
    center_of,
    extent_along,
    joint_halves,
    move_of,
)
from ecs_engine.geometry.sweep import sweep
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import Vector, add, along, dot, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.cast import cast
from ecs_engine.physics.solver.context import (
    SolverBody,
    SolverContext,
    dequeue,
    enqueue,
    position_of,
)
from ecs_engine.physics.solver.penetration import CRUSH_DEPTH

IN_LINE = 0.85
"""The cosine of the angle within which a contact passes a push on: just over that of balls in a pile."""


@helper
def find_crushed(context: SolverContext, pairs: Pairs, first: int) -> None:
    """Follow the push on a body through those ahead of it, and crush each row that does not fit."""
    shapes, corners = context.colliders.shapes, context.colliders.corners
    bodies, status = context.bodies, context.status
    pusher = bodies[first].pusher
    offset = sub(position_of(bodies[first]), add(center_of(shapes[pusher]), move_of(shapes[pusher])))
    gap, way = separation(shapes[first], shapes[pusher], offset, corners)
    _pass_on(context, first, NO_ROW, pusher, -gap)
    while status.first_queued != NO_ROW:
        index = dequeue(status, bodies)
        body = bodies[index]
        if body.overlap > CRUSH_DEPTH:
            impact = cast(context, index, position_of(body), scale(way, body.overlap - CRUSH_DEPTH), 1.0, 0.0)
            crushed = index if dot(impact.normal, way) < -IN_LINE else NO_ROW
            while crushed != NO_ROW and bodies[crushed].crusher != pusher:
                bodies[crushed].crusher, crushed = pusher, bodies[crushed].behind
        link: int = body.first_pair
        while link != NO_ROW:
            pair = pairs[link]
            link = pair.next_of_a if pair.a == index else pair.next_of_b
            other = pair.b if pair.a == index else pair.a
            gap = _gap_ahead(shapes[index], shapes[other], body, bodies[other], way, corners)
            if gap < math.inf:
                _pass_on(context, other, index, pusher, body.overlap - gap)


@inline
def _pass_on(context: SolverContext, index: int, behind: int, pusher: int, overlap: float) -> None:
    """Queue a body, unless the same push has reached it through a row with as much overlap in all."""
    body = context.bodies[index]
    if body.traced_for == NO_ROW:
        body.visits = 0
    if body.traced_for != pusher or overlap > body.overlap + SLOP:
        body.traced_for, body.behind, body.overlap = pusher, behind, overlap
        enqueue(context.status, context.bodies, index)


@inline
def _gap_ahead(
    shape: Shape, other: Shape, body: SolverBody, ahead: SolverBody, way: Vector, corners: Corners
) -> float:
    """How far a body is from bearing on another, which is infinite unless that one began ahead of it."""
    if shape.one_way or other.one_way or dot(center_of(other), way) <= dot(center_of(shape), way):
        return math.inf
    # Swept back from well ahead, since the shortest way out of a deep overlap is sideways.
    reach = 2 * extent_along(joint_halves(other, shape), way)
    offset = along(sub(position_of(ahead), position_of(body)), way, reach)
    strike = sweep(other, shape, offset, scale(way, -2 * reach), corners, SLOP)
    return (2 * strike.time - 1) * reach if dot(strike.normal, way) > IN_LINE else math.inf
