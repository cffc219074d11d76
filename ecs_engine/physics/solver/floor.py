"""Finds the floor under a body, and keeps the body on it."""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.shape import (
    Shape,
)
from ecs_engine.geometry.tolerances import LEAST_RISE, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, across, add, along, dot, length, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.cast import cast
from ecs_engine.physics.solver.context import (
    SolverBody,
    SolverContext,
    carried_of,
    position_of,
    set_position,
    up_of,
)

MAX_HALVINGS = 12
"""How often a move is halved in search of a ledge. One that is missed is tiny beside the move."""


class Floor(NamedTuple):
    other: int
    """The shape underfoot, or NO_ROW."""
    distance: float
    normal: Vector


@inline
def is_box(shape: Shape) -> bool:
    return bool(shape.corner_count == 0 and shape.radius == 0)


@helper
def is_floor(body: SolverBody, shape: Shape, other: Shape, normal: Vector) -> bool:
    """Whether a surface is a gentle slope, or a box's edge within `floor_snap` of a round body's bottom."""
    rise = dot(normal, up_of(body))
    edge = is_box(other) and rise > LEAST_RISE
    return bool(rise >= body.floor_cos or (edge and shape.radius * (1 - rise) < body.floor_snap))


@inline
def incline_of(body: SolverBody, normal: Vector) -> float:
    """The slope of a surface, as rise over run."""
    rise = max(dot(normal, up_of(body)), LEAST_RISE)
    return math.sqrt(max(1 - rise * rise, 0.0)) / rise


@inline
def find_floor(context: SolverContext, index: int, position: Vector, reach: float, clock: float) -> Floor:
    """Find the floor within `reach` below a position."""
    shapes, body = context.colliders.shapes, context.bodies[index]
    impact = cast(context, index, position, scale(up_of(body), -reach), clock, 0.0)
    if impact.other != NO_ROW and is_floor(body, shapes[index], shapes[impact.other], impact.normal):
        return Floor(impact.other, impact.time * reach, impact.normal)
    return Floor(NO_ROW, 0.0, ZERO)


@helper
def snap_to_floor(context: SolverContext, index: int, start: Vector, incline: float) -> Floor:
    """Bring a body that began on the ground down to it, if a slope or `floor_snap` explains the gap."""
    body = context.bodies[index]
    run = length(across(sub(position_of(body), start), up_of(body)))
    steepest = incline_of(body, scale(up_of(body), body.floor_cos))
    snap = body.floor_snap + TOUCH
    floor = find_floor(context, index, position_of(body), snap + run * (incline + steepest), 1.0)
    if floor.other == NO_ROW:
        return floor
    end = along(position_of(body), up_of(body), -floor.distance)
    if floor.distance > snap + run * (incline + incline_of(body, floor.normal)):
        start = add(start, carried_of(body))
        if _has_ledge(context, index, start, end, steepest):
            return Floor(NO_ROW, 0.0, ZERO)
    set_position(body, end)
    return floor


@inline
def _has_ledge(context: SolverContext, index: int, high: Vector, low: Vector, steepest: float) -> bool:
    """Whether the ground drops off between two points on it. A slope may be shorter than one step's move.

    It keeps to the half that drops more, until the drop is too steep for a slope or too small to matter.
    """
    body = context.bodies[index]
    up, snap = up_of(body), body.floor_snap + TOUCH
    for _ in range(MAX_HALVINGS):
        drop, run = dot(sub(high, low), up), across(sub(low, high), up)
        if drop <= snap:
            break
        if drop > snap + length(run) * steepest:
            return True
        middle = along(high, run, 0.5)
        floor = cast(context, index, middle, scale(up, -drop), 1.0, 0.0)
        middle = along(middle, up, -drop * floor.time)
        high, low = (high, middle) if floor.time > 0.5 else (middle, low)
    return False
