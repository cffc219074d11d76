"""Frees a body that is inside a solid."""

from typing import NamedTuple

from ecs_engine.core.kernels import helper
from ecs_engine.geometry.separation import separation
from ecs_engine.geometry.shape import center_of, extent_along, joint_halves, move_of
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import ZERO, Vector, along, dot, precedes, scale, sub
from ecs_engine.physics.records import NO_ROW, STATIC
from ecs_engine.physics.solver.cast import cast, gather_solids, push_body
from ecs_engine.physics.solver.context import (
    SolverContext,
    position_of,
    set_position,
    up_of,
)
from ecs_engine.physics.surfaces import is_one_way

MAX_PUSHES = 4
"""Out of one solid each. A corner of a room in 3D takes three."""

CRUSH_DEPTH = 0.1
"""Pixels. A body that stays this deep in a solid is crushed. Less may be left in a narrow wedge."""


class Penetration(NamedTuple):
    other: int
    """The solid that a body is in, or NO_ROW."""
    depth: float
    normal: Vector


@helper
def deepest_overlap(context: SolverContext, index: int, clock: float) -> Penetration:
    shapes, corners, found = context.colliders.shapes, context.colliders.corners, context.colliders.found
    shape, position = shapes[index], position_of(context.bodies[index])
    best, best_gap, best_rank = Penetration(NO_ROW, 0.0, ZERO), -SLOP, ZERO
    for near in range(gather_solids(context, index, position, ZERO)):
        other = shapes[found[near]]
        offset, half = (
            sub(position, along(center_of(other), move_of(other), clock)),
            joint_halves(shape, other),
        )
        if is_one_way(other) or max(abs(offset[0]) - half[0], abs(offset[1]) - half[1]) >= -SLOP:
            continue
        gap, normal = separation(shape, other, offset, corners)
        rank = float(other.entity), other.x, other.y
        if gap < best_gap or (gap == best_gap and precedes(rank, best_rank)):
            best, best_gap, best_rank = Penetration(found[near], -gap, normal), gap, rank
    return best


@helper
def push_out(context: SolverContext, index: int, overlap: Penetration, clock: float) -> None:
    """Push a body out of all solids, starting with one overlap, but never through another solid."""
    shapes, body = context.colliders.shapes, context.bodies[index]
    for _ in range(MAX_PUSHES):
        push_body(context, index, scale(overlap.normal, overlap.depth), clock)
        overlap = deepest_overlap(context, index, clock)
        if overlap.other == NO_ROW:
            return
    shape, other, position, up = shapes[index], shapes[overlap.other], position_of(body), up_of(body)
    if other.role == STATIC and abs(dot(overlap.normal, up)) < body.floor_cos:
        # Sunk into a floor across a seam, where each tile's nearest way out leads into the other.
        height = 2 * extent_along((shape.half_x, shape.half_y, shape.half_z), up)
        lift = extent_along(joint_halves(shape, other), up) - dot(sub(position, center_of(other)), up)
        if (
            lift <= height + SLOP
            and cast(context, index, position, scale(up, lift), clock, 0.0).other == NO_ROW
        ):
            set_position(body, along(position, up, lift))
            return
    if overlap.depth > CRUSH_DEPTH:
        body.crusher = overlap.other
