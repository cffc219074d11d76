"""Finds the targets and the walls that swept spheres touch, in the collision world."""

import math
from typing import Annotated, NamedTuple

from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, Record, helper, inline, kernel
from ecs_engine.geometry.shape import Corners, Rectangle, Shape, center_of, height_of, move_of
from ecs_engine.geometry.sweep import MISS
from ecs_engine.geometry.tolerances import LEAST_RISE
from ecs_engine.geometry.vectors import Vector, add, along, dot, length, scale, sub
from ecs_engine.physics.displacement import displacement_at
from ecs_engine.physics.finding import EVERY_SHAPE, find_shapes
from ecs_engine.physics.records import Colliders
from ecs_engine.systems.combat.entry import closest_point, find_entry
from ecs_engine.systems.combat.spheres import Spheres
from ecs_engine.systems.combat.swings import SphereSweep, SphereSweeps, WorldSpace
from ecs_engine.tables import Array

MARGIN = 1e-6
"""Pixels. A sphere that only just reaches a target hits it, and one that only grazes a wall goes on."""


class Contact(Record):
    """When and where a sweep touched a shape."""

    time: float
    """The share of the sweep that came before it."""
    distance: float
    """Orders the contacts of one moment: how far the shape was from the sphere's centre."""
    x: float
    y: float
    z: float
    away_x: float
    away_y: float
    away_z: float
    """A unit vector: a wall's normal, or for a target the level direction away from the attacker."""
    target_x: float
    sweep: int
    target: int
    makes_invulnerable: bool
    is_wall: bool
    is_last: bool
    """The sphere can strike nothing after it. `new_strikes` sets this."""


Contacts = Annotated[Array, Contact]


class Attacks(NamedTuple):
    """An element for each sweep."""

    sweeps: SphereSweeps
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
    attacks: Attacks,
    spheres: Spheres,
    targets: Targets,
    colliders: Colliders,
    space: WorldSpace,
    contacts: Contacts,
) -> int:
    """Fill `contacts` as far as there is room, and return how many there are."""
    count = 0
    for i in range(len(attacks.sweeps)):
        sweep = attacks.sweeps[i]
        reach = spheres.radius[sweep.row] + MARGIN
        left, bottom = min(sweep.x0, sweep.x1) - reach, min(sweep.y0, sweep.y1) - reach
        box: Rectangle = left, bottom, max(sweep.x0, sweep.x1) + reach, max(sweep.y0, sweep.y1) + reach
        can_strike = box[0] <= box[2] and box[1] <= box[3] and spheres.spent_swing[sweep.row] != sweep.swing
        for place in range(find_shapes(colliders, EVERY_SHAPE, box) if can_strike else 0):
            row = colliders.found[place]
            shape = colliders.shapes[row]
            # The shapes of a level come after those of the rows.
            is_entity = row < len(targets.offsets) and row < len(targets.has_team)
            is_own = shape.entity == sweep.fighter or shape.entity == attacks.attackers[i]
            if is_own or (is_entity and _is_ally(targets, row, attacks.teams[i])):
                continue
            if is_entity and _can_be_hit(targets, row):
                contact = contacts[min(count, len(contacts) - 1)]
                contact.sweep, contact.target, contact.is_wall = i, shape.entity, False
                count += int(_hits(sweep, spheres, shape, row, targets, colliders.corners, space, contact))
            if shape.layer & spheres.blocked_by[sweep.row] and not (shape.sensor or shape.ladder):
                contact = contacts[min(count, len(contacts) - 1)]
                contact.sweep, contact.target, contact.is_wall = i, shape.entity, True
                count += int(_is_blocked(sweep, spheres, shape, colliders.corners, space, contact))
    return count


@inline
def _is_ally(targets: Targets, row: int, team: int) -> bool:
    return bool(team != 0 and targets.has_team[row] and targets.team[row] == team)


@inline
def _can_be_hit(targets: Targets, row: int) -> bool:
    if targets.has_invulnerability[row] and targets.invulnerable_for[row] > 0:
        return False
    return bool(not targets.health[row] <= 0 if targets.has_health[row] else targets.has_team[row])


@inline
def _path(sweep: SphereSweep, center: Vector, move: Vector, has_height: bool) -> tuple[Vector, Vector]:
    """The start and the way of a sweep, as seen from a shape whose `move` ended at `center`."""
    start: Vector = add(sub((sweep.x0, sweep.y0, sweep.z0), center), move)
    way: Vector = sub(sub((sweep.x1, sweep.y1, sweep.z1), center), start)
    if has_height:
        return start, way
    return (start[0], start[1], 0.0), (way[0], way[1], 0.0)


@helper
def _hits(
    sweep: SphereSweep,
    spheres: Spheres,
    shape: Shape,
    row: int,
    targets: Targets,
    corners: Corners,
    space: WorldSpace,
    contact: Contact,
) -> bool:
    """Whether a sweep comes within reach of a moving target. If so, it fills in the contact."""
    poses, offsets, has_height = space.poses, targets.offsets, space.moved.has_height
    center = poses.x[row] + offsets[row, 0], poses.y[row] + offsets[row, 1], poses.z[row] + offsets[row, 2]
    move, reach = displacement_at(space.moved, row), spheres.radius[sweep.row] + MARGIN
    start, way = _path(sweep, center, move, has_height)
    core = shape.half_x, shape.half_y, shape.half_z
    if shape.radius > 0 and shape.corner_count == 0:
        # Taking the radius from the half extents would be off by a rounding error.
        half: float = 0.0 if shape.ball else targets.capsule_length[row] / 2
        core = (0.0, 0.0, half) if has_height else (0.0, half, 0.0)
    time = find_entry(start, way, reach, shape, core, corners).time
    if time == MISS:
        return False
    entered, end = along(start, way, time), along(start, way, 1.0)
    point = closest_point(shape, core, corners, entered)
    # Without a reason to choose among them, the targets of one moment are struck in spawn order.
    chooses = sweep.is_shot or spheres.pierce[sweep.row] < math.inf
    contact.time, contact.distance = time, length(sub(point, entered)) if chooses else 0.0
    contact.x, contact.y, contact.z = along(add(center, point), move, time - 1)
    if spheres.marker[sweep.row]:
        # Art jumps from frame to frame, so a blow that is drawn touching its target lands where it is drawn.
        point = closest_point(shape, core, corners, end)
        if length(sub(point, end)) <= reach:
            contact.x, contact.y, contact.z = add(center, point)
    x = center[0] - move[0] - sweep.root_x
    y = 0.0 if targets.has_gravity[row] and not has_height else center[1] - move[1] - sweep.root_y
    distance = math.hypot(x, y)
    contact.away_x, contact.away_y = (x / distance, y / distance) if distance > 0 else (1.0, 0.0)
    contact.target_x = center[0]
    contact.makes_invulnerable = targets.has_invulnerability[row] and targets.invulnerability[row] > 0
    return True


@helper
def _is_blocked(
    sweep: SphereSweep, spheres: Spheres, shape: Shape, corners: Corners, space: WorldSpace, contact: Contact
) -> bool:
    """Whether a sweep runs into a wall, or begins with its centre in one. If so, it fills in the contact."""
    move, radius = move_of(shape), shape.radius
    start, way = _path(sweep, add(center_of(shape), move), move, space.moved.has_height)
    core = shape.half_x - radius, shape.half_y - radius, shape.half_z - radius
    entry = find_entry(start, way, max(spheres.radius[sweep.row] - MARGIN, 0.0), shape, core, corners)
    if entry.time == MISS:
        return False
    entered, normal = along(start, way, entry.time), entry.normal
    point = closest_point(shape, core, corners, entered)
    is_inside = entry.time == 0 and length(sub(point, entered)) < MARGIN
    if shape.one_way and (is_inside or height_of(shape, normal) < LEAST_RISE):
        return False
    if not is_inside and dot(normal, way) >= 0:
        return False
    if length(normal) == 0 and length(way) > 0:
        normal = scale(way, -1 / length(way))
    # Of the pieces of a tiled wall that it overlaps at once, the nearest has the wall's own normal.
    contact.time, contact.distance = entry.time, length(sub(point, entered))
    contact.x, contact.y, contact.z = along(add(center_of(shape), point), move, entry.time)
    contact.away_x, contact.away_y, contact.away_z = normal
    return True
