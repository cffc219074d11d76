"""Kernels that sweep spheres against shapes."""

import math
from typing import Annotated, NamedTuple

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import Floats, Int32s, Ints, Record, helper, kernel
from ecs_engine.systems.combat.swings import Sweep, Sweeps

Vector = tuple[float, float, float]

HALVINGS = 48
"""Of a sweep, to find its closest point: to a millionth of a pixel on one that crosses any level."""

TOUCH = 1e-6
"""Pixels. A sphere that only just reaches a shape hits it."""


class Target(Record):
    """A box with rounded edges or, if `first` is below `end`, those corners of `Targets.outlines`.

    It `is_open` to hits, and `closes` if one makes it invulnerable.
    """

    half_x: float
    half_y: float
    half_z: float
    radius: float
    x: float
    y: float
    z: float
    move_x: float
    move_y: float
    move_z: float
    entity: int
    row: int
    first: int
    end: int
    team: int
    has_health: bool
    has_team: bool
    has_shield: bool
    falls_in_y: bool
    is_open: bool
    closes: bool


TargetRecords = Annotated[Array, Target]


class Blow(Record):
    """Where a sphere touched an entity, and the level unit vector that points away from the attacker."""

    x: float
    y: float
    z: float
    away_x: float
    away_y: float
    sphere: int
    target: int


Blows = Annotated[Array, Blow]


class Targets(NamedTuple):
    records: TargetRecords
    outlines: Floats
    """Counter-clockwise corners from the centre of the bounds, laid end to end."""
    order: Ints
    """By rising x."""
    reach: float
    """No shape was farther than this from its centre along x, at any time in the step."""
    has_height: bool


class Sides(NamedTuple):
    """An element for each sphere."""

    radii: Floats
    holders: Ints
    owners: Ints
    teams: Int32s


@kernel
def keep_under_way(struck: Ints, sweeps: Sweeps, holders: Ints, kept: Ints) -> int:
    """Copy the (holder, swing, target) rows whose swing goes on, and return how many."""
    count = 0
    for index in range(len(struck)):
        for sweep in sweeps:
            if sweep.swing == struck[index, 1] and holders[sweep.sphere] == struck[index, 0]:
                for column in range(3):
                    kept[count, column] = struck[index, column]
                count += 1
                break
    return count


@kernel
def find_blows(
    sweeps: Sweeps, sides: Sides, targets: Targets, struck: Ints, listed: int, blows: Blows
) -> int:
    """Add to `struck` after its first `listed` rows, and fill `blows`. Returns how many, or -1 if full."""
    count = 0
    for sweep in sweeps:
        i = sweep.sphere
        reach, holder = sides.radii[i] + TOUCH, sides.holders[i]
        low, high = (sweep.x0, sweep.x1) if sweep.x0 < sweep.x1 else (sweep.x1, sweep.x0)
        for place in range(_first_from(targets, low - reach - targets.reach), len(targets.order)):
            target = targets.records[targets.order[place]]
            if target.x > high + reach + targets.reach:
                break
            is_friend = target.entity == holder or target.entity == sides.owners[i]
            if is_friend or not target.is_open or (target.team and target.team == sides.teams[i]):
                continue
            touches, at = _touch(sweep, target, targets.outlines, reach + target.radius, targets.has_height)
            if touches and not _is_listed(struck, listed + count, holder, sweep.swing, target.entity):
                new = listed + count
                if new == len(struck):
                    return -1
                struck[new, 0], struck[new, 1], struck[new, 2] = holder, sweep.swing, target.entity
                _describe(blows[count], sweep, target, at)
                target.is_open = not target.closes
                count += 1
    return count


@helper
def _describe(blow: Blow, sweep: Sweep, target: Target, at: Vector) -> None:
    x = target.x - target.move_x - sweep.base_x
    y = 0.0 if target.falls_in_y else target.y - target.move_y - sweep.base_y
    length = math.hypot(x, y)
    blow.away_x, blow.away_y = (x / length, y / length) if length > 0 else (1.0, 0.0)
    blow.x, blow.y, blow.z = target.x + at[0], target.y + at[1], target.z + at[2]
    blow.sphere, blow.target = sweep.sphere, target.entity


@helper
def _first_from(targets: Targets, x: float) -> int:
    low, high = 0, len(targets.order)
    while low < high:
        middle = (low + high) >> 1
        if targets.records[targets.order[middle]].x < x:
            low = middle + 1
        else:
            high = middle
    return low


@helper
def _is_listed(struck: Ints, count: int, holder: int, swing: int, target: int) -> bool:
    for index in range(count):
        if struck[index, 0] == holder and struck[index, 1] == swing and struck[index, 2] == target:
            return True
    return False


@helper
def _touch(
    sweep: Sweep, target: Target, outlines: Floats, reach: float, has_height: bool
) -> tuple[bool, Vector]:
    """Whether a sweep comes within reach of a target's core, and where on its shape, from its centre.

    Distance to a convex shape has one dip along a segment, so its slope says which half holds the dip.
    """
    ax, ay = sweep.x0 - target.x + target.move_x, sweep.y0 - target.y + target.move_y
    dx, dy = sweep.x1 - target.x - ax, sweep.y1 - target.y - ay
    az = sweep.z0 - target.z + target.move_z if has_height else 0.0
    dz = sweep.z1 - target.z - az if has_height else 0.0
    if abs(ay) > abs(dy) + target.half_y + reach or abs(ax) > abs(dx) + target.half_x + reach:
        return False, (ax, ay, az)
    low, high, t = 0.0, 1.0, 1.0
    for _ in range(HALVINGS):
        x, y, z = ax + dx * t, ay + dy * t, az + dz * t
        core = _nearest(target, outlines, x, y, z)
        out_x, out_y, out_z = x - core[0], y - core[1], z - core[2]
        distance = math.sqrt(out_x * out_x + out_y * out_y + out_z * out_z)
        if distance <= reach:
            share = 1.0 if distance <= target.radius else target.radius / (distance or 1.0)
            return True, (core[0] + out_x * share, core[1] + out_y * share, core[2] + out_z * share)
        if out_x * dx + out_y * dy + out_z * dz > 0:
            high = t
        else:
            low = t
        if low == high:
            break
        t = (low + high) / 2
    return False, (ax, ay, az)


@helper
def _clamp(value: float, limit: float) -> float:
    return -limit if value < -limit else limit if value > limit else value


@helper
def _nearest(target: Target, points: Floats, x: float, y: float, z: float) -> Vector:
    z = _clamp(z, target.half_z)
    if target.first == target.end:
        return _clamp(x, target.half_x), _clamp(y, target.half_y), z
    best, least = (x, y, z), math.inf
    for index in range(target.first, target.end):
        before = index - 1 if index > target.first else target.end - 1
        ax, ay = points[before, 0], points[before, 1]
        ex, ey = points[index, 0] - ax, points[index, 1] - ay
        if ex * (y - ay) - ey * (x - ax) < 0:
            t = 0.5 + _clamp(((x - ax) * ex + (y - ay) * ey) / (ex * ex + ey * ey) - 0.5, 0.5)
            px, py = ax + ex * t, ay + ey * t
            if (px - x) * (px - x) + (py - y) * (py - y) < least:
                best, least = (px, py, z), (px - x) * (px - x) + (py - y) * (py - y)
    return best
