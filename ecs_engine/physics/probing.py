"""Tests shapes that need not be in the world against those that are."""

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import Floats, Ints, helper, inline, kernel
from ecs_engine.geometry.shape import Corners, Shape, Shapes, center_of, height_of, layers_meet, move_of
from ecs_engine.geometry.sweep import MISS, Strike, sweep, sweep_one_way
from ecs_engine.geometry.tolerances import CONVERGED, SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, dot, length, sub
from ecs_engine.physics.collision_world import CollisionWorld, Tier
from ecs_engine.physics.finding import find_shapes
from ecs_engine.physics.records import DYNAMIC, Colliders

RAY, CAST, OVERLAP, HEADROOM = range(4)
"""HEADROOM is a cast that only what a body cannot push aside will stop."""


def probe(space: CollisionWorld, probes: Array, mode: int, ignored: Array, sensors: bool) -> Array:
    """Try SHAPE records along their moves, once the space's movers are placed.

    A row for each hit: which probe, time, depth, the normal's three parts, entity. A cast has no depth:
    in its place is a delay that sorts a corner after the face beside it.
    """
    hits = np.empty((16, 7))
    colliders, levels, movers = space.colliders, space.levels[Tier.MOVING], space.proxies.movers
    while (count := _probe(colliders, levels, movers, probes, mode, ignored, bool(sensors), hits)) > len(
        hits
    ):
        hits = np.empty((count, 7))
    return hits[:count]


@kernel
def _probe(
    colliders: Colliders,
    levels: int,
    movers: Ints,
    probes: Shapes,
    mode: int,
    ignored: Ints,
    sensors: bool,
    hits: Floats,
) -> int:
    count = 0
    for number in range(len(probes)):
        shape = probes[number]
        reach_x, reach_y = shape.half_x + TOUCH, shape.half_y + TOUCH
        left, right = shape.x + min(shape.move_x, 0.0) - reach_x, shape.x + max(shape.move_x, 0.0) + reach_x
        bottom, top = shape.y + min(shape.move_y, 0.0) - reach_y, shape.y + max(shape.move_y, 0.0) + reach_y
        statics = find_shapes(colliders, levels, (left, bottom, right, top))
        for place in range(statics + len(movers)):
            other = colliders.shapes[colliders.found[place] if place < statics else movers[place - statics]]
            near = (
                left - other.half_x <= other.x <= right + other.half_x
                and bottom - other.half_y <= other.y <= top + other.half_y
            )
            if not near or not _counts(shape, other, mode, ignored, sensors):
                continue
            strike = _strike(shape, other, mode, colliders.corners)
            if strike.time < MISS and count < len(hits):
                late = 2 * SLOP / length(move_of(shape)) if strike.corner else 0.0
                hits[count, 0], hits[count, 1], hits[count, 2] = number, strike.time, strike.depth + late
                hits[count, 3], hits[count, 4], hits[count, 5] = strike.normal
                hits[count, 6] = other.entity
            count += int(strike.time < MISS)
    return count


@inline
def _counts(shape: Shape, other: Shape, mode: int, ignored: Ints, sensors: bool) -> bool:
    if other.entity == shape.entity or ((other.sensor or other.ladder) and not sensors):
        return False
    if mode == HEADROOM and (other.role == DYNAMIC or other.carrier == shape.carrier):
        return False
    for entity in ignored:
        if entity == other.entity:
            return False
    return bool((other.layer & shape.mask) != 0) if mode == RAY else layers_meet(shape, other)


@helper
def _strike(shape: Shape, other: Shape, mode: int, corners: Corners) -> Strike:
    offset, move = sub(center_of(shape), center_of(other)), move_of(shape)
    if other.one_way and mode != OVERLAP and mode != RAY:
        return sweep_one_way(shape, other, offset, move, corners)
    # A ray that only grazes must hit, or it would slip down the seam between two tiles.
    strike = sweep(shape, other, offset, move, corners, -CONVERGED if mode == RAY else SLOP)
    leaving = dot(strike.normal, move) >= 0
    upward = height_of(shape, strike.normal) > 0
    if mode == RAY and (strike.depth > SLOP or leaving or (other.one_way and not upward)):
        return Strike(MISS, ZERO, 0.0, False)
    if mode != OVERLAP and leaving:
        return Strike(MISS, ZERO, 0.0, False)
    return strike if mode == OVERLAP else Strike(strike.time, strike.normal, 0.0, strike.corner)
