"""Tests a shape that need not be in the world, a probe, against those that are."""

from typing import NamedTuple

from ecs_engine.core.kernels import Floats, Ints, helper, inline, kernel
from ecs_engine.geometry.separation import separation
from ecs_engine.geometry.shape import (
    Corners,
    Shape,
    bounds_of,
    center_of,
    height_of,
    joint_halves,
    layers_meet,
    move_of,
)
from ecs_engine.geometry.spatial_hash import search
from ecs_engine.geometry.sweep import MISS, Strike, bounds_miss, sweep, sweep_one_way
from ecs_engine.geometry.tolerances import CONVERGED, FAR, SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, add, along, dot, length, part, precedes, scale, sub
from ecs_engine.physics.finding import find_shapes
from ecs_engine.physics.records import DYNAMIC, MOVING, Colliders

RAY, CAST, OVERLAP, HEADROOM = range(4)
"""HEADROOM is a cast that only what a body cannot push aside will stop."""

FIRST_STRETCH = 32.0
"""Pixels. A cast searches this far, and then twice as far each time, until it has struck something."""

SIDESTEP, RUN_UP = 1e-4, 0.1
"""Pixels. The casts that look to each side of a joint are this far from it, and start this far before it."""


class Filter(NamedTuple):
    """Which shapes a probe can meet, beyond what its own layer, mask and entity say."""

    mode: int
    sensors: bool
    ignored: Ints
    caster: int


class Nearest(NamedTuple):
    entity: int
    """0 if nothing was struck."""
    time: float
    normal: Vector
    at_joint: bool
    """It met faces of different normals at once."""


class Casts(NamedTuple):
    """A row for each cast: what is asked, and then the answers."""

    starts: Floats
    ends: Floats
    casters: Ints
    """It may be empty."""
    entity: Ints
    point: Floats
    normal: Floats
    fraction: Floats


@kernel
def cast_many(
    colliders: Colliders, probe: Shape, offset: Vector, rules: Filter, casts: Casts, axes: int
) -> bool:
    """Answer each cast. Returns whether every start and end was in range."""
    for number in range(len(casts.entity)):
        start, end = _vector(casts.starts, number, axes), _vector(casts.ends, number, axes)
        for axis in range(axes):
            if not (abs(part(start, axis)) < FAR and abs(part(end, axis)) < FAR):
                return False
        probe.x, probe.y, probe.z = add(start, offset)
        probe.move_x, probe.move_y, probe.move_z = sub(end, start)
        caster = casts.casters[number] if len(casts.casters) else rules.caster
        own = Filter(rules.mode, rules.sensors, rules.ignored, caster)
        hit = cast_probe(colliders, probe, own)
        point = along(start, move_of(probe), hit.time) if hit.entity else end
        normal = _normal_at_joint(colliders, probe, own, hit) if hit.at_joint and axes == 2 else hit.normal
        casts.entity[number], casts.fraction[number] = hit.entity, hit.time
        for axis in range(axes):
            # Adding zero turns -0.0 into 0.0.
            casts.point[number, axis] = part(point, axis) + 0.0
            casts.normal[number, axis] = part(normal, axis) + 0.0
    return True


@helper
def cast_probe(colliders: Colliders, probe: Shape, rules: Filter) -> Nearest:
    """What a probe strikes first on its move. Of strikes at one time, a face comes before a corner."""
    left, bottom, right, top = bounds_of(probe, TOUCH)
    best, best_rank = Nearest(0, 1.0, ZERO, False), (MISS, 0.0, 0.0)
    searched, reach = 0.0, max(abs(probe.move_x), abs(probe.move_y), FIRST_STRETCH)
    while searched < 1 and best_rank[0] >= searched:
        share = min(searched + FIRST_STRETCH / reach, 1 - searched)
        x, y, _ = along(ZERO, move_of(probe), searched)
        box, stretch = (
            (left + x, bottom + y, right + x, top + y),
            (probe.move_x * share, probe.move_y * share),
        )
        last_role = MOVING if rules.mode == HEADROOM else DYNAMIC
        for place in range(search(colliders.broadphase, last_role, box, stretch, colliders.found)):
            other = colliders.shapes[colliders.found[place]]
            if not _counts(probe, other, rules):
                continue
            strike = _strike(probe, other, rules.mode, colliders.corners)
            if strike.time == MISS:
                continue
            late = 2 * SLOP / length(move_of(probe)) if strike.corner else 0.0
            # Down to the normal, since the order in which shapes are found must decide nothing.
            rank = strike.time + late, float(other.entity), strike.time
            tied = not precedes(best_rank, rank)
            together = best.entity != 0 and abs(strike.time - best.time) * length(move_of(probe)) < SLOP
            at_joint = together and (best.at_joint or strike.corner or _differ(strike.normal, best.normal))
            if precedes(rank, best_rank) or (tied and precedes(strike.normal, best.normal)):
                best = Nearest(other.entity, strike.time, strike.normal, at_joint or strike.corner)
                best_rank = rank
            elif at_joint:
                best = Nearest(best.entity, best.time, best.normal, True)
        searched += share
    return best


@helper
def _normal_at_joint(colliders: Colliders, probe: Shape, rules: Filter, hit: Nearest) -> Vector:
    """The normal on both sides of a 2D hit if it is the same, as along a row of slope tiles, or else its own.

    No single tile can tell that its corner is hidden in a flat surface. This moves the probe.
    """
    x, y, _ = along(center_of(probe), move_of(probe), hit.time)
    ahead_x, ahead_y, _ = scale(move_of(probe), 1 / length(move_of(probe)))
    x, y = x - RUN_UP * ahead_x, y - RUN_UP * ahead_y
    probe.move_x, probe.move_y = 2 * RUN_UP * ahead_x, 2 * RUN_UP * ahead_y
    probe.x, probe.y = x - SIDESTEP * ahead_y, y + SIDESTEP * ahead_x
    left = cast_probe(colliders, probe, rules)
    probe.x, probe.y = x + SIDESTEP * ahead_y, y - SIDESTEP * ahead_x
    right = cast_probe(colliders, probe, rules)
    return hit.normal if _differ(left.normal, right.normal) else left.normal


@inline
def _differ(normal: Vector, other: Vector) -> bool:
    """A miss has a zero normal, which differs from all."""
    return bool(dot(normal, other) < 1 - SLOP)


@kernel
def find_overlaps(colliders: Colliders, probe: Shape, rules: Filter, overlaps: Floats) -> int:
    """Fill rows of entity, depth and normal. Returns how many there are, whether or not they all fit."""
    count = 0
    for place in range(find_shapes(colliders, DYNAMIC, bounds_of(probe, TOUCH))):
        other = colliders.shapes[colliders.found[place]]
        if _counts(probe, other, rules):
            strike = sweep(
                probe, other, sub(center_of(probe), center_of(other)), ZERO, colliders.corners, SLOP
            )
            if strike.time < MISS and count < len(overlaps):
                overlaps[count, 0], overlaps[count, 1] = other.entity, strike.depth
                overlaps[count, 2], overlaps[count, 3], overlaps[count, 4] = strike.normal
            count += int(strike.time < MISS)
    return count


@inline
def _vector(points: Floats, number: int, axes: int) -> Vector:
    """One of some points. A single point stands for all."""
    row = min(number, len(points) - 1)
    return points[row, 0], points[row, 1], points[row, 2] if axes == 3 else 0.0


@inline
def _counts(probe: Shape, other: Shape, rules: Filter) -> bool:
    if other.entity == probe.entity or other.entity == rules.caster:
        return False
    if (other.sensor or other.ladder) and not rules.sensors:
        return False
    if rules.mode == HEADROOM and other.carrier == probe.carrier:
        return False
    for entity in rules.ignored:
        if entity == other.entity:
            return False
    return bool((other.layer & probe.mask) != 0) if rules.mode == RAY else layers_meet(probe, other)


@helper
def _strike(probe: Shape, other: Shape, mode: int, corners: Corners) -> Strike:
    offset, move = sub(center_of(probe), center_of(other)), move_of(probe)
    if other.one_way and mode != RAY:
        return sweep_one_way(probe, other, offset, move, corners)
    # A ray that only grazes must hit, or it would slip down the seam between two tiles.
    strike = sweep(probe, other, offset, move, corners, -CONVERGED if mode == RAY else SLOP)
    if mode == RAY and (strike.time == 0 or strike.time == MISS):
        strike = _ray_from_surface(probe, other, corners, strike)
    from_below = other.one_way and not height_of(probe, strike.normal) > 0
    if dot(strike.normal, move) >= 0 or (mode == RAY and (strike.depth > SLOP or from_below)):
        return Strike(MISS, ZERO, 0.0, False)
    return strike


@inline
def _ray_from_surface(ray: Shape, other: Shape, corners: Corners, strike: Strike) -> Strike:
    """Mend the strike of a ray that starts on a shape. On a corner, only its direction tells the face."""
    start, distance = sub(center_of(ray), center_of(other)), length(move_of(ray))
    if other.radius > 0 or distance == 0 or bounds_miss(start, ZERO, joint_halves(ray, other), -SLOP):
        return strike
    is_thin = min(other.half_x, other.half_y, other.half_z) < SIDESTEP
    if is_thin or abs(separation(ray, other, start, corners)[0]) > CONVERGED:
        return strike
    step = scale(move_of(ray), SIDESTEP / distance)
    if separation(ray, other, add(start, step), corners)[0] > CONVERGED:
        return Strike(MISS, ZERO, 0.0, False)
    entry = sweep(ray, other, sub(start, step), scale(step, 2.0), corners, -CONVERGED)
    return Strike(0.0, entry.normal, 0.0, entry.corner) if 0 < entry.time < MISS else strike
