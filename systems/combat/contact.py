"""Finds the targets that swept spheres touch, in the collision world.

The test of a pair is not `geometry.sweep`, which finds the first touch. This one finds a point at which the
sphere is within reach, and `Hit.position` is stored in saves and replays, so it must stay that point.
"""

import math
from typing import Annotated, NamedTuple

from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, Record, helper, inline, kernel
from ecs_engine.geometry.shape import Corners, Rectangle, Shape
from ecs_engine.geometry.vectors import ZERO, Vector, add, along, dot, length, sub
from ecs_engine.physics.displacement import displacement_at
from ecs_engine.physics.finding import EVERY_SHAPE, find_shapes
from ecs_engine.physics.records import Colliders
from ecs_engine.systems.combat.swings import SphereSweep, SphereSweeps, WorldSpace
from ecs_engine.tables import Array

BISECTIONS = 48
"""Of a sweep, to find its closest point: to a millionth of a pixel on one that crosses any level."""

MARGIN = 1e-6
"""Pixels. A sphere that only just reaches a shape hits it."""


class Contact(Record):
    """Where a sweep touched a target, and the level unit vector that points away from the attacker."""

    x: float
    y: float
    z: float
    away_x: float
    away_y: float
    target_x: float
    sweep: int
    target: int
    makes_invulnerable: bool


Contacts = Annotated[Array, Contact]


class Attacks(NamedTuple):
    """An element for each sweep."""

    sweeps: SphereSweeps
    radii: Floats
    attackers: Ints
    teams: Int32s


class Targets(NamedTuple):
    """Indexed by row. The first four say which components a row has."""

    has_health: Bools
    has_team: Bools
    has_invulnerability: Bools
    has_gravity: Bools
    health: Floats
    team: Int32s
    invulnerable_for: Floats
    invulnerability: Floats
    capsule_length: Floats
    offsets: Floats


@kernel
def find_contacts(
    attacks: Attacks, targets: Targets, colliders: Colliders, space: WorldSpace, contacts: Contacts
) -> int:
    """Fill `contacts` as far as there is room, and return how many there are."""
    count = 0
    for i in range(len(attacks.sweeps)):
        sweep, reach = attacks.sweeps[i], attacks.radii[i] + MARGIN
        left, bottom = min(sweep.x0, sweep.x1) - reach, min(sweep.y0, sweep.y1) - reach
        box: Rectangle = left, bottom, max(sweep.x0, sweep.x1) + reach, max(sweep.y0, sweep.y1) + reach
        is_number = box[0] <= box[2] and box[1] <= box[3]
        for place in range(find_shapes(colliders, EVERY_SHAPE, box) if is_number else 0):
            row = colliders.found[place]
            shape = colliders.shapes[row]
            is_own = shape.entity == sweep.fighter or shape.entity == attacks.attackers[i]
            if is_own or not _can_be_hit(targets, row, attacks.teams[i]):
                continue
            contact = contacts[min(count, len(contacts) - 1)]
            if _touches(sweep, reach, shape, row, targets, colliders.corners, space, contact):
                contact.sweep, contact.target = i, shape.entity
                contact.makes_invulnerable = (
                    targets.has_invulnerability[row] and targets.invulnerability[row] > 0
                )
                count += 1
    return count


@inline
def _can_be_hit(targets: Targets, row: int, team: int) -> bool:
    # The shapes of a level come after those of the rows.
    if row >= len(targets.offsets) or row >= len(targets.has_team):
        return False
    if targets.has_invulnerability[row] and targets.invulnerable_for[row] > 0:
        return False
    if targets.has_team[row] and team != 0 and targets.team[row] == team:
        return False
    return bool(not targets.health[row] <= 0 if targets.has_health[row] else targets.has_team[row])


@helper
def _touches(
    sweep: SphereSweep,
    reach: float,
    shape: Shape,
    row: int,
    targets: Targets,
    corners: Corners,
    space: WorldSpace,
    contact: Contact,
) -> bool:
    """Whether a sweep comes within reach of a moving shape. If so, it fills in the contact's geometry."""
    poses, offsets, has_height = space.poses, targets.offsets, space.moved.has_height
    center = poses.x[row] + offsets[row, 0], poses.y[row] + offsets[row, 1], poses.z[row] + offsets[row, 2]
    move = displacement_at(space.moved, row)
    start: Vector = add(sub((sweep.x0, sweep.y0, sweep.z0), center), move)
    way: Vector = sub(sub((sweep.x1, sweep.y1, sweep.z1), center), start)
    if not has_height:
        start, way = (start[0], start[1], 0.0), (way[0], way[1], 0.0)
    core = shape.half_x, shape.half_y, shape.half_z
    if shape.radius > 0:
        # Taking the radius from the half extents would be off by a rounding error.
        half: float = 0.0 if shape.ball else targets.capsule_length[row] / 2
        core = (0.0, 0.0, half) if has_height else (0.0, half, 0.0)
    touches, point = _bisect(start, way, reach + shape.radius, shape, core, corners)
    if touches:
        x = center[0] - move[0] - sweep.root_x
        y = 0.0 if targets.has_gravity[row] and not has_height else center[1] - move[1] - sweep.root_y
        distance = math.hypot(x, y)
        contact.away_x, contact.away_y = (x / distance, y / distance) if distance > 0 else (1.0, 0.0)
        contact.x, contact.y, contact.z = add(center, point)
        contact.target_x = center[0]
    return touches


@helper
def _bisect(
    start: Vector, way: Vector, reach: float, shape: Shape, core: Vector, corners: Corners
) -> tuple[bool, Vector]:
    """Whether a segment comes within reach of a shape's core, and where on the shape, from its centre.

    Distance to a convex shape has one minimum along a segment, so its slope says which half holds that.
    """
    low, high, time = 0.0, 1.0, 1.0
    for _ in range(BISECTIONS):
        point = along(start, way, time)
        nearest = _nearest(shape, core, corners, point)
        outward = sub(point, nearest)
        distance = length(outward)
        if distance <= reach:
            return True, along(nearest, outward, 1.0 if distance <= shape.radius else shape.radius / distance)
        if dot(outward, way) > 0:
            high = time
        else:
            low = time
        if low == high:
            break
        time = (low + high) / 2
    return False, ZERO


@inline
def _clamp(value: float, limit: float) -> float:
    return -limit if value < -limit else limit if value > limit else value


@helper
def _nearest(shape: Shape, core: Vector, corners: Corners, point: Vector) -> Vector:
    """The nearest point of a polygon, or else of a box with the half extents `core`."""
    x, y, z = point
    if shape.corner_count == 0:
        return _clamp(x, core[0]), _clamp(y, core[1]), _clamp(z, core[2])
    best, least = point, math.inf
    for edge in range(shape.corner_count):
        a = corners[shape.first_corner + (edge if edge else shape.corner_count) - 1]
        b = corners[shape.first_corner + edge]
        run, rise = b.x - a.x, b.y - a.y
        if run * (y - a.y) - rise * (x - a.x) < 0:
            share = 0.5 + _clamp(((x - a.x) * run + (y - a.y) * rise) / (run * run + rise * rise) - 0.5, 0.5)
            on_edge = a.x + run * share, a.y + rise * share, z
            if dot(sub(on_edge, point), sub(on_edge, point)) < least:
                best, least = on_edge, dot(sub(on_edge, point), sub(on_edge, point))
    return best
