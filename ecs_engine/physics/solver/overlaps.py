"""Frees a body that is inside a solid."""

from ecs_engine.core.kernels import helper
from ecs_engine.geometry.separation import separation
from ecs_engine.geometry.shape import center_of, extent_along, joint_halves, move_of
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import ZERO, along, dot, precedes, scale, sub
from ecs_engine.physics.records import NO_ROW, STATIC
from ecs_engine.physics.solver.casting import Hit, cast, look_around, shove
from ecs_engine.physics.solver.context import SolverContext, place_of, set_place, up_of

MAX_PUSHES = 4
"""Out of one solid each. A corner of a room in 3D takes three."""

CRUSH_DEPTH = 0.1
"""Pixels. A body that stays this deep in a solid is crushed. Less may be left in a narrow wedge."""


@helper
def deepest_overlap(context: SolverContext, index: int, clock: float) -> Hit:
    """The solid that a body is deepest in. Its `time` is that depth."""
    shapes, corners, found = context.colliders.shapes, context.colliders.corners, context.colliders.found
    shape, place = shapes[index], place_of(context.bodies[index])
    best, best_gap, best_rank = Hit(NO_ROW, 0.0, ZERO), -SLOP, ZERO
    for near in range(look_around(context, index, place, ZERO)):
        other = shapes[found[near]]
        offset, half = sub(place, along(center_of(other), move_of(other), clock)), joint_halves(shape, other)
        if other.one_way or other.ladder or max(abs(offset[0]) - half[0], abs(offset[1]) - half[1]) >= -SLOP:
            continue
        gap, normal = separation(shape, other, offset, corners)
        rank = float(other.entity), other.x, other.y
        if gap < best_gap or (gap == best_gap and precedes(rank, best_rank)):
            best, best_gap, best_rank = Hit(found[near], -gap, normal), gap, rank
    return best


@helper
def push_out(context: SolverContext, index: int, overlap: Hit, clock: float) -> None:
    """Push a body out of all solids, starting with one overlap, but never through another solid."""
    shapes, body = context.colliders.shapes, context.bodies[index]
    for _ in range(MAX_PUSHES):
        shove(context, index, scale(overlap.normal, overlap.time), clock)
        overlap = deepest_overlap(context, index, clock)
        if overlap.other == NO_ROW:
            return
    shape, other, place, up = shapes[index], shapes[overlap.other], place_of(body), up_of(body)
    if other.role == STATIC and abs(dot(overlap.normal, up)) < body.floor_cos:
        # Sunk into a floor across a seam, where each tile's nearest way out leads into the other.
        height = 2 * extent_along((shape.half_x, shape.half_y, shape.half_z), up)
        lift = extent_along(joint_halves(shape, other), up) - dot(sub(place, center_of(other)), up)
        if lift <= height + SLOP and cast(context, index, place, scale(up, lift), clock, 0.0).other == NO_ROW:
            set_place(body, along(place, up, lift))
            return
    if overlap.time > CRUSH_DEPTH:
        body.crusher = overlap.other
